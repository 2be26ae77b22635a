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


def made_up_rows(hosts, usual):
    """Hosts in turn, but for some rows that are out of turn, late, or without a time or value."""
    chance = random.Random(7)
    yield "time,host,load,note\n"
    for row in range(60_000):
        host = row % hosts if chance.random() < usual else chance.randrange(hosts)
        second = row // hosts if chance.random() < usual else chance.randrange(row // hosts + 1)
        time = f"2026-03-02T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"
        load = f"{chance.gauss(10 * host, 2):.2f}"
        yield (f"{time if chance.random() < usual else ''},h{host},"
               f"{load if chance.random() < usual else ''},\n")


@pytest.mark.parametrize("key, hosts, usual", [("color", 3, 0.99), ("facet", 3, 0.99),
                                               ("split", 3, 0.99), ("color", 5, 0.999),
                                               ("color", 8, 0.999)])
def test_the_picture_equals_that_of_the_general_path(perfreport, key, hosts, usual):
    """Annotations need the general path, and an empty column draws none."""
    perfreport.write("rows.csv", "".join(made_up_rows(hosts, usual)))

    def picture(lines):
        perfreport.write("r.conf", f"{CONFIG}{key} = host\n{lines}")
        perfreport.run("-c", "r.conf", "-f", "png", "--now", "2026-03-03T00:00:00Z")
        return (perfreport.folder / "r.png").read_bytes()

    assert picture("") == picture("annotate = note\n")
