"""A PNG for each Plotly figure, with kaleido: figures_kaleido.py FIGURE.json..."""
import json
import sys
from pathlib import Path

import plotly.io as pio

pio.kaleido.scope.mathjax = None
for path in map(Path, sys.argv[1:]):
    pio.write_image(json.loads(path.read_text()), f"kaleido-{path.stem}.png", validate=False)
