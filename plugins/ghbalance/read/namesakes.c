#include "ghbalance/read/namesakes.h"

#include <stdlib.h>

/* The attempts of one name in one suite of jobs. */
typedef struct Namesakes {
    const Attempt *latest;
    bool differs[ORIGIN_COUNT];
} Namesakes;

/* From job to job a machine changes, and a report's suite may be named after its shard or day.
 * Where no class says what a test belongs to, the suite has to. */
static bool tells_apart(Origin origin, const Attempt *a, const Attempt *b)
{
    if (a->origins[origin] == b->origins[origin] || a->job == b->job) {
        return a->origins[origin] != b->origins[origin];
    }
    return a->origins[origin] != NULL && b->origins[origin] != NULL &&
           (origin == ORIGIN_FILE || (origin == ORIGIN_SUITE && a->group == NULL));
}

static const char *qualified(const Attempt *attempt, const Namesakes *namesakes)
{
    const char *name = attempt->test;
    for (size_t origin = ORIGIN_COUNT; origin-- > 0;) {
        if (namesakes->differs[origin] && attempt->origins[origin] != NULL) {
            name = pr_intern_format("%s::%s", attempt->origins[origin], name);
        }
    }
    return name;
}

static Namesakes *namesakes_of(const History *history, const Attempt *attempt, PrDict *keys,
                               Namesakes *all)
{
    const char *key[] = {history->jobs[attempt->job].suite, attempt->test};
    return &all[pr_dict_add(keys, (PrText){(const char *)key, sizeof key})];
}

static bool has_origins(const History *history)
{
    for (size_t i = 0; i < history->attempt_count; i++) {
        for (Origin origin = 0; origin < ORIGIN_COUNT; origin++) {
            if (history->attempts[i].origins[origin] != NULL) {
                return true;
            }
        }
    }
    return false;
}

void namesakes_qualify(History *history)
{
    if (!has_origins(history)) {
        return;
    }
    PrDict *keys = pr_dict_create();
    Namesakes *all = pr_allocate(history->attempt_count, sizeof *all);
    for (size_t i = 0; i < history->attempt_count; i++) {
        const Attempt *attempt = &history->attempts[i];
        Namesakes *namesakes = namesakes_of(history, attempt, keys, all);
        for (Origin origin = 0; origin < ORIGIN_COUNT && namesakes->latest != NULL; origin++) {
            namesakes->differs[origin] |= tells_apart(origin, namesakes->latest, attempt);
        }
        namesakes->latest = attempt;
    }
    for (size_t i = 0; i < history->attempt_count; i++) {
        Attempt *attempt = &history->attempts[i];
        attempt->test = qualified(attempt, namesakes_of(history, attempt, keys, all));
    }
    free(all);
    pr_dict_destroy(keys);
}
