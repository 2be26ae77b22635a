"""The page by keyboard, on a phone, on paper and without scripts."""
import io
import re

import pytest
from PIL import Image

from harness import ROOT, pdf_text
from render.html.made_up_pages import CHARTS, HOURS, WIDE_COLUMNS
from render.html.reading import copied, focus, labels, spot, tooltip

AXE = ROOT / "tests" / "lint" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 390, "height": 800}


def test_a_chart_is_read_and_zoomed_by_keys(page):
    page.reveal("#block-speed")
    page.run("() => [...document.querySelectorAll('#block-speed .toggle')].pop().focus()")
    page.type("Tab", "Right", "Right", "Right")
    assert tooltip(page)[:2] == [["2026-03-28 22:00:00 Europe/Berlin"], ["alpha", "≈12.12346"]]
    assert "alpha\t≈12.12346" in page.evaluate("document.querySelector('[aria-live]').textContent")
    page.type("Down")
    assert page.texts(".nearest .value") == ["1,002.5"]
    assert "1,002.5" in copied(page, lambda: page.type("c"))
    page.type("++")
    assert "22:30" in labels(page, "speed", "across")
    page.type("End")
    assert "07:30" in labels(page, "speed", "across")
    page.type("0")
    assert page.texts(".reset") == []
    focus(page, "lying")
    page.type("Down")
    assert tooltip(page) == [["alpha"], ["12"]]


def violations(page):
    page.evaluate(AXE.read_text() + ";0")
    return page.run("""async () => (await axe.run({preload: false, resultTypes: ["violations"],
        rules: {"target-size": {enabled: true}}, exclude: [["#block-wide tr:nth-child(n+4)"]]}))
        .violations.map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary])""")


def brightness(page):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("L")
    return picture.getpixel((picture.width // 2, 70))


def test_both_themes_pass_an_accessibility_check_and_the_choice_is_remembered(browser, runs_page):
    page = browser.open(f"{runs_page.as_uri()}#block-jobs?row=11")
    page.press(spot(page, "speed", 0.5, 0.5))
    assert violations(page) == []
    try:
        page.click(".theme")
        page.open(runs_page.as_uri(), **PHONE)
        assert brightness(page) < 40
        assert violations(page) == []
    finally:
        page.run("() => localStorage.clear()")
    assert brightness(page.open(runs_page.as_uri())) > 240


def test_on_a_phone_nothing_is_cut_off_and_targets_fit_a_finger(browser, runs_page):
    page = browser.open(runs_page.as_uri(), **PHONE)
    page.press(spot(page, "speed", 0.9, 0.5), kind="touch")
    assert len(page.texts(".pinned")) == 1
    assert page.run("""() => [...document.querySelectorAll("body *:not(.tick)")].filter((e) =>
        e.checkVisibility() && (e.getBoundingClientRect().right > 390 || e.getBoundingClientRect()
        .left < -20)).map((e) => e.outerHTML.slice(0, 80))""") == []
    assert page.run("""() => [...document.querySelectorAll("a:not(.tile a),button,input,summary")]
        .filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44)
        .map((e) => e.outerHTML)""") == []


def test_fingers_zoom_a_chart_and_then_pan_it(browser, runs_page):
    page = browser.open(runs_page.as_uri(), **PHONE)
    at = {share: spot(page, "level", share, 0.5) for share in (0.1, 0.4, 0.6, 0.9)}
    page.drag((at[0.4], at[0.1]), (at[0.6], at[0.9]), kind="touch")
    assert labels(page, "level", "across") == ["01:00", "03:00", "04:00"]
    page.drag((at[0.9], at[0.1]), kind="touch")
    assert labels(page, "level", "across") == ["04:00", "05:00", "06:00", "07:00"]


def test_paper_has_every_finding_and_column_and_says_what_is_filtered(browser, runs_page, tmp_path):
    page = browser.open(f"{runs_page.as_uri()}#block-jobs?filter=job29")
    assert page.texts("details:not([open]) summary")
    (tmp_path / "page.pdf").write_bytes(page.print())
    text = pdf_text(tmp_path / "page.pdf")
    summary = text[:text.index("Listing")]
    assert all(f"number {job} struck" in summary for job in range(200, 214))
    assert re.search(r"Filtered by “job29”. 11 of 300 rows", text)
    sheets = [sheet for sheet in text.split("\f") if re.search(r"\b14[01],[01]\d\d\b", sheet)]
    assert len(sheets) > 1 and all(WIDE_COLUMNS[-1] in sheet for sheet in sheets)
    assert re.search(r"job119 +" + " +".join(f"{10 * i},119" for i in range(1, 15)), text)


@pytest.fixture
def scriptless_page(runs_page, tmp_path):
    path = tmp_path / "runs.html"
    path.write_text(re.sub(r"<script>.*</script>", "", runs_page.read_text(), flags=re.DOTALL))
    return path


def test_without_scripts_there_are_pictures_and_tables(browser, scriptless_page):
    page = browser.open(scriptless_page.as_uri())
    pictures = page.run("() => [...document.querySelectorAll('figure img')].map((e) => "
                        "e.checkVisibility() && e.naturalWidth === 1100 && e.alt.length > 20)")
    assert pictures == [True] * len(CHARTS) and page.texts("canvas, button") == []
    assert len(page.texts("#block-listing tbody tr")) == 2 * HOURS
