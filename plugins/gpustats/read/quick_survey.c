/* A cluster has thousands of short logs, and surveying each in full would cost more than reading
 * it. Most leave nothing to settle: a tool's own header, times with the year first, and ids. */
#include "recognize.h"
#include "survey.h"

enum { HEAD_BYTES = 4 << 10, LONG_HEAD_BYTES = 16 << 10, FEWEST_STEPS = 3, YEAR_DIGITS = 4 };

/* Reads on until the head has `size` bytes, and returns its whole lines. */
static PrText read_head(PrStream *stream, PrBuffer *head, size_t size)
{
    head->data = pr_array_reserve(head->data, &head->capacity, size + PR_CHUNK_PADDING, 1);
    head->size += pr_stream_read(stream, head->data + head->size, size - head->size);
    PrText lines = {head->data, head->size};
    while (lines.size > 0 && lines.data[lines.size - 1] != '\n') {
        lines.size--;
    }
    return lines;
}

static bool has_plain_header(Surveyor *surveyor, PrText head)
{
    PrText header = pr_text_cut(&head, '\n');
    if (header.size > 0 && pr_text_equal(header, pr_buffer_text(&surveyor->plain_header))) {
        return true;
    }
    Recognition found = recognize(header);
    if (found.content != CONTENT_LOG || found.claim != PR_CLAIM_SURE || found.separator != ',' ||
        !pr_text_starts(header, "timestamp,")) {
        return false;
    }
    surveyor->plain_header.size = 0;
    pr_append(&surveyor->plain_header, header);
    return true;
}

/* Without quotes no cell can hold a decimal comma. */
static bool has_plain_cells(PrText head)
{
    pr_text_cut(&head, '\n');
    size_t digits = 0;
    while (digits < head.size && pr_is_digit(head.data[digits])) {
        digits++;
    }
    return digits == YEAR_DIGITS && memchr(head.data, '"', head.size) == NULL;
}

static bool has_plain_rows(const Block *block)
{
    for (size_t i = 0; i < block->event_count; i++) {
        if (block->events[i].kind != EVENT_HEADER) {
            return false;
        }
    }
    for (size_t i = 0; i < block->row_count; i++) {
        if (block->rows[i].identity == ID_MISSING) {
            return false;
        }
    }
    return block->identities[0].id.field != NO_FIELD;
}

static bool settles_it(Surveyor *surveyor, Log *log, PrText head)
{
    return survey_rows(surveyor, log, head) >= FEWEST_STEPS && has_plain_rows(&surveyor->block);
}

bool survey_quickly(Surveyor *surveyor, Log *log)
{
    const Options *options = surveyor->options;
    if (options->time_format != NULL || options->columns.width > 0) {
        return false;
    }
    PrError unused;
    PrStream *stream = pr_stream_open(log->file.path, PR_READ_TEXT, &unused);
    if (stream == NULL) {
        return false;
    }
    Log plain = *log;
    plain.separator = ',';
    plain.decimal_mark = '.';
    plain.clock = CLOCK_STAMP;
    surveyor->head.size = 0;
    PrText head = read_head(stream, &surveyor->head, HEAD_BYTES);
    bool is_plain =
        has_plain_header(surveyor, head) && has_plain_cells(head) &&
        (settles_it(surveyor, &plain, head) ||
         settles_it(surveyor, &plain, read_head(stream, &surveyor->head, LONG_HEAD_BYTES)));
    if (!pr_stream_close(stream, NULL) || !is_plain) {
        return false;
    }
    plain.fields = surveyor->block.named_fields;
    plain.layout = survey_keep_layout(surveyor, &surveyor->block.sorter.layout);
    *log = plain;
    return true;
}
