/* Saved scrapes. */
#ifndef PROMETHEUS_SCRAPES_H
#define PROMETHEUS_SCRAPES_H

#include "prometheus/series.h"

PrClaim scrapes_probe(const PrHost *host, const PrSample *sample);
bool scrapes_read(Collection *collection, PrError *error);

#endif
