"""What a module in workloads/ is written with.

Such a module has `WORKLOADS`, a dict from a name to a function that takes a `Bench`, writes its
inputs and returns a `Case`. Names that end in `-x10` run only when asked for.
"""
import csv
import io
import json
import math
import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PEER_SCRIPTS = Path(__file__).resolve().parent / "peers"

Command = Sequence[str | Path]
Totals = dict[str, float]


class WrongAnswer(Exception):
    """A program finished, but not with what its input holds."""


def expect(what: str, found: float | str, expected: float) -> None:
    if not math.isclose(float(found), expected, rel_tol=1e-9):
        raise WrongAnswer(f"{what} is {found}, not {expected}")


@dataclass
class Peer:
    name: str
    command: Command | None  # None if it is not installed
    check: Callable[[str], None]  # is given its standard output
    target: float | None = None  # how many times faster perfreport should be


@dataclass
class Case:
    arguments: Command  # perfreport's; it runs in `Bench.out`
    inputs: Sequence[Path]  # files or folders; `wc -l` on them is the time to merely read
    check: Callable[[], None]  # is called after the runs, and raises WrongAnswer
    peers: Sequence[Peer] = ()
    most_mib: float | None = None
    most_seconds: float | None = None
    like: str | None = None  # another workload, beside which a byte may cost ...
    most_per_byte: float = 2  # ... this many times as much
    unpacked_bytes: float | None = None  # for that comparison, if the inputs are compressed
    reset: Callable[[], None] | None = None  # is called, untimed, to undo the run before


@dataclass
class Bench:
    program: Path
    folder: Path
    peers: Path | None
    out: Path  # the working folder of every command; it is emptied before each workload

    def generate(self, name: str, write: Callable[[Path], Totals]) -> tuple[Path, Totals]:
        """Calls `write` with an empty folder, unless an earlier run did, for its totals."""
        folder = self.folder / "inputs" / name
        totals = folder.parent / f"{name}.json"
        if not totals.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            totals.write_text(json.dumps(write(folder)))
        return folder, json.loads(totals.read_text())

    def python_peer(self, script: str, *arguments: str | Path) -> Command | None:
        """The command that runs peers/SCRIPT in the peers' environment, if there is one."""
        if self.peers is None:
            return None
        path = f"PATH={self.peers / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return ["env", path, "python", PEER_SCRIPTS / script, *arguments]

    def run(self, command: Command) -> str:
        """Its standard output. A status other than 0 is a wrong answer."""
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        result = subprocess.run(command, cwd=self.out, env=environment, capture_output=True,
                                text=True, stdin=subprocess.DEVNULL)
        if result.returncode != 0:
            raise WrongAnswer(f"status {result.returncode}: {result.stderr.strip()[-400:]}")
        return result.stdout

    def dump(self, table: str, *arguments: str | Path) -> list[dict[str, str]]:
        text = self.run([self.program, "--dump", table, *arguments])
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def expect_file(self, name: str, least_bytes: int = 1, most_bytes: float = math.inf) -> None:
        path = self.out / name
        size = path.stat().st_size if path.exists() else 0
        if not least_bytes <= size <= most_bytes:
            raise WrongAnswer(f"{name} has {size} bytes, outside {least_bytes} to {most_bytes}")
