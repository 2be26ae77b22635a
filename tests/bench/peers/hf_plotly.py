"""A store of records as one page and a PNG per chart, by pandas, plotly and kaleido.

Prints the sum of the latencies.
"""
import json
import sys
from pathlib import Path

import pandas
import plotly.express

runs = pandas.DataFrame([json.loads(path.read_bytes()) for path in Path(sys.argv[1]).glob("*/*")])
runs["timestamp"] = pandas.to_datetime(runs["timestamp"])
runs = runs.sort_values("timestamp")

with open("plotly.html", "w") as page:
    for (model, gpu), group in runs.groupby(["model_id", "gpu_type"]):
        for metric in "latency", "throughput", "memory":
            figure = plotly.express.line(group, x="timestamp", y=metric, markers=True,
                                         title=f"{model} | {gpu} | {metric}")
            page.write(figure.to_html(full_html=False, include_plotlyjs="cdn"))
            figure.write_image(f"plotly-{model}-{gpu}-{metric}.png")
print(runs["latency"].sum())
