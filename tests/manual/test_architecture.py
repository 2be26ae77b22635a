"""The code keeps to the folders of docs/architecture.md."""
import re

from harness import BUILD, ROOT

ROWS = re.findall(r"^\| `((?:core|render)/\w+|plugins)` \|.*\|(.*)\|$",
                  (ROOT / "docs/architecture.md").read_text(), re.M)
ALLOWED = {folder: re.findall("`(.*?)`", cell) for folder, cell in ROWS}


def sources(folder):
    return [(path, path.read_text()) for path in (ROOT / folder).rglob("*.[ch]")]


def test_every_folder_is_listed_after_those_it_includes():
    present = {
        f"{top}/{path.name}" for top in ("core", "render") for path in (ROOT / top).iterdir()
    }
    assert ALLOWED.keys() == present | {"plugins"}
    for place, allowed in enumerate(ALLOWED.values()):
        assert set(allowed) <= set(list(ALLOWED)[:place])


def test_includes_follow_the_table():
    for folder, allowed in ALLOWED.items():
        for path, text in sources(folder):
            for name in re.findall(r'#include "(.*)\.h"', text):
                bases = [path.parent, ROOT / ("plugins" if folder == "plugins" else "core"), ROOT]
                [target, *_] = [
                    base / f"{name}.h" for base in bases if (base / f"{name}.h").exists()
                ]
                assert any(target.is_relative_to(ROOT / own) for own in [folder, *allowed]), path


def test_only_render_knows_cairo_and_the_core_names_no_plugin():
    names = [f'"{path.stem}"' for path in BUILD.glob("plugins/*.so") if path.stem != "table"]
    assert len(names) >= 5
    for path, text in sources("core") + sources("plugins"):
        assert not re.search(r"#include <(cairo|pango)", text), path
    for path, text in sources("core") + sources("render"):
        assert not any(name in text for name in names), path
