"""Finding the plugin for a folder of very many files."""
import json

import pytest

LOG = ("timestamp, index, utilization.gpu [%]\n"
       "2026/03/02 08:00:00.000, 0, {use} %\n2026/03/02 08:00:05.000, 0, {use} %\n")


def sources(perfreport):
    perfreport.run("in", "-f", "json")
    report = json.loads((perfreport.folder / "in.json").read_text())
    return {source["plugin"]: source for source in report["sources"]}


def test_a_stranger_among_numbered_logs_is_named(perfreport):
    for job in range(300):
        perfreport.write(f"in/gpu/job{1000 + job}.csv", LOG.format(use=job % 100))
    perfreport.write("in/gpu/job1101.csv", "made up, and no log\n")
    perfreport.write("in/costs.csv", "team,cost\na,1\nb,2\n")
    found = sources(perfreport)
    assert {name: source["rows"] for name, source in found.items()} == {"gpustats": 598, "table": 2}
    assert "job1101.csv" in json.dumps(found["gpustats"]["remarks"])


def test_numbered_files_of_two_kinds_go_to_two_plugins(perfreport):
    for job in range(300):
        perfreport.write(f"in/job{1000 + job}.csv",
                         LOG.format(use=job % 100) if job < 200 else f"team,cost\na,{job}\n")
    assert {name: source["rows"] for name, source in sources(perfreport).items()} == {
        "gpustats": 400, "table": 100}


@pytest.mark.parametrize("fetch_comes_first", [True, False])
@pytest.mark.parametrize("plugin", ["plugin = table", ""])
def test_a_glob_has_the_files_that_a_command_added_before_its_turn(perfreport, fetch_comes_first,
                                                                   plugin):
    """A command runs at its source's turn, or before all sources if it must show its plugin."""
    for number in range(600):
        perfreport.write(f"in/node{number}.csv", LOG.format(use=number % 100))
    perfreport.write("new.csv", LOG.format(use=7))
    perfreport.write("fetch.sh", "cp new.csv in/node600.csv; echo a,b; echo 1,2\n")
    sections = [f"[source fetch]\n{plugin}\ncommand = sh fetch.sh\n",
                "[source logs]\npath = in/*.csv\n"]
    perfreport.write("r.conf", "".join(sections if fetch_comes_first else sections[::-1]))
    said = perfreport.run("-c", "r.conf", "-f", "json", "-o", ".").stderr
    assert f"from {601 if fetch_comes_first or not plugin else 600} files" in said
