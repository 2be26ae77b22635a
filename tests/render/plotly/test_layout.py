"""Ranges, bins, quartiles and ticks. Expected values are worked out here, or are kaleido's."""
import json
import re

import numpy as np
import pytest
from PIL import Image

from render.plotly.figures import laid_out, typed


def axis(perfreport, name, *traces, **layout):
    return laid_out(perfreport, *traces, **layout)["axes"][name]


def test_a_line_pads_only_y_and_bars_start_at_zero(perfreport):
    axes = laid_out(perfreport, {"y": list(range(10)), "mode": "lines"})["axes"]
    assert axes["xaxis"]["range"] == [0, 9]
    assert axes["yaxis"]["range"] == pytest.approx([-0.5, 9.5])
    bars = axis(perfreport, "yaxis", {"type": "bar", "y": [7, 19]})
    assert bars["range"] == pytest.approx([0, 20])


@pytest.mark.parametrize("mode, low, high",
                         [("group", -2, 4), ("stack", 0, 5), ("relative", -2, 7)])
def test_bar_modes(perfreport, mode, low, high):
    bars = [{"type": "bar", "y": [value]} for value in (3, -2, 4)]
    room = (high - low) / (18 if low < 0 else 19)
    assert axis(perfreport, "yaxis", *bars, barmode=mode)["range"] == pytest.approx(
        [low - room * (low < 0), high + room])


def test_bins_count_what_numpy_counts(perfreport):
    samples = np.random.default_rng(1).normal(size=500)
    trace = {"type": "histogram", "x": typed(samples), "xbins": {"start": -4, "size": 0.5}}
    tallest = np.histogram(samples, np.arange(-4, 4.5, 0.5))[0].max()
    assert axis(perfreport, "yaxis", trace)["range"] == pytest.approx([0, tallest / 0.95])


def test_whole_numbers_lie_in_the_middle_of_their_bins(perfreport):
    trace = {"type": "histogram", "x": [1, 2, 2, 3, 3, 3, 4] * 20}
    assert axis(perfreport, "xaxis", trace)["range"] == [0.5, 4.5]


def test_quartiles_are_hazens(perfreport):
    """Notches reach past these samples, so the range shows the distance between the quartiles."""
    samples = [0, 1, 10, 30]
    q1, median, q3 = np.percentile(samples, [25, 50, 75], method="hazen")
    low = median - 1.57 * (q3 - q1) / 2
    found = axis(perfreport, "yaxis", {"type": "box", "y": samples, "notched": True})["range"]
    assert found[0] == pytest.approx(low - (30 - low) / 18)


@pytest.mark.parametrize("settings, values, labels", [
    ({}, [-2e4, 0, 2.5e9], ["−20k", "0", "2.5B"]),
    ({"tickformat": ",.1f"}, [-1234.25, 0.05], ["−1,234.3", "0.1"]),
    ({"tickformat": ".2s", "ticksuffix": "B"}, [0.0042, 1.5e6], ["4.2mB", "1.5MB"]),
    ({"tickformat": "+.0%"}, [0.126], ["+13%"]),
    ({"tickformat": "$08.2f"}, [3.5], ["$0003.50"]),
    ({"tickformat": ".1e"}, [12345], ["1.2e+4"]),
    ({"type": "date", "tickformat": "%a %-d %b %H:%M:%S.%L"}, ["1500-03-01 08:05:09.25+02:00"],
     ["Thu 1 Mar 08:05:09.250"]),
])
def test_tick_formats(perfreport, settings, values, labels):
    trace = {"y": values, "mode": "markers"}
    found = axis(perfreport, "yaxis", trace, yaxis={**settings, "tickvals": values})
    assert found["tick_labels"] == labels


@pytest.mark.parametrize("x, template, kind", [
    (["1", "2"], {}, "linear"), (["1", "2"], {"autotypenumbers": "strict"}, "category"),
    (["2026-03-01", "NaT", "2026-03-02"], {}, "date"), (["a", "b", "c", 1], {}, "category"),
    ([["a", "a"], ["p", "q"]], {}, "multicategory"),
])
def test_axis_types(perfreport, x, template, kind):
    found = axis(perfreport, "xaxis", {"x": x, "y": [1, 2, 3, 4]}, template={"layout": template})
    assert found["type"] == kind


@pytest.mark.parametrize("order, expected", [
    ("trace", "bca"), ("category descending", "cba"), ("total ascending", "acb"),
    ("max descending", "cba"), ("geometric mean ascending", "abc")])
def test_category_order(perfreport, order, expected):
    bars = {"type": "bar", "x": list("bcab"), "y": [3, 5, 1, 3]}
    found = axis(perfreport, "xaxis", bars, xaxis={"categoryorder": order})
    assert "".join(found["tick_labels"]) == expected


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"])
def test_typed_arrays_equal_lists(perfreport, dtype):
    z = [[1, 2, 3], [4, 5, 100]]
    assert (laid_out(perfreport, {"type": "heatmap", "z": typed(z, dtype), "x": typed(z[1], dtype)})
            == laid_out(perfreport, {"type": "heatmap", "z": z, "x": z[1]}))


def test_matching_axes_pool_their_ranges_and_anchored_ones_keep_their_ratio(perfreport):
    lines = [{"y": [0, 9], "mode": "lines"}, {"y": [0, 18], "mode": "lines", "yaxis": "y2"}]
    axes = laid_out(perfreport, *lines, yaxis2={"matches": "y"})["axes"]
    assert axes["yaxis"]["range"] == axes["yaxis2"]["range"] == pytest.approx([-1, 19])
    found = laid_out(perfreport, {"type": "heatmap", "z": [[1, 2], [3, 4]]},
                     xaxis={"scaleanchor": "y", "constrain": "domain"})
    assert found["plot_areas"]["xy"][2:] == pytest.approx([320, 320])


def test_real_figures_match_kaleido(perfreport, corpus):
    expected = json.loads((corpus / "plotly/expected.json").read_text())
    perfreport.run("export", "-f", "layout,png", *(corpus / f"plotly/{n}.json" for n in expected))
    for name, wanted in expected.items():
        found = json.loads((perfreport.folder / f"{name}.layout.json").read_text())
        assert found["legend"] == wanted["legend"], name
        for plot, area in wanted["plot_areas"].items():
            assert found["plot_areas"][plot] == pytest.approx(area, abs=5), name
        for key, theirs in wanted["axes"].items():
            ours = found["axes"][key]
            labels = [re.sub("<.*?>", "", t.replace("<br>", "\n")) for t in ours["tick_labels"]]
            assert (ours["type"], sorted(labels)) == (
                theirs["type"], sorted(theirs["tick_labels"])), (name, key)
            ends = theirs["range"]
            if theirs["type"] == "date":
                ends = [np.datetime64(end, "us").astype(float) / 1000 for end in ends]
            assert ours["range"] == pytest.approx(ends, abs=abs(ends[1] - ends[0]) / 500), name
        pictures = [np.asarray(Image.open(path).convert("RGB")).astype(int) for path in
                    (perfreport.folder / f"{name}.png", corpus / f"plotly/{name}.png")]
        assert np.abs(pictures[0] - pictures[1]).mean() < 5, name


def test_the_legend_lists_stacks_from_the_top_and_then_shapes(perfreport):
    bars = [{"type": "bar", "y": [1], "name": name} for name in "ab"]
    assert laid_out(perfreport, *bars, barmode="stack")["legend"] == ["b", "a"]
    assert laid_out(perfreport, bars[0])["legend"] == []
    limit = {"type": "line", "name": "limit", "showlegend": True}
    assert laid_out(perfreport, *bars, shapes=[limit])["legend"] == ["a", "b", "limit"]


def test_a_range_holds_the_text_above_a_bar(perfreport):
    bar = {"type": "bar", "y": [1], "text": ["x"], "textposition": "outside"}
    assert axis(perfreport, "yaxis", bar)["range"] == pytest.approx([0, 320 / (320 - 16 - 18.6)])
