"""A real Prometheus with a made-up history, scraping a real node exporter's text files."""
import contextlib
import json
import subprocess
import urllib.parse

from services.server import INSTALLED, LOOPBACK, Server, fetch, free_ports

PROGRAMS = INSTALLED / "prometheus/bin"


class Prometheus:
    def __init__(self, port, server):
        self.url = f"http://{LOOPBACK}:{port}"
        self.wait_until = server.wait_until

    def ask(self, query, **fields):
        """An instant query's results."""
        form = urllib.parse.urlencode({"query": query, **fields}).encode()
        return json.loads(fetch(f"{self.url}/api/v1/query", form))["data"]["result"]


@contextlib.contextmanager
def running_prometheus(folder, config, history=None, web=None):
    """`history` is OpenMetrics text, and `web` the settings of its HTTP server."""
    if history:
        (folder / "history.txt").write_text(history)
        subprocess.run([PROGRAMS / "promtool", "tsdb", "create-blocks-from", "openmetrics",
                        "--max-block-duration=48h", folder / "history.txt", folder / "tsdb"],
                       check=True, capture_output=True)
    (folder / "prometheus.yml").write_text(json.dumps(config))
    (folder / "web.yml").write_text(json.dumps(web or {}))
    port, = free_ports(1)
    command = [PROGRAMS / "prometheus", f"--config.file={folder}/prometheus.yml",
               f"--storage.tsdb.path={folder}/tsdb", "--storage.tsdb.retention.time=100y",
               f"--web.listen-address={LOOPBACK}:{port}", f"--web.config.file={folder}/web.yml"]
    with Server(command, folder / "prometheus.log") as server:
        server.wait_until(lambda: "ready to receive web requests" in server.log.read_text())
        yield Prometheus(port, server)


@contextlib.contextmanager
def running_node_exporter(folder, text_files):
    """Gives its host and port."""
    port, = free_ports(1)
    command = [PROGRAMS / "prometheus-node-exporter", f"--web.listen-address={LOOPBACK}:{port}",
               "--collector.disable-defaults", "--collector.textfile",
               f"--collector.textfile.directory={text_files}"]
    with Server(command, folder / "node-exporter.log") as server:
        server.wait_for_page(f"http://{LOOPBACK}:{port}/metrics")
        yield f"{LOOPBACK}:{port}"
