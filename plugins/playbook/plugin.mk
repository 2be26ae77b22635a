playbook_SOURCES = $(WAREHOUSE_SOURCES)
playbook_LIBS = $(WAREHOUSE_LIBS)
EMBEDDED += $(wildcard plugins/playbook/queries/*.sql)
