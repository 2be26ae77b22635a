#include "reduce/position.h"

#include "base/intern.h"
#include "number/scan.h"
#include "reduce/measures.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"
#include "time/scan.h"

bool quantity_parse(PrText text, Quantity *quantity)
{
    text = pr_text_trim(text);
    for (size_t size = text.size; size > 0; size--) {
        if (scan_number((PrText){text.data, size}, &quantity->number)) {
            PrText unit = pr_text_trim(pr_text_after(text, size));
            quantity->unit = unit.size > 0 ? intern(unit) : NULL;
            bool is_word = unit.size == 0 || strchr("-:.,/", unit.data[0]) == NULL;
            return isfinite(quantity->number) && is_word;
        }
    }
    return false;
}

static double text_in_unit(PrText text, const char *unit)
{
    Quantity quantity;
    if (!quantity_parse(text, &quantity)) {
        return (double)NAN;
    }
    if (quantity.unit == NULL || text_equal(quantity.unit, unit)) {
        return quantity.number;
    }
    return quantity.number * (unit != NULL ? conversion_factor(quantity.unit, unit)
                                           : unit_meaning(quantity.unit).in_base);
}

double option_in_unit(const Options *options, const char *key, const char *unit)
{
    return text_in_unit(pr_text_of(options_text(options, key)), unit);
}

static PrText cut_place(PrText *line)
{
    PrText place = {0};
    text_next_item(line, &place);
    return text_unquote(place);
}

static double place_on(const Axis *axis, PrText place, const PrZone *zone)
{
    PrTime time = PR_NULL_INT;
    if (axis->kind == AXIS_NUMBER) {
        return text_in_unit(place, axis->unit);
    }
    if (axis->kind == AXIS_TIME && scan_time(place, zone, &time)) {
        return value_number(PR_TIME, pr_int(time));
    }
    for (size_t i = 0; i < axis->category_count; i++) {
        if (pr_text_is(place, axis->categories[i])) {
            return (double)i;
        }
    }
    return (double)NAN;
}

bool rules_check(const Options *options, const char *key, const Axis *axis, const PrZone *zone,
                 PrError *error)
{
    size_t count = 0;
    const char *const *lines = options_list(options, key, &count);
    for (size_t i = 0; i < count; i++) {
        PrText line = pr_text_of(lines[i]);
        if (axis->kind != AXIS_CATEGORY && isnan(place_on(axis, cut_place(&line), zone))) {
            return error_at(error, options_place(options, key),
                            "'%s' takes a %s, a comma and a label, not '%s'", key,
                            axis->kind == AXIS_TIME ? "time" : "value", lines[i]);
        }
    }
    return true;
}

void rules_place(const Options *options, const char *key, const Axis *axis, const PrZone *zone,
                 PrArena *arena, Rule **rules, size_t *count)
{
    size_t line_count = 0;
    const char *const *lines = options_list(options, key, &line_count);
    for (size_t i = 0; i < line_count; i++) {
        PrText line = pr_text_of(lines[i]);
        double at = place_on(axis, cut_place(&line), zone);
        PrText label = text_unquote(pr_text_trim(line));
        if (!isnan(at)) {
            *rules = arena_append(arena, *rules, *count, sizeof(Rule));
            (*rules)[(*count)++] = (Rule){at, label.size > 0 ? intern(label) : NULL};
        }
    }
}
