/* Globs. */
#ifndef INPUT_WILDCARD_H
#define INPUT_WILDCARD_H

#include <perfreport/types.h>

bool wildcard_is_in(const char *pattern);

/* The lasting paths that match, in natural order. Release the array with free(). */
const char **wildcard_match(const char *pattern, size_t *count);

#endif
