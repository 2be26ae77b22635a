"""The code keeps to the folders of docs/architecture.md."""
import re

import pytest

from harness import BUILD, ROOT

FOLDERS = re.findall(r"^\| `((?:core|render)/\w+)` \|", (ROOT / "docs/architecture.md").read_text(),
                     re.M)
PLUGINS = sorted(f"plugins/{path.parent.name}" for path in ROOT.glob("plugins/*/plugin.c"))


def sources(folder):
    return [(path, path.read_text()) for path in (ROOT / folder).rglob("*.[ch]")]


def allowed(folder):
    if folder.startswith("plugins"):
        return [folder, "plugins/lib"]
    above = FOLDERS[:FOLDERS.index(folder) + 1]
    if folder.startswith("render"):
        ground = FOLDERS[:FOLDERS.index("core/document") + 1]
        return ground + [name for name in above if name.startswith("render")]
    return [name for name in above if folder == "core/cli" or name.startswith("core")]


def test_every_folder_is_listed():
    assert set(FOLDERS) == {
        f"{top}/{path.name}" for top in ("core", "render") for path in (ROOT / top).iterdir()
    }
    assert {f"plugins/{path.name}" for path in (ROOT / "plugins").iterdir()} == {
        *PLUGINS, "plugins/lib"}


@pytest.mark.parametrize("folder", [*FOLDERS, *PLUGINS, "plugins/lib"])
def test_includes_follow_the_table(folder):
    for path, text in sources(folder):
        for name in re.findall(r'#include "(.*\.[ch])"', text):
            bases = [path.parent, ROOT / ("plugins" if "plugins" in folder else "core"), ROOT]
            [target, *_] = [(base / name).resolve() for base in bases if (base / name).exists()]
            assert any(target.is_relative_to(ROOT / own) for own in allowed(folder)), (path, name)


def test_bundled_plugins_reach_the_host_through_the_kit():
    for path, text in sources("plugins"):
        assert not re.search(r"\b(pr_)?host->\w+->", text), path


def test_only_render_knows_cairo_and_the_core_names_no_plugin():
    names = [f'"{path.stem}"' for path in BUILD.glob("plugins/*.so")
             if path.stem not in ("table", "compare")]  # a section's name, and a stage's
    assert len(names) >= 5
    for path, text in sources("core") + sources("plugins"):
        assert not re.search(r"#include <(cairo|pango)", text), path
    for path, text in sources("core") + sources("render"):
        assert not any(name in text for name in names), path
