"""Costs belong to the files and calls that incurred them, and a cause ranks above its symptoms."""
import pytest
from pytest import approx

from darshan_files import MIB, SHARED, START, Log, requests
from harness import pdf_text
from report_json import json_report
from trace_files import call, keyed, pick, table, trace_text


def findings(perfreport, log, *options):
    return keyed(perfreport, "findings", "id", perfreport.write("log", log.content()), *options)


def test_small_writes_cost_only_their_own_time(perfreport):
    log = Log(ranks=64).posix("/big", 0, **requests("write", 5000, MIB, 60))
    for rank in range(1, 64):
        log.posix("/notes", rank, **requests("write", 20, 32, 8))
    small = findings(perfreport, log)["small_writes"]
    assert small["message"] == "20.1% of 6,260 writes were small. Writes took 8 s on notes."
    assert pick(small, "about seconds_per_run") == ["job=7 file=/notes", approx(8, abs=0.01)]


def test_reads_of_nothing_are_neither_small_nor_repeated(perfreport):
    log = Log(ranks=1)
    log.posix("/out", 0, **requests("read", 5000, 0, 40) | {"max_byte_read": 1 << 40})
    log.posix("/in", 0, **requests("read", 4, 2 * MIB, 2) | {"max_byte_read": 2 * MIB - 1})
    found = findings(perfreport, log)
    assert {rule: row["seconds_per_run"] for rule, row in found.items()} == {
        "empty_reads": 40, "repeated_reads": 1.5}


def test_the_rank_that_moves_the_bytes_has_the_time_of_moving_them(perfreport):
    log = Log(ranks=1000).posix("/all", SHARED, opens=1000, meta_time=500, slowest_rank_time=30.5,
                                slowest_rank_bytes=64 * MIB, **requests("write", 8, 8 * MIB, 30))
    [summary] = table(perfreport, "summary", perfreport.write("log", log.content()))
    assert pick(summary, "write_time meta_time") == approx([30, 0.5])


def test_each_step_of_a_job_bears_its_own_cost(perfreport):
    for step, counters in enumerate(({"opens": 1, "meta_time": 40}, requests("read", 1, 2 * MIB, 9),
                                     {"opens": 1, "meta_time": 20})):
        log = Log(ranks=1, start=START + 100 * step).posix("/a", 0, **counters)
        perfreport.write(f"job/{step}.darshan", log.content())
    assert keyed(perfreport, "checks", "check", "job")["metadata"]["time_lost"] == 60


@pytest.mark.parametrize("moved, advice", [(8, "waited for storage"), (24, "equal part")])
def test_a_slow_rank_is_told_to_share_only_if_it_does_more(perfreport, moved, advice):
    log = Log().posix("/all", SHARED, slowest_rank=1, slowest_rank_time=50,
                      slowest_rank_bytes=moved * MIB, **requests("read", 4, 8 * MIB, 80))
    assert advice in findings(perfreport, log)["shared_file_imbalance"]["advice"]


@pytest.mark.parametrize("name, is_pipe", [
    ("pipe_-17", True), ("work.fifo", True), ("pipe:[4]", True),
    ("pipe_flow.dat", False), ("pipeline", False)])
def test_waiting_on_a_pipe_is_not_io(perfreport, name, is_pipe):
    perfreport.write("log", Log().posix(f"/tmp/{name}", 0, opens=1, meta_time=50).content())
    perfreport.write("t.pfw", trace_text([call("open", 0, 50, file=f"/tmp/{name}")]))
    for path in ("log", "t.pfw"):
        assert table(perfreport, "summary", path)[0]["io_time"] == (0 if is_pipe else 50)


def test_threads_do_not_take_a_share_past_the_whole(perfreport):
    log = Log(ranks=1).posix("/a", 0, opens=1, meta_time=100, **requests("read", 2000, 1, 300))
    found = findings(perfreport, log)
    assert found["small_reads"]["share"] == approx(0.75, abs=1e-4)
    assert found["metadata"]["share"] == 0.25
    assert pick(table(perfreport, "summary", "log")[0], "io_time io_share") == [100, 1]


@pytest.mark.parametrize("later, is_flagged", [(0, True), (30, False)])
def test_a_process_is_compared_with_those_that_ran_beside_it(perfreport, later, is_flagged):
    events = [call("read", 0, 20, pid=1, ret=MIB), call("read", 0, 19, pid=2, ret=MIB)]
    events += [call("read", later, 1, pid=pid, ret=MIB) for pid in (3, 4, 5)]
    checks = keyed(perfreport, "checks", "check", perfreport.write("t.pfw", trace_text(events)))
    assert checks["stragglers"]["flagged"] == is_flagged


def slow_targets():
    log = Log(ranks=8)
    for rank in range(8):
        log.posix(f"/f{rank}", rank, **requests("write", 8, 4 * MIB, {2: 20, 3: 80}.get(rank, 1)))
        log.stripes(f"/f{rank}", [10 + rank])
    return log


def test_a_cause_comes_before_its_symptom_and_has_its_chart(perfreport):
    path = perfreport.write("job.darshan", slow_targets().content())
    found = json_report(perfreport, path)["findings"]
    assert [pick(row, "id severity") for row in found[:2]] == [
        ["slow_storage_target", "critical"], ["stragglers", "info"]]
    assert found[0]["message"] == ("OST 13 served each file at 410 KiB/s. "
                                   "The median target gave 32 MiB/s. OST 12 was slow too.")
    targets = table(perfreport, "storage_targets", path)
    assert [pick(row, "target speed slow") for row in targets[:3]] == [
        ["OST 13", approx(32 * MIB / 80), 1], ["OST 12", approx(32 * MIB / 20), 1],
        ["OST 10", 32 * MIB, 0]]
    perfreport.run(path, "-f", "pdf")
    text = pdf_text(perfreport.folder / "job.pdf")
    assert "Speed of each storage target" in text and "By file, then process" in text


def test_thresholds_are_options(perfreport):
    assert "slow_storage_target" not in findings(perfreport, slow_targets(), "--slow-ratio", 100)
    for options, severity in ((("--critical-share", 90), "warning"),
                              (("--critical-time", "2min", "--warning-share", 90), "info")):
        found = findings(perfreport, slow_targets(), *options)
        assert found["slow_storage_target"]["severity"] == severity


def test_every_job_is_a_finding_that_leaves_with_its_period(perfreport):
    for job in range(12):
        log = Log(job=job).posix("/a", 0, opens=1, meta_time=50)
        perfreport.write(f"logs/{job}.darshan", log.content())
    log = Log(job=99, start=START + 86400).posix("/a", 0, opens=1)
    perfreport.write("logs/later.darshan", log.content())
    perfreport.write("r.conf", "[report]\nperiod = 24h\nhistory = past\n"
                               "[source io]\nplugin = iotrace\npath = logs\n")
    first, second = (json_report(perfreport, "-c", "r.conf", "--now", f"2026-03-0{day} 12:00")
                     for day in (2, 3))
    assert [row["id"] for row in first["findings"]] == ["io_bound"] * 12
    assert second["findings"] == []


def test_a_job_belongs_to_the_period_in_which_its_log_appears(perfreport):
    log = Log(runtime=86400).posix("/a", 0, opens=1, meta_time=40000)
    assert "metadata" not in findings(perfreport, log, "--period", "24h", "--now", "2026-03-03")
    assert "metadata" in findings(perfreport, log, "--period", "24h", "--now", "2026-03-04")


def test_a_lone_job_outside_the_period_is_not_reported(perfreport):
    period = ("--period", "2026-04-01 .. 2026-04-02")
    assert findings(perfreport, slow_targets(), *period) == {}
    assert "slow_storage_target" in findings(perfreport, slow_targets(), *period, "--job", 7)
