/* Reads one JUnit XML report, which may arrive in pieces of any size. */
#ifndef GHBALANCE_READ_JUNIT_H
#define GHBALANCE_READ_JUNIT_H

#include "ghbalance/read/results.h"

typedef struct JunitReader JunitReader;

bool junit_recognises(PrText head);

/* `place` names the report in messages, and is borrowed. */
JunitReader *junit_open(const PrZone *zone, const char *place);
bool junit_feed(JunitReader *reader, PrText bytes, PrError *error);
/* The caller releases the results. */
bool junit_finish(JunitReader *reader, Results *results, PrError *error);
/* Accepts NULL. */
void junit_close(JunitReader *reader);

#endif
