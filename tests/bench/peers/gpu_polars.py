"""A GPU log as PNG by polars and matplotlib, reduced to the range within each pixel column.

Prints the mean utilization.
"""
import sys

import polars
from matplotlib.figure import Figure

PIXELS = 1100

with open(sys.argv[1]) as file:
    _, _, flag, *gauges = file.readline().strip().split(", ")
columns = [*gauges, flag]
types = {"time": polars.String, "gpu": polars.Categorical, flag: polars.String,
         **dict.fromkeys(gauges, polars.Float32)}
log = (
    polars.scan_csv(sys.argv[1], has_header=False, skip_rows=1, schema=types, quote_char=None)
    .with_columns(polars.col("time").str.to_datetime("%Y/%m/%d %H:%M:%S%.3f", cache=False),
                  polars.col(flag).eq(" Active").cast(polars.Float32))
    .collect(engine="streaming")
)
tick = polars.col("time").to_physical()
pixel = (tick - tick.min()) * PIXELS // (tick.max() - tick.min() + 1)
ranges = log.group_by("gpu", pixel.alias("pixel")).agg(
    polars.col("time").first(),
    polars.col(columns).min().name.prefix("low "),
    polars.col(columns).max().name.prefix("high "),
).sort("pixel")

figure = Figure(figsize=(PIXELS / 100, 2.2 * len(columns)), dpi=100)
panels = figure.subplots(len(columns), sharex=True)
for (gpu,), own in ranges.partition_by("gpu", as_dict=True).items():
    for panel, column in zip(panels, columns):
        panel.set_title(column)
        panel.fill_between(own["time"], own[f"low {column}"], own[f"high {column}"], alpha=0.5,
                           edgecolor="face", label=gpu[-8:])
panels[0].legend(ncols=8, fontsize="x-small")
figure.savefig("polars.png")
print(log["utilization.gpu [%]"].cast(polars.Float64).mean())
