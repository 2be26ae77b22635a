"""A GPU log as PNG and HTML by pandas, plotly and kaleido. Prints the mean utilization."""
import sys

import pandas
import plotly.graph_objects
import plotly.subplots

log = pandas.read_csv(sys.argv[1], skipinitialspace=True, parse_dates=["timestamp"])
flag, *gauges = log.columns[2:]
log[flag] = log[flag].eq("Active").astype(int)
columns = [*gauges, flag]

figure = plotly.subplots.make_subplots(rows=len(columns), shared_xaxes=True, subplot_titles=columns)
for uuid, samples in log.groupby("uuid"):
    for row, column in enumerate(columns, start=1):
        line = plotly.graph_objects.Scatter(x=samples["timestamp"], y=samples[column],
                                            name=uuid[-8:], line={"width": 1}, showlegend=row == 1)
        figure.add_trace(line, row=row, col=1)
figure.update_layout(width=1100, height=220 * len(columns))
figure.write_image("kaleido.png")
figure.write_html("kaleido.html")
print(log["utilization.gpu [%]"].mean())
