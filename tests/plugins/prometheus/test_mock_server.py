"""Servers that know only the user's own query. A real one is in tests/services. Data is made up."""
import contextlib
import json
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

START = 1772409600
STEPS = range(START, START + 601, 15)


def matrix(*series, **more):
    result = [{"metric": labels, "values": [[step, str(value(step))] for step in STEPS]}
              for labels, value in series]
    return 200, {"status": "success", "data": {"resultType": "matrix", "result": result}, **more}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = urllib.parse.parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.seen += form["query"]
        status, answer = self.server.answer(form["query"][0])
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(query, answer, other):
    """Gives the arguments that ask it, and the queries that it has seen."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.seen = lambda asked: answer if asked == query else other, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield ["-p", "prometheus", "--url", f"http://127.0.0.1:{server.server_port}", "--now",
                   STEPS[-1], "--range", "10min", "--query", query], server.seen
        finally:
            server.shutdown()


def last_boot(step):
    """Values that could pass for the times of samples."""
    return min(step - step % 60, START + 180)


@pytest.mark.parametrize("query, labels", [
    ("boot", {"__name__": "boot"}), ('{job="j"}', {"__name__": "boot"}),
    ("avg(DCGM_FI_DEV_GPU_UTIL)", {})])
@pytest.mark.parametrize("other", [
    (400, {"status": "error", "error": "unknown query"}), (503, "busy"), (200, "hello"), matrix(),
    matrix(({}, lambda step: 7), warnings=["made up"]), None],
    ids=["refused", "busy", "no answer", "empty", "nonsense", "the same"])
def test_the_answer_stands_whatever_further_requests_get(perfreport, query, labels, other):
    answer = matrix((labels, last_boot))
    with serving(query, answer, other or answer) as (arguments, seen):
        result = perfreport.run("--dump", "samples", *arguments)
    header, *rows = result.stdout.splitlines()
    assert header == ("time,metric,labels,value,unit,kind,node_name,gpu_uuid,gpu_model,pod_uid,"
                      "rank_id,mig_instance,is_repeat")
    assert [float(row.split(",")[3]) for row in rows] == [last_boot(step) for step in STEPS]
    assert seen[0] == query and len(seen) == 2 and "warning" not in result.stderr


def test_a_series_ends_when_its_next_sample_is_overdue(perfreport):
    """Samples come each minute. The last one of `late` is 15 s late when the range ends."""
    taken = {"alive": lambda step: step - step % 60, "dead": last_boot, "once": lambda step: START,
             "late": lambda step: min(step - (step + 15) % 60, STEPS[-1] - 75)}
    values = matrix(*(({"__name__": "load", "node": node}, lambda step: 1) for node in taken))
    times = matrix(*(({"node": node}, taken[node]) for node in taken))
    with serving("load", values, times) as (arguments, _):
        rows = perfreport.dump("series", *arguments)
    assert {row["node"]: int(row["readings"]) for row in rows} == {
        "alive": 41, "dead": 16, "once": 4, "late": 41}
