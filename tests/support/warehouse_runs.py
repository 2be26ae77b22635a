"""Made-up runs, and the warehouse's commands as tests call them."""
import csv
import hashlib
import io
import json
import subprocess

from harness import PROGRAM, TIMEOUT_S, environment

RUN_TABLES = ["benchmark_run_fact", "serving_outcome_fact", "training_outcome_fact",
              "telemetry_slice_fact", "artifact_lineage_dim"]
COUNTS = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name}) AS {name}" for name in RUN_TABLES)
# Of small_run: `failed` and latency_ms for two requests, `failed` and step_time_ms for one step.
SMALL_RUN_COUNTS = [1, 1, 1, 6, 1]


def small_run(day="2026-03-02", latency=100, metadata=""):
    return {
        "run.yaml": f"benchmark_case_id: made-up\nfinished_at: {day}T04:00:00Z\n"
                    f"workload: {{model: m}}\n{metadata}",
        "requests.csv": f"time,latency_ms\n{day}T03:00:00Z,{latency}\n{day}T03:00:01Z,300\n",
        "steps.csv": f"time,step,step_time_ms\n{day}T03:00:00Z,1,250\n",
        "logs/a b=ü&+%.log": "made up\n",
    }


def serving_result(throughput=1000.0, rate="inf", concurrency=8, end="120100", **more):
    """A made-up result of `vllm bench serve` that ran for a minute on 2026-03-02."""
    return json.dumps({
        "date": f"20260302-{end}", "backend": "vllm", "model_id": "m", "num_prompts": 10,
        "request_rate": rate, "max_concurrency": concurrency, "duration": 60.0, "completed": 10,
        "failed": 0, "total_input_tokens": 1000, "total_output_tokens": 500,
        "request_throughput": throughput / 50, "output_throughput": throughput,
        "median_ttft_ms": 20.0, "p99_ttft_ms": 40.0, "median_tpot_ms": 5.0, **more})


def gpu_log(percent, minute="12:00"):
    return "timestamp, index, utilization.gpu [%]\n" + "".join(
        f"2026/03/02 {minute}:{second:02}.000, 0, {percent}\n" for second in range(5, 60, 10))


def sha256(content):
    return hashlib.sha256(content if isinstance(content, bytes) else content.encode()).hexdigest()


def snapshot(folder):
    """Every file's bytes and time."""
    return {str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mtime_ns)
            for path in folder.rglob("*") if path.is_file()}


class Warehouse:
    def __init__(self, perfreport, root="wh", env=None):
        self.perfreport = perfreport
        self.root = root
        self.env = {"TMPDIR": perfreport.folder, **(env or {})}
        self.folder = perfreport.folder / root

    def run(self, command, *arguments, env=None, **options):
        return self.perfreport.run("warehouse", command, "--root", self.root, *arguments,
                                   env={**self.env, **(env or {})}, **options)

    def write(self, folder, files):
        for name, content in files.items():
            self.perfreport.write(f"{folder}/{name}", content)
        return folder

    def ingest(self, run_id, files, *arguments, folder=None, **options):
        folder = self.write(folder or f"runs/{run_id}", files)
        return self.run("ingest", "--run-id", run_id, folder, *arguments, **options)

    def start_ingest(self, run_id, folder, *arguments):
        return subprocess.Popen(
            [PROGRAM, "warehouse", "ingest", "--root", self.root, "--run-id", run_id, folder,
             *arguments], cwd=self.perfreport.folder,
            env=environment(self.perfreport.folder, self.env), stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, text=True)

    def race(self, run_id, folders):
        """The exit status and messages of each writer."""
        writers = [self.start_ingest(run_id, folder) for folder in folders]
        messages = [writer.communicate(timeout=TIMEOUT_S)[1] for writer in writers]
        return [(writer.returncode, text) for writer, text in zip(writers, messages)]

    def query(self, *arguments, **options):
        text = self.run("query", *arguments, **options).stdout
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def column(self, *arguments):
        return [next(iter(row.values())) for row in self.query(*arguments)]

    def counts(self):
        return [int(count) for count in self.query(COUNTS)[0].values()]

    def contract(self, *changes, name="contract.yaml"):
        """Writes the default contract with each (old, new) replaced."""
        text = self.perfreport.run("warehouse", "contract").stdout
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        return self.perfreport.write(name, text)
