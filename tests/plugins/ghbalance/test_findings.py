"""Findings as facts, and from night to night."""
import json
import random
import re
import shutil

import pytest

from plugins.ghbalance.made_up import failure, log, stamp, timeout, timing

NIGHTLY = """[report]
name = r
formats = json
period = 10h
history = history
[source ci]
plugin = ghbalance
path = logs
"""


def write_runs(ghbalance, times, first=0):
    noise = random.Random(first)
    for number, seconds in enumerate(times, first):
        elapsed = round(seconds + noise.random(), 2)
        ghbalance.write(f"logs/{number}/unit.txt",
                        log(timing("a.py", elapsed, round(seconds)), hours=number))


def night(ghbalance, hours, extra=""):
    ghbalance.run("-c", ghbalance.write("r.conf", NIGHTLY + extra), "--now", stamp(hours))
    report = json.loads((ghbalance.folder / "r.json").read_text())
    return {finding["id"]: finding["status"] for finding in report["findings"]}


def test_every_failed_or_hung_test_is_a_finding(ghbalance):
    lines = [timeout(f"t{n}.py", 100 + n) for n in range(9)]
    ghbalance.write("logs/unit.txt", log(*lines, timing("a.py", 90), failure("a.py")))
    found = ghbalance.findings("logs")
    assert found.keys() == {"failure:unit:a.py", *(f"timeout:unit:t{n}.py" for n in range(9))}
    assert found["failure:unit:a.py"]["message"] == "a.py in unit failed in its only run."
    ghbalance.run("logs", "-f", "md", "--name", "r", "--fail-on", "warning", status=4)
    assert "9 tests of unit timed out" in (ghbalance.folder / "r.md").read_text()


def test_a_failure_fades_and_then_recovers(ghbalance):
    ghbalance.write("logs/0/unit.txt", log(timing("a.py", 100), failure("a.py")))
    assert night(ghbalance, 1) == {"failure": "new"}
    write_runs(ghbalance, [100] * 3, 1)
    assert ghbalance.findings("logs")["failure:unit:a.py"]["severity"] == "info"
    strict = ghbalance.findings("logs", "--mended-after", 4)
    assert strict["failure:unit:a.py"]["severity"] == "warning"
    assert night(ghbalance, 20)["failure"] == "unchecked"
    write_runs(ghbalance, [100], 21)
    assert night(ghbalance, 22)["failure"] == "recovered"


def test_a_slowdown_holds_until_it_is_mended(ghbalance):
    write_runs(ghbalance, [100] * 12 + [150] * 8)
    assert night(ghbalance, 20) == {"slower": "new"}
    write_runs(ghbalance, [150] * 20, 20)
    assert night(ghbalance, 40) == {"slower": "ongoing"}
    [row] = ghbalance.dump("slower_tests", "logs")
    assert [float(row["before"]), float(row["after"])] == pytest.approx([100.5, 150.5], abs=0.5)
    shutil.rmtree(ghbalance.folder / "logs")
    write_runs(ghbalance, [150] * 10, 40)
    assert night(ghbalance, 50) == {"slower": "ongoing"}
    write_runs(ghbalance, [100] * 10, 50)
    assert night(ghbalance, 60) == {"slower": "recovered"}


@pytest.mark.parametrize("option, holds", [
    (("--accept", "2026-03-02"), False), (("--accept", "2026-03-02, a.*"), False),
    (("--accept", "2026-03-02, b.py"), True), (("--accept", "2026-03-01"), True),
    (("--min-slowdown", "1min"), False), (("--min-slowdown-percent", 60), False),
])
def test_a_slowdown_can_be_accepted_or_too_small(ghbalance, option, holds):
    write_runs(ghbalance, [100] * 12 + [150] * 8)
    assert ("slower:unit:a.py" in ghbalance.findings("logs", *option)) == holds


def test_creep_is_a_rule_of_its_own(ghbalance):
    write_runs(ghbalance, [100 + number for number in range(40)])
    assert ghbalance.findings("logs").keys() == {"creep:unit:a.py"}


def test_a_job_that_fails_without_a_failed_test(ghbalance, github):
    run = github.add_run(1)
    github.add_job(run, "unit", [timing("a.py", 100)], conclusion="timed_out")
    github.add_job(run, "lint", ["no tests here"], conclusion="failure")
    assert ghbalance.findings().keys() == {"job-failure:unit"}


def test_an_unreadable_report_fails_the_gate(ghbalance):
    ghbalance.write("logs/cut.xml", '<testsuite><testcase name="cut" time="1"/>')
    write_runs(ghbalance, [100])
    ghbalance.run("logs", "-f", "json", "--fail-on", "critical", status=4)


def test_quiet_unless_the_script_s_lines_are_asked_for(ghbalance):
    write_runs(ghbalance, [100])
    quiet = ("logs", "-q", "-f", "json", "--output", "old.json")
    assert ghbalance.run(*quiet).stdout == ""
    assert "Total tests analyzed: 1" in ghbalance.run(*quiet, "--script-lines", "yes").stdout


def test_a_story_links_to_a_table_that_holds_only_its_row(ghbalance):
    write_runs(ghbalance, [100] * 12 + [150] * 8)
    ghbalance.run("logs", "-f", "html", "--name", "r")
    page = (ghbalance.folder / "r.html").read_text()
    targets = re.findall(r'href="#([\w-]*slowdowns)"', page)
    assert targets and all(f'id="{target}"' in page for target in targets)
