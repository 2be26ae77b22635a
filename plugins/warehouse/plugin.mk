warehouse_SOURCES = $(WAREHOUSE_SOURCES)
warehouse_LIBS = $(WAREHOUSE_LIBS)
EMBEDDED += $(wildcard plugins/warehouse/publication/*.sql)
