"""Charts give their values, and stay true when the reader looks closely."""
from datetime import timedelta

import pytest

from render.html.made_up_pages import DIP, LOG_GPUS, MARKUP, START, log_use
from render.html.reading import canvas, copied, focus, labels, spot, tooltip

SIX_OCLOCK = ["2026-03-29 03:00:00 Europe/Berlin"]


def test_hover_gives_values_and_marks_what_it_rounds(page):
    page.hover(spot(page, "speed", 0.47, 0.95))
    assert tooltip(page) == [SIX_OCLOCK, ["alpha", "≈16.12346"], [MARKUP, "1,006.5"],
                             ["commit: c06"]]
    assert len(page.texts("#block-speed .cursor")) == 3
    page.hover((5, 300))
    assert page.texts(".tooltip, .cursor") == []


def test_time_axis_follows_the_reports_clock(page):
    assert labels(page, "speed", "across")[:5] == ["20:00", "22:00", "Mar 29", "04:00", "06:00"]


def test_dragging_zooms_every_panel_and_a_double_click_resets(page):
    whole = labels(page, "speed", "across")
    page.drag((spot(page, "speed", 0.6, 0.5), spot(page, "speed", 0.8, 0.5)))
    zoomed = labels(page, "speed", "across")
    assert "05:30" in zoomed and "Mar 29" not in zoomed
    assert labels(page, "speed", "across", panel=1) == zoomed
    page.press(spot(page, "speed", 0.5, 0.5, panel=1), times=2)
    assert labels(page, "speed", "across") == whole
    assert page.texts(".reset, .tooltip") == []


def test_dragging_down_zooms_values_but_never_lanes(page):
    page.drag((spot(page, "speed", 0.5, 0.5), spot(page, "speed", 0.5, 0.9)))
    assert "1,000" not in labels(page, "speed", "left") and "400" in labels(page, "speed", "left")
    for block, panel in (("lanes", 0), ("speed", 2)):
        page.hover((5, 300))
        before = canvas(page, block, panel)
        page.drag((spot(page, block, 0.5, 0.1, panel), spot(page, block, 0.5, 0.6, panel)))
        page.hover((5, 300))
        assert labels(page, block, "left", panel) == ["alpha", MARKUP]
        assert canvas(page, block, panel).tobytes() == before.tobytes()


def test_a_level_line_has_its_own_name(page):
    page.hover(spot(page, "level", 0.5, 0.5))
    assert tooltip(page) == [SIX_OCLOCK, ["alpha", "6"], ["alpha: usual", "5"]]


# Alpha's load is 0, 1, ... 12.
QUARTILES = [["Upper whisker", "12"], ["Upper quartile", "9"], ["Median", "6"],
             ["Lower quartile", "3"], ["Lower whisker", "0"]]
VALUES = {
    "bars": ((0.25, 0.8), [["alpha"], ["78"]]),
    "lying": ((0.2, 0.75), [[MARKUP], ["20"]]),
    "spread": ((0.85, 0.5), [["load 8 to 12"], ["Count", "5"]]),
    "boxes": ((0.5, 0.5), [["alpha"], ["6", "median"], *QUARTILES]),
    "violins": ((0.5, 0.5), [["alpha"], ["6", "median"], *QUARTILES]),
    "shares": ((0.5, 0.5), [["load 6"], ["Share at or below", "≈53.84615%"]]),
    "cloud": ((0.5, 0.5), [["load 6"], ["5"]]),
    "errors": ((0.5, 0.5), [SIX_OCLOCK, ["6", "1 to 11"]]),
    "mixed": ((0.47, 0.9), [["2026-03-29 03:00:00 to 04:00:00 Europe/Berlin"], ["load", "6"],
                            ["usual", "5"]]),
    "lanes": ((0.5, 0.8), [["2026-03-29 03:00:00 to 04:00:00 Europe/Berlin"], [MARKUP, "14"]]),
}


def test_every_kind_of_chart_gives_its_values(page):
    found = {}
    for block, (place, _) in VALUES.items():
        page.hover(spot(page, block, *place))
        found[block] = tooltip(page)
    assert found == {block: expected for block, (_, expected) in VALUES.items()}


def test_a_stack_gives_its_total(page):
    page.hover(spot(page, "piled", 0.47, 0.9))
    assert tooltip(page)[1:] == [["alpha", "6"], [MARKUP, "14"], ["Total", "20"]]


def test_a_statistic_in_a_title_is_not_passed_off_as_that_of_a_zoomed_view(page):
    def titles():
        return page.texts("#block-summed .panel-head, #block-paired .toggle")
    assert titles() == ["Load (mean 6)", "Load (max 12)", "Usual"]
    for block in ("summed", "paired"):
        page.drag((spot(page, block, 0.3, 0.5), spot(page, block, 0.6, 0.5)))
    assert titles() == ["Load (mean 6 overall)", "Load (max 12 overall)", "Usual"]
    page.click(".reset")
    assert titles() == ["Load (mean 6)", "Load (max 12)", "Usual"]


def test_a_legend_explains_its_bold_names(page):
    assert page.texts("#block-speed .toggle.highlighted") == ["alpha"]
    assert page.texts("#block-speed .legend .note") == ["A name in bold has a finding"]
    assert page.texts("#block-level .legend .note") == []


def test_a_tooltip_is_pinned_copied_and_closed(page):
    page.press(spot(page, "level", 0.5, 0.5))
    page.hover(spot(page, "level", 0.1, 0.5))
    assert tooltip(page)[0] == SIX_OCLOCK
    assert copied(page, lambda: page.click(".tooltip .copy")) == \
        f"{SIX_OCLOCK[0]}\nalpha\t6\nalpha: usual\t5"
    page.type("Escape")
    assert page.texts(".pinned") == []


def test_a_series_shown_alone_is_alone_in_every_panel(page):
    page.click("#block-speed .toggle", 1)
    assert labels(page, "speed", "left")[-1] == "40"
    page.click(".reset")
    assert "1,000" in labels(page, "speed", "left")
    page.click("#block-speed .toggle", 0, times=2)
    assert labels(page, "speed", "left", panel=2) == ["alpha"]
    page.hover(spot(page, "speed", 0.47, 0.1, panel=1))
    assert tooltip(page)[1:] == [["alpha", "6"], ["commit: c06"]]


def test_markup_in_data_stays_text(page):
    page.hover(spot(page, "speed", 0.47, 0.05))
    assert tooltip(page)[-1] == [f"commit: {MARKUP}"]
    assert page.evaluate("document.title") == f"Runs {MARKUP}"
    for selector in ("h1", "nav a", "figure h3", ".toggle", ".tooltip td", ".table td", ".tick"):
        assert any(MARKUP in text for text in page.texts(selector)), selector
    assert page.texts("img:not([src^='data:'])") == []
    assert page.evaluate("performance.getEntriesByType('resource')"
                         ".filter((e) => !e.name.startsWith('data:')).length") == 0


@pytest.fixture
def log(browser, log_page):
    """Opens the long log between two of its seconds."""
    def show(first, last, more=""):
        return browser.open(f"{log_page.as_uri()}#block-log?from={START.timestamp() + first}"
                            f"&to={START.timestamp() + last}{more}")
    return show


def clock(second):
    return f"{START + timedelta(seconds=second):%Y-%m-%d %H:%M:%S} UTC"


def test_zooming_into_a_dip_reaches_the_samples(log):
    page = log(DIP[0] - 10, DIP[0] + 70)
    for second in (DIP[0] - 1, DIP[0], DIP[-1], DIP[-1] + 1):
        page.hover(spot(page, "log", (second - DIP[0] + 10) / 80,
                        0.95 if second in DIP else 0.1))
        assert tooltip(page) == [[clock(second)], *([f"g{gpu}", str(log_use(gpu)[second])]
                                                    for gpu in range(LOG_GPUS))]


def is_ink(pixel):
    return max(pixel) - min(pixel) > 60


def test_a_dip_is_drawn_where_and_as_deep_as_it_is(log):
    for first, last in ((DIP[0] - 60, DIP[0] + 120), (-400, 40400)):
        page = log(first, last, "&only=g0&low0=0&high0=100")
        corner = page.reveal("#block-log .surface")
        left, right = (spot(page, "log", (second - first) / (last - first), 0)[0] - corner["x"]
                       for second in (DIP[0], DIP[-1]))
        picture = canvas(page, "log")
        rows = range(6 + round(0.93 * (picture.height - 26)), picture.height - 20)
        low = [x for x in range(picture.width)
               if any(is_ink(picture.getpixel((x, y))) for y in rows)]
        assert low[0] == pytest.approx(left, abs=3) and low[-1] == pytest.approx(right, abs=3)


def test_far_inside_a_bin_the_tooltip_says_what_it_sums_up(log):
    page = log(20010, 20011, "&only=g3")
    page.hover(spot(page, "log", 0.5, 0.5))
    (place,), (name, mean, detail) = tooltip(page)
    first, last = (int(h) * 3600 + int(m) * 60 + int(s) + (24 - START.hour) * 3600
                   for h, m, s in (time.split(":") for time in place.split()[1:4:2]))
    values = log_use(3)[first:last + 1]
    assert first <= 20010 < last
    assert (name, detail) == ("g3", f"mean; from {min(values)} to {max(values)}")
    assert mean[0] == "≈" and float(mean[1:]) == pytest.approx(sum(values) / len(values), abs=0.01)


def test_a_steady_value_is_exact_and_envelopes_are_one_grey(browser, log_page):
    page = browser.open(log_page.as_uri())
    focus(page, "log", panel=1)
    page.type("End")
    assert tooltip(page)[1] == ["g0", "71,768 MiB (70.1 GiB)"]
    page.open(f"{log_page.as_uri()}#block-log?low0=78&high0=84")
    picture = canvas(page, "log")
    row = [picture.getpixel((x, 40)) for x in range(200, 700)]
    assert len(set(row)) == 1 and not is_ink(row[0]) and 200 < row[0][0] < 250
