ghbalance_LIBS := -lexpat
test_partition_SOURCES := plugins/ghbalance/analyse/partition.c
