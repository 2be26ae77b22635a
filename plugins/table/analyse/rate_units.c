#include "table/analyse/rate_units.h"

#include <ctype.h>
#include <pthread.h>

static const char LONG_TIMES[] = "wk week mo month yr year";

struct RateUnits {
    pthread_mutex_t lock;
    PrDict *names;
    PrUnit **units; /* numbered as `names` */
};

RateUnits *rate_units_create(void)
{
    RateUnits *rates = pr_allocate(1, sizeof *rates);
    pthread_mutex_init(&rates->lock, NULL);
    rates->names = pr_dict_create();
    return rates;
}

void rate_units_destroy(RateUnits *rates)
{
    for (size_t i = 0; i < pr_dict_count(rates->names); i++) {
        free(rates->units[i]);
    }
    free(rates->units);
    pr_dict_destroy(rates->names);
    pthread_mutex_destroy(&rates->lock);
    free(rates);
}

static const PrUnit *keep(RateUnits *rates, PrUnit rate)
{
    pthread_mutex_lock(&rates->lock);
    size_t count = pr_dict_count(rates->names);
    size_t number = pr_dict_add(rates->names, pr_text_of(rate.name));
    if (number == count) {
        rates->units = pr_array_append(rates->units, count, sizeof(PrUnit *));
        rates->units[number] = pr_allocate(1, sizeof(PrUnit));
        *rates->units[number] = rate;
    }
    const PrUnit *unit = rates->units[number];
    pthread_mutex_unlock(&rates->lock);
    return unit;
}

static bool is_word(PrText text)
{
    size_t at = 0;
    while (at < text.size && (isalpha((unsigned char)text.data[at]) || text.data[at] == '-')) {
        at++;
    }
    return at == text.size && at > 1 && text.data[0] != '-';
}

/* What stands on one side of the slash. */
typedef struct Part {
    const char *name;
    const char *base;
    double size; /* in the base */
} Part;

static Part part_of(PrText word, const PrUnit *unit)
{
    if (unit == NULL) {
        return (Part){pr_intern(word), pr_intern(word), 1};
    }
    const PrUnit *base = pr_unit_base(unit);
    return (Part){unit->name, base->name, pr_unit_convert(1, unit, base)};
}

static const char *join(const char *amount, const char *per)
{
    PrBuffer name = {0};
    pr_append_format(&name, "%s/%s", amount, per);
    return pr_buffer_intern(&name);
}

const PrUnit *rate_unit(RateUnits *rates, PrText amount, PrText per)
{
    per = pr_text_trim(per);
    size_t joint = pr_text_starts(per, "per ") ? strlen("per ") : pr_text_starts(per, "/");
    per = pr_text_trim(pr_text_after(per, joint));
    const PrUnit *above = pr_unit(amount);
    const PrUnit *below = pr_unit(per);
    bool is_per_time = pr_word_is_among(per, LONG_TIMES) ||
                       (below != NULL && below->dimension == PR_DIMENSION_DURATION);
    if (joint == 0 ||
        !(above != NULL ? below != NULL || is_word(per) : is_per_time && is_word(amount))) {
        return NULL;
    }
    Part upper = part_of(amount, above);
    Part lower = part_of(per, below);
    const char *name = join(upper.name, lower.name);
    const PrUnit *known = pr_unit(pr_text_of(name));
    /* The kit converts between units that share a symbol. */
    return known != NULL ? known
                         : keep(rates, (PrUnit){name, PR_DIMENSION_OTHER, upper.size / lower.size,
                                                .symbol = join(upper.base, lower.base)});
}

const PrUnit *unit_or_rate(RateUnits *rates, PrText text)
{
    const PrUnit *known = pr_unit(text);
    if (known != NULL || text.size == 0) {
        return known;
    }
    size_t end = 0;
    while (end < text.size && text.data[end] != '/' && text.data[end] != ' ') {
        end++;
    }
    return rate_unit(rates, (PrText){text.data, end}, pr_text_after(text, end));
}
