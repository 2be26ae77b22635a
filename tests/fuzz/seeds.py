"""Fills FOLDER/TARGET/ with seeds: seeds.py FOLDER LEFTOVERS.

Most are the small inputs that the tests wrote, which pytest left in LEFTOVERS.
"""
import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LONGEST_SEED = 16384
ROOT = Path(__file__).resolve().parents[2]
# What a file must hold to be a seed of the target.
MARKS = {
    "config": rb"^\[\w+", "stages": rb"^\[table", "csv": rb"\A[^\n\0]*[,;][^\0]*\Z",
    "plotly": rb'\A\{"data":|Plotly.newPlot',
    "events": rb"\Atime,text",
    "trace_lines": rb'"ph"', "iotrace-dftracer": rb'"ph"', "iotrace-darshan": rb"\A3\.\d\d\0",
    "gpustats": rb"utilization\.gpu|^# *(gpu|Entity)|GPU use|gfx", "table": rb"\A[^\[][^\0]*\Z",
    "hfbench": rb'"(model_id|benchmarks|results|benches|mean_ttft_ms)"',
    "ghbalance": rb"filename=|<testsuite|\APK|\"Action\"|slowest|elapsed",
    "log_outlines": rb"\Aperfreport gpustats cache",
    "slurm": rb"JobID|\"allocation_nodes\"|\A\d+\|",
    "protocol": rb'^\{"(protocol|row|csv)"', "command": rb"^command =",
    "warehouse_run": rb'involvedObject|"request_throughput"|^mappings:|"sha256"|"resultType"',
    "history": rb'\A\{\s*"format": "perfreport',
    "prometheus": rb"^# TYPE|^\w+\{.*\} \d", "contract": rb"^\s*(kind|apiVersion|spec):",
}
SCALARS = ["\n2026-03-02T08:15:00.5+01:00\n2026/03/29 02:30:00.123\n2 Mar 2026 8:15 PM\n1.5e3\n",
           "%d.%m.%y %H:%M:%S%z\n02.03.26 08:15:00+0100\n", "epoch\n1772409600.25\n-12\n",
           "day-first\n02/03/2026\nMon Mar  2 08:15:00 CET 2026\n1.234,5\n2-01:00:00\n1h30min\n"]


def blocks() -> Iterator[bytes]:
    """The gallery's charts, and a block of each other kind, over the target's own columns."""
    for block in re.findall(r"^\[chart.*?\n(?=\n|\Z)", (ROOT / "configs/gallery.conf").read_text(),
                            re.S | re.M):
        for key, value in {"from": "rows", "x": "n", "y": "x", "color": "host", "facet": "gpu",
                           "band": "y, x", "error": "y, x", "y2": "y"}.items():
            block = re.sub(rf"^{key} +=.*", f"{key} = {value}", block, flags=re.M)
        yield block.encode()
    yield b"[tile a]\nfrom = rows\nvalue = mean(x)\n[text]\ntext = **a** [b](https://c)\n"
    yield b"[table a]\nfrom = rows\nbars = y\nlinks = host: word\nsparklines = word\nrows = 2\n"
    yield b"[check a]\nfrom = rows\nwhen = n > 0\nmessage = {host} {x}\nweight = y\n"


def save(folder: Path, content: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


def main(folder: Path, leftovers: Path) -> None:
    for path in [*leftovers.rglob("*"), *ROOT.glob("plugins/*/*.conf")]:
        if path.is_file() and path.stat().st_size <= LONGEST_SEED:
            content = path.read_bytes()
            for target, mark in MARKS.items():
                if re.search(mark, content, re.M):
                    save(folder / target, content)
    for text in SCALARS:
        save(folder / "scalars", text.encode())
    for block in blocks():
        save(folder / "blocks", block)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
