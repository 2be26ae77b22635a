"""A Hugging Face Hub on loopback, with a second origin that stores its large files."""
import hashlib
import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

REPO = "acme/perf"
Seen = namedtuple("Seen", "path token")


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.seen.append(Seen(self.path, self.headers.get("Authorization")))
        self.server.fault_for(self.path)(self)

    def reply(self, status=200, body=b"", headers=None, length=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.answer = answer
        self.seen = []
        self.faults = []
        self.lock = threading.Lock()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fail(self, part, fault, times=float("inf")):
        """Lets `fault` answer the next `times` requests whose path holds `part`."""
        self.faults.append([part, fault, times])

    def fault_for(self, path):
        with self.lock:
            for rule in self.faults:
                if rule[0] in path and rule[2] > 0:
                    rule[2] -= 1
                    return rule[1]
        return self.answer

    def count(self, part):
        return sum(part in seen.path for seen in self.seen)

    def handle_error(self, request, client_address):
        """Clients are expected to hang up on a faulty reply."""

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


def status(code, body=b"", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda request: request.reply(code, body, named)


class Hub(Server):
    def __init__(self, tls=None):
        super().__init__(self.route, tls)
        self.storage = Server(self.send_large_file)
        self.files = {}
        self.large = set()
        self.page_size = 4

    def __exit__(self, *exception):
        self.storage.__exit__()
        super().__exit__()

    @property
    def commit(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()

    def entry(self, path):
        content = self.files[path]
        entry = {"type": "file", "path": path, "size": len(content),
                 "oid": hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()}
        if path in self.large:
            entry["oid"] = hashlib.sha1(b"a pointer").hexdigest()
            entry["lfs"] = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content)}
        return entry

    def send_page(self, request, url):
        folders = sorted({path.split("/")[0] for path in self.files if "/" in path})
        entries = [{"type": "directory", "path": name, "size": 0} for name in folders]
        entries += map(self.entry, sorted(self.files))
        start = int(parse_qs(url.query).get("cursor", ["0"])[0])
        end = start + self.page_size
        link = {"Link": f'<{self.url}{url.path}?cursor={end}>; rel="next"'}
        request.reply(200, entries[start:end], link if end < len(entries) else None)

    def send_large_file(self, request):
        request.reply(200, self.files[unquote(urlsplit(request.path).path[1:])])

    def route(self, request):
        url = urlsplit(request.path)
        resolve = f"/datasets/{REPO}/resolve/{self.commit}/"
        cache = f"/api/resolve-cache/datasets/{REPO}/{self.commit}/"
        if url.path.startswith(f"/api/datasets/{REPO}/revision/"):
            request.reply(200, {"id": REPO, "sha": self.commit})
        elif url.path == f"/api/datasets/{REPO}/tree/{self.commit}":
            self.send_page(request, url)
        elif url.path.startswith(resolve):
            path = unquote(url.path[len(resolve):])
            if path in self.large:
                signed = f"{self.storage.url}/{quote(path)}?signature=sealed"
                request.reply(302, headers={"Location": signed})
            else:
                request.reply(307, headers={"Location": cache + quote(path)})
        elif url.path.startswith(cache):
            request.reply(200, self.files[unquote(url.path[len(cache):])])
        else:
            request.reply(404, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"})
