/* The events of `go test -json`. */
#ifndef GHBALANCE_READ_GO_TEST_H
#define GHBALANCE_READ_GO_TEST_H

#include "ghbalance/read/results.h"

/* Takes a line that ends with a pass, fail or skip event. */
void go_test_take_event(Results *results, PrText line, int64_t line_number);

#endif
