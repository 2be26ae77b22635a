#include "lib/rows/roles.h"

#include "lib/rows/heading.h"

enum { FEWEST_ROWS_PER_SERIES = 2, FEWEST_STEPS = 3 };

void roles_choose_time(PrColumn *columns, size_t count, const char *name)
{
    PrColumn *first = NULL;
    for (PrColumn *column = columns; column < columns + count; column++) {
        if (column->type != PR_TIME) {
            continue;
        }
        if (name != NULL ? strcmp(column->name, name) == 0
                         : heading_read(column->name).is_main_time) {
            column->role = PR_ROLE_TIME;
            return;
        }
        first = first != NULL ? first : column;
    }
    if (name == NULL && first != NULL) {
        first->role = PR_ROLE_TIME;
    }
}

static bool may_be_key(const PrColumn *column, int64_t distinct)
{
    if (column->type == PR_TEXT) {
        return distinct > 1;
    }
    return column->type == PR_INT && distinct > 0 && heading_read(column->name).is_member;
}

void roles_choose_keys(PrColumn *columns, const Traits *traits, size_t count, int64_t rows)
{
    int64_t series = 1;
    for (size_t i = 0; i < count; i++) {
        int64_t with_this = series * traits[i].distinct;
        if (with_this <= MOST_SERIES && with_this * FEWEST_ROWS_PER_SERIES <= rows &&
            may_be_key(&columns[i], traits[i].distinct)) {
            columns[i].role = PR_ROLE_KEY;
            series = with_this;
        }
    }
}

static bool is_varying_number(const PrColumn *column, const Traits *traits)
{
    return (column->type == PR_REAL || column->type == PR_INT) && column->role == PR_ROLE_VALUE &&
           traits->distinct > 1;
}

/* How likely it is that the other columns were measured against this one. */
typedef enum Fitness { UNFIT, FIT_AS_SETTING, FIT_AS_STEP, FIT_AS_TIME } Fitness;

static Fitness fitness_for_x(const PrColumn *column, const Traits *traits, bool is_first_number)
{
    if (column->role == PR_ROLE_TIME) {
        return traits->distinct > 1 ? FIT_AS_TIME : UNFIT;
    }
    Heading heading = heading_read(column->name);
    if (!is_varying_number(column, traits) || traits->distinct < FEWEST_STEPS) {
        return UNFIT;
    }
    if (heading.is_step || (heading.is_time && traits->is_ascending)) {
        return FIT_AS_STEP;
    }
    /* Results are often sorted by what was measured, so rising values alone prove nothing. */
    return is_first_number && heading.is_setting ? FIT_AS_SETTING : UNFIT;
}

static size_t choose_x(const PrColumn *columns, const Traits *traits, size_t count)
{
    size_t chosen = PR_NOT_FOUND;
    Fitness best = UNFIT;
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        Fitness fitness = fitness_for_x(&columns[i], &traits[i], numbers == 0);
        bool is_finer = fitness == FIT_AS_STEP && best == fitness &&
                        traits[i].distinct > traits[chosen].distinct;
        if (fitness > best || is_finer) {
            chosen = i;
            best = fitness;
        }
        numbers += is_varying_number(&columns[i], &traits[i]);
    }
    return numbers > 1 || best == FIT_AS_TIME ? chosen : PR_NOT_FOUND;
}

/* Weights & Biases exports "loss__MIN" and "loss__MAX" beside every "loss". */
static bool is_band_of_another(const PrColumn *columns, size_t count, size_t index)
{
    PrText name = pr_text_of(columns[index].name);
    if (!pr_text_ends(name, "__MIN") && !pr_text_ends(name, "__MAX")) {
        return false;
    }
    name.size -= strlen("__MIN");
    for (size_t i = 0; i < count; i++) {
        if (pr_text_is(name, columns[i].name)) {
            return true;
        }
    }
    return false;
}

Outline roles_outline(const PrColumn *columns, const Traits *traits, size_t count)
{
    Outline outline = {.x = choose_x(columns, traits, count),
                       .measures = pr_allocate(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        Heading heading = heading_read(columns[i].name);
        bool counts_rows = heading.is_step || (heading.is_time && traits[i].is_ascending) ||
                           (i == 0 && heading.is_unnamed && traits[i].is_ascending);
        if (i != outline.x && is_varying_number(&columns[i], &traits[i]) && !heading.is_code &&
            !heading.is_member && !counts_rows && !is_band_of_another(columns, count, i)) {
            outline.measures[outline.measure_count++] = i;
        }
    }
    return outline;
}
