"""Drawing: a PDF of 50 pages, many charts, and what isolating a plugin costs."""
import random
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import Bench, Case, Totals, WrongAnswer, expect
from workloads.gpu import HOUR, WEEK, Shape, case_of

POINTS = 200
CONFIG = """[source s]
plugin = table
path = {path}
report = none
[chart each]
from = s.rows
title = Service {{service}}
y = latency
color = host
split = service
[table listing]
from = s.rows
title = Samples
rows = {rows}
"""


def write_series(charts: int, folder: Path) -> Totals:
    chance = random.Random(2026)
    with (folder / "rows.csv").open("w") as file:
        file.write("time,service,host,latency\n")
        file.writelines(f"2026-03-02T{point // 60:02}:{point % 60:02}:00Z,s{chart},{host},"
                        f"{chance.gauss(50 + 10 * 'abc'.index(host), 3):.2f}\n"
                        for chart in range(charts) for point in range(POINTS) for host in "abc")
    return {}


def report(charts: int, rows: int, formats: str, bench: Bench) -> Case:
    folder, _ = bench.generate(f"charts-{charts}", partial(write_series, charts))
    config = bench.out / "report.conf"
    config.write_text(CONFIG.format(path=folder / "rows.csv", rows=rows))

    def check() -> None:
        text = bench.run(["pdftotext", "report.pdf", "-"])
        expect("the number of charts", len(set(re.findall(r"Service s\d+", text))), charts)
        if text.count("\f") < 50:
            raise WrongAnswer("the PDF has fewer than 50 pages")

    return Case(["-c", config, "-f", formats, "--png", "charts"], [folder], check)


def isolated(shape: Shape, formats: str, like: str, bench: Bench) -> Case:
    case, _ = case_of(bench, shape, formats)
    return replace(case, arguments=[*case.arguments, "--isolate"], like=like)


WORKLOADS: dict[str, Callable[[Bench], Case]] = {
    "pdf-50-pages": lambda bench: replace(report(100, 1000, "pdf", bench), most_seconds=2),
    "charts-200": partial(report, 200, 10, "pdf,html,png"),
    "charts-1000": lambda bench: replace(report(1000, 10, "pdf,html,png", bench),
                                         like="charts-200", most_per_byte=1.1),
    "isolated-hour": partial(isolated, Shape(4, HOUR), "png,html", "hour"),
    "isolated-week": partial(isolated, Shape(8, WEEK), "png", "week"),
}
