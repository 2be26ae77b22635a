"""Real files, and the balance script's own output, against answers from other tools."""
import csv
import json
from collections import Counter, defaultdict

import pytest

from harness import ROOT

SGLANG = ("-c", ROOT / "configs" / "sglang.conf", "-f", "html", "-o", "out")
SCRIPT_CLOCK = "2025-12-13T00:00:00.123456Z"


def replay(github, samples, name):
    github.repository = "sgl-project/sglang"
    github.load(samples / "replay" / name)


def seconds_by(rows, key):
    totals = defaultdict(float)
    for row in rows:
        totals[row[key]] += float(row["elapsed"] or 0)
    return totals


def lines_from(text, first_marks):
    return [line for line in text.splitlines() if line.startswith(first_marks)]


@pytest.mark.parametrize("how", [("--repo", "sgl-project/sglang", "--limit", 1000, "-f", "html"),
                                 SGLANG])
def test_the_script_s_files_where_it_was_right(ghbalance, github, samples, how):
    replay(github, samples, "clean")
    theirs = samples / "replay" / "clean" / "script-output"
    result = ghbalance.run(*how, "--output", "test_balance_report.json", "--now", SCRIPT_CLOCK,
                           env={"GITHUB_STEP_SUMMARY": "summary.md", "TZ": "UTC"})
    for name in "test_balance_report.json", "test_balance_report.csv":
        assert (ghbalance.folder / name).read_bytes() == (theirs / name).read_bytes()
    table = (*"123456789", "Rank", "Total", "Tests with", "---")
    assert lines_from(result.stdout, table) == lines_from(
        (theirs / "stdout.txt").read_text(), table
    )
    figures = ("| ", "- **", "**Analysis")
    assert (lines_from((ghbalance.folder / "summary.md").read_text(), figures)
            == lines_from((theirs / "summary.md").read_text(), figures))


@pytest.mark.parametrize("name", ["clean", "traps", "zero-estimate", "null-commit"])
def test_the_true_answers(ghbalance, github, samples, expected, name):
    replay(github, samples, name)
    truth = expected["replay"][name]["passed_final_attempts_without_amd"]
    assert {row["filename"]: (int(row["total_runs"]), float(row["max_gap"]))
            for row in ghbalance.dump("balance", *SGLANG)} == {
        test: (figures["n"], figures["max_gap"]) for test, figures in truth.items()}
    tests = {row["test"]: row for row in ghbalance.dump("tests", *SGLANG)}
    for test, figures in truth.items():
        for figure in "median", "p90", "max":
            assert float(tests[test][figure]) == pytest.approx(figures[figure])


def test_every_attempt_among_the_traps(ghbalance, github, samples):
    replay(github, samples, "traps")
    with (samples / "replay" / "traps" / "observations.csv").open() as file:
        truth = [(row["job_name"], row["file"], row["elapsed"], row["result"])
                 for row in csv.DictReader(file) if "AMD" not in row["workflow"]]
    words = {"passed": "pass", "failed": "fail", "timed_out": "timeout"}
    assert truth == [(row["job"], row["test"], row["elapsed"],
                      "retried" if row["retried"] == "1" else words[row["outcome"]])
                     for row in ghbalance.dump("attempts", *SGLANG)]


def test_recorded_replies(ghbalance, github, samples, expected):
    def recorded(name, member):
        return json.loads((samples / "api" / name).read_text())[member]

    for runs, jobs in [
        ("runs-2021.json", "jobs-2021.json"),
        ("runs-2022-one.json", "jobs-2023.json"),
        ("runs-2022-forks.json", "jobs-2023.json"),
    ]:
        github.runs = recorded(runs, "workflow_runs")
        github.jobs = {run["id"]: recorded(jobs, "jobs") for run in github.runs}
        assert [(int(row["run"]), row["workflow"], row["event"], row["commit"][:8], row["job"],
                 float(row["duration"]), float(row["queue"]) if row["queue"] else None)
                for row in ghbalance.dump("jobs")] == [
            (run["id"], run["name"], run["event"], run["sha8"], job["name"], job["wall_s"],
             job["queue_s"])
            for run in expected["api"][runs]["items"] for job in expected["api"][jobs]["items"]]


def test_logs_with_a_pattern_of_one_s_own(ghbalance, samples, expected):
    pattern = r"(?<test>\S*) (?<outcome>PASSED|FAILED|SKIPPED) \[(?<elapsed>[0-9.]+)s\]"
    for name, truth in expected["logs"].items():
        if name.endswith(".txt"):
            rows = ghbalance.dump("attempts", samples / "logs" / name, "--timing-pattern", pattern)
            assert Counter(row["outcome"].upper() for row in rows) == truth["pattern_matches"]
            assert sum(float(row["elapsed"]) for row in rows) == pytest.approx(
                truth["pattern_seconds"])


def test_an_archive_s_text_counts_once(ghbalance, samples):
    rows = ghbalance.dump("attempts", samples / "logs" / "run-2021.zip", "--timing-pattern",
                          r"Current (?<test>runner) version: '(?<elapsed>\d+)")
    assert [(row["job"], row["elapsed"]) for row in rows] == [("build", "2")]


def test_junit(ghbalance, samples, expected):
    for name, truth in expected["junit"].items():
        rows = ghbalance.dump("attempts", samples / "junit" / name)
        outcomes = Counter(row["outcome"] for row in rows)
        classes = seconds_by(rows, "group")
        assert len(rows) == truth["testcases"], name
        assert len({row["test"] for row in rows}) == truth["distinct_names"]
        assert sum(row["elapsed"] == "" for row in rows) == truth["without_time"]
        assert outcomes["failed"] == truth["failure"] + truth["error"]
        assert outcomes["skipped"] == truth["skipped"]
        assert sum(classes.values()) == pytest.approx(truth["sum_s"])
        for group, seconds in truth["slowest_classes"]:
            assert classes[group] == pytest.approx(seconds)


def test_pytest_durations(ghbalance, samples, expected):
    rows = ghbalance.dump("attempts", samples / "pytest" / "durations.txt")
    assert seconds_by(rows, "test") == expected["pytest"]["durations.txt"]["seconds_per_test"]


def test_go(ghbalance, samples, expected):
    for name, truth in expected["go"].items():
        tests = ghbalance.dump("attempts", samples / "go" / name)
        parts = ghbalance.dump("parts", samples / "go" / name)
        subtests = [row for row in parts if row["level"] == "subtest"]
        assert len(tests) == truth["top_level_tests"]
        assert sum(seconds_by(tests, "test").values()) == pytest.approx(truth["top_level_sum_s"])
        assert Counter(row["outcome"][:4] for row in tests + subtests) == truth["tests"]
        assert {row["name"]: [row["outcome"][:4], float(row["elapsed"])]
                for row in parts if row["level"] == "package"} == truth["packages"]


def test_plans_for_real_suites(ghbalance, samples, expected):
    path = samples / "sglang" / "run-27758438303.csv"
    tables = {name: ghbalance.dump(name, path) for name in ("shards", "plan", "jobs", "suites")}
    for suite, truth in expected["sglang"].items():
        shards, plan, jobs, [summary] = ([row for row in rows if row["suite"] == suite]
                                         for rows in tables.values())
        loads = Counter()
        for row in plan:
            loads[row["shard"]] += int(row["seconds"])
        assert [int(row["current"]) for row in shards] == truth["observed_shard_s"]
        assert [int(row["duration"]) for row in jobs] == truth["job_wall_s"]
        assert (len(plan), len(loads), loads.total()) == (
            truth["files"], truth["shards"], truth["total_s"])
        assert max(loads.values()) == int(summary["planned"]) == truth["best_longest_shard_s"]
