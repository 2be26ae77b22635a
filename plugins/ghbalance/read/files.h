/* Jobs from files: logs, JUnit reports, zip archives of either, and tables of timings. */
#ifndef GHBALANCE_READ_FILES_H
#define GHBALANCE_READ_FILES_H

#include "ghbalance/name_patterns.h"
#include "ghbalance/read/log_rules.h"

PrClaim files_probe(const PrHost *host, const PrSample *sample);
/* Reads everything under the source's paths. */
bool files_read(History *history, Names *names, const LogRules *rules, PrError *error);

#endif
