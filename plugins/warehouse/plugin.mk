# What another plugin links to query a warehouse (query/session.h).
WAREHOUSE_SOURCES = $(DUCKDB_SOURCES) $(call sources_in,$(addprefix plugins/warehouse/,contract query store trino)) \
	$(addprefix plugins/warehouse/,context.c json_text.c warehouse.c curate/schema.c)
WAREHOUSE_LIBS := -lyaml -lexpat -ldl

warehouse_SOURCES = $(DUCKDB_SOURCES)
warehouse_LIBS := $(WAREHOUSE_LIBS)
EMBEDDED += plugins/warehouse/contract/default.yaml \
	$(wildcard plugins/warehouse/curate/*.sql plugins/warehouse/queries/*.sql)
