"""Writes the made-up logs of configs/data/darshan: darshan_example.py FOLDER."""
import random
import sys
from pathlib import Path

from darshan_files import MIB, SHARED, START, Log, requests

DAYS = 14
DAY = 86400
# The day from which the solver writes a row at a time.
REGRESSION_DAY = 9


def on_all_ranks(log, module, name, counters):
    """A shared record from one rank's counters."""
    time = sum(value for counter, value in counters.items() if counter.endswith("_time"))
    summed = {counter: value * log.ranks for counter, value in counters.items()}
    log.counters(module, name, SHARED, slowest_rank_time=1.1 * time, **summed)


def solver(log, day, noise):
    count, size, time = (400_000, 4096, 1500) if day >= REGRESSION_DAY else (100, 16 * MIB, 140)
    time *= noise
    name = "/scratch/solver/checkpoint.h5"
    on_all_ranks(log, "POSIX", name, {"opens": 4, **requests("write", count, size, time)})
    on_all_ranks(log, "MPI-IO", name, requests("write", count, size, 1.05 * time, "indep_"))


def trainer(log, day, noise):
    for shard in range(8):
        on_all_ranks(log, "POSIX", f"/scratch/images/shard-{shard}.tar",
                     {"opens": 9000, "meta_time": 150 * noise,
                      **requests("read", 4000, 2 * MIB, 40 * noise)})


def analysis(log, day, noise):
    on_all_ranks(log, "POSIX", "/scratch/solver/checkpoint.h5",
                 {"opens": 1, **requests("read", 200, 64 * MIB, 45 * noise)})


# The application, its ranks and runtime, and the days between its runs.
APPLICATIONS = [(solver, 256, 5400, 2), (trainer, 64, 9000, 3), (analysis, 32, 1800, 1)]


def main(folder):
    chance = random.Random(1)
    job = 4100
    for day in range(DAYS):
        for user, (write, ranks, runtime, step) in enumerate(APPLICATIONS, 1001):
            if day % step != step - 1:
                continue
            job += chance.randrange(5, 40)
            log = Log(ranks, round(runtime * chance.uniform(0.95, 1.05)), job,
                      START + day * DAY + chance.randrange(8 * 3600), user,
                      f"{write.__name__} --made-up-data")
            write(log, day, chance.uniform(0.85, 1.15))
            (Path(folder) / f"made-up-{job}.darshan").write_bytes(log.content())


if __name__ == "__main__":
    main(sys.argv[1])
