"""A warehouse of each released layout still opens. The fixtures are never edited."""

import json
import shutil

from harness import FIXTURES
from parquet_files import needs_duckdb

SQL = "SELECT run_id, mean_latency_ms FROM serving_outcome_fact ORDER BY 1"


@needs_duckdb
def test_version_1(perfreport):
    """Its one run has requests of 100, 200 and 600 ms."""
    shutil.copytree(FIXTURES / "warehouse-version-1", perfreport.folder / "wh")
    perfreport.write("run/requests.csv", "time,latency_ms\n2026-03-03T03:00:00Z,50\n")

    def command(name, *arguments):
        return perfreport.run("warehouse", name, "--root", "wh", *arguments).stdout.splitlines()

    command("verify")
    command("ingest", "--run-id", "second", "run")
    assert command("query", SQL)[1:] == ["first,300", "second,50"]
    for sql in ("SELECT s.* FROM serving_outcome_fact s", "FROM serving_outcome_fact"):
        header, old, new = command("query", sql + " ORDER BY run_id")
        assert "source_file" in header and "requests.csv" in new and "requests.csv" not in old
    command("rebuild")
    command("verify")
    assert command("query", SQL)[1:] == ["first,300", "second,50"]


@needs_duckdb
def test_a_report_of_version_1_verifies(perfreport):
    """Of its three rows, one is a summary that was taken for a trial."""
    shutil.copytree(FIXTURES / "published-version-1", perfreport.folder, dirs_exist_ok=True)

    def command(name, *arguments, status=0):
        return perfreport.run("warehouse", name, "--root", "wh", *arguments, status=status)

    assert "from the raw files" in command("verify", "trials.json").stdout
    assert "from the stored tables" in command("verify", "all.json").stdout
    assert command("query", "SELECT count(*), count(source_file) FROM serving_outcome_fact"
                   ).stdout.endswith("\n3,0\n")
    assert "may rest" in command("prune", "--now", "2040-01-01", "--delete").stdout
    assert "in part. Not verified: the tile peak" in command("verify", "trials.json").stdout
    assert "the tile peak" in command("verify", "trials.json", "--strict", status=1).stderr
    edited = (perfreport.folder / "trials.json").read_text().replace("1100", "1200")
    perfreport.write("edited.json", edited)
    assert "row 2 of s.rows" in command("verify", "edited.json", status=1).stderr

    rows_only = {**json.loads((perfreport.folder / "trials.json").read_text()), "tiles": []}
    perfreport.write("rows.json", json.dumps(rows_only))
    assert "in part" not in command("verify", "rows.json", "--strict").stdout
    perfreport.write("rows.json", json.dumps({**rows_only, "verdict": "Faster than ever"}))
    assert "Not verified: the verdict" in command("verify", "rows.json").stdout
