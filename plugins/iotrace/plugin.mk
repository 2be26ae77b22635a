iotrace_LIBS = -lz -lbz2
test_trace_fields_SOURCES = plugins/iotrace/dftracer/fields.c
