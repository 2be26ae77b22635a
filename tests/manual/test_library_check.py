"""The build says which libraries are too old, before it compiles anything."""
import os
import subprocess

from harness import ROOT


def test_a_library_that_is_too_old_is_named(tmp_path):
    (tmp_path / "libcjson.pc").write_text("Name: cJSON\nDescription: made up\nVersion: 1.7.9\n")
    result = subprocess.run(["make", f"BUILD={tmp_path}/build", "all"], cwd=ROOT, text=True,
                            env={"PATH": os.environ["PATH"], "PKG_CONFIG_PATH": str(tmp_path)},
                            capture_output=True)
    assert result.returncode != 0 and not list(tmp_path.rglob("*.o"))
    assert "libcjson 1.7.9 is too old: perfreport needs 1.7.13 or later" in result.stderr


def test_every_missing_library_is_named():
    result = subprocess.run([ROOT / "mk/scripts/check-libraries.sh", "absent-a=1", "cairo=1",
                             "absent-b=2"], text=True, capture_output=True)
    assert result.returncode == 1 and "cairo" not in result.stderr
    assert "absent-a is missing" in result.stderr and "absent-b is missing" in result.stderr
