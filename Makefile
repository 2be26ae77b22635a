# make         build build/perfreport and its plugins
# make demo    write the example report into build/demo/
# make test    run the tests            (TESTS=PATH picks some)
# make lint    run the linters          (FILES="a.c b.c" picks some)
# make sanitize  run the tests under ASan and UBSan
# The files in mk/ add the other targets.

VERSION := 0.1.0
BUILD   ?= build
CFLAGS  ?= -O2 -g
# Debian's own Python is the one that sees the python3-* packages.
PYTHON  ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS    ?= $(shell nproc)

LIBRARIES := pangocairo glib-2.0 fontconfig libcjson libpcre2-8 libisal libzstd
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(LIBRARIES)))
LIBRARY_LIBS := $(shell pkg-config --silence-errors --libs $(LIBRARIES)) -lcsv -ldl -lm

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)
LANGUAGE := -std=c17 -D_GNU_SOURCE -pthread -Icore/include -I$(BUILD)/generated
# Plugins see the public header and plugins/ alone.
PLUGIN_FLAGS = $(LANGUAGE) -Iplugins -fPIC -fvisibility=hidden
CORE_FLAGS = $(LANGUAGE) -Icore -I. $(LIBRARY_CFLAGS) -DPERFREPORT_VERSION='"$(VERSION)"'
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

CLI_SOURCES := $(call sources_in,core/cli)
KIT_SOURCES := $(call sources_in,core/kit)
KIT_LIBRARY := $(BUILD)/libperfreport-kit.a
# The core links the kit too, but is its own host.
CORE_SOURCES := $(filter-out $(CLI_SOURCES) core/kit/start.c,$(call sources_in,core render))
CORE_LIBRARY := $(BUILD)/libcore.a
PROGRAM := $(BUILD)/perfreport

# A plugin is a folder with a plugin.c. Its plugin.mk may set NAME_LIBS and NAME_SOURCES.
PLUGIN_NAMES := $(patsubst plugins/%/plugin.c,%,$(wildcard plugins/*/plugin.c))
PLUGINS := $(PLUGIN_NAMES:%=$(BUILD)/plugins/%.so)

# `#include "PATH.inc"` gives the bytes of such a file and a final NUL, as an array's initializer.
EMBEDDED := $(wildcard plugins/*/*.conf) \
	$(addprefix examples/starter/,starter.c starter.plugin.py starter.plugin.sh Makefile \
		report.conf test.sh sample.txt)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean

include $(wildcard plugins/lib/*/library.mk plugins/*/plugin.mk) $(sort $(wildcard mk/*.mk))

GENERATED += $(EMBEDDED:%=$(BUILD)/generated/%.inc)

all: $(PROGRAM) $(PLUGINS)

$(PROGRAM): $(call objects_of,$(CLI_SOURCES)) $(CORE_LIBRARY)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(CORE_LIBRARY): $(call objects_of,$(CORE_SOURCES))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(KIT_LIBRARY): $(call objects_of,$(KIT_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

define plugin_rule
$(BUILD)/plugins/$(1).so: $(call objects_of,$(call sources_in,plugins/$(1)) $($(1)_SOURCES)) \
		$(KIT_LIBRARY)
	@mkdir -p $$(@D)
	$$(LINK) -shared -o $$@ $$^ $$($(1)_LIBS) -lm
	@chmod go-w $$@ $$(@D)
endef
$(foreach name,$(PLUGIN_NAMES),$(eval $(call plugin_rule,$(name))))

$(BUILD)/obj/plugins/%.o: plugins/%.c | $(GENERATED)
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(PLUGIN_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/core/kit/%.o: CORE_FLAGS = $(PLUGIN_FLAGS)

# Tests may reach into plugins.
$(BUILD)/obj/tests/%.o: CORE_FLAGS += -Iplugins

$(BUILD)/obj/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(CORE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	@{ od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
