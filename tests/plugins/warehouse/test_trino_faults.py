"""Faults that a healthy Trino will not produce, from a mock. The real one is in tests/services."""
import base64
import contextlib
import json
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import PROGRAM, Perfreport, environment
from incidents import Run

COLUMNS = [{"name": "n", "type": "bigint"}]
NEXT = "/v1/statement/executing/q/"
SILENCE = "silence"


def page(number=None, rows=None, origin="", **more):
    link = {"nextUri": f"{origin}{NEXT}{number}"} if number else {}
    return 200, {"id": "q", "columns": COLUMNS, "data": rows, **link, **more}


def failure(name):
    return page(error={"errorName": name, "message": "it went wrong"})


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers.get("Authorization")))
        reply = (204, "") if self.command == "DELETE" else self.server.script.pop(0)
        if reply == SILENCE:
            self.server.is_silent.set()
            self.rfile.read(1)
            return
        body = (reply[1] if isinstance(reply[1], str) else json.dumps(reply[1])).encode()
        self.send_response(reply[0])
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def coordinator(*script):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.seen, server.is_silent = list(script), [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Perfreport(tmp_path_factory.mktemp("mock"))
    site.run("warehouse", "ingest", "--root", "root", "--run-id", "a",
             Run(0).write(site.folder / "a", []))
    return site


def command(server):
    return ["warehouse", "query", "--root", "root", "--engine", "trino", "--trino-url", server.url,
            "SELECT 1 AS n"]


def query(site, server, status=0, **env):
    return site.run(*command(server), status=status, env={"PERFREPORT_HTTP_WAIT_SCALE": 0, **env})


def test_a_gateways_faults_repeat_the_page_and_no_row(site):
    with coordinator((503, ""), page(1, [[1]]), (502, ""), (429, ""), (504, ""),
                     page(None, [[2]], warnings=[{"message": "mind the gap"}])) as server:
        result = query(site, server)
    assert result.stdout.split() == ["n", "1", "2"] and "mind the gap" in result.stderr
    assert [method for method, *_ in server.seen] == ["POST"] * 2 + ["GET"] * 4


def test_a_lost_worker_restarts_the_query_only_before_its_first_row(site):
    with coordinator(page(1), failure("REMOTE_HOST_GONE"), page(None, [[7]])) as server:
        assert query(site, server).stdout.split() == ["n", "7"]
    with coordinator(page(1, [[1]]), failure("REMOTE_HOST_GONE")) as server:
        assert "REMOTE_HOST_GONE" in query(site, server, status=1).stderr


@pytest.mark.parametrize("script, message", [
    ([(503, "busy")] * 5, "HTTP 503"), ([failure("SERVER_STARTING_UP")] * 4, "SERVER_STARTING_UP"),
    ([failure("SYNTAX_ERROR")], "it went wrong"), ([(401, "who?")], "trino_user"),
    ([(200, "{}")], "not a page of Trino's"), ([page(None, [[1, 2]])], "does not match"),
    ([page(None, [[1.5]])], "cannot hold"),
])
def test_it_gives_up_with_the_cause(site, script, message):
    with coordinator(*script) as server:
        assert message in query(site, server, status=1).stderr
    assert server.script == []


def test_a_query_that_cannot_be_followed_is_cancelled(site):
    with coordinator(page(1), (200, "<html>")) as server:
        query(site, server, status=1)
    assert server.seen[-1][:2] == ("DELETE", f"{NEXT}1")


def test_the_password_goes_to_the_configured_host_alone(site):
    with coordinator() as other, coordinator() as server:
        server.script += [page(1, origin=other.url), page(None, [[1]])]
        query(site, server, TRINO_PASSWORD="open sesame")
    basic = "Basic " + base64.b64encode(b"perfreport:open sesame").decode()
    assert other.seen == [] and [each[2] for each in server.seen] == [basic] * 2


def test_a_signal_cancels_even_while_the_server_is_silent(site):
    with coordinator(page(1), SILENCE) as server:
        with subprocess.Popen([PROGRAM, *command(server)], cwd=site.folder,
                              env=environment(site.folder)) as child:
            assert server.is_silent.wait(60)
            child.terminate()
            assert child.wait(20) == -signal.SIGTERM
    assert server.seen[-1][:2] == ("DELETE", f"{NEXT}1")
