#include "table/settings.h"

#include "lib/rows/rows.h"

#include <stdlib.h>

const PrOption TABLE_OPTIONS[] = {
    {.name = "time",
     .type = PR_OPTION_LIST,
     .help =
         "The column that says when a row happened, or a date column and a time-of-day column."},
    {.name = "time_format",
     .type = PR_OPTION_TEXT,
     .help = "day-first, month-first, epoch, epoch_s, epoch_ms, epoch_us, epoch_ns, or a pattern "
             "such as %d.%m.%y %H:%M."},
    {.name = "types",
     .type = PR_OPTION_LIST,
     .help = "COLUMN: TYPE, where TYPE is text, integer, number, flag, duration, size, time or "
             "time FORMAT."},
    {.name = "units",
     .type = PR_OPTION_LIST,
     .help = "COLUMN: UNIT, for numbers whose heading gives no unit or the wrong one."},
    {.name = "keys",
     .type = PR_OPTION_LIST,
     .help = "The columns that tell series apart; by default those with a few repeated values."},
    {.name = "missing",
     .type = PR_OPTION_LIST,
     .help = "More words that stand for no value, in any column."},
    {.name = "file_column",
     .type = PR_OPTION_TEXT,
     .help = "Adds a column of this name that holds each row's file name."},
    {.name = "input_format",
     .type = PR_OPTION_TEXT,
     .choices = "csv, json, jsonl",
     .help = "How the files are laid out; by default their content decides."},
    {.name = "separator",
     .type = PR_OPTION_TEXT,
     .help = "comma, semicolon, tab, bar, blanks or one character; detected by default."},
    {.name = "decimal",
     .type = PR_OPTION_TEXT,
     .choices = "point, comma",
     .help = "The decimal mark; by default each file's numbers decide."},
    {.name = "header",
     .type = PR_OPTION_TEXT,
     .help = "The number of the line with the column names, or none; detected by default."},
    {.name = "quotes",
     .type = PR_OPTION_FLAG,
     .fallback = "yes",
     .help = "Whether a cell that starts with a double quote runs to the closing one."},
    {.name = "records",
     .type = PR_OPTION_TEXT,
     .help = "Where the array of records lies in a JSON value, as keys between dots."},
    {.name = "pattern",
     .type = PR_OPTION_TEXT,
     .help = "Reads a text log: each line that matches is a row, and each named group a column."},
    ROWS_OPTIONS,
    {0},
};

static const char *const KIND_NAMES[] = {
    [KIND_UNKNOWN] = "",          [KIND_TEXT] = "text", [KIND_INTEGER] = "integer",
    [KIND_NUMBER] = "number",     [KIND_FLAG] = "flag", [KIND_TIME] = "time",
    [KIND_DURATION] = "duration", [KIND_SIZE] = "size",
};

const char *kind_name(Kind kind)
{
    return KIND_NAMES[kind];
}

static const char *option_text(const Settings *settings, const char *name)
{
    return pr_option_text(settings->source, name);
}

static bool option_is(const Settings *settings, const char *name, const char *word)
{
    const char *text = option_text(settings, name);
    return text != NULL && strcasecmp(text, word) == 0;
}

static const char *const *option_list(const Settings *settings, const char *name, size_t *count)
{
    return pr_option_list(settings->source, name, count);
}

static PrText unquoted(PrText text)
{
    text = pr_text_trim(text);
    bool is_quoted = text.size >= 2 && strchr("`\"'", text.data[0]) != NULL &&
                     text.data[0] == text.data[text.size - 1];
    return is_quoted ? (PrText){text.data + 1, text.size - 2} : text;
}

static Override *override_for(Settings *settings, PrText name, const char *option)
{
    const char *column = pr_intern(unquoted(name));
    for (size_t i = 0; i < settings->override_count; i++) {
        if (settings->overrides[i].column == column) {
            return &settings->overrides[i];
        }
    }
    settings->overrides =
        pr_array_append(settings->overrides, settings->override_count, sizeof(Override));
    Override *added = &settings->overrides[settings->override_count++];
    *added = (Override){.column = column, .option = option};
    return added;
}

Override settings_override(const Settings *settings, const char *column)
{
    for (size_t i = 0; i < settings->override_count; i++) {
        if (strcmp(settings->overrides[i].column, column) == 0) {
            return settings->overrides[i];
        }
    }
    return (Override){0};
}

/* Takes "COLUMN: VALUE" apart. Either side may hold colons of its own. NULL on failure. */
static Override *split_pair(Settings *settings, const char *option, const char *item, PrText *value,
                            PrError *error)
{
    const char *colon = strstr(item, ": ");
    colon = colon != NULL ? colon : strchr(item, ':');
    if (colon == NULL) {
        pr_fail(error, "%s: expected COLUMN: VALUE, not '%s'", option, item);
        return NULL;
    }
    *value = unquoted(pr_text_of(colon + 1));
    return override_for(settings, (PrText){item, (size_t)(colon - item)}, option);
}

static bool read_type(Settings *settings, const char *item, PrError *error)
{
    PrText rest;
    Override *override = split_pair(settings, "types", item, &rest, error);
    if (override == NULL) {
        return false;
    }
    PrText word = pr_text_cut(&rest, ' ');
    for (size_t kind = 0; kind < PR_COUNT(KIND_NAMES); kind++) {
        if (pr_text_is(word, KIND_NAMES[kind])) {
            override->kind = (Kind)kind;
        }
    }
    if (override->kind == KIND_TIME && rest.size > 0) {
        override->time_format = pr_intern(unquoted(rest));
        return pr_check_time_format(override->time_format, error);
    }
    return (override->kind != KIND_UNKNOWN && rest.size == 0) ||
           pr_fail(error,
                   "types: '%s' names no type; expected text, integer, number, flag, "
                   "duration, size or time",
                   item);
}

static bool read_overrides(Settings *settings, PrError *error)
{
    size_t count = 0;
    const char *const *items = option_list(settings, "types", &count);
    for (size_t i = 0; i < count; i++) {
        if (!read_type(settings, items[i], error)) {
            return false;
        }
    }
    items = option_list(settings, "units", &count);
    for (size_t i = 0; i < count; i++) {
        PrText unit;
        Override *override = split_pair(settings, "units", items[i], &unit, error);
        if (override == NULL) {
            return false;
        }
        override->unit = pr_intern(unit);
    }
    items = option_list(settings, "keys", &count);
    settings->has_keys = count > 0;
    for (size_t i = 0; i < count; i++) {
        override_for(settings, pr_text_of(items[i]), "keys")->is_key = true;
    }
    if (settings->file_column != NULL) {
        override_for(settings, pr_text_of(settings->file_column), "file_column")->kind = KIND_TEXT;
    }
    return true;
}

static bool read_time(Settings *settings, PrError *error)
{
    size_t count = 0;
    const char *const *names = option_list(settings, "time", &count);
    if (count > 2) {
        return pr_fail(error, "time: give one column, or a date column and a time-of-day column");
    }
    if (count > 0) {
        Override *time = override_for(settings, pr_text_of(names[0]), "time");
        time->kind = KIND_TIME;
        settings->time_column = time->column;
    }
    if (count > 1) {
        Override *clock = override_for(settings, pr_text_of(names[1]), "time");
        clock->kind = KIND_TEXT;
        settings->clock_column = clock->column;
    }
    return settings->time_format == NULL || pr_check_time_format(settings->time_format, error);
}

static bool read_separator(Settings *settings, PrError *error)
{
    static const char *const names[] = {"comma", "semicolon", "tab", "\\t", "bar", "blanks"};
    static const char separators[] = {',', ';', '\t', '\t', '|', PR_CSV_BLANKS};
    const char *given = option_text(settings, "separator");
    if (given == NULL) {
        return true;
    }
    for (size_t i = 0; i < PR_COUNT(names); i++) {
        if (option_is(settings, "separator", names[i])) {
            settings->separator = separators[i];
            return true;
        }
    }
    PrText character = strlen(given) == 1 ? pr_text_of(given) : unquoted(pr_text_of(given));
    if (character.size != 1 || strchr("\"\r\n", character.data[0]) != NULL) {
        return pr_fail(
            error,
            "separator: expected comma, semicolon, tab, bar, blanks or one character, not '%s'",
            given);
    }
    settings->separator = character.data[0];
    return true;
}

static bool read_header(Settings *settings, PrError *error)
{
    const char *given = option_text(settings, "header");
    if (option_is(settings, "header", "none") || option_is(settings, "header", "no")) {
        settings->header_line = HEADER_NONE;
        return true;
    }
    return given == NULL ||
           (pr_parse_integer(pr_text_of(given), &settings->header_line) &&
            settings->header_line > 0) ||
           pr_fail(error, "header: expected a line number or none, not '%s'", given);
}

static bool read_pattern(Settings *settings, PrError *error)
{
    const char *expression = option_text(settings, "pattern");
    if (expression == NULL) {
        return true;
    }
    settings->format = FORMAT_LOG;
    settings->pattern = pr_pattern_compile(expression, PR_PATTERN_CHARACTERS, error);
    if (settings->pattern == NULL) {
        return false;
    }
    for (size_t group = 1; group <= pr_pattern_group_count(settings->pattern); group++) {
        if (pr_pattern_group_name(settings->pattern, group) != NULL) {
            return true;
        }
    }
    return pr_fail(error, "pattern: name the parts to keep, as in loss=(?<loss>\\S+)");
}

static Format chosen_format(const Settings *settings)
{
    if (option_is(settings, "input_format", "json")) {
        return FORMAT_JSON;
    }
    if (option_is(settings, "input_format", "jsonl")) {
        return FORMAT_JSON_LINES;
    }
    return option_is(settings, "input_format", "csv") ? FORMAT_CSV : FORMAT_UNKNOWN;
}

bool settings_read(PrSource *source, Settings *settings, PrError *error)
{
    *settings = (Settings){.source = source, .zone = pr_zone(source), .rates = rate_units_create()};
    settings->format = chosen_format(settings);
    settings->ignores_quotes = !pr_option_flag(source, "quotes");
    settings->records = option_text(settings, "records");
    settings->time_format = option_text(settings, "time_format");
    settings->file_column = option_text(settings, "file_column");
    settings->missing = option_list(settings, "missing", &settings->missing_count);
    if (option_text(settings, "decimal") != NULL) {
        settings->decimal_mark = option_is(settings, "decimal", "comma") ? ',' : '.';
    }
    return read_overrides(settings, error) && read_time(settings, error) &&
           read_separator(settings, error) && read_header(settings, error) &&
           read_pattern(settings, error);
}

void settings_release(Settings *settings)
{
    pr_pattern_destroy(settings->pattern);
    free(settings->overrides);
    rate_units_destroy(settings->rates);
}
