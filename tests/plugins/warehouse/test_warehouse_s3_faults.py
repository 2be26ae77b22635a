"""Faults that MinIO will not produce, from a stand-in on loopback. The rest is in services/."""
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from warehouse_runs import Warehouse, small_run

EMPTY_LISTING = "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>"


def error(code):
    return f"<Error><Code>{code}</Code></Error>"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        server = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((self.command, self.path, self.headers))
        status, reply = server.fault(self, body) or self.serve(body)
        reply = reply if isinstance(reply, bytes) else reply.encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def serve(self, body):
        objects = self.server.objects
        if "?" in self.path:
            return 200, EMPTY_LISTING if self.command == "GET" else "<R><UploadId>u</UploadId></R>"
        if self.command == "GET":
            return (200, objects[self.path]) if self.path in objects else (404, error("NoSuchKey"))
        if self.path in objects and "If-None-Match" in self.headers:
            return 412, error("PreconditionFailed")
        objects[self.path] = body
        return 200, ""

    do_GET = do_PUT = do_POST = do_DELETE = answer

    def log_message(self, *arguments):
        pass


@pytest.fixture
def s3(warehouse):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.objects, server.requests, server.fault = {}, [], lambda request, body: None
        server.warehouse = Warehouse(warehouse.perfreport, "s3://b", {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}", "AWS_ACCESS_KEY_ID": "k",
            "AWS_SECRET_ACCESS_KEY": "made-up-secret", "PERFREPORT_HTTP_WAIT_SCALE": 0.001})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_store_that_ignores_the_condition_is_refused(s3):
    s3.fault = lambda request, body: (200, "") if request.command == "PUT" else None
    assert "ignores If-None-Match" in s3.warehouse.ingest("a", small_run(), status=1).stderr
    assert not any("/raw/" in path for method, path, _ in s3.requests if method == "PUT")


def test_conflicts_overload_and_lost_replies_are_tried_again(s3):
    troubles = {"requests.csv": 409, "run.yaml": 503, "steps.csv": 500, "manifest.json": 500}

    def fault(request, body):
        status = request.command == "PUT" and troubles.pop(request.path.split("/")[-1], None)
        if status == 500:
            request.serve(body)
        return status and (status, error("MadeUp"))

    s3.fault = fault
    result = s3.warehouse.ingest("a", small_run(), env={"AWS_SESSION_TOKEN": "made-up-token"})
    assert not troubles and "/b/curated/receipts/a.json" in s3.objects
    assert all(headers["x-amz-security-token"] == "made-up-token" for *_, headers in s3.requests)
    assert "made-up-" not in result.stdout + result.stderr


def test_an_upload_that_fails_under_status_200_is_given_up(s3):
    s3.fault = lambda request, body: (
        request.command == "POST" and "uploadId" in request.path and (200, " " + error("Internal")))
    result = s3.warehouse.ingest("a", {"big": bytes(6 << 20)}, "--s3-part-size", 5, status=1)
    assert "Internal" in result.stderr and "/b/raw/a/manifest.json" not in s3.objects
    assert any(method == "DELETE" and "uploadId=u" in path for method, path, _ in s3.requests)


@pytest.mark.parametrize("listing", ["<html>Sign in</html>", EMPTY_LISTING[:-5],
                                     EMPTY_LISTING.replace("false", "true")])
def test_a_broken_listing_is_not_an_empty_warehouse(s3, listing):
    s3.objects["/b/warehouse.json"] = b'{"format_version": 1}'
    s3.objects["/b/contract.yaml"] = s3.warehouse.contract().read_bytes()
    s3.fault = lambda request, body: "list-type" in request.path and (200, listing)
    assert "not a whole S3 listing" in s3.warehouse.run("verify", status=1).stderr


def test_nothing_is_sent_without_keys(s3):
    result = s3.warehouse.run("query", env={"AWS_SECRET_ACCESS_KEY": ""}, status=1)
    assert "AWS_SECRET_ACCESS_KEY" in result.stderr and not s3.requests


def test_prune_waits_its_turn_and_takes_over_a_lock_that_has_lapsed(s3):
    s3.warehouse.ingest("a", small_run())
    s3.objects["/b/.lock"] = b"2200-01-01T00:00:00Z"
    assert "another rebuild or prune" in s3.warehouse.run("prune", "--delete", status=1).stderr
    s3.objects["/b/.lock"] = b"2020-01-01T00:00:00Z"
    s3.fault = lambda request, body: (
        request.command == "DELETE" and s3.objects.pop(request.path) and (200, ""))
    s3.warehouse.run("prune", "--delete")
    assert "/b/.lock" not in s3.objects


def test_private_files_get_a_warning_as_a_bucket_cannot_keep_them_private(s3):
    s3.warehouse.perfreport.write("runs/a/.env", "made up").chmod(0o600)
    assert "private files, such as runs/a/.env" in s3.warehouse.ingest("a", small_run()).stderr
