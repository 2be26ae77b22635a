"""The zone of a report that names none."""
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from report_json import json_report

SOURCE = "[source s]\nplugin = table\npath = log.csv\nreport = none\n"
COUNT = "[table t]\naggregate = n: count()\n"
TOKYO = {"TZ": "Asia/Tokyo"}


def write_log(perfreport, zone, name="log.csv", layout="%F %T"):
    """A row for each of the last 48 hours, half an hour back from now."""
    now = datetime.now(timezone.utc)
    times = [now - timedelta(hours=back + 0.5) for back in reversed(range(48))]
    perfreport.write(name, "time,host,back\n" + "".join(
        f"{time.astimezone(ZoneInfo(zone)):{layout}},a,{47 - n}\n" for n, time in enumerate(times)))


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/Phoenix", "UTC"])
def test_a_log_in_local_time_is_whole_and_fresh(perfreport, zone):
    write_log(perfreport, zone)
    perfreport.write("r.conf", f"[report]\nperiod = 24h\n{SOURCE}stale_after = 1h\n"
                     "[table t]\naggregate = n: count(), newest: min(back)\n")
    assert perfreport.dump("t", "-c", "r.conf", env={"TZ": zone}) == [{"n": "24", "newest": "0"}]
    report = json_report(perfreport, "-c", "r.conf", env={"TZ": zone})
    assert (report["timezone"], report["findings"]) == (zone, [])


@pytest.mark.parametrize("config, arguments, more, zone", [
    (SOURCE, [], {}, "UTC"),
    (SOURCE, ["--period", "2026-03-02 .. 2026-03-08"], {}, "UTC"),
    (SOURCE, ["--period", "24h", "--now", "2026-03-02T00:00:00Z"], {}, "UTC"),
    (SOURCE, ["--period", "24h"], {"SOURCE_DATE_EPOCH": 1772409600}, "UTC"),
    (SOURCE, ["--period", "24h", "--timezone", "UTC"], {}, "UTC"),
    ("[report]\nperiod = 7d\n" + SOURCE, ["--period", "all"], {}, "UTC"),
    (SOURCE, ["--period", "last week"], {}, "Asia/Tokyo"),
    (SOURCE, ["--period", "2001-03-02 .. now"], {}, "Asia/Tokyo"),
    (SOURCE, ["--stale-after", "1h"], {}, "Asia/Tokyo"),
    (SOURCE + "[table u]\nfilter = time > now() - 1h\n", [], {}, "Asia/Tokyo"),
    ("[source s]\ncommand = sh -c 'cat log.csv' {now}\nreport = none\n", [], {}, "Asia/Tokyo"),
    (SOURCE + "isolate = yes\n", ["--period", "24h"], {"TZ": "UTC+2"}, "local"),
])
def test_only_the_machines_clock_brings_its_zone(perfreport, config, arguments, more, zone):
    write_log(perfreport, "Asia/Tokyo")
    perfreport.write("r.conf", config + COUNT)
    report = json_report(perfreport, "-c", "r.conf", *arguments, env=TOKYO | more)
    assert report["timezone"] == zone


def test_local_times_join_those_with_a_zone(perfreport):
    write_log(perfreport, "Asia/Tokyo")
    write_log(perfreport, "UTC", "other.csv", "%FT%TZ")
    perfreport.write("r.conf", f"[report]\nperiod = 24h\n{SOURCE}"
                     "[source o]\nplugin = table\npath = other.csv\nreport = none\n"
                     "[table t]\nfrom = s.rows, o.rows\nbucket = time, 1h\n"
                     "aggregate = spread: max(back) - min(back) by time\n"
                     "aggregate = n: count(), spread: max(spread)\n")
    assert perfreport.dump("t", "-c", "r.conf", env=TOKYO) == [{"n": "24", "spread": "0"}]


def test_rows_from_further_east_are_not_dropped_in_silence(perfreport):
    write_log(perfreport, "Asia/Tokyo")
    said = perfreport.run("log.csv", "--period", "24h", "--dump", "rows").stderr
    assert "8 h 30 min ahead of the clock" in said


def test_a_finding_from_a_history_in_utc_goes_on(perfreport):
    write_log(perfreport, "Asia/Tokyo")
    perfreport.write("r.conf", f"[report]\nperiod = 24h\nhistory = h\n{SOURCE}"
                     "[check seen]\nkey = host\nwhen = back > 12\n")
    minute_ago = int(datetime.now().timestamp()) - 60
    for arguments, status in (["--now", minute_ago], "new"), ([], "ongoing"):
        report = json_report(perfreport, "-c", "r.conf", *arguments, env=TOKYO)
        assert [item["status"] for item in report["findings"]] == [status]
