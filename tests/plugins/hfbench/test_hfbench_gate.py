"""The gate, and accepting a shift."""
import json

import pytest

from plugins.hfbench.bench_records import COHORT, commit, record, series, write_store

CI = ("--fail-on", "critical", "-f", "json")
FAILED = {"success": False, "baseline_eligible": False}


def statuses(perfreport, records, *arguments):
    rows = perfreport.dump("runs", *write_store(perfreport, records), *arguments)
    return [row["status"] for row in rows]


def current(number, **fields):
    return record(number, **{**COHORT, **fields})


def test_baseline_is_the_median_of_the_last_five_sound_runs(perfreport):
    records = series([1.0, 10.0, 11.0, 500.0, 12.0, None, 16.0, 20.0])
    records[3]["success"] = False
    last = perfreport.dump("gate", *write_store(perfreport, records))[-1]
    assert float(last["baseline"]) == 11.5


def test_baseline_reaches_past_the_days_shown(perfreport):
    assert statuses(perfreport, [record(-400), record(0, latency=30.0)]) == ["FAIL"]


@pytest.mark.parametrize("metric, baseline, value, status", [
    ("latency", 100, 108, "PASS"), ("latency", 100, 108.1, "REGRESSION"),
    ("latency", 1, 1.5, "PASS"), ("latency", 1, 1.6, "REGRESSION"), ("latency", 0, 9, "PASS"),
    ("throughput", 100, 200, "PASS"), ("throughput", 100, 91, "REGRESSION"),
    ("memory", 1000, 1256, "PASS"), ("memory", 10000, 10501, "REGRESSION"),
    ("dit_time_s", 10, 10.6, "REGRESSION"), ("widgets", 1, 100, "PASS"),
])
def test_both_limits_must_be_passed(perfreport, metric, baseline, value, status):
    records = [current(0, **{metric: baseline}), current(1, **{metric: value})]
    assert statuses(perfreport, records) == ["CALIBRATION_NEEDED", status]


@pytest.mark.parametrize("fields, status", [
    ({"latency": 30, "regression_thresholds": {"latency": {"gated": False}}}, "PASS"),
    ({"latency": 21, "regression_thresholds": {"latency": {"threshold_percent": 0.01}}},
     "REGRESSION"),
    ({"thresholds": {"max_generation_time_s": 19}}, "REGRESSION"),
    ({"workload_id": ""}, "INFRA_ERROR"),
    ({"comparison_status": "INFRA_ERROR"}, "INFRA_ERROR"),
    ({"recipe_fingerprint": "b" * 64}, "RECIPE_MISMATCH"),
    ({"recipe_fingerprint": "b" * 64, "benchmark_version": 2}, "CALIBRATION_NEEDED"),
    ({"benchmark_version": "1", "gpu_type": "renamed"}, "PASS"),
])
def test_statuses(perfreport, fields, status):
    assert statuses(perfreport, [current(0), current(1, **fields)])[1] == status


def test_policy_can_be_chosen(perfreport):
    records = series([20.0, 21.2])
    assert statuses(perfreport, records) == ["PASS", "FAIL"]
    assert statuses(perfreport, records, "--max-regression", "7%") == ["PASS", "PASS"]
    assert statuses(perfreport, records, "--thresholds", "lat*: 0.1") == ["PASS", "PASS"]
    assert statuses(perfreport, records, "--gate", "none") == ["", ""]
    assert statuses(perfreport, series([20.0, 21.2], **COHORT), "--gate", "v1") == ["PASS", "FAIL"]


def test_exit_status_follows_the_newest_run(perfreport):
    store = write_store(perfreport, series([20.0, 30.0, 20.0]))
    perfreport.run(*store, *CI)
    perfreport.run(*store, *CI, "--commit", commit(1)[:7], status=4)
    assert "nothing to gate" in perfreport.run(*store, *CI, "--commit", "fffffff", status=1).stderr


def test_raw_result_is_gated_against_the_store(perfreport):
    store = write_store(perfreport, [current(0)])
    perfreport.write("perf_m.json", json.dumps({
        **COHORT, "run_source": "pr", "benchmark_id": "M", "device": "H100", "commit": commit(1),
        "timestamp": "2026-03-19T00:00:00Z", "avg_generation_time_s": 25.0}))
    perfreport.run(*store, "perf_m.json", *CI, status=4)
    assert [row["message"] for row in perfreport.dump("findings", *store, "perf_m.json")] == [
        f"The pull-request run of M on H100 at {commit(1)[:7]} fails the gate. "
        "Its latency is 25 s, 25% above its baseline, and 8% is allowed."]


def test_passing_pull_request_does_not_hide_a_failing_main(perfreport):
    records = [current(0), current(1, latency=30, **FAILED), current(2, run_source="pr")]
    findings = perfreport.dump("findings", *write_store(perfreport, records))
    assert [row["severity"] for row in findings] == ["warning"]


def test_retired_cohort_does_not_fail_for_ever(perfreport):
    records = [current(0), current(1, latency=30, **FAILED), current(2, software_profile_id="new")]
    perfreport.run(*write_store(perfreport, records), *CI)


SHIFT = [current(0), current(1)] + [
    current(number, latency=value, **FAILED) for number, value in ((2, 30), (3, 30.5), (4, 40))]


@pytest.mark.parametrize("accept", [commit(2)[:7], "2026-03-01 10:00", f"{commit(2)}, M*"])
def test_accepted_shift_becomes_the_baseline(perfreport, accept):
    assert statuses(perfreport, SHIFT, "--accept", accept)[2:] == ["ACCEPTED", "PASS", "REGRESSION"]


@pytest.mark.parametrize("accept", ["fffffff", f"{commit(2)}, other"])
def test_acceptance_that_fits_nothing_is_reported(perfreport, accept):
    assert statuses(perfreport, SHIFT, "--accept", accept)[2:] == ["REGRESSION"] * 3
    result = perfreport.run(*write_store(perfreport, SHIFT), "--accept", accept, "-f", "json")
    assert "fits no run" in result.stderr


def test_acceptance_reaches_a_benchmark_that_skipped_the_commit(perfreport):
    records = [record(0), record(1, model_id="N"), record(2, latency=30.0)]
    assert statuses(perfreport, records, "--accept", commit(1))[2] == "ACCEPTED"


def test_acceptance_does_not_lift_a_fixed_limit(perfreport):
    records = [current(0), current(1, latency=30, thresholds={"max_generation_time_s": 25})]
    assert statuses(perfreport, records, "--accept", commit(1))[1] == "REGRESSION"


@pytest.mark.parametrize("option, value", [
    ("--min-change", "5"), ("--thresholds", "10%"), ("--accept", "last week"),
    ("--repository-url", "javascript:alert(1)"),
])
def test_bad_options_are_named(perfreport, option, value):
    result = perfreport.run(*write_store(perfreport, [record(0)]), option, value, status=1)
    assert option[2:].replace("-", "_") in result.stderr
