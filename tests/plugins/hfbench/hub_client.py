"""A small dataset on a loopback Hub, and a way to sync it."""
import csv
import io
import json

from plugins.hfbench.bench_records import NOW, record
from plugins.hfbench.hub_server import REPO

TOKEN = "hf_made_up_token"
FILE_COUNT = 6


class Client:
    def __init__(self, perfreport, hub):
        self.perfreport = perfreport
        self.hub = hub
        self.cache = perfreport.folder / ".cache/perfreport/hfbench/acme--perf@main"
        for number in range(FILE_COUNT):
            self.put(f"m/{number}.json", number, latency=20.0 + number / 8)
        hub.large.add("m/5.json")

    def put(self, path, number, **fields):
        self.hub.files[path] = json.dumps(record(number, **fields)).encode()

    def run(self, *arguments, env=None, table="records", **options):
        env = {"HF_ENDPOINT": self.hub.url, "PERFREPORT_HTTP_WAIT_SCALE": 0.001, **(env or {})}
        result = self.perfreport.run("-p", "hfbench", "--repo", REPO, *NOW, "--dump", table,
                                     *arguments, env=env, **options)
        result.rows = list(csv.DictReader(io.StringIO(result.stdout)))
        return result

    def latencies(self, *arguments, **options):
        return {row["file"]: float(row["value"]) for row in self.run(*arguments, **options).rows}

    def served(self):
        return {path: json.loads(text)["latency"] for path, text in self.hub.files.items()}

    def error(self, *arguments, **options):
        return self.run(*arguments, status=1, **options).stderr
