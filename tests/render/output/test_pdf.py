"""The PDF and the whole-report PNG, read back with poppler, qpdf and Pillow."""
import json
import re
import resource
import signal
import subprocess

import pytest
from PIL import Image

from harness import pdf_text

LONG_PATH = "/scratch/" + "deep-folder/" * 30 + "last-file.bin"
CONFIG = """
[report]
title    = Queue café (week 11)
subtitle = Made-up jobs
author   = Cluster team
formats  = pdf

[source jobs]
plugin = table
path   = jobs.csv
report = none

[section notes]
title = Notes

[text intro]
text = Read **this** and [the runbook](https://example.org/it's/é).

[section listing]
title = All jobs

[table listing]
from    = jobs.rows
title   = Job listing
columns = job, wait, path
rows    = ${rows:-200}
bars    = wait

[section trend]
title = Trend

[chart waits]
from  = jobs.rows
title = Waiting times
y     = wait

[check waiting]
from    = jobs.rows
when    = wait >= 180
message = Job {job} waited for {wait} minutes
advice  = Add nodes.
chart   = waits
most    = 100
"""


@pytest.fixture
def jobs(perfreport):
    """Runs the config with further arguments, and gives the PDF's path."""
    rows = [f"2026-03-09T{i // 60:02}:{i % 60:02}:00,job-{i},{i},{LONG_PATH}\n" for i in range(220)]
    perfreport.write("jobs.csv", "time,job,wait,path\n" + "".join(rows))
    perfreport.write("jobs.conf", CONFIG)

    def run(*arguments, **options):
        run.result = perfreport.run("-c", "jobs.conf", "--now", "2026-03-10T08:00:00Z", *arguments,
                                    **options)
        return perfreport.folder / "jobs.pdf"
    return run


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def pages_of(path):
    return pdf_text(path).split("\f")[:-1]


def page_with(pages, text):
    return max(number for number, page in enumerate(pages, 1) if text in page)


def test_file_is_valid_and_has_metadata(jobs):
    path = jobs()
    assert "No syntax or stream encoding errors" in output_of("qpdf", "--check", path)
    info = dict(re.findall(r"(.+?): +(.*)", output_of("pdfinfo", "-isodates", path)))
    assert (info["Title"], info["Subject"], info["Author"]) == (
        "Queue café (week 11)", "Made-up jobs", "Cluster team")
    assert info["CreationDate"].startswith("2026-03-10T08:00:00")
    assert "https://example.org/it%27s/%C3%A9" in output_of("pdfinfo", "-url", path)


def test_page_one_shows_what_fits_and_counts_the_rest(jobs):
    pages = pages_of(jobs())
    assert "40 warnings" in pages[0] and "220 rows read" in pages[0]
    listed = re.split(r"^\s*All findings$", "".join(pages), flags=re.M)[1]
    assert set(re.findall(r"Job job-(\d+) waited", listed)) == {str(i) for i in range(180, 220)}


def test_contents_and_bookmarks_lead_to_their_pages(jobs):
    path = jobs()
    pages = pages_of(path)
    outlines = json.loads(output_of("qpdf", "--json", "--json-key=outlines", path))["outlines"]
    assert [outline["title"] for outline in outlines] == [
        "Summary", "Notes", "All jobs", "Trend", "All findings", "Data health"]
    assert [kid["title"] for kid in outlines[2]["kids"]] == ["Job listing"]
    for outline in outlines[1:]:
        title, number = outline["title"], outline["destpageposfrom1"]
        assert re.search(rf"^\s*{title}$", pages[number - 1], re.M)
        assert re.search(rf"{title} +{number}\b", pages[0])


def test_tables_run_across_numbered_pages(jobs):
    pages = pages_of(jobs())
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page and "Queue café" in page
        if re.search(r"job-\d+ +\d+ +/scratch", page):
            assert re.search(r"job +wait +path", page)
    text = "".join(pages)
    assert re.findall(r"job-(\d+) +\1 +/scratch/\S+…\S+/last-file.bin", text) == [
        str(i) for i in range(200)]
    assert "First 200 of 220 rows" in text


@pytest.mark.parametrize("paper, orientation, size", [
    ("a4", "portrait", (595, 842)), ("a4", "landscape", (842, 595)),
    ("letter", "portrait", (612, 792)), ("letter", "landscape", (792, 612))])
def test_papers(jobs, paper, orientation, size):
    info = output_of("pdfinfo", jobs("--paper", paper, "--orientation", orientation, "-Drows=5"))
    found = re.search(r"Page size: +([\d.]+) x ([\d.]+)", info).groups()
    assert tuple(round(float(side)) for side in found) == size


def test_logo_and_accent_are_on_page_one(jobs, perfreport):
    Image.new("RGB", (120, 40), (0, 200, 0)).save(perfreport.folder / "logo.png")
    path = jobs("--logo", "logo.png", "--accent", "#800080", "-f", "pdf,png,html", "-Drows=5")
    output_of("pdftoppm", "-png", "-r", "72", "-singlefile", path, path.with_name("first"))
    for name in ("first.png", "jobs.png"):
        picture = Image.open(path.with_name(name)).convert("RGB")
        top = set(picture.crop((0, 0, picture.width, 130)).getdata())
        assert (0, 200, 0) in top and (128, 0, 128) in set(picture.getdata())
    assert '<img alt="Logo" src="data:image/png' in path.with_suffix(".html").read_text()


@pytest.mark.parametrize("content, cause", [
    (b"GIF89a" + bytes(40), "not a PNG file"),
    (b"\x89PNG\r\n\x1a\n" + bytes(40), "damaged"),
    (b"\x89PNG\r\n\x1a\n" + bytes(8) + b"\x00\x01" * 4, "8192 pixels")])
def test_a_bad_logo_is_refused(jobs, perfreport, content, cause):
    perfreport.write("logo.png", content)
    assert not jobs("--logo", "logo.png", status=1).exists()
    assert "logo.png" in jobs.result.stderr and cause in jobs.result.stderr


def test_a_failed_source_leaves_a_box_and_the_rest(jobs, perfreport):
    perfreport.write("jobs.conf", CONFIG + "[source lost]\nplugin = table\npath = lost.csv\n")
    path = jobs("-f", "pdf,html", "-Drows=5", status=3)
    for text in (pdf_text(path), path.with_suffix(".html").read_text()):
        assert "1 source failed" in text and "Waiting times" in text
        assert text.count("lost.csv") >= 2 and "lost (failed)" in text


def test_a_late_write_failure_keeps_the_earlier_report(jobs):
    before = jobs().read_bytes()

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) - 200,) * 2)
    assert jobs(status=1, preexec_fn=limit_file_size).read_bytes() == before
    assert "jobs.pdf" in jobs.result.stderr


def test_files_are_the_same_on_every_run(jobs):
    def files(threads):
        path = jobs("-f", "pdf,png,html", "-j", threads, "-Drows=50")
        return [path.with_suffix(suffix).read_bytes() for suffix in (".pdf", ".png", ".html")]
    assert files(1) == files(4)


def test_a_tall_sheet_is_split(jobs):
    folder = jobs("-f", "png", "--png", "sheet", "--width", "400", "--scale", "4",
                  "-Drows=220").parent
    sizes = [Image.open(path).size for path in folder.glob("*.png")]
    assert (folder / "jobs.png").exists() and (folder / "jobs-2.png").exists()
    assert all(width == 1600 and height <= 32767 for width, height in sizes)
    assert sum(height for _, height in sizes) > 32767
