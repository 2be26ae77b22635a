# make duckdb              fetch the pinned DuckDB library, for Parquet and SQL
# make duckdb DUCKDB=DIR   use the libduckdb.so in DIR instead
# Plugins load it when first needed, from duckdb/ in their own folder, so nothing is rebuilt.

# A plugin that uses DuckDB adds these to its NAME_SOURCES, and -ldl to its NAME_LIBS.
DUCKDB_SOURCES := $(wildcard plugins/lib/duckdb/*.c)

# The sanitizer and coverage builds lie inside the plain one, and share its copy.
DUCKDB_FETCHED := $(if $(filter asan tsan coverage,$(notdir $(BUILD))),$(dir $(BUILD)),$(BUILD)/)duckdb
DUCKDB_FOLDER := $(or $(DUCKDB),$(DUCKDB_FETCHED))

.PHONY: duckdb duckdb-declarations

duckdb:
ifdef DUCKDB
	@test -f '$(DUCKDB)/libduckdb.so' || { echo 'There is no libduckdb.so in $(DUCKDB)' >&2; exit 1; }
else
	@mk/scripts/fetch-duckdb.sh $(DUCKDB_FETCHED)
endif
	@mkdir -p $(BUILD)/plugins
	@ln -sfn $(if $(DUCKDB),"$$(realpath '$(DUCKDB)')",-r $(DUCKDB_FETCHED)) $(BUILD)/plugins/duckdb

ifdef DUCKDB
all: duckdb
endif

# The wrapper declares the calls it makes. Where DuckDB's header is at hand, the two must agree.
duckdb-declarations: duckdb
	@test ! -f '$(DUCKDB_FOLDER)/duckdb.h' || $(CC) $(PLUGIN_FLAGS) -Werror -fsyntax-only \
		-DCHECK_AGAINST_DUCKDB_HEADER -isystem '$(DUCKDB_FOLDER)' $(DUCKDB_SOURCES)

test-programs: duckdb-declarations
