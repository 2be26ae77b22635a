"""Running the built program from tests."""
import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PERFREPORT_BUILD", ROOT / "build"))
PROGRAM = BUILD / "perfreport"
TEST_PLUGINS = BUILD / "test-plugins"
FIXTURES = ROOT / "tests" / "fixtures"
SANITIZED = BUILD.name in ("asan", "tsan")
TIMEOUT_S = 180
SANITIZER_STATUS = 99


def environment(home, extra=None):
    """A bare environment, so that no token, proxy or CI variable of the caller's leaks in."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "TZ": "UTC",
        "XDG_CACHE_HOME": str(Path(home) / ".cache"),
        "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:verify_asan_link_order=0",
        "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
        "TSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:suppressions={ROOT}/tests/support/races.supp",
        "G_SLICE": "always-malloc",  # the sanitizers cannot see into GLib's own allocator
        "LSAN_OPTIONS": f"suppressions={ROOT}/tests/support/leaks.supp:print_suppressions=0",
        **{name: str(value) for name, value in (extra or {}).items()},
    }


class Perfreport:
    """The program, run inside one scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, status=0, env=None, stdin=b"", **options):
        """Runs it and checks the exit status, unless that is None. Output comes back as text."""
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, env=environment(self.folder, env),
            input=stdin, capture_output=True, timeout=TIMEOUT_S, **options)
        result.stdout = result.stdout.decode()
        result.stderr = result.stderr.decode()
        assert result.returncode != SANITIZER_STATUS, result.stderr
        assert status is None or result.returncode == status, (result.returncode, result.stderr)
        return result

    def dump(self, table, *arguments, **options):
        """The rows of --dump TABLE, as dicts of text."""
        text = self.run("--dump", table, *arguments, **options).stdout
        return list(csv.DictReader(io.StringIO(text, newline="")))


def fault(call, at, command=None):
    """The environment in which the at-th such call fails, or first runs a shell command."""
    return {"LD_PRELOAD": BUILD / "faults.so", "FAULT_CALL": call, "FAULT_AT": at,
            **({"FAULT_COMMAND": command} if command else {})}


def pdf_text(path):
    return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, text=True,
                          check=True).stdout
