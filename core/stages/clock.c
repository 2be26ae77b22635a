#include "stages/clock.h"

#include "base/intern.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { STEPS_PER_STEP_BACK = 100, STEPS_PER_STANDSTILL = 3 };

size_t clock_column(const Schema *schema)
{
    size_t exact = schema_find(schema, CLOCK_EXACT_COLUMN);
    return exact != PR_NOT_FOUND ? exact : schema_time_column(schema);
}

bool clock_bind(Clock *clock, const Schema *schema, const char *user, PrError *error)
{
    clock->column = clock_column(schema);
    return clock->column != PR_NOT_FOUND ||
           error_set(error, "%s needs a time column, and these rows have none", user);
}

double clock_step(Clock *clock, PrTime from, PrTime to)
{
    clock->steps++;
    clock->standstills += to == from;
    clock->steps_back += to < from;
    return to < from ? -1 : (double)((uint64_t)to - (uint64_t)from) / (double)PR_SECOND;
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

bool clock_check_series(const Clock *clock, const Stage *stage, PrError *error)
{
    if (clock->standstills * STEPS_PER_STANDSTILL > clock->steps) {
        stage_warn(stage, "many rows have the time of the row before, as if several series were "
                          "mixed; group by what tells them apart");
    }
    return clock_check_order(clock, stage, error);
}
