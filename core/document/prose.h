/* The markup of text blocks: paragraphs, "- " and "1. " lists, **bold**, `code` and
 * [links](url). Whatever is not well-formed markup stays as written. */
#ifndef DOCUMENT_PROSE_H
#define DOCUMENT_PROSE_H

#include "base/memory.h"

/* A run of text in one style. It is never empty, and holds no line break. */
typedef struct Span {
    const char *text;
    const char *url; /* safe to link to, or NULL */
    bool bold;
    bool code;
} Span;

typedef enum ParagraphKind { PARAGRAPH_PLAIN, PARAGRAPH_BULLET, PARAGRAPH_NUMBERED } ParagraphKind;

/* Neighbouring items of one kind form a list. */
typedef struct Paragraph {
    ParagraphKind kind;
    unsigned number; /* of a numbered item, as written */
    Span *spans;
    size_t span_count;
} Paragraph;

typedef struct Prose {
    PrArena arena; /* holds the arrays and the text */
    Paragraph *paragraphs;
    size_t paragraph_count;
} Prose;

/* Cannot fail. `text` may be NULL. A backslash makes the next punctuation mark ordinary. */
Prose prose_parse(const char *text);
void prose_release(Prose *prose);

#endif
