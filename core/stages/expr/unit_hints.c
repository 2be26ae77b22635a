#include "stages/expr/unit_hints.h"

#include "base/intern.h"
#include "table/unit.h"
#include "text/text.h"

#include <ctype.h>

static const char MONEY_WORDS[] =
    "price prices cost costs fee fees tariff charge spend bill billed dollars euros usd eur gbp";
static const char SPEED_WORDS[] = "throughput bandwidth speed hourly tps qps rps fps iops";
/* "hit_rate" is a fraction, and "time_cost" a time. */
static const char SHARE_WORDS[] = "error fail failure success hit miss drop loss retry idle";
static const char RESOURCE_WORDS[] = "time memory mem energy";

/* Removes the next run of letters from *text; empty at the end. */
static PrText take_letters(PrText *text)
{
    while (text->size > 0 && !isalpha((unsigned char)text->data[0])) {
        *text = pr_text_after(*text, 1);
    }
    PrText word = {text->data, 0};
    while (word.size < text->size && isalpha((unsigned char)word.data[word.size])) {
        word.size++;
    }
    *text = pr_text_after(*text, word.size);
    return word;
}

static bool has_word(PrText text, const char *list)
{
    PrText word = take_letters(&text);
    while (word.size > 0 && !pr_word_is_among(word, list)) {
        word = take_letters(&text);
    }
    return word.size > 0;
}

/* The first unit after "per", or NULL. */
static const PrUnit *unit_after_per(PrText text)
{
    bool follows_per = false;
    for (PrText word = take_letters(&text); word.size > 0; word = take_letters(&text)) {
        const PrUnit *unit = pr_unit(word) != NULL ? pr_unit(word) : pr_unit_of_word(word);
        if (follows_per && unit != NULL) {
            return unit;
        }
        follows_per = follows_per || text_is_word(word, "per");
    }
    return NULL;
}

static const char *currency_in(PrText text)
{
    for (PrText word = take_letters(&text); word.size > 0; word = take_letters(&text)) {
        const PrUnit *unit = pr_unit_of_word(word);
        if (unit != NULL && unit->dimension == PR_DIMENSION_MONEY) {
            return intern_string(unit->name);
        }
    }
    return NULL;
}

bool hint_is_rate(const Expr *expr)
{
    PrText text = expr->source;
    return has_word(text, MONEY_WORDS) || has_word(text, SPEED_WORDS) ||
           (has_word(text, "rate") && !has_word(text, SHARE_WORDS)) || unit_after_per(text) != NULL;
}

bool hint_counts(const Expr *expr, const char *things)
{
    return unit_meaning(things).family == UNIT_PLAIN &&
           has_word(expr->source, intern_format("%s %ss", things, things));
}

const char *hint_price_unit(const Expr *column)
{
    const char *unit = column->column.unit;
    PrText name = column->source;
    bool is_money = unit != NULL ? unit_currency_sign(unit) != NULL && unit_rate(unit).per == NULL
                                 : has_word(name, MONEY_WORDS) || has_word(name, "rate");
    const PrUnit *per = has_word(name, "hourly") ? pr_unit(pr_text_of("h")) : unit_after_per(name);
    /* The GB of a price may as well be a GiB. */
    if (!is_money || per == NULL || unit_meaning(per->name).family == UNIT_BYTES ||
        has_word(name, SHARE_WORDS)) {
        return unit;
    }
    const char *currency = unit != NULL ? unit : currency_in(name);
    return intern_format("%s/%s", currency != NULL ? currency : "", per->name);
}

const char *hint_result_unit(const char *name, PrText formula, const char *unit)
{
    PrText text = pr_text_of(name);
    bool is_priced = name != NULL && pr_text_holds(formula, "*") && has_word(text, MONEY_WORDS) &&
                     !has_word(text, RESOURCE_WORDS);
    UnitFamily family = unit_meaning(unit).family;
    /* No tariff is per joule, so a cost that is still in joules had better show it. */
    bool is_resource = family != UNIT_PLAIN && family != UNIT_SHARE && !text_equal(unit, "J");
    const PrUnit *named = pr_unit(pr_text_of(pr_unit_of_name(name, NULL)));
    bool names_resource = named != NULL && named->dimension != PR_DIMENSION_MONEY;
    return is_priced && !names_resource && (unit == NULL || is_resource) ? currency_in(text) : unit;
}
