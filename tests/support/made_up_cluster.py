"""Writes a made-up GPU cluster with known faults, and prints the truth about it as JSON.

OUT/sacct.txt is its accounting, and OUT/gpu-jobs/ has an nvidia-smi log for each job and node.
The truth is that of the last seven days, and comes from what was planted, not from those files.
"""
import argparse
import gzip
import json
import random
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

TEAMS = ("robotics", "speech", "vision")
WORK = ("finetune", "pretrain", "distill", "evaluate")
SACCT_FIELDS = ("JobID JobName User Account Partition State ExitCode Submit Start End Elapsed "
                "Timelimit AllocCPUS TotalCPU ReqMem MaxRSS AllocTRES NodeList").split()
LOG_FIELDS = ("timestamp, index, uuid, utilization.gpu [%], memory.used [MiB], memory.total [MiB], "
              "temperature.gpu, power.draw [W], clocks_event_reasons.sw_thermal_slowdown")
HOUR = timedelta(hours=1)
CORES_PER_GPU = 8
GIB_PER_GPU = 64


@dataclass
class Shape:
    seed: int = 1
    nodes: int = 8
    gpus: int = 4
    users: int = 9
    days: int = 14
    step: int = 3600
    end: str = "2026-03-16"
    healthy: bool = False
    gzip: bool = False


@dataclass
class Job:
    user: str
    account: str
    name: str
    start: datetime
    end: datetime
    nodes: list[str]
    slots: range
    number: int = 0


def ledger() -> dict[str, dict[str, float]]:
    return defaultdict(lambda: defaultdict(float))


@dataclass
class Truth:
    idle_user: str | None = None
    one_gpu_user: str | None = None
    hot_node: str | None = None
    rows: int = 0
    accounts: dict[str, str] = field(default_factory=dict)
    # By "user", "account", "job" or "node", and then by name.
    held: dict[str, dict[str, float]] = field(default_factory=ledger)
    idle: dict[str, dict[str, float]] = field(default_factory=ledger)


def span(length: timedelta) -> str:
    minutes, seconds = divmod(length.seconds, 60)
    days = f"{length.days}-" if length.days else ""
    return f"{days}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


class Cluster:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.random = random.Random(shape.seed)
        self.end = datetime.fromisoformat(shape.end)
        self.week = self.end - timedelta(days=7)
        self.nodes = [f"node{number + 1:02}" for number in range(shape.nodes)]
        self.truth = Truth(accounts={f"user{number + 1:02}": TEAMS[number % len(TEAMS)]
                                     for number in range(shape.users)})
        self.users = list(self.truth.accounts)
        self.uuids = {(node, slot): f"GPU-{self.random.getrandbits(32):08x}-0000-4000-8000-"
                      f"{self.random.getrandbits(48):012x}"
                      for node in self.nodes for slot in range(shape.gpus)}
        if not shape.healthy:
            self.truth.idle_user, self.truth.one_gpu_user = self.random.sample(self.users, 2)
            self.truth.hot_node = self.random.choice(self.nodes)

    def schedule(self) -> list[Job]:
        """Users take turns at whichever node comes free first. A job has a node, half of one, or
        a node and the next."""
        first = self.end - timedelta(days=self.shape.days)
        free = {node: first + self.random.random() * HOUR for node in self.nodes}
        whole, half = self.shape.gpus, self.shape.gpus // 2
        jobs: list[Job] = []
        turns: list[str] = []
        while min(free.values()) < self.end - HOUR:
            place = self.nodes.index(min(free, key=lambda node: free[node]))
            pair = self.nodes[place:place + 2]
            is_pair_free = free[pair[-1]] - free[pair[0]] < 2 * HOUR
            nodes = pair if is_pair_free and self.random.random() < 0.6 else pair[:1]
            start = max(free[node] for node in nodes).replace(microsecond=0)
            is_shared = len(nodes) == 1 and half > 1 and self.random.random() < 0.2
            end = start + timedelta(seconds=self.random.randrange(10 * 3600, 40 * 3600))
            for slots in [range(half), range(half, whole)] if is_shared else [range(whole)]:
                turns = turns or self.random.sample(self.users, len(self.users))
                user = turns.pop()
                jobs.append(Job(user, self.truth.accounts[user], self.random.choice(WORK), start,
                                min(end, self.end), nodes, slots))
            free |= {node: end + self.random.uniform(0.1, 4) * HOUR for node in nodes}
        jobs = sorted((job for job in jobs if job.start < job.end), key=lambda job: job.start)
        for number, job in enumerate(jobs, 481001):
            job.number = number
        return jobs

    def is_idle(self, job: Job, node: str, slot: int) -> bool:
        uses_one = job.user == self.truth.one_gpu_user and job.start >= self.week
        is_first = (node, slot) == (job.nodes[0], job.slots[0])
        return job.user == self.truth.idle_user or (uses_one and not is_first)

    def book(self, job: Job) -> None:
        hours = (job.end - max(job.start, self.week)) / HOUR
        for node in job.nodes if hours > 0 else []:
            owners = {"user": job.user, "account": job.account, "job": str(job.number),
                      "node": node}
            for kind, name in owners.items():
                self.truth.held[kind][name] += hours * len(job.slots)
                self.truth.idle[kind][name] += hours * sum(
                    self.is_idle(job, node, slot) for slot in job.slots)

    def log(self, job: Job, node: str) -> str:
        lines = [LOG_FIELDS]
        level = self.random.uniform(72, 92)
        time = job.start
        while time < job.end:
            is_hot = node == self.truth.hot_node and time >= self.week + timedelta(days=2)
            stamp = f"{time:%Y/%m/%d %H:%M:%S}.000"
            for index, slot in enumerate(job.slots):
                use = 0 if self.is_idle(job, node, slot) else round(
                    level + self.random.uniform(-6, 6))
                heat = round(34 + 0.37 * use + 25 * is_hot + self.random.random() * 2)
                lines.append(f"{stamp}, {index}, {self.uuids[node, slot]}, {use}, "
                             f"{58200 if use else 4}, 81559, {heat}, {68 + 6 * use}, "
                             f"{'Active' if heat > 84 else 'Not Active'}")
            time += timedelta(seconds=self.shape.step)
        self.truth.rows += len(lines) - 1
        return "\n".join(lines) + "\n"

    def accounting(self, job: Job) -> list[dict[str, object]]:
        gpus, elapsed = len(job.nodes) * len(job.slots), job.end - job.start
        has_ended = job.end < self.end
        state = self.random.choices(["COMPLETED", "FAILED", "TIMEOUT", "CANCELLED by 0"],
                                    [30, 2, 1, 1])[0] if has_ended else "RUNNING"
        cores, memory = gpus * CORES_PER_GPU, f"{gpus * GIB_PER_GPU}G"
        busy = self.random.uniform(0.5, 0.9) * has_ended
        numbers = "-".join(node.removeprefix("node") for node in job.nodes)
        step: dict[str, object] = {
            "JobID": f"{job.number}.batch", "JobName": "batch", "Account": job.account,
            "State": state.split()[0], "ExitCode": "1:0" if state == "FAILED" else "0:0",
            "Submit": job.start.isoformat(), "Start": job.start.isoformat(),
            "End": job.end.isoformat() if has_ended else "Unknown", "Elapsed": span(elapsed),
            "AllocCPUS": cores, "TotalCPU": span(elapsed * cores * busy),
            "MaxRSS": f"{round(len(job.slots) * GIB_PER_GPU * 1024 * busy)}M" if has_ended else "",
            "AllocTRES": f"cpu={cores},gres/gpu={gpus},mem={memory},node={len(job.nodes)}",
            "NodeList": f"node[{numbers}]" if len(job.nodes) > 1 else job.nodes[0]}
        wait = timedelta(seconds=round(self.random.expovariate(1 / 1500)))
        return [step | {"JobID": job.number, "JobName": job.name, "User": job.user,
                        "Partition": "long" if elapsed > 24 * HOUR else "short", "State": state,
                        "Submit": (job.start - wait).isoformat(), "ReqMem": memory, "MaxRSS": "",
                        "Timelimit": span(elapsed if state == "TIMEOUT"
                                          else timedelta(days=elapsed.days + 1))}, step]


def write_cluster(folder: Path, shape: Shape) -> Truth:
    cluster = Cluster(shape)
    (folder / "gpu-jobs").mkdir(parents=True, exist_ok=True)
    lines = ["# Made-up jobs, in the layout of sacct -P.", "|".join(SACCT_FIELDS)]
    for job in cluster.schedule():
        cluster.book(job)
        lines += ["|".join(str(row.get(name, "")) for name in SACCT_FIELDS)
                  for row in cluster.accounting(job)]
        for node in job.nodes:
            name = f"gpu-stats-{job.number}{'-' + node if len(job.nodes) > 1 else ''}.csv"
            log = cluster.log(job, node).encode()
            (folder / "gpu-jobs" / (name + ".gz" * shape.gzip)).write_bytes(
                gzip.compress(log, mtime=0) if shape.gzip else log)
    (folder / "sacct.txt").write_text("\n".join(lines) + "\n")
    return cluster.truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    for name, default in asdict(Shape()).items():
        if isinstance(default, bool):
            parser.add_argument(f"--{name}", action="store_true")
        else:
            parser.add_argument(f"--{name}", type=type(default), default=default,
                                help=f"default: {default}")
    options = vars(parser.parse_args())
    print(json.dumps(vars(write_cluster(options.pop("out"), Shape(**options))), indent=1))


if __name__ == "__main__":
    main()
