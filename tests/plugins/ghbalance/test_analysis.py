"""Figures, plans, findings and exports, on inputs small enough to work out by hand."""
import csv
import json
import random
import re

import numpy
import pytest

from plugins.ghbalance.made_up import failure, log, retry, stamp, timeout, timing
from harness import pdf_text

# Greedy gives 700 s for two shards; 300 + 300 beside 200 + 200 + 200 gives 600 s.
UNEVEN = [{"a.py": 300, "b.py": 300, "c.py": 200}, {"d.py": 200, "e.py": 200}]


def write_run(ghbalance, number, shards, extra=(), first_shard=0):
    for shard, tests in enumerate(shards, first_shard):
        lines = [timing(test, seconds) for test, seconds in tests.items()]
        ghbalance.write(f"logs/{number}/unit ({shard}).txt",
                        log(*lines, *(extra if shard == first_shard else ()), hours=number))


def figures(row, *names):
    return [float(row[name]) for name in names]


def test_a_test_s_figures(ghbalance):
    times = [random.Random(seed).randrange(200, 260) for seed in range(20)]
    for number, seconds in enumerate(times):
        write_run(ghbalance, 100 - number, [{"a.py": seconds}])
    times.reverse()
    [row] = ghbalance.dump("tests", "logs")
    p10, median, p90 = numpy.percentile(times, [10, 50, 90])
    assert figures(row, "median", "p90", "spread", "trend", "suggested") == pytest.approx([
        median, p90, (p90 - p10) / median, numpy.median(times[10:]) / numpy.median(times[:10]) - 1,
        round(numpy.percentile(times[-15:], 90))])
    assert row["verdict"] == "too low"


def test_rates_count_runs_not_attempts(ghbalance):
    runs = [[timing("a.py", 9), retry("a.py"), timing("a.py", 10)], [timeout("a.py", 60)],
            [timing("a.py", 1), retry("a.py"), timing("a.py", 1), failure("a.py")],
            [timing("a.py", 20)]]
    for number, lines in enumerate(runs):
        write_run(ghbalance, number, [{}], lines)
    for table in "tests", "suites":
        [row] = ghbalance.dump(table, "logs")
        assert figures(row, "runs", "retry_rate", "timeout_rate", "failure_rate") == [
            4, 0.5, 0.25, 0.25]
    found = ghbalance.findings("logs")
    assert found["timeout:unit:a.py"]["message"] == (
        "a.py in unit timed out in 1 of 4 runs. It has passed once since.")
    assert "2 of 4 runs" in found["retries:unit:a.py"]["message"]
    assert "needs 19 s" in found["overestimates:unit:a.py"]["message"]


def test_suites_are_not_pooled(ghbalance):
    ghbalance.write("logs/fast.txt", log(timing("a.py", 10)))
    ghbalance.write("logs/slow.txt", log(timing("a.py", 90)))
    assert [(row["suite"], row["median"]) for row in ghbalance.dump("tests", "logs")] == [
        ("fast", "10"), ("slow", "90")]


def test_the_plan_and_its_exports(ghbalance):
    write_run(ghbalance, 1, UNEVEN, first_shard=1)
    [suite] = ghbalance.dump("suites", "logs")
    assert figures(suite, "wait", "idle", "current", "planned", "saving", "one_fewer",
                   "one_more") == [200, 400, 800, 600, 200, 1200, 500]
    assert "saving 3 min 20 s" in ghbalance.findings("logs")["imbalance:unit"]["message"]
    exports = ("--plan-output", "plan.json", "--durations-output", ".test_durations")
    ghbalance.dump("plan", "logs", *exports)
    assert not (ghbalance.folder / "plan.json").exists()
    ghbalance.run("logs", "-f", "md", *exports)
    plan = json.loads((ghbalance.folder / "plan.json").read_text())
    assert plan["version"] == 1 and plan["suites"][0]["shards"] == [
        {"shard": 1, "seconds": 600, "tests": ["a.py", "b.py"]},
        {"shard": 2, "seconds": 600, "tests": ["c.py", "d.py", "e.py"]}]
    assert json.loads((ghbalance.folder / ".test_durations").read_text()) == UNEVEN[0] | UNEVEN[1]


@pytest.mark.parametrize("count, loads", [
    (1, ["1200", ""]), (4, ["300", "300", "400", "200"]),
    (6, ["300", "300", "200", "200", "200", "0"])])
def test_another_number_of_shards(ghbalance, count, loads):
    write_run(ghbalance, 1, UNEVEN)
    assert [row["planned"] for row in ghbalance.dump("shards", "logs", "--shards", count)] == loads


def test_nothing_moves_in_a_suite_that_is_even(ghbalance):
    write_run(ghbalance, 1, [{"a.py": 1, "b.py": 99}, {"c.py": 100}])
    assert all(row["shard"] == row["current_shard"] for row in ghbalance.dump("plan", "logs"))
    assert {"long-pole:unit", "overestimates:unit:a.py"} == ghbalance.findings("logs").keys()


def test_the_plan_follows_the_newest_whole_run(ghbalance):
    write_run(ghbalance, 1, [UNEVEN[0] | {"removed.py": 50}, UNEVEN[1]])
    write_run(ghbalance, 2, UNEVEN)
    write_run(ghbalance, 3, [{"a.py": 300, "b.py": 1}, UNEVEN[1]], [failure("b.py")])
    write_run(ghbalance, 4, [{"a.py": 300}, {"d.py": 200}])
    plan = {row["test"]: int(row["seconds"]) for row in ghbalance.dump("plan", "logs")}
    assert plan == UNEVEN[0] | UNEVEN[1]


def test_a_matrix_of_versions_is_not_shards(ghbalance):
    write_run(ghbalance, 1, [UNEVEN[0], UNEVEN[0]], first_shard=18)
    assert ghbalance.dump("plan", "logs") == []
    assert len(ghbalance.dump("plan", "logs", "--shards", 2)) == 3


def test_only_a_lasting_rise_is_a_slowdown(ghbalance, github):
    noise = random.Random(6)
    for number in range(36):
        levels = {"slower.py": 100 + 50 * (number >= 20), "faster.py": 100 - 50 * (number >= 20),
                  "spike.py": 100 + 400 * (number == 20), "steady.py": 100,
                  "mended.py": 100 + 80 * (12 <= number < 24)}
        github.add_run(number, {"unit": [timing(test, level + noise.randrange(5))
                                         for test, level in levels.items()]})
    [(name, finding)] = [item for item in ghbalance.findings().items() if "slower:" in item[0]]
    assert name == "slower:unit:slower.py"
    assert f"between {19:08x} and {20:08x}" in finding["advice"]
    assert finding["url"].endswith("/runs/20/job/0")
    assert {row["test"] for row in ghbalance.dump("changes")} == {
        "slower.py", "faster.py", "mended.py"}


def test_a_long_queue_and_logs_without_timings(ghbalance, github):
    github.add_job(github.add_run(1), "unit", [timing("a.py", 100)], created_at=stamp(0))
    assert ghbalance.findings()["queue:unit"]["severity"] == "warning"
    assert "no-timings" in ghbalance.findings("--timing-pattern", "(?<test>x)(?<elapsed>1)")


def test_the_default_report(ghbalance, github):
    for number in 1, 25:
        github.add_run(number, {f"unit ({shard})": [timing(*test) for test in tests.items()]
                                for shard, tests in enumerate(UNEVEN)})
    ghbalance.run("--name", "r", "-f", "pdf,html")
    text = pdf_text(ghbalance.folder / "r.pdf")
    assert "3 min 20 s" in text.split("\f")[0]
    for title in "Test time of each shard", "Estimates to change", "Jobs, day by day":
        assert title in text
    assert "/actions/runs/25/job/0" in (ghbalance.folder / "r.html").read_text()


def test_the_script_s_files_without_its_faults(ghbalance, github):
    for number in 1, 2:
        github.add_run(number, {"unit": [timing("tie.py", 250), timing("over.py", 40, 900.5),
                                         timing("zero.py", 4, 0), timeout("hangs.py", 60)]},
                       head_commit=None, pull_requests=[{"number": 70 + number}])
    summary = ghbalance.write("summary.md", "Earlier text")
    result = ghbalance.run("-f", "json", "--output", "old", env={"GITHUB_STEP_SUMMARY": summary})
    rows = json.loads((ghbalance.folder / "old").read_text())["test_balance_table"]
    assert [(row["test_name"], row["max_gap"], row["total_runs"]) for row in rows] == [
        ("tie.py", 150, 2), ("zero.py", 4, 2), ("over.py", -860.5, 2)]
    for row in rows:
        info = row["max_gap_run_info"]
        assert (info["run_number"], info["pr_number"], info["author"]) == (2, 72, "Unknown")
    assert (ghbalance.folder / "old.csv").read_bytes().count(b"\r\n") == 4
    assert summary.read_text().startswith("Earlier text\n# ")
    assert "**over.py**: Current max elapsed: 40s, suggested estimated: 90s" in summary.read_text()
    for text in result.stdout, summary.read_text():
        assert "hangs.py: of 2 runs, 2 timed out" in text


def test_the_script_s_tables_stop_but_its_counts_do_not(ghbalance):
    write_run(ghbalance, 1, [{f"t{n}.py": 200 + 4 * n for n in range(60)}])
    ghbalance.run("logs", "-f", "json", "--output", "old.json", "--step-summary", "summary.md")
    report = json.loads((ghbalance.folder / "old.json").read_text())
    assert list(report["summary"].values())[:3] == [60, 59, 9]
    assert len(report["test_balance_table"]) == 50
    assert (ghbalance.folder / "summary.md").read_text().count("`") == 2 * 30


def test_names_stay_text_in_the_script_s_files(ghbalance, github):
    name = "=1+1|`<b>\"é\a"
    run = github.add_run(1)
    github.add_job(run, "@job|<i>\x1b[2J", [timing(name, 1)], html_url="https://x.example/) <b>")
    result = ghbalance.run("-f", "json", "--output", "old.json", "--step-summary", "summary.md")
    assert "\x1b" not in result.stdout and "\a" not in result.stdout
    report = json.loads((ghbalance.folder / "old.json").read_text())
    assert report["test_balance_table"][0]["test_name"] == name
    [row] = csv.DictReader((ghbalance.folder / "old.csv").read_text().splitlines())
    assert row["Test Name"][0] != "=" and row["Job Name"][0] != "@"
    summary = (ghbalance.folder / "summary.md").read_text()
    [line] = [line for line in summary.splitlines() if line.startswith("| 1 ")]
    assert "<" not in summary and len(re.findall(r"(?<!\\)\|", line)) == 9
