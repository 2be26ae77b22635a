"""The JSON and CSV outputs, and findings followed from run to run."""
import csv
import json
import re

import pytest

from harness import FIXTURES, ROOT
from report_json import json_report

VERSION_1 = FIXTURES / "report-version-1.json"
CONFIG = """
[report]
title  = Hosts
period = 2026-03-03

[source hosts]
plugin = table
path   = hosts.csv
report = none

[tile latency]
from   = hosts.rows
label  = Latency
value  = mean(latency_ms)
better = lower

[table worst]
from      = hosts.rows
group     = host
aggregate = latency: max(latency_ms), last: max(time)
title     = Worst latency

[check slow]
from    = worst
when    = latency > 100
key     = host
subject = {host}
message = {host} took {latency}.
advice  = Look at {host}.
"""


def write_hosts(perfreport, **latencies):
    perfreport.write("r.conf", CONFIG)
    perfreport.write("hosts.csv", "time,host,latency_ms\n2026-03-02 12:00,a,50\n" + "".join(
        f"2026-03-03 12:00,{host},{latency}\n" for host, latency in latencies.items()))


def statuses(report):
    return {finding["subject"]: finding["status"] for finding in report["findings"]}


def member_paths(value, path=""):
    if isinstance(value, dict):
        return {found for key, inner in value.items()
                for found in {f"{path}.{key}"} | member_paths(inner, f"{path}.{key}")}
    return set().union(*(member_paths(item, path) for item in value)) \
        if isinstance(value, list) else set()


def show_all(perfreport, content, *options):
    perfreport.write("in.json", json.dumps(content))
    perfreport.write("r.conf", "[source s]\nplugin = table\npath = in.json\nreport = none\n"
                               "[table all]\nfrom = s.rows\nrows = 1\n")
    return ("-c", "r.conf", *options)


def test_json_holds_health_findings_figures_and_tables(perfreport):
    write_hosts(perfreport, a=50, b=150, c="1,2")
    report = json_report(perfreport, "-c", "r.conf", "--now", "2026-03-04")
    assert (report["format"], report["format_version"]) == ("perfreport", 2)
    assert report["generated"] == report["period"]["end"] == "2026-03-04T00:00:00Z"
    source, = report["sources"]
    assert (source["status"], source["skipped_rows"]) == ("ok", 1)
    assert source["remarks"][0]["line"] == 5
    finding, = report["findings"]
    assert (finding["message"], finding["status"]) == ("b took 150 ms.", None)
    tile, = report["tiles"]
    assert [tile[key] for key in ("value", "previous", "unit", "verdict")] == [
        100, 50, "ms", "worse"]
    table, = (table for table in report["tables"] if table["name"] == "worst")
    assert [(column["type"], column["unit"]) for column in table["columns"]] == [
        ("text", None), ("integer", "ms"), ("time", None)]
    assert table["rows"] == [["a", 50, "2026-03-03T12:00:00Z"], ["b", 150, "2026-03-03T12:00:00Z"]]
    assert "hosts.rows" not in [table["name"] for table in report["tables"]]


def test_json_keeps_every_value_exactly(perfreport):
    records = [{"n": 2**63 - 1, "v": 0.1 + 0.2, "ok": True, "s": 'a"\\\n\x1b日本'},
               {"n": None, "v": float("-inf"), "ok": False, "s": None}]
    report = json_report(perfreport, *show_all(perfreport, records))
    table, = (table for table in report["tables"] if table["name"] == "all")
    assert table["rows"] == [list(records[0].values()), [None, "-Infinity", False, None]]


def test_no_member_of_version_1_is_lost_or_undocumented(perfreport):
    write_hosts(perfreport, a=50, b=150, c="1,2")
    members = member_paths(json_report(perfreport, "-c", "r.conf"))
    assert members >= member_paths(json.loads(VERSION_1.read_text()))
    pages = [ROOT / "docs" / name for name in ("data-formats.md", "page-one.md")]
    documented = set(re.findall(r"`(\w+)`", "".join(page.read_text() for page in pages)))
    members = {member for member in members if not member.endswith(".host")}
    assert {member.rpartition(".")[2] for member in members} <= documented


def test_csv_is_whole_and_safe_in_a_spreadsheet(perfreport):
    texts = ["=1+1", "+a", "-a", "@a", " =a", 'a,"b";\nc', "-5", "Zoë"]
    records = [{"=name": text, "v": -0.1 - 0.2} for text in texts]
    perfreport.run(*show_all(perfreport, records, "-f", "csv"))
    saved = perfreport.folder / "r/all.csv"
    assert saved.read_bytes().startswith(b"\xef\xbb\xbf")
    with saved.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "v"]
    assert [row[0] for row in rows] == ["'" + text for text in texts[:5]] + texts[5:]
    assert {float(row[1]) for row in rows} == {-0.1 - 0.2}


def test_csv_reads_back_as_the_same_table(perfreport):
    write_hosts(perfreport, a=50.25, b="")
    perfreport.run("-c", "r.conf", "-f", "csv")
    assert perfreport.dump("rows", "r/worst.csv") == [
        {"host": "a", "latency": "50.25", "last": "2026-03-03T12:00:00Z"},
        {"host": "b", "latency": "", "last": "2026-03-03T12:00:00Z"}]


def test_a_fixed_now_gives_the_same_bytes(perfreport):
    write_hosts(perfreport, a=50, b=150)
    runs = []
    for workers in ("1", "4"):
        perfreport.run("-c", "r.conf", "-f", "json,csv,md", "--now", "2026-03-04", "-j", workers,
                       "-o", workers)
        files = sorted((perfreport.folder / workers).rglob("*.*"))
        runs.append([(file.name, file.read_bytes()) for file in files])
    assert runs[0] == runs[1] and len(runs[0]) >= 3


def test_findings_are_new_then_ongoing_then_recovered_then_gone(perfreport):
    def run(**latencies):
        write_hosts(perfreport, **latencies)
        return statuses(json_report(perfreport, "-c", "r.conf", "--previous", "out/report.json"))
    assert run(a=150, b=50) == {"a": "new"}
    assert run(a=300, b=150) == {"a": "ongoing", "b": "new"}
    assert run(a=50, b=150) == {"a": "recovered", "b": "ongoing"}
    assert run(a=50, b=50) == {"b": "recovered"}
    assert run(a=50, b=150) == {"b": "new"}


def test_a_report_of_version_1_can_be_followed(perfreport):
    write_hosts(perfreport, a=150, b=150, c=50)
    report = json_report(perfreport, "-c", "r.conf", "--previous", VERSION_1)
    assert statuses(report) == {"a": "new", "b": "ongoing", "c": "recovered"}


def test_a_recovered_finding_does_not_fail_the_run(perfreport):
    write_hosts(perfreport, b=50, c=50)
    report = json_report(perfreport, "-c", "r.conf", "--previous", VERSION_1,
                         "--fail-on", "warning")
    assert set(statuses(report).values()) == {"recovered"}


def test_nothing_recovers_in_a_source_that_failed(perfreport):
    perfreport.write("other.csv", "a,b\n1,2\n")
    perfreport.write("r.conf", CONFIG + "[source other]\npath = other.csv\n")
    report = json_report(perfreport, "-c", "r.conf", "--previous", VERSION_1, status=3)
    assert report["sources"][0]["status"] == "failed"
    assert "recovered" not in statuses(report).values()


@pytest.mark.parametrize("content, cause", [
    ('{"format": "perfreport", "format_version": 99}', "has format version 99"),
    ('{"findings": []}', "is not a perfreport report"),
    ('{"format":\n', "old.json:"),
])
def test_an_unreadable_previous_report_is_named(perfreport, content, cause):
    write_hosts(perfreport, a=150)
    perfreport.write("old.json", content)
    assert cause in perfreport.run("-c", "r.conf", "-f", "json", "--previous", "old.json",
                                   status=None).stderr
