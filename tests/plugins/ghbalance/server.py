"""GitHub's Actions API and its log storage, as two servers on loopback."""
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from plugins.ghbalance import made_up

TOKEN = "made-up-token-0123456789"
SEARCH_CAP = 1000
FILTERS = {"branch", "event", "status", "created"}


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    status: int = 0


def error(status, message, **headers):
    return Reply(status, json.dumps({"message": message}).encode(),
                 {name.replace("_", "-"): str(value) for name, value in headers.items()})


def storage_error(status):
    return Reply(status, b'<?xml version="1.0"?><Error><Code>AuthenticationFailed</Code></Error>')


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        address = urlsplit(self.path)
        request = Request(address.path, dict(parse_qsl(address.query)), self.headers)
        with self.server.lock:
            reply = self.server.answer(request)
            request.status = reply.status
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body[:reply.cut_at])
        self.close_connection = reply.cut_at is not None

    def log_message(self, *arguments):
        pass


class GitHub:
    """`interfere` sees every request first, and may answer it."""

    def __init__(self):
        self.repository = "acme/app"
        self.runs, self.jobs, self.logs = [], {}, {}
        self.workflows = []
        self.requests = []
        self.interfere = lambda request: None
        self.lock = threading.Lock()
        self.servers = []
        self.url = self.serve(self.answer_api)
        self.storage_url = self.serve(self.answer_storage)

    def serve(self, answer):
        def record(request):
            self.requests.append(request)
            return self.interfere(request) or answer(request)

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.lock = record, self.lock
        server.handle_error = lambda *arguments: None  # a client may hang up
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def add_run(self, number, logs=None, **members):
        """`logs` gives each job's name its lines, or None if its log is gone."""
        run = made_up.run(number, **members)
        self.runs.insert(0, run)
        self.jobs[run["id"]] = []
        for name, lines in (logs or {}).items():
            self.add_job(run, name, lines)
        return run

    def add_job(self, run, name, lines, **members):
        job = made_up.job(run, len(self.jobs[run["id"]]), name, **members)
        self.jobs[run["id"]].append(job)
        if lines is not None:
            self.logs[job["id"]] = made_up.log(*lines)
        return job

    def load(self, folder):
        """Serves a folder with runs.json, jobs/RUN.json and logs/JOB.txt."""
        self.runs = json.loads((folder / "runs.json").read_text())["workflow_runs"]
        self.jobs = {int(path.stem): json.loads(path.read_text())["jobs"]
                     for path in (folder / "jobs").iterdir()}
        self.logs = {int(path.stem): path.read_bytes() for path in (folder / "logs").iterdir()}

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def answer_storage(self, request):
        if "Authorization" in request.headers:
            return storage_error(400)
        return Reply(200, self.logs[int(request.path.split("/")[1])])

    def answer_api(self, request):
        if request.headers.get("Authorization", f"Bearer {TOKEN}") != f"Bearer {TOKEN}":
            return error(401, "Bad credentials")
        if "User-Agent" not in request.headers:
            return error(403, "Request forbidden by administrative rules")
        route = re.sub(f"^/(repos/{self.repository}|repositories/7)/actions/", "", request.path)
        if found := re.fullmatch(r"(?:workflows/([^/]+)/)?runs", route):
            return self.list_runs(request, route, found[1])
        if (found := re.fullmatch(r"runs/(\d+)/jobs", route)) and int(found[1]) in self.jobs:
            jobs = self.jobs[int(found[1])]
            latest = max((job.get("run_attempt", 1) for job in jobs), default=1)
            if request.query.get("filter") != "all":
                jobs = [job for job in jobs if job.get("run_attempt", 1) == latest]
            return self.page(request, route, "jobs", jobs, len(jobs))
        if route == "workflows":
            return self.page(request, route, "workflows", self.workflows, len(self.workflows))
        if found := re.fullmatch(r"jobs/(\d+)/logs", route):
            if "Authorization" not in request.headers:
                return error(403, "Must have admin rights to Repository.")
            if int(found[1]) in self.logs:
                return Reply(302, headers={"Location": f"{self.storage_url}/{found[1]}/blob?s=x"})
        return error(404, "Not Found")

    def list_runs(self, request, route, workflow):
        query = request.query
        first, last = query.get("created", "0..9").split("..")
        runs = [run for run in self.runs
                if workflow in (None, run.get("path", "").split("/")[-1],
                                str(run.get("workflow_id")))
                and query.get("branch") in (None, run["head_branch"])
                and query.get("event") in (None, run["event"])
                and query.get("status") in (None, run["status"], run["conclusion"])
                and first <= run["created_at"] <= last]
        listed = runs[:SEARCH_CAP] if FILTERS & query.keys() else runs
        return self.page(request, route, "workflow_runs", listed, len(runs))

    def page(self, request, route, member, items, total):
        size = min(int(request.query.get("per_page", 30)), 100)
        number = int(request.query.get("page", 1))
        shown = items[(number - 1) * size:number * size]
        body = json.dumps({"total_count": total, member: shown}).encode()
        headers = {"ETag": f'W/"{hashlib.sha256(body).hexdigest()}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Reply(304, headers=headers)
        if shown and number * size < total:
            query = urlencode({**request.query, "page": number + 1})
            headers["Link"] = f'<{self.url}/repositories/7/actions/{route}?{query}>; rel="next"'
        return Reply(200, body, headers)
