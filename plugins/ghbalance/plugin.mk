ghbalance_LIBS := -lexpat -lz
test_partition_SOURCES := plugins/ghbalance/analyse/partition.c
