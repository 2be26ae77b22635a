/* Whether a text could have been written twice, by two hosts or two runs. */
#ifndef INPUT_UNIQUENESS_H
#define INPUT_UNIQUENESS_H

#include <perfreport/types.h>

/* True if it holds what two writers would not agree on: times of day that have fractions of a
 * second or come at uneven steps, or numbers that change from line to line in dozens of ways. An
 * inventory, and the log of an idle host that is polled on a schedule, have none of these. */
bool text_is_unique(PrText text);

#endif
