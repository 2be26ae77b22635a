#include "base/dict.h"
#include "plotly/read/axes.h"
#include "stats/stats.h"

typedef enum OrderBy {
    BY_NAME,
    BY_TOTAL,
    BY_SUM,
    BY_MIN,
    BY_MAX,
    BY_MEAN,
    BY_MEDIAN,
    BY_GEOMETRIC_MEAN,
    BY_LEVELS
} OrderBy;

typedef struct Ranked {
    size_t index;
    const char *name;
    double *values;
    size_t count;
    double keys[2];
} Ranked;

typedef struct Ranking {
    Ranked *items;
    size_t count;
} Ranking;

static void add_value(Ranking ranking, double category, double value)
{
    if (category >= 0 && category < (double)ranking.count && !isnan(value)) {
        Ranked *item = &ranking.items[(size_t)category];
        item->values = mem_append(item->values, item->count, sizeof value);
        item->values[item->count++] = value;
    }
}

static void collect_grid(Ranking ranking, const FigGrid *grid, size_t dimension)
{
    for (size_t i = 0; i < grid->counts[0] * grid->counts[1]; i++) {
        size_t place = dimension == 0 ? i % grid->counts[0] : i / grid->counts[0];
        add_value(ranking, round(grid->centres[dimension][place]), grid->z[i]);
    }
}

static void collect(Ranking ranking, const FigTrace *trace, size_t dimension)
{
    if (trace->kind == FIG_SCATTER) {
        const double *pair[] = {trace->scatter.x, trace->scatter.y};
        for (size_t i = 0; i < trace->scatter.count; i++) {
            add_value(ranking, pair[dimension][i], pair[!dimension][i]);
        }
    } else if (trace->kind == FIG_HEATMAP || trace->kind == FIG_CONTOUR) {
        collect_grid(ranking, &trace->grid, dimension);
    } else if (trace->kind == FIG_BARS && dimension == trace->horizontal) {
        for (size_t i = 0; i < trace->bars.count; i++) {
            add_value(ranking, round(trace->bars.bars[i].position), trace->bars.bars[i].value);
        }
    } else if (trace->kind != FIG_BARS && dimension == trace->horizontal) {
        for (const FigBox *box = trace->boxes.boxes; box < trace->boxes.boxes + trace->boxes.count;
             box++) {
            for (size_t i = 0; i < box->count; i++) {
                add_value(ranking, box->position, box->samples[i]);
            }
        }
    }
}

static double summarise(const Ranked *item, OrderBy by)
{
    if (item->count == 0) {
        return 0;
    }
    if (by == BY_MIN || by == BY_MAX || by == BY_MEDIAN) {
        return stats_quantile(item->values, item->count, by == BY_MEDIAN ? 0.5 : by == BY_MAX);
    }
    double sum = 0;
    for (size_t i = 0; i < item->count; i++) {
        sum += by == BY_GEOMETRIC_MEAN ? log(item->values[i]) : item->values[i];
    }
    double mean = sum / (double)item->count;
    return by == BY_GEOMETRIC_MEAN ? exp(mean) : by == BY_MEAN ? mean : sum;
}

static int compare_ranked(const void *first, const void *second)
{
    const Ranked *a = first;
    const Ranked *b = second;
    for (size_t i = 0; i < 2; i++) {
        if (a->keys[i] < b->keys[i] || a->keys[i] > b->keys[i]) {
            return a->keys[i] < b->keys[i] ? -1 : 1;
        }
    }
    int by_name = a->name != NULL ? strcmp(a->name, b->name) : 0;
    return by_name != 0 ? by_name : a->index < b->index ? -1 : 1;
}

/* Each level of a multicategory axis keeps the order in which its names first appear. */
static void rank_by_levels(Ranking ranking, const FigCategories *categories)
{
    for (size_t level = 0; level < 2; level++) {
        PrDict *seen = dict_create();
        for (size_t i = 0; i < ranking.count; i++) {
            const char *name = (level == 0 ? categories->groups : categories->names)[i];
            ranking.items[i].keys[level] = (double)dict_add(seen, pr_text_of(name));
        }
        dict_destroy(seen);
    }
}

static void rank_by_values(Reading *reading, const FigAxis *axis, Ranking ranking, OrderBy by,
                           bool descends)
{
    for (size_t i = 0; i < reading->figure->trace_count; i++) {
        const FigTrace *trace = &reading->figure->traces[i];
        for (size_t dimension = 0; trace->drawn && dimension < 2; dimension++) {
            if (trace->axes[dimension] != NULL && trace->axes[dimension]->leader == axis->leader) {
                collect(ranking, trace, dimension);
            }
        }
    }
    for (size_t i = 0; i < ranking.count; i++) {
        ranking.items[i].keys[0] = summarise(&ranking.items[i], by) * (descends ? -1 : 1);
        free(ranking.items[i].values);
    }
}

static void rank_by_names(Ranking ranking, const FigCategories *categories)
{
    bool all_numbers = true;
    for (size_t i = 0; i < ranking.count; i++) {
        char *end = NULL;
        ranking.items[i].name = categories->names[i];
        ranking.items[i].keys[0] = strtod(categories->names[i], &end);
        all_numbers &= *end == '\0' && isfinite(ranking.items[i].keys[0]);
    }
    for (size_t i = 0; !all_numbers && i < ranking.count; i++) {
        ranking.items[i].keys[0] = 0;
    }
}

/* Returns whether the order differs from the one that the axis has. */
static bool sort_axis(Reading *reading, const FigAxis *axis, FigCategories *order)
{
    static const char CHOICES[] =
        "category ascending|category descending|total ascending|total descending|sum ascending|"
        "sum descending|min ascending|min descending|max ascending|max descending|mean ascending|"
        "mean descending|median ascending|median descending|geometric mean ascending|"
        "geometric mean descending";
    int choice = attr_choice(reading->axes[axis->index].attrs, "categoryorder", CHOICES, -1);
    if (axis->type != FIG_MULTICATEGORY && (axis->type != FIG_CATEGORY || choice < 0)) {
        return false;
    }
    OrderBy by = axis->type == FIG_MULTICATEGORY ? BY_LEVELS : (OrderBy)(choice / 2);
    const FigCategories *categories = axis->categories;
    Ranking ranking = {mem_allocate(categories->count + 1, sizeof(Ranked)), categories->count};
    for (size_t i = 0; i < ranking.count; i++) {
        ranking.items[i].index = i;
    }
    if (by == BY_LEVELS) {
        rank_by_levels(ranking, categories);
    } else if (by == BY_NAME) {
        rank_by_names(ranking, categories);
    } else {
        rank_by_values(reading, axis, ranking, by, choice % 2 == 1);
    }
    qsort(ranking.items, ranking.count, sizeof(Ranked), compare_ranked);
    *order = (FigCategories){.names = reading_allocate(reading, ranking.count, sizeof(char *)),
                             .groups = reading_allocate(reading, ranking.count, sizeof(char *)),
                             .count = ranking.count};
    bool differs = false;
    for (size_t i = 0; i < ranking.count; i++) {
        size_t from = ranking.items[by == BY_NAME && choice == 1 ? ranking.count - 1 - i : i].index;
        order->names[i] = categories->names[from];
        order->groups[i] = categories->groups[from];
        differs |= from != i;
    }
    free(ranking.items);
    return differs;
}

const FigCategories *sort_categories(Reading *reading)
{
    const Fig *figure = reading->figure;
    FigCategories *orders = reading_allocate(reading, figure->axis_count, sizeof *orders);
    bool differs = false;
    for (size_t i = 0; i < figure->axis_count; i++) {
        differs |= sort_axis(reading, figure->axes[i], &orders[figure->axes[i]->leader->index]);
    }
    return differs ? orders : NULL;
}
