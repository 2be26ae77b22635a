"""The HTML page, used as a reader would use it."""
import csv
import io
import json
import random
from datetime import datetime, timedelta

import pytest
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from harness import Perfreport

# One worker takes them all, so that one browser is started.
pytestmark = pytest.mark.xdist_group("browser")

MARKUP = "</script><img src=x onerror=alert(1)><!--"
# Clocks in Berlin go from 02:00 to 03:00 on this day, at 01:00 UTC.
START = datetime(2026, 3, 28, 19)
HOURS = 13
CONFIG = f"""
[report]
title    = Runs {MARKUP}
formats  = html
timezone = Europe/Berlin

[source runs]
plugin = table
path   = runs.csv
report = none

[section speed]
title = Speed {MARKUP}

[chart speed]
from       = runs.rows
title      = Speed {MARKUP}
y          = speed, load
color      = host
markers    = yes
hover      = commit
threshold  = 40, limit {MARKUP}
annotation = 2026-03-29T03:00:00Z, upgrade {MARKUP}

[chart lanes]
from  = runs.rows
type  = heatmap
y     = load
color = host

[chart spread]
from = runs.rows
type = histogram
x    = speed

[section rows]
title = Rows

[table listing]
from    = runs.rows
title   = Listing
columns = host, speed, commit
bars    = speed

[check slow]
from    = runs.rows
when    = speed < 11
message = {{host}} was slow at {{commit}}
chart   = listing
"""


def runs():
    for hour in range(HOURS):
        time = (START + timedelta(hours=hour)).isoformat() + "Z"
        yield [time, "alpha", 10.123456789 + hour, hour, f"c{hour:02}"]
        yield [time, MARKUP, 1000.5 + hour, 20 - hour, "=1+1" if hour == 0 else MARKUP]


def write_csv(program, name, header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    program.write(name, text.getvalue())


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    program = Perfreport(tmp_path_factory.mktemp("page"))
    write_csv(program, "runs.csv", ["time", "host", "speed", "load", "commit"], runs())
    program.run("-c", program.write("runs.conf", CONFIG), "--now", "2026-03-30")
    return program.folder / "runs.html"


def select(within, selector):
    return within.find_elements(By.CSS_SELECTOR, selector)


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        ".map((e) => e.textContent)", selector)


def show(browser, path):
    browser.get(path.as_uri())
    WebDriverWait(browser, 60, 0.05).until(lambda _: select(browser, ".dygraph-axis-label"))
    return browser


@pytest.fixture
def page(browser, report):
    return show(browser, report)


def point(page, panel, across, down):
    """Actions that start with the pointer in a panel, at shares of its plot's width and height."""
    surface = select(page, ".surface")[panel]
    labels = select(surface, ".dygraph-axis-label-y")[0].size["width"] + 6
    width, height = surface.size["width"], surface.size["height"]
    x, y = labels + across * (width - labels), down * (height - 20)
    return ActionChains(page, duration=0).move_to_element_with_offset(
        surface, round(x - width / 2), round(y - height / 2))


def axis_labels(page, axis, panel=0):
    return texts(page, f"#block-speed .panel:nth-child({panel + 1}) .dygraph-axis-label-{axis}")


def test_hover_gives_exact_values_and_extra_columns(page):
    point(page, 0, 0.5, 0.95).perform()
    assert texts(page, ".tooltip .place") == ["2026-03-29 03:00:00 Europe/Berlin"]
    assert sorted(texts(page, ".tooltip .value")) == ["1,006.5", "16.123456789"]
    assert texts(page, ".tooltip div.detail") == ["commit: c06"]
    assert len(texts(page, "#block-speed .cursor")) == 2
    ActionChains(page, duration=0).move_to_element(select(page, "h1")[0]).perform()
    assert texts(page, ".tooltip, .cursor") == []


def test_time_axis_follows_the_reports_clock(page):
    labels = axis_labels(page, "x")
    assert labels == ["20:00", "22:00", "Mar 29", "04:00", "06:00", "08:00"]


def test_dragging_zooms_every_panel_and_a_double_click_resets(page):
    whole = axis_labels(page, "x")
    point(page, 0, 0.6, 0.5).click_and_hold().move_by_offset(100, 0).move_by_offset(100, 0) \
        .release().perform()
    zoomed = axis_labels(page, "x")
    assert "05:30" in zoomed and "Mar 29" not in zoomed
    assert axis_labels(page, "x", panel=1) == zoomed
    assert select(page, "#block-speed .reset")[0].is_displayed()
    point(page, 1, 0.5, 0.5).double_click().perform()
    assert axis_labels(page, "x") == axis_labels(page, "x", panel=1) == whole
    assert not select(page, "#block-speed .reset")[0].is_displayed()


def test_legend_hides_a_series_and_the_axis_follows(page):
    assert "1,000" in axis_labels(page, "y")
    toggle, = [one for one in select(page, "#block-speed .toggle") if one.text == MARKUP]
    toggle.click()
    assert toggle.get_attribute("aria-pressed") == "false"
    assert axis_labels(page, "y")[-1] == "40"
    point(page, 0, 0.5, 0.1).perform()
    assert texts(page, ".tooltip .value") == ["16.123456789"]
    toggle.click()
    assert "1,000" in axis_labels(page, "y")


def test_markup_in_data_stays_text(page):
    point(page, 0, 0.5, 0.05).perform()
    assert texts(page, ".tooltip div.detail") == [f"commit: {MARKUP}"]
    assert page.title == f"Runs {MARKUP}"
    for selector in ("h1", "nav a", "figure h3", ".toggle", ".tooltip td", ".table td",
                     "#block-lanes .dygraph-axis-label-y"):
        assert any(MARKUP in text for text in texts(page, selector)), selector
    assert select(page, "img:not([src^='data:'])") == []
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


def listing(page, column):
    return texts(page, f"#block-listing td:nth-child({column})")


def test_tables_sort_by_value(page):
    as_written = listing(page, 2)
    heading = select(page, "#block-listing .sort")[1]
    heading.click()
    assert listing(page, 3)[:HOURS + 1] == [f"c{hour:02}" for hour in range(HOURS)] + ["=1+1"]
    heading.click()
    assert listing(page, 3)[HOURS - 1:HOURS + 1] == ["=1+1", "c12"]
    heading.click()
    assert listing(page, 2) == as_written


def test_filtered_rows_download_safely(page, tmp_path):
    page.execute_cdp_cmd("Browser.setDownloadBehavior",
                         {"behavior": "allow", "downloadPath": str(tmp_path)})
    select(page, "#block-listing input")[0].send_keys("ONERROR 1+1")
    assert texts(page, "#block-listing .count") == [f"1 of {2 * HOURS}"]
    select(page, "#block-listing .download")[0].click()
    saved = tmp_path / "listing.csv"
    WebDriverWait(page, 60, 0.05).until(lambda _: saved.exists() and saved.stat().st_size)
    assert list(csv.reader(saved.read_text("utf-8-sig").splitlines())) == [
        ["host", "speed", "commit"], [MARKUP, "1000.5", "'=1+1"]]


def test_every_inner_link_has_its_target(page):
    links = [link.get_dom_attribute("href") for link in select(page, "a[href^='#']")]
    assert {"#block-listing", "#data-health", "#summary"} <= set(links)
    assert all(len(page.find_elements(By.ID, link[1:])) == 1 for link in links)


def brightness(element):
    picture = Image.open(io.BytesIO(element.screenshot_as_png)).convert("L")
    return sorted(picture.getdata())[picture.width * picture.height // 2]


def test_theme_follows_the_system_until_it_is_switched(page):
    picture = select(page, "#block-spread")[0]
    assert brightness(select(page, "header")[0]) > 240
    page.execute_cdp_cmd("Emulation.setEmulatedMedia",
                         {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    assert brightness(select(page, "header")[0]) < 40 and brightness(picture) < 170
    select(page, ".theme")[0].click()
    assert brightness(select(page, "header")[0]) > 240


def test_a_phone_needs_no_sideways_scrolling(browser, report):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 375, "height": 1400, "deviceScaleFactor": 1, "mobile": True})
    show(browser, report)
    assert browser.execute_script("return document.documentElement.scrollWidth") == 375


def test_without_scripts_there_are_pictures_and_tables(browser, report):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    browser.get(report.as_uri())
    pictures = select(browser, "figure img")
    assert len(pictures) == 3 and select(browser, "canvas, button") == []
    for picture in pictures:
        assert picture.is_displayed() and picture.get_property("naturalWidth") == 1100
        assert len(picture.get_attribute("alt")) > 20
    assert len(select(browser, "#block-listing tbody tr")) == 2 * HOURS


def test_a_folded_series_keeps_its_extremes(browser, perfreport):
    noise = random.Random(1)
    values = [round(noise.uniform(100, 200), 2) for _ in range(20000)]
    values[10000] = 987.65
    write_csv(perfreport, "long.csv", ["time", "power"],
              ([(START + timedelta(seconds=i)).isoformat(), v] for i, v in enumerate(values)))
    perfreport.run("-p", "table", "long.csv", "-f", "html")
    show(browser, perfreport.folder / "long.html")
    data = json.loads(select(browser, "figure script")[0].get_property("text"))
    assert data["panels"][0]["series"][0]["folded"]
    # The spike lifts its bin's mean above all others, so that bin is nearest to the top.
    point(browser, 0, 0.5, 0.05).perform()
    assert texts(browser, ".tooltip td.detail")[0].endswith(" to 987.65")
