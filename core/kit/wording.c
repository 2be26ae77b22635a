#include <perfreport/kit.h>

const char *pr_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static const char *plural_of(const char *noun)
{
    static const char *const HISSING[] = {"s", "x", "ch", "sh"};
    PrText text = pr_text_of(noun);
    for (size_t i = 0; i < PR_COUNT(HISSING); i++) {
        if (pr_text_ends(text, HISSING[i])) {
            return pr_intern_format("%ses", noun);
        }
    }
    if (text.size > 1 && pr_text_ends(text, "y") && strchr("aeiou", noun[text.size - 2]) == NULL) {
        return pr_intern_format("%.*sies", (int)text.size - 1, noun);
    }
    return pr_intern_format("%ss", noun);
}

const char *pr_counted(int64_t count, const char *noun)
{
    return pr_intern_format("%s %s", pr_figure((double)count, NULL),
                            count == 1 ? noun : plural_of(noun));
}

const char *pr_listed(const char *const *items, size_t count, size_t most)
{
    size_t shown = count < most ? count : most;
    PrBuffer text = {0};
    for (size_t i = 0; i < shown; i++) {
        pr_append_string(&text, i == 0 ? "" : i + 1 == count ? " and " : ", ");
        pr_append_string(&text, items[i]);
    }
    if (shown < count) {
        pr_append_format(&text, " and %s more", pr_figure((double)(count - shown), NULL));
    }
    return pr_buffer_intern(&text);
}
