"""The Markdown output, judged by GitHub's own renderer."""
import json
import subprocess
from xml.etree import ElementTree

MIB = 1 << 20
CONFIG = """
[report]
title   = Nightly
formats = md

[source s]
plugin = table
path   = in.json
report = none

[text intro]
text = Read **this** and [the guide](https://example.org/a).

[tile total]
from  = s.rows
label = Total
value = sum(size_bytes)

[table all]
from  = s.rows
title = Everything
rows  = ${ROWS:-40}

[check big]
from    = s.rows
when    = size_bytes > 1KiB
subject = {name}
message = {name}
most    = 40
"""


def write_inputs(perfreport, names, size=2048):
    perfreport.write("in.json", json.dumps([{"name": name, "size_bytes": size} for name in names]))
    perfreport.write("r.conf", CONFIG)


def rendered(path):
    html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", path],
                          capture_output=True, text=True, check=True).stdout
    return ElementTree.fromstring(f"<body>{html}</body>")


def texts(page, path):
    return ["".join(element.itertext()) for element in page.iterfind(path)]


def test_the_report_has_its_parts(perfreport):
    write_inputs(perfreport, ["a", "b"])
    perfreport.run("-c", "r.conf")
    page = rendered(perfreport.folder / "r.md")
    assert texts(page, "h1") == ["Nightly"]
    assert {"What needs attention", "Data health"} <= set(texts(page, "h2"))
    assert {"this", "4 KiB"} <= set(texts(page, ".//strong"))
    assert page.find(".//a").get("href") == "https://example.org/a"
    assert texts(page, "table[1]//td") == ["a", "2 KiB", "b", "2 KiB"]


def test_markup_in_data_stays_text(perfreport):
    names = ["a|b", "<img src=x>", "![i](https://example.org/i.png)", "**b** _i_ ~~s~~", "`c`",
             "# h", "- item", "1. one", "a\\|b\\", "&amp;", "[x]: y"]
    write_inputs(perfreport, names)
    perfreport.run("-c", "r.conf")
    page = rendered(perfreport.folder / "r.md")
    assert texts(page, "table[1]//td")[::2] == names
    assert {f"Warning · {name} · {name}" for name in names} <= set(texts(page, "ul/li"))
    assert not {"img", "em", "del", "code", "ol"} & {element.tag for element in page.iter()}


def test_the_step_summary_is_appended(perfreport):
    write_inputs(perfreport, ["a"])
    summary = perfreport.write("summary.md", "An earlier command's line")
    perfreport.run("-c", "r.conf", env={"GITHUB_STEP_SUMMARY": summary})
    assert summary.read_text() == (
        "An earlier command's line\n\n" + (perfreport.folder / "r.md").read_text())


def test_a_long_report_is_cut_under_the_limit_and_says_so(perfreport):
    write_inputs(perfreport, [f"é{n:0>100}" for n in range(12_000)], size=1)
    summary = perfreport.write("summary.md", "x" * (MIB // 2))
    perfreport.run("-c", "r.conf", "-D", "ROWS=12000", env={"GITHUB_STEP_SUMMARY": summary})
    for path in (summary, perfreport.folder / "r.md"):
        assert MIB - 1000 < path.stat().st_size < MIB
        assert "was cut here" in texts(rendered(path), "p")[-1]


def test_a_full_summary_does_not_cost_the_report(perfreport):
    write_inputs(perfreport, ["a"])
    summary = perfreport.write("summary.md", "x" * (MIB - 10))
    result = perfreport.run("-c", "r.conf", env={"GITHUB_STEP_SUMMARY": summary})
    assert "no step summary" in result.stderr and summary.stat().st_size == MIB - 10
    assert (perfreport.folder / "r.md").exists()
