/* Times that a file stores as text or as numbers since 1970. Without them, a table that has no
 * other time would count whole in every period. */
#ifndef PARQUET_WRITTEN_TIMES_H
#define PARQUET_WRITTEN_TIMES_H

#include <perfreport/kit.h>

/* Appends a SELECT of the least and the greatest value in a column that could be a time, as text.
 */
void written_times_select_range(PrBuffer *sql, const char *column, bool is_text);
/* Whether a column with that range holds times. Either end may be NULL. */
bool written_times_fit(const char *least, const char *greatest);
/* Returns how many of the values are not null, but no times either. */
int64_t written_times_read(PrType type, const PrValue *values, size_t count, const PrZone *zone,
                           PrValue *times);

#endif
