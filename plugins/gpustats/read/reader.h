/* Reading the logs into the cluster's tallies, and into the tables that have a row a sample. */
#ifndef GPUSTATS_READ_READER_H
#define GPUSTATS_READ_READER_H

#include "gpustats/analyse/cluster.h"
#include "gpustats/tables/samples.h"

bool read_logs(Cluster *cluster, Logs *logs, SampleTables *tables, PrError *error);

#endif
