"""plugin new, plugin check, and what is said when a plugin cannot be loaded."""
import shutil
import subprocess

import pytest

from harness import BUILD, PROGRAM, ROOT, environment, pdf_text

LOCAL = ("--plugin-dir", "mine")


def make(folder, *arguments):
    result = subprocess.run(["make", *arguments], cwd=folder, env=environment(folder),
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def build(perfreport):
    """Builds a new plugin called mine, after replacing text in one of its files."""
    def build_changed(name="mine.c", old="", new=""):
        perfreport.run("plugin", "new", "mine")
        path = perfreport.folder / "mine" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        make(path.parent, "CFLAGS=-O0")
        return path.parent
    return build_changed


def test_a_new_plugin_passes_its_test_and_gives_a_chart(perfreport, build):
    assert make(build(), "test").endswith("passed\n")
    perfreport.run(*LOCAL, "-p", "mine", "mine/sample.txt")
    assert "Latency by host" in pdf_text(perfreport.folder / "sample.pdf")


def test_the_guides_plugin_works(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    flags = "CFLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"
    assert make(tmp_path / "examples/nccl", "test", flags, f"PERFREPORT={PROGRAM}").endswith(
        "passed\n"
    )


@pytest.mark.parametrize("name", ["../up", "Upper", "", "table"])
def test_unfit_names_are_refused(perfreport, name):
    perfreport.run("plugin", "new", name, status=2)
    assert list(perfreport.folder.iterdir()) == []


def test_an_existing_folder_is_left_alone(perfreport):
    kept = perfreport.write("mine/mine.c", "my work")
    assert "exists" in perfreport.run("plugin", "new", "mine", status=1).stderr
    assert kept.read_text() == "my work"


@pytest.mark.parametrize("name, old, new, advice", [
    ("mine.c", '.fallback = "1"', '.fallback = "one"', "its default is refused"),
    ("mine.c", '.name = "factor"', '.name = "path"', "rename it"),
    ("mine.c", "return pr_text_starts(sample",
     "if (sample->head.size == 1) { __builtin_abort(); } return pr_text_starts(sample",
     "on the first 1 bytes of mine/sample.txt"),
    ("mine.c", "return pr_each_line(",
     "const PrFile *files; size_t count; pr_files(source, PR_FILES_ALL, &files, &count, error);"
     "if (files[0].size < 28) { __builtin_abort(); } return pr_each_line(",
     "crashed with signal 6"),
    ("report.conf", "color = host", "color = hots", "default report of mine:"),
])
def test_check_says_what_to_fix(perfreport, build, name, old, new, advice):
    build(name, old, new)
    result = perfreport.run("plugin", "check", "mine/mine.so", "mine/sample.txt", status=1)
    assert advice in result.stderr


@pytest.mark.parametrize("plugin", sorted(BUILD.glob("plugins/*.so")), ids=lambda path: path.stem)
def test_bundled_plugins_pass_the_check(perfreport, plugin):
    assert "passed" in perfreport.run("plugin", "check", plugin).stderr


@pytest.mark.parametrize("name, old, new, reason", [
    ("mine.c", "PR_PLUGIN_HEAD", ".abi = 7", "built for ABI 7"),
    ("mine.c", "PrPlugin perfreport_plugin", "PrPlugin other", "perfreport_plugin"),
    ("mine.c", "pr_kit_start(host);", "(void)host; extern int absent(void); absent();",
     "undefined symbol: absent"),
    ("mine.c", '.name = "mine"', '.name = "yours"', "they must agree"),
    ("report.conf", "[tile latency]", "[tyle latency]", "did you mean 'tile'"),
    ("report.conf", "from  = samples", "from = sample", "did you mean"),
    ("report.conf", "[tile latency]", "[report]\ntheme = pink\n[tile latency]", "pink"),
])
def test_a_broken_plugin_fails_its_source_alone(perfreport, build, name, old, new, reason):
    build(name, old, new)
    perfreport.write("good.csv", "a,b\n1,2\n")
    perfreport.write("r.conf", "[source a]\nplugin = table\npath = good.csv\n"
                               "[source b]\nplugin = mine\npath = mine/sample.txt\n")
    assert reason in perfreport.run("-c", "r.conf", "-f", "json", *LOCAL, status=3).stderr


def test_a_missing_library_is_named(perfreport, build):
    folder = build()
    subprocess.run(["cc", "-shared", "-o", "libgone.so", "-x", "c", "/dev/null"], cwd=folder,
                   check=True)
    make(folder, "-B", "LDFLAGS=-L. -Wl,--no-as-needed -lgone")
    (folder / "libgone.so").unlink()
    assert "libgone.so" in perfreport.run("plugins", "mine", *LOCAL, status=1).stderr


@pytest.mark.parametrize("target", ["mine/mine.so", "mine"])
def test_what_everyone_can_write_is_refused(perfreport, build, target):
    build()
    (perfreport.folder / target).chmod(0o777)
    result = perfreport.run("-p", "mine", "mine/sample.txt", *LOCAL, status=1)
    assert f"{target} is world-writable" in result.stderr


def test_of_two_plugins_with_one_name_the_first_is_used(perfreport, build):
    shutil.copytree(build(), perfreport.folder / "copy")
    result = perfreport.run("plugins", "mine", *LOCAL, env={"PERFREPORT_PLUGIN_PATH": "copy"})
    assert "mine/mine.so is used, and hides copy/mine.so" in result.stderr


def test_the_working_folder_is_not_searched(perfreport, build):
    shutil.copy(build() / "mine.so", perfreport.folder)
    perfreport.run("plugins", "mine", env={"PERFREPORT_PLUGIN_PATH": ":"}, status=2)
