/* What traces that stand side by side share. */
#include "base/dict.h"
#include "plotly/traces/types.h"

int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

size_t sort_distinct(double *numbers, size_t count, double *least_step)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[known] = numbers[i];
        known += isfinite(numbers[i]);
    }
    *least_step = 1;
    if (known == 0) {
        return 0;
    }
    qsort(numbers, known, sizeof *numbers, compare_doubles);
    double span = numbers[known - 1] - numbers[0];
    double rounding = span / (double)known / 1e4;
    size_t kept = 1;
    *least_step = span > 0 ? span : 1;
    for (size_t i = 1; i < known; i++) {
        if (numbers[i] - numbers[kept - 1] > rounding) {
            *least_step = fmin(*least_step, numbers[i] - numbers[kept - 1]);
            numbers[kept++] = numbers[i];
        }
    }
    return kept;
}

size_t find_distinct(const double *numbers, size_t count, double number)
{
    size_t low = 0;
    while (count - low > 1) {
        size_t middle = (low + count) / 2;
        *(numbers[middle] <= number ? &low : &count) = middle;
    }
    return low;
}

static bool is_multiple(double number, double step)
{
    return fabs(remainder(number / step, 1)) < 1e-6;
}

void limit_tick_step(FigAxis *axis, double step, double first)
{
    FigStep *least = &axis->least_step;
    bool is_in_phase =
        least->size > 0 && is_multiple(first - least->origin, fmin(step, least->size));
    bool is_plain = step > 0 && (axis->type == FIG_LINEAR || axis->type == FIG_DATE);
    if (is_plain && (least->size == 0 || (is_in_phase && is_multiple(least->size, step)))) {
        *least = (FigStep){FIG_STEP_EVEN, step, first};
    } else if (!is_plain || !is_in_phase || !is_multiple(step, least->size)) {
        least->size = -1;
    }
}

static bool is_like(const FigTrace *a, const FigTrace *b)
{
    return b->drawn && a->kind == b->kind && a->axes[0] == b->axes[0] && a->axes[1] == b->axes[1] &&
           (a->horizontal == b->horizontal || a->kind == FIG_SCATTER);
}

Draft **drafts_like(Draft *first, size_t *count)
{
    Reading *reading = first->reading;
    Draft **drafts = NULL;
    *count = 0;
    for (size_t i = first->trace->index; i-- > 0;) {
        if (is_like(first->trace, &reading->figure->traces[i])) {
            return NULL;
        }
    }
    for (size_t i = first->trace->index; first->trace->drawn && i < reading->figure->trace_count;
         i++) {
        if (is_like(first->trace, &reading->figure->traces[i])) {
            drafts = mem_append(drafts, *count, sizeof(Draft *));
            drafts[(*count)++] = &reading->drafts[i];
        }
    }
    return drafts;
}

static PrText group_name(const Draft *draft, const char *key)
{
    const PrJson *name = attr_json(draft->attrs, key);
    return pr_text_of(name != NULL ? name->text : NULL);
}

size_t offset_slot(const Draft *draft, size_t *slots)
{
    const Reading *reading = draft->reading;
    const FigTrace *trace = draft->trace;
    PrText own = group_name(draft, "offsetgroup");
    *slots = 0;
    if (own.size == 0) {
        return 0;
    }
    PrText alignment = group_name(draft, "alignmentgroup");
    PrDict *names = dict_create();
    for (const Draft *other = reading->drafts;
         other < reading->drafts + reading->figure->trace_count; other++) {
        if (!other->trace->absent && other->trace->kind == trace->kind &&
            other->trace->horizontal == trace->horizontal &&
            fig_position_axis(other->trace)->leader == fig_position_axis(trace)->leader &&
            pr_text_equal(group_name(other, "alignmentgroup"), alignment) &&
            group_name(other, "offsetgroup").size > 0) {
            dict_add(names, group_name(other, "offsetgroup"));
        }
    }
    size_t slot = dict_find(names, own);
    *slots = dict_count(names);
    dict_destroy(names);
    return slot;
}
