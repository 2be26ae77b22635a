"""perfreport export: files, formats, refusals, limits and dense traces."""
import json
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

from harness import PROGRAM, pdf_text
from render.plotly.figures import TRACES, export, figure_of, pixels, typed

LINE = {"y": [1, 3, 2]}
RED = {"color": "red"}
# The plot fills the picture.
FULL = {"margin": dict.fromkeys("lrtb", 0), "width": 200, "height": 100}


def reddish(picture):
    return (picture[..., 0] > 200) & (picture[..., 1] < 150)


def test_every_type_in_every_format(perfreport):
    for kind in TRACES:
        perfreport.write(f"{kind}.json", json.dumps(figure_of(kind)))
    names = [f"{kind}.json" for kind in TRACES]
    perfreport.run("export", "-f", "png,jpeg,webp,svg,pdf", "-o", "out", "--width", 400,
                   "--height", 300, *names)
    perfreport.run("export", "-j1", "-o", "alone", "--width", 400, "--height", 300, *names)
    for kind in TRACES:
        stem = perfreport.folder / "out" / kind
        png, *others = (np.asarray(Image.open(f"{stem}.{suffix}").convert("RGB")).astype(int)
                        for suffix in ("png", "jpeg", "webp"))
        assert png.shape == (300, 400, 3) and (png[110:210, 90:300] < 250).any(), kind
        assert all(np.abs(png - other).mean() < 4 for other in others), kind
        assert ET.parse(f"{stem}.svg").getroot().get("width") == "400px"
        assert "note" in pdf_text(f"{stem}.pdf")
        assert (stem.with_suffix(".png").read_bytes()
                == (perfreport.folder / f"alone/{kind}.png").read_bytes())


def test_size_comes_from_the_option_then_the_figure_then_its_template(perfreport):
    export(perfreport, "png", LINE, options=["--scale", 2, "--width", 300], width=500,
           template={"layout": {"height": 250}})
    assert Image.open(perfreport.folder / "f.png").size == (600, 500)


def test_clear_paper_stays_clear_but_in_jpeg(perfreport):
    export(perfreport, "png,webp,jpeg", LINE, paper_bgcolor="rgba(0,0,0,0)")
    corners = [Image.open(perfreport.folder / f"f.{suffix}").convert("RGBA").getpixel((0, 0))
               for suffix in ("png", "webp", "jpeg")]
    assert [corner[3] for corner in corners] == [0, 0, 255] and min(corners[2]) > 250


def test_a_pipe(perfreport):
    result = subprocess.run([PROGRAM, "export", "-f", "pdf", "-"], cwd=perfreport.folder,
                            input=json.dumps({"data": [LINE]}).encode(), capture_output=True)
    assert result.stdout.startswith(b"%PDF") and not list(perfreport.folder.iterdir())


def test_tags_are_styles_and_anything_else_is_text(perfreport):
    export(perfreport, "pdf", LINE, title={"text": "<b>a</b> &lt;b&gt; <script>c &#955; $5 to $9"})
    assert "a <b> <script>c λ $5 to $9" in pdf_text(perfreport.folder / "f.pdf")


def test_the_figures_of_a_page(perfreport):
    calls = "".join(f'<script>Plotly.newPlot(\n "id", [{{"y": [1]}}], {{"width": {width}}}, {{}})'
                    "</script>" for width in (300, 400))
    perfreport.write("p.html", f"<html><script>Plotly.newPlot(gd, data)</script>{calls}</html>")
    perfreport.run("export", "p.html")
    assert [Image.open(perfreport.folder / f"p-{n}.png").width for n in (1, 2)] == [300, 400]


@pytest.mark.parametrize("trace, layout, named", [
    ({"type": "surface"}, {}, "trace 1, of type 'surface', which is 3D"),
    ({"type": "choropleth"}, {}, "which is a map"),
    ({"type": "sankey"}, {}, "'sankey'"),
    ({"name": "$x^2$"}, {}, "LaTeX"),
    ({"transforms": [{"type": "filter"}]}, {}, "'transforms'"),
    ({"xcalendar": "julian"}, {}, "julian calendar"),
    ({}, {"xaxis": {"rangebreaks": [{"bounds": ["sat", "mon"]}]}}, "'rangebreaks' of xaxis"),
    ({}, {"images": [{"source": "logo.png"}]}, "'images'"),
    ({}, {"shapes": [{"path": "M0,0 a1,1"}]}, "path of a shape"),
    ({"y": {"dtype": "f8", "bdata": "AAAA"}}, {}, "'y' is a damaged typed array"),
    ({"type": "heatmap", "z": {**typed([1, 2, 3]), "shape": "2, 2"}}, {}, "do not fit its shape"),
    ({"type": "histogram", "x": [0, 1e9], "xbins": {"size": 1e-3}}, {}, "1000000 bins"),
    ({}, {"width": 1e6}, "32767 pixels"),
    ({}, {"width": 30000, "height": 30000}, "the limits are"),
])
def test_what_cannot_be_drawn_is_refused_by_name(perfreport, trace, layout, named):
    assert named in export(perfreport, "png", LINE, trace, status=1, **layout).stderr
    assert not (perfreport.folder / "f.png").exists()


def test_what_is_left_out_is_said(perfreport):
    assert "rangeslider" in export(perfreport, "png", LINE, xaxis={"rangeslider": {}}).stderr
    table = {"type": "table", "cells": {"values": [list(range(99))]}}
    assert "cut off" in export(perfreport, "png", table).stderr


def test_one_bad_figure_does_not_stop_the_others(perfreport):
    perfreport.write("good.json", json.dumps({"data": [LINE]}))
    perfreport.write("bad.json", '{"data": [\n{"y": [1,}]}')
    assert "bad.json:2:" in perfreport.run("export", "bad.json", "good.json", status=3).stderr
    assert (perfreport.folder / "good.png").exists()
    assert "same file" in perfreport.run("export", "good.json", "a/good.json", status=2).stderr
    assert "'gif'" in perfreport.run("export", "-f", "gif", "good.json", status=2).stderr


@pytest.mark.parametrize("look", [{"mode": "lines", "line": RED}, {"type": "bar", "marker": RED},
                                  {"mode": "markers", "marker": {**RED, "symbol": "square"}}])
def test_a_spike_survives_in_a_dense_trace_which_stays_small(perfreport, look):
    values = np.ones(100_000)
    values[50_000] = 90
    trace = {"y": typed(values, "u1"), **look}
    high = reddish(pixels(perfreport, trace, yaxis={"range": [0, 100]}, **FULL))[:50]
    assert high[8:14, 97:103].any() and not high[:, :90].any()
    export(perfreport, "svg", trace, **FULL)
    assert (perfreport.folder / "f.svg").stat().st_size < 300_000


def test_a_hot_cell_survives_in_a_dense_heat_map(perfreport):
    z = np.zeros((600, 1000))
    z[303, 503] = 1
    trace = {"type": "heatmap", "z": typed(z, "u1"), "colorscale": "Bluered", "showscale": False}
    assert np.argwhere(reddish(pixels(perfreport, trace, **FULL))).tolist() == [[49, 100]]


def test_a_line_to_a_far_point_keeps_its_slope(perfreport):
    trace = {"x": [0, 2e12], "y": [0, 1e12], "mode": "lines", "line": RED}
    picture = pixels(perfreport, trace, xaxis={"range": [0, 200]},
                     yaxis={"range": [0, 100]}, **FULL)
    assert reddish(picture)[23:27, 150].any()


def test_figures_bind_into_one_pdf(perfreport):
    for name in ("first", "second"):
        perfreport.write(f"{name}.json", json.dumps({"data": [LINE], "layout": {"title": name}}))
    result = perfreport.run("--name", "all", "first.json", "second.json")
    text = pdf_text(perfreport.folder / "all.pdf")
    assert text.index("first") < text.index("second")
    assert "2 figures" in text and "Nothing" not in text + result.stderr


def test_a_figure_among_other_blocks(perfreport):
    perfreport.write("f.json", json.dumps({"data": [LINE], "layout": {"title": '"><i>ours'}}))
    perfreport.write("rows.csv", "n,x\n1,2\n2,3\n")
    perfreport.write("r.conf", "[source rows]\npath = rows.csv\n[text]\ntext = Before\n"
                     "[figure scaling]\npath = f.json\ntitle = Scaling\n[text]\ntext = After\n")
    perfreport.run("-c", "r.conf", "-f", "pdf,html,png,svg,md,json")
    assert (perfreport.folder / "r/scaling.svg").exists()
    text = pdf_text(perfreport.folder / "r.pdf")
    assert text.index("Before") < text.index("ours") < text.index("After")
    assert 'alt="&quot;&gt;ours"' in (perfreport.folder / "r.html").read_text()
    perfreport.write("f.json", json.dumps({"data": [{"type": "mesh3d"}]}))
    assert "f.json: cannot draw" in perfreport.run("-c", "r.conf", status=3).stderr


def test_a_report_never_takes_the_place_of_its_figure(perfreport):
    figure = perfreport.write("f.json", json.dumps({"data": [LINE]}))
    page = perfreport.write("p.html", '<script>Plotly.newPlot("id", [{"y": [1]}], {})</script>')
    before = figure.read_text(), page.read_text()
    perfreport.run("-f", "json", "f.json", status=1)
    perfreport.run("p.html")
    assert (figure.read_text(), page.read_text()) == before
    assert (perfreport.folder / "p-report.html").exists()


def test_points_that_are_not_selected_are_dim(perfreport):
    bars = {"type": "bar", "y": [1, 1], "marker": RED, "selectedpoints": [1]}
    middles = pixels(perfreport, bars, **FULL)[50, [50, 150]]
    assert middles.tolist() == [[255, 204, 204], [255, 0, 0]]


def test_a_folder_of_figures_is_recognised(perfreport):
    for name in "one", "two":
        perfreport.write(f"in/{name}.json", '{"data": [{"type": "bar", "y": [1, 2]}], '
                         f'"layout": {{"title": {{"text": "Figure {name}"}}}}}}')
    perfreport.write("in/jobs.csv", "job,hours\na,1\nb,2\n")
    said = perfreport.run("in", "-f", "html", "--name", "r").stderr
    page = (perfreport.folder / "r.html").read_text()
    assert "Figure one" in page and "Figure two" in page and said.count("Read ") == 1


@pytest.mark.parametrize("path", ["bad.json", "absent.json"])
def test_a_bad_figure_costs_only_its_block(perfreport, path):
    perfreport.write("bad.json", '{"data": [')
    perfreport.write("r.conf", f"[figure f]\npath = {path}\n[text]\ntext = Still here\n")
    assert path in perfreport.run("-c", "r.conf", "-f", "md,pdf,html,json", status=3).stderr
    report = (perfreport.folder / "r.md").read_text()
    assert "Still here" in report and "The figure f could not be made" in report
