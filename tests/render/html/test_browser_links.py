"""Links that keep a view, and links from page one to the evidence."""
from render.html.made_up_pages import MARKUP
from render.html.reading import column, copied, labels, spot


def is_in_view(page, selector):
    box = page.box(selector)
    return 0 <= box["top"] < page.evaluate("innerHeight") - 20


def follow(page, words):
    page.run("() => document.querySelectorAll('details').forEach((e) => (e.open = true))")
    index = next(i for i, text in enumerate(page.texts(".stories > li")) if words in text)
    page.click(".stories > li a", index)


def test_a_copied_link_keeps_the_zoom_and_the_series(page):
    page.drag((spot(page, "speed", 0.6, 0.5), spot(page, "speed", 0.8, 0.5)))
    page.click("#block-speed .toggle", 0)
    seen = labels(page, "speed", "across")
    page.open(copied(page, lambda: page.click("#block-speed .link")), height=600)
    assert is_in_view(page, "#block-speed")
    assert labels(page, "speed", "across") == seen and "05:30" in seen
    assert labels(page, "speed", "left", panel=2) == [MARKUP]


def test_a_tables_link_keeps_its_filter_and_order(page):
    page.click("#block-jobs input")
    page.type("job29")
    page.click("#block-jobs .sort", 0)
    page.click("#block-jobs .sort", 0)
    page.open(copied(page, lambda: page.click("#block-jobs .link")))
    assert column(page, "jobs", 1) == [f"job{job}" for job in (*range(299, 289, -1), 29)]


def test_one_control_resets_everything_from_anywhere(browser, runs_page):
    page = browser.open(f"{runs_page.as_uri()}#block-speed?only=alpha")
    page.drag((spot(page, "level", 0.6, 0.5), spot(page, "level", 0.8, 0.5)))
    page.click("#block-listing .sort", 1)
    page.reveal("footer")
    assert is_in_view(page, ".reset")
    page.click(".reset")
    assert page.texts(".reset, [aria-pressed=false], [aria-sort]") == []
    assert "Mar 29" in labels(page, "level", "across")
    assert page.evaluate("location.hash") == "#block-speed"


def test_a_finding_points_out_its_own_row_or_series(page):
    follow(page, "number 207")
    assert page.texts("tr.pointed td:first-child") == ["job207"]
    assert is_in_view(page, "tr.pointed")
    follow(page, "alpha was slow")
    assert is_in_view(page, "#block-speed")
    assert "series=alpha" in page.evaluate("location.hash")
    assert page.texts("#block-speed .tick.highlighted") == ["alpha"]


def test_a_tile_leads_to_its_chart(page):
    page.click(".tile")
    assert page.texts(".panel.pointed .panel-head") == ["load"]
    assert is_in_view(page, ".panel.pointed")


def test_every_inner_link_has_its_target_and_every_figure_a_link(page):
    assert page.run("""() => [...document.querySelectorAll("a[href^='#']")]
        .filter((a) => !document.getElementById(a.hash.slice(1).split("?")[0])).length""") == 0
    assert len(page.texts("figure .link")) == len(page.texts("figure")) > 15


def test_a_damaged_link_shows_the_whole_chart(browser, runs_page):
    page = browser.open(f"{runs_page.as_uri()}#block-speed?from=9&to=x&only=nobody&low0=5&high0=1")
    assert "Mar 29" in labels(page, "speed", "across") and "1,000" in labels(page, "speed", "left")
