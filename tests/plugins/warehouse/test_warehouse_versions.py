"""A warehouse of each released layout still opens. The fixtures are never edited."""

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
    command("rebuild")
    command("verify")
    assert command("query", SQL)[1:] == ["first,300", "second,50"]
