/* Queries to a Prometheus server's HTTP API. */
#ifndef PROMETHEUS_SERVER_H
#define PROMETHEUS_SERVER_H

#include "prometheus/series.h"

/* Runs each `query` of the source over the report's period and the one before it. */
bool server_read(Collection *collection, PrError *error);

#endif
