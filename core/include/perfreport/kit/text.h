/* Building text, and keeping it. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_TEXT_H
#define PERFREPORT_KIT_TEXT_H

#include "calls.h"

static inline void pr_append_string(PrBuffer *buffer, const char *text)
{
    pr_append(buffer, pr_text_of(text));
}

/* Files that were joined keep their byte order marks, at the start of some later line. */
static inline PrText pr_text_without_bom(PrText text)
{
    static const char MARK[] = "\xEF\xBB\xBF";
    return pr_text_starts(text, MARK) ? pr_text_after(text, strlen(MARK)) : text;
}

/* The content; its data is "" while there is none, never NULL. */
PrText pr_buffer_text(const PrBuffer *buffer);
/* Releases the buffer and returns its content, interned. */
const char *pr_buffer_intern(PrBuffer *buffer);

/* Copies in the source's arena, which last until `read` returns. Prefer these to interning for
 * text that no table or finding holds. */
const char *pr_keep(PrSource *source, PrText text);
const char *pr_keep_format(PrSource *source, const char *format, ...) PR_PRINTF(2, 3);
/* Also releases the buffer. */
const char *pr_keep_buffer(PrSource *source, PrBuffer *buffer);

/* "cannot ACTION PATH: " and the text for errno. Returns false. */
bool pr_fail_errno(PrError *error, const char *action, const char *path);

#endif
