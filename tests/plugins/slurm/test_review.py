"""Booking hours to periods, measured use, and the findings, from accounting alone."""
import base64
import gzip
import json
import re
import subprocess
from datetime import datetime, timedelta

import pytest

from harness import ROOT
from report_json import json_report

WEEK = ["--period", "2026-03-09 .. 2026-03-15", "--now", "2026-03-16T06:00:00Z"]
DEFAULTS = {"JobID": "", "User": "u1", "Account": "vision", "State": "COMPLETED", "Submit": "",
            "Start": "", "End": "", "Elapsed": "", "Timelimit": "", "TotalCPU": "", "MaxRSS": "",
            "AllocTRES": "", "NodeList": "n1", "AdminComment": ""}


def job(number, start, hours, gpus=4, **fields):
    begins = datetime.fromisoformat(f"2026-03-{start}")
    return DEFAULTS | {
        "JobID": number, "Submit": begins.isoformat(), "Start": begins.isoformat(),
        "End": (begins + timedelta(hours=hours)).isoformat(),
        "Elapsed": f"{hours // 24}-{hours % 24:02}:00:00",
        "AllocTRES": f"cpu=10,mem=1T,node=1{f',gres/gpu={gpus}' if gpus else ''}"} | fields


def jobstats(*utilizations, **more):
    node = {"gpu_utilization": dict(enumerate(utilizations)), **more}
    data = json.dumps({"gpus": len(utilizations), "nodes": {"n1": node}})
    return "JS1:" + base64.b64encode(gzip.compress(data.encode(), mtime=0)).decode()


def sacct(perfreport, *jobs, name="sacct.txt"):
    return perfreport.write(name, "".join("|".join(map(str, row)) + "\n" for row in [
        DEFAULTS, *(each.values() for each in jobs)]))


def figures(rows, *columns):
    return [tuple(round(float(row[name]), 6) if row[name] else None for name in columns)
            for row in rows]


def findings(perfreport, *arguments):
    return {(found["id"], *found["about"].values()): found
            for found in json_report(perfreport, *arguments, *WEEK)["findings"]}


def test_hours_are_booked_to_the_period_in_which_they_ran(perfreport):
    path = sacct(perfreport, job(1, "02T00:00", 24), job(2, "08T12:00", 36),
                 job(3, "15T23:00", 5), job(4, "01T00:00", 24 * 20, gpus=1),
                 job(5, "15T12:00", 18, State="RUNNING", End="Unknown"),
                 job(6, "08T23:00", 1))
    assert figures(perfreport.dump("jobs", path, *WEEK), "job", "gpu_hours") == [
        (2, 96), (3, 4), (4, 168), (5, 48)]
    tiles = {tile["label"]: tile for tile in json_report(perfreport, path, *WEEK)["tiles"]}
    held = tiles["GPU-hours held"]
    assert (held["value"], held["previous"]) == pytest.approx((316, 96 + 48 + 168 + 4))


def test_jobs_of_long_ago_count_wherever_they_bear_on_the_report(perfreport):
    def old(number, day, **fields):
        start = f"2026-01-{day}T00:00:00"
        return job(number, "01T00:00", 5, Submit=start, Start=start, End=f"2026-01-{day}T05:00:00",
                   **fields)

    path = sacct(perfreport, old(1, 10, User="u2"), old(2, 11), old(3, 12, State="REQUEUED"),
                 job(3, "10T00:00", 2), job(4, "08T00:00", 1), job(5, "15T20:00", 3, User="u2"))
    assert figures(perfreport.dump("jobs", path, *WEEK), "job", "runs", "elapsed", "gpu_hours") == [
        (3, 2, 7 * 3600, 8), (5, 1, 3 * 3600, 12)]
    config = perfreport.write("all.conf", f"[source s]\npath = {path}\n[tile ever]\nfrom = s.days\n"
                              "period = all\nlabel = Ever\nvalue = sum(gpu_hours)\n")
    for arguments in [path], ["-c", config]:
        report = json_report(perfreport, *arguments, *WEEK)
        tiles = {tile["label"]: tile for tile in report["tiles"]}
        # The week before was quiet, not unknown, so the two are compared.
        assert (tiles["GPU-hours held"]["value"], tiles["GPU-hours held"]["previous"]) == (20, 4)
    assert tiles["Ever"]["value"] == 4 * (15 + 2 + 1 + 3)


def test_the_shipped_config_takes_other_jobs(perfreport):
    path = sacct(perfreport, job(1, "09T00:00", 144, gpus=64, Submit="2026-03-08T23:00:00"))
    report = json_report(perfreport, "-c", ROOT / "configs/sacct.conf", "-D", f"JOBS={path}", "-D",
                         "PERIOD=last week", *WEEK[2:])
    assert {tile["label"]: tile["value"] for tile in report["tiles"]}["GPU-hours held"] == 9216


def test_a_job_that_outlasts_the_period_is_data_of_it(perfreport):
    assert findings(perfreport, sacct(perfreport, job(4, "01T00:00", 24 * 20))) == {}


def test_a_change_of_the_clocks_changes_no_hours(perfreport):
    path = sacct(perfreport, job(1, "28T12:00", 23, End="2026-03-29T12:00:00"))
    days = perfreport.dump("days", path, "--timezone", "Europe/Berlin")
    assert figures(days, "gpu_hours") == [(48,), (44,)]
    assert days[1]["time"] == "2026-03-29T00:00:00+01:00"


def test_a_requeued_job_is_one_job_on_each_of_its_nodes(perfreport):
    path = sacct(perfreport, job(1, "10T00:00", 2, State="REQUEUED"),
                 job(1, "10T02:00", 3, NodeList="n2"))
    [row] = perfreport.dump("jobs", path)
    assert (row["state"], row["runs"], row["gpu_hours"], row["start"], row["end"]) == (
        "COMPLETED", "2", "20", "2026-03-10T00:00:00Z", "2026-03-10T05:00:00Z")
    assert figures(perfreport.dump("nodes", path), "gpu_hours") == [(8,), (12,)]
    assert figures(perfreport.dump("users", path), "jobs") == [(1,)]


@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
def test_dumps_that_overlap_count_a_job_once(perfreport, order):
    states = [job(1, "10T00:00", 0, State="PENDING", Start="Unknown", End="Unknown"),
              job(1, "10T00:00", 2, State="RUNNING", End="Unknown"), job(1, "10T00:00", 5)]
    for name, state in zip(order, states):
        sacct(perfreport, state, name=f"dumps/{name}.txt")
    [row] = perfreport.dump("jobs", "dumps")
    assert (row["state"], row["runs"], row["gpu_hours"]) == ("COMPLETED", "1", "20")


def test_jobstats_gives_measured_use(perfreport):
    path = sacct(perfreport, job(1, "10T00:00", 10, AdminComment=jobstats(
        80, 40, 0, 0, total_time=180000, total_memory=8e9, used_memory=2e9)),
        job(2, "10T00:00", 1, AdminComment="JS1:Short"),
        job(3, "10T00:00", 1, AdminComment=jobstats(50)[:-12]))
    columns = "utilization_mean", "idle_gpu_hours", "cpu_efficiency", "memory_efficiency"
    assert figures(perfreport.dump("jobs", path), *columns) == [
        (30, 20, 0.5, 0.25), (None,) * 4, (None,) * 4]
    users = perfreport.dump("users", path, "--cost-per-gpu-hour", "2.5")
    assert figures(users, "gpu_hours", "measured_gpu_hours", "cost", "idle_cost") == [
        (48, 40, 120, 50)]
    assert "sacct.txt:4: the Jobstats data" in perfreport.run(path, "--dump", "jobs").stderr


def test_each_way_of_wasting_gpus_is_told_apart(perfreport):
    uses = {"idle": (0, 0, 0, 0), "single": (90, 0, 0, 0), "slow": (9, 9, 9, 9), "fine": (80,) * 4}
    jobs = [job(10 * place + day, f"{day}T00:00", 10, User=user, AdminComment=jobstats(*use))
            for place, (user, use) in enumerate(uses.items(), 1) for day in (10, 11)]
    earlier = job(1, "03T00:00", 10, User="single", AdminComment=jobstats(90, 90, 90, 90))
    found = findings(perfreport, sacct(perfreport, earlier, *jobs), "--cost-per-gpu-hour", "2",
                     "--currency", "EUR")
    assert {key: each["message"] for key, each in found.items()} == {
        ("idle-gpus", "idle"): "idle left 80 of 80 GPU-hours idle, which cost €160, in 2 jobs.",
        ("one-gpu-jobs", "single"): "single now uses only one GPU of each job, and left at least "
                                    "60 of 80 GPU-hours idle, which cost €120.",
        ("low-gpu-use", "slow"): "slow held 80 GPU-hours at a mean utilization of 9%."}
    assert all(each["advice"] and each["severity"] == "warning" for each in found.values())
    assert findings(perfreport, "sacct.txt", "--idle-gpu-hours", "100").keys() == {
        ("low-gpu-use", user) for user in ("idle", "single", "slow")}


def test_requests_and_endings(perfreport):
    def jobs(first, count, *shape, **fields):
        return [job(first + number, "10T00:00", *shape, **fields) for number in range(count)]
    path = sacct(
        perfreport, *jobs(100, 1, 20, 0, User="cores", TotalCPU="20:00:00"),
        *jobs(200, 1, 100, User="memory"),
        job("200.batch", "10T00:00", 100, MaxRSS="10G"),
        *jobs(300, 2, 1, User="time", Timelimit="7-00:00:00"),
        *jobs(400, 3, 1, User="oom", State="OUT_OF_MEMORY"),
        *jobs(500, 10, 1, User="fails", State="FAILED"),
        *jobs(600, 10, 1, User="chains", State="TIMEOUT"),
        *jobs(700, 2, 1, User="unlucky", State="NODE_FAIL", NodeList="n7"))
    assert findings(perfreport, path).keys() == {
        ("low-cpu-use", "cores"), ("excess-memory", "memory"), ("long-time-limits", "time"),
        ("out-of-memory", "oom"), ("failing-jobs", "fails"), ("node-failures", "n7")}


def test_cpu_time_that_sacct_does_not_know_is_not_zero(perfreport):
    path = sacct(perfreport, job(1, "10T00:00", 50, 0, TotalCPU="00:00:00"))
    assert figures(perfreport.dump("users", path), "cpu_hours", "cpu_efficiency") == [(500, None)]


def test_an_isolated_source_gives_the_same(perfreport):
    path = sacct(perfreport, job(1, "10T00:00", 10, NodeList="n[1-2]",
                                 AdminComment=jobstats(0, 0, 0, 9)))
    assert perfreport.dump("nodes", path, "--isolate") == perfreport.dump("nodes", path) != []
    assert findings(perfreport, path, "--isolate") == findings(perfreport, path) != {}


def test_a_mean_from_jobstats_does_not_tell_idle_hours(perfreport):
    path = sacct(perfreport, job(1, "10T00:00", 10, AdminComment=jobstats(2, 2, 2, 2)),
                 job(2, "10T00:00", 10, AdminComment=jobstats(100, 100, 100, 100)),
                 job(3, "10T00:00", 10, AdminComment=jobstats(0, 0, 0, 60)))
    assert figures(perfreport.dump("jobs", path), "idle_gpu_hours", "idle_share",
                   "mean_only_gpu_hours") == [(None, None, 40), (0, 0, 0), (30, 0.75, 10)]
    tiles = {tile["label"]: tile["value"] for tile in json_report(perfreport, path)["tiles"]}
    assert tiles["Idle GPU-hours (at least)"] == 30


def test_jobstats_tells_which_node_was_idle(perfreport):
    nodes = {"n1": {"gpu_utilization": {0: 80, 1: 60}}, "n2": {"gpu_utilization": {0: 0, 1: 0}}}
    comment = base64.b64encode(gzip.compress(json.dumps({"nodes": nodes}).encode())).decode()
    path = sacct(perfreport, job(1, "10T00:00", 10, NodeList="n[1-2]",
                                 AdminComment=f"JS1:{comment}"))
    assert figures(perfreport.dump("nodes", path), "utilization_mean", "idle_gpu_hours") == [
        (70, None), (0, 20)]


@pytest.mark.parametrize("first, start, second, names", [
    ({}, "10T00:00", {"User": "u2"}, ["1#1", "1#2"]),
    ({}, "10T01:00", {"NodeList": "m1"}, ["1#1", "1#2"]),
    ({}, "14T00:00", {}, ["1#1", "1#2"]),
    ({}, "10T00:00", {}, ["1"]),
    ({"State": "FAILED"}, "14T00:00", {"Submit": "2026-03-10T02:00:05"}, ["1"]),
    ({"State": "PREEMPTED"}, "14T00:00", {"NodeList": "m1"}, ["1"]),
    ({"State": "TIMEOUT"}, "14T00:00", {"Submit": "2026-03-10T00:00:00"}, ["1"])],
    ids=["other user", "at once", "wrapped", "same run", "requeued", "run missing", "same submit"])
def test_jobs_with_one_number_are_told_from_one_jobs_runs(perfreport, first, start, second, names):
    sacct(perfreport, job(1, "10T00:00", 2, **first), name="dumps/a.txt")
    sacct(perfreport, job(1, start, 2, **second), name="dumps/b.txt")
    rows = perfreport.dump("jobs", "dumps")
    assert [row["job"] for row in rows] == names
    is_one_run = start == "10T00:00" and not second
    assert sum(float(row["gpu_hours"]) for row in rows) == (8 if is_one_run else 16)


def test_a_shared_number_is_followed_by_its_cluster(perfreport):
    path = perfreport.write("sacct.txt", "JobID|Cluster|Elapsed\n1|east|01:00:00\n"
                            "1|west|02:00:00\n2|west|03:00:00\n")
    assert [row["job"] for row in perfreport.dump("jobs", path)] == ["1@east", "1@west", "2"]


@pytest.mark.parametrize("first, second, jobs, hours", [
    (job(1, "10T10:00", 2, State="FAILED"), job(1, "10T12:30", 5, NodeList="w1"), 2, 28),
    (job(1, "10T10:00", 2), job(1, "10T10:00", 5), 2, 28),
    (job(1, "10T22:00", 2), job(1, "10T22:00", 5), 1, 20)],
    ids=["too late to requeue", "two ends", "sacct --truncate"])
def test_one_users_jobs_with_one_number(perfreport, first, second, jobs, hours):
    sacct(perfreport, first, name="dumps/a.txt")
    sacct(perfreport, second, name="dumps/b.txt")
    assert figures(perfreport.dump("users", "dumps"), "jobs", "gpu_hours") == [(jobs, hours)]


def test_a_job_without_times_lies_in_no_period(perfreport):
    timeless = job(2, "10T00:00", 2, Submit="", Start="", End="")
    path = sacct(perfreport, job(1, "10T00:00", 1), timeless)
    assert figures(perfreport.dump("users", path, *WEEK), "gpu_hours") == [(4,)]
    assert figures(perfreport.dump("users", path), "gpu_hours") == [(12,)]
    [silence] = findings(perfreport, sacct(perfreport, timeless)).values()
    assert silence["message"].endswith("since no row has a time.")


def test_a_wait_belongs_to_the_period_in_which_the_job_started(perfreport):
    path = sacct(perfreport, job(1, "08T12:00", 24, Submit="2026-03-08T02:00:00"),
                 job(2, "10T01:00", 1, Submit="2026-03-10T00:00:00"),
                 job(3, "10T03:00", 0, Submit="2026-03-10T00:00:00", State="FAILED"))
    tiles = {tile["label"]: tile for tile in json_report(perfreport, path, *WEEK)["tiles"]}
    assert (tiles["Median wait"]["value"], tiles["Median wait"]["previous"]) == (7200, 36000)
    assert figures(perfreport.dump("users", path, *WEEK), "wait_median") == [(7200,)]


@pytest.mark.parametrize("comment, label", [("", "Cost of GPUs held"),
                                            (jobstats(0, 0, 0, 0), "Cost of idle GPUs")])
def test_with_a_price_page_one_has_a_sum_of_money(perfreport, comment, label):
    path = sacct(perfreport, job(1, "02T00:00", 168, AdminComment=comment),
                 job(2, "09T00:00", 168, gpus=8, AdminComment=comment, State="FAILED"))
    perfreport.run(path, *WEEK, "--cost-per-gpu-hour", "2", "-f", "md", "--name", "r")
    assert label in (perfreport.folder / "r.md").read_text().split("\n## ")[0]
    assert "# cost_per_gpu_hour = " in perfreport.run("init", path).stdout


@pytest.mark.parametrize("hours, days",
                         [(5, ["9 Mar", "10 Mar"]), (30, ["9 Mar", "10 Mar", "11 Mar"])])
def test_the_bars_of_a_few_days_are_labelled_with_days(perfreport, hours, days):
    perfreport.run(sacct(perfreport, job(1, "09T02:00", hours)),
                   "-f", "pdf", "--name", "r", "-o", ".")
    text = subprocess.check_output(["pdftotext", "-layout", perfreport.folder / "r.pdf", "-"],
                                   text=True)
    chart = text.split("GPU-hours held each day")[1].split("UTC")[0]
    assert re.findall(r"\d+ Mar|\d\d:\d\d", chart) == days
    assert re.findall(r"2026-03-\d+", chart)[-1] == f"2026-03-{9 + hours // 24:02}"


def test_a_job_that_waited_through_the_period_counts_whenever_sacct_was_asked(perfreport):
    since = {"Submit": "2026-03-01T00:00:00"}
    never = {"Start": "None", "Elapsed": "00:00:00", "NodeList": "None assigned", **since}
    path = sacct(perfreport, job(1, "17T00:00", 1, **since), job(2, "10T00:00", 1),
                 job(3, "17T00:00", 0, State="CANCELLED", **never),
                 job(4, "17T00:00", 0, State="PENDING", End="Unknown", **never),
                 job(5, "05T00:00", 0, State="CANCELLED", **never), job(6, "17T00:00", 1))
    assert figures(perfreport.dump("jobs", path, *WEEK), "job", "gpu_hours") == [
        (1, 0), (2, 4), (3, 0), (4, 0)]
    assert figures(perfreport.dump("nodes", path, *WEEK), "jobs") == [(1,)]


def test_a_period_that_ends_at_midnight_has_nothing_of_the_next_day(perfreport):
    days = perfreport.dump("days", sacct(perfreport, job(1, "08T12:00", 72)), "--period", "24h",
                           "--now", "2026-03-10T00:00:00Z")
    assert [(day["time"][:10], float(day["gpu_hours"])) for day in days] == [
        ("2026-03-09", pytest.approx(96))]
