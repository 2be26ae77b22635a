"""The prometheus source and the prom format against a real server, exporter and promtool."""
import socket
import subprocess
from datetime import datetime, timezone

import pytest

from harness import pdf_text
from services.prometheus_server import PROGRAMS, running_node_exporter, running_prometheus
from services.server import LOOPBACK, fetch

START = int(datetime(2026, 3, 2, tzinfo=timezone.utc).timestamp())
HOURS = 7
SECONDS = range(0, HOURS * 3600 + 1, 10)
BOUNDS = {"0.1": 3, "0.5": 8, "2.5": 9.8, "+Inf": 10}
GPU = 'gpu="0",UUID="GPU-made-up",Hostname="node1"'


def history():
    lines = [f"elapsed {second} {START + second}" for second in SECONDS]
    lines += [f"DCGM_FI_DEV_GPU_TEMP{{{GPU}}} {2147483634 if second == 60 else 55} {START + second}"
              for second in SECONDS]
    lines += [f"rare {n} {START + 100.25 + n * 1000}" for n in range(3)]
    for node, count in ("alive", 421), ("dead", 30):
        for metric in "load", "depth":
            lines += [f'{metric}{{node="{node}",job="j"}} {n} {START + 7.5 + 60 * n}'
                      for n in range(count)]
    lines += [f'DCGM_FI_DEV_GPU_UTIL{{gpu="{gpu}",note="a)}}"}} '
              f'{2147483634 if (gpu, minute) == (1, 2) else 40 + 20 * gpu} {START + 60 * minute}'
              for gpu in (0, 1) for minute in range(6)]
    for bound, share in BOUNDS.items():
        lines += [f'wait_seconds_bucket{{le="{bound}"}} {500 + share * second} {START + second}'
                  for second in SECONDS]
    return "\n".join(lines) + "\n# EOF\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_prometheus(tmp_path_factory.mktemp("prometheus"), {}, history()) as prometheus:
        yield prometheus


def asking(server, *queries, hours=HOURS):
    return ["-p", "prometheus", "--url", server.url, "--now", START + HOURS * 3600,
            "--range", f"{hours}h", *(word for query in queries for word in ("--query", query))]


def seconds(row):
    return datetime.fromisoformat(row["time"].replace("Z", "+00:00")).timestamp() - START


def test_a_range_past_the_step_limit_has_every_point_once(perfreport, server):
    rows = perfreport.dump("samples", *asking(server, "elapsed"), "--step", "1s")
    assert [(seconds(row), float(row["value"])) for row in rows] == [
        (second, second // 10 * 10) for second in range(HOURS * 3600 + 1)]


@pytest.mark.parametrize("query", ["load", 'load {job=~"j|}"}', '{job="j"}'])
def test_a_dead_series_is_not_repeated(perfreport, server, query):
    """The step is 30 s, so each sample shows twice."""
    rows = perfreport.dump("series", *asking(server, query))
    assert {(row["node"], int(row["readings"]), float(row["mean"])) for row in rows} == {
        ("alive", 840, 209.5), ("dead", 60, 14.5)}
    assert len(rows) == (4 if query[0] == "{" else 2)
    row, = perfreport.dump("silences", *asking(server, query))
    assert seconds({"time": row["last"]}) == 30 * 60


@pytest.mark.parametrize("step", [None, 15, 60, 120])
def test_series_stay_aligned_until_they_stop(perfreport, server, step):
    rows = perfreport.dump("samples", *asking(server, "load"), *["--step", f"{step}s"] * bool(step))
    step = step or 30
    for node, end in ("alive", HOURS * 3600), ("dead", 30 * 60):
        assert [seconds(row) for row in rows if row["node_name"] == node] == list(
            range(step, end + 1, step))


@pytest.mark.parametrize("query, values", [
    ("avg(DCGM_FI_DEV_GPU_UTIL)", [50, 50, 40, 50, 50]),
    ('sum by (note) (DCGM_FI_DEV_GPU_UTIL{note="a)}"} offset 1m) / 2', [50, 50, 20, 50, 50]),
    ("avg(avg_over_time(DCGM_FI_DEV_GPU_UTIL[90s]))", [50, 50, 40, 40, 50]),
    ("max(quantile_over_time(1, DCGM_FI_DEV_GPU_UTIL[90s:1m]))", [60] * 5),
    ("max(DCGM_FI_DEV_GPU_UTIL * on (gpu) group_left DCGM_FI_DEV_GPU_UTIL) / 100",
     [36, 36, 16, 36, 36]),
    ("count(DCGM_FI_DEV_GPU_UTIL > 30)", [2, 2, 1, 2, 2]),
    ('avg(DCGM_FI_DEV_GPU_UTIL{gpu="0"})', [40] * 5),
    ("count(timestamp(DCGM_FI_DEV_GPU_UTIL))", [2] * 5)])
def test_promql_does_not_take_in_the_marker_for_no_reading(perfreport, server, query, values):
    rows = perfreport.dump("samples", *asking(server, query), "--step", "1min")
    assert [float(row["value"]) for row in rows[:5]] == values


def test_raw_samples_keep_their_own_times_across_requests(perfreport, server):
    rows = perfreport.dump("samples", *asking(server, "rare", "elapsed"), "--raw")
    assert [seconds(row) for row in rows] == [100.25, 1100.25, 2100.25, *SECONDS]


def test_a_period_is_asked_for_with_the_one_before_it(perfreport, server):
    config = perfreport.write("r.conf", f"""[report]
period = 1h
[source s]
plugin = prometheus
url = {server.url}
query = up_for: elapsed / 60
step = 10min
[table t]
from = samples
period = all
""")
    rows = perfreport.dump("t", "-c", config, "--now", START + 3 * 3600 + 5)
    assert [float(row["value"]) for row in rows][:12] == list(range(60, 180, 10))
    assert {row["metric"] for row in rows} == {"up_for"}


@pytest.mark.parametrize("query", ["DCGM_FI_DEV_GPU_TEMP", "max without () (DCGM_FI_DEV_GPU_TEMP)"])
def test_no_reading_is_missing(perfreport, server, query):
    rows = perfreport.dump("samples", *asking(server, query), "--step", "1min")
    assert [row["value"] for row in rows[:3]] == ["55", "", "55"]
    assert (rows[0]["node_name"], rows[0]["gpu_uuid"]) == ("node1", "GPU-made-up")


def test_percentiles_are_the_servers_own(perfreport, server):
    row, = perfreport.dump("histograms", *asking(server, "wait_seconds_bucket"))
    for column, fraction in ("p50", 0.5), ("p95", 0.95), ("p99", 0.99):
        answer, = server.ask(f"histogram_quantile({fraction}, increase(wait_seconds_bucket[1h]))",
                             time=START + 7200)
        assert float(row[column]) == pytest.approx(float(answer["value"][1]))


def test_refusals_give_the_servers_reason(perfreport, server):
    assert "parse error" in perfreport.run(*asking(server, "sum(elapsed"), status=1).stderr
    wrong = perfreport.run("-p", "prometheus", "--url", f"{server.url}/none", "--query", "up",
                           status=1)
    assert "HTTP 404" in wrong.stderr
    assert "has no data" in perfreport.run(*asking(server, "absent_metric"), "-f", "md").stderr


def test_a_password_is_sent_and_never_shown(perfreport, tmp_path):
    bcrypt = "$2b$04$Lz13hg/ij41U2COT2iJXveB4ruy8xvQuiryVUAPHCwf7uRf7ZynxW"  # of "open sesame"
    with running_prometheus(tmp_path, {}, web={"basic_auth_users": {"reader": bcrypt}}) as locked:
        arguments = [*asking(locked, "vector(7)"), "--user", "reader"]
        rows = perfreport.dump("series", *arguments, env={"PROMETHEUS_PASSWORD": "open sesame"})
        refusal = perfreport.run(*arguments, "-v", "--password", "open barley", status=1).stderr
    assert rows[0]["last"] == "7"
    assert "HTTP 401" in refusal and "barley" not in refusal


def test_a_partial_answer_warns_once_in_the_report(perfreport, tmp_path):
    with socket.socket() as deaf:  # bound and not listening: a remote store that is down
        deaf.bind((LOOPBACK, 0))
        config = {"remote_read": [{"url": f"http://{LOOPBACK}:{deaf.getsockname()[1]}/read",
                                   "read_recent": True}]}
        with running_prometheus(tmp_path, config, history()) as partial:
            result = perfreport.run(*asking(partial, "elapsed"), "--step", "1s", "-f", "pdf")
    assert result.stderr.count("Prometheus says of elapsed") == 1
    assert "connection refused" in " ".join(pdf_text(tmp_path / "report.pdf").split())


def test_published_figures_reach_a_server_and_read_back(perfreport, tmp_path):
    perfreport.write("runs.csv", 'cluster,latency_ms,busy_pct\n"a ""b"" \\c",250,50\nwest,40,75\n')
    perfreport.write("nightly.conf", """[report]
formats = prom
out_dir = text
metric_labels = run_id: r1
[source runs]
path = runs.csv
report = none
[tile request_count]
from = rows
value = count()
[table site]
from = rows
publish = yes
""")
    perfreport.run("-c", "nightly.conf")
    with open(tmp_path / "text/nightly.prom") as published:
        subprocess.run([PROGRAMS / "promtool", "check", "metrics"], stdin=published, check=True)
    metric = "perfreport_nightly_site_latency_seconds"
    with running_node_exporter(tmp_path, tmp_path / "text") as exporter:
        perfreport.write("scrape.txt", fetch(f"http://{exporter}/metrics"))
        config = {"scrape_configs": [{"job_name": "text", "scrape_interval": "500ms",
                                      "static_configs": [{"targets": [exporter]}]}]}
        with running_prometheus(tmp_path, config) as live:
            live.wait_until(lambda: live.ask(metric))
            assert live.ask("node_textfile_scrape_error")[0]["value"][1] == "0"
            rows = perfreport.dump("samples", "-p", "prometheus", "--url", live.url, "--raw",
                                   "--query", metric, "--keep-labels", "cluster, run_id")
    assert {(row["cluster"], row["run_id"], row["value"], row["unit"]) for row in rows} == {
        ('a "b" \\c', "r1", "0.25", "s"), ("west", "r1", "0.04", "s")}
    lines = (tmp_path / "scrape.txt").read_text().splitlines()
    assert len(perfreport.dump("samples", "scrape.txt")) == sum(line[0] != "#" for line in lines)
