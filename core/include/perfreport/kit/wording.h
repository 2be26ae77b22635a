/* Counts and lists in sentences. Results are interned, and any thread may call. Part of
 * <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_WORDING_H
#define PERFREPORT_KIT_WORDING_H

#include "../plugin.h"

/* "s" unless `count` is 1. */
const char *pr_plural(int64_t count);
/* "1 file", "2,048 processes", "3 queries". `noun` is singular and regular. */
const char *pr_counted(int64_t count, const char *noun);
/* "a", "a and b", "a, b and c"; past `most` items, "a, b and 5 more". */
const char *pr_listed(const char *const *items, size_t count, size_t most);

#endif
