#include "iotrace/analysis/groups.h"

/* A counting sort. */
Groups groups_make(Selection selection, const Keys *keys)
{
    Groups groups = {.keys = keys,
                     .cells = pr_allocate(selection.count, sizeof *groups.cells),
                     .ends = pr_allocate(keys->count + 1, sizeof *groups.ends)};
    uint32_t *cell_keys = pr_allocate(selection.count, sizeof *cell_keys);
    for (size_t i = 0; i < selection.count; i++) {
        cell_keys[i] = keys_of_cell(keys, selection_cell(selection, i));
        groups.ends[cell_keys[i]]++;
    }
    uint32_t start = 0;
    for (size_t key = 0; key <= keys->count; key++) {
        uint32_t size = groups.ends[key];
        groups.ends[key] = start;
        start += size;
    }
    for (size_t i = 0; i < selection.count; i++) {
        groups.cells[groups.ends[cell_keys[i]]++] = selection.cells[i];
    }
    free(cell_keys);
    return groups;
}

Groups groups_of_processes(const Keys *processes)
{
    const Run *run = processes->run;
    uint32_t *cells = pr_allocate(run->cells.count, sizeof *cells);
    for (uint32_t i = 0; i < run->cells.count; i++) {
        cells[i] = i;
    }
    Groups groups = groups_make((Selection){run, cells, run->cells.count}, processes);
    free(cells);
    return groups;
}

void groups_release(Groups *groups)
{
    free(groups->cells);
    free(groups->ends);
}

Selection groups_get(const Groups *groups, uint32_t key)
{
    uint32_t start = key > 0 ? groups->ends[key - 1] : 0;
    return (Selection){groups->keys->run, groups->cells + start, groups->ends[key] - start};
}

Selection groups_all(const Groups *groups)
{
    return (Selection){groups->keys->run, groups->cells, groups->ends[groups->keys->count]};
}

Measures selection_sum(Selection selection)
{
    Measures sum = {0};
    for (size_t i = 0; i < selection.count; i++) {
        measures_add(&sum, &selection_cell(selection, i)->measures);
    }
    return sum;
}

static Measures slowest_rank_part(const Cell *cell)
{
    Measures part = cell->measures;
    double transfer = part.of[READ_TIME] + part.of[WRITE_TIME];
    double transfer_share = fmax(share_of(cell->slowest_transfer_time, transfer), 0);
    double metadata_share =
        fmax(share_of(cell->slowest_time - cell->slowest_transfer_time, part.of[METADATA_TIME]), 0);
    for (size_t i = READ_TIME; i < MEASURE_COUNT; i++) {
        part.of[i] *= i >= METADATA_TIME && i <= STAT_TIME ? metadata_share : transfer_share;
    }
    part.of[TOTAL_TIME] = cell->slowest_time;
    return part;
}

static void add_process(Measures *all, const Measures *process)
{
    for (size_t i = 0; i < FIRST_TIME; i++) {
        all->of[i] += process->of[i];
    }
    for (size_t i = FIRST_TIME; i < MEASURE_COUNT; i++) {
        all->of[i] = process->of[i] > all->of[i] ? process->of[i] : all->of[i];
    }
}

Measures selection_slowest(Selection selection)
{
    const Process *processes = selection.run->processes;
    Measures all = {0};
    Measures phase = {0};
    Measures own = {0};
    for (size_t i = 0; i < selection.count; i++) {
        const Cell *cell = selection_cell(selection, i);
        uint32_t process = cell->key.id[BY_PROCESS];
        if (process == NO_ID) {
            Measures part = slowest_rank_part(cell);
            measures_add(&all, &part);
            continue;
        }
        measures_add(&own, &cell->measures);
        uint32_t next =
            i + 1 < selection.count ? selection_cell(selection, i + 1)->key.id[BY_PROCESS] : NO_ID;
        if (next == process) {
            continue;
        }
        add_process(&phase, &own);
        own = (Measures){0};
        if (next == NO_ID || processes[next].phase != processes[process].phase) {
            measures_add(&all, &phase);
            phase = (Measures){0};
        }
    }
    return all;
}

Measures selection_slowest_on(Selection selection, const bool *is_chosen)
{
    uint32_t *cells = pr_allocate(selection.count, sizeof *cells);
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        uint32_t file = selection_cell(selection, i)->key.id[BY_FILE];
        if (file != NO_ID && is_chosen[file]) {
            cells[count++] = selection.cells[i];
        }
    }
    Measures measures = selection_slowest((Selection){selection.run, cells, count});
    free(cells);
    return measures;
}

Census census_create(const Run *run)
{
    Census census = {0};
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        census.seen_in[dimension] = pr_allocate(run_id_count(run, dimension), sizeof(uint32_t));
    }
    return census;
}

void census_release(Census *census)
{
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        free(census->seen_in[dimension]);
    }
}

double census_count(Census *census, Selection selection, Dimension dimension)
{
    census_begin(census);
    double count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        uint32_t id = selection_cell(selection, i)->key.id[dimension];
        if (id == NO_ID && dimension == BY_PROCESS) {
            return selection.run->ranks;
        }
        count += id != NO_ID && census_is_new(census, dimension, id);
    }
    return count;
}
