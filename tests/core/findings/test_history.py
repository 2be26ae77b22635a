"""history = DIR."""
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import FIXTURES
from nights import night, run_night, standing, temperature_config, write_temperatures

TILE = "[tile peak]\nfrom = t.rows\nvalue = max(temp)\nbetter = lower\n"


@pytest.fixture
def tonight(perfreport):
    """Each night has only its own log, as if the earlier ones had been deleted."""
    perfreport.write("r.conf", temperature_config(TILE.replace("max", "mean")))

    def run(number, *arguments, status=0, **hosts):
        write_temperatures(perfreport, number, **hosts)
        return run_night(perfreport, number, *arguments, status=status)
    return run


def entries(perfreport):
    return sorted(perfreport.folder.glob("history/run-*.jsonl"))


def test_since_trends_and_the_table_outlive_the_logs(perfreport, tonight):
    for number in (0, 1, 2, 3, 4, 5, 6, 8, 9):
        report = tonight(number, a=81 + number)
    assert report["findings"][0]["since"] == night(0, -1)
    tile, = report["tiles"]
    assert tile["trend"] == [83, 84, 85, 86, 87, None, 89, 90]
    assert (tile["previous"], tile["verdict"]) == (89, "worse")
    with (perfreport.folder / "r.conf").open("a") as config:
        config.write("[chart past]\nfrom = history\nfilter = figure == 'peak'\ny = value\n"
                     "[table all]\nfrom = history\n")
    table, = (table for table in tonight(9, a=90)["tables"] if table["name"] == "all")
    assert [row[3] for row in table["rows"]] == [81, 82, 83, 84, 85, 86, 87, 89, 90]
    assert len(perfreport.dump("history", "-c", "r.conf", "--now", night(10))) == 9
    perfreport.run("-c", "r.conf", "--now", night(9), "-f", "md", "--name", "r")
    assert "since Sun 1 Mar (9 days)" in (perfreport.folder / "r.md").read_text()


def test_a_repeated_run_replaces_itself(perfreport, tonight):
    tonight(0, a=50)
    assert standing(tonight(1, a=90)) == standing(tonight(1, a=90)) == {"hot a": "new"}
    assert standing(tonight(1, a=50)) == standing(tonight(2, a=50)) == {}
    assert len(entries(perfreport)) == 3


def test_runs_without_now_follow_each_other(perfreport):
    perfreport.write("r.conf", temperature_config(period="all"))
    write_temperatures(perfreport, 0, a=90)
    for _ in range(3):
        perfreport.run("-c", "r.conf", "-f", "json")
    assert len(entries(perfreport)) == 3


def test_a_run_filled_in_later_takes_its_place(tonight):
    tonight(0, a=50, b=90, c=50)
    tonight(2, a=90, b=90, c=50)
    tonight(3, a=90, b=90, c=50)
    assert standing(tonight(1, a=90, b=50, c=90)) == {
        "hot a": "new", "hot b": "recovered", "hot c": "new"}
    report = tonight(4, a=90, b=90, c=50)
    assert {finding["about"]["host"]: finding["since"] for finding in report["findings"]} == {
        "a": night(1, -1), "b": night(2, -1)}


def test_what_a_filled_in_run_found_survives_a_silent_night(perfreport, tonight):
    tonight(0, a=50)
    run_night(perfreport, 2)
    tonight(1, a=90)
    assert standing(run_night(perfreport, 3), "hot") == {"hot a": "unchecked"}


def test_runs_at_once_lose_nothing(perfreport):
    perfreport.write("r.conf", temperature_config())
    perfreport.write("t.csv", "time,host,temp\n" + "".join(
        f"{night(number, -1)},a,90\n" for number in range(9)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: perfreport.run(
            "-c", "r.conf", "--now", night(number), "-f", "json", "--name", "{date}"), range(8)))
    assert (perfreport.folder / "history/index.html").read_text().count(".json\"") == 8
    assert run_night(perfreport, 8)["findings"][0]["since"] == night(0, -1)


def test_the_history_is_bounded_and_removes_only_its_own_files(perfreport, tonight):
    notes = perfreport.write("history/notes.json", "{}")
    for number in range(5):
        report = tonight(number, "--history-runs", 2, a=90)
    assert len(entries(perfreport)) == 2 and notes.exists()
    assert report["findings"][0]["since"] == night(0, -1)


def test_the_index_links_to_the_reports_that_still_exist(perfreport):
    perfreport.write("r.conf", temperature_config())
    for number, name in enumerate(["a #1", "same", "same"]):
        write_temperatures(perfreport, number, a=70 + 10 * number)
        perfreport.run("-c", "r.conf", "--now", night(number), "-f", "md", "-o", "out",
                       "--name", name, "--title", "<b>")
    page = (perfreport.folder / "history/index.html").read_text()
    assert "<b>" not in page
    rows = re.findall(r'class="verdict[^>]*>(.*?)</td><td>(?:<a href="(.*?)")?', page)
    assert rows == [("1 warning", "../out/same.md"), ("Nothing needs attention", ""),
                    ("Nothing needs attention", "../out/a%20%231.md")]


@pytest.mark.parametrize("damage", [
    lambda text: text[:40], lambda text: text[:-40],
    lambda text: text.replace('"format_version": 1', '"format_version": 99')])
def test_a_damaged_last_entry_is_a_finding_and_no_recovery(perfreport, tonight, damage):
    tonight(0, a=90, b=50)
    tonight(1, a=90, b=90)
    last = entries(perfreport)[-1]
    last.write_text(damage(last.read_text()))
    assert standing(tonight(2, b=50)) == {"hot a": "unchecked", "memory-unreadable": "new"}


def test_a_history_that_cannot_be_written_does_not_cost_the_report(perfreport, tonight):
    perfreport.write("history", "a file")
    assert tonight(0, a=90, status=3)["findings"]


@pytest.mark.parametrize("stored", ["report-version-1.json", "history-version-1"])
def test_what_earlier_versions_stored_is_followed(perfreport, stored):
    """Both hold the findings of the check `slow` for the hosts b and c."""
    (perfreport.folder / "history").mkdir()
    for path in [FIXTURES / stored] if stored.endswith("json") else (FIXTURES / stored).iterdir():
        shutil.copy(path, perfreport.folder / "history")
    perfreport.write("r.conf", "[report]\nhistory = history\n[source hosts]\nplugin = table\n"
                               "path = h.csv\nreport = none\n[check slow]\nwhen = ms > 100\n")
    perfreport.write("h.csv", "host,ms\na,50\nb,150\n")
    found = [(f["subject"], f["status"]) for f in run_night(perfreport, 400)["findings"]]
    assert sorted(found) == [("c", "unchecked"), ("slow", "ongoing")]
    perfreport.write("h.csv", "host,ms\nb,50\nc,50\n")
    assert [f["status"] for f in run_night(perfreport, 401)["findings"]] == ["recovered"] * 2


def test_a_night_on_which_every_source_fails_is_reported_and_remembered(perfreport, tonight):
    tonight(0, a=90)
    (perfreport.folder / "t.csv").unlink()
    report = run_night(perfreport, 1, "--fail-on", "critical", status=1)
    assert standing(report) == {"source-failed t": "new", "hot a": "unchecked"}
    assert report["page_one"]["stories"][0]["headline"] == "The source t could not be read"
    assert standing(tonight(2, a=90)) == {"hot a": "ongoing"}
    assert len(entries(perfreport)) == 3


def test_a_config_whose_only_source_fails_has_a_report_and_a_bare_path_has_none(perfreport):
    perfreport.write("r.conf", "[source t]\nplugin = table\npath = missing.csv\n")
    assert "could not be read" in run_night(perfreport, 0, status=1)["page_one"]["opening"][1]
    perfreport.run("-p", "table", "missing.csv", "-o", "none", status=1)
    perfreport.run("-c", "r.conf", "--strict", "-o", "none", status=1)
    assert not (perfreport.folder / "none").exists()
