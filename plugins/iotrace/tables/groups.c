/* The tables with a row for each group of cells. Their times are the slowest process's. */
#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

typedef struct Group {
    Analysis *analysis;
    const Keys *keys;
    uint32_t key;
    Selection cells;
} Group;

/* Puts the columns other than the measures. */
typedef void (*Describer)(PrRow *row, const Group *group);

static double distinct(const Group *group, Dimension dimension)
{
    return census_count(&group->analysis->census, group->cells, dimension);
}

static void describe_file(PrRow *row, const Group *group)
{
    const TracedFile *file = &group->analysis->run->files[group->key];
    pr_row_number(row, "processes", distinct(group, BY_PROCESS));
    pr_row_number(row, "stripe_count", file->stripe_count > 0 ? (double)file->stripe_count : NAN);
    pr_row_number(row, "stripe_size", file->stripe_count > 0 ? (double)file->stripe_size : NAN);
    pr_row_text(row, "file", run_file_name(group->analysis->run, group->key).data);
}

static const char *main_cause(const Measures *measures)
{
    static const char *const NAMES[COST_RANDOM] = {"metadata",    "small reads",  "small writes",
                                                   "large reads", "large writes", "empty reads"};
    Cost leader = 0;
    for (Cost cost = 1; cost < COST_RANDOM; cost++) {
        leader = cost_of(measures, cost) > cost_of(measures, leader) ? cost : leader;
    }
    return cost_of(measures, leader) > 0 ? NAMES[leader] : NULL;
}

static double count_flagged_files(const Group *group)
{
    Census *census = &group->analysis->census;
    const bool *is_flagged = group->analysis->views[BY_FILE].is_flagged;
    double count = 0;
    census_begin(census);
    for (size_t i = 0; i < group->cells.count; i++) {
        uint32_t file = selection_cell(group->cells, i)->key.id[BY_FILE];
        count += is_flagged[file] && census_is_new(census, BY_FILE, file);
    }
    return count;
}

static void describe_hotspot(PrRow *row, const Group *group)
{
    Measures slowest = selection_slowest(group->cells);
    pr_row_number(row, "files", distinct(group, BY_FILE));
    pr_row_number(row, "flagged", count_flagged_files(group));
    pr_row_text(row, "cause", main_cause(&slowest));
    pr_row_text(row, "pattern", analysis_pattern_label(group->analysis, group->key));
}

static void describe_mount(PrRow *row, const Group *group)
{
    const Run *run = group->analysis->run;
    size_t mount = pr_dict_find(run->mount_points, pr_dict_key(group->keys->names, group->key));
    pr_row_number(row, "files", distinct(group, BY_FILE));
    pr_row_text(row, "type", mount != PR_NOT_FOUND ? run->mount_types[mount] : NULL);
    pr_row_text(row, "mount", keys_name(group->keys, group->key));
}

static void describe_process(PrRow *row, const Group *group)
{
    const Run *run = group->analysis->run;
    const Process *process = &run->processes[group->key];
    pr_row_number(row, "files", distinct(group, BY_FILE));
    pr_row_number(row, "compute_time", process->compute_time > 0 ? process->compute_time : NAN);
    pr_row_text(row, "label", run_process_label(run, group->key));
    pr_row_text(row, "node", strcmp(process->host, UNKNOWN_HOST) != 0 ? process->host : NULL);
    pr_row_text(row, "process", run_process_name(run, group->key));
}

static void describe_period(PrRow *row, const Group *group)
{
    const Run *run = group->analysis->run;
    pr_row_number(row, "processes", distinct(group, BY_PROCESS));
    pr_row_number(row, "period", (double)run->periods[group->key]);
    pr_row_number(row, "start", run_period_start(run, group->key));
}

static void put_measures(PrRow *row, const Measures *measures)
{
    pr_row_number(row, "time", measures->of[TOTAL_TIME]);
    pr_row_number(row, "read_time", measures->of[READ_TIME]);
    pr_row_number(row, "write_time", measures->of[WRITE_TIME]);
    pr_row_number(row, "meta_time", measures->of[METADATA_TIME]);
    pr_row_number(row, "ops", measures_calls(measures));
    pr_row_number(row, "reads", measures->of[READS]);
    pr_row_number(row, "writes", measures->of[WRITES]);
    pr_row_number(row, "meta_ops", measures->of[METADATA_CALLS]);
    pr_row_number(row, "bytes_read", measures->of[BYTES_READ]);
    pr_row_number(row, "bytes_written", measures->of[BYTES_WRITTEN]);
}

static void write_groups(Analysis *analysis, const char *table, const Groups *groups,
                         Describer describe)
{
    PrRow *row = table_open(analysis->context, table);
    if (row == NULL) {
        return;
    }
    for (uint32_t key = 0; key < groups->keys->count; key++) {
        Group group = {analysis, groups->keys, key, groups_get(groups, key)};
        if (group.cells.count > 0) {
            Measures measures = selection_slowest(group.cells);
            put_measures(row, &measures);
            describe(row, &group);
            pr_row_end(row);
        }
    }
}

void tables_write_groups(Analysis *analysis)
{
    write_groups(analysis, "files", &analysis->views[BY_FILE].groups, describe_file);
    write_groups(analysis, "processes", &analysis->views[BY_PROCESS].groups, describe_process);
    write_groups(analysis, "periods", &analysis->views[BY_PERIOD].groups, describe_period);
    write_groups(analysis, "hotspots", &analysis->patterns, describe_hotspot);
    Keys mount_keys = keys_make(analysis->run, KEY_MOUNT);
    Groups mounts = groups_make(analysis->all, &mount_keys);
    write_groups(analysis, "mounts", &mounts, describe_mount);
    groups_release(&mounts);
    keys_release(&mount_keys);
}
