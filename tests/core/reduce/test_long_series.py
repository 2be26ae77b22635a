"""Rows of a long series take a short cut into their bins, which must not show."""
import random

import pytest

CONFIG = """[source s]
plugin = table
path = rows.csv
report = none
[chart load]
from = s.rows
x = time
y = load
"""


def made_up_rows():
    """Three hosts mostly in turn, with some rows out of turn, late, or without a time or value."""
    chance = random.Random(7)
    yield "time,host,load,note\n"
    for row in range(60_000):
        host = "abc"[row % 3] if chance.random() < 0.99 else chance.choice("abc")
        second = row // 3 if chance.random() < 0.99 else chance.randrange(row // 3 + 1)
        time = f"2026-03-02T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"
        load = f"{chance.gauss(10 * 'abc'.index(host), 2):.2f}"
        yield (f"{time if chance.random() < 0.99 else ''},{host},"
               f"{load if chance.random() < 0.99 else ''},\n")


@pytest.mark.parametrize("key", ["color", "facet", "split"])
def test_the_picture_equals_that_of_the_general_path(perfreport, key):
    """Annotations need the general path, and an empty column draws none."""
    perfreport.write("rows.csv", "".join(made_up_rows()))

    def picture(lines):
        perfreport.write("r.conf", f"{CONFIG}{key} = host\n{lines}")
        perfreport.run("-c", "r.conf", "-f", "png")
        return (perfreport.folder / "r.png").read_bytes()

    assert picture("") == picture("annotate = note\n")
