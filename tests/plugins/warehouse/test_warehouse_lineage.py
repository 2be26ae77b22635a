"""From a report's figure to raw files: provenance, trace and verify."""
import json
import shutil

import pytest

from harness import Perfreport, pdf_text
from parquet_files import needs_duckdb
from report_json import json_report
from warehouse_runs import Warehouse, sha256, small_run

pytestmark = [needs_duckdb, pytest.mark.xdist_group("warehouse-lineage")]

CONFIG = """
[report]
formats = pdf, json
[source one]
plugin = warehouse
root   = wh
param  = run=a
sql    = SELECT run_id, p50_latency_ms FROM serving_outcome_fact WHERE run_id = $run
[source all]
plugin = warehouse
root   = wh
query  = serving
[tile median]
from  = one.rows
value = p50_latency_ms
[table both]
from = one.rows
join = all.rows on run_id
[tile joined]
from  = both
value = count()
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    warehouse = Warehouse(Perfreport(tmp_path_factory.mktemp("published")))
    warehouse.ingest("a", small_run())
    warehouse.ingest("b", small_run(latency=200))
    warehouse.perfreport.write("r.conf", CONFIG)
    warehouse.perfreport.run("-c", "r.conf")
    return warehouse.perfreport.folder


@pytest.fixture
def warehouse(perfreport, published):
    shutil.copytree(published, perfreport.folder, dirs_exist_ok=True)
    return Warehouse(perfreport)


def facts(source, key):
    return [fact["value"] for fact in source["provenance"] if fact["key"] == key]


def test_the_json_and_the_appendix_carry_the_query_digest_and_input_runs(published):
    one, every = json.loads((published / "r.json").read_text())["sources"]
    runs = [f"{name} sha256:" + sha256((published / f"wh/raw/{name}/manifest.json").read_bytes())
            for name in "ab"]
    assert (facts(one, "input_run"), facts(every, "input_run")) == (runs[:1], runs)
    digest, = facts(one, "query_spec_digest")
    record = (published / f"wh/queries/{digest[7:]}.json").read_text()
    assert "sha256:" + sha256(record) == digest and json.loads(record)["parameters"] == ["run=a"]
    text = pdf_text(published / "r.pdf")
    assert digest in text and runs[1][2:] in text


@pytest.mark.parametrize("sql, runs", [
    ("SELECT avg(mean) FROM telemetry_slice_fact WHERE mean = 200 GROUP BY metric", "b"),
    ("SELECT max(run_id) FROM serving_outcome_fact", "ab"),
    ("WITH x AS (SELECT * FROM serving_outcome_fact) "
     "SELECT avg(p50_latency_ms) FROM x WHERE run_id = 'b'", "b"),
    ("WITH x AS (SELECT * FROM serving_outcome_fact) SELECT max(p50_latency_ms) FROM x", "ab"),
    ("SELECT p50_latency_ms / (SELECT p50_latency_ms FROM serving_outcome_fact WHERE run_id = 'b') "
     "FROM serving_outcome_fact WHERE run_id = 'a'", "ab"),
    ("SELECT x.run_id, y.p50_latency_ms FROM serving_outcome_fact x, serving_outcome_fact y "
     "WHERE x.run_id = 'a' AND y.run_id = 'b'", "ab")], ids=range(6))
def test_the_input_runs_are_those_that_a_figure_draws_on(warehouse, sql, runs):
    source, = json_report(warehouse.perfreport, "-p", "warehouse", "wh", "--sql", sql)["sources"]
    assert "".join(run[0] for run in facts(source, "input_run")) == runs


def test_trace_goes_from_a_figure_to_its_query_runs_and_files(warehouse):
    text = warehouse.run("trace", "r.json", "median").stdout
    assert "WHERE run_id = $run" in text and "param run=a" in text and "run b," not in text
    files = [line.split(None, 1) for line in text.splitlines() if line.startswith("    ")]
    assert [digest for digest, _ in files] == [sha256(small_run()["requests.csv"])]
    assert all(sha256((warehouse.folder / path).read_bytes()) == digest for digest, path in files)
    assert warehouse.run("trace", "r.json", "joined").stdout.count("\nquery ") == 2
    assert "median" in warehouse.run("trace", "r.json", "medium", status=1).stderr


def test_a_moved_warehouse_verifies_also_after_more_runs(warehouse):
    warehouse.ingest("c", small_run(latency=1))
    assert "Verified 3 runs: 12 raw files" in warehouse.run("verify").stdout
    result = warehouse.run("verify", "r.json")
    assert "Verified 2 runs: 8 raw files" in result.stdout and result.stderr == ""


def append(path):
    path.write_bytes(path.read_bytes() + b" ")


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def duplicate(path):
    shutil.copy(path, path.with_name("more" + path.suffix))


@pytest.mark.parametrize("pattern, damage, named", [
    ("raw/a/*/requests.csv", append, "requests.csv has the SHA-256"),
    ("raw/a/*/steps.csv", remove, "steps.csv is missing"),
    ("raw/a/*/steps.csv", duplicate, "more.csv is not in its run's manifest"),
    ("raw/a/manifest.json", append, "a/manifest.json has the digest"),
    ("raw/a", remove, "a/manifest.json is missing"),
    ("curated/serving*/*/run-a-*", append, "serving_outcome_fact/run_date=2026-03-02/run-a-"),
    ("curated/benchmark*/*/run-a-*", remove, ".parquet is missing"),
    ("curated/receipts/a.json", remove, "receipts/a.json is missing"),
    ("curated/workload_dim/*", append, "workload_dim/"),
    ("queries/*", append, "no longer has the digest")], ids=range(10))
def test_verify_names_the_broken_link(warehouse, pattern, damage, named):
    for path in list(warehouse.folder.glob(pattern)):
        damage(path)
    for report in [[], ["r.json"]]:
        message = warehouse.run("verify", *report, status=1).stderr
        assert "broken link" in message and named in message


@pytest.mark.parametrize("pattern", ["serving*/*/run-a-*", "workload_dim/*"])
def test_verify_finds_a_stray_table_file_and_rebuild_removes_it(warehouse, pattern):
    duplicate(next(warehouse.folder.glob(f"curated/{pattern}")))
    assert "more.parquet is in no run's receipt" in warehouse.run("verify", status=1).stderr
    warehouse.run("rebuild")
    warehouse.run("verify")


def test_verify_finds_an_edited_figure(warehouse):
    path = warehouse.perfreport.folder / "r.json"
    path.write_text(path.read_text().replace('["a", 200]', '["a", 199.9]'))
    assert "row 1 of one.rows" in warehouse.run("verify", "r.json", status=1).stderr
    warehouse.run("verify", "r.json", "--no-rerun")


def test_a_rebuild_does_not_make_changed_evidence_good(warehouse):
    append(next(warehouse.folder.glob("raw/a/*/requests.csv")))
    result = warehouse.run("rebuild", status=1)
    assert "requests.csv has the SHA-256" in result.stderr and "Rebuilt 1 run" in result.stdout
    warehouse.run("verify", status=1)


def test_the_appendix_sums_up_many_runs_and_the_json_lists_them(warehouse):
    warehouse.write("tiny", {"a.log": "x"})
    for number in range(12):
        warehouse.run("ingest", "--run-id", f"n{number}", "tiny")
    warehouse.perfreport.run("-p", "warehouse", "wh", "--query", "runs", "-f", "pdf,json")
    source, = json.loads(warehouse.folder.with_suffix(".json").read_text())["sources"]
    text = pdf_text(warehouse.folder.with_suffix(".pdf"))
    assert len(facts(source, "input_run")) == 14
    assert text.count("input_run") == 12 and "and 3 more" in text
