"""Exports that share rows in any order, and files that only look as if they did. Made-up data."""
import json
import random

import pytest

OLD, NEW = "export-2026-03-10.csv", "export-2026-03-14.csv"


def costs(first, last):
    return [(f"2026-03-{day:02}", user, (day * 37 + len(user) * 59) % 101 + 0.25)
            for user in ("al", "bob") for day in range(first, last + 1)]


def table(rows, header="date,user,cost"):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def kept(perfreport):
    """The last column of the rows that are read from these files."""
    def read(files, *options):
        paths = [perfreport.write(name, content) for name, content in files.items()]
        rows = perfreport.dump("rows", "-p", "table", *paths, *options)
        return sorted(float([*row.values()][-1]) for row in rows)
    return read


def values(*parts):
    return sorted(row[-1] for part in parts for row in part)


@pytest.mark.parametrize("seed", range(6))
def test_exports_may_be_in_any_order(kept, seed):
    chance = random.Random(seed)
    files, days = {}, set()
    for number in range(4):
        first, last = sorted(chance.choices(range(1, 20), k=2))
        days.update(range(first, last + 1))
        rows = costs(first, last)
        chance.shuffle(rows)
        files[f"export{number}.csv"] = table(rows)
    assert kept(files) == values(*(costs(day, day) for day in days))


@pytest.mark.parametrize("names, last",
                         [((OLD, NEW), 14), ((OLD, NEW), 10), ((OLD, "export.csv"), 10)])
def test_the_later_export_revises_a_row(kept, perfreport, names, last):
    early = table(costs(1, 10)[:-1] + [("2026-03-10", "bob", 1.5)])
    later = costs(5 if last > 10 else 1, last)
    assert kept({names[1]: table(later), names[0]: early}) == values(costs(1, last))
    said = perfreport.run("--dump", "rows", *names).stderr
    assert "revise some of its rows (1 row skipped)" in said


def test_a_row_that_one_export_has_twice_counts_twice(kept):
    twice = costs(7, 7)
    assert kept({OLD: table(costs(1, 10) + twice), NEW: table(twice + costs(5, 14))}) == values(
        costs(1, 14), twice)


def test_a_cut_last_row_gives_way_to_the_whole_one(perfreport):
    def text(rows):
        return table([(day, cost, user) for day, user, cost in rows], "date,cost,user")
    perfreport.write(OLD, text(costs(1, 10))[:-2])
    perfreport.write(NEW, text(costs(5, 14)))
    assert [row["user"] for row in perfreport.dump("rows", OLD, NEW)].count("bob") == 14
    assert len(perfreport.dump("rows", OLD, NEW)) == 28


def test_shared_rows_without_a_time_count_once_too(kept):
    both, early, late = [("", "al", 1.0)], [("", "bob", 2.0)], [("", "bob", 3.0)]
    files = {OLD: table(costs(1, 10) + both + early), NEW: table(costs(5, 14) + both + late)}
    assert kept(files) == values(costs(1, 14), both, early, late)


def test_ranks_that_log_the_same_figures_all_count(perfreport):
    steps = "".join(json.dumps({"step": n, "loss": n * 37 % 101}) + "\n" for n in range(20))
    perfreport.write("rank0.jsonl", steps + '{"saved": "yes"}\n')
    perfreport.write("rank1.jsonl", steps)
    assert len(perfreport.dump("rows", "-p", "table", "rank0.jsonl", "rank1.jsonl")) == 41


def test_more_rows_than_fit_in_memory(perfreport):
    def text(seconds):
        return table([(1772400000 + n, n % 997) for n in seconds], "timestamp,v")
    perfreport.write("d/x.csv.1", text(range(150_000)))
    perfreport.write("d/x.csv", text(range(159_999, 9_999, -1)))
    config = perfreport.write("r.conf", "[source s]\nplugin = table\npath = d/*\nreport = none\n"
                              "[table t]\naggregate = n: count(), v: sum(v)\n")
    assert perfreport.dump("t", "-c", config) == [
        {"n": "160000", "v": str(sum(n % 997 for n in range(160_000)))}]


JOBS = [(101, 12.5), (102, 883.25), (103, 5.75)]


def capacity(spare):
    return [(f"2026-03-{day:02}", f"p{n}", gpus) for day in range(1, 8)
            for n, gpus in enumerate([64, 8, 32, 4, 128, 2, spare])]


def weekly(low_day):
    return [(f"2026-03-{day:02}", 4 if day == low_day else 8) for day in range(1, 8)]


@pytest.mark.parametrize("names, header, one, other", [
    # All jobs so far, or each day's use by jobs that run on?
    (("2026-03-14/jobs.csv", "2026-03-15/jobs.csv"), "job,cost", JOBS, [*JOBS, (104, 1.0)]),
    ((OLD, NEW), "order_id,cost", [(7, 100), (8, 200)], [(7, 100), (8, 200), (9, 300)]),
    # A revision, or two systems side by side?
    (("cluster-old.csv", "cluster-new.csv"), "date,partition,gpus", capacity(16), capacity(48)),
    (("db.csv", "db-backup.csv"), "date,gpus", weekly(2), weekly(5)),
    (("db.csv", "db-backup.csv"), "date,gpus", weekly(0)[:5], weekly(0)[2:]),
    # A rotated log, or two runs?
    (("x.csv.1", "x.csv"), "step,v", [(n, n) for n in range(8)], [(n, n) for n in range(4, 12)]),
])
def test_an_unproved_overlap_is_kept_and_named(kept, perfreport, names, header, one, other):
    files = {names[0]: table(one, header), names[1]: table(other, header)}
    assert kept(files) == values(one, other)
    said = perfreport.run("--dump", "rows", "-p", "table", *names).stderr
    assert "some of the same rows" in said and all(name in said for name in names)


def on_one_node(first, last):
    return [(f"2026-03-{day:02} 08:00", "n1", 24) for day in range(first, last + 1)]


def curve(steps):
    return [(n, n * 37 % 101) for n in range(steps)]


@pytest.mark.parametrize("names, header, one, other", [
    (("vision.csv", "speech.csv"), "time,node,hours", on_one_node(1, 7), on_one_node(4, 10)),
    (("team1.csv", "team2.csv"), "time,node,hours", on_one_node(1, 5), on_one_node(5, 9)),
    ((OLD, NEW), "epoch,accuracy", curve(10), curve(10)),
    ((OLD, NEW), "step,loss", curve(10), curve(20)),
    ((OLD, NEW), "step,memory_mb", [(n, 4096) for n in range(9)], [(n, 4096) for n in range(9)]),
])
def test_teams_of_one_node_and_nightly_runs_all_count(kept, perfreport, names, header, one, other):
    files = {names[0]: table(one, header), names[1]: table(other, header)}
    assert kept(files) == values(one, other)
    assert "warning" not in perfreport.run("--dump", "rows", "-p", "table", *names).stderr


def test_lines_may_have_a_time_that_the_pattern_leaves_out(kept):
    def lines(steps):
        return "".join(f"Mar 10 08:00:{n:02} step {n} took 5\n" for n in steps)
    files = {"app.log.1": lines(range(4)), "app.log": lines(range(2, 6))}
    assert kept(files, "--pattern", r"step (?<step>\d+)") == [*range(6)]


def test_a_job_that_has_ended_since_the_last_export(kept):
    jobs = [(f"2026-03-{day:02}", 100 + day, "DONE", day * 7 % 17 + 1.0) for day in range(1, 15)]
    early = [("2026-03-01", 101, "RUNNING", 2.0), *jobs[1:10]]
    header = "start,job_id,state,hours"
    files = {OLD: table(early, header), NEW: table(jobs[:1] + jobs[7:], header)}
    assert kept(files) == values(jobs)


def test_a_converted_copy_counts_once(kept, perfreport):
    path = perfreport.write("a.csv", table(costs(1, 14)))
    dumped = perfreport.run(path, "--dump", "rows").stdout
    records = "".join(json.dumps(dict(zip(("date", "user", "cost"), row))) + "\n"
                      for row in costs(1, 14))
    assert kept({"rows.csv": dumped, "a.csv": table(costs(1, 14))}) == values(costs(1, 14))
    assert kept({"x.jsonl": records, "x.old.csv": table(costs(3, 9))}) == values(costs(1, 14))


def sparse(busy_days):
    return [(f"2026-03-{day:02}", "al", float(day * (day in busy_days))) for day in range(1, 15)]


@pytest.mark.parametrize("names, header, one, other", [
    # Two hosts, and two accounts that are mostly idle.
    (("node1.csv", "node2.csv"), "date,user,cost", costs(1, 10), costs(5, 14)),
    (("export1.csv", "export2.csv"), "date,user,cost", sparse({2, 5}), sparse({3, 9})),
    # A day's purchases, and a second's requests, that are split between two files.
    ((OLD, NEW), "date,user,cost", [("2026-03-10", "al", 5.0)], [("2026-03-10", "al", 7.0)]),
    (("x.csv.1", "x.csv"), "time,status",
     [("2026-03-10 08:00:00", 404), ("2026-03-10 08:00:01", 200)],
     [("2026-03-10 08:00:01", 500), ("2026-03-10 08:00:01", 200)]),
    # Each day's use by job or by user, and each night's results of numbered jobs.
    ((OLD, NEW), "job,hours", [(101, 192), (102, 96), (103, 5)], [(101, 192), (102, 96), (104, 7)]),
    ((OLD, NEW), "user_id,hours", [(101, 24), (102, 48)], [(101, 24), (102, 48), (103, 7)]),
    ((OLD, NEW), "job,errors", [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]),
])
def test_rows_that_only_look_alike_all_count(kept, names, header, one, other):
    files = {names[0]: table(one, header), names[1]: table(other, header)}
    assert kept(files) == values(one, other)


def test_what_a_pattern_leaves_out_still_tells_lines_apart(kept):
    files = {"app.log.1": "2026-03-10T08:00:00 id=a took 5\n",
             "app.log": "2026-03-10T08:00:00 id=b took 5\n"}
    assert kept(files, "--pattern", r"(?<time>\S+) .* took (?<v>\d+)") == [5, 5]
