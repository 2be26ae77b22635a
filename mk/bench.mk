# make bench                     time each workload and check its totals
# make bench ONLY='week gpu-*'   only these; those at ten times the size (*-x10) run only so
# PERFREPORT_PEERS=DIR           also time the Python peers, from tests/bench/peers.yml installed there

BENCH_PACKAGES := time gnuplot-nox poppler-utils
BENCH_DIR ?= $(BUILD)/bench

.PHONY: bench bench-packages

bench-packages:
	@mk/scripts/install-packages.sh $(BUILD_PACKAGES) $(BENCH_PACKAGES)

bench: bench-packages
	@$(MAKE) --no-print-directory -j$(JOBS) all duckdb
	@$(PYTHON) -B tests/bench/run.py $(PROGRAM) $(BENCH_DIR) $(foreach name,$(ONLY),'$(name)')
