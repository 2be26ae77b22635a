/* Keeping users' text as text in every output. */
#ifndef TEXT_QUOTE_H
#define TEXT_QUOTE_H

#include <perfreport/basics.h>

void quote_append(PrBuffer *buffer, PrText text, PrQuoting quoting);
/* The same for a C string; NULL counts as empty. */
void quote_add(PrBuffer *buffer, const char *text, PrQuoting quoting);

/* Whether a report may link to `url`: http, https or mailto, with no blanks or control codes. */
bool url_is_safe(const char *url);

#endif
