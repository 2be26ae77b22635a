# Linters. A file passes clang-tidy once per change: the stamps in $(BUILD)/tidy remember it.

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1) 2>/dev/null))
# The frozen header stays as it was released.
FILES ?= $(filter-out tests/abi/%,$(call tracked,'*.c' '*.h'))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES)))
# Tests need no types. The programs among them do.
PYTHON_SOURCES = $(call tracked,'*.py' ':!tests') $(call tracked,'tests/bench/*.py') tests/fuzz/seeds.py \
	tests/support/made_up_cluster.py
# A shallow search keeps the analyser's time per file under a second.
ANALYZER_LIMIT := -Xclang -analyzer-config -Xclang max-nodes=8000

.PHONY: lint lint-c lint-scripts tidy format

lint: lint-c lint-scripts

lint-c:
	@clang-format --dry-run --Werror $(FILES)
	@$(MAKE) --no-print-directory -k -j$(JOBS) tidy

lint-scripts:
	$(PYTHON) -m flake8 --config tests/lint/flake8.ini $(call tracked,'*.py')
	MYPYPATH=tests/bench:python $(PYTHON) -m mypy --explicit-package-bases --strict --ignore-missing-imports \
		--cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
	shellcheck $(call tracked,'*.sh' .ci/run)

format:
	@clang-format -i $(FILES)

.SECONDEXPANSION:
tidy: $$(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: %.c .clang-tidy | $$(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(CORE_FLAGS) -Iplugins $(TIDY_FLAGS) $(ANALYZER_LIMIT) \
		> $@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

# The examples include their default report, which their own Makefiles make.
$(patsubst %.c,$(BUILD)/tidy/%.ok,$(wildcard examples/*/*.c)): $(BUILD)/generated/report.inc

$(BUILD)/generated/report.inc:
	@mkdir -p $(@D)
	@echo '""' > $@
