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


def length_sweep(day, throughput, lengths, metadata=""):
    """Three trials of ten requests for each (input, output) length."""
    files = {f"{length}-{trial}.json": serving_result(
        throughput + trial, end=f"12{place}{trial}00", total_input_tokens=10 * length,
        total_output_tokens=10 * output)
        for place, (length, output) in enumerate(lengths) for trial in range(3)}
    return {**files, "run.yaml": sweep(day, {})["run.yaml"] + metadata}


def test_measured_lengths_do_not_keep_two_runs_apart(warehouse):
    warehouse.ingest("old", length_sweep("03", 999, [(512, 200), (2048, 200)],
                                         "driver_version: '550.54'\ngpu_count: 8\n"))
    warehouse.ingest("new", length_sweep("04", 499, [(520, 210), (2080, 210)],
                                         "driver_version: '560.35'\ngpu_count: 8\nregion: x\n"))
    report = publish(warehouse)
    assert [rule for rule, _ in warnings(report)] == ["regression"] * 2
    assert [row["change"] for row in rows(report, "serving_changes")
            if row["metric"] == "Throughput"] == [-0.5, -0.5]
    assert len({row["sweep"] for row in rows(report, "serving_points")}) == 2
    story = report["page_one"]["stories"][0]
    assert story["cost"] == "50% worse throughput"
    assert "At that very point, driver version went from 550.54 to 560.35." in story["context"]
    assert warehouse.run("verify", "wh.json").stderr == ""
    warehouse.perfreport.run("-p", "playbook", "--root", "wh", "--playbook", "low_gpu_utilization",
                             "--run", "new", "--baseline", "old", "-f", "json", "--name", "cause")
    cause = json.loads((warehouse.perfreport.folder / "cause.json").read_text())
    assert (500, 1000) in [(found["value"], found["baseline"]) for found in cause["findings"]]


@pytest.mark.parametrize("files", [sweep("04", {16: [500]}),
                                   length_sweep("04", 999, [(512, 200), (2048, 400)])],
                         ids=["no point in common", "one load moved"])
def test_an_automatic_baseline_that_does_not_match_could_not_be_checked(warehouse, files):
    warehouse.ingest("old", length_sweep("03", 999, [(512, 200), (2048, 200)]))
    warehouse.ingest("new", files)
    assert [rule for rule, _ in warnings(publish(warehouse))] == ["could-not-check"]


def failed_trial(end):
    return serving_result(0, end=end, completed=0, failed=10, total_input_tokens=0,
                          total_output_tokens=0, p99_ttft_ms=0, median_tpot_ms=0, p99_e2el_ms=0)


@pytest.mark.parametrize("name, expected", [
    ("2048-1.json", [(3, 0, 40), (3, 10, 40)]),
    ("8192-0.json", [(3, 0, 40), (3, 0, 40), (1, 10, None)])])
def test_a_trial_without_a_success_has_no_latency(warehouse, name, expected):
    warehouse.ingest("a", {**length_sweep("03", 999, [(1024, 200), (2048, 200)]),
                           name: failed_trial("130000")})
    report = publish(warehouse)
    points = rows(report, "serving_points")
    assert [(row["trials"], row["failed"], row["p99_ttft_ms"]) for row in points] == expected
    assert {row["p99_latency_ms"] for row in points} == {None}
    assert report["page_one"]["stories"][0]["cost"] is None


def test_a_failed_trial_joins_the_only_load_of_its_concurrency(warehouse):
    longer = {f"{trial}.json": serving_result(900 + trial, concurrency=4, total_input_tokens=90000)
              for trial in range(3)}
    warehouse.ingest("a", {**length_sweep("03", 999, [(1024, 200)]), **longer,
                           "1024-2.json": failed_trial("130000")})
    assert [(row["trials"], row["failed"]) for row in rows(publish(warehouse), "serving_points")
            ] == [(3, 10), (3, 0)]


def test_a_trial_at_the_mean_is_exactly_there(warehouse):
    warehouse.ingest("a", sweep("03", {8: [100.1, 100.3, 100.2], 16: [0.1, 0.3, 0.2],
                                       32: [3203.3, 3205.3, 3204.3]}))
    assert [row["from_mean"] for row in rows(publish(warehouse), "serving_trials")][2::3] == [0] * 3


def test_verify_compares_the_verdict_and_page_one(warehouse):
    warehouse.ingest("a", sweep("03", {8: [1000]}, completed=7, failed=3))
    text = json.dumps(publish(warehouse))
    for edit, message in [
            (lambda r: r.update(verdict="All is well"), 'has the verdict "All is well"'),
            (lambda r: r["page_one"].update(opening=["Fine."]), 'has the opening "Fine."'),
            (lambda r: r["page_one"]["stories"].clear(), "story 1 of edited.json"),
            (lambda r: r["page_one"]["stories"][0].update(summary="x"), 'has the summary "x"')]:
        report = json.loads(text)
        edit(report)
        warehouse.perfreport.write("edited.json", json.dumps(report))
        assert message in warehouse.run("verify", "edited.json", status=1).stderr


def test_another_releases_report_is_whole_only_if_its_words_are_the_same(warehouse):
    warehouse.ingest("a", sweep("03", {8: [1000]}))
    report = {**publish(warehouse), "perfreport_version": "0.0.1"}
    warehouse.perfreport.write("old.json", json.dumps(report))
    assert "in part" not in warehouse.run("verify", "old.json", "--strict").stdout
    report["tiles"][0]["text"] = "2,000 tokens/s"
    warehouse.perfreport.write("old.json", json.dumps(report))
    assert "another release" in warehouse.run("verify", "old.json").stdout.splitlines()[-1]
    warehouse.run("verify", "old.json", "--strict", status=1)


@pytest.mark.parametrize("section", ["[events e]\npath = e.csv",
                                     "[mute m]\nid = failed-requests\nreason = known"],
                         ids=["events", "mute"])
def test_verify_says_when_the_recipe_does_not_give_page_one(warehouse, section):
    warehouse.ingest("a", sweep("03", {8: [1000]}, completed=7, failed=3))
    warehouse.perfreport.write("e.csv", "time,text\n2026-03-02 09:00,made up\n")
    warehouse.perfreport.write("r.conf", "[report]\nformats = json\n[source s]\n"
                               f"plugin = warehouse\nroot = wh\n{section}\n")
    warehouse.perfreport.run("-c", "r.conf")
    assert "Not verified: the verdict" in warehouse.run("verify", "r.json").stdout
    warehouse.run("verify", "r.json", "--strict", status=1)
