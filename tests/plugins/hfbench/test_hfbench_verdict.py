"""What holds from night to night, what explains it, and what could not be checked."""
import json
import random
from datetime import timedelta

import pytest

from plugins.hfbench.bench_records import NOW, START, commit, noisy, record, series

CI = ("--fail-on", "critical", "-f", "json")
ARCHIVE = (*NOW, "--days", 0)  # most series here end weeks before that


def lines(perfreport, records):
    perfreport.write("b.jsonl", "".join(json.dumps(item) + "\n" for item in records))
    return "b.jsonl"


def findings(perfreport, records, *arguments):
    return perfreport.dump("findings", lines(perfreport, records), *ARCHIVE, *arguments)


def rules(perfreport, records, *arguments):
    return [(row["id"], row["severity"]) for row in findings(perfreport, records, *arguments)]


def test_a_regression_holds_every_night_until_it_is_mended(perfreport):
    records = series(noisy((48, 20), (54, 8), (48, 2)))
    nights = []
    for last in range(19, len(records)):
        now = (START + timedelta(hours=6 * last + 1)).isoformat()
        perfreport.run(lines(perfreport, records[:last + 1]), "--period", "6h", "--now", now,
                       "--name", "r", "-f", "json", *(("--previous", "r.json") if nights else ()))
        report = json.loads((perfreport.folder / "r.json").read_text())
        nights.append([(item["severity"], item["status"]) for item in report["findings"]
                       if item["id"] == "regression"])
    assert nights == [[], [("critical", "new")], *[[("critical", "ongoing")]] * 7,
                      [("critical", "recovered")], []]


def test_two_steps_are_judged_against_the_last_good_level(perfreport):
    (row,) = findings(perfreport, series(noisy((20, 20), (23, 20), (26, 20))))
    assert (float(row["baseline"]), float(row["value"])) == pytest.approx((20, 26), abs=0.1)


CREEP = [value * 1.005 ** number for number, value in enumerate(noisy((20, 50)))]


def test_creep_is_a_finding_of_its_own(perfreport):
    (row,) = findings(perfreport, series(CREEP))
    assert (row["id"], row["severity"]) == ("creep", "warning")
    assert "crept up 28% in 12 days" in row["message"]
    assert rules(perfreport, series(CREEP), "--min-creep", "30%") == []


def test_accepting_creep_starts_its_count_again(perfreport):
    assert rules(perfreport, series(CREEP), "--accept", commit(47)) == [("change", "info")]
    (row,) = findings(perfreport, series(CREEP), "--accept", commit(25))
    assert float(row["baseline"]) == pytest.approx(20 * 1.005 ** 25, rel=0.01)


def on_hosts(values, hosts):
    return [record(number, latency=value, hostname=host, build=f"b{number}")
            for number, (value, host) in enumerate(zip(values, hosts))]


def any_hosts(count):
    return random.Random(5).choices(["n1", "n2", "n3"], k=count)


@pytest.mark.parametrize("runs_after", [1, 10])
def test_a_driver_that_changed_at_the_step_is_named_and_the_commits_are_not(perfreport, runs_after):
    records = on_hosts(noisy((20, 30), (23, runs_after)), any_hosts(40))
    for number, item in enumerate(records):
        item["environment"] = {"driver": "550" if number < 30 else "560",
                               "image": "a" if number < 20 else "b",
                               "api_key": "old" if number < 30 else "hunter2"}
    (row,) = findings(perfreport, records)
    assert "environment.driver 550 in place of 560" in row["advice"]
    perfreport.run("b.jsonl", *NOW, "-f", "json")
    text = json.dumps(json.loads((perfreport.folder / "b.json").read_text())["findings"])
    for word in ("hunter2", "image", "hostname", "build", commit(29)[:7]):
        assert word not in text


def test_a_slowdown_on_one_host_names_the_host(perfreport):
    hosts = any_hosts(60)
    values = [value * (1.09 if number >= 40 and hosts[number] == "n2" else 1)
              for number, value in enumerate(noisy((20, 60)))]
    (row,) = findings(perfreport, on_hosts(values, hosts))
    assert row["id"] == "slow-host" and "node=n2" in row["about"]
    assert float(row["value"]) / float(row["baseline"]) == pytest.approx(1.09, abs=0.01)


@pytest.mark.parametrize("runs_after", [2, 3, 6, 20])
def test_a_slowdown_on_every_host_blames_none(perfreport, runs_after):
    records = on_hosts(noisy((20, 40), (23, runs_after)), any_hosts(60))
    assert rules(perfreport, records) == [("regression", "critical")]


@pytest.mark.parametrize("missing", [1, 7])
def test_a_run_without_its_metric_does_not_pass(perfreport, missing):
    path = lines(perfreport, series([20.0] * 8 + [None] * missing, memory=100))
    assert "has no latency" in perfreport.run(path, *NOW, *CI, status=4).stderr
    assert perfreport.dump("runs", path, *NOW)[-1]["status"] == "INCOMPLETE"
    perfreport.run(path, *NOW, *CI, "--accept", commit(8))


def test_a_metric_that_came_once_is_not_missed(perfreport):
    records = series([20.0] * 9)
    records[7]["load_time_s"] = 3
    assert findings(perfreport, records) == []


def test_a_commit_with_nothing_to_compare_does_not_pass(perfreport):
    perfreport.run(lines(perfreport, [record(0)]), *NOW, *CI, "--commit", commit(0), status=4)


def test_a_benchmark_that_stops_while_others_go_on(perfreport):
    records = series([20.0] * 10, model_id="gone") + series([20.0] * 40)
    (row,) = findings(perfreport, records)
    assert row["id"] == "benchmark-stopped" and "benchmark=gone" in row["about"]


@pytest.mark.parametrize("hours, days_later, count", [
    (6, 6, 0), (6, 8, 1), (6, 40, 2), (7 * 24, 20, 0), (7 * 24, 22, 1)])
def test_benchmarks_that_all_stop(perfreport, hours, days_later, count):
    path = lines(perfreport, [record(number * hours // 6) for number in range(8)])
    now = ("--now", (START + timedelta(days_later, hours=7 * hours)).isoformat())
    assert [row["id"] for row in perfreport.dump("findings", path, *now)] == [
        "benchmark-stopped", "could-not-check"][:count]


def test_old_records_get_a_report_and_pass_no_gate(perfreport):
    path = lines(perfreport, series(noisy((20, 100), (23, 60))))
    later = ("--now", "2027-01-01")
    assert len(perfreport.dump("records", path, *later)) == 160
    perfreport.run(path, *later, "-f", "md")
    text = (perfreport.folder / "b.md").read_text()
    assert "last ran on 2026" in text and "rose 15" in text
    path = lines(perfreport, series([20.0] * 3))
    perfreport.run(path, *later, *CI, status=4)
    perfreport.run(path, *later, *CI, "--days", 0)


def costs(*levels, name="widgets"):
    return [record(number, **{name: value}) for number, value in enumerate(noisy(*levels))]


@pytest.mark.parametrize("levels, severities", [
    ([(1, 40), (2, 35)], ["warning"]), ([(1, 40), (0.5, 35)], ["warning"]),
    ([(1, 40), (1.1, 35)], ["info"]), ([(1, 25), (1.15, 25), (1.3, 25)], ["warning"]),
    ([(1, 25), (2, 25), (1, 25)], ["info", "info"]), ([(1, 40), (2, 34), (1, 1)], ["info"]),
    ([(1.01 ** number, 1) for number in range(75)], ["warning"])])
def test_a_large_lasting_change_of_unknown_direction_needs_attention(perfreport, levels,
                                                                     severities):
    rows = findings(perfreport, costs(*levels))
    assert [(row["id"], row["severity"]) for row in rows] == [
        ("change", severity) for severity in severities]
    assert not any(word in row["message"] for row in rows for word in ("worse", "good", "better"))


def test_a_direction_or_an_acceptance_settles_such_a_change(perfreport):
    records = costs((1, 40), (2, 35))
    assert rules(perfreport, records, "--lower-is-better", "widgets") == [
        ("regression", "warning")]
    assert rules(perfreport, records, "--higher-is-better", "widgets") == [
        ("improvement", "info")]
    assert rules(perfreport, records, "--accept", commit(40)) == [("change", "info")]


def test_a_count_of_builds_is_no_warning(perfreport):
    rows = findings(perfreport, [record(number, build=number + 1) for number in range(75)])
    assert "warning" not in [row["severity"] for row in rows]


@pytest.mark.parametrize("noise, last, status", [(0.1, 103, "FAIL"), (5, 110, "PASS"),
                                                 (5, 140, "FAIL")])
def test_a_threshold_can_follow_the_noise(perfreport, noise, last, status):
    chance = random.Random(1)
    path = lines(perfreport, series([chance.gauss(100, noise) for _ in range(30)] + [last]))
    rows = perfreport.dump("runs", path, *NOW, "--thresholds", "latency: 4 sd")
    assert rows[-1]["status"] == status


def served(day, output_length, throughput=5000, input_length=218):
    return {"date": f"202603{day:02}-030000", "backend": "openai", "model_id": "m",
            "request_rate": "inf", "completed": 200, "request_throughput": 20,
            "total_input_tokens": 200 * input_length, "total_output_tokens": 200 * output_length,
            "output_throughput": throughput}


@pytest.mark.parametrize("output_length, input_length", [(250.5, 218), (249, 226), (100, 218)])
def test_measured_lengths_do_not_split_a_series(perfreport, output_length, input_length):
    results = [served(day, 249.5) for day in range(1, 8)]
    path = lines(perfreport, [*results, served(8, output_length, 2500, input_length)])
    assert [row["runs"] for row in perfreport.dump("overview", path)] == ["8"]
    perfreport.run(path, *CI, status=4)


def test_a_run_whose_requests_all_failed_stays_in_its_series(perfreport):
    failed = {**served(8, 0, 0, 0), "completed": 0, "num_prompts": 200}
    path = lines(perfreport, [*(served(day, 250) for day in range(1, 8)), failed])
    assert len({row["variant"] for row in perfreport.dump("runs", path)}) == 1
    perfreport.run(path, *CI, status=4)


def test_the_loads_of_a_sweep_stay_apart(perfreport):
    path = lines(perfreport, [served(day, output, input_length=length) for day in range(1, 6)
                              for length, output in ((128, 128), (128, 1024), (2048, 128))])
    assert [row["runs"] for row in perfreport.dump("overview", path)] == ["5"] * 3


def test_throughput_counts_frames_only_for_video(perfreport):
    path = lines(perfreport, [record(0, throughput=4), record(1, throughput=4, dit_time_s=3),
                              record(0, model_id="chat", throughput=90)])
    assert {(row["model_id"], row["unit"]) for row in perfreport.dump("records", path, *NOW)
            if row["metric"] == "throughput"} == {("M", "frames/s"), ("chat", "")}


@pytest.mark.parametrize("name", ["output_throughput", "output_token_throughput"])
def test_older_sglang_results(perfreport, name):
    path = lines(perfreport, [{"backend": "sglang", "request_rate": 2.0, name: 500.0}])
    assert [(row["metric"], row["value"]) for row in perfreport.dump("records", path)] == [
        ("output_throughput", "500")]


def test_offline_vllm_results_are_named_by_their_files(perfreport):
    for name, latency in (("tp1_2026-03-01", 0.5), ("tp1_2026-03-02", 0.6), ("tp4", 0.2)):
        perfreport.write(f"results/{name}.json", json.dumps(
            {"avg_latency": latency, "latencies": [latency], "percentiles": {"50": latency}}))
    assert [(row["model_id"], row["latest"], row["unit"], row["runs"])
            for row in perfreport.dump("overview", "results")] == [
        ("tp1", "0.6", "s", "2"), ("tp4", "0.2", "s", "1")]


def test_a_google_benchmark_that_failed_is_a_finding(perfreport):
    path = lines(perfreport, [{"context": {"num_cpus": 1}, "benchmarks": [
        {"name": "sort", "real_time": 5, "cpu_time": 5, "time_unit": "ns"},
        {"name": "load", "error_occurred": True, "error_message": "no file"}]}])
    assert [(row["id"], row["about"]) for row in perfreport.dump("findings", path)] == [
        ("benchmark-failed", "benchmark=load")]


def test_quiet_prints_nothing_unless_the_config_asks(perfreport):
    arguments = (lines(perfreport, [record(0)]), *NOW, "-q", "-f", "json")
    assert perfreport.run(*arguments).stdout == ""
    assert perfreport.run(*arguments, "--script-lines").stdout.startswith("Loaded 1 records")
