"""Views, checks, findings, the ranking of jobs, and comparing two runs."""
import pytest
from pytest import approx

from darshan_files import MIB, SHARED, START, Log, requests
from harness import ROOT, pdf_text
from trace_files import call, keyed, pick, table, trace_text

DAY = 86400

# By the slowest process: /d/a1 has 1 call in 6 s, /d/a2 has 4 in 2 s, and /e/b has 5 in 2 s.
UNEVEN = ([call("open", 0, 6, file="/d/a1")]
          + [call("read", 7, 1, file="/d/a2", pid=pid, ret=10) for pid in (1, 1, 2, 2)]
          + [call("write", 12, 0.4, file="/e/b", pid=2, host="n1", ret=MIB)] * 5)


def bottlenecks(perfreport, events, *options):
    return table(perfreport, "bottlenecks", perfreport.write("t.pfw", trace_text(events)), *options)


def test_slope_severity_and_time_lost(perfreport):
    rows = [row for row in bottlenecks(perfreport, UNEVEN) if row["view"] == "file_name"]
    assert [pick(row, "subject count time severity rules") for row in rows] == [
        ["/d/a1", 1, 6, "critical", "excessive_metadata_access"]]
    assert pick(rows[0], "slope time_lost io_share") == approx([0.1 / 0.6, 5, 6 / 8])
    assert rows[0]["reasons"] == "Metadata calls take 100% of the time, open alone 100%."


@pytest.mark.parametrize("threshold, count", [(5, 0), (45, 1), (65, 2), (90, 3), (0, 3)])
def test_the_threshold_is_an_angle(perfreport, threshold, count):
    rows = bottlenecks(perfreport, UNEVEN, "--threshold", threshold)
    assert sum(row["view"] == "file_name" for row in rows) == count


def test_a_lower_view_sees_only_the_bottlenecks_above(perfreport):
    views = keyed(perfreport, "bottlenecks", "view", perfreport.write("t.pfw", trace_text(UNEVEN)))
    assert len(views) == 15
    assert pick(views["file_name.proc_name"], "subject count slope") == ["app#n1#1#1", 1, 1]


def test_without_the_process_view_times_are_sums(perfreport):
    rows = bottlenecks(perfreport, UNEVEN, "--views", "file_name", "--threshold", 0)
    assert [pick(row, "view subject time") for row in rows] == [
        ["file_name", "/d/a1", 6], ["file_name", "/d/a2", 4], ["file_name", "/e/b", approx(2)]]


def test_logical_views(perfreport):
    rows = bottlenecks(perfreport, UNEVEN, "--logical-views", "yes")
    subjects = {row["view"]: row["subject"] for row in rows}
    assert len(subjects) == 20
    assert pick(
        subjects,
        "file_name.file_dir file_name.file_pattern proc_name.app_name "
        "proc_name.node_name proc_name.rank",
    ) == ["/d", "/d/a[0-9]", "app", "n1", 1]


@pytest.mark.parametrize(
    "events, rules, reason",
    [
        ([call("stat", 0, 3), call("close", 0, 1)], "excessive_metadata_access", "stat alone 75%"),
        ([call("lseek", 0, 3), call("open", 0, 1)], "excessive_metadata_access", "seek alone 75%"),
        (
            [call("read", 0, 9, ret=MIB), call("open", 0, 1)],
            "operation_imbalance,size_imbalance",
            "100% of the bytes are read",
        ),
        (
            [call("write", 0, 9, ret=2048), call("read", 0, 1, ret=2048)],
            "small_writes",
            "Writes take 90% of the time and average only 2 KiB",
        ),
        (
            [call("pread", 0, 1, ret=1, offset=at) for at in (9, 5, 0)],
            "operation_imbalance,random_operations,size_imbalance,small_reads",
            "Random requests are 66.7%",
        ),
    ],
)
def test_rules_and_reasons(perfreport, events, rules, reason):
    [row] = bottlenecks(perfreport, events, "--views", "file_name")
    assert row["rules"] == rules and reason in row["reasons"]


def healthy_log(**options):
    log = Log(**options)
    for rank in range(log.ranks):
        log.posix(f"/scratch/run1/out.{rank}", rank, opens=1, meta_time=0.01,
                  **requests("write", 100, 4 * MIB, 1)).stripes(f"/scratch/run1/out.{rank}", [rank])
    return log


def on_each_rank(log, **counters):
    for rank in range(log.ranks):
        log.posix(f"/scratch/run1/extra.{rank}", rank, **counters)
    return log


def shared(log, module="POSIX", **counters):
    return log.counters(module, "/scratch/all", SHARED, **counters)


FAULTS = {
    "metadata": lambda log: on_each_rank(log, opens=900, meta_time=40),
    "small_reads": lambda log: on_each_rank(log, **requests("read", 300, 64, 0.1)),
    "small_writes": lambda log: on_each_rank(log, **requests("write", 300, 64, 0.1)),
    "random_access": lambda log: on_each_rank(
        log, **requests("read", 300, 2 * MIB, 1) | {"seq_reads": 0, "consec_reads": 0}
    ),
    "misaligned_in_file": lambda log: on_each_rank(log, file_not_aligned=11),
    "misaligned_in_memory": lambda log: on_each_rank(log, mem_not_aligned=11),
    "repeated_reads": lambda log: on_each_rank(
        log, **requests("read", 10, 2 * MIB, 1) | {"max_byte_read": 2 * MIB}
    ),
    "stragglers": lambda log: log.posix("/big", 2, **requests("write", 500, 4 * MIB, 5)),
    "shared_file_imbalance": lambda log: shared(
        log, slowest_rank=1, slowest_rank_time=7, **requests("read", 9, 2 * MIB, 8)
    ),
    "no_mpiio": lambda log: shared(log, slowest_rank_time=1, **requests("write", 8, 2 * MIB, 4)),
    "no_collective_reads": lambda log: shared(
        log, "MPI-IO", **requests("read", 1001, 8, 1, "indep_")
    ),
    "no_collective_writes": lambda log: shared(
        log, "MPI-IO", **requests("write", 1001, 8, 1, "indep_")
    ),
    "mpiio_overhead": lambda log: shared(
        log, "MPI-IO", slowest_rank_time=30, **requests("write", 4, 400 * MIB, 120, "coll_")
    ),
    "stdio": lambda log: log.counters("STDIO", "/log", 0, writes=9, bytes_written=200 * MIB),
    "bulk_reads": lambda log: on_each_rank(log, **requests("read", 100, 64 * MIB, 50)),
    "bulk_writes": lambda log: on_each_rank(log, **requests("write", 100, 64 * MIB, 50)),
}


def flagged(perfreport, log):
    checks = keyed(perfreport, "checks", "check", perfreport.write("log", log.content()))
    return {name: row for name, row in checks.items() if row["flagged"]}


def test_a_healthy_job_passes_every_check(perfreport):
    assert flagged(perfreport, healthy_log()) == {}
    [finding] = table(perfreport, "findings", "log")
    assert finding["severity"] == "info" and "1.01 s" in finding["message"]


@pytest.mark.parametrize("check", FAULTS)
def test_each_fault_is_flagged_by_its_check_alone(perfreport, check):
    assert list(flagged(perfreport, FAULTS[check](healthy_log()))) == [check]


def test_a_large_shared_file_on_one_stripe(perfreport):
    for targets, is_flagged in (([5], True), ([5, 6], False)):
        log = shared(healthy_log(), **requests("write", 8, 256 * MIB, 4))
        checks = flagged(perfreport, log.stripes("/scratch/all", targets))
        assert ("narrow_striping" in checks) == is_flagged


def test_a_slow_storage_target_is_named(perfreport):
    log = Log(ranks=8)
    for rank in range(8):
        log.posix(f"/f{rank}", rank, **requests("write", 8, 4 * MIB, 8 if rank % 4 == 3 else 1))
        log.stripes(f"/f{rank}", [10 + rank % 4])
    checks = flagged(perfreport, log)
    assert pick(checks["slow_storage_target"], "subject time_lost") == ["OST 13", 7]
    assert "no more data than the others" in checks["stragglers"]["advice"]


def test_a_thousand_like_files_fold_into_one_finding(perfreport):
    log = Log(ranks=1)
    for number in range(1000):
        log.posix(f"/scratch/run7/part-{number}.h5", 0, opens=1, meta_time=0.05)
    log.posix("/scratch/run7/log", 0, **requests("write", 5000, 1, 8))
    path = perfreport.write("log", log.content())
    metadata, small = table(perfreport, "findings", path)
    assert pick(metadata, "id severity") == ["metadata", "critical"]
    assert "the 1,000 files part-*.h5" in metadata["message"] and "50 s" in metadata["message"]
    assert pick(small, "id severity") == ["small_writes", "warning"]
    assert metadata["advice"] and small["advice"]
    hotspot = keyed(perfreport, "hotspots", "pattern", path)["/scratch/run7/part-*.h5"]
    assert pick(hotspot, "files flagged cause") == [1000, 1000, "metadata"]
    assert len(table(perfreport, "bottlenecks", path, "--views", "file_name")) == 1000
    assert len(table(perfreport, "findings", path, "--findings", 1)) == 1


def write_jobs(perfreport):
    """Job 2 spends longest in I/O, but job 3 does so on more ranks."""
    for job, ranks, seconds in ((1, 4, 0), (2, 2, 60), (3, 16, 40)):
        log = healthy_log(job=job, ranks=ranks, start=START + job * DAY)
        perfreport.write(
            f"logs/{job}.darshan", on_each_rank(log, opens=1, meta_time=seconds).content()
        )


def test_jobs_are_ranked_by_process_hours_in_io(perfreport):
    write_jobs(perfreport)
    jobs = table(perfreport, "jobs", "logs")
    assert [pick(row, "rank job problem") for row in jobs] == [
        [1, 3, "Metadata calls"], [2, 2, "Metadata calls"], [3, 1, None]]
    assert jobs[0]["io_hours"] == approx(16 * 41.01 / 3600)
    assert pick(table(perfreport, "summary", "logs")[0], "jobs io_size") == [3, 22 * 400 * MIB]
    findings = table(perfreport, "findings", "logs")
    assert [pick(row, "about concerns seconds_per_run share") for row in findings] == [
        ["application=sim job=3", "user=1000", approx(40.01), approx(0.4001)],
        ["application=sim job=2", "user=1000", approx(60.01), approx(0.6001)]]
    assert findings[0]["message"].startswith(
        "Job 3 spent 41% of its time in I/O, or 0.182 process-hours. The metadata calls took 40 s")


def test_the_ranking_keeps_to_the_period(perfreport):
    write_jobs(perfreport)
    findings = table(perfreport, "findings", "logs", "--period", "2026-03-03 .. 2026-03-04")
    assert [row["subject"] for row in findings] == ["Job 2 of sim"]


def test_a_damaged_log_does_not_stop_the_ranking(perfreport):
    write_jobs(perfreport)
    perfreport.write("logs/4.darshan", healthy_log(job=4).content()[:-9])
    result = perfreport.run("--dump", "jobs", "logs")
    assert len(result.stdout.splitlines()) == 4 and "4.darshan" in result.stderr


def test_one_job_is_picked_or_all_are_merged(perfreport):
    write_jobs(perfreport)
    assert table(perfreport, "summary", "logs", "--job", 2)[0]["processes"] == 2
    assert pick(table(perfreport, "summary", "logs", "--job", "all")[0], "jobs processes") == [
        1,
        22,
    ]
    assert "no Darshan log is of job 9" in perfreport.run("logs", "--job", 9, status=1).stderr


def test_two_runs_are_compared(perfreport):
    write_jobs(perfreport)
    arguments = ("logs/3.darshan", "--baseline", "logs/1.darshan")
    rows = keyed(perfreport, "comparison", "measure", *arguments)
    assert pick(rows["I/O time"], "before after verdict") == [approx(1.01), approx(41.01), "worse"]
    assert pick(rows["Processes"], "change verdict") == [3, "higher"]
    assert rows["Runtime"]["verdict"] == "same"
    finding = keyed(perfreport, "findings", "id", *arguments)["baseline"]
    assert finding["severity"] == "critical" and "Metadata changed most" in finding["message"]
    assert "holds 3 jobs" in perfreport.run("logs/3.darshan", "--baseline", "logs", status=1).stderr


def test_the_default_report_of_a_run(perfreport):
    log = FAULTS["metadata"](healthy_log()).heat_map(0, 0.1, [5, 5], [0, 1])
    assert "warning" not in perfreport.run(perfreport.write("job.darshan", log.content())).stderr
    text = pdf_text(perfreport.folder / "job.pdf")
    assert "Open each file once" in text.split("\f")[0]
    for title in ("by rank and time", "Bandwidth over time", "Request sizes", "Slowest files"):
        assert title in text
    assert "Jobs by" not in text


def test_the_default_report_of_many_jobs(perfreport):
    perfreport.run(ROOT / "configs" / "data" / "darshan", "-f", "pdf")
    text = pdf_text(perfreport.folder / "darshan.pdf")
    assert "Jobs by process-hours in I/O" in text and "Slowest files" not in text
