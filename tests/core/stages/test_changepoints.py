"""changepoints: its columns, some shapes, and labelled series. Its rates are in test_shifts.c."""
import json
import statistics

import numpy
import pytest

from stage_harness import START, assert_rows, csv_text, iso

LENGTH = 200
MARGIN = 5


def detect(stages, series):
    """The rows at which each series changes."""
    data = "series,x\n" + "".join(f"{number},{'' if x is None else x}\n"
                                  for number, values in enumerate(series) for x in values)
    found = [[] for _ in series]
    for change in stages.records("changepoints = x by series", data, source="types = x: number"):
        found[int(change["series"])].append(int(change["row"]))
    return found


def test_columns_and_time_order(stages):
    values = [10, 10.1, 9.9] * 5 + [None] + [12, 12.1, 11.9] * 5
    rows = [[iso(START + n), "m", f"c{n}", x] for n, x in enumerate(values)]
    data = csv_text(["time", "model", "commit", "x"], rows[::-1])
    [change] = stages.records("describe = x better lower\nchangepoints = x by model", data)
    expected = {"model": "m", "row": 16, "before": 10, "after": 12, "change": 0.2, "delta": 2,
                "verdict": "worse", "change_kind": "step", "until_row": 30,
                "time": iso(START + 16), "previous_time": iso(START + 14),
                "commit": "c16", "previous_commit": "c14", "x": 12, "previous_x": 9.9,
                "changed_with": None}
    assert list(change) == list(expected)
    assert_rows([list(change.values())], [list(expected.values())])
    [change] = stages.records("sort = time desc\nchangepoints = x", data)
    assert (change["row"], change["verdict"]) == ("16", "lower")


def test_creep_is_a_change_that_a_check_sees(stages):
    noise = numpy.random.default_rng(4).normal(size=90) / 20
    values = 50 + numpy.clip(numpy.arange(90) - 30, 0, 30) / 2 + noise
    data = csv_text(["x"], [[value] for value in values.round(3).tolist()])
    creep, plateau = stages.records("changepoints = x", data)
    assert (creep["change_kind"], plateau["change_kind"]) == ("creep", "plateau")
    assert [int(creep["row"]), int(creep["until_row"])] == pytest.approx([30, 60], abs=1)
    assert float(creep["change"]) == pytest.approx(0.3, abs=0.02)
    assert float(plateau["change"]) == 0


def test_shapes(stages):
    noise = numpy.random.default_rng(3).normal(size=LENGTH)
    at = numpy.arange(LENGTH)
    step = noise + 8 * (at >= 70)
    shapes = [
        (step * 1e-12, [70]), (step * 1e12, [70]), (step + 1e9, [70]),
        (step + 8 * (at >= 140), [70, 140]),
        (noise + 8 * ((at >= 50) & (at < 60)), [50, 60]),
        (noise + 1000 * numpy.isin(at, [0, 50, 51, 199]), []),
        (noise + at / 5, [0]), (at / 5, [0]),
        (noise + 10 * (at // 40), [40, 80, 120, 160]),
        (noise + 10 * (at // 20 % 2), list(range(20, LENGTH, 20))),
        (noise + 20 * (at % 7 > 4) + 8 * (at >= 70), [70]),
        (at * 0, []), (at >= 197, [197]), (at[:1], []),
    ]
    assert detect(stages, [(1.0 * values).tolist() for values, _ in shapes]) == [
        rows for _, rows in shapes]


def matches(labels, predictions):
    unused, count = set(predictions), 0
    for label in sorted(labels):
        nearest = min(sorted(unused), key=lambda row: abs(row - label), default=None)
        if nearest is not None and abs(nearest - label) <= MARGIN:
            unused.remove(nearest)
            count += 1
    return count


def f1(annotations, rows):
    """As in van den Burg and Williams, arXiv:2003.06222."""
    predictions = {0, *rows}
    label_sets = [{0, *labels} for labels in annotations.values()]
    precision = matches(set().union(*label_sets), predictions) / len(predictions)
    recall = statistics.mean(matches(labels, predictions) / len(labels) for labels in label_sets)
    return 2 * precision * recall / (precision + recall)


def raw_values(path):
    return json.loads(path.read_text())["series"][0]["raw"]


def test_labelled_series(stages, corpus):
    folder = corpus / "changepoints"
    annotations = json.loads((folder / "annotations.json").read_text())
    expected = json.loads((folder / "expected.json").read_text())["series"]
    paths = sorted((folder / "series").glob("*.json"))
    scores = {}
    for path, rows in zip(paths, detect(stages, [raw_values(path) for path in paths])):
        name = path.stem
        silence = expected[name]["measured"]["zero"]["f1"]
        assert f1(annotations[name], []) == pytest.approx(silence, abs=1e-5)
        scores[name] = f1(annotations[name], rows)
        if name.startswith(("well_log", "quality_control")) and silence < 1:
            assert scores[name] > silence + 1e-5, name
    assert statistics.mean(scores.values()) >= 0.75


def test_a_real_benchmark_history(stages, corpus):
    [rows] = detect(stages, [raw_values(corpus / "changepoints" / "tigerbeetle.json")])
    assert {15, 71} <= set(rows) and not {10, 11} & set(rows)
