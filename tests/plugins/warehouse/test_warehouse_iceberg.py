"""The iceberg backend's commits. tests/services reads the tables back with pyiceberg and Trino."""
import json
import shutil
import signal

import pytest

from harness import fault
from warehouse_runs import RUN_TABLES, SMALL_RUN_COUNTS, Warehouse, small_run, snapshot

ICEBERG = ("backend: parquet_duckdb", "backend: iceberg")


@pytest.fixture
def warehouse(perfreport):
    warehouse = Warehouse(perfreport)
    warehouse.ingest("a", small_run(), "--contract", warehouse.contract(ICEBERG))
    return warehouse


def committed(warehouse):
    """The rows of each table, as its newest version states them."""
    counts = []
    for table in RUN_TABLES:
        folder = warehouse.folder / "iceberg" / table / "metadata"
        version = (folder / "version-hint.text").read_text()
        metadata = json.loads((folder / f"v{version}.metadata.json").read_text())
        counts.append(int(metadata["snapshots"][0]["summary"]["total-records"]))
    return counts


def test_an_ingest_commits_and_its_repeat_does_not(warehouse):
    before = snapshot(warehouse.folder)
    warehouse.ingest("a", small_run())
    assert snapshot(warehouse.folder) == before and committed(warehouse) == SMALL_RUN_COUNTS


def test_racing_ingests_all_reach_the_newest_version(warehouse):
    writers = [warehouse.start_ingest(name, "runs/a") for name in "bcde"]
    assert [writer.communicate()[1] for writer in writers] == [""] * 4
    assert committed(warehouse) == [5 * count for count in SMALL_RUN_COUNTS]
    warehouse.run("verify")


def test_a_killed_commit_is_named_and_finished(warehouse):
    behind = 0
    for runs, at in enumerate(range(11, 200, 4), 2):
        kill = fault("rename", at, "kill -KILL $PPID")
        status = warehouse.ingest(f"r{at}", small_run(), env=kill, status=None).returncode
        if status == 0:
            break
        assert status == -signal.SIGKILL and committed(warehouse)[0] == runs - 1
        behind += "is behind" in warehouse.run("verify", status=None).stderr
        warehouse.ingest(f"r{at}", small_run())
        assert committed(warehouse) == [runs * count for count in SMALL_RUN_COUNTS]
    assert behind > 0


def test_prune_takes_the_rows_and_their_copies_away(warehouse):
    warehouse.ingest("old", small_run("2025-03-02"))
    warehouse.run("prune", "--now", "2026-03-03", "--delete")
    assert committed(warehouse) == [*SMALL_RUN_COUNTS[:-1], 2]
    assert len(list(warehouse.folder.glob("iceberg/serving_outcome_fact/data/*"))) == 1
    warehouse.run("verify")


def test_verify_finds_a_changed_copy_and_rebuild_mends_it(warehouse):
    copy, = warehouse.folder.glob("iceberg/serving_outcome_fact/data/*")
    copy.chmod(0o644)
    copy.write_bytes(b"changed")
    assert copy.name in warehouse.run("verify", status=1).stderr
    warehouse.run("rebuild")
    warehouse.run("verify")


def test_the_backend_changes_only_through_rebuild(perfreport):
    warehouse = Warehouse(perfreport)
    warehouse.ingest("a", small_run())
    contract = warehouse.contract(ICEBERG)
    assert "rebuild" in warehouse.ingest("b", small_run(), "--contract", contract, status=1).stderr
    assert not (warehouse.folder / "iceberg").exists()
    warehouse.run("rebuild", "--contract", contract)
    assert committed(warehouse) == SMALL_RUN_COUNTS


def test_a_moved_warehouse_gets_its_new_addresses(warehouse):
    moved = Warehouse(warehouse.perfreport, "moved")
    shutil.move(warehouse.folder, moved.folder)
    moved.run("rebuild")
    newest = moved.folder / "iceberg/workload_dim/metadata/v2.metadata.json"
    assert json.loads(newest.read_text())["location"] == f"file://{newest.parents[1]}"
