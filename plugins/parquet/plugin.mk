parquet_SOURCES = $(DUCKDB_SOURCES) $(wildcard plugins/table/summary_*.c) \
	$(addprefix plugins/table/,heading.c profile.c roles.c rows.c series.c units.c)
parquet_LIBS = -ldl
