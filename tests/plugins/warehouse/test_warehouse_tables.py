"""What the curated tables hold, against figures worked out here."""
import gzip
import json
import random
import re
import shutil

import numpy
import pytest

from warehouse_runs import sha256, small_run

START = 1_772_420_400  # 2026-03-02T03:00:00Z


def assert_row(row, **expected):
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected)


def slices(warehouse, where):
    return warehouse.query(f"SELECT * FROM telemetry_slice_fact WHERE {where} "
                           "ORDER BY metric, labels, window_start")


def test_serving_outcomes_agree_with_numpy(warehouse):
    generator = random.Random(1)
    requests = [{"time": START + 100 * (point == 32) + index / 4, "concurrency_point": point,
                 "latency_ms": generator.randrange(200, 900), "ttft_ms": generator.randrange(90),
                 "queue_ms": generator.randrange(20),
                 "completion_tokens": generator.randrange(2, 50),
                 "status": 503 if index % 10 == 3 else 200}
                for point in (8, 32) for index in range(200)]
    gpu_log = "timestamp, index, utilization.gpu [%]\n" + "".join(
        f"2026/03/02 03:0{minute}:{second}.000, 0, {busy} %\n"
        for minute, busy in [(0, 40), (2, 90)] for second in (11, 21))
    warehouse.ingest("a", {"run.yaml": "cost_per_hour_usd: 36\nlatency_slo_ms: 500\n",
                           "requests.jsonl": "\n".join(map(json.dumps, requests)),
                           "gpu.csv": gpu_log})
    rows = warehouse.query("SELECT * FROM serving_outcome_fact ORDER BY concurrency_point")
    assert len(rows) == 2
    for row, point, busy in zip(rows, (8, 32), (40, 90)):
        sent = [request for request in requests if request["concurrency_point"] == point]
        latency, ttft, queue, tokens = (
            numpy.array([request[name] for request in sent if request["status"] == 200])
            for name in ("latency_ms", "ttft_ms", "queue_ms", "completion_tokens"))
        span = max(r["time"] + r["latency_ms"] / 1000 for r in sent) - sent[0]["time"]
        assert_row(
            row, request_count=200, error_rate=0.1, ttft_ms=numpy.median(ttft),
            p99_ttft_ms=numpy.percentile(ttft, 99), mean_latency_ms=latency.mean(),
            tpot_ms=numpy.median((latency - ttft) / (tokens - 1)), jitter_ms=latency.std(ddof=1),
            **{f"p{p}_latency_ms": numpy.percentile(latency, p) for p in (50, 95, 99)},
            queue_ms=queue.mean(), tokens_per_second=tokens.sum() / span,
            requests_per_second=180 / span, request_goodput=(latency <= 500).sum() / span,
            cost_per_request_usd=span / 100 / 180, cost_per_token_usd=span / 100 / tokens.sum(),
            gpu_utilization_pct=busy)
        assert row["inter_token_ms"] == ""


def test_training_outcomes_follow_the_slowest_rank_and_count_restarts(warehouse):
    attempts = [(0, 1, (900, 1000), "ok"), (1, 2, (500, 400), "crashed"), (5, 2, (2000, 1500), ""),
                (7, 3, (1000, 1000), "OK")]
    files = {f"steps-rank{rank}.csv": "time,step,rank_id,step_time_ms,tokens,status\n" + "".join(
        f"{START + at},{step},{rank},{times[rank]},600,{status}\n"
        for at, step, times, status in attempts) for rank in (0, 1)}
    warehouse.ingest("a", {**files, "run.json": json.dumps({
        "flops_per_token": 2e9, "peak_flops_per_rank": 3e12,
        "single_rank_tokens_per_second": 500})})
    row, = warehouse.query("SELECT * FROM training_outcome_fact")
    assert_row(row, scale_point=2, step_count=3, step_time_ms=1000, tokens_per_second=3600 / 4,
               time_to_train_hours=8 / 3600, mfu_pct=30, scaling_efficiency_pct=90,
               training_reliability_pct=75)


def test_scheduler_events_give_each_jobs_wait(warehouse):
    events = [(0, "Submitted", "a"), (4, "admitted", "a"), (9, "started", "a"),
              (10, "submitted", "b"), (20, "FailedScheduling", "b")]
    warehouse.ingest("a", {"run.yaml": f"finished_at: {START + 70}\n",
                           "scheduler_events.csv": "time,event,job_uid,message\n" + "".join(
                               f'{START + at},{name},{job},"no, ""room"""\n'
                               for at, name, job in events)})
    rows = slices(warehouse, "metric LIKE '%\\_s' ESCAPE '\\' OR metric LIKE '%Failed%'")
    assert [(row["metric"], row["job_uid"], row["mean"]) for row in rows] == [
        ("admission_wait_s", "a", "4"), ("event:FailedScheduling", "b", "1"),
        ("pending_s", "b", "60"), ("queue_wait_s", "a", "9")]
    assert rows[1]["labels"] == r'message="no, \"room\""'


def test_event_files_are_read_as_people_save_them_and_bad_rows_counted(warehouse):
    sheet = ("Time;Latency_MS;Request_ID;Status\r\n2026-03-02 04:00+01:00;1,5;007;ok\r\n"
             "2026-03-02 03:00;fast;x;ok\r\n2026-03-02 03:00;-1;y;ok\r\nshort\r\n"
             "2026-03-02 03:00;;z;timeout\r\n")
    result = warehouse.ingest("a", {
        "Requests.CSV": sheet.encode("utf-8-sig"),
        "deep/requests-2.jsonl.gz": gzip.compress(b'{"time": %d000, "latency_ms": 2}\n{' % START)},
        "-v")
    for place in ["CSV:3: latency_ms", "CSV:4: latency_ms", "CSV:5: 1 cell", "gz:2: the line"]:
        assert place in result.stderr
    rows = slices(warehouse, "metric = 'latency_ms'")
    assert {(row["request_id"], row["mean"], row["window_start"]) for row in rows} == {
        ("007", "1.5", "2026-03-02T03:00:00Z"), ("", "2", "2026-03-02T03:00:00Z")}
    assert_row(warehouse.query("FROM serving_outcome_fact")[0], request_count=3, error_rate=1 / 3)


@pytest.mark.parametrize("later", [
    "time,latency_ms,ttft_ms\n2026-03-02T03:00:01Z,300,30\n",
    "time,ttft_ms,latency_ms\n2026-03-02T03:00:01Z,30,300\n",
    "\ufeffTime,TTFT_ms,status,Latency_ms\n2026-03-02T03:00:01Z,30,ok,300\n"])
def test_a_later_header_names_the_rows_below_it(warehouse, later):
    first = "time,latency_ms,ttft_ms\n2026-03-02T03:00:00Z,100,10\n"
    assert "skipped" not in warehouse.ingest("a", {"requests.csv": first + later}).stderr
    assert_row(warehouse.query("FROM serving_outcome_fact")[0], request_count=2,
               p50_latency_ms=200, p99_ttft_ms=29.8)


def scrape(name, kind, samples, labels=""):
    return f"# HELP {name} Made up.\n# TYPE {name} {kind}\n" + "".join(
        f"{name}{{{labels}}} {value}{'' if at is None else f' {(START + at) * 1000}'}\n"
        for at, value in samples)


def test_scraped_series_are_windowed_and_counters_survive_resets(warehouse):
    gpu = 'UUID="GPU-1",Hostname="n1"'
    warehouse.ingest("a", {
        "m-2.prom": scrape("c_total", "counter", [(0, 10), (5, 14), (10, 20)], 'job_uid="j"'),
        "m-10.prom": scrape("c_total", "counter", [(15, 3), (20, 8)], 'job_uid="j"'),
        "dcgm.prom": scrape("DCGM_FI_DEV_GPU_UTIL", "gauge", [(0, 60), (4, 2147483632), (9, 20)],
                            gpu)
        + scrape("DCGM_FI_DEV_XID_ERRORS", "gauge", [(0, 0), (4, 79)], gpu),
        **{f"{node}/{name}.prom": scrape("d_total", "counter", [(None, value)], 'a="b"')
           for node, values in [("n1", (5, 12)), ("n2", (100, 101))]
           for name, value in zip(("before", "after"), values)}})
    busy, xid, *counters = slices(warehouse, "true")
    assert_row(busy, sample_count=2, min=20, mean=40, max=60, last=20)
    assert [busy[key] for key in ("scope", "gpu_uuid", "node_name", "window_end", "increase")] == [
        "gpu", "GPU-1", "n1", "2026-03-02T03:00:10Z", ""]
    assert (xid["mean"], xid["last"]) == ("", "79")
    assert [(row["increase"], row["job_uid"]) for row in counters] == [
        ("4", "j"), ("9", "j"), ("5", "j"), ("7", ""), ("1", "")]


@pytest.mark.parametrize("files, increases", [
    ({"x": [(0, 1), (9, 3)], "y": [(0, 1), (9, 70)]}, {"": 2, "y.prom": 69}),
    ({"x-1": [(1, 1)], "x-2": [(21, 3)], "y-1": [(0, 50)], "y-2": [(20, 90)]},
     {"": 2, "y-1.prom": 40}),
    ({"first": [(0, 1), (9, 3)], "overlapping": [(9, 3), (18, 8)]}, {"": 7}),
    ({"after": [(30, 8)], "before": [(0, 1)]}, {"": 7})], ids=range(4))
def test_scrapes_in_one_folder_are_one_series_only_if_of_one_machine(warehouse, files, increases):
    warehouse.ingest("a", {f"{name}.prom": scrape("c_total", "counter", samples, 'a="b"')
                           for name, samples in files.items()})
    rows = warehouse.query("SELECT regexp_extract(labels, 'file=.(.*).', 1) AS file, "
                           "sum(increase) AS grown FROM telemetry_slice_fact GROUP BY 1")
    assert {row["file"] or "": int(row["grown"]) for row in rows} == increases


def test_equal_workloads_and_stacks_share_their_dimension_rows(warehouse):
    warehouse.ingest("a", {"run.yaml": "cuda_version: 12.10\ncluster: {cluster: east}\n"
                                       "workload:\n  # a comment\n  rate: 1.50\n  model: m\n"})
    warehouse.ingest("b", {"run.json": '{"software": {"cuda_version": "12.10"}, "cluster": "west",'
                                       '"workload": {"model": "m", "rate": 1.5}}'})
    digest = "sha256:" + sha256('{"model":"m","rate":1.5}')
    rows = warehouse.query(
        "SELECT workload_spec_digest, model, cuda_version, cluster FROM benchmark_run_fact "
        "JOIN workload_dim USING (workload_spec_digest) JOIN software_version_dim USING "
        "(software_version_key) JOIN cluster_region_dim USING (cluster_region_key) ORDER BY run_id")
    assert [tuple(row.values()) for row in rows] == [
        (digest, "m", "12.10", "east"), (digest, "m", "12.10", "west")]


def test_real_files_are_read_through_their_plugins(warehouse, corpus):
    results = corpus / "hfbench/serving/vllm-bench-appended.json"
    log = corpus / "gpustats/smi_h800_uuid_event_reasons.csv"
    trace = corpus / "iotrace/darshan/apmpi-apxc.darshan"
    paths = [results, log, trace, corpus / "warehouse/benchmark_run.yaml",
             corpus / "warehouse/dcgm-a100-mig.prom"]
    files = {path.name: path.read_bytes() for path in paths}
    assert "cut.darshan" in warehouse.ingest(
        "a", {**files, "cut.darshan": files[trace.name][:500]}, "--contract",
        corpus / "warehouse/contract.yaml").stderr
    expected = sorted((line["p99_ttft_ms"], line["output_throughput"])
                      for line in map(json.loads, results.read_text().splitlines()))
    rows = warehouse.query("SELECT p99_ttft_ms, tokens_per_second FROM serving_outcome_fact "
                           "ORDER BY 1")
    assert [tuple(map(float, row.values())) for row in rows] == expected
    header, *lines = [line.split(", ") for line in log.read_text().splitlines()]
    busy = [float(line[header.index("utilization.gpu [%]")].split()[0]) for line in lines]
    rows = warehouse.query("--query", "telemetry")
    assert {row["source"] for row in rows} == {"gpustats", "hfbench", "iotrace", "prometheus"}
    assert_row(next(row for row in rows if row["metric"] == "utilization_gpu"),
               sample_count=len(busy), mean=numpy.mean(busy), max=max(busy))
    run, = warehouse.query("FROM benchmark_run_fact JOIN workload_dim USING (workload_spec_digest)")
    assert [run[name] for name in ("benchmark_case_id", "model", "missing_artifacts")] == [
        "publication-inference-stack-b200", "openai/gpt-oss-20b",
        "logs, profiler_reports, scheduler_events"]


def test_a_rebuild_gives_the_same_files_from_raw_alone(warehouse):
    warehouse.ingest("a", small_run())
    warehouse.ingest("timeless", {"a.log": "x"}, "--now", "2026-01-05")
    curated = warehouse.folder / "curated"
    before = {path: path.read_bytes() for path in curated.rglob("*.*")}
    assert list(curated.glob("benchmark_run_fact/run_date=2026-01-05/*timeless*"))
    shutil.rmtree(curated)
    for name in ["warehouse.json", "contract.yaml"]:
        (warehouse.folder / name).unlink()
    shutil.rmtree(warehouse.perfreport.folder / "runs")
    assert warehouse.run("rebuild").stdout == "Rebuilt 2 runs\n"
    assert {path: path.read_bytes() for path in curated.rglob("*.*")} == before


@pytest.mark.parametrize("last, mean, warning", [
    ("8\n", 536, None), ("8", 800, "left out"), ("200", 600, "kept")])
def test_a_last_number_without_a_line_end(warehouse, last, mean, warning):
    requests = "time,latency_ms\n" + "".join(
        f"2026-03-02T03:00:0{second}Z,{cell}"
        for second, cell in enumerate(["700\n", "900\n", last]))
    said = warehouse.ingest("a", {**small_run(), "requests.csv": requests}).stderr
    (row,) = warehouse.query("SELECT mean_latency_ms FROM serving_outcome_fact")
    assert float(row["mean_latency_ms"]) == mean
    assert re.findall(r"requests.csv:4 has no line end.*it was (.*)", said) == (
        [warning] if warning else [])
