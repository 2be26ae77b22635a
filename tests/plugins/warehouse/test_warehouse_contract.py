"""warehouse check, and what a contract decides."""
import re

import pytest

from warehouse_runs import Warehouse, small_run


def faults(perfreport, path):
    """The messages, by the text of the line that each names."""
    lines = path.read_text().splitlines()
    output = perfreport.run("warehouse", "check", path.name, status=1).stdout
    found = [re.fullmatch(rf"{path.name}:(\d+): (.*)", line) for line in output.splitlines()]
    return [(lines[int(match[1]) - 1].strip(), match[2]) for match in found]


def assert_faults(found, expected):
    assert len(found) == len(expected), found
    for (line, message), (in_line, in_message) in zip(found, expected):
        assert in_line in line and in_message in message, (line, message)


def test_the_real_documents_pass_unchanged(perfreport, corpus):
    output = perfreport.run("warehouse", "check", corpus / "warehouse/contract.yaml",
                            corpus / "warehouse/benchmark_run.yaml").stdout.splitlines()
    assert [line.split(": ")[1] for line in output] == [
        "a valid warehouse contract", "a valid BenchmarkRun"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_default_contract_passes_as_editors_save_it(perfreport, encoding):
    text = perfreport.run("warehouse", "contract").stdout
    perfreport.write("c.yaml", text.replace("\n", "\r\n").encode(encoding))
    assert perfreport.run("warehouse", "check", "c.yaml").stdout == \
        "c.yaml: a valid warehouse contract\n"


def test_every_fault_of_a_contract_is_listed_with_its_line(perfreport):
    path = Warehouse(perfreport).contract(
        ("[run_id, benchmark_case_id,", "[benchmark_case_id,"),
        ("[rank_id]", "[Rank-Id]"), ("[job_uid,", "[metric, job_uid,"),
        ("raw/${RUN_ID}/", "gs://bucket/raw/${RUN_ID}/"),
        ("backend: parquet_duckdb", "backend: snowflake"),
        (", telemetry_slice_fact]", "]"), ("series: 100000", "series: -1"),
        ("allowed_labels: [", "allowed_labels: [trace_id, "),
        ("  service:", "  servise:"), ("warm_days: 180", "warm_days: 7"))
    assert_faults(faults(perfreport, path), [
        ("run_keys", "lacks run_id"), ("training", "'Rank-Id' must be"),
        ("resource_keys", "'metric' is already a column"), ("uri_template", "backend for 'gs://'"),
        ("snowflake", "no backend 'snowflake'"), ("facts", "lacks telemetry_slice_fact"),
        ("max_active_series", "above 0"), ("allowed_labels", "'trace_id' is also in"),
        ("telemetry_sources", "service is missing"), ("servise", "warning"),
        ("warm_days", "must not be below")])


def test_every_fault_of_a_benchmark_run_is_listed_with_its_line(perfreport, corpus):
    text = (corpus / "warehouse/benchmark_run.yaml").read_text()
    for old, new in [("workloadType: inference", "workloadType: mixed"),
                     ("name: micro", "name: tiny"), ("minReplicates: 5", "minReplicates: 2"),
                     ("Level: 0.95", "Level: 1"), ("        - kueue\n", ""),
                     ("dedicatedNodes: true", "dedicatedNodes: false"),
                     ("coldDays: 730", "coldDays: 90"), ("canary: true", "canary: often")]:
        text = text.replace(old, new, 1)
    assert_faults(faults(perfreport, perfreport.write("b.yaml", text)), [
        ("layers:", "lacks micro"), ("enabled: false", "training.enabled must be true"),
        ("minReplicates", "at least 3"), ("confidenceLevel", "below 1"),
        ("scheduler:", "lacks kueue"), ("dedicatedNodes", "must be true"),
        ("facts:", "lacks training_outcome_fact"), ("coldDays", "must not be below"),
        ("canary", "true or false")])


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize("text, cause", [
    ("", "c.yaml:1: the document is empty"), ("- a\n", "is a mapping"),
    ("a: 1\nb: [\n", "c.yaml:3: not valid YAML"), ("a: 1\na: 2\n", "c.yaml:2: the key 'a'"),
    ("[" * 100000, "deeper than the limit"), (ALIAS_BOMB, "aliases expand"),
    ("a: *b\n", "without an anchor"), ("kind: BenchmarkRun\n", "c.yaml:1: spec is missing"),
    ("kind: BenchmarkRun\nspec: 3\n", "c.yaml:2: spec must be a mapping")], ids=range(9))
def test_a_malformed_document_is_refused_by_cause(perfreport, text, cause):
    perfreport.write("c.yaml", text)
    assert cause in perfreport.run("warehouse", "check", "c.yaml", status=1).stdout


def test_the_contract_decides_keys_dimensions_artifacts_and_folder(warehouse):
    path = warehouse.contract(
        ("scheduler_run_id]", "team]"), ("[job_uid, pod_uid,", "[rack,"),
        ("[image_digest, driver_version,", "[kernel,"), ("raw/$", "evidence/$"),
        ("[manifests, exported_metrics]", "[logs, traces, heap_dumps, photos]"))
    files = {**small_run(metadata="team: vision\nsoftware: {kernel: '6.10'}\n"), "photos/a": "x",
             "requests.csv": "time,latency_ms,rack,job_uid\n2026-03-02 03:00,5,r7,j\n"}
    assert "lacks traces, heap_dumps" in warehouse.ingest("a", files, "--contract", path).stderr
    assert (warehouse.folder / "evidence/a/manifest.json").exists()
    row, = warehouse.query(
        "SELECT * FROM telemetry_slice_fact JOIN benchmark_run_fact USING (run_id, team) JOIN "
        "software_version_dim USING (software_version_key) WHERE metric = 'latency_ms'")
    assert [row[name] for name in ("team", "rack", "kernel", "complete", "missing_artifacts")] == [
        "vision", "r7", "6.10", "0", "traces, heap_dumps"]
    assert not row.keys() & {"scheduler_run_id", "job_uid", "driver_version"}


def test_another_contract_is_adopted_only_by_a_rebuild(warehouse):
    warehouse.ingest("a", small_run(metadata="kernel: k\n"))
    path = warehouse.contract(("[image_digest,", "[kernel, image_digest,"))
    refusal = warehouse.ingest("b", small_run(), "--contract", path, status=1).stderr
    assert "rebuild --contract" in refusal and not (warehouse.folder / "raw/b").exists()
    warehouse.run("rebuild", "--contract", path)
    assert warehouse.column("SELECT kernel FROM software_version_dim") == ["k"]


def test_a_missing_backend_stops_an_ingest_by_name(warehouse):
    path = warehouse.contract(("backend: parquet_duckdb", "backend: clickhouse"))
    assert "'clickhouse'" in warehouse.ingest("a", small_run(), "--contract", path, status=1).stderr
    assert not warehouse.folder.exists()


def test_the_template_gives_the_root_when_none_is_named(warehouse):
    path = warehouse.contract(("raw/$", f"file://{warehouse.folder}/raw/$"))
    warehouse.perfreport.run("warehouse", "ingest", "--contract", path, "--run-id", "a",
                             warehouse.write("run", small_run()))
    assert warehouse.column("SELECT run_id FROM benchmark_run_fact") == ["a"]
