"""Sweeps that repeat their GPUs in one order take a short cut, which must not show."""
import random
from datetime import datetime, timedelta

import pytest

HEADER = ("timestamp, index, utilization.gpu [%], memory.used [MiB], temperature.gpu, "
          "power.draw [W], clocks_event_reasons.sw_thermal_slowdown, "
          "clocks_event_reasons.sw_power_cap\n")


def made_up_sweeps(gpus):
    """With a few missing readings, errors and pauses, over several chunks of the reader."""
    chance = random.Random(11)
    time = datetime(2026, 3, 2, 22)
    for _ in range(4000):
        time += timedelta(seconds=900 if chance.random() < 0.001 else chance.choice([4, 5, 5, 6]))
        sweep = []
        for gpu in range(gpus):
            cells = [chance.choice([0, 0, 37, 99, 100]), chance.randrange(80000),
                     chance.randrange(30, 90), chance.randrange(280, 2800) / 4,
                     *chance.choices(["Active", "Not Active"], [1, 30], k=2)]
            if chance.random() < 0.01:
                cells[chance.randrange(6)] = chance.choice(["[N/A]"] * 9 + ["[Unknown Error]"])
            sweep.append(f"{time:%Y/%m/%d %H:%M:%S}, {gpu}, {', '.join(map(str, cells))}\n")
        yield sweep


@pytest.mark.parametrize("period", [[], ["--period", "2026-03-03 00:07 .. 2026-03-03 01:31"]])
@pytest.mark.parametrize("table", ["gpus", "usage"])
def test_the_figures_equal_those_of_sweeps_in_changing_order(perfreport, table, period):
    def figures(turn):
        sweeps = (sweep[turn * i % 3:] + sweep[:turn * i % 3]
                  for i, sweep in enumerate(made_up_sweeps(3)))
        perfreport.write("gpu.csv", HEADER + "".join(map("".join, sweeps)))
        return perfreport.dump(table, "gpu.csv", *period)

    steady = figures(turn=0)
    assert len(steady) >= 3
    assert steady == figures(turn=1)
