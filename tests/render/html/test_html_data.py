"""What a page carries for its script: the detail of long series, and whole tables."""
import json
import random
import re
import string

import pytest

from render.html.made_up_pages import DIP, JOBS, LOG_CONFIG, LOG_ROWS, START, log_use

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def unpack(column):
    """As render/html/numbers.h describes."""
    if isinstance(column, list):
        return column
    words = re.findall(f"[{re.escape(DIGITS[32:])}]*.", column["packed"])
    tokens = iter([sum(DIGITS.index(c) % 32 << 5 * i for i, c in enumerate(w)) for w in words])
    values, level, last = [], 0, None
    for token in tokens:
        last, count = (last, next(tokens)) if token == 1 else (token, 1)
        for _ in range(count):
            level += 0 if last == 0 else (last - 2) // 2 if last % 2 == 0 else -(last - 1) // 2
            values.append(level / 10 ** column["decimals"] if last else None)
    return values


def details_of(page):
    scripts = re.findall(r'<script type="application/json">(.*?)</script>', page.read_text())
    return json.loads(scripts[1]) if len(scripts) > 1 else None


def check_tiling(detail, values, origin=0):
    """Every row is a sample or in one true summary. Returns the places of the samples."""
    measure = detail["measures"][0]
    xs, firsts, lasts = ([round(x - origin) for x in unpack(detail[key])]
                         for key in ("x", "from", "to"))
    assert unpack(measure["y"]) == [values[x] for x in xs]
    covered = list(xs)
    for first, last, low, mean, high in zip(
            firsts, lasts, *(unpack(measure[key]) for key in ("low", "mean", "high"))):
        rows = values[first:last + 1]
        assert (low, mean, high) == pytest.approx((min(rows), sum(rows) / len(rows), max(rows)),
                                                  abs=0.06)
        covered += range(first, last + 1)
    assert sorted(covered) == list(range(len(values)))
    return set(xs)


def write_series(perfreport, rows):
    perfreport.write("log.csv", "step,use\n" + "".join(f"{x},{y}\n" for x, y in rows))
    config = LOG_CONFIG[:LOG_CONFIG.index("y     =")] + "x = step\ny = use\n"
    perfreport.run("-c", perfreport.write("log.conf", config))
    return perfreport.folder / "log.html"


def test_a_dip_keeps_its_samples_and_quiet_hours_do_not(log_page):
    samples = check_tiling(details_of(log_page)[5], log_use(5), START.timestamp())
    assert set(DIP) <= samples and len(samples) < LOG_ROWS / 10


def test_a_modest_log_keeps_every_sample_even_from_files_out_of_order(perfreport):
    values = log_use(0)[:9000]
    rows = list(enumerate(values))
    detail, = details_of(write_series(perfreport, rows[5000:] + rows[:5000]))
    assert len(check_tiling(detail, values)) == len(values)


def test_rows_in_no_order_have_only_their_bins(perfreport):
    rows = list(enumerate(log_use(0)[:9000]))
    random.Random(1).shuffle(rows)
    assert details_of(write_series(perfreport, rows)) is None


def test_past_the_budget_a_rare_event_outlasts_regular_ones(perfreport):
    noise = random.Random(2)
    values = [noise.random() + (0 if step % 320 < 20 else 90) for step in range(1_400_000)]
    values[1_000_100] = 5000.5
    page = write_series(perfreport, enumerate(values))
    assert page.stat().st_size < 3e6
    detail, = details_of(page)
    assert 5000.5 in unpack(detail["measures"][0]["y"])


def rows_in(page, block):
    return re.search(f'id="block-{block}".*?</table>', page.read_text(), re.DOTALL)[0]


def test_a_table_is_carried_whole_with_the_rows_of_findings_on_show(runs_page):
    shown, carried = (re.findall(r"<td>job(\d+)<", part)
                      for part in rows_in(runs_page, "jobs").split("<template>"))
    assert list(map(int, shown)) == [*range(10), *range(200, 214)]
    assert sorted(map(int, shown + carried)) == list(range(JOBS))


def test_a_table_is_carried_up_to_its_limit(perfreport):
    perfreport.write("log.csv", "step\n" + "".join(f"{step}\n" for step in range(12000)))
    config = LOG_CONFIG[:LOG_CONFIG.index("[chart")] + "[table all]\nfrom = log.rows\n"
    perfreport.run("-c", perfreport.write("log.conf", config))
    table = rows_in(perfreport.folder / "log.html", "all")
    assert 'data-rows="12000"' in table and table.count("<td") == 10000
