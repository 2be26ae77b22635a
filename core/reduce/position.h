/* Places on an axis as a config writes them: "80", "2GiB", "2026-03-02 14:00". */
#ifndef REDUCE_POSITION_H
#define REDUCE_POSITION_H

#include "base/memory.h"
#include "config/options.h"
#include "document/chart.h"

typedef struct Quantity {
    double number;
    const char *unit; /* NULL for a bare number */
} Quantity;

bool quantity_parse(PrText text, Quantity *quantity);
/* The option in `unit`. NaN if it is unset, or in a unit of another kind. */
double option_in_unit(const Options *options, const char *key, const char *unit);

/* Whether every line of `key` starts with a place on an axis of this kind. */
bool rules_check(const Options *options, const char *key, const Axis *axis, const PrZone *zone,
                 PrError *error);
/* Appends the lines of `key` whose place is on `axis`. */
void rules_place(const Options *options, const char *key, const Axis *axis, const PrZone *zone,
                 PrArena *arena, Rule **rules, size_t *count);

#endif
