"""The stand-in for kaleido under real plotly 5, 6 and 7, with neither kaleido nor a browser."""
import subprocess
import sys
import zipfile

import pytest

from harness import BUILD, PROGRAM, ROOT, environment, pdf_text
from services.server import INSTALLED

SCRIPT = """
import importlib.metadata, multiprocessing, os, struct
from concurrent.futures import ThreadPoolExecutor
import numpy as np, plotly.graph_objects as go, plotly.io as pio

def size(png):
    return struct.unpack(">II", png[16:24])

def draw(width):
    return size(figure.to_image("png", width=width))

def failure(figure, **options):
    try:
        figure.to_image(**options)
    except ValueError as error:
        return str(error)

assert importlib.metadata.version("kaleido").endswith("+perfreport")
figure = go.Figure(go.Scatter(y=np.arange(5.0)), {"title": "Made up", "height": 300})
for suffix, start in {"png": b"\\x89PNG", "jpg": b"\\xff\\xd8", "webp": b"RIFF", "svg": b"<?xml",
                      "pdf": b"%PDF"}.items():
    figure.write_image(f"f.{suffix}")
    assert open(f"f.{suffix}", "rb").read().startswith(start)
assert size(figure.to_image(scale=2)) == (1400, 600)
if hasattr(pio, "write_images"):
    pio.write_images([figure, figure], ["a.png", "b.pdf"], width=[320, 330])
    assert size(open("a.png", "rb").read())[0] == 320 and os.path.exists("b.pdf")

widths = range(300, 304)
with ThreadPoolExecutor(4) as threads:
    busy = threads.map(draw, widths)
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map(draw, widths) == list(busy) == [(width, 300) for width in widths]

assert "'surface', which is 3D" in failure(go.Figure(go.Surface(z=[[1]])))
os.environ.update(PERFREPORT=os.path.abspath("stuck"), PERFREPORT_EXPORT_TIMEOUT="0.2")
assert "stopped after 0.2 s" in failure(figure)
os.environ["PERFREPORT"] = "missing"
assert "cannot run missing" in failure(figure)
"""


def run_script(version, folder, **variables):
    (folder / "stuck").write_text("#!/bin/sh\nexec /bin/sleep 60\n")
    (folder / "stuck").chmod(0o755)
    result = subprocess.run([INSTALLED / f"plotly-{version}/bin/python", "-c", SCRIPT], cwd=folder,
                            env=environment(folder, variables), capture_output=True, text=True,
                            timeout=100)
    assert result.returncode == 0, result.stderr
    assert "Made up" in pdf_text(folder / "f.pdf")


@pytest.mark.parametrize("version", ["5.24.1", "6.9.0", "7.1.0"])
def test_unchanged_calls(version, tmp_path):
    run_script(version, tmp_path, PYTHONPATH=BUILD / "python", PATH="")


def test_the_wheel_installs(tmp_path):
    wheel = tmp_path / "kaleido-1.0.0+perfreport-py3-none-any.whl"
    subprocess.run([sys.executable, ROOT / "mk/scripts/build-wheel.py", BUILD / "python", wheel],
                   check=True)
    assert "kaleido/py.typed" in zipfile.ZipFile(wheel).namelist()
    subprocess.run([INSTALLED / "plotly-7.1.0/bin/python", "-m", "pip", "install", "--quiet",
                    "--no-index", "--target", tmp_path / "site", wheel], check=True)
    run_script("7.1.0", tmp_path, PYTHONPATH=tmp_path / "site", PATH=PROGRAM.parent)
