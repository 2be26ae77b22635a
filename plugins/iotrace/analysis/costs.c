#include "iotrace/analysis/costs.h"

double cost_of(const Measures *measures, Cost cost)
{
    const double *of = measures->of;
    const double costs[COST_COUNT] = {
        [COST_METADATA] = of[METADATA_TIME],
        [COST_SMALL_READS] = of[SMALL_READ_TIME],
        [COST_SMALL_WRITES] = of[SMALL_WRITE_TIME],
        [COST_LARGE_READS] = fmax(of[READ_TIME] - of[SMALL_READ_TIME] - of[EMPTY_READ_TIME], 0),
        [COST_LARGE_WRITES] = fmax(of[WRITE_TIME] - of[SMALL_WRITE_TIME], 0),
        [COST_EMPTY_READS] = of[EMPTY_READ_TIME],
        [COST_RANDOM] = of[RANDOM_TIME]};
    return costs[cost];
}

Leaders leaders_find(const Groups *groups)
{
    Leaders leaders = {0};
    for (uint32_t key = 0; key < groups->keys->count; key++) {
        Selection cells = groups_get(groups, key);
        Measures measures = selection_slowest(cells);
        for (Cost cost = 0; cells.count > 0 && cost < COST_COUNT; cost++) {
            double time = cost_of(&measures, cost);
            if (time > leaders.of[cost].cost) {
                leaders.of[cost] =
                    (Leader){key, selection_cell(cells, 0)->key.id[BY_FILE], time, measures};
            }
        }
    }
    return leaders;
}
