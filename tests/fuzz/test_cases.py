"""cases/TARGET/ holds the inputs on which that fuzz target once failed, named for the fault."""
import subprocess

import pytest

from harness import BUILD, ROOT, environment


@pytest.mark.parametrize("case", sorted((ROOT / "tests/fuzz/cases").glob("*/*")),
                         ids=lambda case: f"{case.parent.name}-{case.name}")
def test_a_kept_case(case, tmp_path):
    result = subprocess.run(
        [BUILD / "fuzz-replay", case],
        cwd=tmp_path,
        capture_output=True,
        env=environment(tmp_path, {"FUZZ_TARGET": case.parent.name}),
        timeout=60,
    )
    assert result.returncode == 0 and b"replayed" in result.stdout, result.stderr
