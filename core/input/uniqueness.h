/* Whether a text could have been written twice, by two hosts or two runs. */
#ifndef INPUT_UNIQUENESS_H
#define INPUT_UNIQUENESS_H

#include <perfreport/types.h>

/* True if it holds what two writers would not agree on: times of day that have fractions of a
 * second or follow no schedule. Other numbers prove nothing, however many: a deterministic job
 * writes them again. */
bool text_is_unique(PrText text);

#endif
