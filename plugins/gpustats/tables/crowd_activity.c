#include "summaries.h"

enum { MOST_GPUS_SINGLED_OUT = 8, COLUMN_COUNT = 8 };

/* A line's rows. */
typedef struct Line {
    const char *name;
    const char *node;
    Bins bins;
    const double *heat; /* for each bin, in place of its peak; or NULL */
} Line;

static void add_line(PrTable *table, const Cluster *cluster, const Line *line)
{
    for (size_t i = 0; i < line->bins.count; i++) {
        const Bin *bin = &line->bins.items[i];
        bool has_flag = line->heat == NULL && !isnan(bin->slowed);
        const PrValue row[COLUMN_COUNT] = {
            pr_int(grid_time(&cluster->calendar, line->bins.first + (int64_t)i)),
            pr_text(line->name),
            pr_text(line->node),
            pr_real(bin_utilization(bin)),
            pr_real(line->heat != NULL ? line->heat[i] : bin->heat),
            pr_int(has_flag ? (int64_t)bin->slowed : PR_NULL_INT),
            pr_real(bin_power(bin)),
            pr_real(bin->weight),
        };
        pr_add_row(table, row);
    }
}

static void add_mean_line(PrTable *table, const Cluster *cluster)
{
    Bins all = tracks_in_period(cluster, cluster->tracks);
    Mean *means = pr_allocate(all.count + 1, sizeof *means);
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        const Bins *bins = &cluster->tracks.items[i]->bins;
        for (size_t bin = 0; bin < bins->count; bin++) {
            int64_t index = bins->first + (int64_t)bin - all.first;
            if (index >= 0 && (size_t)index < all.count && !isnan(bins->items[bin].heat)) {
                means[index].weight += bins->items[bin].weight;
                means[index].sum += bins->items[bin].weight * bins->items[bin].heat;
            }
        }
    }
    double *heat = pr_allocate(all.count + 1, sizeof *heat);
    for (size_t i = 0; i < all.count; i++) {
        heat[i] = mean_of(means[i]);
    }
    add_line(table, cluster, &(Line){"Mean of all GPUs", NULL, all, heat});
    free(heat);
    free(means);
    free(all.items);
}

/* The least attention that earns a line. */
static double least_attention(const Cluster *cluster)
{
    double top[MOST_GPUS_SINGLED_OUT] = {0};
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        double attention = cluster->gpus[i]->attention;
        for (size_t place = 0; place < MOST_GPUS_SINGLED_OUT; place++) {
            double lesser = fmin(attention, top[place]);
            top[place] = fmax(attention, top[place]);
            attention = lesser;
        }
    }
    return top[MOST_GPUS_SINGLED_OUT - 1];
}

void add_crowd_activity(const Cluster *cluster)
{
    const PrColumn columns[COLUMN_COUNT] = {
        SAMPLE_COLUMNS[FIELD_TIME],
        SAMPLE_COLUMNS[FIELD_GPU],
        SAMPLE_COLUMNS[FIELD_NODE],
        {"utilization", PR_REAL, "GPU utilization", "%", .better = PR_BETTER_HIGHER},
        SAMPLE_COLUMNS[FIELD_TEMPERATURE],
        {"thermal_slowdown", PR_BOOL, .label = "Slowed down for heat"},
        SAMPLE_COLUMNS[FIELD_POWER],
        SAMPLE_COLUMNS[FIELD_WEIGHT],
    };
    PrTable *table = pr_table_open(cluster->options->source, "activity", columns, COLUMN_COUNT);
    double least = least_attention(cluster);
    size_t ties = MOST_GPUS_SINGLED_OUT;
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        ties -= cluster->gpus[i]->attention > least ? 1 : 0;
    }
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        const Gpu *gpu = cluster->gpus[i];
        bool takes_tie = gpu->attention == least && least > 0 && ties > 0;
        ties -= takes_tie ? 1 : 0;
        if (gpu->attention > least || takes_tie) {
            Line line = {gpu->name, gpu->node, .bins = tracks_in_period(cluster, gpu->tracks)};
            add_line(table, cluster, &line);
            free(line.bins.items);
        }
    }
    add_mean_line(table, cluster);
}
