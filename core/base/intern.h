/* The process's one pool of text. Interned text is valid UTF-8, lasts until exit, and is equal
 * exactly when the pointers are. Any thread may call. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include <perfreport/types.h>

const char *intern(PrText text) __attribute__((returns_nonnull));
/* NULL stays NULL. */
const char *intern_string(const char *text);
const char *intern_format(const char *format, ...) PR_PRINTF(1, 2) __attribute__((returns_nonnull));

/* Whether any text so far was invalid, and got U+FFFD. */
bool intern_has_replacements(void);

/* A lasting copy that keeps every byte, for paths, which need not be valid UTF-8. */
const char *intern_path(PrText path) __attribute__((returns_nonnull));

#endif
