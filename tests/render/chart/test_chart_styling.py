"""A chart's colours, axis label and least range, and announcing files."""
import re

import pytest
from PIL import Image

from harness import pdf_text

DATA = "time,host,load\n2026-03-02,a,1000\n2026-03-03,a,1001\n2026-03-04,a,1000\n"
HEAD = """[source s]
plugin = table
path = data.csv
report = none
[chart c]
from = rows
y = load
"""
RED = (0xC7, 0x3A, 0x32)


@pytest.fixture
def draw(perfreport):
    def draw(keys, *arguments, status=0):
        perfreport.write("data.csv", DATA)
        perfreport.write("a.conf", HEAD + keys)
        return perfreport.run("-c", "a.conf", *arguments, status=status)
    return draw


@pytest.mark.parametrize("keys, is_red", [("", False), ("colors = a: red", True)])
def test_a_value_can_be_given_its_colour(perfreport, draw, keys, is_red):
    draw(f"color = host\nmarkers = yes\n{keys}", "-f", "png", "--png", "c")
    assert (RED in set(Image.open(perfreport.folder / "a.png").convert("RGB").getdata())) == is_red


@pytest.mark.parametrize("keys, cause", [
    ("colors = a: gray", "did you mean 'grey'"), ("colors = red", "such as 'failed: red'"),
    ("y_label = {host}", "columns of its 'split'")])
def test_mistakes_are_located(draw, keys, cause):
    assert re.search(f"a.conf:8: .*{cause}", draw(keys, status=2).stderr)


def test_axis_names_its_split_and_covers_the_least_range(perfreport, draw):
    draw("split = host\ny_label = Load of {host}\nleast_range = 0.5", "-f", "pdf")
    text = pdf_text(perfreport.folder / "a.pdf")
    assert "Load of a" in text and "1,200" in text and "800" in text


def test_files_are_announced(draw):
    result = draw("[report]\nannounce = Saved {path}!", "-f", "md,json", "-o", "out")
    assert result.stdout == "Saved out/a.json!\nSaved out/a.md!\n"
