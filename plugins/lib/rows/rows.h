/* The tables made from a file's rows: `rows` itself, and its summaries. */
#ifndef LIB_ROWS_ROWS_H
#define LIB_ROWS_ROWS_H

#include "lib/rows/roles.h"

/* What the summaries read, for the plugin's list of options. */
// clang-format off
#define ROWS_OPTIONS \
    {.name = "min_change_percent", .type = PR_OPTION_NUMBER, .fallback = "5", .min = 0, .max = 1e6, \
     .help = "The smallest step or creep that the default report points out."}, \
    {.name = "accept", .type = PR_OPTION_LINES, \
     .help = "A time or step up to which changes are intended; after a comma, a pattern for the column."}
// clang-format on

extern const PrTableSpec ROWS_TABLES[];

typedef struct Rows Rows;

/* Both arrays are borrowed until rows_close. */
Rows *rows_open(PrSource *source, const PrColumn *columns, const Traits *traits, size_t count);
/* values[column][row], with interned text. False if the host wants no more. */
bool rows_add(Rows *rows, const PrValue *const *values, size_t row_count);
/* Finishes the summaries. Accepts NULL. */
void rows_close(Rows *rows);

/* If this call of `read` is a review, makes the summaries of the host's rows and returns true. */
bool rows_review(PrSource *source);

#endif
