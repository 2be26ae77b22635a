"""perfreport compare, on made-up runs whose figures are known."""
import json
import random
from datetime import datetime, timedelta

import pytest

from harness import ROOT, pdf_text
from report_json import json_report


def gpu_log(day, minutes, use, power):
    """Two GPUs, logged 3 ms apart, whose use lies 10 points either side of `use`."""
    start = datetime(2026, 3, day, 8)
    return "timestamp, index, utilization.gpu [%], power.draw [W]\n" + "".join(
        f"{start + timedelta(minutes=m):%Y/%m/%d %H:%M:%S}.00{3 * gpu}, {gpu}, "
        f"{use - 10 + 20 * gpu} %, {power} W\n" for m in range(minutes) for gpu in (0, 1))


def differences(perfreport, *paths):
    return {row["figure"]: row for row in perfreport.dump("differences", "compare", *paths)}


def verdict(perfreport, *paths):
    findings = json_report(perfreport, "compare", *paths)["findings"]
    return next(finding["subject"] for finding in findings if finding["id"] == "verdict")


def test_job_logs_lie_side_by_side_on_elapsed_time(perfreport):
    perfreport.write("gpu-stats-1.csv", gpu_log(2, 60, 80, 300))
    perfreport.write("gpu-stats-2.csv", gpu_log(9, 90, 50, 300))
    paths = ["gpu-stats-1.csv", "gpu-stats-2.csv"]
    rows = differences(perfreport, *paths)
    assert [float(rows["GPU utilization"][name]) for name in ("a", "b", "change")] == pytest.approx(
        [80, 50, -0.375])
    assert float(rows["Duration"]["change"]) == pytest.approx(0.5, abs=0.01)
    assert [rows[name]["verdict"] for name in ("Duration", "GPU utilization")] == ["worse"] * 2
    for run, minutes, use in [("A", 60, 80), ("B", 90, 50)]:
        line = [row for row in perfreport.dump("lines", "compare", *paths)
                if row["run"][0] == run and row["measure"] == "GPU utilization"]
        assert [float(row["elapsed"]) for row in line] == pytest.approx(
            range(0, 60 * minutes, 60), abs=0.01)
        assert {float(row["value"]) for row in line} == {use}
    assert verdict(perfreport, *paths) == "B is worse than A"
    assert verdict(perfreport, *reversed(paths)) == "B is better than A"
    perfreport.run("compare", *paths, "-f", "pdf", "--name", "both",
                   "--fail-on", "warning", status=4)
    assert "Both runs from their start" in pdf_text(perfreport.folder / "both.pdf")


def test_benchmark_results_are_paired_by_metric(perfreport):
    for name, throughput, ttft in [("old", 1000.0, 50.0), ("new", 1200.0, 51.0)]:
        perfreport.write(f"{name}.json", json.dumps({
            "date": "20260302-080000", "backend": "vllm", "model_id": "made-up", "num_prompts": 100,
            "request_rate": 4, "completed": 100, "duration": 60.0, "request_throughput": 1.7,
            "output_throughput": throughput, "mean_ttft_ms": ttft}))
    rows = list(differences(perfreport, "old.json", "new.json").values())
    assert [(float(row["change"]), row["verdict"])
            for row in rows if row["a"] in ("1000", "50")] == [
        (pytest.approx(0.2), "better"), (pytest.approx(0.02), "alike")]


def test_a_difference_within_the_noise_is_none(perfreport):
    perfreport.write("a.csv", "step,latency_ms\n1,10\n2,30\n3,50\n4,70\n")
    perfreport.write("b.csv", "step,latency_ms\n1,20\n2,30\n3,60\n4,70\n")
    assert verdict(perfreport, "a.csv", "b.csv") == "The runs are too noisy to tell apart"
    assert verdict(perfreport, "a.csv", "a.csv") == "The runs are alike"


def test_a_fault_that_only_b_has_makes_it_worse(perfreport):
    log = gpu_log(2, 60, 80, 300).replace("power.draw [W]", "ecc.errors.uncorrected.volatile.total")
    perfreport.write("a.csv", log.replace("300 W", "0"))
    perfreport.write("b.csv", log.replace("300 W", "0", 100).replace("300 W", "4"))
    assert verdict(perfreport, "a.csv", "b.csv") == "B is worse than A"
    perfreport.run("compare", "a.csv", "b.csv", "-f", "json", "--fail-on", "critical", status=4)


def test_a_run_whose_values_are_mostly_missing_is_not_called_alike(perfreport):
    perfreport.write("a.csv", "step,latency_ms\n1,10\n2,10\n3,10\n4,10\n")
    perfreport.write("b.csv", "step,latency_ms\n1,10\n2,\n3,\n4,\n")
    result = perfreport.run("compare", "a.csv", "b.csv", "-f", "json", "--fail-on", "warning",
                            status=4)
    assert "lacks most of its values" in result.stderr


def test_long_unsorted_runs_keep_their_means(perfreport):
    rng = random.Random(5)
    for name, level in [("a", 100), ("b", 200)]:
        steps = rng.sample(range(5000), 5000)
        perfreport.write(f"{name}.csv", "step,latency_ms\n" + "".join(
            f"{step + 7000},{level + step}\n" for step in steps))
    line = [row for row in perfreport.dump("lines", "compare", "a.csv", "b.csv")
            if row["run"][0] == "B"]
    assert 512 <= len(line) <= 1024
    assert [float(row["value"]) - float(row["step"]) for row in line] == pytest.approx(
        [200] * len(line))


def test_traces_give_the_figures_of_their_own_reports(perfreport):
    logs = [ROOT / f"configs/data/darshan/made-up-{job}.darshan" for job in (4113, 4134)]
    row = differences(perfreport, *logs)["I/O time"]
    assert [row["a"], row["b"]] == [perfreport.dump("summary", log)[0]["io_time"] for log in logs]


def test_a_figure_that_one_run_lacks_is_not_passed_over(perfreport):
    perfreport.write("a.csv", "step,latency_ms,tokens_per_s\n1,10,5\n2,10,5\n")
    perfreport.write("b.csv", "step,latency_ms\n1,10\n2,10\n")
    assert "B (b) has no" in perfreport.run("compare", "a.csv", "b.csv", "-f", "json", "--fail-on",
                                            "critical", status=4).stderr


@pytest.mark.parametrize("paths, cause", [
    (["gpu.csv"], "takes two runs"), (["gpu.csv", "a.csv"], "two runs of one kind"),
    (["a.csv", "c.csv"], "no figure in common"), (["a.csv", "absent.csv"], "absent.csv")])
def test_what_cannot_be_compared_is_refused(perfreport, paths, cause):
    perfreport.write("gpu.csv", gpu_log(2, 5, 80, 300))
    perfreport.write("a.csv", "step,latency_ms\n1,10\n2,10\n")
    perfreport.write("c.csv", "step,loss\n1,10\n2,10\n")
    assert cause in perfreport.run("compare", *paths, status=1).stderr


@pytest.mark.parametrize("cost, word, status", [(8, "higher", 4), (2, "lower", 4), (4.5, "", 0)])
def test_a_large_move_of_unknown_direction_is_not_called_alike(perfreport, cost, word, status):
    for name, value in ("a", 4), ("b", cost):
        perfreport.write(f"{name}.csv", "step,latency_ms,widgets\n" + "".join(
            f"{step},10,{value}\n" for step in range(4)))
    assert [row["verdict"] for row in differences(perfreport, "a.csv", "b.csv").values()] == [
        "alike", word]
    assert ("alike" in verdict(perfreport, "a.csv", "b.csv")) == (status == 0)
    perfreport.run("compare", "a.csv", "b.csv", "-f", "json", "--fail-on", "warning", status=status)


def test_twice_the_power_is_a_difference_and_no_warning(perfreport):
    perfreport.write("a.csv", gpu_log(2, 60, 80, 200))
    perfreport.write("b.csv", gpu_log(2, 60, 80, 400))
    assert verdict(perfreport, "a.csv", "b.csv").startswith("The runs differ")
    perfreport.run("compare", "a.csv", "b.csv", "-f", "json", "--fail-on", "warning")


def test_records_of_any_age_are_compared(perfreport):
    for name, days in ("a", ["2020-01-01", "2026-03-01"]), ("b", ["2020-01-02", "2020-01-03"]):
        perfreport.write(f"{name}.jsonl", "".join(json.dumps(
            {"model_id": "M", "gpu_type": "L4", "timestamp": day, "latency": latency}) + "\n"
            for day, latency in zip(days, (21, 19))))
    arguments = ("a.jsonl", "b.jsonl", "--now", "2026-03-02")
    assert [differences(perfreport, *arguments)["latency"][run] for run in "ab"] == ["20", "20"]
    assert verdict(perfreport, *arguments) == "The runs are alike"


def test_a_gap_in_a_does_not_make_b_better(perfreport):
    for name, last in ("a", None), ("b", 20):
        perfreport.write(f"{name}.jsonl", "".join(json.dumps(
            {"model_id": "M", "gpu_type": "L4", "latency": latency}) + "\n"
            for latency in [20] * 6 + [last]))
    assert verdict(perfreport, "a.jsonl", "b.jsonl") == "The runs are alike"


def test_a_trouble_of_one_run_has_a_headline_that_names_it(perfreport):
    data = ROOT / "configs" / "data"
    perfreport.run("compare", data / "gpu-nightly-node01.csv", data / "gpu-nightly-node02.csv",
                   "-f", "md")
    lines = (perfreport.folder / "report.md").read_text().splitlines()
    assert sorted(line for line in lines if line.startswith("### ") and "only" in line.lower()) == [
        f"### {name}, only in B"
        for name in ("Gaps in the log", "Memory nearly full", "Unused GPUs")]
