#include "base/buffer.h"
#include "base/memory.h"
#include "plotly/dates.h"
#include "plotly/number_format.h"
#include "plotly/ticks.h"
#include "text/text.h"

/* How much of a date a label shows. */
typedef enum DateDetail { TO_YEAR, TO_MONTH, TO_DAY, TO_MINUTE, TO_SECOND, TO_FRACTION } DateDetail;

/* How the labels of one axis are written. */
typedef struct Wording {
    const FigAxis *axis;
    FigStep step;
    const char *format;
    bool precise; /* each value has its own digits and exponent */
    bool hides_exponent;
    int decimals;
    int exponent;
    PrBuffer head; /* the larger part of the last date, which is not repeated */
} Wording;

static int magnitude(double number)
{
    return (int)fmin(fmax(floor(log10(number) + 0.01), -320), 320);
}

static bool uses_prefixes(const FigTickLabels *labels, int exponent)
{
    return (labels->exponents == FIG_EXPONENT_B || labels->exponents == FIG_EXPONENT_SI) &&
           exponent >= -15 && exponent <= 14;
}

static void set_digits(Wording *wording, double step, double largest)
{
    const FigTickLabels *labels = &wording->axis->labels;
    int exponent = magnitude(largest);
    wording->decimals = 2 - magnitude(step);
    wording->exponent = 0;
    if (abs(exponent) > labels->least_exponent && labels->exponents != FIG_EXPONENT_NONE) {
        wording->exponent =
            uses_prefixes(labels, exponent) ? 3 * (int)floor(exponent / 3.0) : exponent;
    }
}

static void append_signed(PrBuffer *out, int exponent, const char *plus)
{
    buffer_format(out, "%s%d", exponent < 0 ? FIG_MINUS : plus, abs(exponent));
}

static void append_exponent(PrBuffer *out, const FigTickLabels *labels, int exponent)
{
    if (uses_prefixes(labels, exponent)) {
        bool is_billion = exponent == 9 && labels->exponents == FIG_EXPONENT_B;
        buffer_add(out, is_billion ? "B" : fig_si_prefix(exponent));
    } else if (labels->exponents == FIG_EXPONENT_SMALL_E ||
               labels->exponents == FIG_EXPONENT_CAPITAL_E) {
        buffer_add(out, labels->exponents == FIG_EXPONENT_SMALL_E ? "e" : "E");
        append_signed(out, exponent, "+");
    } else {
        buffer_add(out, "×10<sup>");
        append_signed(out, exponent, "");
        buffer_add(out, "</sup>");
    }
}

static void append_formatted(PrBuffer *out, const Wording *wording, double number)
{
    PrBuffer text = {0};
    fig_number_format(&text, number, wording->format, wording->axis->labels.separators);
    for (size_t i = 0; i < text.size; i++) {
        buffer_append(out,
                      text.data[i] == '-' ? pr_text_of(FIG_MINUS) : (PrText){text.data + i, 1});
    }
    buffer_release(&text);
}

static void append_number(PrBuffer *out, Wording wording, double number)
{
    const FigTickLabels *labels = &wording.axis->labels;
    if (wording.format != NULL) {
        append_formatted(out, &wording, number);
        return;
    }
    if (wording.precise) {
        double size = number != 0 ? fabs(number) : 1;
        set_digits(&wording, size, size);
        wording.decimals += 4;
    }
    int decimals = wording.decimals + wording.exponent;
    double scale = pow(10, decimals);
    double rounded = round(fabs(number) / pow(10, wording.exponent) * scale) / scale;
    if (!(rounded > 0)) {
        buffer_add(out, "0");
        return;
    }
    PrBuffer digits = {0};
    buffer_format(&digits, "%.*f", (int)fmin(fmax(decimals, 0), 30), rounded);
    while (decimals > 0 && strchr(digits.data, '.') != NULL &&
           strchr("0.", digits.data[digits.size - 1]) != NULL) {
        digits.data[--digits.size] = '\0';
    }
    FigSeparators separators = labels->separators;
    if (digits.size <= 4 && !labels->groups_thousands) {
        separators.thousands = 0;
    }
    buffer_add(out, number < 0 ? FIG_MINUS : "");
    fig_number_separate(out, digits.data, separators);
    buffer_release(&digits);
    if (wording.exponent != 0 && !wording.hides_exponent) {
        append_exponent(out, labels, wording.exponent);
    }
}

static void append_power(PrBuffer *out, Wording wording, FigTick *tick)
{
    const FigTickLabels *labels = &wording.axis->labels;
    int power = (int)fmin(fmax(round(tick->at), -400), 400);
    bool writes_e =
        labels->exponents == FIG_EXPONENT_SMALL_E || labels->exponents == FIG_EXPONENT_CAPITAL_E;
    if (writes_e && abs(power) > 2) {
        buffer_add(out, "1");
        append_exponent(out, labels, power);
    } else if (writes_e || labels->exponents == FIG_EXPONENT_NONE || uses_prefixes(labels, power)) {
        wording.precise = true;
        append_number(out, wording, pow(10, tick->at));
    } else {
        buffer_add(out, power == 0 ? "1" : power == 1 ? "10" : "10<sup>");
        if (power != 0 && power != 1) {
            append_signed(out, power, "");
            buffer_add(out, "</sup>");
        }
        tick->text_scale = 1.25;
    }
}

static void append_log(PrBuffer *out, Wording wording, FigTick *tick)
{
    double within_decade = tick->at - floor(tick->at + 0.01);
    bool is_digit = wording.step.kind == FIG_STEP_DIGITS && within_decade > 0.09;
    if (wording.precise || wording.format != NULL || wording.step.kind == FIG_STEP_DATA) {
        append_number(out, wording, pow(10, tick->at));
    } else if (!is_digit) {
        append_power(out, wording, tick);
    } else {
        wording.precise = true;
        bool is_whole = wording.axis->labels.whole_minor_logs;
        append_number(out, wording, is_whole ? pow(10, tick->at) : round(pow(10, within_decade)));
        tick->text_scale = 0.75;
    }
}

static DateDetail date_detail(FigStep step)
{
    if (step.kind == FIG_STEP_MONTHS) {
        if (fmod(step.origin, FIG_DAY) != 0 || fig_date_split(step.origin).tm_mday != 1) {
            return TO_DAY;
        }
        return fmod(step.size, 12) == 0 ? TO_YEAR : TO_MONTH;
    }
    const double units[] = {FIG_DAY, FIG_MINUTE, FIG_SECOND};
    const double surely[] = {15 * FIG_DAY, FIG_HOUR, FIG_MINUTE};
    for (size_t i = 0; i < PR_COUNT(units); i++) {
        if (step.size >= surely[i] || (step.size >= units[i] && fmod(step.origin, units[i]) == 0)) {
            return (DateDetail)(TO_DAY + i);
        }
    }
    return TO_FRACTION;
}

/* A line that follows the first is the head: the year, or the day. */
static const char *date_format(const Wording *wording, double date)
{
    static const char *const FORMATS[] = {
        [TO_YEAR] = "%Y",
        [TO_MONTH] = "%b %Y",
        [TO_DAY] = "%b %-d\n%Y",
        [TO_MINUTE] = "%H:%M\n%b %-d, %Y",
        [TO_SECOND] = "%H:%M:%S\n%b %-d, %Y",
        [TO_FRACTION] = "%H:%M:%S.%4f\n%b %-d, %Y",
    };
    if (wording->format != NULL) {
        return wording->format;
    }
    DateDetail detail = wording->precise ? TO_FRACTION : date_detail(wording->step);
    if (wording->precise && fmod(date, FIG_MINUTE) == 0) {
        return fmod(date, FIG_DAY) == 0 ? "%b %-d, %Y" : FORMATS[TO_MINUTE];
    }
    return FORMATS[detail == TO_FRACTION && fmod(date, FIG_SECOND) == 0 ? TO_SECOND : detail];
}

static void append_date(PrBuffer *out, Wording *wording, double date)
{
    PrBuffer text = {0};
    fig_date_append(&text, date, date_format(wording, date));
    PrText head = buffer_text(&text);
    buffer_append(out, pr_text_cut(&head, '\n'));
    if (head.size > 0 && !pr_text_equal(head, buffer_text(&wording->head))) {
        buffer_format(out, "<br>%.*s", (int)head.size, head.data);
        buffer_clear(&wording->head);
        buffer_append(&wording->head, head);
    } else if (head.size > 0 && wording->axis->far_side && !wording->axis->vertical) {
        buffer_add(out, "<br> ");
    }
    buffer_release(&text);
}

static void append_radians(PrBuffer *out, Wording wording, double degrees)
{
    for (int below = 1; below <= 100; below++) {
        double above = fabs(degrees) / 180 * below;
        if (fabs(above - round(above)) > 1e-6) {
            continue;
        }
        buffer_add(out, degrees < 0 ? FIG_MINUS : "");
        if (below > 1) {
            buffer_format(out, "<sup>%.0f</sup>⁄<sub>%d</sub>π", above, below);
        } else if (round(above) == 1) {
            buffer_add(out, "π");
        } else {
            buffer_format(out, "%.0f%s", above, round(above) != 0 ? "π" : "");
        }
        return;
    }
    append_number(out, wording, degrees * M_PI / 180);
}

static void append_label(PrBuffer *out, Wording *wording, FigTick *tick)
{
    const FigAxis *axis = wording->axis;
    if (fig_has_categories(axis)) {
        double index = round(tick->at);
        if (index >= 0 && index < (double)axis->categories->count) {
            buffer_add(out, axis->categories->names[(size_t)index]);
            tick->group = axis->categories->groups[(size_t)index];
        }
    } else if (axis->type == FIG_DATE) {
        append_date(out, wording, tick->at);
    } else if (axis->type == FIG_LOG) {
        append_log(out, *wording, tick);
    } else if (axis->in_radians) {
        append_radians(out, *wording, tick->at);
    } else {
        append_number(out, *wording, tick->at);
    }
}

static const char *format_for(const FigTickLabels *labels, FigStep step)
{
    double size = step.kind == FIG_STEP_MONTHS ? step.size * FIG_MONTH : step.size;
    for (size_t i = 0; i < labels->stop_count; i++) {
        if (!(size < labels->stops[i].least) && !(size > labels->stops[i].most)) {
            return labels->stops[i].format;
        }
    }
    return labels->format;
}

static bool is_on(FigShown shown, size_t index, size_t count)
{
    return shown == FIG_ON_ALL || (shown == FIG_ON_FIRST && index == 0) ||
           (shown == FIG_ON_LAST && index + 1 == count);
}

static const char *keep_label(const FigTickLabels *labels, const PrBuffer *text, PrArena *arena)
{
    for (const char *const *pair = labels->aliases; pair != NULL && *pair != NULL; pair += 2) {
        if (text_equal(pair[0], text->data)) {
            return pair[1];
        }
    }
    return arena_copy(arena, buffer_text(text));
}

void fig_ticks_label(const FigAxis *axis, const double range[2], bool listed, FigTicks *ticks,
                     PrArena *arena)
{
    const FigTickLabels *labels = &axis->labels;
    Wording wording = {axis, ticks->step, format_for(labels, ticks->step), .precise = listed};
    double high = fmax(range[0], range[1]);
    double low = fmin(range[0], range[1]);
    set_digits(&wording, ticks->step.size,
               axis->type == FIG_LOG ? pow(10, high) : fmax(fabs(low), fabs(high)));
    PrBuffer text = {0};
    size_t count = ticks->major_count;
    for (size_t i = 0; i < count; i++) {
        FigTick *tick = &ticks->major[i];
        bool is_outside = labels->names_periods && (tick->label_at < low || tick->label_at > high);
        if (is_outside || (!listed && fmod((double)i, labels->every) != 0)) {
            tick->text = "";
        } else if (tick->text == NULL) {
            buffer_clear(&text);
            wording.hides_exponent = !is_on(labels->exponent_on, i, count);
            buffer_add(&text, is_on(labels->prefix_on, i, count) ? labels->prefix : "");
            append_label(&text, &wording, tick);
            buffer_add(&text, is_on(labels->suffix_on, i, count) ? labels->suffix : "");
            tick->text = keep_label(labels, &text, arena);
        }
    }
    buffer_release(&text);
    buffer_release(&wording.head);
}

void fig_datum_append(PrBuffer *out, const FigAxis *axis, double datum)
{
    Wording wording = {axis, .format = axis->labels.format, .precise = true};
    buffer_add(out, axis->labels.prefix);
    if (axis->type == FIG_DATE) {
        bool has_time = fmod(datum, FIG_DAY) != 0;
        fig_date_append(out, datum,
                        wording.format != NULL         ? wording.format
                        : !has_time                    ? "%b %-d, %Y"
                        : fmod(datum, FIG_MINUTE) == 0 ? "%b %-d, %Y, %H:%M"
                                                       : "%b %-d, %Y, %H:%M:%S");
    } else if (axis->type == FIG_LOG) {
        append_number(out, wording, datum);
    } else {
        append_label(out, &wording, &(FigTick){.at = datum});
    }
    buffer_add(out, axis->labels.suffix);
}
