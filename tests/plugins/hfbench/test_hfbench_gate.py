"""The gate, and accepting a shift."""
import json

import pytest

from plugins.hfbench.bench_records import COHORT, NOW, commit, record, series, write_store

CI = ("--fail-on", "critical", "-f", "json", "--name", "report")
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
        f"The pull-request run of M on H100 at {commit(1)[:7]} is worse than allowed. "
        "Its latency is 25 s, 25% above the usual 20 s, and 8% is allowed."]


def gate(perfreport, records, status, *arguments, **env):
    return perfreport.run(*write_store(perfreport, records), *CI, *arguments, status=status,
                          env=env)


OTHER_LANES = [{"run_source": "pr"}, {"run_source": "local"}, {"pr_number": "7"},
               {"run_source": "unknown", "branch": "feature/x"}]


@pytest.mark.parametrize("lane", OTHER_LANES)
def test_another_branch_neither_fails_a_job_on_main_nor_hides_its_regression(perfreport, lane):
    main = [record(0, branch="main"), record(1, branch="main")]
    job = {"GITHUB_SHA": commit(1)}
    gate(perfreport, [*main, record(2, latency=30, **lane)], 0, **job)
    gate(perfreport, [main[0], record(1, latency=30, success=False), record(2, **lane)], 4, **job)


@pytest.mark.parametrize("lane", OTHER_LANES)
def test_the_newest_run_is_gated_where_nothing_names_the_caller(perfreport, lane):
    gate(perfreport, [record(0, branch="main"), record(1, latency=30, **lane)], 4)


def test_a_failure_of_main_is_a_warning_while_a_pull_request_is_gated(perfreport):
    gate(perfreport, [record(0), record(1, latency=30, success=False),
                      record(2, run_source="pr")], 0)
    assert [(row["id"], row["severity"]) for row in perfreport.dump("findings", "store", *NOW)] == [
        ("regression", "warning")]


@pytest.mark.parametrize("first, second", [
    ({"branch": "master"}, {"branch": "refs/heads/main"}), ({"branch": "main"}, {"branch": "HEAD"}),
    ({"branch": "nightly"}, {"branch": "nightly"}), ({"branch": "main"}, {"branch": ""}),
    ({"run_source": "local"}, {"run_source": "local"})])
def test_a_store_with_one_line_of_runs_gates_its_newest(perfreport, first, second):
    gate(perfreport, [record(0, baseline_eligible=True, **first), record(1, latency=30, **second)],
         4)


@pytest.mark.parametrize("variable", ["BUILDKITE_COMMIT", "GITHUB_SHA", "CI_COMMIT_SHA"])
def test_a_ci_job_answers_for_its_own_commit(perfreport, variable):
    records = [record(0), record(1, latency=30, run_source="pr"), record(2, run_source="pr"),
               record(3), record(4, latency=30, run_source="local", commit_sha=commit(3))]
    for number, status in (1, 4), (2, 0), (3, 0), (99, 0):
        gate(perfreport, records, status, **{variable: commit(number)})


def test_only_a_job_on_main_answers_for_the_benchmarks_that_it_did_not_run(perfreport):
    records = [record(0), record(0, model_id="N"), record(1, model_id="N", latency=30),
               record(2), record(3, run_source="pr")]
    gate(perfreport, records, 4, GITHUB_SHA=commit(2))
    gate(perfreport, records, 0, GITHUB_SHA=commit(3))


def test_a_pull_request_whose_runs_cannot_be_found_does_not_pass(perfreport):
    records = [record(0), record(1, latency=30, run_source="pr")]
    result = gate(perfreport, records, 4, GITHUB_SHA=commit(99), GITHUB_HEAD_REF="topic")
    assert "no run has the job's commit" in result.stderr
    gate(perfreport, records, 0, BUILDKITE_COMMIT=commit(99), BUILDKITE_PULL_REQUEST="false")


def test_a_record_given_beside_the_store_is_gated(perfreport):
    records = [record(0), record(2, run_source="pr")]
    perfreport.write("mine.json", json.dumps(record(1, latency=30, run_source="local")))
    gate(perfreport, records, 4, "mine.json")
    perfreport.run("-p", "hfbench", "--store", "store", "mine.json", *NOW, *CI, status=4)
    perfreport.run("store/0.json", "store/1.json", "mine.json", *NOW, *CI)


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
