# Tests. pytest runs them all: each test_*.c is a cmocka program, and test_*.py runs the command.

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/unit/%,$(wildcard tests/*/test_*.c tests/*/*/test_*.c))
UNIT_SUPPORT := $(BUILD)/libsupport.a
# Each tests/support/plugins/NAME.c is a small plugin that tests load with --plugin-dir.
TEST_PLUGINS := $(patsubst tests/support/plugins/%.c,$(BUILD)/test-plugins/%.so,$(wildcard tests/support/plugins/*.c))
# Tests preload this to make system calls fail.
FAULT_SHIM := $(BUILD)/faults.so
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test test-programs run-tests sanitize

test: test-packages
	@$(MAKE) --no-print-directory -j$(JOBS) test-programs
	@$(MAKE) --no-print-directory run-tests

test-programs: all $(UNIT_TESTS) $(TEST_PLUGINS) $(FAULT_SHIM)

run-tests:
	PERFREPORT_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -n $(JOBS) --dist loadgroup $(or $(TESTS),tests)

# libstdc++ must be loaded from the start, or ASan aborts when DuckDB throws.
sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan CFLAGS='-O1 -g1 $(SANITIZERS)' \
		LDFLAGS='-Wl,--no-as-needed -lstdc++'

$(FAULT_SHIM): tests/support/shims/faults.c
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(if $(findstring -fsanitize,$(CFLAGS)),-DWITHOUT_MALLOC) \
		-O1 -fPIC -shared -o $@ $< -ldl

$(UNIT_SUPPORT): $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) rcsT $@ $^

# test_NAME_SOURCES names plugin sources that a unit test needs, and test_NAME_LIBS libraries.
.SECONDEXPANSION:
$(BUILD)/unit/%: $(BUILD)/obj/tests/%.o $$(call objects_of,$$($$(*F)_SOURCES)) \
		$(UNIT_SUPPORT) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS) $($(*F)_LIBS) -lcmocka

$(BUILD)/test-plugins/%.so: tests/support/plugins/%.c $(wildcard core/include/perfreport/*.h) \
		$(KIT_LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(PLUGIN_FLAGS) $(WARNINGS) -shared -o $@ $< $(KIT_LIBRARY) -lm
	@chmod go-w $@ $(@D)

.PHONY: races coverage

# The tests that use several threads.
races:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' \
		UNIT_TESTS= TESTS=tests/core/cli/test_threads.py

coverage:
	@mk/scripts/install-packages.sh gcovr
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic'
	gcovr --filter 'core/|render/|plugins/' --sort-uncovered $(BUILD)/coverage
