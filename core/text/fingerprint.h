/* A short name for any text, the same on every run and fit for a file name. */
#ifndef TEXT_FINGERPRINT_H
#define TEXT_FINGERPRINT_H

#include <stddef.h>

/* The first `digits` hexadecimal digits of the text's SHA-256, of which it has 64. Interned. */
const char *text_fingerprint(const char *text, size_t digits);

#endif
