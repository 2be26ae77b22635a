#include "ghbalance/read/log_text.h"

#define ESCAPE '\x1b'
#define ECHO_COLOUR "\x1b[36;1m"
#define STAMP_START "0000-00-00T00:00:00"

enum { LONGEST_STAMP = 40 };

PrText log_line_around(PrText text, const char *at)
{
    const char *before = memrchr(text.data, '\n', (size_t)(at - text.data));
    PrText rest = before != NULL ? pr_text_after(text, (size_t)(before + 1 - text.data)) : text;
    return pr_text_trim(pr_text_cut(&rest, '\n'));
}

PrText log_take_stamp(PrText *line)
{
    *line = pr_text_without_bom(*line);
    PrText stamp = {line->data, 0};
    for (size_t i = 0; i < strlen(STAMP_START); i++) {
        bool wants_digit = STAMP_START[i] == '0';
        if (i >= line->size || (wants_digit ? line->data[i] < '0' || line->data[i] > '9'
                                            : line->data[i] != STAMP_START[i])) {
            return stamp;
        }
    }
    while (stamp.size < line->size && stamp.size < LONGEST_STAMP &&
           !pr_is_blank(stamp.data[stamp.size])) {
        stamp.size++;
    }
    *line = pr_text_after(*line, stamp.size < line->size ? stamp.size + 1 : stamp.size);
    return stamp;
}

bool log_line_is_echo(PrText line)
{
    log_take_stamp(&line);
    return pr_text_starts(line, "##[group]Run ") || pr_text_starts(line, "##[command]");
}

/* The size of the control sequence that starts `text`. */
static size_t escape_size(PrText text)
{
    size_t size = 1;
    if (pr_text_starts(text, "\x1b[")) {
        for (size = 2; size < text.size && text.data[size] >= ' ' && text.data[size] < '@';) {
            size++;
        }
        size += size < text.size && text.data[size] >= '@';
    }
    return size;
}

/* Whether `at` is where the runner starts the echo of a line of script. */
static bool starts_echo(PrText text, const char *at)
{
    size_t offset = (size_t)(at - text.data);
    size_t reach = offset < LONGEST_STAMP ? offset : LONGEST_STAMP;
    PrText before = {at - reach, reach};
    if (!pr_text_starts(pr_text_after(text, offset), ECHO_COLOUR)) {
        return false;
    }
    before = log_line_around(before, at);
    return log_take_stamp(&before).size > 0 && before.size == 0;
}

PrText log_plain_text(PrText text, PrBuffer *scratch)
{
    const char *escape = memchr(text.data, ESCAPE, text.size);
    if (escape == NULL) {
        return text;
    }
    PrText rest = text;
    scratch->size = 0;
    for (; escape != NULL; escape = memchr(rest.data, ESCAPE, rest.size)) {
        PrText plain = {rest.data, (size_t)(escape - rest.data)};
        pr_append(scratch, plain);
        rest = pr_text_after(rest, plain.size);
        if (starts_echo(text, escape)) {
            pr_text_cut(&rest, '\n');
            pr_append(scratch, pr_text_of("\n"));
        } else {
            rest = pr_text_after(rest, escape_size(rest));
        }
    }
    pr_append(scratch, rest);
    return (PrText){scratch->data != NULL ? scratch->data : "", scratch->size};
}
