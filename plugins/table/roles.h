/* Choosing the columns that say when a row happened and which series it belongs to. */
#ifndef TABLE_ROLES_H
#define TABLE_ROLES_H

#include <perfreport/plugin.h>

/* The keys of a table make at most this many series between them. */
enum { MOST_SERIES = 64 };

/* Whether the number of distinct values in this column bears on its role. */
bool role_may_be_key(const PrHost *host, const PrColumn *column);

/* Gives PR_ROLE_TIME to the column called `time_name` or, if that is NULL, the likeliest; and
 * PR_ROLE_KEY to columns with a few repeated values. `distinct` has a count per column, which
 * may stop anywhere above MOST_SERIES. */
void roles_assign(const PrHost *host, PrColumn *columns, size_t count, const int64_t *distinct,
                  int64_t rows, const char *time_name);

#endif
