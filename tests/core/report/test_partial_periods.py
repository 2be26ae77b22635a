"""A period is compared only with one that the data covers as well."""
import pytest

from report_json import json_report
from nights import night, run_night

CONFIG = """[report]
period = 7d
[source s]
plugin = table
path = p.csv
report = none
[tile total]
value = sum(watts)
[tile mean]
value = mean(watts)
[table hosts]
aggregate = total: sum(watts) by host
compare = total
"""


def report_on(perfreport, hours_ago):
    perfreport.write("r.conf", CONFIG)
    perfreport.write("p.csv", "time,host,watts\n" + "".join(
        f"{night(20, -hours - 0.5)},a,600\n" for hours in sorted(hours_ago, reverse=True)))
    report = run_night(perfreport, 20)
    table, = (table for table in report["tables"] if table["name"] == "hosts")
    return *report["tiles"], table["rows"][0][2]


@pytest.mark.parametrize("hours_ago, cause", [
    (range(8 * 24), "of the period before"), (range(4 * 24, 14 * 24), "of this period"),
    ([*range(8 * 24), *range(12 * 24, 14 * 24)], "of the period before"),
    (range(3, 9 * 24, 24), "of the period before")])
def test_totals_are_withheld_and_means_get_a_caveat(perfreport, hours_ago, cause):
    total, mean, before = report_on(perfreport, hours_ago)
    assert (total["change"], total["previous"], before) == (None, None, None)
    assert total["note"].startswith("Not compared") and cause in total["note"]
    assert mean["change"] == "no change" and cause in mean["note"]


@pytest.mark.parametrize("hours_ago", [
    range(14 * 24), range(22, 14 * 24, 24), range(0, 14 * 24, 24), [100, 268],
    range(4 * 24, 10 * 24)])
def test_like_is_compared_with_like(perfreport, hours_ago):
    total, _, before = report_on(perfreport, hours_ago)
    assert (total["change"], total["note"]) == ("no change", None)
    assert before == 600 * len(hours_ago) / 2


def test_frequent_events_that_miss_a_few_hours_still_cover_their_period(perfreport):
    hours = [hour for hour in range(14 * 24) if hour >= 7 * 24 or hour % 14 > 3]
    perfreport.write("t.csv", "time,n\n" + "".join(
        f"2026-03-{2 + hour // 24:02}T{hour % 24:02}:30:00Z,1\n" for hour in hours))
    perfreport.write("r.conf", "[report]\nperiod = 2026-03-09 .. 2026-03-15\n[source t]\n"
                     "path = t.csv\nreport = none\n[tile n]\nvalue = sum(n)\n")
    tile, = json_report(perfreport, "-c", "r.conf")["tiles"]
    assert (tile["previous"], tile["note"]) == (120, None)
