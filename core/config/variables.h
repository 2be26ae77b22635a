/* ${NAME}, ${NAME:-default} and ${NAME:START:LENGTH}. */
#ifndef CONFIG_VARIABLES_H
#define CONFIG_VARIABLES_H

#include <perfreport/types.h>

/* Where a name is looked up before the environment. `find` gives NULL for an unknown one. */
typedef struct Variables {
    const void *context;
    const char *(*find)(const void *context, const char *name);
} Variables;

/* Appends `text` with its variables replaced. What a variable holds is not expanded again.
 * `variables` may be NULL. */
bool variables_expand(const Variables *variables, PrText text, PrBuffer *expanded, PrError *error);
/* The same for the one "${...}" at the start of *text, which it removes. */
bool variables_take(const Variables *variables, PrText *text, PrBuffer *expanded, PrError *error);

#endif
