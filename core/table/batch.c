#include "table/batch.h"

static const PrValue NULL_REALS[BATCH_ROWS] = {[0 ... BATCH_ROWS - 1] = {.real = (double)NAN}};
static const PrValue NULL_INTS[BATCH_ROWS] = {[0 ... BATCH_ROWS - 1] = {.integer = PR_NULL_INT}};
static const PrValue NULL_TEXTS[BATCH_ROWS];

const PrValue *batch_nulls(PrType type)
{
    if (type == PR_REAL) {
        return NULL_REALS;
    }
    return type == PR_TEXT ? NULL_TEXTS : NULL_INTS;
}
