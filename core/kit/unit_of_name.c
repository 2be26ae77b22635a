#include <perfreport/kit.h>

enum { LONGEST_UNIT = 16 };

/* Before "s" these make a rate, as any plural does. */
static const char COUNTED_WORDS[] = "per tok req it op img";

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_gap(char c)
{
    return c != '\0' && strchr(" _-.@", c) != NULL;
}

static bool starts_word(PrText name, size_t at)
{
    return is_gap(name.data[at - 1]) ||
           (at > 1 && is_upper(name.data[at]) && is_lower(name.data[at - 1]) &&
            at + 1 < name.size && !is_gap(name.data[at - 2]));
}

PrText pr_cut_last_word(PrText *name)
{
    size_t start = name->size > 0 ? name->size - 1 : 0;
    while (start > 0 && !starts_word(*name, start)) {
        start--;
    }
    PrText word = pr_text_after(*name, start);
    name->size = start;
    while (name->size > 0 && is_gap(name->data[name->size - 1])) {
        name->size--;
    }
    return word;
}

bool pr_word_is_among(PrText word, const char *list)
{
    const char *end = list != NULL ? list : "";
    for (const char *start = end; word.size > 0 && *end != '\0'; start = end + 1) {
        for (end = start; *end != '\0' && *end != ' ';) {
            end++;
        }
        if (pr_text_equal_any_case((PrText){start, (size_t)(end - start)}, word)) {
            return true;
        }
    }
    return false;
}

/* Square brackets hold a unit unless they hold an index; round ones may hold any remark. */
static PrText bracketed_unit(PrText name, PrText *stem)
{
    const PrText none = {0};
    bool is_square = pr_text_ends(name, "]");
    const char *open = memrchr(name.data, is_square ? '[' : '(', name.size);
    if ((!is_square && !pr_text_ends(name, ")")) || open == NULL || open == name.data) {
        return none;
    }
    size_t before = (size_t)(open - name.data);
    PrText inside = pr_text_trim((PrText){open + 1, name.size - before - 2});
    if (inside.size == 0 || inside.size > LONGEST_UNIT) {
        return none;
    }
    const PrUnit *known = pr_unit(inside);
    if (known == NULL && !pr_text_ends(inside, "/s") &&
        (!is_square || pr_is_digit(inside.data[0]))) {
        return none;
    }
    *stem = pr_text_trim((PrText){name.data, before});
    return known != NULL ? pr_text_of(known->name) : inside;
}

/* `name` is what stood before "s": "read_mb" and "read_mb_per" make MB/s, "tokens_per" tokens/s,
 * and "errors_per" only /s. NULL if it is no rate. */
static const char *rate_unit(PrText name, bool may_be_count, PrText *stem)
{
    PrText word = pr_cut_last_word(&name);
    bool says_per = pr_word_is_among(word, "per");
    word = says_per ? pr_cut_last_word(&name) : word;
    const PrUnit *amount = pr_unit_of_word(word);
    bool is_bytes = amount != NULL && amount->dimension == PR_DIMENSION_BYTES;
    word = is_bytes ? pr_text_of(amount->name) : word;
    PrBuffer text = {0};
    pr_append(&text, word);
    pr_append_string(&text, "/s");
    const PrUnit *rate =
        is_bytes || says_per || may_be_count ? pr_unit(pr_buffer_text(&text)) : NULL;
    free(text.data);
    if (is_bytes && name.size > 0) {
        *stem = name;
    }
    return rate != NULL ? rate->name : says_per ? "/s" : NULL;
}

static const char *suffix_unit(const char *name, PrText *stem)
{
    PrText rest = pr_text_of(name);
    PrText last = pr_cut_last_word(&rest);
    PrText before = pr_cut_last_word(&(PrText){rest.data, rest.size});
    if (pr_word_is_among(last, "s sec second seconds")) {
        bool is_counted = pr_word_is_among(last, "s sec") &&
                          (pr_word_is_among(before, COUNTED_WORDS) || pr_text_ends(rest, "s"));
        const char *rate = rate_unit(rest, is_counted, stem);
        if (rate != NULL || is_counted) {
            return rate;
        }
    }
    const PrUnit *unit = pr_unit_of_word(last);
    if (pr_word_is_among(last, "w") && strcasestr(name, "power") != NULL) {
        unit = pr_unit(pr_text_of("W"));
    } else if (pr_word_is_among(last, "c") && strcasestr(name, "temp") != NULL) {
        unit = pr_unit(pr_text_of("°C"));
    }
    bool is_lone_letters = rest.size == 0 && last.size <= 2;
    if (unit == NULL || is_lone_letters || pr_word_is_among(before, "per")) {
        return NULL;
    }
    *stem = rest.size > 0 ? rest : *stem;
    return unit->name;
}

const char *pr_unit_of_name(const char *name, PrText *stem)
{
    PrText rest = pr_text_of(name);
    PrText unit = bracketed_unit(rest, &rest);
    if (unit.size == 0) {
        unit = pr_text_of(suffix_unit(name, &rest));
    }
    if (stem != NULL) {
        *stem = rest;
    }
    return unit.size > 0 ? pr_intern(unit) : NULL;
}
