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


def accounting(perfreport, *jobs, name="sacct.txt"):
    """Each job is its number, user, start on 10 March, hours, GPUs and node."""
    perfreport.write("weekly.conf", CONFIG)
    perfreport.write(name, "JobID|User|Start|Elapsed|AllocTRES|NodeList\n" + "".join(
        f"{job}|{user}|2026-03-10T{start}:00|{hours:02}:00:00|gres/gpu={gpus}|{node}\n"
        for job, user, start, hours, gpus, node in jobs))


def write_log(perfreport, name, minutes, use, gpus=1):
    perfreport.write(f"gpu-jobs/{name}", "timestamp, index, utilization.gpu [%]\n" + "".join(
        f"2026/03/{10 + minute // 1440} {minute // 60 % 24:02}:{minute % 60:02}:00.000, {gpu}, "
        f"{use(minute, gpu)}\n" for minute in minutes for gpu in range(gpus)))


def idle_hours(perfreport, table, key):
    return {row[key]: round(float(row["idle_gpu_hours"]), 1) if row["idle_gpu_hours"] else None
            for row in perfreport.dump(table, *WEEK)}


@pytest.mark.parametrize("start, folders", [(9, "ab"), (1, "ab"), (0, ("e1", "w1"))],
                         ids=["later", "while the first runs", "at once"])
@pytest.mark.parametrize("sources", [1, 2])
def test_a_log_goes_to_the_job_of_its_number_that_ran_then(perfreport, start, folders, sources):
    jobs = (7, "ann", "00:00", 4, 1, "e1"), (7, "bob", f"{start:02}:00", 4, 1, "w1")
    accounting(perfreport, *jobs[:3 - sources])
    if sources == 2:
        accounting(perfreport, jobs[1], name="west.txt")
        perfreport.write("weekly.conf", CONFIG + "[source west]\npath = west.txt\n")
    write_log(perfreport, f"{folders[0]}/gpu-stats-7.csv", range(240), lambda *_: 90)
    write_log(perfreport, f"{folders[1]}/gpu-stats-7.csv", range(60 * start, 60 * start + 240),
              lambda *_: 0)
    idle = idle_hours(perfreport, "jobs.users", "user")
    if sources == 2:
        idle |= idle_hours(perfreport, "west.users", "user")
    assert idle == idle_hours(perfreport, "gpus.jobs", "user") == {"ann": 0, "bob": 4}


def test_a_log_that_fits_two_jobs_is_booked_to_neither(perfreport):
    accounting(perfreport, (7, "ann", "00:00", 4, 1, "e1"), (7, "bob", "00:00", 4, 1, "w1"))
    write_log(perfreport, "gpu-stats-7.csv", range(240), lambda *_: 0)
    assert idle_hours(perfreport, "users", "user") == {"ann": None, "bob": None}
    assert idle_hours(perfreport, "unattributed", "reason") == {"Several jobs had this number": 4}


@pytest.mark.parametrize("flags", [[], ["--isolate"]])
def test_a_nodes_log_is_booked_to_the_job_that_held_all_its_gpus(perfreport, flags):
    """The log is long, so the jobs start and end in the middle of the stretches of `usage`."""
    accounting(perfreport, (1, "ann", "01:10", 2, 2, "gpu7"), (2, "cpu", "01:00", 9, 0, "gpu7"),
               (3, "bob", "03:10", 1, 2, "gpu7"), (4, "cy", "06:00", 2, 1, "gpu7"))
    write_log(perfreport, "gpu7.example.org.csv", range(0, 5 * 1440 + 1, 2),
              lambda minute, gpu: 90 * (190 < minute <= 250 and gpu == 0), gpus=2)
    assert idle_hours(perfreport, "users", "user") == {"ann": 4, "bob": 1, "cpu": None, "cy": None}
    [rest] = perfreport.dump("unattributed", *WEEK, *flags)
    assert (rest["node"], float(rest["gpu_hours"])) == ("gpu7", pytest.approx(240 - 6, abs=0.1))
    assert idle_hours(perfreport, "gpus.nodes", "node") == {"gpu7": 239}


def test_the_report_lists_the_worst_jobs_once_and_what_is_nobodys(perfreport):
    accounting(perfreport, (7, "ann", "00:00", 4, 1, "n1"))
    for job in 7, 99:
        write_log(perfreport, f"gpu-stats-{job}.csv", range(240), lambda *_: 0)
    perfreport.run(*WEEK, "-f", "pdf")
    text = pdf_text(perfreport.folder / "weekly.pdf")
    assert "Jobs that left most" in text and "Jobs, most idle first" not in text
    assert "Not among these jobs" in text


def test_a_log_without_dates_lies_in_the_period_of_its_job(perfreport):
    accounting(perfreport, (7, "ann", "00:00", 4, 1, "n1"))
    perfreport.write("gpu-jobs/gpu-stats-7.csv", "index, utilization.gpu\n" + "0, 0\n" * 20)
    assert len(perfreport.dump("gpus.jobs", *WEEK)) == 1
    assert perfreport.dump("gpus.jobs", "-c", "weekly.conf", "--period", "2026-03-20") == []


@pytest.mark.parametrize("hours, severity", [(3, "info"), (1, "warning")])
def test_a_nodes_idle_gpu_is_a_warning_unless_a_user_answers_for_it(perfreport, hours, severity):
    accounting(perfreport, (7, "ann", "00:00", hours, 1, "n1"))
    write_log(perfreport, "n1.csv", range(240), lambda *_: 0)
    assert [(row["id"], row["severity"]) for row in perfreport.dump("gpus.findings", *WEEK)] == [
        ("unused", severity)]


def night(perfreport, day, jobs, *flags, **options):
    """Runs the report on that day of March. Each job is its day, user, GPUs, and use or None."""
    perfreport.write("nightly.conf", CONFIG.replace("period = last week", "history = past"))
    rows = ["JobID|User|State|Start|Elapsed|AllocTRES|NodeList\n"]
    for number, (start, user, gpus, use) in enumerate(jobs, 100):
        rows.append(f"{number}|{user}|COMPLETED|2026-03-{start}T00:00:00|10:00:00|gres/gpu={gpus}|"
                    f"n{number}\n")
        if use is not None:
            first = (start - 10) * 1440
            write_log(perfreport, f"gpu-stats-{number}.csv", range(first, first + 601, 10),
                      lambda *_, use=use: use, gpus)
    perfreport.write("sacct.txt", "".join(rows))
    return json_report(perfreport, "-c", "nightly.conf", "--period", "yesterday", "--now",
                       f"2026-03-{day + 1}T06:00:00Z", *flags, **options)


def of_accounting(report):
    return [found for found in report["findings"] if found["source"] == "jobs"]


@pytest.mark.parametrize("before, now, said", [
    (0, 4, ["could-not-check"]), (2, 4, ["unmeasured-hours"]), (4, 4, []), (4, 0, [])])
def test_missing_logs_are_no_improvement(perfreport, before, now, said):
    """Of 16 GPUs each day, some are in a job without a log."""
    jobs = [job for day, unlogged in [(10, before), (11, now)]
            for job in [(day, "ann", 14 - unlogged, 90), (day, "bob", 12 - day, 0),
                        (day, "ann", day - 10, 90), (day, "cy", unlogged, None)] if job[2]]
    report = night(perfreport, 11, jobs)
    assert [found["id"] for found in of_accounting(report)] == said
    assert all("40 of the 160 GPU-hours held, mostly cy's," in found["message"]
               for found in of_accounting(report))
    previous = {tile["label"]: tile.get("previous") for tile in report["tiles"]}
    assert (previous["Idle GPU-hours"], previous["Cost of idle GPUs"]) == (
        pytest.approx((20, 50)) if before == now else (None, None))


@pytest.mark.parametrize("between, statuses", [
    ((4, None), ["unchecked", "unchecked", "ongoing"]), ((4, 90), [None, None, "new"]),
    (None, [None, None, "new"])], ids=["no logs", "mended", "no jobs"])
def test_a_users_finding_waits_for_the_logs(perfreport, between, statuses):
    jobs = []
    seen = []
    for day, own in zip(range(10, 14), [(4, 0), between, between, (4, 0)]):
        jobs += [(day, "ann", 1, 90), *([(day, "bob", *own)] if own else [])]
        found = {each["id"]: each for each in of_accounting(night(perfreport, day, jobs))}
        seen.append(found.get("idle-gpus", {}))
    assert [each.get("status") for each in seen] == ["new", *statuses]
    assert (seen[3]["since"] == seen[0]["since"]) == (statuses[2] == "ongoing")


@pytest.mark.parametrize("neighbour, idle", [
    (None, 2), (("10:00", 2, 1, "n1"), 2), (("02:00", 2, 0, "n1"), 2),
    (("02:00", 2, 1, "n1"), None)], ids=["alone", "next job", "CPU job", "GPU job"])
def test_a_log_that_shows_more_gpus_than_its_job_held(perfreport, neighbour, idle):
    accounting(perfreport, (7, "ann", "00:00", 10, 1, "n1"),
               *([(8, "bob", *neighbour)] if neighbour else []))
    write_log(perfreport, "gpu-stats-7.csv", range(601),
              lambda minute, gpu: 95 * (gpu == 2 and minute > 120), gpus=4)
    assert idle_hours(perfreport, "users", "user")["ann"] == idle
    assert perfreport.dump("gpus.findings", *WEEK) == []


def test_an_array_tasks_log_that_shows_more_gpus(perfreport):
    perfreport.write("weekly.conf", CONFIG)
    perfreport.write("sacct.txt", "JobID|JobIDRaw|User|Start|Elapsed|AllocTRES|NodeList\n"
                     "7_1|8|ann|2026-03-10T00:00:00|04:00:00|gres/gpu=2|n1\n")
    write_log(perfreport, "gpu-stats-8.csv", range(241), lambda _, gpu: 95 * (gpu == 2), gpus=4)
    assert idle_hours(perfreport, "jobs", "job") == {"7_1": 4}


def test_a_jobs_log_in_another_zone_keeps_its_idle_hours(perfreport):
    accounting(perfreport, (7, "ann", "12:00", 24, 1, "n1"))
    write_log(perfreport, "gpu-stats-7.csv", range(180, 1621),
              lambda minute, _: 90 * (minute <= 1440))
    assert idle_hours(perfreport, "users", "user") == {"ann": pytest.approx(3, abs=0.1)}


@pytest.mark.parametrize("zone, first_hour", [("+09:00", 10), ("Z", 1)])
def test_sacct_is_in_the_machines_zone_beside_logs_that_have_one(perfreport, zone, first_hour):
    accounting(perfreport, (7, "ann", "10:00", 4, 1, "n1"))
    perfreport.write("gpu-jobs/n1.csv", "timestamp,index,utilization.gpu [%]\n" + "".join(
        f"2026-03-10T{minute // 60:02}:{minute % 60:02}:00{zone},0,"
        f"{90 * (0 < minute - 60 * first_hour <= 240)}\n" for minute in range(0, 1440, 2)))
    [row] = perfreport.dump("users", "sacct.txt", "gpu-jobs", env={"TZ": "Asia/Tokyo"})
    assert (float(row["measured_gpu_hours"]), float(row["idle_gpu_hours"])) == (4, 0)


def test_a_day_has_the_same_idle_hours_when_it_has_become_the_period_before(perfreport):
    cluster(perfreport, step=900)

    def idle(day):
        report = json_report(perfreport, "-c", "weekly.conf", "--period", f"2026-03-{day}")
        return next(tile for tile in report["tiles"] if tile["label"] == "Idle GPU-hours")

    for day in 10, 11, 12:
        assert idle(day + 1)["previous"] == pytest.approx(idle(day)["value"], rel=0.001)


def test_a_habit_of_using_one_gpu_did_not_begin_with_the_period(perfreport):
    perfreport.write("sacct.txt", "JobID|User|State|Start|Elapsed|AllocTRES\n" + "".join(
        f"{100 + day}|u1|COMPLETED|2026-03-{day:02}T06:00:00|12:00:00|gres/gpu=4\n"
        for day in range(1, 11)))
    for day in range(1, 11):
        perfreport.write(f"gpu-jobs/gpu-stats-{100 + day}.csv",
                         "timestamp, index, utilization.gpu [%]\n" + "".join(
                             f"2026/03/{day:02} {hour:02}:{tens}0:00.000, {gpu}, "
                             f"{90 if gpu == 0 or day < 6 else 0}\n"
                             for hour in range(6, 18) for tens in range(6) for gpu in range(4)))
    perfreport.write("weekly.conf", CONFIG)

    def when(day):
        (story,) = json_report(perfreport, "-c", "weekly.conf",
                               "--period", day)["page_one"]["stories"]
        assert "used only one" in story["headline"]
        return story["when"]

    assert when("2026-03-06") == "since Fri 6 Mar at 06:00"
    assert when("2026-03-10") == "since Mon 9 Mar or before"


def test_the_figures_of_two_accounting_sources_say_whose_they_are(perfreport):
    for name, hours in ("east", 2), ("west", 3):
        perfreport.write(f"{name}.txt", "JobID|User|State|Start|Elapsed|AllocTRES\n"
                         f"{hours}|u1|COMPLETED|2026-03-10T00:00:00|0{hours}:00:00|gres/gpu=1\n")
    perfreport.write("r.conf", "[source east]\npath = east.txt\n[source west]\npath = west.txt\n")
    report = json_report(perfreport, "-c", "r.conf")
    assert {(tile["note"], tile["value"]) for tile in report["tiles"]
            if tile["label"] == "GPU-hours held"} == {("In east", 2), ("In west", 3)}
    assert report["page_one"]["opening"][-1].startswith("In east: GPU-hours held came to 2")
