#include "report/blocks/trend.h"

#include "base/intern.h"
#include "table/value.h"
#include "text/text.h"

enum { MOST_POINTS = 64, FEWEST_POINTS = 3, HELD_ENTRIES = 1024 };

bool trend_choose(Trend *trend, const char *given, const char *value, Place place)
{
    trend->place = place;
    trend->is_given = given != NULL;
    PrText rest = pr_text_of(given != NULL ? given : value);
    if (pr_text_ends(rest, ")")) {
        rest.size--;
        trend->function = intern(pr_text_trim(pr_text_cut(&rest, '(')));
        rest = pr_text_cut(&rest, ',');
    }
    rest = text_unquote(pr_text_trim(rest));
    trend->column = rest.size > 0 ? intern(rest) : NULL;
    return !text_equal(given, "none") &&
           !text_list_has("distinct, stddev, at_max, at_min, first, oldest",
                          trend->function != NULL ? trend->function : "");
}

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    Trend *trend = context;
    trend->grid.capacity = HELD_ENTRIES;
    trend->reducer = (Reducer){&trend->grid, 1, .merges = true};
    trend->time_index = schema_time_column(schema);
    trend->value_index = trend->time_index;
    if (trend->column != NULL &&
        !schema_require(schema, trend->column, &trend->value_index, error)) {
        trend->time_index = PR_NOT_FOUND;
        return !trend->is_given || error_locate(error, trend->place);
    }
    if (trend->column != NULL) {
        trend->label = intern_string(column_label(&schema->columns[trend->value_index]));
    }
    if (trend->time_index != PR_NOT_FOUND) {
        trend->type = schema->columns[trend->value_index].type;
    }
    /* count(flag) counts the rows where it holds. */
    if (trend->type == PR_BOOL && text_equal(trend->function, "count")) {
        trend->function = "sum";
    }
    return true;
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Trend *trend = context;
    for (size_t row = 0; trend->time_index != PR_NOT_FOUND && row < batch->rows; row++) {
        double x = value_number(PR_TIME, batch->columns[trend->time_index][row]);
        if (!isnan(x)) {
            tally_add(reducer_tallies(&trend->reducer, x, PR_NOT_FOUND),
                      value_number(trend->type, batch->columns[trend->value_index][row]));
        }
    }
    return true;
}

Tap trend_tap(Trend *trend)
{
    return (Tap){trend, open_rows, push_rows};
}

static double summarize(const Trend *trend, const Tally *tally)
{
    if (text_equal(trend->function, "sum") || text_equal(trend->function, "count")) {
        return text_equal(trend->function, "sum") ? tally->sum : tally->count;
    }
    if (tally->count > 0 && text_equal(trend->function, "max")) {
        return tally->max;
    }
    return tally->count > 0 && text_equal(trend->function, "min") ? tally->min : tally_mean(tally);
}

/* Each point gets the same number of usual steps, or sums would show a beat that is not there. */
void trend_fill(Trend *trend, Tile *tile, PrArena *arena)
{
    Reducer *reducer = &trend->reducer;
    reducer_finish(reducer, 0);
    if (reducer->count < FEWEST_POINTS) {
        return;
    }
    double step = usual_step(reducer->xs, reducer->count, 0.5);
    double range = reducer->xs[reducer->count - 1] - reducer->xs[0] + step;
    double width = step * ceil(range / step / MOST_POINTS);
    size_t count = (size_t)(range / width + 0.01);
    Tally points[MOST_POINTS];
    for (size_t i = 0; i < MOST_POINTS; i++) {
        points[i] = EMPTY_TALLY;
    }
    /* Counted back from the end, so that what is left over is dropped at the start. */
    for (size_t i = 0; i < reducer->count; i++) {
        size_t back =
            (size_t)((reducer->xs[reducer->count - 1] - reducer->xs[i] + step / 2) / width);
        if (back < count) {
            tally_merge(&points[count - 1 - back], &reducer->tallies[i]);
        }
    }
    tile->trend = arena_allocate(arena, count, sizeof(double));
    tile->trend_count = count;
    for (size_t i = 0; i < count; i++) {
        tile->trend[i] = summarize(trend, &points[i]);
    }
}

void trend_release(Trend *trend)
{
    reducer_release(&trend->reducer);
}
