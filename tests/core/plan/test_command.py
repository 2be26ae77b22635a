"""`command` in a [source]."""
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAM, environment

NOW = ("--now", "2026-03-09T06:00:00Z")
ARGUMENTS = """#!/bin/sh
for word; do printf '%s\\0' "$word"; done > words
env > environment
echo ran >> runs
printf 'host,load\\na,1\\nb,2\\n'
"""
ROWS = [{"host": "a", "load": "1"}, {"host": "b", "load": "2"}]


def configure(perfreport, command, script=ARGUMENTS, source="plugin = table\n", more=""):
    perfreport.write("site/produce", script).chmod(0o755)
    perfreport.write("site/r.conf", f"[source s]\n{source}command = {command}\n{more}")
    return "-c", "site/r.conf", *NOW


def words(perfreport):
    return (perfreport.folder / "site/words").read_text().split("\0")[:-1]


@pytest.mark.parametrize("source", ["plugin = table\n", "", "isolate = yes\n",
                                    "isolate = no\ntimeout = 1min\n"])
def test_the_output_is_read_as_a_file_and_made_once(perfreport, source):
    assert perfreport.dump("rows", *configure(perfreport, "./produce", source=source)) == ROWS
    assert (perfreport.folder / "site/runs").read_text() == "ran\n"


def test_compressed_output_joins_the_paths(perfreport):
    perfreport.write("site/old.csv", "host,load\nz,9\n")
    config = configure(perfreport, "sh -c './produce | gzip'", more="path = old.csv\n")
    assert perfreport.dump("rows", *config)[-1]["host"] == "b"
    assert [row["host"] for row in perfreport.dump("rows", *config, "site/old.csv")] == ["z"]


def test_words_are_split_before_variables_are_replaced(perfreport):
    nasty = "a b'; touch \"x\" $(id) {now} | \\"
    command = ("./produce ${V} --v=${V} '${E}' \"a \\\" b\"c 'x|y' \\; * {print} $${HOME} \\\n"
               "    --format=ALL ${UNSET:-two words}")
    perfreport.dump("rows", *configure(perfreport, command), "-D", f"V={nasty}", "-D", "E=")
    assert words(perfreport) == [nasty, f"--v={nasty}", "", 'a " bc', "x|y", ";", "*", "{print}",
                                 "${HOME}", "--format=ALL", "two words"]


@pytest.mark.parametrize("source", ["plugin = table\n", ""])
def test_the_period_is_in_placeholders_and_the_environment(perfreport, source):
    config = configure(perfreport, "./produce {start} {end:%d %b} {previous_start:%s} {now}",
                       source=source, more="[report]\ntimezone = Europe/Berlin\nperiod = 1d\n")
    perfreport.dump("rows", *config, "--period", "last week")
    # date -d 2026-02-23T00:00:00+01:00 +%s
    assert words(perfreport) == ["2026-03-02T00:00:00", "09 Mar", "1771801200",
                                 "2026-03-09T07:00:00"]
    variables = (perfreport.folder / "site/environment").read_text().splitlines()
    assert {"PERFREPORT_START=2026-03-02T00:00:00+01:00", "PERFREPORT_TIMEZONE=Europe/Berlin",
            "PERFREPORT_END=2026-03-09T00:00:00+01:00"} <= set(variables)


@pytest.mark.parametrize("command, reason", [
    ("./produce | sort", "no shell"), ("./produce 2>/dev/null", "so > has no"),
    ("./produce && true", "no shell"), ("./produce 'a", "not closed"),
    ("./produce {start}", "needs a 'period'"), ("''", "names no program")])
def test_a_mistake_is_found_before_anything_runs(perfreport, command, reason):
    said = perfreport.run(*configure(perfreport, command), "--check", status=2).stderr
    assert "site/r.conf:3" in said and reason in said


@pytest.mark.parametrize("source", ["plugin = table\n", ""])
@pytest.mark.parametrize("ending, reason", [
    ("exit 1", "exited with status 1"), ("kill -KILL $$", "signal 9"), ("sleep 60", "timed out")])
def test_partial_output_fails_the_source_alone(perfreport, source, ending, reason):
    perfreport.write("site/good.csv", "a,b\n1,2\n")
    script = f"{ARGUMENTS}seq 30000 >&2\necho the database is down >&2\n{ending}\n"
    timeout = "timeout = 2s\n" if "sleep" in ending else ""
    config = configure(perfreport, "./produce", script, source,
                       f"{timeout}[source good]\npath = good.csv\n")
    perfreport.run(*config, "-f", "json", status=3)
    report = json.loads((perfreport.folder / "r.json").read_text())
    [failed] = [item for item in report["findings"] if item["id"] == "source-failed"]
    assert reason in failed["message"] and "30000 the database is down" in failed["message"]
    assert "load" not in json.dumps(report)


def test_a_missing_program_is_named(perfreport):
    said = perfreport.run(*configure(perfreport, "no-such-program"), status=1).stderr
    assert "cannot run no-such-program: No such file" in said


@pytest.mark.parametrize("source", ["plugin = table\n", ""])
def test_check_runs_nothing(perfreport, source):
    perfreport.run(*configure(perfreport, "./produce", source=source), "--check")
    assert not (perfreport.folder / "site/runs").exists()


def test_only_a_config_names_a_command(perfreport):
    perfreport.write("a.csv", "a,b\n1,2\n")
    assert "[source]" in perfreport.run("--command=touch ran", "a.csv", status=2).stderr
    assert not (perfreport.folder / "ran").exists()


@pytest.mark.parametrize("ending, status", [("exit 0", 0), ("exit 1", 3)])
def test_secrets_stay_out(perfreport, ending, status):
    perfreport.write("site/good.csv", "a,b\n1,2\n")
    script = f'{ARGUMENTS}echo "refused $2 and $SITE_TOKEN" >&2\n{ending}\n'
    config = configure(perfreport, "./produce literal-hunter1 --user=${LOGIN}", script,
                       more="[source good]\npath = good.csv\n")
    result = perfreport.run(*config, "-v", "-f", "json,md,html", "-o", "out", status=status,
                            env={"LOGIN": "me:hunter2", "SITE_TOKEN": "hunter3"})
    assert "refused --user=*** and ***" in result.stderr
    written = [path.read_text(errors="replace") for path in perfreport.folder.glob("out/r.*")]
    assert len(written) == 3 and not any("hunter" in text for text in [result.stderr, *written])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGKILL])
def test_nothing_that_it_started_outlives_the_run(perfreport, stop):
    script = (f"{ARGUMENTS}setsid sleep 300 &\necho $$ $! > started\nmv started pids\n"
              + ("wait\n" if stop else ""))
    run = subprocess.Popen([PROGRAM, *configure(perfreport, "./produce", script), "--dump", "rows"],
                           cwd=perfreport.folder, env=environment(perfreport.folder),
                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                           preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    pids = perfreport.folder / "site/pids"
    wait_until(pids.exists)
    if stop:
        os.kill(run.pid, stop)
    said = run.communicate(timeout=60)[1]
    assert stop or "left processes running" in said
    wait_until(lambda: not any(Path("/proc", pid).exists() for pid in pids.read_text().split()))


def test_output_that_was_still_being_written_is_not_used(perfreport):
    script = f"{ARGUMENTS}(echo c,3; sleep 300; echo d,4) &\n"
    result = perfreport.run(*configure(perfreport, "./produce", script), "--dump", "rows", status=1)
    assert "still writing" in result.stderr and "a,1" not in result.stdout
