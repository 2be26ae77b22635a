"""Runs `perfreport export` once for each figure.

No process, thread or lock outlives a call, so threads and forked workers need no care.
"""
import os
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path
from typing import Any, Optional

from kaleido.errors import ExportError

FORMATS = ("png", "jpg", "jpeg", "webp", "svg", "pdf")
USUAL_TIMEOUT_SECONDS = 120


def find_program() -> str:
    """$PERFREPORT, then the one built or installed with this package, then the one on PATH."""
    named = os.environ.get("PERFREPORT")
    if named:
        return named
    folder = Path(__file__).resolve().parents[1]
    if folder.name == "python":
        for beside in (folder / "../perfreport", folder / "../../../bin/perfreport"):
            if beside.is_file() and os.access(beside, os.X_OK):
                return str(beside.resolve())
    found = shutil.which("perfreport")
    if found is None:
        raise ExportError("perfreport is not on PATH; put it there, or set PERFREPORT to its path")
    return found


def run(command: "list[str]", figure: bytes) -> "tuple[int, bytes, str]":
    """The status, the output and the messages.

    They pass through files. A pipe that another thread's fork had inherited would never close.
    """
    seconds = float(os.environ.get("PERFREPORT_EXPORT_TIMEOUT") or USUAL_TIMEOUT_SECONDS)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, \
            tempfile.TemporaryFile() as messages:
        given.write(figure)
        given.seek(0)
        try:
            # With close_fds, Python would wait on such a pipe for the program to start.
            status = subprocess.run(command, stdin=given, stdout=output, stderr=messages,
                                    timeout=seconds, close_fds=False, check=False).returncode
        except subprocess.TimeoutExpired:
            raise ExportError(f"perfreport was stopped after {seconds:g} s; "
                              "PERFREPORT_EXPORT_TIMEOUT sets that limit") from None
        except OSError as error:
            raise ExportError(f"cannot run {command[0]}: {error.strerror}") from None
        output.seek(0)
        messages.seek(0)
        text = messages.read().decode(errors="replace").replace("standard input: ", "")
        return status, output.read(), text.strip()


def export(figure: Any, kind: str, width: Optional[float], height: Optional[float],
           scale: Optional[float]) -> bytes:
    """`figure` is a Figure or a dict, which may hold numpy arrays. None is the figure's own."""
    import plotly.io  # plotly imports this package while it is itself being imported

    if kind.lower() not in FORMATS:
        raise ExportError(f"perfreport cannot write '{kind}'; the formats are {', '.join(FORMATS)}")
    sizes = {"width": width, "height": height, "scale": scale}
    command = [find_program(), "export", f"--format={kind.lower()}",
               *(f"--{name}={value}" for name, value in sizes.items() if value is not None), "-"]
    status, output, messages = run(command, plotly.io.to_json(figure, validate=False).encode())
    if status != 0:
        raise ExportError(messages or f"perfreport ended with status {status}")
    for line in messages.splitlines():
        warnings.warn(line, stacklevel=2)
    return output
