#include "lib/warehouse/lengths.h"

/* Requests whose mean lengths are further apart than these factors are not the same load. */
static const double INPUT_FACTOR = 1.2;
static const double OUTPUT_FACTOR = 1.5;

static bool is_apart(double a, double b, double factor)
{
    return fmax(a, b) > factor * fmin(a, b);
}

bool lengths_are_apart(Lengths a, Lengths b)
{
    return is_apart(a.input, b.input, INPUT_FACTOR) || is_apart(a.output, b.output, OUTPUT_FACTOR);
}

const char *point_with_lengths(const char *point, Lengths lengths)
{
    return pr_intern_format("%s, %.0f in, %.0f out", point, lengths.input, lengths.output);
}

/* Takes ", NUMBER" and `ending` off the end of `text`. */
static bool cut_length(PrText *text, const char *ending, double *length)
{
    const char *comma = memrchr(text->data, ',', text->size);
    if (comma == NULL || !pr_text_ends(*text, ending)) {
        return false;
    }
    PrText number = {comma + 1, (size_t)(text->data + text->size - comma - 1) - strlen(ending)};
    text->size = (size_t)(comma - text->data);
    return pr_parse_number(pr_text_trim(number), length);
}

/* A tool that names the random dataset also states its lengths, and those are settings. */
static const char *split_point(const char *point, Lengths *lengths)
{
    PrText rest = pr_text_of(point);
    if (!pr_text_holds(rest, ", random") && cut_length(&rest, " out", &lengths->output) &&
        cut_length(&rest, " in", &lengths->input)) {
        return pr_intern(rest);
    }
    *lengths = (Lengths){NAN, NAN};
    return point;
}

const char *point_without_lengths(const char *point)
{
    Lengths unused;
    return point != NULL ? split_point(point, &unused) : NULL;
}

static const char *nearest_point(const char *point, Names others)
{
    Lengths own;
    const char *settings = split_point(point, &own);
    const char *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < others.count; i++) {
        if (others.items[i] == point) {
            return point;
        }
        Lengths other;
        if (split_point(others.items[i], &other) == settings && !lengths_are_apart(own, other)) {
            double distance = fabs(log1p(own.input) - log1p(other.input)) +
                              fabs(log1p(own.output) - log1p(other.output));
            nearest = distance < least ? others.items[i] : nearest;
            least = fmin(least, distance);
        }
    }
    return nearest;
}

const char *point_counterpart(const char *point, Names ours, Names theirs)
{
    const char *nearest = nearest_point(point, theirs);
    return nearest != NULL && nearest_point(nearest, ours) == point ? nearest : NULL;
}
