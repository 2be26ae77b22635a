"""The manual's tables match the program, and its links lead somewhere."""
import re

import pytest

from harness import BUILD, ROOT
from manual_pages import PAGES

PLUGINS = sorted(path.stem for path in BUILD.glob("plugins/*.so"))


def section(page, heading):
    text = (ROOT / "docs" / page).read_text()
    return re.split(r"\n## ", text.split(f"\n## {heading}\n")[1])[0]


def first_column(text):
    return {name for cell in re.findall(r"^\| (`.*?) \|", text, re.M)
            for name in re.findall(r"`([^` ]+)[^`]*`", cell)}


def declared_in(path, table="OPTIONS"):
    rows = re.findall(rf"PrOption \w*{table}\[\] = \{{(.*?)\n\}};", (ROOT / path).read_text(), re.S)
    return set(re.findall(r'\.name = "(\w+)"', "".join(rows)))


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_plugins_options_are_those_documented(perfreport, plugin):
    listing = perfreport.run("plugins", plugin).stdout.split("\nTable ")[0]
    options = {name.replace("-", "_"): " ".join(meaning.split())
               for name, meaning in re.findall(r"^  --([\w-]+)(.*(?:\n {28}.*)*)", listing, re.M)}
    page = f"{plugin}.md" if plugin == "warehouse" else f"plugins/{plugin}.md"
    text = section(page, "Options")
    assert first_column(text) == options.keys()
    for name, default in re.findall(r"^\| `(\w+)` \| `([^`A-Z]+)` \|", text, re.M):
        if "Default: " in options[name]:
            assert options[name].split("Default: ")[1] == default, name


def test_the_commands_options_are_those_documented(perfreport):
    switches = perfreport.run("--help").stdout.split("\nKeys of")[0]
    offered = set(re.findall(r"(?<= )--?[a-zA-Z][\w-]*", "\n".join(
        line[:27] for line in switches.split("Options:")[1].splitlines())))
    assert first_column(section("command.md", "Options")) == offered


@pytest.mark.parametrize("heading, path", [
    ("[report]", "plan/settings.c"), ("[source NAME]", "plan/sources.c"),
    ("Keys of every block that reads rows", "plan/definitions.c"),
    ("[table NAME]", "report/blocks/table.c"), ("[events NAME]", "report/blocks/events.c"),
    ("[chart NAME]", "reduce/spec.c"), ("[tile NAME]", "report/blocks/tile.c"),
    ("[check NAME]", "report/blocks/check.c")])
def test_the_configs_keys_are_those_documented(heading, path):
    assert first_column(section("config.md", heading)) == declared_in(f"core/{path}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
