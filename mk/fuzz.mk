# make fuzz                      each libFuzzer target for five minutes; with -j, several at once
# make fuzz-csv SECONDS=60       one of them
# A failing input lands in build/fuzz/found/TARGET. Once mended, keep it in tests/fuzz/cases/TARGET.

FUZZ_TARGETS += config stages blocks events
FUZZ_TARGETS += csv scalars
FUZZ_TARGETS += plotly
FUZZ_TARGETS += table
FUZZ_TARGETS += gpustats log_outlines
FUZZ_TARGETS += hfbench
FUZZ_TARGETS += ghbalance
FUZZ_TARGETS += trace_lines iotrace-darshan iotrace-dftracer
FUZZ_TARGETS += prometheus promql
FUZZ_TARGETS += slurm
FUZZ_TARGETS += contract warehouse_run
FUZZ_TARGETS += history
FUZZ_TARGETS += protocol command
SECONDS ?= 300
FUZZ := $(abspath $(BUILD))/fuzz
FUZZ_OBJECTS = $(call objects_of,$(filter-out %/replay.c,$(wildcard tests/fuzz/*.c)) \
	plugins/gpustats/read/log_outline.c $(test_trace_fields_SOURCES) $(call sources_in,core/cli/run) \
	$(addprefix plugins/prometheus/,promql.c exposition.c known_metrics.c))
FUZZ_LINK = $(LINK) -o $@ $^ $(LIBRARY_LIBS) -lcmocka

.PHONY: fuzz fuzz-program

test-programs: $(BUILD)/fuzz-replay

$(BUILD)/fuzz-replay: $(BUILD)/obj/tests/fuzz/replay.o $(FUZZ_OBJECTS) $(BUILD)/libsupport.a $(CORE_LIBRARY)
	@$(FUZZ_LINK)

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(BUILD)/libsupport.a $(CORE_LIBRARY)
	@$(FUZZ_LINK) -fsanitize=fuzzer

fuzz-program:
	@mk/scripts/install-packages.sh clang libclang-rt-dev
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)' $(BUILD)/fuzz/fuzzer \
		$(PLUGIN_NAMES:%=$(BUILD)/fuzz/plugins/%.so)

$(FUZZ)/seeds:
	@$(MAKE) --no-print-directory test TESTS='tests/core tests/plugins --basetemp=$(FUZZ)-leftovers'
	$(PYTHON) tests/fuzz/seeds.py $@ $(FUZZ)-leftovers
	rm -rf $(FUZZ)-leftovers

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

# Interned text is never freed, so a search for leaks after each input would take most of the time.
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-program | $(FUZZ)/seeds
	@mkdir -p $(FUZZ)/found/$* $(FUZZ)/seeds/$*
	cd $(FUZZ)/found/$* && FUZZ_TARGET=$* CMOCKA_TEST_ABORT=1 \
		LSAN_OPTIONS=suppressions=$(CURDIR)/tests/support/leaks.supp \
		$(FUZZ)/fuzzer -detect_leaks=0 -rss_limit_mb=4096 -timeout=10 -max_len=16384 \
		-max_total_time=$(SECONDS) $(FUZZ)/seeds/$* > ../$*.log 2>&1 || { tail -n 40 ../$*.log; exit 1; }
