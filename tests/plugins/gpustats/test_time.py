"""Clocks, gaps and energy."""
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
    assert "3: time steps back" in gpustats.remarks(log)
    assert column(gpustats.samples(log, "--timezone", "Europe/Berlin"), "time") == [
        "2026-10-25T02:59:50+02:00", "2026-10-25T02:00:00+01:00", "2026-10-25T02:00:10+01:00"]


def test_energy_is_by_trapezoids_and_leaves_out_gaps(gpustats):
    watts = {0: 100, 10: 300, 20: 300, 1000: 500, 1010: 700}
    log = gpustats.log("power.draw", lambda second, _: watts[second], watts)
    gpu = gpustats.gpus(log)["0"]
    assert float(gpu["energy"]) == pytest.approx((2000 + 3000 + 6000) / 3600)
    assert (gpu["duration"], gpu["gaps"], gpu["gap_time"]) == ("30", "1", "980")
    assert "16 min 20 s from 2026-03-02 08:00:20" in gpustats.findings(log)["gaps"]["message"]
    assert gpustats.gpus(log, "--max-gap", "1h")["0"]["duration"] == "1010"


def test_a_longer_interval_is_not_a_gap_each_time(gpustats):
    log = gpustats.log("power.draw", lambda *_: 1, [*range(100), *range(200, 2000, 100)])
    assert gpustats.gpus(log)["0"]["gaps"] == "1"


def test_a_log_sorted_newest_first(gpustats):
    log = gpustats.log("power.draw", lambda *_: 360, range(100, -1, -10))
    assert float(gpustats.gpus(log)["0"]["energy"]) == pytest.approx(10)


def test_overlapping_files_are_reported(gpustats, perfreport):
    for name in "a.csv", "b.csv":
        perfreport.write(name, gpustats.log("power.draw", lambda *_: 360, range(5)))
    assert "may count twice" in gpustats.remarks(None, "--one-node", "a.csv", "b.csv")


def test_only_the_period_is_summed_up(gpustats):
    hours = range(0, 48 * 3600, 3600)
    log = gpustats.log("utilization.gpu", lambda second, _: 0 if second < 16 * 3600 else 80, hours)
    gpu = gpustats.gpus(log, "--period", "2026-03-03")["0"]
    assert (gpu["samples"], gpu["utilization_mean"]) == ("24", "80")
    assert list(gpustats.findings(log, "--period", "2026-03-02")) == ["unused"]
