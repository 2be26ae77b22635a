"""Clocks, gaps and energy."""
import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest


def log_at(*times):
    return "timestamp, index, power.draw\n" + "".join(f"{time}, 0, 360\n" for time in times)


def column(rows, name):
    return [row[name] for row in rows]


def test_ambiguous_dates_need_a_format_or_a_midnight(gpustats):
    log = log_at("03/04/2026 23:59:50")
    assert "--time-format day-first" in gpustats.refusal(log)
    assert gpustats.samples(log, "--time-format", "day-first")[0]["time"] == "2026-04-03T23:59:50Z"
    rows = gpustats.samples(log_at("03/04/2026 23:59:50", "03/05/2026 00:00:00"))
    assert rows[0]["time"] == "2026-03-04T23:59:50Z"


def test_date_lines_time_their_sweeps(gpustats):
    log = "".join(f"Mon Mar  2 08:0{n}:00 UTC 2026\nutilization.gpu [%]\n5 %\n" for n in range(2))
    assert column(gpustats.samples(log), "time") == ["2026-03-02T08:00:00Z", "2026-03-02T08:01:00Z"]


def test_times_of_day_run_through_midnight(gpustats):
    log = "#Time gpu pwr sm\n#HH:MM:SS Idx W %\n23:59:58 0 70 1\n00:00:03 0 70 1\n"
    assert column(gpustats.samples(log), "elapsed") == ["0", "5"]
    assert column(gpustats.samples(log, "--start", "2026-03-02"), "time") == [
        "2026-03-02T23:59:58Z", "2026-03-03T00:00:03Z"]


def test_without_times_there_is_no_energy_until_an_interval_is_given(gpustats):
    log = "index, power.draw\n0, 360\n0, 360\n0, 360\n"
    assert column(gpustats.samples(log), "sample") == ["1", "2", "3"]
    assert gpustats.gpus(log)["0"]["energy"] == gpustats.gpus(log)["0"]["duration"] == ""
    assert float(gpustats.gpus(log, "--interval", "10s")["0"]["energy"]) == pytest.approx(2)
    rows = gpustats.samples(log, "--interval", "10s", "--start", "2026-03-02 08:00")
    assert rows[2]["time"] == "2026-03-02T08:00:20Z"


def test_a_repeated_hour(gpustats):
    log = log_at("2026/10/25 02:59:50", "2026/10/25 02:00:00", "2026/10/25 02:00:10")
    assert "3: the clocks changed" in gpustats.remarks(log)
    assert gpustats.gpus(log)["0"]["duration"] == "20"
    assert column(gpustats.samples(log, "--timezone", "Europe/Berlin"), "time") == [
        "2026-10-25T02:59:50+02:00", "2026-10-25T02:00:00+01:00", "2026-10-25T02:00:10+01:00"]


def test_energy_is_by_trapezoids_and_leaves_out_gaps(gpustats):
    watts = {0: 100, 10: 300, 20: 300, 1000: 500, 1010: 700}
    log = gpustats.log("power.draw", lambda second, _: watts[second], watts)
    gpu = gpustats.gpus(log)["0"]
    assert float(gpu["energy"]) == pytest.approx((2000 + 3000 + 6000) / 3600)
    assert (gpu["duration"], gpu["gaps"], gpu["gap_time"]) == ("30", "1", "980")
    message = gpustats.findings(log)["gaps"]["message"]
    assert "16 min 20 s, which began on Mon 2 Mar at 08:00" in message
    assert gpustats.gpus(log, "--max-gap", "1h")["0"]["duration"] == "1010"


def test_a_longer_interval_is_not_a_gap_each_time(gpustats):
    log = gpustats.log("power.draw", lambda *_: 1, [*range(100), *range(200, 2000, 100)])
    assert gpustats.gpus(log)["0"]["gaps"] == "1"


def test_a_log_sorted_newest_first(gpustats):
    log = gpustats.log("power.draw", lambda *_: 360, range(100, -1, -10))
    assert float(gpustats.gpus(log)["0"]["energy"]) == pytest.approx(10)


@pytest.mark.parametrize("zone, day", [
    ("Europe/Berlin", "2026-03-29"), ("Europe/London", "2026-10-25"),
    ("America/New_York", "2026-03-08"), ("America/New_York", "2026-11-01")])
def test_a_change_of_the_clocks_needs_no_option(gpustats, zone, day):
    start = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone)).timestamp()
    times = [datetime.fromtimestamp(start + 300 * n, ZoneInfo(zone)) for n in range(61)]
    log = log_at(*[f"{time:%Y/%m/%d %H:%M:%S}" for time in times])
    gpu = gpustats.gpus(log)["0"]
    assert (gpu["samples"], gpu["duration"], gpu["gaps"]) == ("61", str(5 * 3600), "0")
    assert float(gpu["energy"]) == pytest.approx(5 * 360)


def test_an_outage_of_an_hour_on_another_night_is_a_gap(gpustats):
    log = log_at(*[f"2026/03/25 {time}:00"
                   for time in ("01:57", "01:58", "01:59", "03:00", "03:01")])
    assert gpustats.gpus(log)["0"]["gaps"] == "1"


def test_means_and_shares_are_weighted_by_time(gpustats, perfreport):
    """10 minutes at 100%, sampled every second; then 190 at 0%, sampled every 20."""
    seconds = [*range(600), *range(600, 12000, 20)]
    log = gpustats.log("utilization.gpu, sw_thermal_slowdown",
                       lambda second, _: "100, Active" if second < 600 else "0, Not Active",
                       seconds)
    gpu = gpustats.gpus(log)["0"]
    expected = {"utilization_mean": 5, "idle_share": 0.95, "thermal_share": 0.05,
                "idle_gpu_hours": 190 / 60}
    assert {name: float(gpu[name]) for name in expected} == pytest.approx(expected, rel=0.005)
    perfreport.run("gpu.csv", "-f", "md,html", "--name", "out")
    assert "GPU utilization: **5.0" in (perfreport.folder / "out.md").read_text()
    assert "GPU utilization (mean 5.0" in (perfreport.folder / "out.html").read_text()


def test_two_loggers_on_one_file(gpustats):
    log = gpustats.log("power.draw", lambda *_: 360,
                       [minute * 60 + late for minute in range(61) for late in (0, 1)])
    assert float(gpustats.gpus(log)["0"]["energy"]) == pytest.approx(360, rel=0.001)
    assert gpustats.facts(log) == set()


def test_rows_in_no_order_give_means_but_no_hours(gpustats):
    seconds = random.Random(1).sample(range(0, 1000, 10), 100)
    log = gpustats.log("utilization.gpu", lambda second, _: second // 10, seconds)
    gpu = gpustats.gpus(log)["0"]
    assert (gpu["samples"], gpu["utilization_mean"], gpu["gpu_hours"]) == ("100", "49.5", "")
    assert "sort the file by time" in gpustats.remarks(log)


@pytest.mark.parametrize("in_one_file", [False, True])
def test_overlapping_logs_count_once(gpustats, perfreport, in_one_file):
    parts = [gpustats.log("uuid, power.draw", lambda *_: "GPU-a, 360",
                          range(start, start + 3601, 60))
             for start in (0, 1800)]
    for number, text in enumerate(["".join(parts)] if in_one_file else reversed(parts)):
        perfreport.write(f"logs/part{number}.csv", text)
    gpu = gpustats.gpus(None, "logs")["GPU-a"]
    assert (gpu["samples"], float(gpu["energy"])) == ("91", pytest.approx(540))
    assert len(gpustats.samples(None, "logs")) == gpustats.health(None, "logs")["rows"] == 91


def test_a_log_that_fills_the_gap_of_another_counts(gpustats, perfreport):
    for name, seconds in ("a", [*range(0, 600, 60),
                                *range(7200, 7800, 60)]), ("b", range(3600, 4200, 60)):
        perfreport.write(f"logs/{name}.csv",
                         gpustats.log("uuid, power.draw", lambda *_: "GPU-a, 360", seconds))
    assert gpustats.gpus(None, "logs")["GPU-a"]["samples"] == "30"


def test_only_the_period_is_summed_up(gpustats):
    hours = range(0, 48 * 3600, 3600)
    log = gpustats.log("utilization.gpu", lambda second, _: 0 if second < 16 * 3600 else 80, hours)
    gpu = gpustats.gpus(log, "--period", "2026-03-03")["0"]
    assert (gpu["samples"], gpu["utilization_mean"]) == ("24", "80")
    assert list(gpustats.findings(log, "--period", "2026-03-02")) == ["unused"]


def test_a_steady_load_uses_the_same_in_each_stretch(gpustats, perfreport):
    log = gpustats.log("utilization.gpu, power.draw", lambda *_: "0, 360", range(0, 36001, 60))
    rows = perfreport.dump("usage", *gpustats.arguments(log, []))
    assert sum(float(row["energy"]) for row in rows) == pytest.approx(3600)
    for row in rows[1:-2]:  # each is of 225 s, which is 3.75 samples
        assert float(row["energy"]) == pytest.approx(360 * 225 / 3600)
        assert float(row["idle_gpu_hours"]) == pytest.approx(225 / 3600)
