#include "slurm/read/hostlist.h"

enum { LONGEST_NAME = 255, MOST_DIGITS = 18 };

static bool expand(PrText pattern, PrBuffer *name, Hosts *hosts);

/* `range` is "07" or "01-03", whose first number gives the width. */
static bool expand_range(PrText range, PrText rest, PrBuffer *name, Hosts *hosts)
{
    PrText first = pr_text_cut(&range, '-');
    int64_t low = 0;
    int64_t high = 0;
    bool ok = first.size <= MOST_DIGITS && range.size <= MOST_DIGITS &&
              pr_parse_integer(first, &low) &&
              pr_parse_integer(range.size > 0 ? range : first, &high) && low <= high;
    size_t size = name->size;
    for (int64_t number = low; ok && number <= high; number++) {
        name->size = size;
        pr_append_format(name, "%0*lld", (int)first.size, (long long)number);
        ok = expand(rest, name, hosts);
    }
    name->size = size;
    return ok;
}

/* Adds every name that starts with `name` and goes on as `pattern` says. */
static bool expand(PrText pattern, PrBuffer *name, Hosts *hosts)
{
    bool has_ranges = pr_text_holds(pattern, "[");
    pr_append(name, pr_text_cut(&pattern, '['));
    if (name->size > LONGEST_NAME || hosts->count == MOST_HOSTS) {
        return false;
    }
    if (!has_ranges) {
        hosts->names =
            pr_array_reserve(hosts->names, &hosts->capacity, hosts->count + 1, sizeof(char *));
        hosts->names[hosts->count++] = pr_intern(pr_buffer_text(name));
        return name->size > 0;
    }
    PrText ranges = pr_text_cut(&pattern, ']');
    bool ok = ranges.size > 0;
    while (ok && ranges.size > 0) {
        ok = expand_range(pr_text_cut(&ranges, ','), pattern, name, hosts);
    }
    return ok;
}

bool hostlist_expand(PrText list, Hosts *hosts)
{
    PrBuffer name = {0};
    bool ok = true;
    bool is_in_brackets = false;
    hosts->count = 0;
    for (size_t start = 0, i = 0; ok && list.size > 0 && i <= list.size; i++) {
        if (i == list.size || (list.data[i] == ',' && !is_in_brackets)) {
            name.size = 0;
            ok = !is_in_brackets && expand((PrText){list.data + start, i - start}, &name, hosts);
            start = i + 1;
        } else if (list.data[i] == '[' || list.data[i] == ']') {
            is_in_brackets = list.data[i] == '[';
        }
    }
    free(name.data);
    hosts->count = ok ? hosts->count : 0;
    return ok;
}
