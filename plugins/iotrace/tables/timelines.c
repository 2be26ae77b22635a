#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

/* One of an activity's rows, and the ranks or process that it stands for. */
typedef struct Lane {
    size_t row;
    const char *first;
    const char *last;
    const char *thread; /* NULL unless it is needed to tell lanes apart */
} Lane;

typedef struct Lanes {
    Lane *items;
    size_t count;
} Lanes;

static Lanes lanes_of_ranks(const Run *run)
{
    size_t ranks = (size_t)run->ranks;
    size_t each = run->ranks_per_row;
    Lanes lanes = {.count = (ranks + each - 1) / each};
    lanes.items = pr_allocate(lanes.count, sizeof(Lane));
    for (size_t row = 0; row < lanes.count; row++) {
        size_t end = (row + 1) * each < ranks ? (row + 1) * each : ranks;
        lanes.items[row] = (Lane){.row = row,
                                  .first = pr_intern_format("%zu", row * each),
                                  .last = pr_intern_format("%zu", end - 1)};
    }
    return lanes;
}

static int compare_lanes(const void *first, const void *second)
{
    const Lane *a = first;
    const Lane *b = second;
    int order = strverscmp(a->first, b->first);
    order = order != 0 ? order : strverscmp(a->thread, b->thread);
    return order != 0 ? order : compare_reals((double)a->row, (double)b->row);
}

static Lanes lanes_of_processes(const Run *run)
{
    Lanes lanes = {.items = pr_allocate(run->process_count, sizeof(Lane))};
    for (size_t row = 0; row < run->process_count; row++) {
        const Process *process = &run->processes[row];
        if (process->layer_time[LAYER_STORAGE] > 0) {
            lanes.items[lanes.count++] = (Lane){row, process->rank, process->rank, process->thread};
        }
    }
    qsort(lanes.items, lanes.count, sizeof(Lane), compare_lanes);
    bool repeats_ranks = false;
    for (size_t i = 1; i < lanes.count; i++) {
        repeats_ranks = repeats_ranks || lanes.items[i].first == lanes.items[i - 1].first;
    }
    for (size_t i = 0; repeats_ranks && i < lanes.count; i++) {
        Lane *lane = &lanes.items[i];
        lane->first = lane->last = pr_intern_format("%s/%s", lane->first, lane->thread);
    }
    return lanes;
}

/* One row of the heat map. Its ends are written even if idle, so that it is there in full. */
static void write_band(PrRow *row, const Run *run, LayerId layer, Lanes band)
{
    const Activity *activity = &run->transfers[layer];
    const char *first = band.items[0].first;
    const char *last = band.items[band.count - 1].last;
    const char *label = first == last ? first : pr_intern_format("%s–%s", first, last);
    for (size_t bin = 0; bin < activity->bin_count; bin++) {
        double bytes = 0;
        for (size_t i = 0; i < band.count; i++) {
            bytes += activity_at(activity, band.items[i].row, bin);
        }
        if (bytes > 0 || bin <= 1 || bin + 1 == activity->bin_count) {
            pr_row_text(row, "layer", layer_name(layer));
            pr_row_text(row, "ranks", label);
            pr_row_number(row, "start", (double)bin * activity->width);
            pr_row_number(row, "bytes", bytes > 0 ? bytes : NAN);
            pr_row_end(row);
        }
    }
}

static void write_heat_map(const Run *run)
{
    PrRow *row = table_open(run->context, "heat_map");
    if (row == NULL) {
        return;
    }
    Lanes lanes = run->ranks_per_row > 0 ? lanes_of_ranks(run) : lanes_of_processes(run);
    size_t each = (lanes.count + HEAT_MAP_ROWS - 1) / HEAT_MAP_ROWS;
    for (LayerId layer = 0; layer < INTERFACE_COUNT; layer++) {
        for (size_t i = 0; run->transfers[layer].rows != NULL && i < lanes.count; i += each) {
            size_t left = lanes.count - i;
            write_band(row, run, layer, (Lanes){&lanes.items[i], left < each ? left : each});
        }
    }
    free(lanes.items);
}

static void write_bandwidth(const Run *run)
{
    PrRow *row = table_open(run->context, "bandwidth");
    if (row == NULL) {
        return;
    }
    for (LayerId layer = 0; layer < INTERFACE_COUNT; layer++) {
        const Activity *activity = &run->transfers[layer];
        for (size_t bin = 0; bin < activity->bin_count; bin++) {
            pr_row_text(row, "layer", layer_name(layer));
            pr_row_number(row, "start", (double)bin * activity->width);
            pr_row_number(row, "width", activity->width);
            pr_row_number(row, "read", activity->totals[READ][bin] / activity->width);
            pr_row_number(row, "write", activity->totals[WRITE][bin] / activity->width);
            pr_row_end(row);
        }
    }
}

static void write_busy(const Run *run)
{
    const Activity *busy = &run->busy;
    bool computes = false;
    for (size_t bin = 0; bin < busy->bin_count; bin++) {
        computes = computes || busy->totals[BUSY_COMPUTING][bin] > 0;
    }
    PrRow *row = computes ? table_open(run->context, "busy") : NULL;
    if (row == NULL) {
        return;
    }
    for (size_t bin = 0; bin < busy->bin_count; bin++) {
        pr_row_number(row, "start", (double)bin * busy->width);
        pr_row_number(row, "in_io", busy->totals[BUSY_IN_IO][bin] / busy->width);
        pr_row_number(row, "computing", busy->totals[BUSY_COMPUTING][bin] / busy->width);
        pr_row_end(row);
    }
}

void tables_write_timelines(const Run *run)
{
    write_heat_map(run);
    write_bandwidth(run);
    write_busy(run);
}
