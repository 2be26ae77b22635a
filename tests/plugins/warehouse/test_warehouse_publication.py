"""The default report for serving runs."""
import json
import statistics

import pytest

from warehouse_runs import serving_result

BENCHMARK_RUN = """
kind: BenchmarkRun
metadata: {name: made-up}
spec:
  trials: {minReplicates: 5}
  provenance: {signing: {required: true}}
  sinks: {rawArtifacts: {artifacts: [manifests, traces]}}
"""
BEFORE = {8: [1000, 1010, 990], 16: [2000, 2020, 1980], 32: [3000, 3300, 2700]}
AFTER = {8: [1005, 995, 1000], 16: [1700, 1720, 1680], 32: [2800, 3100, 2500]}


def sweep(day, throughputs, **more):
    files = {f"{concurrency}-{trial}.json": serving_result(value, "inf", concurrency, **more)
             for concurrency, trials in throughputs.items() for trial, value in enumerate(trials)}
    return {**files, "run.yaml": f"benchmark_case_id: made-up\nfinished_at: 2026-03-{day}\n"}


def publish(warehouse, *arguments):
    warehouse.perfreport.run("-p", "warehouse", "wh", "-f", "json", *arguments)
    return json.loads(warehouse.folder.with_suffix(".json").read_text())


def rows(report, name):
    table = next(table for table in report["tables"] if table["name"] == f"warehouse.{name}")
    return [dict(zip((column["name"] for column in table["columns"]), row))
            for row in table["rows"]]


def warnings(report):
    return sorted((finding["id"], finding["about"].get("point")) for finding in report["findings"]
                  if finding["severity"] != "info")


def test_the_newest_run_is_set_against_the_one_before_and_its_benchmark_run(warehouse):
    warehouse.ingest("old", sweep("03", BEFORE))
    warehouse.ingest("new", {**sweep("04", AFTER), "benchmark_run.yaml": BENCHMARK_RUN})
    report = publish(warehouse)
    assert warnings(report) == [("missing-artifacts", None), ("regression", "concurrency 16"),
                                ("too-few-trials", None), ("unsigned", None)]
    changes = [row for row in rows(report, "serving_changes") if row["metric"] == "Throughput"]
    assert [row["verdict"] for row in changes] == ["same", "worse", "not sure"]
    # Both deviations are 20, so Welch's test has 4 degrees of freedom.
    assert (changes[1]["change"], changes[1]["margin"]) == pytest.approx(
        (-0.15, 2.776 * 20 * (2 / 3) ** 0.5 / 2000))
    assert rows(report, "serving_points")[2]["variation"] == pytest.approx(
        statistics.stdev(AFTER[32]) / 2800)
    assert report["tiles"][0]["value"] == 2800
    assert [chart["id"] for chart in report["charts"]] == ["ttft", "tpot", "spread"]
    assert warehouse.run("verify", "wh.json").stderr == ""
    assert warnings(publish(warehouse, "--candidate", "old")) == []
    assert ("could-not-check", None) in warnings(publish(warehouse, "--baseline", "nowhere"))


def test_failed_requests_are_a_finding(warehouse):
    warehouse.ingest("a", sweep("03", {8: [1000]}, completed=7, failed=3))
    finding = publish(warehouse)["findings"][0]
    assert (finding["id"], finding["severity"], finding["value"]) == (
        "failed-requests", "critical", 0.3)
