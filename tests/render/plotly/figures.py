"""Small made-up figures, and ways to export them."""
import base64
import json

import numpy as np
from PIL import Image

GRID = [[(x - 2) * (y - 1) + x for x in range(5)] for y in range(4)]
SAMPLES = [1, 2, 2, 3, 3, 3, 4, 4, 5, 12]
# One of every type, with attributes that reach most of the code.
TRACES = {
    "scatter": {"y": [1, 3, None, 2], "fill": "tozeroy", "line": {"shape": "spline", "dash": "dot"},
                "mode": "lines+markers+text", "texttemplate": "%{y:.1f}", "error_y": {"value": 5},
                "marker": {"color": [1, 2, 3, 4], "showscale": True, "symbol": "star-open"}},
    "scattergl": {"x": ["2026-03-01", "2026-03-09"], "y": [1, 20], "mode": "markers"},
    "bar": {"x": [["a", "a", "b"], ["p", "q", "p"]], "y": [1, -2, 3], "text": ["<b>1</b>", "2"],
            "marker": {"pattern": {"shape": "/"}, "cornerradius": "20%"}},
    "histogram": {"x": SAMPLES, "histnorm": "percent", "cumulative": {"enabled": True}},
    "histogram2d": {"x": SAMPLES, "y": SAMPLES, "texttemplate": "%{z}"},
    "histogram2dcontour": {"x": SAMPLES, "y": SAMPLES[::-1]},
    "heatmap": {"z": GRID, "zsmooth": "best", "colorscale": "Viridis"},
    "contour": {"z": [[None, *GRID[0][1:]], *GRID[1:]], "contours": {"showlabels": True}},
    "box": {"y": SAMPLES, "notched": True, "boxmean": "sd", "boxpoints": "all"},
    "violin": {"x": SAMPLES, "box": {"visible": True}, "meanline": {"visible": True}},
    "pie": {"values": [50, 30, 1, 1], "hole": 0.3, "pull": [0.1], "title": {"text": "t"}},
    "table": {"header": {"values": ["a", "b"]}, "cells": {"values": [[1, 2], ["x y " * 30]]}},
    "scatterpolar": {"r": [1, 2, 3], "theta": ["a", "b", "c"], "fill": "toself"},
}
LAYOUT = {
    "title": {"text": "T<sub>1</sub> &amp; <span style='color:red'>x</span>"}, "showlegend": True,
    "annotations": [{"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "text": "note"}],
    "shapes": [{"xref": "paper", "yref": "paper", "path": "M0,0 Q.1,.2 .2,0 Z"}],
}


def figure_of(kind):
    return {"data": [{"type": kind, **TRACES[kind]}], "layout": LAYOUT}


def typed(values, dtype="f8"):
    array = np.asarray(values, "<" + dtype)
    shape = {"shape": ", ".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode(), **shape}


def export(perfreport, kind, *traces, options=(), status=0, **layout):
    perfreport.write("f.json", json.dumps({"data": traces, "layout": layout}))
    return perfreport.run("export", "-f", kind, *options, "f.json", status=status)


def laid_out(perfreport, *traces, **layout):
    export(perfreport, "layout", *traces, **layout)
    return json.loads((perfreport.folder / "f.layout.json").read_text())


def pixels(perfreport, *traces, **layout):
    export(perfreport, "png", *traces, **layout)
    return np.asarray(Image.open(perfreport.folder / "f.png").convert("RGB")).astype(int)
