"""Accounting and GPU logs together, against the truth of a made-up cluster."""
import pytest

from harness import pdf_text
from made_up_cluster import Shape, write_cluster
from report_json import json_report

WEEK = ["-c", "weekly.conf", "--now", "2026-03-16T06:00:00Z"]
CONFIG = """[report]
period = last week
[source gpus]
path = gpu-jobs
[source jobs]
path = sacct.txt
cost_per_gpu_hour = 2.5
"""


def cluster(perfreport, **shape):
    perfreport.write("weekly.conf", CONFIG)
    return write_cluster(perfreport.folder, Shape(**shape))


@pytest.mark.parametrize("seed", [1, 2])
def test_hours_and_cost_by_each_kind(perfreport, seed):
    truth = cluster(perfreport, seed=seed)
    for kind in ("user", "account", "job", "node"):
        rows = {row[kind]: row for row in perfreport.dump(f"{kind}s", *WEEK)}
        for column, expected, price in [("gpu_hours", truth.held, 1), ("cost", truth.held, 2.5),
                                        ("idle_gpu_hours", truth.idle, 1),
                                        ("idle_cost", truth.idle, 2.5)]:
            assert {name: float(row[column]) / price for name, row in rows.items()} == (
                pytest.approx(expected[kind], rel=0.001))


def test_page_one_names_the_three_faults(perfreport):
    truth = cluster(perfreport)
    report = json_report(perfreport, *WEEK)
    warnings = {(found["id"], found["about"].get("user") or found["about"].get("node"))
                for found in report["findings"] if found["severity"] != "info"}
    assert warnings == {("idle-gpus", truth.idle_user), ("one-gpu-jobs", truth.one_gpu_user),
                        ("thermal-throttling", truth.hot_node)}
    perfreport.run(*WEEK, "-f", "pdf")
    page = " ".join(pdf_text(perfreport.folder / "weekly.pdf").split("\f")[0].split())
    for user in (truth.idle_user, truth.one_gpu_user):
        assert user in page and f"{truth.idle['user'][user]:,.0f} of" in page
    assert truth.hot_node in page


def test_a_healthy_cluster_has_no_finding(perfreport):
    cluster(perfreport, healthy=True)
    assert json_report(perfreport, *WEEK, "--fail-on", "warning")["findings"] == []


def test_isolated_sources_are_tied_together_too(perfreport):
    cluster(perfreport, nodes=2)
    for table in ("nodes", "gpus.nodes"):
        assert perfreport.dump(table, *WEEK, "--isolate") == perfreport.dump(table, *WEEK) != []


def log(hours, use=0):
    return "timestamp, index, utilization.gpu [%]\n" + "".join(
        f"2026/03/10 {minute // 60:02}:{minute % 60:02}:00.000, 0, {use}\n"
        for minute in range(60 * hours))


def test_a_log_finds_its_array_task_and_counts_for_what_it_covers(perfreport):
    perfreport.write("weekly.conf", CONFIG)
    perfreport.write("sacct.txt", "JobID|JobIDRaw|User|Start|Elapsed|AllocTRES\n" + "".join(
        f"7_{task}|{task + 7}|u1|2026-03-10T00:00:00|10:00:00|gres/gpu=1\n" for task in (1, 2, 3)))
    perfreport.write("gpu-jobs/gpu-stats-8.csv", log(10))
    perfreport.write("gpu-jobs/gpu-stats-9.csv", log(4))
    idle = {row["job"]: row["idle_gpu_hours"] for row in perfreport.dump("jobs", *WEEK)}
    assert (float(idle["7_1"]), float(idle["7_2"]), idle["7_3"]) == (
        pytest.approx(10), pytest.approx(4, rel=0.01), "")


def test_a_job_that_outlasts_the_period_has_its_busy_gpus_counted(perfreport):
    perfreport.write("weekly.conf", CONFIG)
    perfreport.write("sacct.txt", "JobID|User|Start|Elapsed|AllocTRES\n"
                     "7|u1|2026-03-10T00:00:00|10:00:00|gres/gpu=1\n")
    perfreport.write("gpu-jobs/gpu-stats-7.csv", log(10, use=90))
    [job] = perfreport.dump("jobs.jobs", "-c", "weekly.conf", "--period", "24h",
                            "--now", "2026-03-10T04:00:00Z")
    assert job["busy_gpus"] == "1"


def test_logs_of_none_of_the_jobs_are_a_blind_spot(perfreport):
    perfreport.write("weekly.conf", CONFIG)
    perfreport.write("sacct.txt", "JobID|User|Start|Elapsed|AllocTRES\n"
                     "7|u1|2026-03-10T00:00:00|10:00:00|gres/gpu=8\n")
    perfreport.write("gpu-jobs/gpu-stats-99.csv", log(1, use=90))
    assert ("jobs", "could-not-check") in [
        (found["source"], found["id"]) for found in json_report(perfreport, *WEEK)["findings"]]
