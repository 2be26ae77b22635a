# What a plugin links to fill or query a warehouse.
WAREHOUSE_SOURCES = $(DUCKDB_SOURCES) $(call sources_in,plugins/lib/warehouse)
WAREHOUSE_LIBS := -lyaml -lexpat -ldl
EMBEDDED += plugins/lib/warehouse/contract/default.yaml $(wildcard plugins/lib/warehouse/*/*.sql) \
	$(wildcard plugins/lib/warehouse/iceberg/*.avsc)
