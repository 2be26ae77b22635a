"""Other branches, overlapping exports, and periods without runs."""
import json
import socket

import pytest

from plugins.hfbench.bench_records import NOW, noisy, record, series


def write(perfreport, records, name="b.jsonl"):
    perfreport.write(name, "".join(json.dumps(item) + "\n" for item in records))
    return name


def rules(perfreport, *arguments):
    return [(row["id"], row["severity"]) for row in perfreport.dump("findings", *arguments, *NOW)]


def on_branches(*stretches, key="branch", **fields):
    """A run for each of the `count` in (branch, latency, count)."""
    runs = [(branch, value) for branch, value, count in stretches for _ in range(count)]
    return [record(55 + number, latency=value, **{key: branch}, **fields)
            for number, (branch, value) in enumerate(runs)]


def as_pytest(records, node):
    return [{"machine_info": {"node": node, "python_implementation": "CPython"},
             "datetime": item["timestamp"],
             "commit_info": {"id": item["commit_sha"], "branch": item["branch"]},
             "benchmarks": [{"fullname": "t[1]", "stats": {"median": item["latency"]}}]}
            for item in records]


FAILS = [("regression", "critical")]


@pytest.mark.parametrize("between, last, expected", [(10.45, 10.9, FAILS), (7, 10, [])])
def test_other_branches_stay_out_of_the_baseline(perfreport, between, last, expected):
    records = on_branches(("main", 10, 5), ("topic", between, 5), ("main", last, 1))
    assert rules(perfreport, write(perfreport, records)) == expected


def test_pull_requests_alone_are_their_own_baseline(perfreport):
    records = on_branches(("a", 10, 2), ("b", 13, 1), pr_number=7)
    assert rules(perfreport, write(perfreport, records)) == FAILS


@pytest.mark.parametrize("key, main, others", [
    ("git_branch", "main", 9), ("branch", "dev", 9), ("branch", "nightly", 2)])
def test_a_later_branch_hides_no_regression(perfreport, key, main, others):
    records = on_branches((main, 10, 5), (main, 13, 1), ("topic", 10, others), key=key)
    assert rules(perfreport, write(perfreport, records)) == FAILS


@pytest.mark.parametrize("first, second", [("release-1.9", "release-1.10"), (None, "nightly"),
                                           ("main", "(detached head)")])
def test_a_branch_that_succeeds_another_is_still_gated(perfreport, first, second):
    records = on_branches((first, 10, 6), (second, 13, 1))
    assert rules(perfreport, write(perfreport, records)) == FAILS


def test_pytest_benchmark_names_its_branch(perfreport):
    records = on_branches(("main", 1, 6), ("main", 2, 1), ("topic", 1, 1))
    path = write(perfreport, as_pytest(records, "elsewhere"))
    assert rules(perfreport, path) == FAILS
    (row,) = perfreport.dump("findings", path)
    accept = row["advice"].split("accept = ")[1].split("”")[0]
    assert rules(perfreport, path, "--accept", accept) == []


@pytest.mark.parametrize("stretches", [
    [("main", 1, 6), ("topic", 2, 1)], [("main", 1, 6), ("topic", 1.1, 3)],
    [("main", 1, 1), ("topic", 1, 5), ("topic", 2, 1)]])
@pytest.mark.parametrize("node, name, severity", [
    ("elsewhere", "b.jsonl", "info"), (socket.gethostname(), "b.jsonl", "warning"),
    ("elsewhere", ".benchmarks/b.jsonl", "warning")], ids=["other", "host", "saved"])
def test_a_slower_branch_is_shown_and_warns_whoever_ran_it(perfreport, stretches, node, name,
                                                           severity):
    write(perfreport, as_pytest(on_branches(*stretches), node), name)
    assert rules(perfreport, name.split("/")[0]) == [("not-gated", severity)]


def test_a_branch_within_the_noise_is_no_news(perfreport):
    records = on_branches(("main", 1, 6), ("topic", 1.01, 3), ("topic", 1.1, 1))
    assert rules(perfreport, write(perfreport, as_pytest(records, socket.gethostname()))) == []


def test_a_run_in_overlapping_exports_counts_once(perfreport):
    records = series(noisy((20, 9)))
    write(perfreport, records[:6], "in/january.jsonl")
    write(perfreport, records[3:], "in/export.jsonl")
    write(perfreport, records[4:5], "in/one.json")
    assert len(perfreport.dump("runs", "in", *NOW)) == 9
    assert len(perfreport.dump("runs", write(perfreport, records[:6] + records[3:]), *NOW)) == 9


def test_runs_that_only_look_alike_all_count(perfreport):
    write(perfreport, [record(0), record(0), record(1, timestamp=None)], "in/a.jsonl")
    write(perfreport, [record(0, latency=20.1), record(0, hostname="n2"),
                       record(1, timestamp=None)], "in/b.jsonl")
    for number in range(3):
        write(perfreport, [record(2)], f"in/approved_{number}.json")
    assert len(perfreport.dump("runs", "in", *NOW)) == 9


@pytest.mark.parametrize("records", [series(noisy((20, 20), (23, 5))),
                                     [record(0), record(1, comparison_status="INFRA_ERROR")]])
def test_a_period_without_runs_lowers_no_severity(perfreport, records):
    found = rules(perfreport, write(perfreport, records), "--period", "24h")
    assert [severity for _, severity in found].count("critical") == 1


def test_a_benchmark_that_was_removed_long_ago_fails_nothing(perfreport):
    gone = [record(-200, model_id="gone"), record(-199, model_id="gone", latency=30)]
    assert rules(perfreport, write(perfreport, [*gone, record(75)])) == []
