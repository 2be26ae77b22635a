/* Jobs from GitHub Actions. */
#ifndef GHBALANCE_GITHUB_FETCH_H
#define GHBALANCE_GITHUB_FETCH_H

#include "ghbalance/name_patterns.h"
#include "ghbalance/read/log_rules.h"

/* What could not be had goes into the history's shortfall. It is an error if that is everything,
 * or if the token is refused. */
bool github_fetch(History *history, Names *names, const LogRules *rules, PrError *error);

#endif
