#include "plotly/recognise.h"

#include "base/buffer.h"
#include "input/input.h"
#include "plotly/limits.h"

#include <sys/stat.h>

static PrText after_blanks(PrText text)
{
    while (text.size > 0 && pr_is_blank(text.data[0])) {
        text = pr_text_after(text, 1);
    }
    return text;
}

/* Whether the text has this key, in its quotes, with a value that starts with `bracket`. */
static bool has_member(PrText text, const char *key, const char *bracket)
{
    for (const char *at; (at = memmem(text.data, text.size, key, strlen(key))) != NULL;) {
        text = after_blanks(pr_text_after(text, (size_t)(at - text.data) + strlen(key)));
        if (pr_text_starts(text, ":") &&
            pr_text_starts(after_blanks(pr_text_after(text, 1)), bracket)) {
            return true;
        }
    }
    return false;
}

/* This spares other JSON files from being read twice. */
static bool starts_like_figure(const char *path)
{
    static const char *const KEYS[] = {"\"data\"", "\"layout\"", "\"config\"", "\"frames\""};
    PrBuffer storage = {0};
    PrSample sample = {0};
    PrError ignored;
    PrText head = input_read_head(path, &storage, &sample, &ignored) ? after_blanks(sample.head)
                                                                     : (PrText){0};
    bool starts = false;
    for (size_t i = 0; pr_text_starts(head, "{") && i < PR_COUNT(KEYS); i++) {
        starts |= pr_text_starts(after_blanks(pr_text_after(head, 1)), KEYS[i]);
    }
    buffer_release(&storage);
    return starts;
}

bool fig_file_is_figure(const char *path)
{
    PrText name = pr_text_of(path);
    bool is_page = pr_text_ends(name, ".html") || pr_text_ends(name, ".htm");
    struct stat status;
    if ((!is_page && !pr_text_ends(name, ".json")) || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size > FIG_MAX_FILE_BYTES ||
        (!is_page && !starts_like_figure(path))) {
        return false;
    }
    PrBuffer content = {0};
    PrError ignored;
    bool is_read = input_read_file(path, PR_READ_TEXT, FIG_MAX_FILE_BYTES, &content, &ignored);
    PrText text = buffer_text(&content);
    bool has_traces = has_member(text, "\"layout\"", "{") || has_member(text, "\"y\"", "[");
    bool is_figure = is_page ? pr_text_holds(text, "Plotly.newPlot(")
                             : has_traces && has_member(text, "\"data\"", "[");
    buffer_release(&content);
    return is_read && is_figure;
}
