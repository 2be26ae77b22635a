"""nvidia-smi logs: an hour, a day and a week, the day in other spellings, and many things."""
import gzip
import random
import shutil
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from bench import PEER_SCRIPTS, Bench, Case, Peer, Totals, expect

HOUR, DAY, WEEK = 3600, 86400, 7 * 86400
FIELDS = ["timestamp", "uuid", "clocks_event_reasons.sw_thermal_slowdown", "utilization.gpu [%]",
          "utilization.memory [%]", "memory.used [MiB]", "temperature.gpu",
          "clocks.current.sm [MHz]", "power.draw [W]"]
UNITS = ["", "", "", " %", " %", " MiB", "", " MHz", " W"]
MORE_FIELDS = {
    "name": "NVIDIA H100 80GB HBM3", "driver_version": "550.54.15", "vbios_version": "96.00.74",
    "pci.bus_id": "00000000:1B:00.0", "pcie.link.gen.current": "5", "pstate": "P0",
    "pcie.link.width.current": "16", "persistence_mode": "Enabled", "compute_mode": "Default",
    "fan.speed [%]": "[N/A]", "clocks_event_reasons.active": "0x0000000000000004",
    **{f"clocks_event_reasons.{reason}": "Not Active" for reason in (
        "gpu_idle", "hw_slowdown", "hw_thermal_slowdown", "hw_power_brake_slowdown", "sync_boost")},
    **{f"utilization.{engine} [%]": "0" for engine in ("encoder", "decoder", "jpeg", "ofa")},
    "memory.total [MiB]": "81559", "memory.reserved [MiB]": "551", "temperature.memory": "68",
    "power.draw.average [W]": "612.40", "power.draw.instant [W]": "640.85",
    "power.limit [W]": "700.00", "enforced.power.limit [W]": "700.00",
    "clocks.current.graphics [MHz]": "1980", "clocks.current.memory [MHz]": "2619",
    "clocks.current.video [MHz]": "1755", "clocks.max.sm [MHz]": "1980",
}
LEAST_PICTURE_BYTES = 20_000


@dataclass(frozen=True)
class Shape:
    gpus: int
    seconds: int
    files: int = 1
    spelling: str = "plain"  # or units, crlf, missing, wide, gzip


def made_up_samples(shape: Shape, chance: random.Random) -> Iterator[list[str]]:
    """A training job that pauses to save its state, in a room that warms and cools."""
    ids = [f"GPU-{uuid.UUID(int=chance.getrandbits(128))}" for _ in range(shape.gpus)]
    room = 50.0
    for second in range(shape.seconds):
        stamp = f"{datetime(2026, 3, 2) + timedelta(seconds=second):%Y/%m/%d %H:%M:%S}"
        room += (50 - room) / 5000 + chance.gauss(0, 0.06)
        is_saving = second % 1200 > 1130
        for place, name in enumerate(ids):
            noise = chance.random()
            busy = int(10 * noise if is_saving else 101 - 3 * (place % 4) - 25 * noise ** 3 - noise)
            heat = int(room + busy / 4 + place % 5)
            is_hot = heat > 80
            yield [f"{stamp}.{100 + place % 128 * 7}", name, "Active" if is_hot else "Not Active",
                   str(busy), str(busy // 2), str(min(800 + 120 * second, 66000 + place % 9 * 300)),
                   str(heat), "1530" if is_hot else "1980", f"{95 + 5.4 * busy + 30 * noise:.2f}"]


def spelled(cells: list[str], spelling: str) -> str:
    if spelling == "units":
        cells = [cell + unit for cell, unit in zip(cells, UNITS)]
    elif spelling == "missing":
        cells = [*cells[:4], "[N/A]", *cells[5:8], "[N/A]"]
    elif spelling == "wide":
        cells = [*cells, *MORE_FIELDS.values()]
    return ", ".join(cells) + "\n"


def write_logs(shape: Shape, folder: Path) -> Totals:
    chance = random.Random(2026)
    totals: Totals = dict.fromkeys(["samples", "utilization", "throttled", "bytes"], 0)
    header = ", ".join([*FIELDS, *(MORE_FIELDS if shape.spelling == "wide" else ())]) + "\n"
    for number in range(shape.files):
        path = folder / f"node{number}.csv"
        with path.open("w", newline="\r\n" if shape.spelling == "crlf" else "\n") as log:
            log.write(header)
            for cells in made_up_samples(shape, chance):
                log.write(spelled(cells, shape.spelling))
                totals["samples"] += 1
                totals["utilization"] += int(cells[3])
                totals["throttled"] += cells[2] == "Active"
        totals["bytes"] += path.stat().st_size
        if shape.spelling == "gzip":
            with path.open("rb") as plain, gzip.open(f"{path}.gz", "wb", 6) as packed:
                shutil.copyfileobj(plain, packed)
            path.unlink()
    return totals


def case_of(bench: Bench, shape: Shape, formats: str) -> tuple[Case, Totals]:
    name = f"gpu-{shape.files}x{shape.gpus}x{shape.seconds}-{shape.spelling}"
    folder, totals = bench.generate(name, partial(write_logs, shape))
    path = folder if shape.files > 1 else next(folder.iterdir())

    def check() -> None:
        gpus = bench.dump("gpus", path)
        expect("the number of GPUs", len(gpus), shape.files * shape.gpus)
        expect("the number of samples", sum(int(gpu["samples"]) for gpu in gpus), totals["samples"])
        for column, total in ("utilization_mean", "utilization"), ("thermal_share", "throttled"):
            found = sum(float(gpu[column]) * int(gpu["samples"]) for gpu in gpus)
            expect(f"the total {total}", found, totals[total])
        bench.expect_file("report.png", LEAST_PICTURE_BYTES)
        if "html" in formats:
            bench.expect_file("report.html", LEAST_PICTURE_BYTES, most_bytes=2_000_000)

    arguments: list[str | Path] = ["--name", "report", "-f", formats, path]
    return Case(arguments, [path], check, unpacked_bytes=totals["bytes"]), totals


def against_peers(shape: Shape, formats: str, script: str, target: float, bench: Bench) -> Case:
    case, totals = case_of(bench, shape, formats)
    log = case.inputs[0]

    def check_mean(output: str) -> None:
        expect("the peer's mean", output, totals["utilization"] / totals["samples"])

    def check_picture(output: str) -> None:
        bench.expect_file("gnuplot.png", LEAST_PICTURE_BYTES)

    gnuplot: list[str | Path] = ["gnuplot", "-c", PEER_SCRIPTS / "gpu.gp", log, str(shape.gpus)]
    case.peers = [Peer(script, bench.python_peer(f"gpu_{script}.py", log), check_mean, target),
                  Peer("gnuplot", gnuplot if shutil.which("gnuplot") else None, check_picture)]
    case.most_mib = 100
    return case


def alone(shape: Shape, bench: Bench, like: str | None = None, most_per_byte: float = 2) -> Case:
    case, _ = case_of(bench, shape, "png")
    case.like, case.most_per_byte = like, most_per_byte
    return case


WORKLOADS: dict[str, Callable[[Bench], Case]] = {
    "hour": partial(against_peers, Shape(4, HOUR), "png,html", "kaleido", 50),
    "day": partial(against_peers, Shape(8, DAY), "png,html", "kaleido", 500),
    "week": partial(against_peers, Shape(8, WEEK), "png", "polars", 12),
    "gpu-plain": partial(alone, Shape(8, 2 * DAY)),
    **{f"gpu-{spelling}": partial(alone, Shape(8, 2 * DAY, spelling=spelling), like="gpu-plain")
       for spelling in ("units", "crlf", "missing", "wide", "gzip")},
    "gpu-512": partial(alone, Shape(512, HOUR)),
    "gpu-1000-logs": partial(alone, Shape(1, 120, files=1000)),
    "gpu-10000-logs": partial(alone, Shape(1, 120, files=10000), like="gpu-1000-logs",
                              most_per_byte=1.1),
    "week-x10": partial(alone, Shape(8, 10 * WEEK), like="week", most_per_byte=1.1),
}
