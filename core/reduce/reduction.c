#include "reduce/reduction.h"

#include "reduce/distribution.h"
#include "reduce/series.h"

static const Reduction REDUCTIONS[] = {
    [STATISTIC_MEANS] = {HOLD_TALLIES, X_POSITION, .make = series_make_line},
    [STATISTIC_ROWS] = {HOLD_SPECKS, X_POSITION, .make = series_make_scatter},
    [STATISTIC_COMBINED] = {HOLD_TALLIES, X_LABEL, .is_combined = true, .make = series_make_cells},
    [STATISTIC_CELLS] = {HOLD_TALLIES, X_POSITION, .is_coarse = true, .make = series_make_cells},
    [STATISTIC_STATES] = {HOLD_STATES, X_POSITION, .make = series_make_states},
    [STATISTIC_FLAGS] = {HOLD_TALLIES, X_POSITION, .make = series_make_flags},
    [STATISTIC_BINS] = {HOLD_VALUES, X_MEASURED, .y_label = "Count", .make = series_make_histogram},
    [STATISTIC_SHARES] = {HOLD_VALUES, X_MEASURED, .y_label = "Share at or below",
                          .y_unit = "ratio", .make = series_make_shares},
    [STATISTIC_BOXES] = {HOLD_VALUES, X_GROUP, .make = series_make_boxes},
    [STATISTIC_DENSITIES] = {HOLD_VALUES, X_GROUP, .make = series_make_densities},
};

const Reduction *reduction_of(Statistic statistic)
{
    return &REDUCTIONS[statistic];
}
