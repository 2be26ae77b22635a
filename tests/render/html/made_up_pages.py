"""Two reports of made-up data: a few runs drawn with every mark, and a long log."""
import csv
import io
import random
from datetime import datetime, timedelta, timezone

MARKUP = "</script><img src=x onerror=alert(1)><!--"
# Clocks in Berlin go from 02:00 to 03:00 on this day, at 01:00 UTC.
START = datetime(2026, 3, 28, 19, tzinfo=timezone.utc)
HOURS = 13
JOBS = 300
FULL_HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
WIDE_COLUMNS = [f"n{i:02}" for i in range(14)]
CHARTS = {
    "speed": f"""title = Speed {MARKUP}
y = speed, load, busy
color = host
markers = yes
hover = commit
threshold = 40, limit {MARKUP}
annotation = 2026-03-29T03:00:00Z, upgrade {MARKUP}""",
    "lanes": "type = heatmap\ny = load\ncolor = host",
    "level": "filter = host == 'alpha'\ny = load\ncolor = host\nguide = usual",
    "bars": "type = bar\nx = host\ny = load\ncombine = sum",
    "piled": "type = bar\ny = load\ncolor = host\nstacked = yes",
    "summed": "filter = host == 'alpha'\ny = Load (mean {mean}): load\ncolor = host",
    "paired": "filter = host == 'alpha'\ny = Load (max {max}): load, Usual: usual",
    "lying": "type = bar\nx = host\ny = load\ncombine = max\nhorizontal = yes",
    "spread": "filter = host == 'alpha'\ntype = histogram\nx = load\nbins = 3",
    "boxes": "filter = host == 'alpha'\ntype = box\nx = host\ny = load",
    "violins": "filter = host == 'alpha'\ntype = violin\nx = host\ny = load",
    "shares": "filter = host == 'alpha'\ntype = ecdf\nx = load",
    "cloud": "filter = host == 'alpha'\ntype = scatter\nx = load\ny = usual",
    "errors": "filter = host == 'alpha'\ny = load\nerror = usual",
    "mixed": "filter = host == 'alpha'\ntype = bar\ny = load\ny2 = usual\ntypes = usual: line",
}
CHART_SECTIONS = "".join(f"[chart {name}]\nfrom = runs.rows\n{lines}\n\n"
                         for name, lines in CHARTS.items())
RUNS_CONFIG = f"""
[report]
title    = Runs {MARKUP}
formats  = html
timezone = Europe/Berlin

[source runs]
plugin = table
path   = runs.csv
report = none

[source jobs]
plugin = table
path   = jobs.csv
units  = idle: ratio
report = none

[tile load]
from  = runs.rows
label = Mean load
value = mean(load)

[section speed]
title = Speed {MARKUP}

{CHART_SECTIONS}
[section rows]
title = Rows

[table listing]
from    = runs.rows
title   = Listing
columns = host, speed, commit
bars    = speed

[table jobs]
from    = jobs.rows
title   = Jobs
columns = job, commit, change, use_pct, idle, memory_mib
rows    = 10

[table wide]
from    = jobs.rows
title   = Wide
columns = job, {", ".join(WIDE_COLUMNS)}
rows    = 120

[check slow]
from    = runs.rows
when    = speed < 11
key     = host
message = {{host}} was slow at {{commit}}
chart   = speed

""" + "".join(f"""[check lost{job}]
from    = jobs.rows
when    = job == 'job{job}'
key     = job
message = Trouble number {job} struck {{job}}
chart   = jobs

""" for job in range(200, 214))

LOG_ROWS = 40000
LOG_GPUS = 8
DIP = range(30000, 30060)
LOG_CONFIG = """
[report]
formats = html

[source log]
plugin = table
path   = log.csv
report = none

[chart log]
from  = log.rows
y     = use, memory_mib
color = gpu
"""


def write_csv(program, name, header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    program.write(name, text.getvalue())


def runs():
    for hour in range(HOURS):
        time = (START + timedelta(hours=hour)).isoformat()
        yield [time, "alpha", 10.123456789 + hour, hour, "true", 5, f"c{hour:02}"]
        yield [time, MARKUP, 1000.5 + hour, 20 - hour, "false", 5, "=1+1" if hour == 0 else MARKUP]


def jobs():
    for job in range(JOBS):
        commit = FULL_HASH[:7] if job == 250 else f"abc{job:04}"
        yield [f"job{job}", commit, -13.5 if job == 260 else 2, 87.5, 0.07, 71768,
               *(10000 * column + job for column in range(1, len(WIDE_COLUMNS) + 1))]


def write_runs_page(program):
    write_csv(program, "runs.csv", ["time", "host", "speed", "load", "busy", "usual", "commit"],
              runs())
    write_csv(program, "jobs.csv", ["job", "commit", "change", "use_pct", "idle",
                                    "memory_mib", *WIDE_COLUMNS], jobs())
    program.run("-c", program.write("runs.conf", RUNS_CONFIG), "--now", "2026-03-30")
    return program.folder / "runs.html"


def log_use(gpu):
    """For each second: 80 to 100, but for one minute 0 to 7."""
    noise = random.Random(gpu)
    return [noise.randint(0, 7) if second in DIP else noise.randint(80, 100)
            for second in range(LOG_ROWS)]


def write_log_page(program):
    uses = [log_use(gpu) for gpu in range(LOG_GPUS)]
    times = ((START + timedelta(seconds=second)).isoformat() for second in range(LOG_ROWS))
    program.write("log.csv", "time,gpu,use,memory_mib\n" + "".join(
        f"{time},g{gpu},{use[second]},{min(2000 + 90 * second, 71768)}\n"
        for second, time in enumerate(times) for gpu, use in enumerate(uses)))
    program.run("-c", program.write("log.conf", LOG_CONFIG))
    return program.folder / "log.html"
