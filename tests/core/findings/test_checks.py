"""When a check's findings recover, and when silence is not earned."""
import pytest

from harness import pdf_text
from nights import night, run_night, standing, temperature_config, write_temperatures

OTHER = "[source other]\nplugin = table\npath = other.csv\nreport = none\n"


def two_nights(perfreport, check, first, second, **options):
    perfreport.write("r.conf", temperature_config(check=check))
    write_temperatures(perfreport, 0, **first)
    run_night(perfreport, 0)
    write_temperatures(perfreport, 1, **second)
    return run_night(perfreport, 1, **options)


@pytest.mark.parametrize("check", [
    "when = temp > 80\nkey = host",
    "filter = temp > 80\nkey = host",
    "aggregate = peak: max(temp) by host\nwhen = peak > 80",
    "filter = temp > 80\naggregate = n: count() by host\nwhen = n > 0",
])
def test_a_pass_is_evidence_and_a_null_or_an_absence_is_none(perfreport, check):
    report = two_nights(perfreport, check, dict(a=90, b=90, c=90, d=90), dict(a=50, b=91, c=""))
    assert standing(report) == {
        "hot a": "recovered", "hot b": "ongoing", "hot c": "unchecked", "hot d": "unchecked",
        "could-not-check c hot": "new"}


PEAK = "aggregate = peak: max(temp) by host\nwhen = peak > 80"


def write_readings(perfreport, number, **hosts):
    """An hour apart, the first four hours before the report."""
    perfreport.write("t.csv", "time,host,temp\n" + "".join(
        f"{night(number, hour - 4)},{host},{temp}\n"
        for host, temps in hosts.items() for hour, temp in enumerate(temps)))


@pytest.mark.parametrize("check", [
    PEAK, "when = temp > 80\nkey = host", "filter = temp > 80\nkey = host",
    "derive = f: temp * 1.8 + 32\ngroup = host\naggregate = m: mean(f)\nwhen = m > 176"])
@pytest.mark.parametrize("bad", ["ERR", ""])
def test_values_that_are_partly_missing_are_no_pass(perfreport, check, bad):
    perfreport.write("r.conf", temperature_config(check=check))
    for number, (readings, expected) in enumerate([
            ([95, 95, 95], {"hot a": "new"}), ([60, bad, bad], {"hot a": "unchecked"}),
            ([bad] * 3, {"hot a": "unchecked", "could-not-check a hot": "new"}),
            ([60, 60, 60], {"hot a": "recovered"})]):
        write_readings(perfreport, number, a=readings, b=[50] * 3, c=[51] * 3, d=[52] * 3)
        assert standing(run_night(perfreport, number, "--types", "temp: number")) == expected


@pytest.mark.parametrize("check, expected", [
    (PEAK, ["could-not-check"]), ("when = temp > 80", ["could-not-check"]),
    ("when = coalesce(temp, 0) > 80", []), (f"filter = temp is not null\n{PEAK}", [])])
def test_a_host_without_values_is_not_well_unless_that_is_expected(perfreport, check, expected):
    perfreport.write("r.conf", temperature_config(check=check))
    write_readings(perfreport, 0, a=["", ""], b=[50, 50])
    report = run_night(perfreport, 0, "--history", "none")
    assert [finding["id"] for finding in report["findings"]] == expected


def test_a_host_whose_rows_stop_early_has_not_passed(perfreport):
    perfreport.write("r.conf", temperature_config(check=PEAK))
    write_readings(perfreport, 0, a=[90] * 4, b=[90] * 4, c=[50] * 4)
    run_night(perfreport, 0)
    write_readings(perfreport, 1, a=[50], b=[50] * 3, c=[50] * 4)
    assert standing(run_night(perfreport, 1), "hot") == {"hot a": "unchecked", "hot b": "recovered"}


def test_a_log_that_stopped_is_no_evidence_for_a_plugins_rule(perfreport):
    perfreport.write("r.conf", "[report]\nhistory = h\nperiod = 24h\n[source g]\npath = g\n")
    for number, (minutes, flag, expected) in enumerate([
            (60, "Active", "new"), (2, "Not Active", "unchecked"),
            (60, "Not Active", "recovered")]):
        for node, count, state in ("node1", 60, "Not Active"), ("node2", minutes, flag):
            perfreport.write(
                f"g/{node}/gpu-2026-03-0{number + 1}.csv",
                "timestamp, index, utilization.gpu [%], clocks_event_reasons.sw_thermal_slowdown\n"
                + "".join(f"2026/03/0{number + 1} 01:{minute:02}:00.000, 0, 90, {state}\n"
                          for minute in range(count)))
        found = standing(run_night(perfreport, number), "thermal-throttling")
        assert found == {"thermal-throttling node2 0": expected}


def test_an_unreadable_cell_skips_no_row_and_warns_only_in_its_period(perfreport):
    perfreport.write("r.conf", temperature_config(check=PEAK))
    perfreport.write("t.csv", "time,host,temp\n" + "".join(
        f"{night(day, -hour)},a,{'ERR' if (day, hour) == (0, 5) else 50}\n"
        for day in range(2) for hour in range(20, 0, -1)))
    for number, warns in enumerate([True, False]):
        said = perfreport.run("-c", "r.conf", "-f", "md", "--now", night(number)).stderr
        assert ("'ERR' is no" in said) == warns and "skipped" not in said


@pytest.mark.parametrize("check", [
    "when = metric == 'temp' and value > 80", "when = value > 80 and (metric in ('temp', 't'))",
    "filter = metric == 'temp'\nwhen = value > 80",
    "filter = metric == 'temp'\nfilter = value > 80"])
def test_rows_about_something_else_are_no_pass(perfreport, check):
    perfreport.write("r.conf", temperature_config(check=f"{check}\nkey = host"))
    perfreport.write("t.csv", "host,metric,value\na,temp,90\nb,temp,90\n")
    run_night(perfreport, 0)
    perfreport.write("t.csv", "host,metric,value\na,temp,50\nb,fan,50\n")
    assert standing(run_night(perfreport, 1)) == {"hot a": "recovered", "hot b": "unchecked"}


def test_a_count_of_nil_is_a_pass(perfreport):
    perfreport.write("r.conf", temperature_config(
        check="filter = event == 'xid'\naggregate = n: count() by host\nwhen = n > 0"))
    for number, (event, expected) in enumerate([("xid", "new"), ("boot", "recovered")]):
        perfreport.write("t.csv", f"host,event\na,{event}\n")
        assert standing(run_night(perfreport, number)) == {"hot a": expected}


def test_falling_out_of_a_top_is_no_recovery(perfreport):
    report = two_nights(perfreport, "sort = temp desc\nlimit = 1\nwhen = temp > 80\nkey = host",
                        dict(a=90, b=85), dict(a=90, b=95))
    assert standing(report) == {"hot a": "unchecked", "hot b": "new"}


def test_a_tested_state_is_no_part_of_the_default_key(perfreport):
    perfreport.write("r.conf", temperature_config(check="when = status != 'ok'"))
    for number, (status, expected) in enumerate(
            [("down", "new"), ("drained", "ongoing"), ("ok", "recovered")]):
        perfreport.write("t.csv", f"host,status\na,{status}\nb,ok\n")
        assert standing(run_night(perfreport, number)) == {"hot a": expected}


def test_every_node_is_counted_however_many_there_are(perfreport):
    perfreport.write("r.conf", temperature_config(check="when = temp > 80"))
    perfreport.write("t.csv", "time,host,gpu,temp\n" + "".join(
        f"{night(0, -1)},n{host},{gpu},90\n" for host in range(600) for gpu in range(2)))
    assert run_night(perfreport, 0)["verdict"] == "1,200 warnings"


def test_one_stray_word_does_not_cost_a_single_source_its_report(perfreport):
    perfreport.write("r.conf", temperature_config())
    write_temperatures(perfreport, 0, a=90, b="hot")
    report = run_night(perfreport, 0, status=None)
    assert set(standing(report)) in ({"could-not-check hot"}, {"hot a", "could-not-check b hot"})


def test_a_moment_leaves_with_its_period(perfreport):
    report = two_nights(perfreport, "when = temp > 80", dict(a=90), dict(a=50))
    assert report["findings"] == []


def test_a_total_that_only_slides_out_of_the_period_has_not_recovered(perfreport):
    perfreport.write("r.conf", temperature_config(
        check="aggregate = n: sum(errors) by host\nwhen = n > 10", period="3d"))
    rows = [(0, "a", 8), (1, "a", 8), (0, "b", 8), (1, "b", 8), (3, "b", 0)]
    for number, expected in [(1, ("new", "new")), (3, ("unchecked", "recovered"))]:
        perfreport.write("t.csv", "time,host,errors\n" + "".join(
            f"{night(day, -1)},{host},{errors}\n" for day, host, errors in rows if day <= number))
        assert standing(run_night(perfreport, number)) == dict(zip(("hot a", "hot b"), expected))


def test_a_dead_logger_is_a_finding_and_every_format_says_unchecked(perfreport):
    two_nights(perfreport, "when = temp > 80\nkey = host", dict(a=90), dict(a=90))
    report = run_night(perfreport, 3, "--fail-on", "critical", status=4)
    assert standing(report) == {"hot a": "unchecked", "no-data t": "new"}
    perfreport.run("-c", "r.conf", "--now", night(3), "-f", "md,pdf,html", "--name", "r")
    for text in [pdf_text(perfreport.folder / "r.pdf"),
                 *((perfreport.folder / name).read_text() for name in ("r.md", "r.html"))]:
        assert "unchecked" in text.lower() and "Recovered" not in text


def test_a_stale_source_is_a_finding(perfreport):
    perfreport.write("r.conf", temperature_config(period="7d"))
    write_temperatures(perfreport, 0, a=50)
    assert standing(run_night(perfreport, 2, "--stale-after", "1d")) == {"stale-data t": "new"}


def test_a_baseline_that_is_read_over_all_time_is_not_silent(perfreport):
    perfreport.write("r.conf", temperature_config(check="period = all\nwhen = temp > 80"))
    write_temperatures(perfreport, 0, a=50)
    assert run_night(perfreport, 9)["findings"] == []


def test_a_removed_check_is_pointed_out_once(perfreport):
    two_nights(perfreport, "when = temp > 80\nkey = host", dict(a=90), dict(a=90))
    perfreport.write("r.conf", temperature_config(period="7d").split("[check")[0])
    assert standing(run_night(perfreport, 2)) == {"hot a": "unchecked"}
    assert standing(run_night(perfreport, 3)) == {}


@pytest.mark.parametrize("content", [
    "", "host,temp\n", "host,temp\na,ERR\n", "host,temp\na,\nb,\n", "host,load\na,1\n"])
def test_bad_data_costs_its_source_and_never_passes_the_gate(perfreport, content):
    perfreport.write("r.conf", temperature_config(
        OTHER + "[tile n]\nfrom = other.rows\nvalue = sum(n)\n",
        check="when = temp > 80\nkey = host\nseverity = critical"))
    perfreport.write("other.csv", "n\n1\n2\n")
    perfreport.write("t.csv", "host,temp\na,90\n")
    run_night(perfreport, 0)
    perfreport.write("t.csv", content)
    report = run_night(perfreport, 1, "--fail-on", "critical", status=4)
    assert standing(report, "hot") == {"hot a": "unchecked"}
    assert report["tiles"][0]["value"] == 3
    alone = run_night(perfreport, 1, "--fail-on", "critical", "--history", "none", status=4)
    assert alone["findings"] and "Nothing" not in alone["verdict"]


def test_a_check_that_cannot_run_is_in_the_verdict(perfreport):
    perfreport.write("r.conf", temperature_config(
        check="aggregate = e: integral(temp) by host\nwhen = e > 1"))
    perfreport.write("t.csv", "time,host,temp\n" + "".join(
        f"{night(0, -hours)},a,5\n" for hours in (1, 2, 3)))
    assert run_night(perfreport, 0, status=3)["verdict"] == "1 warning; 1 check could not run"
    run_night(perfreport, 0, "--fail-on", "critical", status=3)


def test_a_skipped_optional_check_does_not_earn_silence(perfreport):
    perfreport.write("r.conf", temperature_config(check="when = fan > 1\noptional = yes"))
    write_temperatures(perfreport, 0, a=50)
    assert run_night(perfreport, 0)["verdict"] == "Nothing found in what could be checked"
