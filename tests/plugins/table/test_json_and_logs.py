"""The table plugin on JSON, JSON Lines and text logs."""
import json

import pytest

from report_json import json_report

RECORDS = [{"name": "a", "stats": {"mean": 1.5, "runs": 3}},
           {"name": "b", "stats": {"mean": 2.5, "runs": 4}}]
EXPECTED = [{"name": "a", "stats.mean": "1.5", "stats.runs": "3"},
            {"name": "b", "stats.mean": "2.5", "stats.runs": "4"}]
COLUMNS = {"name": ["a", "b"], "stats.mean": [1.5, 2.5], "stats.runs": [3, 4]}
LAYOUTS = {
    "array": json.dumps(RECORDS),
    "indented with a byte-order mark": "\ufeff" + json.dumps(RECORDS, indent=2),
    "nested": json.dumps({"tool": "x", "data": {"results": RECORDS}}),
    "lines": "".join(json.dumps(record) + "\r\n\r\n" for record in RECORDS),
    "values end to end": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "columns": json.dumps(COLUMNS),
    "pandas": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
}
LOG = """starting up
[2026-03-02 08:15:00] step 10 loss=2.5 took 250ms
[2026-03-02 08:16:00] saving
[2026-03-02 08:17:00] step 20 loss=nan took 1.5s
"""
PATTERN = r"\[(?<time>.*?)\] step (?<step>\d+) loss=(?<loss>\S+) took (?<took>\S+)"


def read(perfreport, content, *options):
    return perfreport.dump("rows", "-p", "table", perfreport.write("in.json", content), *options)


def refusal(perfreport, content, *options):
    perfreport.write("in.json", content)
    return perfreport.run("-p", "table", "in.json", *options, status=1).stderr


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rows(perfreport, layout):
    assert read(perfreport, LAYOUTS[layout]) == EXPECTED


@pytest.mark.parametrize("layout", ["array", "nested", "lines"])
def test_records_are_recognised_by_content(perfreport, layout):
    assert perfreport.dump("rows", perfreport.write("results", LAYOUTS[layout])) == EXPECTED


def test_nan_and_64_bit_integers_survive(perfreport):
    content = json.dumps([{"n": 2**63 - 1, "v": float("nan"), "tags": [1, "a"]},
                          {"n": -2**53 - 1, "v": 1.5, "tags": None},
                          {"n": 0, "v": float("inf")}])
    rows = read(perfreport, content)
    assert [int(row["n"]) for row in rows] == [2**63 - 1, -2**53 - 1, 0]
    assert [row["v"] and float(row["v"]) for row in rows] == ["", 1.5, float("inf")]
    assert [row["tags"] for row in rows] == ['[1,"a"]', "", ""]


def test_a_key_first_seen_in_the_last_line_is_a_column(perfreport):
    rows = read(perfreport, '{"step": 1234567}\n' * 30_000 + '{"late": 0.5}\n', "-j", 3)
    assert (rows[0], rows[-1]) == ({"step": "1234567", "late": ""}, {"step": "", "late": "0.5"})


def test_several_arrays_need_a_choice(perfreport):
    content = json.dumps({"hosts": [{"cpu": 1}], "run": {"results": RECORDS}})
    assert "set 'records' to one of: hosts, run.results" in refusal(perfreport, content)
    assert "try hosts, run.results" in refusal(perfreport, content, "--records", "results")
    assert read(perfreport, content, "--records", "run.results") == EXPECTED


def test_a_broken_document_is_refused_at_its_line(perfreport):
    assert "in.json:3:" in refusal(perfreport, '[\n{"a": 1},\n{"a": oops}\n]\n')


def test_deep_nesting_is_refused(perfreport):
    assert "200" in refusal(perfreport, '{"a":' * 100_000)


def test_broken_lines_are_skipped_and_counted(perfreport):
    perfreport.write("in.jsonl", '{"a": 1}\nKilled\n{"a": 2}\n{"a": ')
    source = json_report(perfreport, "in.jsonl")["sources"][0]
    assert (source["rows"], source["skipped_rows"]) == (2, 2)
    assert [remark["line"] for remark in source["remarks"]] == [2, 4]


def test_a_log_is_read_through_a_pattern(perfreport):
    arguments = ("-p", "table", perfreport.write("train.log", LOG), "--pattern", PATTERN)
    assert perfreport.dump("rows", *arguments) == [
        {"time": "2026-03-02T08:15:00Z", "step": "10", "loss": "2.5", "took": "0.25"},
        {"time": "2026-03-02T08:17:00Z", "step": "20", "loss": "", "took": "1.5"}]
    remark, = json_report(perfreport, *arguments)["sources"][0]["remarks"]
    assert remark["line"] == 1 and "(2 in this file)" in remark["message"]


@pytest.mark.parametrize("pattern, cause", [
    (r"step (\d+)", "name the parts to keep"),
    (r"epoch (?<epoch>\d+)", "no line matches the pattern"),
    (r"(?<a>", "parenthesis"),
])
def test_a_useless_pattern_is_refused(perfreport, pattern, cause):
    assert cause in refusal(perfreport, LOG, "--pattern", pattern)
