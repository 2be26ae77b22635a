# What a plugin links to summarise rows of any shape, and their default report.
ROWS_SOURCES := $(call sources_in,plugins/lib/rows)
EMBEDDED += plugins/lib/rows/report.conf
