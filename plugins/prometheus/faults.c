/* XID and memory errors: a finding for each GPU and rule, however many series tell of it. */
#include "prometheus/tables.h"

#include <stdlib.h>

typedef struct Rule {
    const char *id;
    const char *title;
    const char *trouble;
    const char *advice;
} Rule;

static const char MEMORY_ADVICE[] = "Drain the node, and have the GPU's memory tested.";
static const Rule XID = {"xid-error", "XID error", "reported XID errors",
                         "Look the code up in NVIDIA's XID catalogue."};
static const Rule ECC = {"memory-errors", "Double-bit ECC errors", "had memory errors",
                         MEMORY_ADVICE};
static const Rule REMAPPED = {"remapped-rows", "Rows remapped, uncorrectable",
                              "remapped memory rows", "Reset the GPU, and watch for more."};
static const Rule REMAP_FAILURE = {"remap-failure", "Row remapping failure",
                                   "could not remap memory rows", MEMORY_ADVICE};
static const Rule *const RULES[] = {
    [FAULT_XID] = &XID,
    [FAULT_XID_COUNT] = &XID,
    [FAULT_ECC] = &ECC,
    [FAULT_REMAPPED_ROWS] = &REMAPPED,
    [FAULT_REMAP_FAILURE] = &REMAP_FAILURE,
};

/* What one series shows of the period. */
typedef struct Sign {
    const Series *series;
    Figures figures;
    double value; /* the latest reading above 0, if there is a fault; else 0 */
    PrTime start; /* when it came to that value; 0 if unknown */
    PrTime end;
} Sign;

/* Remapped rows stay for good, and an XID counter until a restart, so only growth is news. The
 * exporter starts such a counter at its first error. */
static bool is_old_count(const Sign *sign)
{
    const Meaning *meaning = &sign->series->meaning;
    if (meaning->fault == FAULT_REMAPPED_ROWS) {
        return !(sign->figures.increase > 0);
    }
    return meaning->fault == FAULT_XID_COUNT && sign->figures.increase == 0 &&
           !isnan(sign->figures.before);
}

static Sign sign_of(const Series *series, const PrPeriod *period)
{
    Sign sign = {series, .figures = series_figures(series, period)};
    double previous = 0;
    if (!(sign.figures.max > 0) || is_old_count(&sign)) {
        return sign;
    }
    for (size_t i = 0; i < series->point_count && series->points[i].time < period->end; i++) {
        Point point = series->points[i];
        PrTime time = point.time != PR_NULL_INT ? point.time : 0;
        if (point.value > 0) {
            sign.start = point.value != previous ? time : sign.start;
            sign.value = point.value;
            sign.end = time;
        }
        previous = isnan(point.value) ? previous : point.value;
    }
    return sign;
}

/* A code says more than a count, growth more than none, and the newer more than the older. */
static bool says_more(const Sign *a, const Sign *b)
{
    const double first[] = {a->value > 0, a->series->meaning.fault == FAULT_XID,
                            a->figures.increase > 0, (double)a->end};
    const double second[] = {b->value > 0, b->series->meaning.fault == FAULT_XID,
                             b->figures.increase > 0, (double)b->end};
    size_t i = 0;
    while (i + 1 < PR_COUNT(first) && first[i] == second[i]) {
        i++;
    }
    return first[i] > second[i];
}

static const char *describe(const Sign *sign, const char *place)
{
    double increase = sign->figures.increase;
    int64_t count = llround(fmin(increase > 0 ? increase : sign->value, INT32_MAX));
    const char *code = series_label(sign->series, "xid");
    switch (sign->series->meaning.fault) {
    case FAULT_XID:
        return pr_intern_format("XID error %.0f occurred on %s.", sign->value, place);
    case FAULT_XID_COUNT:
        return code != NULL
                   ? pr_intern_format("XID error %s occurred on %s.", code, place)
                   : pr_intern_format("%s occurred on %s.", pr_counted(count, "XID error"), place);
    case FAULT_ECC:
        return pr_intern_format(increase > 0 ? "%s occurred on %s in this period."
                                             : "%s occurred on %s since its last reset.",
                                pr_counted(count, "double-bit ECC error"), place);
    case FAULT_REMAPPED_ROWS:
        return pr_intern_format("Uncorrectable errors cost %s %s.", place,
                                pr_counted(count, "memory row"));
    default:
        return pr_intern_format("Remapping a bad memory row failed on %s.", place);
    }
}

/* The caller frees its times and values. A code makes no chart. */
static PrEvidence evidence_of(const Series *series, const PrPeriod *period)
{
    PrTime *times = pr_allocate(series->point_count, sizeof *times);
    double *values = pr_allocate(series->point_count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < series->point_count && series->meaning.kind != KIND_CODE; i++) {
        Point point = series->points[i];
        if (point.time != PR_NULL_INT && point.time >= period->previous_start &&
            point.time < period->end) {
            times[count] = point.time;
            values[count++] = point.value;
        }
    }
    return (PrEvidence){series->meaning.title, NULL, times, values, count};
}

static void judge(PrSource *source, const Sign *sign, PrRow *row)
{
    const Rule *rule = RULES[sign->series->meaning.fault];
    const char *node = series_node(sign->series);
    const char *gpu = series_gpu(sign->series);
    const PrEntity *about = PR_ABOUT({"node", node}, {"gpu", gpu});
    if (sign->value == 0) {
        pr_examined(source, rule->id, about);
        return;
    }
    const char *place = place_name(node, gpu);
    bool is_critical = rule == &ECC && sign->figures.increase > 0;
    PrEvidence evidence = evidence_of(sign->series, pr_period(source));
    pr_report(source,
              &(PrFact){.says = {is_critical ? PR_CRITICAL : PR_WARNING, rule->id, place,
                                 describe(sign, place), rule->advice, .chart = "gpu_faults"},
                        .trouble = rule->trouble,
                        .about = about,
                        .start = sign->start,
                        .end = sign->end,
                        .figures = &(PrFigures){sign->value, sign->figures.before, NULL},
                        .evidence = evidence});
    free((void *)evidence.times);
    free((void *)evidence.values);
    pr_row_text(row, "node", node);
    pr_row_text(row, "gpu", gpu);
    pr_row_text(row, "fault", rule->title);
    pr_row_number(row, "value", sign->value);
    pr_row_number(row, "increase", sign->figures.increase);
    pr_row_time(row, "since", sign->start != 0 ? sign->start : PR_NULL_INT);
    pr_row_end(row);
}

void tables_write_faults(const Collection *collection)
{
    PrSource *source = collection->source;
    PrDict *keys = pr_dict_create();
    Sign *signs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < collection->count; i++) {
        const Series *series = &collection->series[i];
        Sign sign =
            series->meaning.fault != FAULT_NONE ? sign_of(series, pr_period(source)) : (Sign){0};
        if (sign.figures.readings == 0) {
            continue;
        }
        const void *key[] = {RULES[series->meaning.fault], series_node(series), series_gpu(series)};
        size_t number = pr_dict_add(keys, (PrText){(const char *)key, sizeof key});
        if (number >= count) {
            signs = pr_arena_append(pr_arena(source), signs, count, sizeof sign);
            signs[count++] = sign;
        } else if (says_more(&sign, &signs[number])) {
            signs[number] = sign;
        }
    }
    PrRow *row = pr_row_open(source, table_spec("faults"));
    for (size_t i = 0; i < count; i++) {
        judge(source, &signs[i], row);
    }
    pr_dict_destroy(keys);
}
