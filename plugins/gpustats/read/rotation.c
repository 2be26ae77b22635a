/* The names that logrotate gives: gpu.csv, gpu.csv.1, gpu.csv.2.gz, gpu.csv-20260302. */
#include "ascii.h"
#include "file_names.h"

enum { MOST_COUNTER_DIGITS = 3, DATE_DIGITS = 8, LONGEST_EXTENSION = 4 };

typedef struct Part {
    PrText log;
    PrText suffix;
    size_t number;
} Part;

PrText uncompressed_path(const char *path)
{
    static const char *const SUFFIXES[] = {".gz", ".zst", ".xz", ".bz2"};
    PrText text = pr_text_of(path);
    for (size_t i = 0; i < PR_COUNT(SUFFIXES); i++) {
        text.size -= pr_text_ends(text, SUFFIXES[i]) ? strlen(SUFFIXES[i]) : 0;
    }
    return text;
}

static bool ends_in_extension(PrText path)
{
    size_t size = 0;
    while (size < path.size && is_letter(path.data[path.size - 1 - size])) {
        size++;
    }
    return size > 0 && size <= LONGEST_EXTENSION && size < path.size &&
           path.data[path.size - 1 - size] == '.';
}

PrText unrotated_path(const char *path)
{
    PrText whole = uncompressed_path(path);
    PrText rest = whole;
    size_t digits = 0;
    for (; rest.size > 0 && strchr("0123456789.-_", rest.data[rest.size - 1]) != NULL;
         rest.size--) {
        digits += pr_is_digit(rest.data[rest.size - 1]) ? 1 : 0;
    }
    bool is_rotation = digits > 0 && (digits <= MOST_COUNTER_DIGITS || digits >= DATE_DIGITS) &&
                       !pr_is_digit(rest.data[rest.size]) && ends_in_extension(rest);
    return is_rotation ? rest : whole;
}

static int compare_texts(PrText a, PrText b)
{
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

/* A higher counter is older and a higher date newer. The part without a suffix is the newest. */
static int compare_parts(const void *a, const void *b)
{
    const Part *left = a;
    const Part *right = b;
    int by_log = compare_texts(left->log, right->log);
    if (by_log != 0) {
        return by_log;
    }
    int by_suffix = compare_texts(left->suffix, right->suffix);
    bool are_dates = left->suffix.size >= DATE_DIGITS && right->suffix.size >= DATE_DIGITS;
    return by_suffix == 0 ? (left->number < right->number ? -1 : 1)
                          : (are_dates ? by_suffix : -by_suffix);
}

size_t *order_rotated_parts(const Logs *logs, size_t **older)
{
    Part *parts = pr_allocate(logs->count, sizeof *parts);
    for (size_t i = 0; i < logs->count; i++) {
        const char *name = logs->items[i].file.name;
        PrText log = unrotated_path(name);
        parts[i] = (Part){log, pr_text_after(uncompressed_path(name), log.size), i};
    }
    qsort(parts, logs->count, sizeof *parts, compare_parts);
    size_t *order = pr_allocate(logs->count, sizeof *order);
    *older = pr_allocate(logs->count, sizeof **older);
    for (size_t i = 0; i < logs->count; i++) {
        bool follows = i > 0 && pr_text_equal(parts[i - 1].log, parts[i].log);
        order[i] = parts[i].number;
        (*older)[order[i]] = follows ? order[i - 1] : PR_NOT_FOUND;
    }
    free(parts);
    return order;
}
