"""One series stops while the others go on."""
import random
from datetime import datetime, timedelta

import pytest

from report_json import json_report

START = datetime(2026, 3, 1)


def write(perfreport, header, rows):
    perfreport.write("t.csv", f"time,{header},load\n" + "".join(
        f"{START + timedelta(minutes=minute):%FT%TZ},{keys},5\n"
        for minute, keys in rows))


def stopped(perfreport, *arguments):
    return [finding["about"] for finding in json_report(perfreport, *arguments or ["t.csv"])[
        "findings"] if finding["id"] == "log-stopped" and finding["status"] != "recovered"]


@pytest.mark.parametrize("hosts", [2, 200])
@pytest.mark.parametrize("order", [1, -1])
def test_a_host_that_stops_is_a_finding(perfreport, hosts, order):
    write(perfreport, "host", [(minute, f"h{host}") for minute in range(0, 600, 30)
                               for host in range(hosts) if host != 1 or minute < 400][::order])
    assert stopped(perfreport) == [{"node": "h1"}]


def test_the_parts_of_a_host_are_one_story(perfreport):
    write(perfreport, "host,gpu", [(minute, f"h{host},{gpu}") for minute in range(0, 600, 30)
                                   for host in range(3) for gpu in (0, 1) if host or minute < 400])
    story, = json_report(perfreport, "t.csv")["page_one"]["stories"]
    assert story["headline"] == "2 GPUs of h0 stopped logging"


@pytest.mark.parametrize("header, keys", [
    ("host,driver", lambda minute, n: f"h{n},v{1 + (minute > 300 and n == 0)}"),
    ("host,status", lambda minute, n: f"h{n},{'warm' if minute < 200 + 99 * n else 'ok'}"),
    ("service", lambda minute, n: f"s{n}{'old' if minute < 300 else 'new'}"),
    ("run", lambda minute, n: f"r{n}" if minute < 300 * (n + 1) else None),
    ("host", lambda minute, n: f"h{n}" if minute < 595 or n else None)],
    ids=["upgrade", "state", "all replaced", "runs end", "fetched earlier"])
def test_what_ends_in_a_healthy_log_is_none(perfreport, header, keys):
    write(perfreport, header, [(minute, keys(minute, n)) for minute in range(600)
                               for n in range(3) if keys(minute, n)])
    assert stopped(perfreport) == []


def test_among_rows_at_random_times_only_the_dead_series_is_found(perfreport):
    rng = random.Random(1)
    rows = [(rng.uniform(0, 10000), f"s{n}") for n in range(60) for _ in range(3 + n)]
    write(perfreport, "service", sorted(rows + [(rng.uniform(0, 5000), "dead") for _ in range(60)]))
    assert stopped(perfreport) == [{"service": "dead"}]


def test_it_holds_without_a_default_report_until_the_rows_come_back(perfreport):
    perfreport.write("r.conf", "[report]\nperiod = 24h\nhistory = history\n"
                     "[source t]\npath = t.csv\nreport = none\n")
    write(perfreport, "host", [(60 * hour, host) for hour in range(96) for host in "ab"
                               if host == "a" or not 30 < hour < 80])
    assert [stopped(perfreport, "-c", "r.conf", "--now", f"2026-03-0{day}T00:00:00Z")
            for day in (2, 3, 4, 5)] == [[], [{"node": "b"}], [{"node": "b"}], []]
