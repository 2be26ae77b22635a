#include "host/invalid_text.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "input/input.h"

#include <ctype.h>
#include <glib.h>

enum { BINARY_SAMPLE_SIZE = 64, LONGEST_WORD = 60 };

static void add_text(Suspects *suspects, const char *text)
{
    if (text == NULL || suspects->count == MOST_SUSPECTS ||
        strstr(text, UTF8_REPLACEMENT_TEXT) == NULL) {
        return;
    }
    for (size_t i = 0; i < suspects->count; i++) {
        if (suspects->texts[i] == text) {
            return;
        }
    }
    suspects->texts[suspects->count++] = text;
}

void suspects_add_schema(Suspects *suspects, const Schema *schema)
{
    for (size_t i = 0; i < schema->count; i++) {
        add_text(suspects, schema->columns[i].name);
        add_text(suspects, schema->columns[i].label);
        add_text(suspects, schema->columns[i].unit);
    }
}

void suspects_add_rows(Suspects *suspects, const Schema *schema, const PrValue *const *columns,
                       size_t row_count)
{
    for (size_t i = 0; row_count > 0 && intern_has_replacements() && i < schema->count; i++) {
        const PrValue *cells = schema->columns[i].type == PR_TEXT ? columns[i] : NULL;
        for (size_t row = 0; cells != NULL && row < row_count; row++) {
            add_text(suspects, cells[row].text);
        }
    }
}

void suspects_add_warnings(Suspects *suspects, const SourceHealth *health)
{
    for (size_t i = 0; i < health->remark_count; i++) {
        const Remark *remark = &health->remarks[i];
        if (remark->severity >= PR_WARNING && remark->line > 0 && remark->rows == 0) {
            add_text(suspects, remark->message);
        }
    }
}

static bool is_in_word(char c)
{
    return !isascii(c) || isalnum((unsigned char)c);
}

/* A reader may have unquoted the cell, or joined it with others, but it leaves words whole. */
static PrText first_bad_word(const char *text)
{
    const char *start = strstr(text, UTF8_REPLACEMENT_TEXT);
    const char *end = start;
    while (start > text && is_in_word(start[-1])) {
        start--;
    }
    while (is_in_word(*end)) {
        end++;
    }
    return (PrText){start, (size_t)(end - start)};
}

/* The suspect's word that is in the line, if the line is not valid; else an empty text. */
static PrText find_suspect(const Suspects *suspects, PrText line, PrBuffer *mended)
{
    const char *end = NULL;
    if (!g_utf8_validate_len(line.data, line.size, &end) && *end != '\0') {
        buffer_clear(mended);
        utf8_append_clean(mended, line);
        for (size_t i = 0; i < suspects->count; i++) {
            PrText word = first_bad_word(suspects->texts[i]);
            if (memmem(mended->data, mended->size, word.data, word.size) != NULL) {
                return word;
            }
        }
    }
    return pr_text_of("");
}

/* No `encoding` would help a format such as Parquet. UTF-16 has been converted by now. */
static bool is_binary(const char *path)
{
    PrBuffer storage = {0};
    PrSample sample = {0};
    PrError ignored;
    bool is_binary =
        !input_read_head(path, &storage, &sample, &ignored) ||
        memchr(sample.head.data, '\0', MIN(sample.head.size, BINARY_SAMPLE_SIZE)) != NULL;
    buffer_release(&storage);
    return is_binary;
}

static bool file_is_cleared(const Suspects *suspects, const PrFile *file, PrError *error)
{
    PrError ignored;
    PrStream *stream =
        is_binary(file->path) ? NULL : input_open(file->path, PR_READ_TEXT, &ignored);
    PrBuffer mended = {0};
    PrText word = {0};
    PrLine line = {0};
    while (stream != NULL && word.size == 0 && input_next_line(stream, &line)) {
        word = find_suspect(suspects, line.text, &mended);
    }
    input_close(stream, NULL);
    buffer_release(&mended);
    return word.size == 0 ||
           error_at(error, (Place){file->name, line.number},
                    "'%.*s' is not valid text; set the source's 'encoding' (or --encoding) to the "
                    "one that the file was saved in, such as windows-1252",
                    (int)MIN(word.size, LONGEST_WORD), word.data);
}

bool suspects_are_cleared(const Suspects *suspects, const PrFile *files, size_t count,
                          PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && suspects->count > 0 && i < count; i++) {
        ok = file_is_cleared(suspects, &files[i], error);
    }
    return ok;
}
