"""A web server that records what it is sent, and a real SMTP server, both on loopback."""
import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, reply = self.server.answer(
            self.command, self.path, self.headers, json.loads(body) if body else None)
        reply = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(reply), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *arguments):
        pass


class WebServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *arguments):
        self.shutdown()
        self.server_close()


class Chat(WebServer):
    def __init__(self):
        super().__init__()
        self.status = 200
        self.posts = []

    def answer(self, method, path, headers, body):
        if path == "/home":
            return 200, {}, "welcome"
        if self.status == 200:
            assert method == "POST" and headers["Content-Type"] == "application/json"
            self.posts.append((path, body["text"]))
        return self.status, {"Location": "/home"}, f"about {path}"


class GitHub(WebServer):
    """The comments of made/up#7, in pages of two."""
    token = "made-up-token-0123456789"

    def __init__(self):
        super().__init__()
        self.comments = ["Looks good", "One question", "Thanks"]

    def answer(self, method, path, headers, body):
        if headers["Authorization"] != f"Bearer {self.token}":
            return 401, {}, {}
        if method == "PATCH":
            self.comments[int(path.removeprefix("/repos/made/up/issues/comments/"))] = body["body"]
            return 200, {}, {}
        address, _, query = path.partition("?")
        assert address == "/repos/made/up/issues/7/comments"
        if method == "POST":
            self.comments.append(body["body"])
            return 201, {}, {}
        start = int(query.partition("from=")[2] or 0)
        more = {"Link": f'<{self.url}{address}?from={start + 2}>; rel="next"'}
        page = [{"id": n, "body": text} for n, text in enumerate(self.comments)][start:start + 2]
        return 200, more if start + 2 < len(self.comments) else {}, page


class MailServer:
    def __init__(self, **options):
        host = "127.0.0.1"
        with socket.create_server((host, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"smtp://{host}:{self.port}"
        self.reply = "250 OK"
        self.mails = []
        self.controller = Controller(self, hostname=host, port=self.port, **options)

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            assert max(map(len, envelope.content.splitlines())) <= 998
            self.mails.append((envelope.rcpt_tos, email.message_from_bytes(
                envelope.content, policy=email.policy.default)))
        return self.reply

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *arguments):
        self.controller.stop()
