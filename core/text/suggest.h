/* "Did you mean": offer every valid name, then ask for the hint. */
#ifndef TEXT_SUGGEST_H
#define TEXT_SUGGEST_H

#include <stddef.h>

enum { SUGGEST_LISTED = 12 };

/* Start from {.typed = WORD}. Names are borrowed. */
typedef struct Suggestion {
    const char *typed;
    const char *nearest;
    size_t distance;
    const char *listed[SUGGEST_LISTED];
    size_t count;
} Suggestion;

void suggest_offer(Suggestion *suggestion, const char *name);

/* "; did you mean 'x'?", else "; expected a, b or c" if there are few, else "". Interned. */
const char *suggest_hint(const Suggestion *suggestion);

#endif
