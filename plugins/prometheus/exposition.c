#include "prometheus/exposition.h"

#include <stdlib.h>

size_t exposition_name_size(PrText text)
{
    size_t size = 0;
    for (; size < text.size; size++) {
        char c = text.data[size];
        bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == ':';
        if (!is_letter && !(size > 0 && c >= '0' && c <= '9')) {
            break;
        }
    }
    return size;
}

PrText exposition_next_word(PrText *rest)
{
    *rest = pr_text_trim(*rest);
    PrText word = {rest->data, 0};
    while (word.size < rest->size && !pr_is_blank(word.data[word.size])) {
        word.size++;
    }
    *rest = pr_text_after(*rest, word.size);
    return word;
}

/* Removes `mark`, and blanks around it, if it comes next. */
static bool take_mark(PrText *rest, const char *mark)
{
    *rest = pr_text_trim(*rest);
    bool is_next = pr_text_starts(*rest, mark);
    *rest = pr_text_trim(pr_text_after(*rest, is_next ? strlen(mark) : 0));
    return is_next;
}

/* The size of the braces that `text` starts with; 0 if they are not closed. */
static size_t braces_size(PrText text)
{
    bool is_quoted = false;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\\' && is_quoted) {
            i++;
        } else if (text.data[i] == '"') {
            is_quoted = !is_quoted;
        } else if (text.data[i] == '}' && !is_quoted) {
            return i + 1;
        }
    }
    return 0;
}

const char *exposition_split(PrText line, SampleLine *sample)
{
    size_t size = exposition_name_size(line);
    PrText rest = pr_text_trim(pr_text_after(line, size));
    if (pr_text_starts(rest, "{")) {
        size_t braces = braces_size(rest);
        if (braces == 0) {
            return "the labels are not closed";
        }
        rest = pr_text_after(rest, braces);
        size = (size_t)(rest.data - line.data);
    } else if (size == 0 || (size < line.size && !pr_is_blank(line.data[size]))) {
        return "the line does not start with a metric's name";
    }
    *sample = (SampleLine){{line.data, size}, {.time = PR_NULL_INT}};
    rest = pr_text_cut(&rest, '#'); /* an exemplar may follow */
    if (!pr_parse_number(exposition_next_word(&rest), &sample->point.value)) {
        return "the value is not a number";
    }
    /* The text format counts milliseconds and OpenMetrics seconds; the size tells which. */
    PrText time = exposition_next_word(&rest);
    if (time.size > 0 && !pr_parse_time(time, "epoch", NULL, &sample->point.time)) {
        return "the timestamp is not a time since 1970";
    }
    return pr_text_trim(rest).size > 0 ? "there is more than a value and a timestamp" : NULL;
}

/* NULL unless a quoted text comes next. */
static const char *take_quoted(PrText *rest)
{
    if (!pr_text_starts(*rest, "\"")) {
        return NULL;
    }
    char *plain = pr_allocate(rest->size, 1);
    size_t size = 0;
    size_t i = 1;
    for (; i < rest->size && rest->data[i] != '"'; i++) {
        char c = rest->data[i];
        if (c == '\\' && i + 1 < rest->size && strchr("\\\"n", rest->data[i + 1]) != NULL) {
            i++;
            c = rest->data[i] == 'n' ? '\n' : rest->data[i];
        }
        plain[size++] = c;
    }
    const char *text = i < rest->size ? pr_intern((PrText){plain, size}) : NULL;
    *rest = pr_text_after(*rest, i < rest->size ? i + 1 : i);
    free(plain);
    return text;
}

/* Since Prometheus 3 any name is allowed, in quotes. NULL if none comes next. */
static const char *take_name(PrText *rest)
{
    PrText name = {rest->data, exposition_name_size(*rest)};
    *rest = pr_text_after(*rest, name.size);
    return name.size > 0 ? pr_intern(name) : take_quoted(rest);
}

static const char *take_label(PrText *rest, SeriesName *name)
{
    Label label = {.name = take_name(rest)};
    bool has_value = take_mark(rest, "=");
    if (!has_value && label.name != NULL && name->metric == NULL) {
        name->metric = label.name;
        return NULL;
    }
    label.value = has_value ? take_quoted(rest) : NULL;
    if (label.name == NULL || label.value == NULL) {
        return "a label is not written as name=\"value\"";
    }
    for (size_t i = 0; i < name->label_count; i++) {
        if (name->labels[i].name == label.name) {
            return "a label is given twice";
        }
    }
    if (name->label_count == MAX_LABELS) {
        return "there are too many labels";
    }
    name->labels[name->label_count++] = label;
    return NULL;
}

const char *exposition_name(PrText series, SeriesName *name)
{
    name->metric = take_name(&series);
    name->label_count = 0;
    bool is_open = take_mark(&series, "{");
    while (is_open && !take_mark(&series, "}")) {
        const char *fault = take_label(&series, name);
        if (fault != NULL) {
            return fault;
        }
        if (!take_mark(&series, ",") && !pr_text_starts(series, "}")) {
            return "a comma is missing between labels";
        }
    }
    return name->metric == NULL ? "the line has no metric's name" : NULL;
}
