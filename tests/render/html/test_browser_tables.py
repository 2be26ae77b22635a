"""Tables sort, filter and download all their rows, and not only those on show."""
import csv

from render.html.made_up_pages import FULL_HASH, HOURS, JOBS, MARKUP
from render.html.reading import column


def search(page, block, words):
    page.click(f"#block-{block} input")
    page.run("() => document.activeElement.select()")
    page.type(words)


def download(page, block):
    page.run("""() => {
        URL.createObjectURL = (blob) => { window.saved = blob; return "" };
        HTMLAnchorElement.prototype.click = () => {};
    }""")
    page.click(f"#block-{block} .download")
    return list(csv.reader(page.run("() => window.saved.text()").splitlines()))


def test_tables_sort_by_value(page):
    as_written = column(page, "listing", 2)
    page.click("#block-listing .sort", 1)
    assert column(page, "listing", 3)[:HOURS + 1] == [f"c{i:02}" for i in range(HOURS)] + ["=1+1"]
    page.click("#block-listing .sort", 1)
    assert column(page, "listing", 3)[HOURS - 1:HOURS + 1] == ["=1+1", "c12"]
    page.click("#block-listing .sort", 1)
    assert column(page, "listing", 2) == as_written


def test_rows_that_are_not_on_show_are_found(page):
    assert not {"job250", "job260"} & set(column(page, "jobs", 1))
    for words, job in (("-13", "job260"), (FULL_HASH, "job250")):
        search(page, "jobs", words)
        assert column(page, "jobs", 1) == [job]
        assert page.texts("#block-jobs .count") == [f"Filtered by “{words}”: 1 of {JOBS} rows"]
    page.click(".reset")
    page.click("#block-jobs .sort", 2)
    assert column(page, "jobs", 1)[0] == "job260"
    page.click("#block-jobs .unfold")
    assert sorted(column(page, "jobs", 1)) == sorted(f"job{job}" for job in range(JOBS))


def test_a_download_has_every_row_and_its_units(page):
    heading, *rows = download(page, "jobs")
    assert heading == ["job", "commit", "change", "use (%)", "idle (%)", "memory (MiB)"]
    assert len(rows) == JOBS and rows[0] == ["job0", "abc0000", "2", "87.5", "7", "71768"]


def test_filtered_rows_download_safely(page):
    search(page, "listing", "ONERROR 1+1")
    assert download(page, "listing") == [["host", "speed", "commit"], [MARKUP, "1000.5", "'=1+1"]]
