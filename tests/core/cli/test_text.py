"""Awkward labels go from every plugin into every output, and stay text."""
import csv
import io
import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import pdf_text
from parquet_files import needs_duckdb, write_parquet
from trace_files import call, trace_text

LABELS = ["<script>alert(1)</script>", '"><img src=x onerror=a>', "=SUM(A1)", "@cmd|'/c a'",
          "\x1b]0;title\x07\x1b[31m", "../../escaped", "bad\ufffdbyte", "שלום \u202eabc",
          "[a](javascript:b) `c` **d**", "${HOME} %s%n {x}", "'); DROP TABLE a; --"]
STEPS = [(label, step) for label in LABELS for step in range(3)]
# For each source: its plugin's table, the column with the label, and a number.
COLUMNS = {"table": ("rows", "label", "value"), "parquet": ("rows", "label", "value"),
           "gpustats": ("gpus", "model", "samples"), "hfbench": ("records", "model_id", "value"),
           "ghbalance": ("attempts", "test", "elapsed"), "iotrace": ("files", "file", "ops"),
           "prometheus": ("samples", "pod_uid", "value"), "warehouse": ("rows", "label", "value")}
OPTIONS = {"warehouse": "sql = FROM files"}
BLOCKS = """
[source {0}]
plugin = {0}
path = {0}.input
{4}
[table {0}_labels]
from = {0}.{1}
title = Labels
select = label: {2}, number: {3}
[table {0}_counts]
from = {0}_labels
aggregate = count: count() by label
publish = yes
show = no
[chart {0}_bars]
from = {0}_labels
type = bar
title = Of {{label}}
x = label
y = number
color = label
split = label
[check {0}_seen]
from = {0}_labels
subject = {{label}}
message = Saw {{label}}
url = {{label}}
"""


def csv_text(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def write_inputs(perfreport):
    def stamp(step):
        return f"2026-03-02T08:00:0{step}Z"

    texts = {
        "table": csv_text(["time", "label", "value", LABELS[0]],
                          [(stamp(step), label, step, 1) for label, step in STEPS]),
        "gpustats": csv_text(["timestamp", "uuid", "name", "utilization.gpu [%]"],
                             [(stamp(step), label, label, step) for label, step in STEPS]),
        "hfbench": "".join(json.dumps(
            {"model_id": label, "gpu_type": label, "commit_sha": label, "timestamp": stamp(step),
             "latency": 10 ** step, "success": True}, ensure_ascii=False) + "\n"
            for label, step in STEPS),
        "ghbalance": csv_text(["run", "job", "test", "elapsed", "estimate", "url"],
                              [(step, label, label, 500, 5, label) for label, step in STEPS]),
        "iotrace": trace_text(call("read", step, 0.9, file=label, host=label, ret=1)
                              for label, step in STEPS),
        "prometheus": "".join('load{{pod_uid="{}"}} 1 177243840{}000\n'.format(
            label.replace('"', '\\"'), step) for label, step in STEPS),
    }
    for plugin, text in texts.items():
        perfreport.write(f"{plugin}.input", text)
    values = ", ".join("('" + label.replace("'", "''") + "', 1)"
                       for label in LABELS)
    for plugin in "parquet", "warehouse":
        write_parquet(perfreport.folder / f"{plugin}.input",
                      f"FROM (VALUES {values}) t(label, value)")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def assert_inert(page):
    assert LABELS[0] in page.text and LABELS[1] in page.text
    for name, value in page.attributes:
        assert not name.startswith("on") and (name, value) != ("src", "x")
        assert name != "href" or re.match("#|https?:|data:", value), value


@needs_duckdb
def test_labels_stay_text(perfreport):
    write_inputs(perfreport)
    perfreport.write("r.conf", "".join(BLOCKS.format(plugin, *columns, OPTIONS.get(plugin, ""))
                                       for plugin, columns in COLUMNS.items()))
    before = set(perfreport.folder.iterdir())
    result = perfreport.run(
        "-c",
        "r.conf",
        "-v",
        "-o",
        "out/deep",
        "--now",
        "2026-03-03",
        "-f",
        "pdf,html,png,svg,md,json,csv,prom",
        "--png",
        "charts",
        "--width",
        "400",
    )
    out = perfreport.folder / "out/deep"

    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", result.stdout + result.stderr)
    assert {path.name for path in set(perfreport.folder.iterdir()) - before} <= {"out", ".cache"}
    assert list(out.parent.iterdir()) == [out]
    for path in (out / "r").iterdir():
        assert path.is_file() and not re.search(r"^[.-]|[\x00-\x20<>\"'$`|;]", path.name)

    markup = (out / "r.html").read_text()
    assert_inert(Page(markup))
    assert LABELS[0] not in markup
    rendered = Page(subprocess.check_output(["cmark-gfm", "--unsafe", "-e", "table", out / "r.md"],
                                            text=True))
    assert_inert(rendered)
    assert "script" not in rendered.tags and LABELS[8] in rendered.text

    subprocess.run(["qpdf", "--check", out / "r.pdf"], check=True, capture_output=True)
    assert (
        LABELS[0] in pdf_text(out / "r.pdf") and b"/URI (java" not in (out / "r.pdf").read_bytes()
    )
    for path in out.rglob("*.svg"):
        assert not any("script" in node.tag for node in ElementTree.parse(path).iter())

    for line in (out / "r.prom").read_text().splitlines():
        assert re.fullmatch(r'# .*|\w+(\{(\w+="([^"\\]|\\.)*",?)*\})? \S+', line), line
    assert LABELS[0] in (out / "r.prom").read_text()

    report = json.dumps(json.loads((out / "r.json").read_text()))
    assert all(json.dumps(label)[1:-1] in report for label in LABELS)
    for plugin in COLUMNS:
        cells = {
            row["label"]
            for row in csv.DictReader((out / f"r/{plugin}_labels.csv").open(encoding="utf-8-sig"))
        }
        assert {LABELS[0], "'" + LABELS[2]} <= cells, plugin
        assert "bad\ufffdbyte" in cells, plugin
    for path in out.rglob("*.csv"):
        assert not any(re.match("[=@]", cell) for row in csv.reader(path.open()) for cell in row)
