"""With many series, those that stand out are named, and the rest are drawn as one crowd."""
import random

import pytest

from harness import pdf_text

CONFIG = "[source]\nplugin = table\npath = a.csv\nreport = none\n[chart]\nfrom = rows\n" \
         "x = step\ny = {y}\ncolor = host\n"


def chart_text(perfreport, hosts, steps, y):
    """Host 7 runs far below the others, and is the only one that is ever hot."""
    chance = random.Random(1)
    perfreport.write("a.csv", "step,host,load,hot\n" + "".join(
        f"{step},host{host:03},{chance.gauss(10 if host == 7 else 90, 1):.2f},"
        f"{'true' if host == 7 and step % 2 else 'false'}\n"
        for step in range(steps) for host in range(hosts)))
    perfreport.write("a.conf", CONFIG.format(y=y))
    perfreport.run("-c", "a.conf", "-f", "pdf")
    return pdf_text(perfreport.folder / "a.pdf")


@pytest.mark.parametrize("y", ["load", "load, hot"])
@pytest.mark.parametrize("hosts, steps", [(40, 20), (200, 400)])
def test_only_the_outlier_is_named(perfreport, hosts, steps, y):
    words = chart_text(perfreport, hosts, steps, y).split()
    assert {word for word in words if word.startswith("host0")} == {"host007"}
    assert f"{hosts - 1} others" in " ".join(words)
