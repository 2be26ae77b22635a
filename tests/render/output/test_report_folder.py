"""What a run leaves in NAME/, and how its files reach the disk."""
import json
import os
import shutil
import subprocess

import pytest

from harness import FIXTURES, PROGRAM, SANITIZED, environment

CONFIG = """[report]
formats = svg, csv
[source a]
plugin = table
path = ${FILE}
report = none
[source b]
plugin = table
path = mon.csv
report = none
[tile n]
from = b.rows
value = count()
[chart c]
from = a.rows
type = bar
x = host
y = heat
split = host
"""


@pytest.fixture
def run(perfreport):
    perfreport.write("r.conf", CONFIG)
    perfreport.write("mon.csv", "host,heat\nh1,1\nh2,2\nh3,3\n")
    perfreport.write("tue.csv", "host,heat\nh1,1\n")

    def listing(name, *arguments, status=0):
        perfreport.run("-c", "r.conf", "-D", f"FILE={name}", *arguments, status=status)
        return set(os.listdir(perfreport.folder / "r"))
    return listing


def test_the_folder_holds_this_runs_files_only(run):
    assert {"c-h1.svg", "c-h2.svg", "a.rows.csv"} <= run("mon.csv")
    assert {name for name in run("tue.csv") if name.endswith(".svg")} == {"c-h1.svg"}
    assert not any(name.startswith(("a.", "c-")) for name in run("missing.csv", status=3))


def test_nothing_of_anybody_elses_is_removed(run, perfreport):
    run("mon.csv")
    perfreport.write("r/notes.csv", "mine\n")
    edited = perfreport.folder / "r/c-h2.svg"
    edited.write_text(edited.read_text().replace("<svg", "<SVG"))
    left = run("tue.csv")
    assert {"notes.csv", "c-h2.svg"} <= left and "c-h3.svg" not in left
    assert "a.rows.csv" in run("r/a.rows.csv", "-f", "json")


def test_a_failed_run_removes_nothing(run):
    assert run("mon.csv") == run("missing.csv", "--strict", status=1)


def test_a_list_reaches_no_file_outside_its_report(run, perfreport):
    run("mon.csv")
    stored = perfreport.folder / ".r.perfreport"
    document = json.loads(stored.read_text())
    entry = next(file for file in document["files"] if file["suffix"] == "/c-h2.svg")
    entry["suffix"] = "/../kept.svg"
    shutil.copy(perfreport.folder / "r/c-h2.svg", perfreport.folder / "kept.svg")
    stored.write_text(json.dumps(document))
    run("tue.csv")
    assert (perfreport.folder / "kept.svg").exists()


def test_a_list_of_version_1_is_understood(run, perfreport):
    shutil.copy(FIXTURES / "file-list-version-1.json", perfreport.folder / ".r.perfreport")
    perfreport.write("r/old.csv", "123456789")  # CRC-32's published check value is 0xCBF43926
    assert "old.csv" not in run("mon.csv")


@pytest.mark.skipif(SANITIZED, reason="the leak checker does not run under a tracer")
def test_every_file_is_synced_before_any_is_named(run, perfreport):
    subprocess.run(["strace", "-f", "-y", "-o", "calls", "-e", "trace=fsync,/^rename", PROGRAM,
                    "-j", "1", "-c", "r.conf", "-D", "FILE=tue.csv", "-f", "json,csv"], check=True,
                   cwd=perfreport.folder, env=environment(perfreport.folder))
    calls = [line for line in (perfreport.folder / "calls").read_text().splitlines() if "(" in line]
    renames = [number for number, call in enumerate(calls) if "rename" in call]
    assert len(renames) >= 3 and "fsync" in calls[-1]
    for number in renames:
        temporary = os.path.basename(calls[number].split('"')[1])
        assert any(temporary in call for call in calls[:renames[0]])
