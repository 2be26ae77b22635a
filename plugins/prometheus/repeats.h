/* A range query shows a series' newest sample at every step for five minutes, even if the series
 * has died. The answer to timestamp() for the same steps tells when each sample was taken. */
#ifndef PROMETHEUS_REPEATS_H
#define PROMETHEUS_REPEATS_H

#include "prometheus/requests.h"

/* For a plain selector: removes the points that stand in for a sample which never came. A failure
 * leaves the rest as the server gave it. */
bool repeats_remove(const Answered *answered, PrError *error);

#endif
