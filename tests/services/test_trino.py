"""engine = trino on a real coordinator and two workers, against DuckDB over the same files."""
import csv
import io
import json
import shutil
import signal
import subprocess
import time

import pytest

from harness import FIXTURES, PROGRAM, ROOT, Perfreport, environment
from incidents import FAULTS, Run

BUNDLED = sorted(path.stem for path in (ROOT / "plugins/lib/warehouse/queries").glob("*.sql"))
INCIDENTS = dict(zip(FAULTS, ["restarts", "storage", "heat", "fragmentation"]))
ENDLESS = """SELECT count(*) AS {name} FROM telemetry_slice_fact a, telemetry_slice_fact b,
    telemetry_slice_fact c WHERE a.mean + b.mean < c.mean"""


class Site(Perfreport):
    def __init__(self, folder, trino, root=None, env=None):
        super().__init__(folder)
        self.root = root or folder / "a warehouse"
        self.env = {"TRINO_URL": trino.url, **(env or {})}

    def ingest(self, name, run, *parts):
        folder = run.write(self.folder / "runs" / name, *parts)
        self.run("warehouse", "ingest", "--root", self.root, "--run-id", name, folder, env=self.env)

    def command(self, *arguments, engine="trino"):
        return ["warehouse", "query", "--root", self.root, "--engine", engine, *arguments]

    def query(self, *arguments, engine="trino"):
        text = self.run(*self.command(*arguments, engine=engine), env=self.env).stdout
        return list(csv.reader(io.StringIO(text, newline="")))

    def refusal(self, *arguments):
        return self.run(*self.command(*arguments), env=self.env, status=1).stderr


@pytest.fixture(scope="module")
def site(tmp_path_factory, trino):
    site = Site(tmp_path_factory.mktemp("site"), trino)
    site.ingest("baseline", Run(0))
    for seed, (playbook, fault) in enumerate(INCIDENTS.items(), 1):
        site.ingest(playbook, Run(seed, playbook, fault))
    return site


def comparable(cell):
    """Sums of doubles differ in their last digits."""
    try:
        return pytest.approx(float(cell), rel=1e-9, abs=1e-9)
    except (TypeError, ValueError):
        return cell


def assert_same(ours, theirs):
    assert len(ours) > 1
    assert [[comparable(cell) for cell in row] for row in theirs] == [
        [cell if comparable(cell) is cell else float(cell) for cell in row] for row in ours]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_query_gives_the_same_on_both_engines(site, name):
    assert_same(site.query("--query", name), site.query("--query", name, engine="duckdb"))


@pytest.mark.parametrize("playbook", INCIDENTS)
def test_a_playbook_gives_the_same_on_both_engines(site, playbook):
    reports = []
    for engine in "trino", "duckdb":
        site.run("-p", "playbook", "--root", site.root, "--engine", engine, "--playbook", playbook,
                 "--run", playbook, "--baseline", "baseline", "-f", "json", env=site.env)
        reports.append(json.loads((site.folder / "report.json").read_text()))
    assert f"{playbook}/{INCIDENTS[playbook]}" in [each["id"] for each in reports[0]["findings"]]
    assert_same(*([row for table in report["tables"] for row in table["rows"]]
                  for report in reports))


def test_the_workers_aggregate_and_one_row_comes_back(site, trino):
    sql = "SELECT count(mean) AS spread_over_workers FROM telemetry_slice_fact"
    count = int(site.query(sql)[1][0])
    assert count == int(site.query(sql, engine="duckdb")[1][0])
    readers = trino.ask("""SELECT t.node_id, sum(t.physical_input_bytes)
        FROM system.runtime.tasks t JOIN system.runtime.queries q USING (query_id)
        WHERE q.source = 'perfreport' AND q.query LIKE '%spread_over_workers%' GROUP BY 1""")
    assert {node for node, size in readers if size > 0} == {"worker1", "worker2"}


def test_types_and_parameters(site):
    hostile = "it's $a ? -- \"é\"\n'); DROP TABLE x"
    sql = """WITH one AS (SELECT count(*) AS n FROM benchmark_run_fact WHERE run_id <> '$a?')
        SELECT n, $a AS a, $big + 0 AS big, $x * 2 AS x, $t AS t, $a = $a AS yes, 1.50 AS d,
            DATE '2026-03-02' AS day, CAST(NULL AS double) AS nothing,
            TIMESTAMP '2026-03-02 04:00:00.000001' AS fine, INTERVAL '90' MINUTE AS span FROM one"""
    parameters = ["--param", f"a={hostile}", "--param", "big:int=-9007199254740993", "--param",
                  "x:number=0.1", "--param", "t:time=2026-03-02T04:00:00.25+01:00"]
    rows = site.query(*parameters, sql)
    assert rows == site.query(*parameters, sql, engine="duckdb")
    assert rows[1][:4] == ["5", hostile, "-9007199254740993", "0.2"]
    assert site.query("SELECT TIMESTAMP '2026-07-01 12:00:00 Europe/Berlin' AS t, "
                      "ARRAY['a', NULL] AS l")[1] == ["2026-07-01T10:00:00Z", '["a", null]']


def test_a_long_result_comes_page_by_page(site):
    rows = site.query("""SELECT a * 1000 + b AS n, rpad('', 40, 'x') AS filler
        FROM UNNEST(sequence(0, 199)) x(a), UNNEST(sequence(0, 999)) y(b) ORDER BY 1""")
    assert [int(row[0]) for row in rows[1:]] == list(range(200000))


def test_an_empty_result_keeps_its_columns(site):
    assert site.query("SELECT run_id FROM benchmark_run_fact WHERE false") == [["run_id"]]


def test_an_error_after_many_rows_leaves_none_of_them_in_the_report(site):
    site.write("late.conf", f"""[source s]
plugin = warehouse
root = {site.root}
engine = trino
sql = SELECT a, b, rpad('', 100, 'x') AS filler, 1 / (a * 1000 + b - 599000) AS quotient
      FROM UNNEST(sequence(0, 599)) x(a), UNNEST(sequence(0, 999)) y(b)
""")
    result = site.run("-c", "late.conf", "-f", "json", env=site.env, status=1)
    report = (site.folder / "late.json").read_text()
    assert "DIVISION_BY_ZERO" in result.stderr and "x" * 100 not in report
    assert [finding["id"] for finding in json.loads(report)["findings"]] == ["source-failed"]


def test_an_error_names_the_users_line(site):
    assert "line 3:" in site.refusal("SELECT run_id,\n started_at,\n nope FROM benchmark_run_fact")


def wait_for_state(trino, name, states):
    for _ in range(300):
        rows = trino.ask("SELECT state, error_code FROM system.runtime.queries "
                         f"WHERE source = 'perfreport' AND query LIKE '%{name}%'")
        if rows and rows[0][0] in states:
            return rows[0]
        time.sleep(0.2)
    raise AssertionError(f"the query never became {states}")


def test_an_interrupt_cancels_the_query(site, trino):
    command = [PROGRAM, *site.command(ENDLESS.format(name="interrupted"))]
    with subprocess.Popen(command, env=environment(site.folder, site.env),
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        try:
            wait_for_state(trino, "interrupted", ["RUNNING"])
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == -signal.SIGINT
        finally:
            child.kill()
    assert wait_for_state(trino, "interrupted", ["FAILED"]) == ["FAILED", "USER_CANCELED"]


def test_the_time_limit_cancels_the_query(site, trino):
    assert "trino_timeout" in site.refusal("--trino-timeout", "6s", ENDLESS.format(name="too_slow"))
    assert wait_for_state(trino, "too_slow", ["FAILED"]) == ["FAILED", "USER_CANCELED"]


@pytest.mark.parametrize("store", ["folder", "s3"])
def test_new_tables_and_new_days_are_found(tmp_path, trino, minio, store):
    root = f"s3://{minio.new_bucket()}/lake" if store == "s3" else None
    site = Site(tmp_path, trino, root, minio.env)
    sql = "SELECT run_id, request_count FROM serving_outcome_fact ORDER BY run_id"
    site.ingest("training", Run(0), ["steps"])
    assert site.query(sql)[1:] == []
    site.ingest("_first", Run(1), ["requests"])
    assert site.query(sql)[1:] == [["_first", "1000"]]
    site.ingest("second", Run(2), ["requests"])
    assert site.query(sql)[1:] == [["_first", "1000"], ["second", "1000"]]


def test_only_our_own_table_is_ever_replaced(site, trino):
    sql = ["--trino-schema", "shared", "SELECT count(*) AS n FROM workload_dim"]
    trino.ask("CREATE SCHEMA hive.shared")
    trino.ask("CREATE TABLE hive.shared.workload_dim AS SELECT 1 AS theirs")
    assert "not this warehouse's" in site.refusal(*sql)
    assert trino.ask("SELECT * FROM hive.shared.workload_dim") == [[1]]
    trino.ask("DROP TABLE hive.shared.workload_dim")
    assert "does not exist" in site.refusal("--trino-register=no", *sql)
    assert site.query(*sql)[1] == ["1"]

    # As if it had been registered under an earlier contract.
    (comment,), = trino.ask("SELECT comment FROM system.metadata.table_comments "
                            "WHERE catalog_name = 'hive' AND schema_name = 'shared'")
    trino.ask("ALTER TABLE hive.shared.workload_dim DROP COLUMN model")
    trino.ask(f"COMMENT ON TABLE hive.shared.workload_dim IS '{comment}0'")
    assert site.query(*sql[:2], "SELECT model FROM workload_dim")[1] == ["made-up-8b"]


def test_a_warehouse_of_the_first_release_opens_whole_and_its_reports_verify(perfreport, trino):
    shutil.copytree(FIXTURES / "published-version-1", perfreport.folder, dirs_exist_ok=True)
    site = Site(perfreport.folder, trino, perfreport.folder / "wh")
    for table in ("benchmark_run_fact", "serving_outcome_fact"):
        sql = f"SELECT * FROM {table} ORDER BY 6, 8"
        assert_same(site.query(sql), site.query(sql, engine="duckdb"))
    on_trino = ["--root", "wh", "--engine", "trino"]
    site.run("warehouse", "verify", *on_trino, "all.json", env=site.env)
    site.run("warehouse", "rebuild", "--root", "wh")
    site.run("-p", "warehouse", *on_trino, "-f", "json", "--name", "new", env=site.env)
    for flags in on_trino, on_trino[:2]:
        assert "Recomputed 1 tile" in site.run(
            "warehouse", "verify", *flags, "new.json", env=site.env).stdout
