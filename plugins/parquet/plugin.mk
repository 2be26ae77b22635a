parquet_SOURCES = $(DUCKDB_SOURCES) $(patsubst %,plugins/table/%.c,heading profile roles rows units)
parquet_LIBS = -ldl
