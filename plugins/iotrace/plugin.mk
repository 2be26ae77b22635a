iotrace_LIBS = -lz -lbz2
test_trace_fields_SOURCES = $(addprefix plugins/iotrace/dftracer/,fields.c shapes.c)
