/* Choosing the columns that say when a row happened, which series it belongs to, and what was
 * measured. */
#ifndef LIB_ROWS_ROLES_H
#define LIB_ROWS_ROLES_H

#include <perfreport/kit.h>

/* The keys of a table make at most this many series between them. */
enum { MOST_SERIES = 64 };

/* What is known of a column's values before they are delivered. */
typedef struct Traits {
    int64_t distinct; /* the count may stop anywhere above MOST_SERIES */
    bool is_ascending;
} Traits;

/* What a table is about, as indexes of its columns or PR_NOT_FOUND. */
typedef struct Outline {
    size_t x; /* the time, or else a step or a setting that the rest was measured against */
    size_t *measures;
    size_t measure_count;
} Outline;

/* Gives PR_ROLE_TIME to the column called `name` or, if that is NULL, to the likeliest. */
void roles_choose_time(PrColumn *columns, size_t count, const char *name);
/* Gives PR_ROLE_KEY to columns with a few repeated values. */
void roles_choose_keys(PrColumn *columns, const Traits *traits, size_t count, int64_t rows);

/* For columns that have their roles. Release `measures` with free(). */
Outline roles_outline(const PrColumn *columns, const Traits *traits, size_t count);

#endif
