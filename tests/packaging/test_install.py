"""The main job from `make install` and from the package, as a user without a home or the checkout.

`make test-install` runs these. They build the last commit, not the working tree.
"""
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, pdf_text

NOBODY = 65534
IS_ROOT = os.getuid() == 0


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def files_in(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@pytest.fixture(scope="module")
def built():
    """A folder with what a clone installs and packs. The clone itself is gone."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        clone = folder / "clone"
        run("git", "clone", "--depth=1", ROOT.as_uri(), clone)
        make = ("make", "-C", clone, f"-j{os.cpu_count()}", "CFLAGS=-O0")
        bare = {"PATH": os.environ["PATH"]}
        run(*make, "install", f"PREFIX={folder}/first place", env=bare)
        (folder / "first place").rename(folder / "moved")
        run(*make, "install", f"DESTDIR={folder}/staged", env=bare)
        (folder / "staged-count").write_text(str(len(files_in(folder / "staged/usr/local"))))
        run(*make, "uninstall", f"DESTDIR={folder}/staged", env=bare)
        run(*make, "dist", "deb", env=bare)
        for product in clone.glob("build/perfreport[-_]*"):
            shutil.move(product, folder)
        shutil.rmtree(clone)
        yield folder


@pytest.fixture(params=["install", "package"])
def prefix(request, built):
    if request.param == "install":
        yield built / "moved"
        return
    [package] = built.glob("*.deb")
    if not IS_ROOT or Path("/usr/bin/perfreport").exists():
        run("dpkg-deb", "--extract", package, built / "unpacked")
        yield built / "unpacked/usr"
        return
    # Container images often tell dpkg to leave out documents.
    run("dpkg", "--path-include=/usr/share/*", "--install", package)
    yield Path("/usr")
    run("dpkg", "--purge", "perfreport")


@pytest.fixture
def user(prefix, built):
    """Runs a shell command without privileges or a home, in a folder of its own."""
    folder = Path(tempfile.mkdtemp(dir=built))
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if IS_ROOT else {}
    if IS_ROOT:
        os.chown(folder, NOBODY, NOBODY)

    def run_as_user(command):
        return run("sh", "-c", command, cwd=folder, **identity,
                   env={"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": "/nonexistent"})
    run_as_user.folder = folder
    return run_as_user


def test_the_examples_and_a_site_plugin_run(prefix, user):
    said = user(f"perfreport -q -c {prefix}/share/doc/perfreport/configs/nightly.conf -o .")
    assert said == ""
    assert "GPU" in pdf_text(user.folder / "nightly.pdf")
    assert (user.folder / "nightly.html").exists() and (user.folder / "nightly.png").exists()
    user("perfreport plugin new --language sh script && script/test.sh")
    user("perfreport plugin new site && cd site && make test && "
         "perfreport --plugin-dir . -p site sample.txt")
    assert "Latency by host" in pdf_text(user.folder / "site/sample.pdf")


def test_the_guide_to_plugins_can_be_followed(prefix, user):
    guide = (prefix / "share/doc/perfreport/docs/writing-plugins.md").read_text()
    steps = "".join(re.findall(r"```sh\n(.*?)```", guide, re.S))
    said = user(f'set -e\n{steps}cp -r "$examples/fio" .\nfio/test.sh')
    assert "warning: the plugin" not in said and "error" not in said
    for report, words in [("latency/sample.pdf", "p95 latency of node2"),
                          ("storage.pdf", "p99 latency of checkpoint"),
                          ("nccl.pdf", "450 GB/s was expected")]:
        assert words in " ".join(pdf_text(user.folder / report).split())

    [rule] = re.findall(r"```python\n(.*?)```", guide, re.S)
    with open(user.folder / "latency/latency.plugin.py", "a") as plugin:
        plugin.write(f"{rule}judge('a', [51]); judge('b', [49]); judge('c', [])\n")
    found = user("perfreport -q --plugin-dir latency --dump findings latency/sample.txt")
    assert "a took up to 51 ms" in found and "c logged no" in found and "host=b" not in found


@pytest.mark.parametrize("page, word", [("man1/perfreport.1", "--fail-on"),
                                        ("man5/perfreport.conf.5", "stale_after")])
def test_man_pages_are_typeset_without_complaint(built, page, word):
    path = built / "moved/share/man" / page
    assert run("groff", "-k", "-man", "-ww", "-z", "-Tutf8", path) == ""
    assert word in run("groff", "-k", "-man", "-Tascii", "-P-cbou", path)


def test_uninstall_removes_every_file(built):
    assert int((built / "staged-count").read_text()) == len(files_in(built / "moved"))
    assert files_in(built / "staged") == []


def test_the_package_names_its_libraries(built):
    depends = run("dpkg-deb", "--field", *built.glob("*.deb"), "Depends")
    for library in ("libcairo2", "libpango-1.0-0", "libcsv3", "libexpat1", "libcurl4", "libssl3"):
        assert library in depends


def test_the_tarball_holds_the_commit(built):
    with tarfile.open(*built.glob("*.tar.gz")) as archive:
        packed = {entry.name.split("/", 1)[1] for entry in archive if not entry.isdir()}
    assert packed == set(
        run("git", "-C", ROOT, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    )
