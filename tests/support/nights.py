"""A report that is run night after night, on made-up data."""
from datetime import datetime, timedelta, timezone

from report_json import json_report

FIRST_NIGHT = datetime(2026, 3, 1, 6, tzinfo=timezone.utc)


def night(number, hours=0):
    """When that night's report runs, as the JSON writes it."""
    return (FIRST_NIGHT + timedelta(days=number, hours=hours)).strftime("%Y-%m-%dT%H:%M:%SZ")


def run_night(perfreport, number, *arguments, **options):
    return json_report(perfreport, "-c", "r.conf", "--now", night(number), *arguments, **options)


def standing(report, *rules):
    """Each finding's status, by its rule and the names of its entities."""
    found = [(" ".join([finding["id"], *finding["about"].values()]), finding["status"])
             for finding in report["findings"] if not rules or finding["id"] in rules]
    assert len(found) == len(dict(found))
    return dict(found)


def write_temperatures(perfreport, number, **hosts):
    perfreport.write("t.csv", "time,host,temp\n" + "".join(
        f"{night(number, -1)},{host},{temp}\n" for host, temp in hosts.items()))


def temperature_config(blocks="", check="when = temp > 80\nkey = host", period="24h"):
    return (f"[report]\nhistory = history\nperiod = {period}\n"
            "[source t]\nplugin = table\npath = t.csv\nreport = none\n"
            f"[check hot]\nfrom = t.rows\n{check}\nmessage = {{host}} is hot\n{blocks}")
