"""Made-up runs for the playbooks: a healthy system with noise, into which one fault is put.

`python3 tests/support/incidents.py FOLDER` writes the runs of configs/straggler.conf.
"""
import csv
import random
import sys
from datetime import datetime, timezone
from pathlib import Path

START = int(datetime(2026, 3, 2, 3, tzinfo=timezone.utc).timestamp())
SECONDS = 300
SCRAPE_SECONDS = 15
RANKS = 8
SLOW_RANK = 5
DISRUPTION_SECOND = 140

# Each fault is named for the check that should find it.
FAULTS = {
    "tail_latency_regression": ["queueing", "cpu_limits", "restarts", "name_resolution"],
    "low_gpu_utilization": ["cpu_limits", "data_loading", "storage", "network", "collectives"],
    "distributed_straggler": ["collectives", "input", "pcie", "nvlink", "heat", "network",
                              "pairing"],
    "scheduler_backpressure": ["quota", "admission", "fragmentation", "placement"],
}
TAIL, STARVED, STRAGGLER, BACKPRESSURE = FAULTS


def node_of(rank):
    return f"node{rank // 2 + 1:02}"


def gpu_of(rank):
    return f"GPU-made-up-{rank}"


class Run:
    def __init__(self, seed, playbook=None, fault=None, nodes=None, pool="shared"):
        self.random = random.Random(seed)
        self.start = START + seed * 86400
        self.playbook = playbook
        self.fault = fault
        self.node_of = nodes or node_of
        self.pool = pool
        self.lines = []

    def has(self, playbook, fault=None):
        return self.playbook == playbook and fault in (None, self.fault)

    def near(self, value, spread=0.02):
        return value * self.random.gauss(1, spread)

    def gauge(self, metric, labels, value, spread=0.0):
        self.scrape(metric, labels, lambda: self.near(value, spread))

    def counter(self, metric, labels, per_scrape):
        total = [self.random.randrange(1000) * max(per_scrape, 1)]

        def grow():
            total[0] += self.near(per_scrape, 0.1)
            return total[0]
        self.scrape(metric, labels, grow)

    def scrape(self, metric, labels, read):
        text = ",".join(f'{name}="{value}"' for name, value in labels.items())
        self.lines += [f"{metric}{{{text}}} {round(read(), 3):.15g} {(self.start + second) * 1000}"
                       for second in range(0, SECONDS + 1, SCRAPE_SECONDS)]

    def requests(self):
        count = 1000
        for number in range(count):
            second = SECONDS * number / count
            is_hit = number % 50 == 7
            if self.fault == "restarts":
                is_hit = 0 <= number - count * DISRUPTION_SECOND // SECONDS - 1 < 20
            delay = self.near(1100, 0.1) if is_hit and self.has(TAIL) else 0
            queue = self.random.expovariate(1 / 8) + delay * (self.fault == "queueing")
            dns = self.random.expovariate(1) + delay * (self.fault == "name_resolution")
            other = delay * (self.fault not in ("queueing", "name_resolution"))
            work = self.near(400, 0.12) * (2 if self.fault == "slower_model" else 1)
            yield {"time": f"{self.start + second:.3f}", "request_id": f"q{number}",
                   "concurrency_point": 16, "latency_ms": round(work + queue + dns + other, 1),
                   "queue_ms": round(queue, 1), "dns_ms": round(dns, 1)}

    def steps(self):
        second = 0
        for step in range(60):
            parts = []
            for rank in range(RANKS):
                is_slow = self.has(STRAGGLER) and rank == SLOW_RANK
                wait = self.near(100, 0.1) + 1500 * self.has(STARVED, "data_loading")
                wait += 1000 * (is_slow and self.fault == "input")
                compute = self.near(3000) + 1000 * (
                    is_slow and self.fault not in ("input", "collectives"))
                if self.has(STARVED) and self.fault not in ("data_loading", "collectives"):
                    compute += 1500
                parts.append((wait, compute))
            exchange = self.near(300) + 1500 * self.has(STARVED, "collectives")
            whole = max(map(sum, parts)) + exchange
            for rank, (wait, compute) in enumerate(parts):
                own = whole + 900 * (self.has(STRAGGLER, "collectives") and rank == SLOW_RANK)
                yield {"time": f"{self.start + second:.3f}", "step": step, "rank_id": rank,
                       "node_name": self.node_of(rank), "gpu_uuid": gpu_of(rank),
                       "step_time_ms": round(own), "compute_ms": round(compute),
                       "data_wait_ms": round(wait), "collective_ms": round(own - wait - compute),
                       "tokens": 16384}
            second += whole / 1000

    def events(self):
        def event(second, name, job="", message="", gpus=""):
            return {"time": self.start + round(second), "event": name, "job_uid": job,
                    "message": message, "gpus": gpus}
        for number in range(20):
            job = f"job{number}"
            is_held = self.has(BACKPRESSURE) and number % 4 == 0
            wait = self.near(150, 0.1) if is_held else self.near(10, 0.2)
            yield event(number * 5, "submitted", job, gpus=2 if number % 4 == 0 else 1)
            yield event(number * 5 + wait, "started", job)
            if is_held and self.fault == "admission":
                yield event(number * 5 + 1, "FailedCreate", job, "the webhook denied the request")
            elif is_held:
                why = "didn't match Pod's node affinity/selector" if self.fault == "placement" \
                    else "Insufficient nvidia.com/gpu"
                yield event(number * 5 + 1, "FailedScheduling", job, f"4 node(s) {why}")
        if self.has(TAIL, "restarts"):
            yield event(DISRUPTION_SECOND, "Killing", message="Stopping container server")

    def scrape_gpus(self):
        for rank in range(RANKS):
            labels = {"gpu": rank % 2, "UUID": gpu_of(rank), "Hostname": self.node_of(rank)}
            fault = self.fault if self.has(STRAGGLER) and rank == SLOW_RANK else None
            for name, value, spread in [
                    ("GPU_UTIL", 58 if self.has(STARVED) else 93, 0.02),
                    ("GPU_TEMP", 88 if fault == "heat" else 66 + rank % 3, 0.01),
                    ("SM_CLOCK", 1400 if fault == "heat" else 1950, 0.01),
                    ("PCIE_LINK_WIDTH", 4 if fault == "pcie" else 16, 0)]:
                self.gauge(f"DCGM_FI_DEV_{name}", labels, value, spread)
            self.counter("DCGM_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL", labels,
                         40 * (fault == "nvlink"))

    def scrape_nodes(self):
        for rank in range(0, RANKS, 2):
            node = {"node": self.node_of(rank)}
            drops = self.has(STRAGGLER, "network") and rank // 2 == SLOW_RANK // 2
            self.counter("node_network_receive_drop_total", node, 300 if drops else 1)
            self.counter("node_netstat_Tcp_RetransSegs", node,
                         3000 if self.has(STARVED, "network") else 20)
            self.counter("node_disk_read_bytes_total", node, 3e9)
            self.counter("node_disk_io_time_seconds_total", node,
                         14 if self.has(STARVED, "storage") else 4)
            self.counter("container_cpu_cfs_periods_total", node, 150)
            self.counter("container_cpu_cfs_throttled_periods_total", node,
                         60 if self.fault == "cpu_limits" else 1)

    def scrape_scheduler(self):
        for rank in range(0, RANKS, 2):
            labels = {"node": self.node_of(rank), "resource": "nvidia_com_gpu"}
            taken = {"fragmentation": 1, "full": 2}.get(self.fault, 2 * (rank < RANKS // 2))
            self.gauge("kube_node_status_allocatable", labels, 2)
            for pod in range(taken):
                self.gauge("kube_pod_container_resource_requests", {**labels, "pod": pod}, 1)
        queue = {"cluster_queue": "research"}
        self.gauge("kueue_cluster_queue_resource_usage", queue, 4)
        self.gauge("kueue_cluster_queue_nominal_quota", queue, 4 if self.fault == "quota" else 8)
        self.gauge("kueue_pending_workloads", {**queue, "status": "active"},
                   5 if self.has(BACKPRESSURE) else 0)

    def write(self, folder, parts=("requests", "steps", "events", "gpus", "nodes", "scheduler")):
        folder.mkdir(parents=True)
        start, end = (datetime.fromtimestamp(self.start + second, timezone.utc).isoformat()
                      for second in (0, SECONDS + 60))
        pairing = "crossed" if self.fault == "pairing" else "aligned"
        (folder / "run.yaml").write_text(
            f"# A made-up run.\nbenchmark_case_id: made-up-8b\nstarted_at: {start}\n"
            f"finished_at: {end}\nhardware: {{gpu_count: {RANKS}, gpu_nic_affinity: {pairing}}}\n"
            f"placement: {{node_pool: {self.pool}}}\n"
            "workload: {model: made-up-8b, precision: bf16}\n")
        for part in parts:
            if hasattr(self, f"scrape_{part}"):
                getattr(self, f"scrape_{part}")()
                continue
            rows = list(getattr(self, part)())
            name = "scheduler_events" if part == "events" else part
            with open(folder / f"{name}.csv", "w", newline="") as file:
                writer = csv.DictWriter(file, rows[0], lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)
        if self.lines:
            (folder / "metrics.prom").write_text("\n".join(self.lines) + "\n")
        return folder


def write_records(folder, name, rows, metrics=()):
    folder.mkdir(parents=True)
    (folder / "run.yaml").write_text(
        "# A made-up run.\nbenchmark_case_id: made-up\nworkload: {model: made-up}\n")
    rows = list(rows)
    with open(folder / f"{name}.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    if metrics:
        (folder / "metrics.prom").write_text("\n".join(metrics) + "\n")
    return folder


class Training:
    """Synchronous steps of any size. `stages` scales each rank's work by design, and
    `slowdown(step, rank)` by a fault. A GPU that is slowed down is hot."""

    def __init__(self, seed, ranks, steps, noise=0.02, stages=(1,), slowdown=None, hiccups=0.0):
        self.random = random.Random(seed)
        self.ranks, self.steps, self.noise, self.stages = ranks, steps, noise, stages
        self.slowdown = slowdown or (lambda step, rank: 1)
        self.hiccups = hiccups
        self.metrics = []

    def rows(self):
        time = START
        for step in range(self.steps):
            work = [2000 * self.stages[rank * len(self.stages) // self.ranks]
                    * self.slowdown(step, rank) * self.random.lognormvariate(0, self.noise)
                    for rank in range(self.ranks)]
            if self.random.random() < self.hiccups:
                work[self.random.randrange(self.ranks)] *= 1.5
            whole = max(work) + 150
            for rank, own in enumerate(work):
                yield {"time": f"{time:.3f}", "step": step, "rank_id": rank,
                       "node_name": node_of(rank), "gpu_uuid": gpu_of(rank),
                       "step_time_ms": round(whole), "compute_ms": round(own),
                       "collective_ms": round(whole - own), "tokens": 4096}
                is_hot = self.slowdown(step, rank) > 1
                labels = f'{{UUID="{gpu_of(rank)}",hostname="{node_of(rank)}"}}'
                self.metrics += [
                    f"DCGM_FI_DEV_{name}{labels} {value} {round(time * 1000)}" for name, value in [
                        ("GPU_TEMP_CELSIUS", 85 if is_hot else 65),
                        ("SM_CLOCK_HERTZ", 1500000000 if is_hot else 1900000000)]]
            time += whole / 1000

    def write(self, folder):
        return write_records(folder, "steps", self.rows(), self.metrics)


class Serving:
    """Requests that arrive at random. `queued` of them wait for `delay_ms`, and `failing` fail.
    `gauges` maps a metric to its steady value."""

    def __init__(self, seed, count, rate=5, work_ms=800, queued=0.0, delay_ms=0, failing=0.0,
                 gauges=None):
        self.random = random.Random(seed)
        self.count, self.rate, self.work_ms = count, rate, work_ms
        self.queued, self.delay_ms, self.failing = queued, delay_ms, failing
        self.gauges = gauges or {}

    def rows(self):
        time = START
        for number in range(self.count):
            time += self.random.expovariate(self.rate)
            queue = self.random.expovariate(1 / 5)
            queue += self.delay_ms * (self.random.random() < self.queued)
            latency = self.work_ms * self.random.lognormvariate(0, 0.35) + queue
            yield {"time": f"{time:.3f}", "request_id": number, "latency_ms": round(latency, 1),
                   "queue_ms": round(queue, 1), "completion_tokens": 200,
                   "status": 503 if self.random.random() < self.failing else 200}

    def write(self, folder):
        metrics = [f"{metric} {value} {(START + second) * 1000}"
                   for metric, value in self.gauges.items()
                   for second in range(0, round(self.count / self.rate), SCRAPE_SECONDS)]
        return write_records(folder, "requests", self.rows(), metrics)


def without_slow_node(rank):
    return "node09" if node_of(rank) == node_of(SLOW_RANK) else node_of(rank)


def write_example(folder):
    runs = {"monday": Run(0), "tuesday": Run(1, STRAGGLER, "heat"),
            "wednesday": Run(2, nodes=without_slow_node)}
    for name, run in runs.items():
        run.write(folder / name, ["steps", "gpus"])


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
