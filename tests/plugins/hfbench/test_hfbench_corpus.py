"""Real files against answers from independent tools."""
import json
import statistics
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import pytest
from pytest import approx

from plugins.hfbench.bench_records import chart_titles

NOW = ("--now", "2026-08-01T00:00:00Z")


@pytest.fixture(scope="module")
def folder(corpus):
    return corpus / "hfbench"


@pytest.fixture(scope="module")
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def close(value):
    return approx(value, rel=1e-6, abs=0)


def values_by(rows, metric, key=lambda row: row["model_id"]):
    values = defaultdict(list)
    for row in rows:
        if row["metric"] == metric:
            values[key(row)].append(float(row["value"]))
    return values


@pytest.mark.parametrize("days", [7, 30, 90])
def test_store(perfreport, folder, expected, days):
    want = expected["store"][f"days_{days}"]
    store = (folder / "store", *NOW, "--days", days)
    assert perfreport.run(*store, "-f", "json").stdout.splitlines()[0] == (
        "Loaded {records} records across {models} model(s), {gpu_types} GPU type(s), "
        "date range: {first} → {last}".format(**want))
    sound = [row for row in perfreport.dump("runs", *store) if row["success"] == "1"]
    assert len(sound) == want["successful"]
    assert sum(row["eligible"] == "1" for row in sound) == want["baseline_eligible"]

    charts = chart_titles(perfreport, *store, "--group-by", "model",
                          "--metrics", "latency, throughput, memory")
    assert list(charts.items()) == [
        (chart["title"], chart["points"]) for chart in want["charts_by_model_and_gpu"]]
    titles = chart_titles(perfreport, *store)
    assert len(titles) == want["charts_by_cohort"]
    assert len({title.rpartition("|")[0] for title in titles}) == want["cohorts"]

    latencies = values_by(perfreport.dump("records", *store), "latency",
                          lambda row: (row["model_id"], row["gpu_type"]))
    for group in want["latency_by_model_and_gpu"]:
        values = latencies[group["model_id"], group["gpu_type"]]
        assert [len(values), statistics.mean(values), values[-1]] == close(
            [group["n"], group["mean"], group["last"]])


def test_gate(perfreport, folder, expected):
    store = (folder / "store", *NOW, "--days", 0)
    runs = {Path(row["file"]).name: row for row in perfreport.dump("runs", *store)}
    gate = perfreport.dump("gate", *store)
    assert len(runs) == len(expected["store"]["gate"])
    for want in expected["store"]["gate"]:
        run = runs[Path(want["file"]).name]
        assert (run["status"], int(run["baseline_runs"]), run["failing"]) == (
            want["status"], want["baseline_n"], ", ".join(want["failing"]))
        rows = [row for row in gate if row["file"] == run["file"]]
        record = json.loads((folder / "store" / want["file"]).read_text())
        assert {row["metric"]: float(row["baseline"]) for row in rows if row["baseline"]} == close(
            {metric: value for metric, value in want["baseline"].items()
             if value is not None and record[metric] is not None})
        assert [row["metric"] for row in rows if row["exceeded"] == "1"] == want.get(
            "exceeded", want["failing"])


def test_awkward_records(perfreport, folder, expected):
    want = expected["store-edge"]
    store = (folder / "store-edge", *NOW)
    rows = perfreport.dump("runs", *store, "--days", 0)
    assert [row["commit_sha"] for row in rows] == want["all"]
    rows = perfreport.dump("runs", *store)
    assert [row["commit_sha"] for row in rows] == want["days_30"]
    rows = [row for row in rows if row["success"] == "1"]
    assert [row["commit_sha"] for row in rows] == want["days_30_successful"]
    assert [row["commit_sha"] for row in rows if row["eligible"] == "1"] == want[
        "days_30_successful_eligible"]


def test_google_benchmark(perfreport, folder, expected):
    for name, want in expected["google-benchmark"].items():
        rows = perfreport.dump("records", folder / "google-benchmark" / name)
        times = values_by(rows, "real_time")
        assert {key: {"n": len(values), "mean": statistics.mean(values),
                      "median": statistics.median(values)} for key, values in times.items()} == {
            key: close(figures) for key, figures in want["real_time_s"].items()}


def test_pytest_benchmark(perfreport, folder, expected):
    for name in ("params-5.3.0.json", "several-units-2019.json"):
        path = folder / "pytest-benchmark" / name
        rows = perfreport.dump("records", path)
        assert {run["model_id"]: {"mean": values_by(rows, "mean")[run["model_id"]][0],
                                  "median": values_by(rows, "median")[run["model_id"]][0],
                                  "rounds": int(run["samples"])}
                for run in perfreport.dump("runs", path)} == {
            key: close(figures) for key, figures in expected["pytest-benchmark"][name].items()}


def test_pytest_benchmark_history(perfreport, folder, expected):
    want = expected["pytest-benchmark"]["history"]
    rows = perfreport.dump("records", folder / "pytest-benchmark" / "history")
    ((name, means),) = values_by(rows, "mean").items()
    assert ([name], len(means)) == (want["names"], want["rows"])
    assert {"min": min(means), "median": statistics.median(means), "max": max(means)} == close(
        want["mean_s"])
    assert [datetime.fromisoformat(rows[end]["time"]) for end in (0, -1)] == [
        datetime.fromisoformat(want[end]) for end in ("first", "last")]


def test_hyperfine(perfreport, folder, expected):
    keys = {"mean": "mean_s", "median": "median_s", "stddev": "sample_stddev_s",
            "failed_runs": "failed_runs"}
    for name, commands in expected["hyperfine"].items():
        rows = perfreport.dump("records", folder / "hyperfine" / name)
        runs = perfreport.dump("runs", folder / "hyperfine" / name)
        for run, want in zip(runs, commands, strict=True):
            assert (run["model_id"], int(run["samples"])) == (want["command"], want["runs"])
            for metric, key in keys.items():
                assert values_by(rows, metric)[want["command"]] == close(
                    [] if want[key] is None else [want[key]])


def test_serving(perfreport, folder, expected):
    for name, runs in expected["serving"].items():
        rows = perfreport.dump("records", folder / "serving" / name)
        for metric in ("output_throughput", "p99_ttft_ms"):
            found = [row for row in rows if row["metric"] == metric]
            assert len(found) == len(runs)
            for want in runs:
                (row,) = [row for row in found if float(row["value"]) == close(want[metric])]
                assert f"rate {float(want['request_rate']):g}," in row["variant"]
                assert "framework" not in want or f"framework {want['framework']}" in row["variant"]


def test_action_files(perfreport, folder, expected):
    for name in ("custom-bigger.json", "custom-smaller.json"):
        rows = perfreport.dump("records", folder / "github-action-benchmark" / name)
        assert {row["model_id"]: float(row["value"]) for row in rows} == expected[
            "github-action-benchmark"][name]


def test_action_history(perfreport, folder, expected):
    rows = perfreport.dump("records", folder / "github-action-benchmark" / "data.js")
    for suite, want in expected["github-action-benchmark"]["data.js"].items():
        own = [row for row in rows if row["variant"] == suite]
        assert len({row["commit_sha"] for row in own}) == want["distinct_commits"]
        assert {row["better"] for row in own} == {"higher" if "pytest" in suite else "lower"}
        values = values_by(own, "value", lambda row: f"{row['model_id']} [{row['unit']}]")
        assert {key: {"n": len(items), "min": min(items), "median": statistics.median(items),
                      "max": max(items), "last": items[-1]} for key, items in values.items()} == {
            key: close(figures) for key, figures in want["series"].items()}
