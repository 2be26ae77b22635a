"""Which charts a PDF draws."""
import re

from harness import pdf_text
from plugins.hfbench.bench_records import NOW, noisy, series
from plugins.hfbench.test_hfbench_branches import write


def test_a_pdf_draws_changes_first_and_few_others(perfreport):
    records = [item for name in "abcdef"
               for item in series(noisy((20, 40)), model_id=name, memory=9)]
    path = write(perfreport, records + series(noisy((20, 30), (23, 10)), model_id="z"))
    perfreport.run(path, *NOW, "-f", "pdf,html,svg")
    text = pdf_text(perfreport.folder / "b.pdf")
    assert re.findall(r"(\w) \| H100 \| (\w+)", text) == [(name, "latency") for name in "zabcde"]
    assert "7 charts with no lasting change" in text
    assert "f | H100 | memory" in (perfreport.folder / "b.html").read_text()
    assert len(list((perfreport.folder / "b").glob("history*.svg"))) == 13
