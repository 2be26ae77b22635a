#include <perfreport/kit.h>
#include <perfreport/kit/file_names.h>

#define SEPARATORS "-_./ "

/* '9' is a digit, '1' one of 0 and 1, '3' one of 0 to 3, and '-' any separator. The longest first.
 */
static const char *const DATES[] = {"2099-19-39", "39-39-2099", "20991939", "2099-W99", "2099-19"};
static const char *const CLOCKS[] = {"39-99-99", "399999", "39-99", "3999"};
static const char *const STAMPS[] = {"E999999999999", "E999999999", "39:99:99", "39:99"};
static const char *const FRACTIONS[] = {".999999999", ".999999", ".999"};
static const char *const ZONES[] = {"Z", "+99-99", "+9999"};

static const char EXTENSIONS[] =
    "csv tsv json jsonl ndjson log txt out dat parquet gz zst xz bz2 zip tar tgz";
/* These say which copy or which stretch of time it is, with or without a number after them. */
static const char COPY_WORDS[] =
    "copy of backup backups bak old new orig prev previous latest current final export exports "
    "copies mirror saved download downloads snapshot dump archive rotated today yesterday day week "
    "month "
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august "
    "september october november december";

static bool fits(char c, char wanted)
{
    switch (wanted) {
    case '1':
    case '3':
    case '9':
        return c >= '0' && c <= wanted;
    case 'E': /* how seconds since 1970 begin */
        return c == '1';
    case '-':
        return c != '\0' && strchr(SEPARATORS ":", c) != NULL;
    default:
        return c == wanted;
    }
}

/* The length of the first shape that `text` begins with, and that no digit follows; or 0. */
static size_t shape_length(const char *text, const char *const *shapes, size_t count)
{
    for (size_t s = 0; s < count; s++) {
        size_t i = 0;
        while (shapes[s][i] != '\0' && fits(text[i], shapes[s][i])) {
            i++;
        }
        if (shapes[s][i] == '\0' && !pr_is_digit(text[i])) {
            return i;
        }
    }
    return 0;
}

static size_t time_length(const char *text)
{
    static const char *const RUN_TOGETHER[] = {"20991939399999", "209919393999"};
    size_t length = shape_length(text, DATES, PR_COUNT(DATES));
    if (length == 0) {
        length = shape_length(text, RUN_TOGETHER, PR_COUNT(RUN_TOGETHER));
        return length > 0 ? length : shape_length(text, STAMPS, PR_COUNT(STAMPS));
    }
    bool may_go_on = text[length] == 'T' || fits(text[length], '-');
    size_t clock = may_go_on ? shape_length(text + length + 1, CLOCKS, PR_COUNT(CLOCKS)) : 0;
    if (clock > 0) {
        length += 1 + clock;
        length += shape_length(text + length, FRACTIONS, PR_COUNT(FRACTIONS));
        length += shape_length(text + length, ZONES, PR_COUNT(ZONES));
    }
    return length;
}

const char *pr_name_without_times(const char *name, const char **time)
{
    PrBuffer kept = {0};
    for (const char *at = name; *at != '\0';) {
        size_t length = at == name || !pr_is_digit(at[-1]) ? time_length(at) : 0;
        if (length == 0) {
            pr_append(&kept, (PrText){at++, 1});
            continue;
        }
        if (time != NULL) {
            *time = pr_intern((PrText){at, length});
        }
        at += length;
        if (kept.size == 0) {
            at += strspn(at, SEPARATORS);
        } else if (strchr(SEPARATORS, kept.data[kept.size - 1]) != NULL) {
            kept.size--;
        }
    }
    return pr_buffer_intern(&kept);
}

static bool is_copy_word(PrText word)
{
    while (word.size > 0 && pr_is_digit(word.data[word.size - 1])) {
        word.size--;
    }
    return word.size > 0 && pr_word_is_among(word, COPY_WORDS);
}

const char *pr_path_series(const char *path)
{
    static const char BREAKS[] = SEPARATORS "()~";
    const char *name = pr_name_without_times(path, NULL);
    PrBuffer series = {0};
    bool follows_marker = false; /* as the 1 of gpu.log.1 does */
    for (const char *at = name; *(at += strspn(at, BREAKS)) != '\0';) {
        PrText word = {at, strcspn(at, BREAKS)};
        int before = at > name ? at[-1] : '/';
        bool is_count = strspn(at, "0123456789") == word.size &&
                        (before == '(' || (follows_marker && before != '/'));
        follows_marker =
            is_copy_word(word) || (before == '.' && pr_word_is_among(word, EXTENSIONS));
        if (!is_count && !follows_marker) {
            pr_append(&series, word);
            pr_append_string(&series, " ");
        }
        at += word.size;
    }
    return pr_buffer_intern(&series);
}
