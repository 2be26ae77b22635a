#include "render/chart/ticks.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "table/unit.h"

#include <stdlib.h>

enum { LONGEST_TICK_UNIT = 5 };

/* In steps. Rounding must not cost an axis its last tick, nor add an interval. */
static const double SLACK = 1e-6;
/* Outside this range, labels have an exponent. */
static const double SMALLEST_PLAIN = 1e-4;
static const double LARGEST_PLAIN = 1e15;

bool ticks_omit_unit(const char *unit)
{
    return unit_meaning(unit).family == UNIT_PLAIN &&
           utf8_length(pr_text_of(unit)) > LONGEST_TICK_UNIT;
}

/* How all the labels of an axis are written. */
typedef struct Notation {
    UnitScale unit;
    const char *multiple; /* "k", "M"... or "" */
    double size;          /* of one as written, in the axis's unit */
} Notation;

static Notation choose_notation(double magnitude, const char *unit)
{
    static const struct {
        double from;
        double size;
        const char *name;
    } MULTIPLES[] = {{1e12, 1e12, "T"}, {1e9, 1e9, "B"}, {1e6, 1e6, "M"}, {1e4, 1e3, "k"}};
    /* Halves of minutes and hours read badly, so a time needs a few of its unit. */
    const double few = 3;
    UnitMeaning meaning = unit_meaning(unit);
    bool on_the_clock = meaning.family == UNIT_DURATION && magnitude * meaning.in_base > few;
    UnitScale scale = unit_scale(on_the_clock ? magnitude / few : magnitude, unit);
    scale.name = ticks_omit_unit(unit) ? NULL : scale.name;
    for (size_t i = 0; i < PR_COUNT(MULTIPLES) && magnitude / scale.size < LARGEST_PLAIN; i++) {
        if (magnitude / scale.size >= MULTIPLES[i].from) {
            return (Notation){scale, MULTIPLES[i].name, scale.size * MULTIPLES[i].size};
        }
    }
    return (Notation){scale, "", scale.size};
}

/* `number` is as written, and `exponent` is that of its last digit. */
static const char *write_label(const Notation *notation, double number, int exponent,
                               bool scientific)
{
    if (number == 0) {
        return notation->unit.name != NULL && notation->unit.name[0] == '%' ? "0%" : "0";
    }
    PrBuffer text = {0};
    if (scientific) {
        unit_append_scientific(&text, number,
                               (int)floor(log10(fabs(number)) + SLACK) - exponent + 1);
    } else {
        unit_append_number(&text, number, exponent < 0 ? -exponent : 0);
    }
    buffer_add(&text, notation->multiple);
    unit_append_name(&text, notation->unit.name);
    return buffer_intern(&text);
}

static bool needs_exponent(double magnitude)
{
    return magnitude >= LARGEST_PLAIN || magnitude < SMALLEST_PLAIN;
}

/* Ticks at `first` to `last` times the step, which is digits × 10^exponent as written. */
typedef struct Run {
    double digits;
    int exponent;
    double first;
    double last;
    Range range;
} Run;

/* Dividing by a power of ten is exact where multiplying by its reciprocal is not. */
static double run_number(const Run *run, double index)
{
    double power = pow(10, abs(run->exponent));
    return run->exponent < 0 ? index * run->digits / power : index * run->digits * power;
}

static Run make_run(const TickRequest *request, double size, double digits, int exponent)
{
    Run run = {digits, exponent, .range = request->range};
    double step = run_number(&run, 1) * size;
    /* Data that barely passes a tick does not get a whole interval more. */
    const double barely = 0.12;
    if (request->round_ends && isnan(request->axis->min)) {
        run.range.low = fmin(run.range.low, floor(run.range.low / step + barely) * step);
    }
    if (request->round_ends && isnan(request->axis->max)) {
        run.range.high = fmax(run.range.high, ceil(run.range.high / step - barely) * step);
    }
    run.first = ceil(run.range.low / step - SLACK);
    run.last = floor(run.range.high / step + SLACK);
    return run;
}

/* The finest round step that gives no more intervals than were asked for. */
static Run choose_run(const TickRequest *request, double size)
{
    /* A range around zero has two intervals whatever the step. */
    double most = fmax((double)request->intervals, 2);
    int exponent = (int)floor(log10(range_size(request->range) / size / most)) - 1;
    bool whole = request->axis->whole && range_size(request->range) >= 1;
    Run finer = {.last = INFINITY};
    for (;; exponent++) {
        const Run runs[] = {
            make_run(request, size, 1, exponent), make_run(request, size, 2, exponent),
            make_run(request, size, 25, exponent - 1), make_run(request, size, 5, exponent)};
        for (const Run *run = runs; run < runs + PR_COUNT(runs); run++) {
            bool quarters = run->digits == 25 && run->exponent < 0;
            bool splits_wholes = whole && run_number(run, size) < 1 - SLACK;
            if (quarters || splits_wholes) {
                continue;
            }
            if (run->last - run->first <= most) {
                bool too_few = run->last <= run->first;
                return too_few && finer.last - finer.first <= TICKS_MOST_INTERVALS ? finer : *run;
            }
            finer = *run;
        }
    }
}

static double magnitude_of(Range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

static Notation notation_for(Range range, const char *unit)
{
    /* "2.0241k" says less than "2,024.1". */
    const double narrow = 0.01;
    Notation notation = choose_notation(magnitude_of(range), unit);
    bool is_narrow = range_size(range) < narrow * magnitude_of(range);
    return is_narrow ? (Notation){notation.unit, "", notation.unit.size} : notation;
}

Ticks ticks_linear(const TickRequest *request)
{
    Notation notation = notation_for(request->range, request->axis->unit);
    Run run = choose_run(request, notation.size);
    /* Rounding may have reached the next multiple: "1M", not "1,000k". */
    Notation rounded = notation_for(run.range, request->axis->unit);
    if (rounded.size != notation.size && rounded.unit.size == notation.unit.size) {
        notation = rounded;
        run = choose_run(request, notation.size);
    }
    double magnitude = magnitude_of(run.range);
    Ticks ticks = {.range = run.range};
    for (; run.first + (double)ticks.count <= run.last; ticks.count++) {
        double number = run_number(&run, run.first + (double)ticks.count);
        ticks.items[ticks.count] = (Tick){
            .value = number * notation.size,
            .label = write_label(&notation, number, run.exponent,
                                 needs_exponent(magnitude / notation.size)),
        };
    }
    return ticks;
}

/* The values a log axis may mark: rung n is base^(n × stride), or with `thirds` 1, 2, 5, 10... */
typedef struct Rungs {
    double base;
    int stride;
    bool thirds;
    double one; /* the family's base unit, in the axis's unit */
} Rungs;

static double rung_value(const Rungs *rungs, int rung)
{
    static const double THIRDS[] = {1, 2, 5};
    if (!rungs->thirds) {
        return pow(rungs->base, rung * rungs->stride) * rungs->one;
    }
    int decade = (int)floor(rung / 3.0);
    return THIRDS[rung - 3 * decade] * pow(10, decade) * rungs->one;
}

/* The highest rung at or below `value`. */
static int rung_below(const Rungs *rungs, double value)
{
    double power = (log(value) - log(rungs->one)) / log(rungs->base);
    int rung = (int)floor(rungs->thirds ? power * 3 : power / rungs->stride) + 1;
    while (rung_value(rungs, rung) > value * (1 + SLACK)) {
        rung--;
    }
    return rung;
}

static Rungs choose_rungs(const TickRequest *request)
{
    /* These strides meet KiB, MiB and so on. */
    static const int BINARY_STRIDES[] = {1, 2, 5, 10};
    const char *unit = request->axis->unit;
    bool binary = unit_scale(request->range.high, unit).binary;
    Rungs rungs = {binary ? 2 : 10, 1, false, 1 / unit_meaning(unit).in_base};
    double powers = (log(request->range.high) - log(request->range.low)) / log(rungs.base);
    double intervals = (double)request->intervals;
    rungs.thirds = !binary && powers * 3 <= intervals + 1;
    rungs.stride = (int)ceil(powers / intervals);
    if (binary) {
        int stride = (rungs.stride + 9) / 10 * 10;
        for (size_t i = PR_COUNT(BINARY_STRIDES); i-- > 0 && BINARY_STRIDES[i] >= rungs.stride;) {
            stride = BINARY_STRIDES[i];
        }
        rungs.stride = stride;
    }
    return rungs;
}

static const char *log_label(double value, const char *unit)
{
    /* Powers of ten are round in seconds, but not in minutes. */
    UnitMeaning meaning = unit_meaning(unit);
    bool in_seconds = meaning.family == UNIT_DURATION && value * meaning.in_base > 1;
    Notation notation = choose_notation(in_seconds ? 1 / meaning.in_base : value, unit);
    double number = value / notation.size;
    int exponent = (int)floor(log10(number) + SLACK);
    return write_label(&notation, number, exponent, needs_exponent(number));
}

static Ticks list_rungs(const TickRequest *request)
{
    Rungs rungs = choose_rungs(request);
    Ticks ticks = {.range = request->range};
    int first = rung_below(&rungs, ticks.range.low);
    int last = rung_below(&rungs, ticks.range.high);
    /* An end moves out to a rung that is near, or else by a little. */
    const double near = 3.5;
    const double little = 1.25;
    Range data = request->range;
    if (request->round_ends && isnan(request->axis->min)) {
        double below = rung_value(&rungs, first);
        ticks.range.low = data.low <= near * below ? fmin(data.low, below) : data.low / little;
    }
    if (request->round_ends && isnan(request->axis->max) &&
        rung_value(&rungs, last) < data.high * (1 - SLACK)) {
        double above = rung_value(&rungs, last + 1);
        last += above <= near * data.high;
        ticks.range.high = above <= near * data.high ? above : data.high * little;
    }
    for (int rung = first; rung <= last && ticks.count < PR_COUNT(ticks.items); rung++) {
        double value = rung_value(&rungs, rung);
        if (value >= ticks.range.low * (1 - SLACK)) {
            ticks.items[ticks.count++] =
                (Tick){.value = value, .label = log_label(value, request->axis->unit)};
        }
    }
    return ticks;
}

Ticks ticks_log(const TickRequest *request)
{
    const double least_ratio = 5;
    TickRequest attempt = *request;
    if (request->range.high < least_ratio * request->range.low) {
        attempt.round_ends = false;
        return ticks_linear(&attempt);
    }
    Ticks ticks = list_rungs(&attempt);
    while (ticks.count < 2 && attempt.intervals++ < TICKS_MOST_INTERVALS) {
        ticks = list_rungs(&attempt);
    }
    return ticks;
}
