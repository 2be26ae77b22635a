# What another plugin links to query a warehouse (query/session.h).
WAREHOUSE_SOURCES = $(DUCKDB_SOURCES) $(filter-out %/plugin.c plugins/warehouse/commands/%, \
	$(call sources_in,plugins/warehouse))
WAREHOUSE_LIBS := -lyaml -lexpat -ldl

warehouse_SOURCES = $(DUCKDB_SOURCES)
warehouse_LIBS := $(WAREHOUSE_LIBS)
EMBEDDED += plugins/warehouse/contract/default.yaml \
	$(wildcard plugins/warehouse/curate/*.sql plugins/warehouse/queries/*.sql)
