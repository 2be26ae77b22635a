"""Logs without UUIDs that overlap in time, and whose paths name no machines. All made up."""
import time

import pytest

NAMES = "logs/gpu_20260302_080000.csv", "logs/gpu_20260302_080003.csv"


def write(gpustats, first, second, start=3, seconds=3600):
    for name, cells, begin in (NAMES[0], first, 0), (NAMES[1], second, start):
        log = gpustats.log("utilization.gpu, temperature.gpu", cells,
                           range(begin, begin + seconds, 60))
        gpustats.perfreport.write(name, log)


@pytest.mark.parametrize("start", [3, 1803])
@pytest.mark.parametrize("cells, mean", [("0, 70", 45), ("90, 70", 90)])
def test_other_rows_at_the_same_time_are_of_two_gpus(gpustats, start, cells, mean):
    write(gpustats, lambda *_: "90, 70", lambda *_: cells, start)
    assert {name: row["samples"] for name, row in gpustats.gpus(None, "logs").items()} == {
        "0": "60", "0 (gpu_20260302_080003)": "60"}
    assert gpustats.report(None, "logs")["tiles"][0]["value"] == pytest.approx(mean)


@pytest.mark.parametrize("start", [0, 3])
def test_short_logs_of_two_machines(gpustats, start):
    write(gpustats, lambda *_: "90, 70", lambda *_: "89, 70", start, seconds=180)
    assert [row["samples"] for row in gpustats.gpus(None, "logs").values()] == ["3", "3"]
    said = gpustats.perfreport.run("logs", "--dump", "gpus").stderr
    assert all(name in said for name in NAMES)


def test_the_same_rows_count_once(gpustats):
    def cells(second, _):
        return f"{second % 97}, 70"

    write(gpustats, cells, cells, 1800)
    assert [row["samples"] for row in gpustats.gpus(None, "logs").values()] == ["90"]


def test_a_logger_that_starts_just_before_the_last_one_ends(gpustats):
    write(gpustats, lambda *_: "90, 70", lambda *_: "80, 70", 86400 - 303, seconds=86400)
    assert list(gpustats.gpus(None, "logs")) == ["0"]


def test_two_loggers_on_a_named_node(gpustats):
    for name, start in zip(NAMES, (0, 3)):
        gpustats.perfreport.write(name, gpustats.log(
            "hostname, utilization.gpu", lambda *_: "node1, 90", range(start, 3600, 60)))
    assert list(gpustats.gpus(None, "logs")) == ["node1 GPU 0"]


def test_a_log_in_the_gap_of_another_contradicts_nothing(gpustats):
    write(gpustats, lambda second, _: None if 1200 <= second < 2400 else "90, 70",
          lambda second, _: "0, 30" if second < 2400 else None, 1203)
    assert gpustats.gpus(None, "logs")["0"]["samples"] == "60"


def test_the_user_may_know_better(gpustats):
    write(gpustats, lambda *_: "90, 70", lambda *_: "0, 30")
    assert list(gpustats.gpus(None, "logs", "--one-node")) == ["0"]


def test_the_cache_changes_no_verdict(gpustats, perfreport):
    write(gpustats, lambda *_: "90, 70", lambda second, _: "0, 30" if second < 3600 else None,
          seconds=86400)
    time.sleep(0.05)  # a file that changed a moment ago is not remembered
    reports = []
    for _ in range(2):
        perfreport.run("logs", "--period", "1h", "--now", "2026-03-03T08:00:00Z", "-f", "json",
                       "--name", "r", env={"PERFREPORT_CACHE": str(perfreport.folder / "cache")})
        reports.append((perfreport.folder / "r.json").read_text())
    assert reports[0] == reports[1] and "without repeating its rows" in reports[1]
