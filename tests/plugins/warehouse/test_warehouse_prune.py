"""The retention tiers."""
import concurrent.futures
import datetime
import os

import pytest

from harness import fault
from warehouse_runs import small_run, snapshot

NOW = datetime.datetime(2026, 3, 2, 4, tzinfo=datetime.timezone.utc)
AT_NOW = ("--now", NOW.isoformat())


def days_ago(days):
    return NOW - datetime.timedelta(days)


def tiers(warehouse):
    rows = warehouse.query("SELECT run_id, tier FROM artifact_lineage_dim")
    return {row["run_id"]: row["tier"] for row in rows}


def test_prune_lists_first_and_then_applies_each_tier(warehouse):
    runs = {name: small_run(days_ago(days).date())
            for name, days in [("edge", 180), ("old", 181), ("ancient", 731)]}
    for name, files in runs.items():
        warehouse.ingest(name, files)
    for name, days in [("stale.prom", 31), ("fresh.prom", 29), ("notes.txt", 99)]:
        os.utime(warehouse.perfreport.write(f"wh/hot/{name}", ""), (0, days_ago(days).timestamp()))
    before = snapshot(warehouse.folder)
    listed = warehouse.run("prune", *AT_NOW).stdout
    assert snapshot(warehouse.folder) == before
    assert [line.split(":")[0] for line in listed.splitlines()[:-1]] == [
        "hot", "warm", "cold", "warm"]

    warehouse.run("prune", *AT_NOW, "--delete")
    assert sorted(os.listdir(warehouse.folder / "hot")) == ["fresh.prom", "notes.txt"]
    assert tiers(warehouse) == {"edge": "warm", "old": "cold", "ancient": "expired"}
    assert [path.parts[-3] for path in sorted(warehouse.folder.glob("raw/*/*/run.yaml"))] == [
        "edge", "old"]
    assert len(list(warehouse.folder.glob("curated/*_fact/*/*"))) == 4
    assert warehouse.run("verify").stderr == ""
    assert "Nothing is past" in warehouse.run("prune", *AT_NOW, "--delete").stdout
    assert "expired" in warehouse.ingest("ancient", runs["ancient"]).stdout

    warehouse.run("rebuild")
    assert tiers(warehouse) == {"edge": "warm", "old": "warm", "ancient": "expired"}
    assert warehouse.counts() == [2, 2, 2, 12, 3] and warehouse.run("verify").stderr == ""


def test_the_contract_sets_the_days_and_the_raw_tier(warehouse):
    path = warehouse.contract(("warm_days: 180", "warm_days: 40"), ("tier: cold", "tier: warm"))
    warehouse.ingest("a", small_run(days_ago(41).date()))
    assert "Nothing is past" in warehouse.run("prune", *AT_NOW).stdout
    assert "raw files of a" in warehouse.run("prune", *AT_NOW, "--contract", path).stdout


@pytest.mark.parametrize("at", [2, 3, 4])
def test_a_killed_prune_is_finished_by_a_repeat(warehouse, at):
    warehouse.ingest("a", small_run("2020-01-01"))
    warehouse.run("prune", *AT_NOW, "--delete", env=fault("rename", at, "kill -KILL $PPID"),
                  status=-9)
    assert "unfinished" in warehouse.run("verify").stderr
    warehouse.run("prune", *AT_NOW, "--delete")
    assert warehouse.counts() == [0, 0, 0, 0, 1] and warehouse.run("verify").stderr == ""
    assert not list(warehouse.folder.glob("raw/a/*/*"))


def test_old_files_do_not_age_a_run_that_its_metadata_does_not_date(warehouse):
    old = small_run("2020-01-01")
    warehouse.ingest("a", {"requests.csv": old["requests.csv"]}, *AT_NOW)
    assert "Nothing is past" in warehouse.run("prune", *AT_NOW, "--delete").stdout
    assert "raw files of a" in warehouse.run("prune", "--now", days_ago(-731).isoformat()).stdout


def test_a_held_run_is_spared_until_it_is_released(warehouse):
    warehouse.ingest("a", small_run("2020-01-01"))
    warehouse.run("hold", "a")
    assert "held: sparing a" in warehouse.run("prune", *AT_NOW, "--delete").stdout
    assert tiers(warehouse) == {"a": "warm"}
    assert "has no run 'b'" in warehouse.run("hold", "b", status=1).stderr
    warehouse.run("release", "a")
    warehouse.run("prune", *AT_NOW, "--delete")
    assert tiers(warehouse) == {"a": "expired"}


def test_what_prune_has_deleted_cannot_be_held(warehouse):
    warehouse.ingest("a", small_run("2020-01-01"))
    warehouse.perfreport.run("-p", "warehouse", "wh", "-f", "json")
    warehouse.run("release", "wh.json")
    warehouse.run("prune", *AT_NOW, "--delete")
    for name in ("a", "wh.json"):
        result = warehouse.run("hold", name, status=1)
        assert "the raw files of the run a are gone" in result.stderr and result.stdout == ""
        warehouse.run("release", name)


def test_prune_and_rebuild_take_turns(warehouse):
    for name in "abc":
        warehouse.ingest(name, small_run("2020-01-01"))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(lambda words: warehouse.run(*words), [["rebuild"], ["prune", "--delete"]]))
    assert set(tiers(warehouse).values()) == {"expired"} and warehouse.counts() == [0, 0, 0, 0, 3]
