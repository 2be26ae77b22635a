"""A report for each team holds all that is the team's, and nothing that is another's."""
import json
import re

import pytest

from harness import Perfreport, pdf_text
from made_up_cluster import Shape, write_cluster

NOW = ["--now", "2026-03-16T06:00:00Z"]
CLUSTER = """[report]
period = last week
name   = weekly
{report}
[source gpus]
path = gpu-jobs
[source jobs]
path = sacct.txt
{more}
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    perfreport = Perfreport(tmp_path_factory.mktemp("cluster"))
    return perfreport, write_cluster(perfreport.folder, Shape(seed=5, nodes=4, users=6))


def run(perfreport, out, report, more="", **options):
    perfreport.write("weekly.conf", CLUSTER.format(report=report, more=more))
    perfreport.run("-c", "weekly.conf", "-o", out, *NOW, **options)
    return perfreport.folder / out


def load(path):
    return json.loads(path.read_text())


def tile(report, label):
    return next(each["value"] for each in report["tiles"] if each["label"] == label)


def is_named(name, text):
    return re.search(rf"(?<![\w.]){name}(?!\w)", text) is not None


def test_no_format_holds_anything_of_another_account(cluster):
    perfreport, truth = cluster
    jobs = perfreport.dump("runs", "sacct.txt")
    perfreport.write("gpu-jobs/gpu-stats-481001.csv",
                     (perfreport.folder / "gpu-jobs/gpu-stats-481001.csv").read_text() + "1, 2\n")
    out = run(perfreport, "formats",
              "each = account\nhistory = formats/past\nformats = pdf, html, md, json, csv, prom",
              f"[mute known]\nabout = user={truth.idle_user}\nreason = {truth.idle_user} knows")
    for account in truth.held["account"]:
        paths = [*out.glob(f"weekly-{account}.*"), *out.glob(f"weekly-{account}/*"),
                 *out.glob(f"past/account-{account}/*")]
        assert {path.suffix for path in paths} >= {".pdf", ".html", ".md", ".json", ".csv", ".prom"}
        text = "\n".join(pdf_text(path) if path.suffix == ".pdf" else path.read_text()
                         for path in paths)
        others = {job[key] for job in jobs if job["account"] != account
                  for key in ("account", "user", "job")}
        assert [name for name in others if is_named(name, text)] == []
        assert all(user in text for user, own in truth.accounts.items() if own == account)


@pytest.mark.parametrize("kind", ["account", "user", "node"])
def test_each_report_has_its_own_hours_and_findings(cluster, kind):
    perfreport, truth = cluster
    out = run(perfreport, kind, f"each = {kind}\nformats = json")
    assert {path.stem for path in out.glob("*.json")} == {
        "weekly", *(f"weekly-{name}" for name in truth.held[kind])}
    for name, held in truth.held[kind].items():
        report = load(out / f"weekly-{name}.json")
        assert tile(report, "GPU-hours held") == pytest.approx(held)
        assert tile(report, "Idle GPU-hours") == pytest.approx(truth.idle[kind][name], rel=0.01)
        assert not any(is_named(other, json.dumps(report))
                       for other in truth.held[kind] if other != name)
        rules = {finding["id"] for finding in report["findings"]}
        if kind == "node":
            assert ("thermal-throttling" in rules) == (name == truth.hot_node)
        else:
            assert ("idle-gpus" in rules) == (
                name in (truth.idle_user, truth.accounts[truth.idle_user]))


def test_previous_is_the_teams_own(cluster):
    perfreport, truth = cluster
    for _ in range(2):
        out = run(perfreport, "again", "each = user\nformats = json\nprevious = again/weekly.json")
    for user in truth.held["user"]:
        found = load(out / f"weekly-{user}.json")["findings"]
        assert {finding["status"] for finding in found} <= {"ongoing"}
        assert {finding["about"].get("user", user) for finding in found} <= {user}


def test_a_failed_source_is_told_without_its_message(cluster):
    perfreport, _ = cluster
    out = run(perfreport, "failed", "each = account\nformats = json",
              "[source lost]\nplugin = table\npath = secret-project.csv", status=3)
    assert "secret-project" in (out / "weekly.json").read_text()
    text = (out / "weekly-vision.json").read_text()
    assert "source-failed" in text and "secret-project" not in text


def test_a_user_of_two_accounts_is_split_between_them(perfreport):
    perfreport.write("sacct.txt", "JobID|User|Account|Elapsed|AllocTRES\n"
                     "1|ann|a|10:00:00|gres/gpu=1\n2|ann|b|01:00:00|gres/gpu=2\n"
                     "3|bo|b|01:00:00|gres/gpu=4\n")
    perfreport.write("quota.csv", "user,terabytes\nann,111\nbo,222\n")
    perfreport.write("prices.csv", "thing,price\ndisk,333\n")
    perfreport.run("sacct.txt", "quota.csv", "prices.csv", "--each", "account", "-f", "json,md",
                   "--name", "r")
    assert [tile(load(perfreport.folder / f"r-{name}.json"), "GPU-hours held")
            for name in "ab"] == [10, 6]
    assert [[number for number in ("111", "222", "333")
             if number in (perfreport.folder / f"r-{name}.md").read_text()]
            for name in "ab"] == [[], ["222"]]


def test_any_table_with_any_names(perfreport):
    names = ["../up", "a/b", "a_b", ".", "ü" * 200]
    rows = "".join(f"{name},{place + day / 2}\n" for place, name in enumerate(names)
                   for day in (0, 2))
    perfreport.run("-", "--each", "team", "-f", "json", "-o", "out", "--name", "r", "-p", "table",
                   stdin=f"Team,cost\n{rows}".encode())
    reports = [load(path) for path in perfreport.folder.rglob("r-*.json")]
    assert {path.parent.name for path in perfreport.folder.rglob("*.json")} == {"out"}
    assert {report["title"]: tile(report, "Mean cost") for report in reports} == {
        f"r: {name}": place + 0.5 for place, name in enumerate(names)}


def test_a_check_is_judged_for_each_team(perfreport):
    perfreport.write("t.csv", "team,cost\nred,1\nred,2\nblue,9\n")
    perfreport.write("c.conf", "[report]\neach = team\nformats = json\n[source t]\npath = t.csv\n"
                     "[check dear]\naggregate = sum: sum(cost)\nwhen = sum > 5\nmessage = {sum}\n")
    perfreport.run("-c", "c.conf")
    assert [[found["message"] for found in load(perfreport.folder / f"c{end}.json")["findings"]]
            for end in ("", "-red", "-blue")] == [["12"], [], ["9"]]


def test_a_column_that_no_table_has(perfreport):
    result = perfreport.run(perfreport.write("t.csv", "a,b\n1,2\n"), "--each", "acount", "-f",
                            "json", status=3)
    assert "`each = acount` gives no report" in result.stderr


def test_a_shared_nodes_cost_is_not_each_teams(cluster):
    perfreport, truth = cluster
    out = run(perfreport, "shared", "each = account\nformats = json")

    def costs(name):
        return [story["cost"] for story in load(out / name)["page_one"]["stories"]
                if truth.hot_node in story["headline"]]
    assert costs("weekly.json")[0].endswith("GPU-hours at reduced speed")
    told = [path for path in out.glob("weekly-*.json") if costs(path.name)]
    assert told and all(costs(path.name) == [None] and "everyone on the node" in path.read_text()
                        for path in told)
