"""Other tools' result files, written here in the shapes that those tools give them."""
import json

import pytest

from plugins.hfbench.bench_records import commit, noisy


def read(perfreport, content, table="records", name="result.json"):
    perfreport.write(name, content if isinstance(content, str) else json.dumps(content))
    return perfreport.dump(table, name)


def measures(rows):
    return [(row["model_id"], row["metric"], pytest.approx(float(row["value"])), row["unit"],
             row["better"]) for row in rows]


def google(*rows):
    return {"context": {"date": "2026-03-02T08:00:00+01:00", "num_cpus": 2}, "benchmarks": [
        {"name": "sort", "run_name": "sort", "run_type": "iteration", "iterations": 9,
         "time_unit": "us", **row} for row in rows]}


def hyperfine(mean, **fields):
    return {"results": [{"command": "make", "mean": mean, "stddev": None, "times": [mean],
                         "exit_codes": [0], **fields}]}


def test_google_benchmark(perfreport):
    content = google(
        {"real_time": 2, "bytes_per_second": 8, "odd": float("nan")},
        {"real_time": 0.004, "time_unit": "ms", "bytes_per_second": 6},
        {"real_time": 1, "error_occurred": True},
        {"real_time": 0.5, "run_type": "aggregate", "aggregate_name": "cv"})
    assert measures(read(perfreport, content)) == [
        ("sort", "real_time", 2e-6, "s", "lower"), ("sort", "real_time", 4e-6, "s", "lower"),
        ("sort", "bytes_per_second", 8, "B/s", "higher"),
        ("sort", "bytes_per_second", 6, "B/s", "higher")]
    assert float(read(perfreport, content, "overview")[0]["latest"]) == pytest.approx(3e-6)


def test_google_benchmark_with_aggregates_only(perfreport):
    content = google(*({"run_type": "aggregate", "aggregate_name": name, "real_time": time}
                       for name, time in (("mean", 5), ("median", 4), ("stddev", 1))))
    assert measures(read(perfreport, content)) == [("sort", "real_time", 4e-6, "s", "lower")]


def test_pytest_benchmark(perfreport):
    rows = read(perfreport, {
        "machine_info": {}, "commit_info": {"id": "unversioned"}, "datetime": "2026-03-02T08:00:00",
        "benchmarks": [{"name": "t", "fullname": "a.py::t", "stats": {"median": 0.5, "ops": 2}}]})
    assert measures(rows) == [("a.py::t", "median", 0.5, "s", "lower"),
                              ("a.py::t", "ops", 2, "calls/s", "higher")]
    assert rows[0]["commit_sha"] == ""


def test_hyperfine_failure_is_a_finding(perfreport):
    (finding,) = read(perfreport, hyperfine(1, exit_codes=[None]), "findings")
    assert finding["severity"] == "warning" and "had 1 failed attempt," in finding["message"]


def test_runs_without_times_follow_their_files(perfreport):
    for number, mean in enumerate(noisy((1, 11), (2, 8))):
        perfreport.write(f"runs/{number}.json", json.dumps(hyperfine(mean)))
    (finding,) = perfreport.dump("findings", "runs")
    assert "between runs/10.json and runs/11.json" in finding["message"]
    perfreport.run("runs", "-f", "svg")
    assert len(list(perfreport.folder.glob("runs/*.svg"))) == 1


def test_thresholds_gate_any_tool(perfreport):
    perfreport.write("a.json", json.dumps(hyperfine(1)))
    perfreport.write("b.json", json.dumps(hyperfine(1.2)))
    arguments = ("a.json", "b.json", "--fail-on", "critical", "-f", "json")
    perfreport.run(*arguments)
    perfreport.run(*arguments, "--thresholds", "mean: 25%")
    perfreport.run(*arguments, "--thresholds", "mean: 10%", status=4)


def test_a_serving_run_without_a_success_has_no_latency(perfreport):
    result = {"backend": "vllm", "request_rate": 4, "num_prompts": 5, "completed": 0,
              "request_throughput": 0, "p99_ttft_ms": 0}
    assert measures(read(perfreport, json.dumps(result))) == [
        ("serving", "request_throughput", 0, "requests/s", "higher")]


def test_serving_runs_compare_only_under_one_load(perfreport):
    result = {"backend": "sglang", "dataset_name": "random", "random_input_len": 64,
              "random_output_len": 8, "completed": 5, "request_throughput": 2.0,
              "output_throughput": 16.0, "p99_ttft_ms": 90.0}
    lines = "\n".join(json.dumps({**result, "request_rate": rate})
                      for rate in (4.0, float("inf"), "inf"))
    assert measures(read(perfreport, lines))[:3] == [
        ("serving", "request_throughput", 2, "requests/s", "higher"),
        ("serving", "output_throughput", 16, "tokens/s", "higher"),
        ("serving", "p99_ttft_ms", 90, "ms", "lower")]
    assert {row["variant"]: row["runs"] for row in read(perfreport, lines, "overview")} == {
        "sglang, random, rate 4, 64 in, 8 out": "1", "sglang, random, rate inf, 64 in, 8 out": "2"}


@pytest.mark.parametrize("unit, better", [("ms", "lower"), ("req/s", "higher"), ("points", "")])
def test_custom_file_takes_its_direction_from_the_unit(perfreport, unit, better):
    rows = read(perfreport, [{"name": "load", "unit": unit, "value": 3, "range": "± 1"}])
    assert measures(rows) == [("load", "value", 3, unit, better)]


def action_history(tool, benches):
    entries = [{"commit": {"id": commit(number)}, "date": 1772438400000 + number * 3600000,
                "tool": tool, "benches": [{"name": "fib", **bench}]}
               for number, bench in enumerate(benches)]
    return "window.BENCHMARK_DATA = " + json.dumps(
        {"lastUpdate": 1, "repoUrl": "https://git.example/a/b", "entries": {"suite": entries}})


@pytest.mark.parametrize("tool, verdict", [("customBiggerIsBetter", "better"), ("go", "worse")])
def test_action_history_knows_its_direction_and_repository(perfreport, tool, verdict):
    benches = [{"value": value, "unit": "x"} for value in noisy((1, 9), (2, 9))]
    (change,) = read(perfreport, action_history(tool, benches), "changes", "data.js")
    assert change["verdict"] == verdict
    assert change["url"] == f"https://git.example/a/b/compare/{commit(8)}...{commit(9)}"


def test_action_history_whose_unit_changes_is_one_level(perfreport):
    benches = [{"value": 999, "unit": "ns"}] * 9 + [{"value": 1.001, "unit": "us"}] * 9
    (row,) = read(perfreport, action_history("catch2", benches), "overview", "data.js")
    assert (row["runs"], row["verdict"]) == ("18", "")
