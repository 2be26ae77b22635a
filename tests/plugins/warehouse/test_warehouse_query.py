"""SQL: parameters, confinement and Parquet files."""
import pytest

from parquet_files import write_parquet
from warehouse_runs import Warehouse, small_run, snapshot


def test_results_are_exact_csv_and_parameters_stay_values(warehouse):
    warehouse.folder.mkdir()
    hostile = "x'); DROP TABLE t; -- $n, \"q\""
    row, = warehouse.query(
        "SELECT $s AS s, $n + 1 AS n, $x / 2 AS x, $t AS t, NOT $f AS f, NULL AS z, '$no;' AS w;",
        *(f"--param={text}" for text in [f"s={hostile}", "n:int=9007199254740992", "x:number=0.5",
                                         "t:time=2026-03-02 04:00+01:00", "f:flag=yes"]))
    assert list(row.values()) == [hostile, "9007199254740993", "0.25", "2026-03-02T03:00:00Z", "0",
                                  "", "$no;"]
    assert warehouse.run("query", "SELECT run_id, complete FROM benchmark_run_fact").stdout == \
        "run_id,complete\n"


@pytest.mark.parametrize("arguments, cause", [
    (["SELECT $a"], "no param gives it"), (["SELECT 1", "--param", "a=1"], "has no $a"),
    (["SELECT $a", "--param", "a:int=x"], "is no int"),
    (["SELECT $a", "--param", "a"], "NAME=TEXT"),
    (["SELECT 1; SELECT 2"], "more than one"), (["SELECT nope"], "nope"),
    (["/* /* */ SELECT */ ATTACH 'new.db'"], "comment inside a comment"),
    (["SELECT 1", "--query", "runs"], "only one of"), (["--runs", "a"], "no run 'a'"),
    (["SELECT if(i < 5000, i, error('late')) FROM range(6000) t(i)"], "late")])
def test_a_bad_query_prints_only_its_cause(warehouse, arguments, cause):
    warehouse.folder.mkdir()
    result = warehouse.run("query", *arguments, status=1)
    assert cause in result.stderr and result.stdout == ""


def test_a_folder_that_is_no_warehouse_is_refused(warehouse):
    for command in ["query", "rebuild"]:
        assert "not a warehouse" in warehouse.run(command, status=1).stderr
    assert not warehouse.folder.exists()


def test_sql_can_neither_read_other_files_nor_write(warehouse):
    warehouse.ingest("a", small_run())
    secret = warehouse.perfreport.write("secret.csv", "made-up-secret\n")
    table, = warehouse.folder.glob("curated/benchmark_run_fact/*/*")
    before = snapshot(warehouse.perfreport.folder)
    for sql in [f"FROM read_text('{secret}')", f"FROM '{secret}'", "FROM glob('*')",
                f"FROM benchmark_run_fact, read_text('{table.parent}/../../../../secret.csv')",
                f"COPY benchmark_run_fact TO '{table}' (USE_TMP_FILE false)",
                f"WITH a AS (COPY benchmark_run_fact TO '{table}') SELECT 1",
                f"EXPLAIN ANALYZE COPY benchmark_run_fact TO '{table}'",
                f"FROM benchmark_run_fact, enable_logging(storage_path = '{table}')",
                f"FROM benchmark_run_fact, enable_logging\u00a0(storage_path = '{table}')",
                "SET enable_external_access = true", "ATTACH 'new.db'"]:
        result = warehouse.run("query", sql, status=1)
        assert "may only read" in result.stderr or "may read only" in result.stderr, result.stderr
    assert snapshot(warehouse.perfreport.folder) == before


def test_runs_are_chosen_in_a_root_of_any_name(warehouse):
    odd = Warehouse(warehouse.perfreport, "it's [a]*=b")
    for name, latency in [("_a", 100), ("b", 200)]:
        odd.ingest(name, small_run(latency=latency))
    assert [row["p50_latency_ms"] for row in odd.query("--query", "serving")] == ["200", "250"]
    assert [row["run_id"] for row in odd.query("--query", "training", "--runs", "b")] == ["b"]


def test_the_source_reads_any_parquet_files_and_no_others(warehouse):
    perfreport = warehouse.perfreport
    write_parquet(perfreport.folder / "site/parts/day=1/a.parquet", "SELECT 2 AS v")
    write_parquet(perfreport.folder / "site/parts/day=2/b.parquet", "SELECT 5 AS v, 1 AS extra")
    write_parquet(perfreport.folder / "site/other.parquet", "SELECT 9 AS v")
    perfreport.write("site/q.sql", "\ufeffSELECT sum(v * day) AS n\r\nFROM files WHERE v > $least")
    perfreport.write("site/r.conf", "[source s]\nplugin = warehouse\npath = parts\n"
                                    "sql_file = q.sql\nparam = least:int=1\n")
    assert perfreport.dump("rows", "-c", "site/r.conf") == [{"n": "12"}]
    perfreport.write("site/q.sql", "FROM 'site/other.parquet' WHERE v > $least")
    assert "may read only" in perfreport.run("-c", "site/r.conf", status=1).stderr
