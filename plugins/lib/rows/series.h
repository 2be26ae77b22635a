/* Telling which series a row belongs to, by the values of some key columns. */
#ifndef LIB_ROWS_SERIES_H
#define LIB_ROWS_SERIES_H

#include "lib/rows/summary.h"

/* Last words of columns' names. A series goes on across a change of a circumstance, however few
 * values that has. */
#define CIRCUMSTANCE_WORDS "driver version image kernel cuda firmware commit sha revision"
#define HOST_WORDS "host hostname node nodename"

bool column_ends_in(const PrColumn *column, const char *words);
size_t series_key_count(const Subject *subject);
/* The row's keys as a list in the source's arena, with room for one more. A host is a "node". */
PrEntity *series_entities(const Subject *subject, const PrValue *const *values, size_t row);

typedef struct SeriesIndex SeriesIndex;

/* By the one column `key` or, if that is PR_NOT_FOUND, by every PR_ROLE_KEY column. Without keys
 * there is one series, whose name is NULL. */
SeriesIndex *series_create(const Subject *subject, size_t key);
void series_destroy(SeriesIndex *index); /* accepts NULL */

/* Series are numbered from 0 in order of first sight. */
size_t series_of_row(SeriesIndex *index, const PrValue *const *values, size_t row);
size_t series_count(const SeriesIndex *index);
/* Interned. */
const char *series_name(const SeriesIndex *index, size_t series);

#endif
