"""Runs as real tools write them. All data is made up."""
import json

import pytest

from warehouse_runs import gpu_log, serving_result, sha256, small_run

SERVING = "SELECT * FROM serving_outcome_fact ORDER BY workload_point, concurrency_point, trial"
WAITS = ("SELECT job_uid, metric, mean FROM telemetry_slice_fact "
         "WHERE metric IN ('queue_wait_s', 'pending_s') ORDER BY 1")


def values(rows):
    return [tuple(row.values()) for row in rows]


def summary(**more):
    return json.dumps({"model": "m", "request_rate": 2, "max_concurrency": 8, "completed": 10,
                       "request_throughput": 20, "output_throughput": 1000, **more}) + "\n"


def test_summaries_and_copies_are_no_trials_and_each_result_gets_its_own_gpu_log(warehouse):
    first = serving_result(rate=2)
    account = warehouse.ingest("a", {
        "one/r2_result.json": first, "one/r2_gpu.csv": gpu_log(30),
        "one/elsewhere.csv": gpu_log(90), "one/summary.jsonl": summary(),
        "two/r2_result.json": serving_result(1100, 2, end="130100"),
        "two/r2_gpu.csv": gpu_log(50, "18:00"),
        "summary.jsonl": summary(repeat_count=2), "two/z-all.jsonl": "\n" + first,
        "notes.csv": "a,b\n1,2\n"}).stdout
    rows = warehouse.query(SERVING)
    assert [(row["trial"], row["gpu_utilization_pct"], row["source_file"], row["telemetry_file"])
            for row in rows] == [("1", "30", "one/r2_result.json", "one/r2_gpu.csv"),
                                 ("2", "50", "two/r2_result.json", "two/r2_gpu.csv")]
    used, unused = account.split("These look like metrics")
    assert "one/r2_result.json: 1 row" in used and "summary" not in used
    assert "summary.jsonl: it sums up trials" in unused and "notes.csv: its layout" in unused


def test_a_summary_stands_in_when_there_is_nothing_else(warehouse):
    warehouse.ingest("a", {"one.jsonl": summary(), "all.jsonl": summary(repeat_count=1)})
    assert [row["source_file"] for row in warehouse.query(SERVING)] == ["one.jsonl"]


def test_a_broken_line_costs_only_its_own_result(warehouse):
    lines = [serving_result()[:90], serving_result(900), serving_result(800)]
    assert "all.jsonl" in warehouse.ingest("a", {"all.jsonl": "\n".join(lines) + "\n"}).stderr
    assert [row["tokens_per_second"] for row in warehouse.query(SERVING)] == ["900", "800"]


def test_a_sweep_over_lengths_is_not_taken_for_repeats(warehouse):
    warehouse.ingest("a", {"1.json": serving_result(),
                           "2.json": serving_result(900, total_input_tokens=8000)})
    assert [(row["workload_point"], row["trial"]) for row in warehouse.query(SERVING)] == [
        ("m, vllm, rate inf, 100 in, 50 out", "1"), ("m, vllm, rate inf, 800 in, 50 out", "1")]


def test_failed_requests_count_and_lists_of_requests_give_latencies(warehouse):
    warehouse.ingest("a", {
        "run.yaml": "latency_slo_ms: 500\n",
        "1.json": serving_result(num_prompts=4, completed=3, failed=1, ttfts=[0.1, 0.2, 0.3, 0],
                                 itls=[[0.1], [0.1, 0.1], [0.6], []], errors=["", "", "", "504"]),
        "2.json": serving_result(0, concurrency=16, completed=0, failed=None)})
    some, every = warehouse.query(SERVING)
    assert (some["request_count"], some["error_rate"]) == ("4", "0.25")
    assert [float(some[name]) for name in ("p50_latency_ms", "mean_latency_ms", "request_goodput")
            ] == pytest.approx([400, 500, 2 / 60])
    assert (every["request_count"], every["error_rate"]) == ("10", "1")
    assert warehouse.column("SELECT sum(mean) FROM telemetry_slice_fact "
                            "WHERE source = 'requests' AND metric = 'failed'") == ["1"]


def test_sacct_kubectl_and_a_range_query(warehouse):
    def event(pod, reason, first, last):
        return {"involvedObject": {"kind": "Pod", "uid": pod}, "reason": reason,
                "firstTimestamp": f"2026-03-02T{first}:00Z",
                "lastTimestamp": f"2026-03-02T{last}:00Z"}
    answer = {"status": "success", "data": {"resultType": "matrix", "result": [
        {"metric": {"__name__": "DCGM_FI_DEV_GPU_UTIL", "Hostname": "n0"},
         "values": [[1772420400, "30"], [1772420415, "50"]]}]}}
    account = warehouse.ingest("a", {
        "jobs.txt": "JobID|Submit|Start|End|State\n"
                    "7|2026-03-02T03:00:00|2026-03-02T03:30:00|2026-03-02T04:00:00|COMPLETED\n",
        "events.json": json.dumps({"items": [
            event("p", "FailedScheduling", "03:00", "03:04"),
            event("p", "Scheduled", "03:05", "03:05"),
            event("q", "FailedScheduling", "03:00", "03:10")]}),
        "use.json": json.dumps(answer)}).stdout
    assert values(warehouse.query(WAITS)) == [
        ("7", "queue_wait_s", "1800"), ("p", "queue_wait_s", "300"), ("q", "pending_s", "600")]
    assert values(warehouse.query("SELECT node_name, avg(mean) FROM telemetry_slice_fact "
                                  "WHERE source_file = 'use.json' GROUP BY 1")) == [("n0", "40")]
    assert account.endswith("are absent: model_server_metrics, request_traces\n")


def test_the_upstream_name_of_the_workload_spec(warehouse):
    warehouse.ingest("a", {"benchmark_workload_spec.yaml":
                           "execution: {runtime_versions: {driver: '570.1'}}\n"})
    assert warehouse.column("SELECT driver_version FROM software_version_dim") == ["570.1"]


MAPPED = r"""
started_at: 2026-03-02T03:00:00Z
mappings:
  - path: logs/*.log
    kind: steps
    pattern: 'iter (?<step>\d+): (?<took>[\d.]+) s'
    columns: {step_time_ms: {from: took, unit: s}}
  - path: client.csv
    kind: requests
    columns: {time: {from: Offset, unit: s}, latency_ms: {from: E2E us, unit: us}, status: code}
"""


def test_mappings_cover_logs_and_other_columns(warehouse):
    warehouse.ingest("a", {
        "run.yaml": MAPPED, "logs/0.log": "starting\niter 1: 0.5 s\nsaving\niter 2: 1.5 s\n",
        "client.csv": "Offset,E2E us,code\n0,100000,200\n1,300000,200\n2,5,500\n3,5,503\n"})
    assert values(warehouse.query(
        "SELECT step_count, step_time_ms, round(time_to_train_hours * 3600), source_file "
        "FROM training_outcome_fact")) == [("2", "1000", "2", "logs/0.log")]
    row, = warehouse.query(SERVING)
    assert (row["mean_latency_ms"], row["error_rate"]) == ("200", "0.5")


TIMED = ("mappings:\n  - path: rank.log\n    kind: steps\n"
         "    pattern: '(?<time>\\S+) (?<step>\\d+) (?<step_time_ms>\\d+)'\n")
FIRST_TIMES = "SELECT source, min(window_start) FROM telemetry_slice_fact GROUP BY 1 ORDER BY 1"


@pytest.mark.parametrize("written, metadata", [
    ("12:00:00", TIMED + "timezone: America/New_York\n"),
    ("18:00:00", TIMED + "    timezone: Europe/Berlin\ntimezone: America/New_York\n"),
    ("17:00:00Z", TIMED), ("18:00:00+01:00", TIMED)], ids=range(4))
def test_a_mapped_time_is_placed_by_its_offset_or_zone(warehouse, written, metadata):
    warehouse.ingest("a", {"run.yaml": metadata, "rank.log": f"2026-03-02T{written} 1 500\n"})
    assert values(warehouse.query(FIRST_TIMES)) == [("steps", "2026-03-02T17:00:00Z")]


@pytest.mark.parametrize("metadata, message", [
    (TIMED, "rank.log:1: the time '2026-03-02T12:00:00' has no offset"),
    ("timezone: local\n", "run.yaml: timezone: write the zone's name"),
    ("timezone: Mars\n", "Mars")], ids=range(3))
def test_a_zone_is_never_guessed_for_a_mapped_file(warehouse, metadata, message):
    files = {"run.yaml": metadata, "rank.log": "2026-03-02T12:00:00 1 500\n"}
    assert message in warehouse.ingest("a", files, status=1).stderr
    assert not warehouse.folder.exists()


@pytest.mark.parametrize("metadata, hour", [("timezone: America/New_York", 17), ("grade: a", 12)])
def test_every_file_is_read_in_the_runs_zone_and_not_the_reports(warehouse, metadata, hour):
    warehouse.write("runs/a", {
        "run.yaml": metadata, "result.json": serving_result(), "gpu.csv": gpu_log(30),
        "steps.csv": "time,step,step_time_ms\n2026-03-02 12:00:00,1,250\n",
        "jobs.txt": "JobID|Submit|Start|End|State\n"
                    "7|2026-03-02T12:00:00|2026-03-02T12:00:00|2026-03-02T12:01:00|COMPLETED\n"})
    warehouse.perfreport.run("-p", "warehouse", "--root", "wh", "--ingest", "runs/a", "-f", "json",
                             "--timezone", "Asia/Tokyo")
    times = dict(values(warehouse.query(FIRST_TIMES)))
    assert {times[source] for source in ("gpustats", "steps", "scheduler_events")} == {
        f"2026-03-02T{hour}:00:00Z"}
    assert warehouse.query(SERVING)[0]["gpu_utilization_pct"] == "30"


@pytest.mark.parametrize("old, new, message", [
    ("kind: steps", "kind: step", "run.yaml:4: mappings: each has a path"),
    ("unit: us", "unit: MB", "run.yaml:10: mappings: a unit is"),
    ("status: code", "status: kode", "client.csv:1: the header lacks the column 'kode'")])
def test_a_wrong_mapping_is_refused(warehouse, old, new, message):
    files = {"run.yaml": MAPPED.replace(old, new), "client.csv": "Offset,E2E us,code\n0,1,200\n"}
    assert message in warehouse.ingest("a", files, status=1).stderr
    assert not warehouse.folder.exists()


@pytest.mark.parametrize("name, listing", [
    ("manifest.json", lambda sums: json.dumps({"files": list(sums), "summary": {"sha256": sums}})),
    ("SHA256SUMS", lambda sums: "".join(f"{sums[path]}  ./{path}\n" for path in sums))])
def test_a_run_is_held_to_its_own_manifest(warehouse, name, listing):
    files = {"x.log": "x", name: listing({"x.log": sha256("x"), "lost.log": sha256("")})}
    assert "lacks 1 file that its own manifest lists: lost.log" in warehouse.ingest(
        "a", files).stderr
    result = warehouse.ingest("b", {**files, "x.log": "y"}, status=1)
    assert "x.log has the SHA-256" in result.stderr and not (warehouse.folder / "raw/b").exists()


def test_a_baselines_manifest_says_nothing_of_the_run_around_it(warehouse):
    listing = json.dumps({"sha256": {"x.log": sha256("old")}})
    result = warehouse.ingest("a", {"x.log": "new", "baseline/manifest.json": listing})
    assert "lacks 1 file" in result.stderr


def test_the_lineage_flags_and_the_list_of_playbooks_have_effects(warehouse):
    contract = warehouse.contract(
        ("manifest_digest_column: true", "manifest_digest_column: false"),
        ("workload_spec_digest_column: true", "workload_spec_digest_column: false"),
        ("query_spec_digest_column: true", "query_spec_digest_column: false"),
        ("tail_latency_regression, ", ""))
    for name in "ab":
        warehouse.ingest(name, small_run(), "--contract", contract)
    digests = "SELECT count(artifact_manifest_digest) + count(workload_spec_digest) FROM "
    assert warehouse.column(digests + "serving_outcome_fact") == ["0"]
    assert warehouse.column(digests + "artifact_lineage_dim") == ["4"]
    run = warehouse.perfreport.run
    run("-p", "warehouse", "wh", "-f", "json")
    assert "query_spec_digest" not in warehouse.folder.with_suffix(".json").read_text()
    assert "scenario_playbooks does not list tail_latency_regression" in run(
        "-p", "playbook", "--root", "wh", "--playbook", "tail_latency_regression", "--run", "a",
        "--baseline", "b", status=1).stderr
