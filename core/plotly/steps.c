#include "plotly/steps.h"

#include "plotly/dates.h"

/* The first of `choices`, which end in 0, that makes more than `rough`; or else the last. */
static double round_up(double rough, double unit, const double *choices)
{
    while (choices[1] != 0 && *choices <= rough / unit) {
        choices++;
    }
    return *choices * unit;
}

static double round_decimal(double rough)
{
    return round_up(rough, pow(10, floor(log(rough) / M_LN10)), (const double[]){2, 5, 10, 0});
}

static FigStep round_date(double rough)
{
    static const double SIXTIETHS[] = {1, 2, 5, 10, 15, 30, 0};
    FigStep step = {FIG_STEP_EVEN, .origin = FIG_DATE_ORIGIN};
    if (2 * rough > FIG_YEAR) {
        step.kind = FIG_STEP_MONTHS;
        step.size = 12 * round_decimal(rough / FIG_YEAR);
    } else if (2 * rough > FIG_MONTH) {
        step.kind = FIG_STEP_MONTHS;
        step.size = round_up(rough / FIG_MONTH, 1, (const double[]){1, 2, 3, 6, 0});
    } else if (2 * rough > FIG_DAY) {
        step.size = round_up(rough, FIG_DAY, (const double[]){1, 2, 3, 7, 14, 0});
        step.origin += FIG_DAY;
    } else if (2 * rough > FIG_HOUR) {
        step.size = round_up(rough, FIG_HOUR, (const double[]){1, 2, 3, 6, 12, 0});
    } else if (2 * rough > FIG_SECOND) {
        step.size = round_up(rough, 2 * rough > FIG_MINUTE ? FIG_MINUTE : FIG_SECOND, SIXTIETHS);
    } else {
        step.size = round_decimal(rough);
    }
    return step;
}

static FigStep round_log(double rough, const double range[2])
{
    double decades = fabs(range[1] - range[0]);
    if (rough > 0.7) {
        return (FigStep){FIG_STEP_EVEN, .size = ceil(rough)};
    }
    if (decades >= 1) {
        return (FigStep){FIG_STEP_DIGITS, .size = rough > 0.3 ? 2 : 1};
    }
    double span = fabs(pow(10, range[1]) - pow(10, range[0]));
    return (FigStep){FIG_STEP_DATA, .size = round_decimal(span / (1.5 * decades / rough))};
}

FigStep fig_step_round(FigAxisType type, double rough, const double range[2])
{
    FigStep step = {FIG_STEP_EVEN, .size = ceil(fmax(rough, 1))};
    if (type == FIG_DATE) {
        step = round_date(rough);
    } else if (type == FIG_LOG) {
        step = round_log(rough, range);
    } else if (type == FIG_LINEAR) {
        step.size = round_decimal(rough);
    }
    step.size = step.size > 0 && isfinite(step.size) ? step.size : 1;
    return step;
}

FigStep fig_step_round_degrees(double rough)
{
    return (FigStep){.size = round_up(rough, 1, (const double[]){15, 30, 45, 90, 180, 0})};
}

static double digits_per_decade(FigStep step)
{
    return step.size == 2 ? 3 : 9;
}

double fig_step_mark(FigStep step, double number)
{
    if (step.kind == FIG_STEP_MONTHS) {
        return fig_date_add_months(step.origin, number * step.size);
    }
    if (step.kind == FIG_STEP_DIGITS) {
        double decade = floor(number / digits_per_decade(step));
        double place = number - decade * digits_per_decade(step);
        return decade + log10(step.size == 2 && place == 2 ? 5 : place + 1);
    }
    double mark = step.origin + number * step.size;
    return step.kind == FIG_STEP_DATA ? log10(mark) : mark;
}

double fig_step_first(FigStep step, double position)
{
    if (step.kind == FIG_STEP_EVEN || step.kind == FIG_STEP_DATA) {
        double datum = step.kind == FIG_STEP_DATA ? pow(10, position) : position;
        return ceil((datum - step.origin) / step.size);
    }
    double number = step.kind == FIG_STEP_DIGITS
                        ? floor(position) * digits_per_decade(step)
                        : floor((position - step.origin) / (step.size * FIG_MONTH)) - 1;
    for (int tries = 0; tries < 9 && fig_step_mark(step, number) < position; tries++) {
        number++;
    }
    return number;
}
