#include "stages/clock.h"

#include "base/intern.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { STEPS_PER_STEP_BACK = 100, STEPS_PER_STANDSTILL = 3, STEPS_PER_STAY = 10 };

static const double MOST_SERIES_PER_STEP = 0.7;

static const char DEVICE_NAMES[] =
    "host hostname node nodename instance gpu gpu_id gpu_index index uuid device rank interface";

size_t clock_column(const Schema *schema)
{
    size_t exact = schema_find(schema, CLOCK_EXACT_COLUMN);
    return exact != PR_NOT_FOUND ? exact : schema_time_column(schema);
}

/* A whole number called "index" may as well count the rows. */
static bool names_device(const PrColumn *column)
{
    return (column->type == PR_TEXT || (column->type == PR_INT && column->role == PR_ROLE_KEY)) &&
           pr_word_is_among(pr_text_of(column->name), DEVICE_NAMES);
}

bool clock_bind(Clock *clock, const Schema *schema, const char *user, PrError *error)
{
    clock->series.width = 1;
    for (size_t i = 0; i < schema->count && clock->series.width <= MOST_DEVICE_COLUMNS; i++) {
        if (names_device(&schema->columns[i])) {
            clock->devices[clock->series.width++ - 1] = i;
        }
    }
    clock->column = clock_column(schema);
    return clock->column != PR_NOT_FOUND ||
           error_set(error, "%s needs a time column, and these rows have none", user);
}

size_t clock_series(Clock *clock, size_t group, const Batch *batch, size_t row)
{
    if (clock->series.width == 1) {
        return group;
    }
    PrValue tuple[1 + MOST_DEVICE_COLUMNS] = {pr_int((int64_t)group)};
    for (size_t i = 1; i < clock->series.width; i++) {
        tuple[i] = batch->columns[clock->devices[i - 1]][row];
    }
    return keyset_add(&clock->series, tuple);
}

void clock_release(Clock *clock)
{
    keyset_release(&clock->series);
}

double clock_step(Clock *clock, PrTime from, PrTime to)
{
    clock->steps++;
    clock->standstills += to == from;
    clock->steps_back += to < from;
    return to < from ? -1 : (double)((uint64_t)to - (uint64_t)from) / (double)PR_SECOND;
}

static bool stands_still(const Clock *clock)
{
    return clock->standstills * STEPS_PER_STANDSTILL > clock->steps;
}

/* Hosts that seldom come back, as runners that are made for one job, do not take turns. */
static bool takes_turns(const Clock *clock)
{
    return (clock->steps - clock->handovers) * STEPS_PER_STAY < clock->steps &&
           (double)clock->series.count <= MOST_SERIES_PER_STEP * (double)clock->steps;
}

bool clock_is_interleaved(const Clock *clock)
{
    return clock->handovers > 1 &&
           (takes_turns(clock) || (stands_still(clock) && clock->handovers >= clock->standstills));
}

bool clock_check_order(const Clock *clock, const Stage *stage, PrError *error)
{
    if (clock->steps_back == 0) {
        return true;
    }
    const char *fault = intern_format("time steps back at %zu row%s", clock->steps_back,
                                      pr_plural((int64_t)clock->steps_back));
    if (clock->steps_back * STEPS_PER_STEP_BACK > clock->steps) {
        const Schema *input = stage->input;
        return error_set(error, "%s; put 'sort = %s' above, or group by what tells series apart",
                         fault, input->columns[schema_time_column(input)].name);
    }
    stage_warn(stage, intern_format("%s, where this line starts afresh", fault));
    return true;
}

/* A column that may tell series apart, and is not grouped by; or NULL. */
static const char *unused_key(const Stage *stage, bool is_device)
{
    for (size_t i = 0; i < stage->input->count; i++) {
        const PrColumn *column = &stage->input->columns[i];
        if (names_device(column) == is_device && (is_device || column->role == PR_ROLE_KEY) &&
            !terms_have(stage->keys, column->name)) {
            return column->name;
        }
    }
    return NULL;
}

/* Without a column that could tell series apart, the times may just be coarse. */
bool clock_check_series(const Clock *clock, const Stage *stage, PrError *error)
{
    bool is_interleaved = clock_is_interleaved(clock);
    if (is_interleaved || stands_still(clock)) {
        const char *key = unused_key(stage, is_interleaved);
        if (key != NULL) {
            return error_set(error,
                             "the rows of several series are mixed; add '%s' to the keys, or drop "
                             "it if they are one series",
                             key);
        }
        stage_warn(stage, "many rows have the time of the row before, as if several series were "
                          "mixed; group by what tells them apart");
    }
    return clock_check_order(clock, stage, error);
}
