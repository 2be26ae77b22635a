"""What the real servers share: a loopback port, a log, a wait until ready, and a sure stop."""
import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

from harness import BUILD

INSTALLED = Path(os.environ.get("PERFREPORT_SERVICES", BUILD / "services"))
LOOPBACK = "127.0.0.1"
PR_SET_PDEATHSIG = 1
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def fetch(url, data=None, headers=None):
    with DIRECT.open(urllib.request.Request(url, data, headers or {}), timeout=120) as reply:
        return reply.read()


def die_with_parent():
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Server:
    """One process. It ends with the `with` block, or with the tests if those are killed."""

    def __init__(self, command, log, env=None):
        self.log = log
        with open(log, "wb") as output:
            self.process = subprocess.Popen(
                [str(word) for word in command], stdin=subprocess.DEVNULL, stdout=output,
                stderr=output, preexec_fn=die_with_parent,
                env={"PATH": os.environ["PATH"], "HOME": str(log.parent), **(env or {})})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()  # its data is scratch, so nothing is gained by a slow, orderly end
        self.process.wait()

    def wait_until(self, is_ready, seconds=60):
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if is_ready():
                    return
            time.sleep(0.2)
        raise RuntimeError(f"{self.process.args[0]} is not ready:\n{self.log.read_text()[-4000:]}")

    def wait_for_page(self, url):
        self.wait_until(lambda: fetch(url) is not None)
