/* Filling a PrError. Each call returns false, so that a failure is one statement. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <perfreport/types.h>

/* Where something was written. `line` counts from 1, and is 0 where there is none. */
typedef struct Place {
    const char *file;
    int64_t line;
} Place;

bool error_set(PrError *error, const char *format, ...) PR_PRINTF(2, 3);
/* "FILE:LINE: message". */
bool error_at(PrError *error, Place place, const char *format, ...) PR_PRINTF(3, 4);
/* "cannot ACTION PATH: " and the text for errno. */
bool error_errno(PrError *error, const char *action, const char *path);
/* Puts "FILE:LINE: " before the message already there, and keeps its kind. */
bool error_locate(PrError *error, Place place);
/* Gives a filled error its kind. */
bool error_mark(PrError *error, PrErrorKind kind);

#endif
