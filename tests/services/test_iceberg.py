"""The iceberg backend's tables, read back by pyiceberg and by Trino."""
import json
import subprocess

import pytest

from services.server import INSTALLED
from warehouse_runs import RUN_TABLES, SMALL_RUN_COUNTS, Warehouse, small_run

TABLES = [*RUN_TABLES, "workload_dim"]
READER = """
import json, sys
from pyiceberg.table import StaticTable
root, properties, tables = json.load(sys.stdin)
print(json.dumps([StaticTable.from_metadata(f"{root}/iceberg/{name}", properties)
                  .scan().to_arrow().to_pylist() for name in tables], default=str))
"""
SERVING = "SELECT run_id, mean_latency_ms, request_count, run_date FROM {} ORDER BY run_id"


@pytest.fixture(params=["folder", "s3"])
def warehouse(request, perfreport, minio):
    """Two runs with rows, and one that has been pruned to its lineage row."""
    warehouse = Warehouse(perfreport, str(perfreport.folder / "wh"))
    if request.param == "s3":
        warehouse = Warehouse(perfreport, f"s3://{minio.new_bucket()}/lake", minio.env)
    contract = warehouse.contract(("backend: parquet_duckdb", "backend: iceberg"))
    warehouse.ingest("old", small_run("2025-03-02"), "--contract", contract)
    warehouse.ingest("a", small_run(latency=100))
    warehouse.run("prune", "--now", "2026-03-03", "--delete")
    warehouse.ingest("b", small_run(latency=500))
    warehouse.run("verify")
    return warehouse


def assert_tables(counts, serving):
    assert counts == [*(2 * count for count in SMALL_RUN_COUNTS[:-1]), 3, 1]
    assert serving == [["a", 200.0, 2, "2026-03-02"], ["b", 400.0, 2, "2026-03-02"]]


def test_pyiceberg_reads_the_tables(warehouse, minio):
    properties = {"s3.endpoint": minio.endpoint, "s3.region": minio.region,
                  "s3.access-key-id": minio.access_key, "s3.secret-access-key": minio.secret_key}
    tables = json.loads(subprocess.run(
        [INSTALLED / "pyiceberg/bin/python", "-c", READER], check=True, stdout=subprocess.PIPE,
        input=json.dumps([warehouse.root, properties, TABLES]).encode(),
        env={"AWS_EC2_METADATA_DISABLED": "true"}).stdout)
    assert_tables([len(rows) for rows in tables], sorted(
        [row[name] for name in ("run_id", "mean_latency_ms", "request_count", "run_date")]
        for row in tables[1]))
    assert {row["finished_at"] for row in tables[0]} == {"2026-03-02 04:00:00"}


def test_trino_reads_the_tables(warehouse, trino):
    is_s3 = warehouse.root.startswith("s3:")
    schema, root = ("bucket", warehouse.root) if is_s3 else ("folder", f"file://{warehouse.root}")
    trino.ask(f"CREATE SCHEMA iceberg.{schema}")
    for name in TABLES:
        trino.ask(f"CALL iceberg.system.register_table('{schema}', '{name}', "
                  f"'{root}/iceberg/{name}')")
    counts, = trino.ask("SELECT " + ", ".join(
        f"(SELECT count(*) FROM iceberg.{schema}.{name})" for name in TABLES))
    assert_tables(counts, trino.ask(SERVING.format(f"iceberg.{schema}.serving_outcome_fact")))
    assert trino.ask(f"SELECT DISTINCT finished_at FROM iceberg.{schema}.benchmark_run_fact") == [
        ["2026-03-02 04:00:00.000"]]
