#include "lib/rows/heading.h"

#include "lib/rows/units.h"

#include <stdlib.h>

enum { LONGEST_UNIT = 16, LONGEST_WORD = 24 };

static const char MAIN_TIME_NAMES[] = "time timestamp datetime date ts t day";
static const char TIME_WORDS[] = "time timestamp datetime date ts at epoch unix unixtime utc "
                                 "created updated start started end ended walltime";
static const char CLOCK_NAMES[] = "time clock hour";
static const char CODE_WORDS[] = "id jobid version release sha commit hash revision ip";
static const char MEMBER_NAMES[] = "gpu rank node host device index worker shard core socket";
static const char MEMBER_WORDS[] = "id index idx rank";
static const char STEP_WORDS[] = "step epoch iteration iter year";
static const char SETTING_WORDS[] =
    "threads nodes gpus cores procs processes ranks workers clients "
    "concurrency batch bs size n x";
static const char *const MEMORY_PARTS[] = {"mem", "rss", "vmsize", "disk", "bytes"};
/* Before "s" these make a rate, as any plural does. */
static const char COUNTED_WORDS[] = "per tok req it op img";

/* The last word of a name in lower case, and what precedes it. */
typedef struct Ending {
    PrText stem;
    char word[LONGEST_WORD + 1];
} Ending;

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

/* "MaxRSS" and "latencyMs" have two words, but "MiB" and "kWh" one. */
static bool starts_word(PrText name, size_t at)
{
    return is_gap(name.data[at - 1]) ||
           (at > 1 && is_upper(name.data[at]) && is_lower(name.data[at - 1]) &&
            at + 1 < name.size && !is_gap(name.data[at - 2]));
}

static Ending ending_of(PrText name)
{
    size_t start = name.size > 0 ? name.size - 1 : 0;
    while (start > 0 && !starts_word(name, start)) {
        start--;
    }
    Ending ending = {.stem = {name.data, start}};
    for (size_t i = start; name.size - start <= LONGEST_WORD && i < name.size; i++) {
        char c = name.data[i];
        ending.word[i - start] = is_upper(c) ? (char)(c - 'A' + 'a') : c;
    }
    while (ending.stem.size > 0 && is_gap(name.data[ending.stem.size - 1])) {
        ending.stem.size--;
    }
    return ending;
}

static bool ends_in(const Ending *ending, const char *words)
{
    return list_has(words, pr_text_of(ending->word));
}

/* Square brackets hold a unit unless they hold an index; round ones may hold any remark. */
static const char *bracketed_unit(PrText name, PrText *stem)
{
    bool is_square = pr_text_ends(name, "]");
    const char *open = memrchr(name.data, is_square ? '[' : '(', name.size);
    if ((!is_square && !pr_text_ends(name, ")")) || open == NULL || open == name.data) {
        return NULL;
    }
    size_t before = (size_t)(open - name.data);
    PrText inside = pr_text_trim((PrText){open + 1, name.size - before - 2});
    if (inside.size == 0 || inside.size > LONGEST_UNIT) {
        return NULL;
    }
    const Unit *known = unit_spelled(inside);
    bool is_index = inside.data[0] >= '0' && inside.data[0] <= '9';
    if (known == NULL && !pr_text_ends(inside, "/s") && (!is_square || is_index)) {
        return NULL;
    }
    *stem = pr_text_trim((PrText){name.data, before});
    return pr_intern(known != NULL ? pr_text_of(known->name) : inside);
}

/* "read_mb_s" and "read_mb_per_second" are in MB/s; "tokens_per_s" is in no unit known here. */
static const char *rate_unit(Ending counted, PrText *stem)
{
    if (ends_in(&counted, "per")) {
        counted = ending_of(counted.stem);
    }
    const Unit *amount = unit_ending_name(pr_text_of(counted.word));
    if (amount == NULL || amount->dimension != DIMENSION_BYTES) {
        return NULL;
    }
    if (counted.stem.size > 0) {
        *stem = counted.stem;
    }
    char *rate = pr_format("%s/s", amount->name);
    const char *unit = pr_intern(pr_text_of(rate));
    free(rate);
    return unit;
}

static const char *suffix_unit(const char *name, PrText *stem)
{
    Ending last = ending_of(pr_text_of(name));
    Ending before = ending_of(last.stem);
    if (ends_in(&last, "s sec second seconds")) {
        const char *rate = rate_unit(before, stem);
        bool is_counted = ends_in(&before, COUNTED_WORDS) || pr_text_ends(last.stem, "s");
        if (rate != NULL || (ends_in(&last, "s sec") && is_counted)) {
            return rate;
        }
    }
    const Unit *unit = unit_ending_name(pr_text_of(last.word));
    if (ends_in(&last, "w") && strcasestr(name, "power") != NULL) {
        unit = unit_spelled(pr_text_of("W"));
    } else if (ends_in(&last, "c") && strcasestr(name, "temp") != NULL) {
        unit = unit_spelled(pr_text_of("°C"));
    }
    bool is_lone_letters = last.stem.size == 0 && strlen(last.word) <= 2;
    if (unit == NULL || is_lone_letters || ends_in(&before, "per")) {
        return NULL;
    }
    if (last.stem.size > 0) {
        *stem = last.stem;
    }
    return pr_intern(pr_text_of(unit->name));
}

Heading heading_read(const char *name)
{
    PrText stem = pr_text_of(name);
    Heading heading = {.unit = bracketed_unit(stem, &stem)};
    if (heading.unit == NULL) {
        heading.unit = suffix_unit(name, &stem);
    }
    if (stem.size < strlen(name)) {
        heading.label = pr_intern(stem);
    }
    Ending ending = ending_of(stem);
    bool is_one_word = ending.stem.size == 0;
    heading.is_main_time = is_one_word && ends_in(&ending, MAIN_TIME_NAMES);
    heading.is_time = heading.is_main_time || ends_in(&ending, TIME_WORDS);
    heading.is_clock = is_one_word && heading.unit == NULL && ends_in(&ending, CLOCK_NAMES);
    heading.is_code = ends_in(&ending, CODE_WORDS) || strcasecmp(name, "JobIDRaw") == 0;
    heading.is_member = heading.unit == NULL && (ends_in(&ending, MEMBER_WORDS) ||
                                                 (is_one_word && ends_in(&ending, MEMBER_NAMES)));
    bool is_rate = strcasestr(name, "per") != NULL || strchr(name, '/') != NULL;
    heading.is_step = heading.unit == NULL && !is_rate && ends_in(&ending, STEP_WORDS);
    heading.is_setting = !is_rate && ends_in(&ending, SETTING_WORDS);
    heading.is_unnamed = strcmp(name, "column1") == 0 || strcmp(name, "Unnamed: 0") == 0;
    for (size_t i = 0; i < PR_COUNT(MEMORY_PARTS); i++) {
        heading.is_memory |= strcasestr(name, MEMORY_PARTS[i]) != NULL;
    }
    return heading;
}
