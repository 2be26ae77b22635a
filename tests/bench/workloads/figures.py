"""Plotly figures as PNG files, if PERFREPORT_CORPUS names the sample figures."""
import os
from functools import partial
from pathlib import Path

from bench import Bench, Case, Peer


def figures_case(paths: list[Path], target: float, bench: Bench) -> Case:
    def check(prefix: str, _output: str = "") -> None:
        for path in paths:
            bench.expect_file(f"{prefix}{path.stem}.png", least_bytes=5000)

    command = bench.python_peer("figures_kaleido.py", *paths)
    return Case(["export", *paths], paths, partial(check, ""),
                peers=[Peer("kaleido", command, partial(check, "kaleido-"), target)])


CORPUS = os.environ.get("PERFREPORT_CORPUS")
FIGURES = sorted(Path(CORPUS).resolve().rglob("plotly/p5_*.json")) if CORPUS else []
WORKLOADS = {
    "figure": partial(figures_case, [path for path in FIGURES if path.stem == "p5_loss_log"], 25),
    "figures": partial(figures_case, FIGURES, 12),
} if FIGURES else {}
