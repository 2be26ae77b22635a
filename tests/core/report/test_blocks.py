"""Tiles, checks and tables, as the JSON and Markdown reports show them."""
import json

import pytest

DATA = """time,host,load,share,url
2026-03-02T10:00:00Z,a,10,0.5,https://example.org/a
2026-03-03T10:00:00Z,b,30,0.5,
2026-03-09T10:00:00Z,a,20,0.25,https://example.org/b
2026-03-10T10:00:00Z,b,-70,0.25,javascript:alert(1)
2026-03-11T10:00:00Z,c,125,0.25,
"""
HEAD = """[report]
formats = json, md
period = 2026-03-09 .. 2026-03-15
[source s]
plugin = table
path = data.csv
report = none
"""


@pytest.fixture
def compile_report(perfreport):
    def compile_report(blocks, status=0):
        perfreport.write("data.csv", DATA)
        perfreport.write("a.conf", HEAD + blocks)
        perfreport.run("-c", "a.conf", "--now", "2026-03-16", status=status)
        report = json.loads((perfreport.folder / "a.json").read_text())
        return report, (perfreport.folder / "a.md").read_text()
    return compile_report


@pytest.mark.parametrize("keys, value, previous, change, verdict", [
    ("value = mean(load)\nbetter = lower", 25, 20, "+25.0%", "worse"),
    ("value = mean(load)\nbetter = higher", 25, 20, "+25.0%", "better"),
    ("value = load", 125, 30, "+317%", "neutral"),
    ("value = mean(share)\nunit = ratio\nbetter = higher", 0.25, 0.5, "−25.0 pts", "worse"),
    ("value = count()\nperiod = all", 5, None, None, "neutral"),
    ("filter = host == 'c'\nvalue = count()", 1, None, None, "neutral"),
])
def test_a_tile_compares_with_the_period_before(compile_report, keys, value, previous, change,
                                                verdict):
    tile, = compile_report(f"[tile t]\n{keys}\n")[0]["tiles"]
    assert (tile["value"], tile["previous"], tile["change"]) == (value, previous, change)
    assert (tile["verdict"] or "neutral") == verdict


def test_page_one_takes_eight_tiles_and_the_rest_stay_in_their_section(compile_report):
    blocks = "[tile minor]\nvalue = count()\nheadline = no\n"
    blocks += "".join(f"[tile t{n}]\nvalue = count()\n" for n in range(10))
    tiles = compile_report(blocks)[0]["tiles"]
    assert [tile["id"] for tile in tiles if tile["headline"]] == [f"t{n}" for n in range(8)]
    assert [tile["id"] for tile in tiles if not tile["headline"]] == ["minor", "t8", "t9"]


def test_optional_blocks_vanish_without_their_column(compile_report):
    blocks = "".join(f"[{kind} x]\n{line}\noptional = yes\n" for kind, line in [
        ("tile", "value = mean(heat)"), ("chart", "y = heat"), ("check", "when = heat > 1"),
        ("table", "columns = heat")])
    report, markdown = compile_report(blocks)
    assert report["tiles"] == report["findings"] == [] and "heat" not in markdown


def test_a_check_lists_the_heaviest_rows_and_folds_the_rest(compile_report):
    report, markdown = compile_report(
        "[chart loads]\ny = load\n[check odd]\nweight = load\nmost = 2\n"
        "key = host\nmessage = {host} is at {load}\nurl = {url}\n")
    assert [(f["id"], f["message"], f["chart"], f["url"]) for f in report["findings"]] == [
        ("odd", "c is at 125", "loads", None), ("odd", "b is at −70", "loads", None),
        ("odd", "a is at 20", "loads", "https://example.org/b")]
    assert [f["about"] for f in report["findings"]] == [{"host": host} for host in "cba"]
    assert "**3 things need attention.**" in markdown


def test_findings_rank_by_severity_and_link_to_one_chart_of_a_split(compile_report):
    report, _ = compile_report(
        "[chart each]\ny = load\nsplit = host\n"
        "[check mild]\nseverity = info\nwhen = host == 'a'\nchart = each/{host}\n"
        "[check grave]\nseverity = critical\nwhen = host == 'c'\nchart = each/{host}\n")
    assert [(f["severity"], f["chart"]) for f in report["findings"]] == [
        ("critical", "each-c"), ("info", "each-a")]


def test_a_cut_table_says_so_and_is_whole_in_the_data(compile_report):
    report, markdown = compile_report("[table t]\ncolumns = Machine: host, load\nrows = 2\n")
    assert "Machine" in markdown and "2 of 3 rows" in markdown and "125" not in markdown
    table, = [table for table in report["tables"] if table["name"] == "t"]
    assert [row[2] for row in table["rows"]] == [20, -70, 125]


def test_a_pivot_of_no_rows_is_no_mistake(compile_report):
    report, _ = compile_report("[table wide]\nfilter = load > 1000\nselect = time, host, load\n"
                               "pivot = host, load\n[tile a]\nfrom = wide\nvalue = sum(a)\n")
    assert report["tiles"] == []


def test_stale_data_and_an_empty_period_are_stated(perfreport):
    perfreport.write("data.csv", DATA)
    perfreport.write("a.conf", HEAD + "stale_after = 2d\n")
    errors = perfreport.run("-c", "a.conf", "--period", "7d", "--now", "2026-04-01").stderr
    assert "stale" in errors and "no row lies in the period" in errors
