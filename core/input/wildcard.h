/* Globs. */
#ifndef INPUT_WILDCARD_H
#define INPUT_WILDCARD_H

#include <perfreport/types.h>

bool wildcard_is_in(const char *pattern);

/* The lasting paths that match, in natural order. Release the array with free(). */
const char **wildcard_match(const char *pattern, size_t *count);

/* Takes over what wildcard_match gave, to give it once more without looking. A source's glob is
 * matched to find its plugin, and a moment later to read it. */
void wildcard_keep(const char *pattern, const char **paths, size_t count);
/* Call after anything that may have written files. */
void wildcard_forget(void);

#endif
