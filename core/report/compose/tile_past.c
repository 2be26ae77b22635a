#include "report/compose/tile_past.h"

#include "base/buffer.h"
#include "table/unit.h"
#include "text/text.h"

enum { FEWEST_FOR_SPARKLINE = 3 };

/* A change smaller than this share is not coloured. */
static const double LEAST_CHANGE = 0.01;

/* Shares change by points, temperatures by degrees, and anything else by a percentage if it was not
 * zero. */
static const char *change_text(double value, double previous, const char *unit)
{
    UnitMeaning meaning = unit_meaning(unit);
    double difference = value - previous;
    PrBuffer text = {0};
    double points = fabs(difference) * meaning.in_base * 100;
    if (difference == 0) {
        return "no change";
    }
    buffer_add(&text, difference > 0 ? "+" : "−");
    double ratio = fabs(difference / previous);
    if (meaning.family == UNIT_SHARE) {
        unit_append_number(&text, points, points < 0.05 ? 2 : 1);
        buffer_add(&text, " pts");
    } else if (isfinite(ratio) && !pr_text_starts(pr_text_of(unit), "°")) {
        unit_append_number(&text, ratio * 100, ratio < 1 ? 1 : 0);
        buffer_add(&text, "%");
    } else {
        unit_append_figure(&text, fabs(difference), unit);
    }
    return buffer_intern(&text);
}

void tile_compare(Tile *tile, double previous)
{
    tile->previous = previous;
    double difference = tile->value - previous;
    if (!isfinite(difference)) {
        return;
    }
    tile->change = change_text(tile->value, previous, tile->unit);
    if (tile->better != PR_BETTER_NEITHER && fabs(difference) > LEAST_CHANGE * fabs(previous)) {
        tile->verdict =
            (difference > 0) == (tile->better == PR_BETTER_HIGHER) ? VERDICT_BETTER : VERDICT_WORSE;
    }
}

static double figure_before(const Tile *tile, const History *history, const PrPeriod *period,
                            size_t back)
{
    const PastFigure *figure = past_run_figure(history_period(history, period, back), tile->id);
    bool is_alike = figure != NULL && !figure->is_partial && text_equal(figure->unit, tile->unit);
    return is_alike ? figure->value : (double)NAN;
}

void tile_recall(Tile *tile, const History *history, Document *document)
{
    double *values = arena_allocate(&document->arena, TILE_PERIODS, sizeof *values);
    size_t count = 0;
    size_t known = 0;
    for (size_t back = TILE_PERIODS; back-- > 0;) {
        values[count] =
            back > 0 ? figure_before(tile, history, &document->period, back) : tile->value;
        known += !isnan(values[count]);
        count += known > 0;
    }
    tile->periods = values;
    tile->period_count = count;
    if (known >= FEWEST_FOR_SPARKLINE) {
        tile->trend = values;
        tile->trend_count = count;
    }
    bool lacks_previous = isnan(tile->previous) && !tile->is_partial && document->period.is_set;
    if (lacks_previous && count > 1 && !isnan(values[count - 2])) {
        tile_compare(tile, values[count - 2]);
        tile->caveat = NULL;
    }
}
