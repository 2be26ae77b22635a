parquet_SOURCES = $(DUCKDB_SOURCES) $(ROWS_SOURCES)
parquet_LIBS = -ldl
