/* Copies of inputs that can be read only once. Any thread may call. */
#ifndef INPUT_SPOOL_H
#define INPUT_SPOOL_H

#include <perfreport/source.h>

/* Fills `file` with the copy of a pipe, or of standard input if `path` is "-". The first call for
 * a path makes the copy, which has no name in any folder and lasts as long as the process. */
bool spool_find(const char *path, PrFile *file, PrError *error);

/* What to call `path` in a message: the original's name if it is such a copy, else `path`. */
const char *spool_display_name(const char *path);

#endif
