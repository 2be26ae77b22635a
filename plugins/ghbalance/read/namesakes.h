/* Keeps apart tests that share a name, by their project, suite or file. */
#ifndef GHBALANCE_READ_NAMESAKES_H
#define GHBALANCE_READ_NAMESAKES_H

#include "ghbalance/jobs.h"

/* Puts before each such name the origins that differ: "Login::opens" and "Search::opens". Other
 * names stay as the test runner knows them. Jobs must have their suites, and attempts their tests.
 */
void namesakes_qualify(History *history);

#endif
