"""Reading a store of records, and the script that this replaces."""
import json
import re

import pytest

from plugins.hfbench.bench_records import (COHORT, NOW, chart_titles, commit, record, series,
                                           write_store)
from harness import ROOT
from plugins.hfbench.hub_client import Client
from plugins.hfbench.hub_server import REPO, Hub, status

DASHBOARD = ROOT / "configs" / "dashboard.conf"


def titles(perfreport, *arguments):
    return list(chart_titles(perfreport, *arguments))


def test_row_per_record_and_metric_with_a_value(perfreport):
    store = write_store(perfreport, [record(0, throughput="2.5", memory=None, success=False)])
    rows = perfreport.dump("records", *store)
    assert [(row["metric"], float(row["value"]), row["unit"], row["better"]) for row in rows] == [
        ("latency", 20, "s", "lower"), ("throughput", 2.5, "", "higher")]
    assert rows[0]["time"].startswith("2026-03-01T00:00:00")
    assert [rows[0][key] for key in ("model_id", "gpu_type", "config_id", "commit_sha", "success")
            ] == ["M", "H100", commit(0)[:7], commit(0), "0"]


def test_further_metrics_and_what_is_none(perfreport):
    fields = {"load_time_ms": 5, "decode_tokens_per_s": "7", "widgets": 3, "pr_number": 12,
              "build_id": "99", "seed": 1, "notes": {"depth": 2}, **COHORT}
    rows = perfreport.dump("records", *write_store(perfreport, [record(0, **fields)]))
    assert {row["metric"]: (row["unit"], row["better"]) for row in rows} == {
        "latency": ("s", "lower"), "load_time_ms": ("ms", "lower"),
        "decode_tokens_per_s": ("tokens/s", "higher"), "widgets": ("", "")}


def test_options_name_units_directions_and_metrics(perfreport):
    store = write_store(perfreport, [record(0, widgets=3)])
    options = ("--units", "wid*: pieces", "--higher-is-better", "widgets", "--metrics", "wid*")
    row = perfreport.dump("records", *store, *options)[1]
    assert (row["unit"], row["better"]) == ("pieces", "higher")
    assert titles(perfreport, *store, *options) == ["M | H100 | widgets"]


def test_every_spelling_of_a_time_is_kept(perfreport):
    times = ["2026-03-02T08:00:00+00:00", "2026-03-02T08:00:00.000000Z", "2026-03-02 08:00:00",
             "2026-03-02T17:00:00+09:00", 1772438400, 1772438400000]
    store = write_store(perfreport, [record(0, timestamp=time) for time in times])
    assert [row["time"][:19] for row in perfreport.dump("records", *store)] == [
        "2026-03-02T08:00:00"] * len(times)


@pytest.mark.parametrize("content, cause", [
    ('{"model_id": "M",\n "latency": ', "not valid JSON"),
    (b"\xff\x00\xfe\x01 rubbish", ""),
    ("[1, 2]", "not a benchmark record"),
    ("", "the file is empty"),
    ("[" * 500, "not valid JSON"),
])
def test_bad_file_is_named_and_the_rest_is_read(perfreport, content, cause):
    store = write_store(perfreport, series([1.0, 2.0]))
    perfreport.write("store/bad.json", content)
    result = perfreport.run("--dump", "records", *store)
    assert len(result.stdout.splitlines()) == 3
    assert re.search(f"bad.json.*{cause}", result.stderr)
    assert "bad.json" in perfreport.run("-p", "hfbench", "store/bad.json", status=1).stderr


def test_arrays_and_lines_of_records(perfreport):
    perfreport.write("store/array.json", json.dumps(series([1.0, 2.0])))
    lines = [json.dumps(record(2)), '{"cut', json.dumps(record(3))]
    perfreport.write("store/lines.jsonl", "\n".join(lines))
    result = perfreport.run("--dump", "records", "store", *NOW)
    assert len(result.stdout.splitlines()) == 5
    assert "lines.jsonl:2" in result.stderr


def test_days(perfreport):
    times = ["2026-02-17T23:59:59Z", "2026-02-18T00:00:00Z", "2026-03-19T00:00:00Z", None]
    store = write_store(perfreport, [record(0, timestamp=time) for time in times])
    assert len(perfreport.dump("records", *store)) == 3
    assert len(perfreport.dump("records", *store, env={"DASHBOARD_DAYS": 1})) == 2
    assert len(perfreport.dump("records", *store, "--days", 0)) == 4


def test_charts_are_sorted_and_empty_ones_left_out(perfreport):
    store = write_store(perfreport, [
        record(0, model_id="b", latency=None, memory=1, zeta=1), record(1, model_id="b"),
        record(2, model_id="a", gpu_type=None, throughput=None)])
    assert titles(perfreport, *store) == [
        "a | unknown | latency", "b | H100 | latency", "b | H100 | memory", "b | H100 | zeta"]


def test_cohorts_outlast_names_and_are_told_apart(perfreport):
    store = write_store(perfreport, [
        record(0), record(1, **COHORT, gpu_type="old name"), record(2, **COHORT),
        record(3, **{**COHORT, "software_profile_id": "sw-" + "3" * 16})])
    assert titles(perfreport, *store) == [
        f"M | H100 | {name} | latency" for name in ("no cohort", "sw-2222222", "sw-3333333")]
    assert titles(perfreport, *store, "--group-by", "model") == [
        "M | H100 | latency", "M | old name | latency"]


def test_result_does_not_depend_on_workers(perfreport):
    store = write_store(perfreport, [record(number % 7, latency=number) for number in range(90)])
    assert perfreport.dump("gate", *store, "-j", 1) == perfreport.dump("gate", *store, "-j", 5)


def run_dashboard(perfreport, **env):
    env = {"PERFORMANCE_TRACKING_ROOT": "store", "PERF_REPORTS_DIR": "out", "HF_REPO_ID": "", **env}
    for name in ("PERFORMANCE_TRACKING_ROOT", "PERF_REPORTS_DIR"):
        env[name] = perfreport.folder / env[name]
    return perfreport.run("-c", DASHBOARD, *NOW, env=env)


def test_dashboard_config_does_what_the_script_did(perfreport):
    with Hub() as hub:
        Client(perfreport, hub).put("n/9.json", 9, gpu_type="L4", timestamp="2026-03-09T01:02:03.5")
        result = run_dashboard(perfreport, HF_REPO_ID=REPO, HF_ENDPOINT=hub.url, TZ="Asia/Tokyo",
                               BUILDKITE_COMMIT="abcdef0123", DASHBOARD_DAYS=19)
    page = perfreport.folder / "out" / "dashboard_abcdef0_20260320_090000.html"
    assert result.stdout.splitlines() == [
        "Loaded 7 records across 1 model(s), 2 GPU type(s), date range: "
        "2026-03-01 00:00:00+00:00 → 2026-03-09 01:02:03.500000+00:00",
        f"Dashboard generated: {page}"]
    assert list(page.parent.iterdir()) == [page]
    for text in ("Performance Dashboard (last 19 days)", "M | L4 | latency", commit(3)):
        assert text in page.read_text()


def test_dashboard_goes_on_with_what_is_on_disk(perfreport):
    write_store(perfreport, series([1.0, 2.0]))
    with Hub() as hub:
        hub.fail("", status(401))
        result = run_dashboard(perfreport, HF_REPO_ID=REPO, HF_ENDPOINT=hub.url)
    assert "was not synced" in result.stderr and "Loaded 2 records" in result.stdout
    assert len(list(perfreport.folder.glob("out/dashboard_unknown_*.html"))) == 1


@pytest.mark.parametrize("records", [[], [record(0, timestamp="2020-01-01")]])
def test_dashboard_without_data(perfreport, records):
    write_store(perfreport, records)
    assert run_dashboard(perfreport).stdout == "No data found\n"
    assert not (perfreport.folder / "out").exists()
