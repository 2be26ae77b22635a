/* DCGM's markers for "no reading" are huge numbers, which a server takes into its sums and means.
 * The result need not look wrong: used / (used + free) comes to a half. */
#ifndef PROMETHEUS_MARKERS_H
#define PROMETHEUS_MARKERS_H

#include "prometheus/requests.h"

/* For an expression: if the server shows that it read a marker, asks again without the markers. A
 * point that then has no value is missing. A failure leaves the answer as the server gave it. */
bool markers_remove(const Answered *answered, PrError *error);

#endif
