/* The events of `go test -json`. */
#ifndef GHBALANCE_READ_GO_TEST_H
#define GHBALANCE_READ_GO_TEST_H

#include "ghbalance/read/results.h"

typedef struct GoTest GoTest;

/* The tests and packages that have begun. A test that hangs or crashes gets no event for its end.
 * Start from zeros. */
typedef struct GoTests {
    PrDict *names; /* numbered as `items` */
    GoTest *items;
} GoTests;

/* Takes a line whose event begins, pauses or ends a test, or says that time has run out. */
void go_tests_take_event(GoTests *tests, Results *results, PrText line, int64_t line_number);
/* At the end of the log: a package that is still running has not passed. */
void go_tests_finish(GoTests *tests, Results *results, int64_t line_number);
void go_tests_release(GoTests *tests);

/* Within one run of a package, a test comes again only because of -count. A retry runs the package
 * again. Results of other kinds stay as they are. */
void go_tests_tell_retries(Results *results);

#endif
