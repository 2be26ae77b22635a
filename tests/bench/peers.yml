# micromamba create --prefix DIR --file tests/bench/peers.yml
channels: [conda-forge]
dependencies: [python=3.11, pandas, plotly=5, python-kaleido=0.2.1, polars, matplotlib, python-duckdb]
