#include "table/analyse/cell.h"

#include <stdio.h>

enum { LONGEST_VALUE = 96, GROUP_DIGITS = 3, BITS_PER_SIZE_STEP = 10 };

static const char *const NO_VALUE_WORDS[] = {
    "NA",
    "N/A",
    "n.a.",
    "#N/A",
    "[N/A]",
    "<NA>",
    "NaN",
    "-NaN",
    "nan(ind)",
    "-nan(ind)",
    "NaT",
    "null",
    "(null)",
    "\\N",
    "None",
    "nil",
    "Unknown",
    "[Not Supported]",
    "-",
    "--",
    "–",
    "—",
    "?",
    "UNLIMITED",
    "Partition_Limit",
    "INVALID",
};
static const char FAILURE_WORDS[] =
    "err error fail failed timeout oom unavailable undefined missing";
static const char *const CURRENCY_SIGNS[] = {"$", "€", "£", "¥", "₹"};
static const char *const WIDE_BLANKS[] = {"\u00A0", "\u202F", "\u2009"};
static const char MINUS_SIGN[] = "\u2212";
static const char SIZE_LETTERS[] = "KMGTP";

static bool has_byte(PrText text, char c)
{
    return memchr(text.data, c, text.size) != NULL;
}

CellRules cell_rules(const Settings *settings, const char *column)
{
    CellRules rules = {
        .settings = settings,
        .heading = heading_read(column),
        .override = settings_override(settings, column),
    };
    bool is_paired = settings->clock_column != NULL && strcmp(column, settings->time_column) == 0;
    bool is_utc =
        rules.heading.is_utc || (is_paired && heading_read(settings->clock_column).is_utc);
    rules.zone = is_utc ? NULL : settings->zone;
    rules.time_format =
        rules.override.time_format != NULL ? rules.override.time_format : settings->time_format;
    rules.numbers_may_be_times = rules.override.kind == KIND_TIME ||
                                 (settings->time_column == NULL && rules.heading.is_main_time);
    return rules;
}

bool cell_is_empty(const Settings *settings, PrText cell)
{
    for (size_t i = 0; i < settings->missing_count; i++) {
        if (pr_text_is(cell, settings->missing[i])) {
            return true;
        }
    }
    return cell.size == 0;
}

bool cell_says_no_value(PrText cell)
{
    for (size_t i = 0; i < PR_COUNT(NO_VALUE_WORDS); i++) {
        if (pr_text_equal_any_case(cell, pr_text_of(NO_VALUE_WORDS[i]))) {
            return true;
        }
    }
    return cell.size == 0;
}

/* Also "ERR!", "[Unknown Error]", "Err:502" and a spreadsheet's "#REF!". */
bool cell_says_failure(PrText cell)
{
    bool is_formula =
        pr_text_starts(cell, "#") && (pr_text_ends(cell, "!") || pr_text_ends(cell, "?"));
    bool is_remark = pr_text_starts(cell, "[") && pr_text_ends(cell, "]") && cell.size > 2 &&
                     cell.data[1] >= 'A' && cell.data[1] <= 'Z';
    PrText word = pr_text_cut(&cell, ':');
    word.size -= pr_text_ends(word, "!");
    return is_formula || is_remark || pr_word_is_among(word, FAILURE_WORDS);
}

static bool skip_prefix(PrText *text, const char *prefix)
{
    bool has_it = pr_text_starts(*text, prefix);
    *text = pr_text_after(*text, has_it ? strlen(prefix) : 0);
    return has_it;
}

static bool skip_blank(PrText *text)
{
    for (size_t i = 0; i < PR_COUNT(WIDE_BLANKS); i++) {
        if (skip_prefix(text, WIDE_BLANKS[i])) {
            return true;
        }
    }
    return skip_prefix(text, " ");
}

static bool skip_minus(PrText *text)
{
    return skip_prefix(text, "-") || skip_prefix(text, MINUS_SIGN);
}

/* A ledger writes a credit as ($300) or $(300). */
static bool skip_brackets(PrText *text)
{
    bool has_them = pr_text_ends(*text, ")") && skip_prefix(text, "(");
    text->size -= has_them;
    return has_them;
}

static const PrUnit *skip_currency(PrText *text)
{
    for (size_t i = 0; i < PR_COUNT(CURRENCY_SIGNS); i++) {
        if (skip_prefix(text, CURRENCY_SIGNS[i])) {
            skip_blank(text);
            return pr_unit(pr_text_of(CURRENCY_SIGNS[i]));
        }
    }
    return NULL;
}

/* Removes what could be an unsigned number, with its groups and exponent, from *text. */
static PrText take_numeral(PrText *text)
{
    PrText rest = *text;
    PrText end = rest;
    while (rest.size > 0) {
        if (pr_is_digit(rest.data[0]) || rest.data[0] == '.' || rest.data[0] == ',') {
            end = rest = pr_text_after(rest, 1);
        } else if (skip_prefix(&rest, "e") || skip_prefix(&rest, "E")) {
            rest = pr_text_after(rest, pr_text_starts(rest, "+") || pr_text_starts(rest, "-"));
        } else if (!skip_blank(&rest) && !skip_prefix(&rest, "'") &&
                   !skip_prefix(&rest, "\u2019")) {
            break;
        }
    }
    PrText numeral = {text->data, text->size - end.size};
    *text = end;
    return numeral;
}

static bool has_leading_zero(PrText numeral)
{
    return numeral.size > 1 && numeral.data[0] == '0' && pr_is_digit(numeral.data[1]);
}

static bool is_all_digits(PrText text)
{
    size_t at = 0;
    while (at < text.size && pr_is_digit(text.data[at])) {
        at++;
    }
    return at == text.size;
}

/* Four groups between points are an address far more often than a number. */
static bool could_be_address(PrText numeral)
{
    size_t points = 0;
    for (size_t i = 0; i < numeral.size; i++) {
        points += numeral.data[i] == '.';
    }
    return points == 3 && !has_byte(numeral, ',');
}

static Shape read_marked_numeral(PrText numeral, Quantity *quantity)
{
    bool has_comma = has_byte(numeral, ',');
    bool with_point = (!has_comma && pr_parse_number(numeral, &quantity->with_point));
    bool may_be_grouped =
        numeral.size > GROUP_DIGITS && numeral.data[numeral.size - GROUP_DIGITS - 1] == '.';
    if (with_point && !may_be_grouped && has_byte(numeral, '.')) {
        return SHAPE_POINT;
    }
    with_point = with_point || pr_parse_local_number(numeral, '.', &quantity->with_point);
    bool with_comma =
        !could_be_address(numeral) && pr_parse_local_number(numeral, ',', &quantity->with_comma);
    if (!with_point || !with_comma) {
        return with_point ? SHAPE_POINT : with_comma ? SHAPE_COMMA : SHAPE_TEXT;
    }
    if (quantity->with_point == quantity->with_comma) {
        return SHAPE_NUMBER;
    }
    return has_comma ? SHAPE_COMMA_OR_GROUP : SHAPE_POINT_OR_GROUP;
}

static Shape read_numeral(const CellRules *rules, PrText numeral, Quantity *quantity)
{
    bool is_declared = rules->override.kind != KIND_UNKNOWN;
    if (!is_all_digits(numeral)) {
        Shape shape = read_marked_numeral(numeral, quantity);
        return shape != SHAPE_TEXT && has_leading_zero(numeral) && !is_declared ? SHAPE_CODE
                                                                                : shape;
    }
    bool fits = pr_parse_integer(numeral, &quantity->integer);
    if (!is_declared && (!fits || has_leading_zero(numeral))) {
        return SHAPE_CODE;
    }
    quantity->with_point = (double)quantity->integer;
    if (!fits) {
        pr_parse_number(numeral, &quantity->with_point);
    }
    quantity->with_comma = quantity->with_point;
    return fits ? SHAPE_INTEGER : SHAPE_NUMBER;
}

static void scale(Quantity *quantity, double factor)
{
    quantity->with_point *= factor;
    quantity->with_comma *= factor;
}

/* "7B" is a model's size and "10K" a count, unless the column is about memory. */
static bool read_suffix(CellRules *rules, PrText suffix, Quantity *quantity)
{
    if (quantity->unit != NULL) {
        quantity->unit =
            rate_unit(rules->settings->rates, pr_text_of(quantity->unit->name), suffix);
        return quantity->unit != NULL;
    }
    bool is_attached = !skip_blank(&suffix);
    bool is_size = rules->heading.is_memory || rules->override.kind == KIND_SIZE;
    bool is_one_letter = suffix.size == 1 && suffix.data[0] != '\0';
    const char *letter = is_one_letter ? strchr(SIZE_LETTERS, suffix.data[0]) : NULL;
    if (letter != NULL && is_size) {
        scale(quantity, ldexp(1, BITS_PER_SIZE_STEP * (int)(letter - SIZE_LETTERS + 1)));
        quantity->integer = PR_NULL_INT;
        suffix = pr_text_of("B");
    } else if (is_attached && !is_size && pr_text_is(suffix, "B")) {
        return false;
    }
    if (rules->last_unit == NULL || !pr_text_is(suffix, rules->last_unit->name)) {
        rules->last_unit = unit_or_rate(rules->settings->rates, suffix);
    }
    quantity->unit = rules->last_unit;
    return quantity->unit != NULL;
}

static Shape read_signed(CellRules *rules, PrText cell, Quantity *quantity)
{
    bool is_negative = false;
    if (!pr_is_digit(cell.data[0])) {
        bool is_credit = skip_brackets(&cell);
        is_negative = !is_credit && !skip_prefix(&cell, "+") && skip_minus(&cell);
        quantity->unit = skip_currency(&cell);
        bool is_money = quantity->unit != NULL;
        if (is_credit && !is_money) {
            return SHAPE_TEXT;
        }
        is_negative =
            is_negative || is_credit || (is_money && (skip_minus(&cell) || skip_brackets(&cell)));
    }
    if (cell.size == 0 || !(pr_is_digit(cell.data[0]) || cell.data[0] == '.')) {
        return SHAPE_TEXT;
    }
    Shape shape = read_numeral(rules, take_numeral(&cell), quantity);
    if (shape == SHAPE_TEXT ||
        (cell.size > 0 && (shape == SHAPE_CODE || !read_suffix(rules, cell, quantity)))) {
        return SHAPE_TEXT;
    }
    if (is_negative) {
        scale(quantity, -1);
        quantity->integer = quantity->integer != PR_NULL_INT ? -quantity->integer : PR_NULL_INT;
    }
    return shape == SHAPE_INTEGER && quantity->integer == PR_NULL_INT ? SHAPE_NUMBER : shape;
}

static bool has_several_numbers(PrText cell)
{
    take_numeral(&cell);
    while (cell.size > 0 && !pr_is_digit(cell.data[0])) {
        cell = pr_text_after(cell, 1);
    }
    return cell.size > 0;
}

/* "02:03" is minutes and seconds if decimals follow or the column is declared, as in Slurm. */
static bool read_duration(const CellRules *rules, PrText cell, double *seconds)
{
    bool is_declared = rules->override.kind == KIND_DURATION;
    if (!pr_is_digit(cell.data[0]) || (!is_declared && !has_several_numbers(cell))) {
        return false;
    }
    if (pr_parse_duration(cell, seconds)) {
        return true;
    }
    if (!has_byte(cell, ':') || (!is_declared && !has_byte(cell, '.'))) {
        return false;
    }
    char with_hours[LONGEST_VALUE + sizeof "0:0"];
    const char *zero = cell.data[1] == ':' ? "0" : "";
    snprintf(with_hours, sizeof with_hours, "0:%s%.*s", zero, (int)cell.size, cell.data);
    return pr_parse_duration(pr_text_of(with_hours), seconds);
}

Shape cell_quantity(CellRules *rules, PrText cell, Quantity *quantity)
{
    const Quantity none = {NAN, NAN, PR_NULL_INT, NULL};
    *quantity = none;
    if (cell.size == 0 || cell.size > LONGEST_VALUE) {
        return SHAPE_TEXT;
    }
    Shape shape = read_signed(rules, cell, quantity);
    if (shape != SHAPE_TEXT) {
        return shape;
    }
    *quantity = none;
    if (read_duration(rules, cell, &quantity->with_point)) {
        quantity->unit = pr_unit(pr_text_of("s"));
    } else if (!pr_parse_number(cell, &quantity->with_point) || !isinf(quantity->with_point)) {
        return SHAPE_TEXT;
    }
    quantity->with_comma = quantity->with_point;
    return SHAPE_NUMBER;
}

static bool fits_given_format(const CellRules *rules, PrText cell)
{
    PrTime time;
    return rules->time_format != NULL && pr_parse_time(cell, rules->time_format, NULL, &time);
}

static Shape time_shape(const CellRules *rules, PrText cell)
{
    PrTime time;
    if (fits_given_format(rules, cell)) {
        return SHAPE_TIME;
    }
    switch (pr_date_order(cell)) {
    case PR_ORDER_DAY_FIRST:
        return SHAPE_DAY_FIRST;
    case PR_ORDER_MONTH_FIRST:
        return SHAPE_MONTH_FIRST;
    case PR_ORDER_EITHER:
        return SHAPE_EITHER_FIRST;
    default:
        return pr_parse_time(cell, NULL, NULL, &time) ? SHAPE_TIME : SHAPE_TEXT;
    }
}

Shape cell_shape(CellRules *rules, PrText cell, Quantity *quantity)
{
    if (cell_is_empty(rules->settings, cell)) {
        return SHAPE_EMPTY;
    }
    cell = pr_text_trim(cell);
    if (rules->numbers_may_be_times && fits_given_format(rules, cell)) {
        return SHAPE_TIME;
    }
    Shape shape = cell_quantity(rules, cell, quantity);
    if (shape != SHAPE_TEXT || cell.size > LONGEST_VALUE) {
        return shape;
    }
    if (cell_says_no_value(cell)) {
        return SHAPE_NO_VALUE;
    }
    if (cell_says_failure(cell)) {
        return SHAPE_FAILURE;
    }
    bool flag;
    return pr_parse_flag(cell, &flag) ? SHAPE_FLAG : time_shape(rules, cell);
}
