"""Page one in each format: what it tells, what fits, and where its links lead."""
import re
import subprocess

import pytest

from harness import pdf_text

HEAD = """
[report]
title   = Made-up fleet
formats = pdf, md, html
history = history

[source fleet]
plugin = table
path   = fleet.csv
report = none

[events ops]
path = events.csv

[table hosts]
from      = fleet.rows
title     = Hosts
aggregate = peak: max(temp) by host
sort      = host
rows      = 150
"""
CHECK = """
[check hot{0}]
from    = hosts
key     = host
when    = host == 'host{0:03}' and peak > 85
message = {{host}} reached {{peak}} degrees.
advice  = Look at fan {0}.
chart   = hosts
"""


@pytest.fixture
def fleet(perfreport):
    """Reports on 150 hosts, with one check for each of the hot ones. Gives the PDF's pages."""
    def run(hot, *arguments, more=""):
        rows = [f"2026-03-0{day}T00:00:00,host{host:03},{90 if host in hot and day > 2 else 60}\n"
                for day in range(1, 6) for host in range(150)]
        perfreport.write("fleet.csv", "time,host,temp\n" + "".join(rows))
        perfreport.write("events.csv", "time,event\n2026-03-02T12:00:00,Fans <b>swapped</b>\n")
        perfreport.write("fleet.conf", HEAD + "".join(CHECK.format(host) for host in hot) + more)
        run.result = perfreport.run("-c", "fleet.conf", "--now", "2026-03-06T00:00:00Z", *arguments)
        return pdf_text(perfreport.folder / "fleet.pdf").split("\f")[:-1]
    return run


def told_in_full(text):
    return [int(number) for number in re.findall(r"Look at fan (\d+)", text)]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_five_stories_are_told_on_the_first_page(fleet, paper):
    pages = fleet(range(5), "--paper", paper)
    assert sorted(told_in_full(pages[0])) == [0, 1, 2, 3, 4]
    assert len(re.findall(r"\bNew\b", pages[0])) == 5
    assert "All findings" not in "".join(pages)


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_stories_that_do_not_fit_are_counted_and_told_later(fleet, orientation):
    pages = fleet(range(40), "--orientation", orientation)
    first = " ".join(pages[0].split())
    stories = first[first.index("Warning"):]
    named = set(re.findall(r"host\d+", stories)) | {f"host{n:03}" for n in told_in_full(first)}
    assert len(named) + int(re.search(r"Not shown here: (\d+) more", first)[1]) == 40
    before_the_list = re.split(r"^\s*All findings$", "".join(pages), flags=re.M)[0]
    assert sorted(told_in_full(before_the_list)) == list(range(40))


def test_a_link_lands_on_the_row_of_its_story(fleet, perfreport):
    pages = fleet([140])
    page_of_row = next(n for n, page in enumerate(pages, 1) if re.search(r"host140 +90", page))
    assert page_of_row > 2
    assert re.search(rf"host140.*Page {page_of_row}$", pages[0], re.M)
    listed = subprocess.run(["pdfinfo", "-dests", perfreport.folder / "fleet.pdf"],
                            capture_output=True, text=True, check=True).stdout
    assert re.search(rf'^ *{page_of_row} .*"row-140-hosts"', listed, re.M)


def test_every_format_closes_with_what_is_muted_and_the_events(fleet, perfreport):
    pages = fleet([1, 2], more="[mute fan]\nabout = host=host002\nreason = A fan is on order\n")
    markdown = (perfreport.folder / "fleet.md").read_text()
    html = (perfreport.folder / "fleet.html").read_text()
    assert re.search(r"Muted .*A fan is on order", pages[0])
    assert "Fans <b>swapped</b> (2 Mar)" in pages[0]
    assert re.search(r"\*\*Muted:\*\* .*A fan is on order", markdown)
    assert re.search(r"## Events\n\n- 2026-03-02 12:00 · Fans ", markdown)
    assert "swapped" in html and "<b>swapped" not in html + markdown.replace("\\<", "")
    assert re.search(r"warning, new: .*host001", fleet.result.stderr)
    assert re.search(r"muted: .*A fan is on order", fleet.result.stderr)
