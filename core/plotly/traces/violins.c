/* The outlines of violins, and how wide they are drawn. */
#include "base/dict.h"
#include "plotly/read/axes.h"
#include "plotly/traces/types.h"
#include "stats/density.h"

/* Samples farther than this many bandwidths add nothing that could be seen. */
static const double KERNEL_REACH = 6;
enum { MOST_STEPS = 30000 };

static double choose_bandwidth(Attrs attrs, const FigBox *box)
{
    double span = box->samples[box->count - 1] - box->samples[0];
    double given = attr_within(attrs, "bandwidth", 1e-300, INFINITY, 0);
    if (given > 0 || span == 0) {
        return fmax(given, span / 1e4);
    }
    double count = (double)box->count;
    double spread = fmin(box->deviation * sqrt(count / (count - 1)), (box->q3 - box->q1) / 1.349);
    return fmax(1.059 * spread * pow(count, -0.2), span / 100);
}

static void choose_span(Draft *draft, FigBox *box, double bandwidth)
{
    enum { SOFT, HARD, MANUAL };
    Array given = attr_array(draft->attrs, "span");
    int mode =
        attr_choice(draft->attrs, "spanmode", "soft|hard|manual", given.count > 0 ? MANUAL : SOFT);
    box->span[0] = box->samples[0] - (mode == HARD ? 0 : 2 * bandwidth);
    box->span[1] = box->samples[box->count - 1] + (mode == HARD ? 0 : 2 * bandwidth);
    for (size_t end = 0; mode == MANUAL && end < 2; end++) {
        double datum =
            datum_of(draft->reading, fig_value_axis(draft->trace), array_item(given, end));
        box->span[end] = isnan(datum) ? box->span[end] : datum;
    }
}

static void estimate(Draft *draft, FigBox *box)
{
    double bandwidth = choose_bandwidth(draft->attrs, box);
    choose_span(draft, box, bandwidth);
    double length = box->span[1] - box->span[0];
    size_t steps =
        bandwidth > 0 && length > 0 ? (size_t)fmin(ceil(length / (bandwidth / 3)), MOST_STEPS) : 0;
    box->density_count = reading_spend(draft->reading, steps) ? steps + 1 : 1;
    box->densities = reading_allocate(draft->reading, box->density_count, sizeof(double));
    box->densities[0] = 1;
    for (size_t i = 0, first = 0, end = 0; steps > 0 && i < box->density_count; i++) {
        double at = box->span[0] + length * (double)i / (double)steps;
        while (end < box->count && box->samples[end] <= at + KERNEL_REACH * bandwidth) {
            end++;
        }
        while (first < end && box->samples[first] < at - KERNEL_REACH * bandwidth) {
            first++;
        }
        double share = (double)(end - first) / (double)box->count;
        box->densities[i] =
            end > first ? share * stats_density(box->samples + first, end - first, bandwidth, at)
                        : 0;
    }
}

void estimate_densities(Draft *draft)
{
    for (size_t i = 0; i < draft->trace->boxes.count; i++) {
        estimate(draft, &draft->trace->boxes.boxes[i]);
    }
}

typedef struct ScaleGroup {
    double density;
    double count;
} ScaleGroup;

/* A violin with a width of its own is scaled alone. */
static ScaleGroup *group_of(const Draft *draft, PrDict *names, ScaleGroup *groups)
{
    const char *name = attr_text(draft->attrs, "scalegroup", "");
    PrText key = pr_text_of(name[0] != '\0' ? name : draft->trace->name);
    PrText own = {(const char *)&draft->trace->index, sizeof draft->trace->index};
    return &groups[dict_add(names, attr_number(draft->attrs, "width", 0) > 0 ? own : key)];
}

static void scale_trace(const Draft *draft, const ScaleGroup *group)
{
    FigBoxes *boxes = &draft->trace->boxes;
    bool by_count = attr_is(draft->attrs, "scalemode", "count");
    for (FigBox *box = boxes->boxes; box < boxes->boxes + boxes->count; box++) {
        for (size_t i = 0; i < box->density_count; i++) {
            box->densities[i] *=
                (by_count ? (double)box->count / group->count : 1) / group->density;
        }
    }
}

void scale_violins(Reading *reading)
{
    Draft *end = reading->drafts + reading->figure->trace_count;
    PrDict *names = dict_create();
    ScaleGroup *groups = mem_allocate(reading->figure->trace_count + 1, sizeof *groups);
    for (Draft *draft = reading->drafts; draft < end; draft++) {
        const FigBoxes *boxes = &draft->trace->boxes;
        for (size_t b = 0;
             draft->trace->kind == FIG_VIOLINS && draft->trace->drawn && b < boxes->count; b++) {
            ScaleGroup *group = group_of(draft, names, groups);
            group->count = fmax(group->count, (double)boxes->boxes[b].count);
            for (size_t i = 0; i < boxes->boxes[b].density_count; i++) {
                group->density = fmax(group->density, boxes->boxes[b].densities[i]);
            }
        }
    }
    for (Draft *draft = reading->drafts; draft < end; draft++) {
        if (draft->trace->kind == FIG_VIOLINS && draft->trace->drawn) {
            scale_trace(draft, group_of(draft, names, groups));
        }
    }
    free(groups);
    dict_destroy(names);
}
