"""The findings that the default report makes of steps and creep."""
import json
import random
from datetime import date, timedelta

import pytest

from report_json import json_report

DAYS = 60


def day(number):
    return date(2026, 3, 1) + timedelta(days=number)


def findings(perfreport, level, *arguments, column="latency_ms", driver=lambda number: "550.1.2"):
    chance = random.Random(1)
    rows = [f"{day(number)},{host},{driver(number)},run{number}{host},"
            f"{level(number, host) * chance.gauss(1, 0.005):.3f}\n"
            for number in range(DAYS) for host in "ab"]
    perfreport.write("log.csv", f"time,host,driver,label,{column}\n" + "".join(rows))
    perfreport.run("log.csv", "-f", "json", *arguments)
    return json.loads((perfreport.folder / "log.json").read_text())["findings"]


def step(number, host):
    return 120 if host == "b" and number >= 30 else 100


def test_a_regression_names_its_host_and_holds_until_accepted(perfreport):
    (finding,) = findings(perfreport, step, "--period", str(day(DAYS - 1)))
    assert (finding["id"], finding["severity"]) == ("regression", "warning")
    assert finding["about"] == {"node": "b", "metric": "latency_ms"}
    accepted = findings(perfreport, step, "--accept", f"{day(30)}, lat*")
    assert [item["severity"] for item in accepted] == ["info"]
    other = findings(perfreport, step, "--accept", f"{day(30)}, memory")
    assert [item["severity"] for item in other] == ["warning"]


def test_what_follows_the_period_is_not_known(perfreport):
    assert findings(perfreport, step, "--period", str(day(20))) == []


@pytest.mark.parametrize("column, rule", [("latency_ms", "creep"), ("tokens_per_s", "improvement"),
                                          ("widgets", "change")])
def test_creep_is_judged_by_the_columns_name(perfreport, column, rule):
    (finding,) = findings(perfreport, lambda number, host: 100 + number / 4 * (host == "a"),
                          column=column)
    assert finding["id"] == rule and "crept up" in finding["message"]


@pytest.mark.parametrize("levels, severities", [
    ((100, 100, 50), ["warning"]), ((100, 200, 200), ["warning"]), ((100, 100, 115), ["info"]),
    ((100, 200, 100), ["info"])])
def test_a_large_lasting_change_needs_attention_whichever_way_is_better(perfreport, levels,
                                                                        severities):
    def level(number, host):
        return levels[number // 20] if host == "b" else 100

    found = findings(perfreport, level, column="widgets")
    assert [(item["id"], item["severity"]) for item in found] == [("change", *severities)]
    accepted = findings(perfreport, level, "--accept", str(day(45)), column="widgets")
    assert [item["severity"] for item in accepted] == ["info"]


@pytest.mark.parametrize("column, level", [
    ("requests", lambda number, host: 1000 if number < 45 else 400),
    ("active_users", lambda number, host: 1000 if number < 45 else 400),
    ("widgets", lambda number, host: min(70, 30 + 10 * number))])
def test_loads_and_warm_ups_need_no_attention(perfreport, column, level):
    assert {item["severity"] for item in findings(perfreport, level, column=column)} == {"info"}


def test_a_counter_does_not_creep(perfreport):
    assert findings(perfreport, lambda number, host: number + 1, column="elapsed_s") == []


def test_a_new_driver_does_not_hide_the_step_and_is_named(perfreport):
    (finding,) = findings(perfreport, step,
                          driver=lambda number: "550.1.2" if number < 30 else "560.3.4")
    assert finding["coincidences"] == [{"field": "driver", "before": "550.1.2", "after": "560.3.4"}]


def hourly(perfreport, hours, width=1):
    """The last of `width` latencies steps up at hour 1000."""
    chance = random.Random(1)
    perfreport.write("log.csv", "time" + "".join(f",c{n}_ms" for n in range(width)) + "".join(
        f"\n{day(hour // 24)} {hour % 24:02}:00" + "".join(
            f",{chance.gauss(150 if hour >= 1000 and n == width - 1 else 100, 1):.2f}"
            for n in range(width)) for hour in hours) + "\n")
    return json_report(perfreport, "log.csv")["findings"]


@pytest.mark.parametrize("hours, width", [
    ([*range(1201, 2000), *range(601, 1201), *range(601)], 1),
    (random.Random(2).sample(range(900, 1100), 200), 1),
    (random.Random(2).sample(range(2000), 2000), 1),
    (sorted(range(2000), key=lambda hour: hour % 100), 1),
    ([*range(1999, 900, -1), *range(901)], 1),
    (range(900, 1100), 15)])
def test_neither_order_nor_width_hides_a_regression(perfreport, hours, width):
    (finding,) = hourly(perfreport, hours, width)
    assert (finding["id"], finding["about"]) == ("regression", {"metric": f"c{width - 1}_ms"})
    assert f"around {day(1000 // 24)}" in finding["message"]


def test_shuffled_rows_beside_a_wild_time_do_not_pass_for_checked(perfreport):
    found = hourly(perfreport, [*random.Random(2).sample(range(2000), 2000), -400_000])
    assert [item["id"] for item in found] == ["could-not-check"]


@pytest.mark.parametrize("slow, about", [({7}, {"node": "n7"}), (range(100), {})])
def test_one_slow_host_is_found_among_many(perfreport, slow, about):
    chance = random.Random(1)
    perfreport.write("log.csv", "time,host,latency_ms\n" + "".join(
        f"{day(number)},n{host},{chance.gauss(200 if host in slow and number > 40 else 100, 2):.1f}"
        "\n" for number in range(DAYS) for host in range(100)))
    (finding,) = json_report(perfreport, "log.csv")["findings"]
    assert (finding["id"], finding["about"]) == ("regression", about | {"metric": "latency_ms"})
