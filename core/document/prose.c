#include "document/prose.h"

#include "base/buffer.h"
#include "text/quote.h"

#include <ctype.h>

/* How far a link's closing marks are looked for, so that stray brackets cost linear time. */
enum { LINK_MAX_BYTES = 2048, ITEM_NUMBER_MAX_DIGITS = 3 };

typedef struct SpanReader {
    Prose *prose;
    Paragraph *paragraph;
    PrBuffer pending; /* text in the current style that is not yet a span */
    Span style;
} SpanReader;

static void flush_span(SpanReader *reader)
{
    if (reader->pending.size == 0) {
        return;
    }
    PrArena *arena = &reader->prose->arena;
    Paragraph *paragraph = reader->paragraph;
    Span span = reader->style;
    span.text = arena_copy(arena, buffer_text(&reader->pending));
    paragraph->spans = arena_append(arena, paragraph->spans, paragraph->span_count, sizeof span);
    paragraph->spans[paragraph->span_count++] = span;
    buffer_clear(&reader->pending);
}

static bool take_escape(SpanReader *reader, PrText *rest)
{
    if (rest->size < 2 || rest->data[0] != '\\' || !ispunct((unsigned char)rest->data[1])) {
        return false;
    }
    buffer_add_char(&reader->pending, rest->data[1]);
    *rest = pr_text_after(*rest, 2);
    return true;
}

static bool take_code(SpanReader *reader, PrText *rest)
{
    if (rest->size < 2 || rest->data[0] != '`') {
        return false;
    }
    const char *start = rest->data + 1;
    const char *end = memchr(start, '`', rest->size - 1);
    if (end == NULL || end == start) {
        return false;
    }
    flush_span(reader);
    reader->style.code = true;
    buffer_append(&reader->pending, (PrText){start, (size_t)(end - start)});
    flush_span(reader);
    reader->style.code = false;
    *rest = pr_text_after(*rest, (size_t)(end - rest->data) + 1);
    return true;
}

static bool take_bold_mark(SpanReader *reader, PrText *rest)
{
    if (!pr_text_starts(*rest, "**")) {
        return false;
    }
    PrText after = pr_text_after(*rest, 2);
    bool opens = after.size > 0 && after.data[0] != ' ' && after.data[0] != '*' &&
                 memmem(after.data, after.size, "**", 2) != NULL;
    if (!reader->style.bold && !opens) {
        return false;
    }
    flush_span(reader);
    reader->style.bold = !reader->style.bold;
    *rest = after;
    return true;
}

/* Removes "OPEN ... CLOSE" from the start of *rest. Inner pairs may nest. */
static bool take_enclosed(PrText *rest, char open, char close, PrText *inside)
{
    if (rest->size == 0 || rest->data[0] != open) {
        return false;
    }
    size_t depth = 0;
    for (size_t i = 0; i < rest->size && i < LINK_MAX_BYTES; i++) {
        depth += rest->data[i] == open;
        depth -= rest->data[i] == close;
        if (depth == 0) {
            *inside = (PrText){rest->data + 1, i - 1};
            *rest = pr_text_after(*rest, i + 1);
            return true;
        }
    }
    return false;
}

/* Takes one piece of anything but a link. */
static void take_piece(SpanReader *reader, PrText *rest)
{
    if (!take_escape(reader, rest) && !take_code(reader, rest) && !take_bold_mark(reader, rest)) {
        buffer_add_char(&reader->pending, rest->data[0]);
        *rest = pr_text_after(*rest, 1);
    }
}

static bool take_link(SpanReader *reader, PrText *rest)
{
    PrText after = *rest;
    PrText label;
    PrText target;
    if (!take_enclosed(&after, '[', ']', &label) || !take_enclosed(&after, '(', ')', &target) ||
        label.size == 0) {
        return false;
    }
    const char *url = arena_copy(&reader->prose->arena, pr_text_trim(target));
    if (!url_is_safe(url)) {
        return false;
    }
    flush_span(reader);
    reader->style.url = url;
    while (label.size > 0) {
        take_piece(reader, &label);
    }
    flush_span(reader);
    reader->style.url = NULL;
    *rest = after;
    return true;
}

/* Adds `paragraph` with the spans of `lines`, which is emptied. */
static void add_paragraph(Prose *prose, Paragraph paragraph, PrBuffer *lines)
{
    SpanReader reader = {.prose = prose, .paragraph = &paragraph};
    PrText rest = buffer_text(lines);
    while (rest.size > 0) {
        if (!take_link(&reader, &rest)) {
            take_piece(&reader, &rest);
        }
    }
    flush_span(&reader);
    buffer_release(&reader.pending);
    buffer_clear(lines);
    if (paragraph.span_count > 0) {
        prose->paragraphs = arena_append(&prose->arena, prose->paragraphs, prose->paragraph_count,
                                         sizeof paragraph);
        prose->paragraphs[prose->paragraph_count++] = paragraph;
    }
}

/* Removes a list item's mark from *line, and says what the line starts. */
static Paragraph take_item_mark(PrText *line)
{
    if (pr_text_starts(*line, "- ") || pr_text_starts(*line, "* ")) {
        *line = pr_text_trim(pr_text_after(*line, 2));
        return (Paragraph){.kind = PARAGRAPH_BULLET};
    }
    unsigned number = 0;
    size_t digits = 0;
    while (digits < line->size && digits < ITEM_NUMBER_MAX_DIGITS &&
           isdigit((unsigned char)line->data[digits])) {
        number = number * 10 + (unsigned)(line->data[digits++] - '0');
    }
    if (digits == 0 || !pr_text_starts(pr_text_after(*line, digits), ". ")) {
        return (Paragraph){.kind = PARAGRAPH_PLAIN};
    }
    *line = pr_text_trim(pr_text_after(*line, digits + 2));
    return (Paragraph){.kind = PARAGRAPH_NUMBERED, .number = number};
}

Prose prose_parse(const char *text)
{
    Prose prose = {0};
    Paragraph current = {0};
    PrBuffer lines = {0};
    PrText rest = pr_text_of(text);
    while (rest.size > 0) {
        PrText line = pr_text_trim(pr_text_cut(&rest, '\n'));
        Paragraph next = take_item_mark(&line);
        if (line.size == 0 || next.kind != PARAGRAPH_PLAIN) {
            add_paragraph(&prose, current, &lines);
            current = next;
        }
        if (lines.size > 0) {
            buffer_add_char(&lines, ' ');
        }
        buffer_append(&lines, line);
    }
    add_paragraph(&prose, current, &lines);
    buffer_release(&lines);
    return prose;
}

void prose_release(Prose *prose)
{
    arena_release(&prose->arena);
    *prose = (Prose){0};
}
