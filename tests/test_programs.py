"""Runs each cmocka program."""
import subprocess

import pytest

from harness import BUILD, ROOT, TIMEOUT_S, environment

NAMES = sorted(str(path.relative_to(ROOT / "tests").with_suffix(""))
               for path in (ROOT / "tests").rglob("test_*.c"))


@pytest.mark.parametrize("name", NAMES)
def test_program(name, tmp_path):
    result = subprocess.run([BUILD / "unit" / name], cwd=tmp_path, env=environment(tmp_path),
                            capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[       OK ]" in result.stdout
