"""What follows rows through time: bucket, integrals, rolling and rate."""
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy
import pytest

from stage_harness import START, assert_rows, csv_text, iso


def epoch(text):
    return datetime.fromisoformat(text).timestamp()


def test_bucket_numbers_and_times(check):
    check("bucket = time, 15min\nbucket = n, 7\nbucket = low: x, 2.5\nselect = time, n, low, x",
          "select iso(time / 900 * 900), floor(n / 7.0) * 7, floor(x / 2.5) * 2.5, x from t")


def test_bucket_width_is_in_the_columns_unit(stages):
    assert stages.rows("bucket = a, 1GiB", "a,b\n3000,x\n", source="units = a: MiB") == [
        ["2048", "x"]]


def midnight(local):
    return local.replace(hour=0, minute=0, fold=0)


FLOORS = {
    "30min": lambda local: local.replace(minute=local.minute // 30 * 30),
    "1h": lambda local: local.replace(minute=0),
    "1d": midnight,
    "1w": lambda local: midnight(local) - timedelta(days=local.weekday()),
    "1mo": lambda local: midnight(local).replace(day=1),
    "quarter": lambda local: midnight(local).replace(day=1, month=(local.month - 1) // 3 * 3 + 1),
    "1y": lambda local: midnight(local).replace(day=1, month=1),
}


# Havana changes its clocks at midnight, and Adelaide is off the hour.
@pytest.mark.parametrize("name", ["Europe/Berlin", "America/New_York", "America/Havana",
                                  "Australia/Adelaide", "Asia/Kathmandu"])
def test_buckets_follow_the_zones_clock(stages, name):
    zone = ZoneInfo(name)
    days = ["03-08", "03-29", "04-04", "10-03", "10-25", "11-01", "12-31"]
    times = [epoch(f"2026-{day}T12:00Z") + step * 1200 for day in days for step in range(-80, 80)]
    times += times[::-7]
    lines = "\n".join(f"bucket = `{width}`: time, {width}" for width in FLOORS)
    rows = stages.rows(lines, csv_text(["time", "n"], [[iso(time), 1] for time in times]),
                       "--timezone", name)
    assert [[epoch(cell) for cell in row[2:]] for row in rows] == [
        [floor(datetime.fromtimestamp(time, zone)).timestamp() for floor in FLOORS.values()]
        for time in times]


def test_days_are_23_and_25_hours_long(stages):
    times = [epoch(f"2026-{day}T00:00Z") + hour * 3600
             for day in ["03-28", "10-24"] for hour in range(72)]
    lines = "bucket = time, 1d\naggregate = count() by time\nfilter = weekday(time) == 7"
    rows = stages.rows(lines, csv_text(["time", "n"], [[iso(time), 1] for time in times]),
                       "--timezone", "Europe/Berlin")
    assert rows == [["2026-03-29T00:00:00+01:00", "23"], ["2026-10-25T00:00:00+02:00", "25"]]


def test_integrals_use_the_times_from_before_a_bucket(check):
    check("""filter = x is not null
             bucket = time, 1d
             group = time, gpu
             aggregate = integral(x), time_mean(x), short: integral(x, 1min)""",
          """select iso(day * 86400), gpu, total(area), sum(area) / sum(span),
                    total(area) filter (where span <= 60)
             from (select id, gpu, time / 86400 as day, time - lag(time) over g as span,
                          (x + lag(x) over g) / 2 * (time - lag(time) over g) as area
                   from t where x is not null
                   window g as (partition by time / 86400, gpu order by id))
             group by day, gpu order by min(id)""")


def test_units_of_integrals_and_rates(stages):
    data = csv_text(["time", "power", "sent"], [[iso(START), 1, 0], [iso(START + 10), 3, 50]])
    units = "units = power: kW, sent: MiB"
    assert stages.rows("aggregate = e: integral(power)\nselect = convert(e, 'J')", data,
                       source=units) == [["20000"]]
    assert stages.rows("rate = sent\nfilter = sent > 0\nselect = figure(sent_rate)", data,
                       source=units) == [["5 MiB/s"]]


@pytest.mark.parametrize("over, frame", [
    ("1", "order by id rows 0 preceding"),
    ("20", "order by id rows 19 preceding"),
    ("30min", "order by time range 1799 preceding"),
])
def test_rolling(check, over, frame):
    check(f"""group = gpu
              rolling = a: count(x), b: sum(n), c: mean(x), d: min(x), e: max(n), f: x - mean(x), \
                        g: count() over {over}
              select = a, b, c, d, e, f, g""",
          f"""select count(x) over w, sum(n) over w, avg(x) over w, min(x) over w, max(n) over w,
                     x - avg(x) over w, count(*) over w
              from t window w as (partition by gpu {frame}) order by id""")


def test_rolling_statistics_that_sqlite_lacks(stages, table):
    _, rows = table.run(stages, """
        filter = id >= 1900 and id < 2300
        rolling = a: median(n), b: p90(n), c: stddev(n), d: first(n), e: last(n) over 9
        select = a, b, c, d, e""")
    values = [row[4] for row in table.rows[1900:2300]]
    windows = [[n for n in values[max(end - 8, 0):end + 1] if n is not None]
               for end in range(len(values))]
    assert_rows(rows, [[*numpy.percentile(window, [50, 90]).tolist(),
                        float(numpy.std(window, ddof=1)) if window[1:] else None,
                        window[0], window[-1]] if window else [None] * 5 for window in windows])


def test_a_huge_value_leaves_no_trace_in_a_window(stages):
    rows = stages.rows("rolling = s: sum(x) over 2\nselect = s", "x,y\n1e30,a\n0.5,a\n0.25,a\n")
    assert rows[-1] == ["0.75"]


def test_rate_with_restarts(check):
    check("rate = sent by gpu\nfilter = sent is not null\nselect = sent_rate",
          """select 1.0 * iif(sent < lag(sent) over g, sent, sent - lag(sent) over g)
                    / (time - lag(time) over g)
             from t where sent is not null window g as (partition by gpu order by id)
             order by id""")


@pytest.mark.parametrize("line, last", [
    ("rate = r: n", "1"), ("rolling = r: count() over 1h", "100"),
    ("aggregate = r: integral(1)", "298")])
def test_time_that_steps_back(stages, line, last):
    rows = [[iso(START + n % 200), n] for n in range(300)]
    result = stages.run(f"{line}\nselect = r", csv_text(["time", "n"], rows))
    assert "s.conf:3: time steps back at 1 row" in result.stderr
    assert result.stdout.split()[-1] == last
    result = stages.run(line, csv_text(["time", "n"], rows[::-1]), status=None)
    assert result.returncode != 0 and "put 'sort = time' above" in result.stderr


@pytest.mark.parametrize("stagger", [0, 1])
def test_devices_are_kept_apart(stages, stagger):
    """Two GPUs at 100 W and 300 W for 90 s, whose counters grow by 1 and 3 a second."""
    data = csv_text(["time", "gpu", "w", "n"], [
        [iso(START + second + gpu * stagger), gpu, 100 * k, second * k]
        for second in range(0, 100, 10) for gpu, k in ((0, 1), (1, 3))])
    assert "add 'gpu'" in stages.run("rate = n", data, status=1).stderr
    lines = "rate = r: n by gpu\naggregate = integral(w), time_mean(w), min(r), max(r)"
    result = stages.run(lines, data)
    assert (result.stdout.split()[-1], result.stderr) == ("36000,200,1,3", "")


def test_a_new_host_in_each_row_is_still_one_series(stages):
    data = csv_text(["time", "host", "queued"],
                    [[iso(START + 10 * n), f"runner{n}", n] for n in range(11)])
    lines = "rate = r: queued\naggregate = integral(queued), time_mean(queued), max(r)"
    assert stages.run(lines, data).stdout.split()[-1] == "500,5,0.1"


def test_other_mixed_series_are_refused(stages):
    data = csv_text(["time", "psu", "w"],
                    [[iso(START + n // 2), "ab"[n % 2], 5] for n in range(20)])
    assert "add 'psu'" in stages.run("aggregate = integral(w)", data, status=1).stderr
    assert stages.run("aggregate = integral(w) by psu", data).stderr == ""
    assert "several series" in stages.run("drop = psu\naggregate = integral(w)", data).stderr
