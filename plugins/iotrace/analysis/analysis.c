#include "iotrace/analysis/analysis.h"

static double count_used_keys(const Analysis *analysis, KeyKind kind)
{
    Keys keys = keys_make(analysis->run, kind);
    Groups groups = groups_make(analysis->all, &keys);
    double count = 0;
    for (uint32_t key = 0; key < keys.count; key++) {
        count += groups_get(&groups, key).count > 0;
    }
    groups_release(&groups);
    keys_release(&keys);
    return count;
}

static double count_shared_files(Analysis *analysis)
{
    double count = 0;
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        Selection cells = groups_get(&analysis->views[BY_FILE].groups, file);
        count += census_count(&analysis->census, cells, BY_PROCESS) > 1;
    }
    return count;
}

static double longest_compute_time(const Run *run)
{
    double longest = 0;
    for (size_t i = 0; i < run->process_count; i++) {
        longest = fmax(longest, run->processes[i].compute_time);
    }
    return longest > 0 ? longest : NAN;
}

/* Darshan also knows of idle ranks and of logs that follow each other; of hosts, only with DXT. */
static void take_darshan_figures(const Run *run, Summary *summary)
{
    summary->processes = run->ranks;
    summary->io_time = fmin(run->layers[LAYER_APPLICATION].slowest_time, run->runtime);
    summary->process_time = run->rank_time;
    summary->process_io_time = run->rank_io_time;
    summary->apps = 1;
    if (!run->layers[LAYER_DXT_POSIX].is_present) {
        summary->nodes = NAN;
        summary->periods = NAN;
    }
}

/* The time of the layers beneath a library, on the files that went through it. */
static double time_beneath(const Analysis *analysis, LayerId library)
{
    const Run *run = analysis->run;
    bool *is_chosen = pr_allocate(run->file_count, sizeof *is_chosen);
    unsigned layers = 0;
    for (size_t file = 0; file < run->file_count; file++) {
        is_chosen[file] = (run->files[file].layers & 1U << library) != 0;
        layers |= is_chosen[file] ? run->files[file].layers : 0;
    }
    double time = selection_slowest_on(analysis->all, is_chosen).of[TOTAL_TIME];
    free(is_chosen);
    if (library != LAYER_MPIIO && (layers & 1U << LAYER_MPIIO) != 0) {
        time = fmax(time, run->layers[LAYER_MPIIO].slowest_time);
    }
    /* A driver for DAOS or another store gives the file a name of its own. */
    time = time > 0 ? time : run->layers[LAYER_STORAGE].slowest_time;
    return fmax(fmin(time, run->layers[library].slowest_time), 0);
}

static void summarise(Analysis *analysis)
{
    const Run *run = analysis->run;
    Summary *summary = &analysis->summary;
    *summary = (Summary){.tracer = run->tracer,
                         .job = run->job,
                         .user = run->user,
                         .application = run->application,
                         .command = run->command,
                         .start = run->start,
                         .jobs = 1,
                         .runtime = run->runtime,
                         .nodes = count_used_keys(analysis, KEY_NODE),
                         .apps = count_used_keys(analysis, KEY_APP),
                         .shared_files = count_shared_files(analysis),
                         .traced_calls = run->traced_calls,
                         .compute_time = longest_compute_time(run),
                         .slowest = selection_slowest(analysis->all),
                         .is_partial = run_partial_module(run) != NULL};
    summary->files = census_count(&analysis->census, analysis->all, BY_FILE);
    summary->processes = census_count(&analysis->census, analysis->all, BY_PROCESS);
    summary->periods = census_count(&analysis->census, analysis->all, BY_PERIOD);
    summary->io_time = summary->slowest.of[TOTAL_TIME];
    summary->process_time = summary->processes * summary->runtime;
    summary->process_io_time = summary->processes * fmin(summary->io_time, summary->runtime);
    memcpy(summary->layers, run->layers, sizeof summary->layers);
    for (LayerId layer = 0; layer < INTERFACE_COUNT; layer++) {
        if (layer_is_library(layer) && run->layers[layer].is_present) {
            summary->layers[layer].time_beneath = time_beneath(analysis, layer);
        }
    }
    if (run->tracer == TRACER_DARSHAN) {
        take_darshan_figures(run, summary);
    }
}

Analysis *analysis_create(Run *run)
{
    Analysis *analysis = pr_allocate(1, sizeof *analysis);
    analysis->context = run->context;
    analysis->run = run;
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        analysis->keys[dimension] = keys_make(run, (KeyKind)dimension);
    }
    analysis->in_order = groups_of_processes(&analysis->keys[BY_PROCESS]);
    analysis->all = groups_all(&analysis->in_order);
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        analysis->views[dimension] = view_make(analysis->all, &analysis->keys[dimension]);
    }
    analysis->pattern_keys = keys_make(run, KEY_PATTERN);
    analysis->patterns = groups_make(analysis->all, &analysis->pattern_keys);
    analysis->costliest_files = leaders_find(&analysis->views[BY_FILE].groups);
    analysis->costliest_patterns = leaders_find(&analysis->patterns);
    analysis->targets = targets_measure(&analysis->views[BY_FILE].groups);
    analysis->census = census_create(run);
    analysis->sum = selection_sum(analysis->all);
    summarise(analysis);
    return analysis;
}

void analysis_destroy(Analysis *analysis)
{
    if (analysis == NULL) {
        return;
    }
    for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        view_release(&analysis->views[dimension]);
        keys_release(&analysis->keys[dimension]);
    }
    groups_release(&analysis->in_order);
    groups_release(&analysis->patterns);
    keys_release(&analysis->pattern_keys);
    free(analysis->targets.items);
    census_release(&analysis->census);
    run_destroy(analysis->run);
    free(analysis);
}

/* Cuts the next run of digits off a path, and gives what precedes it in `before`. */
static PrText cut_number(const char **path, PrText *before)
{
    *before = (PrText){*path, strcspn(*path, DIGITS)};
    PrText number = {*path + before->size, strspn(*path + before->size, DIGITS)};
    *path = number.data + number.size;
    return number;
}

/* Sets `varies` for each of the path's numbers in which `other` differs. */
static void mark_differences(const char *path, const char *other, bool *varies)
{
    PrText before;
    for (size_t i = 0; *path != '\0'; i++) {
        PrText number = cut_number(&path, &before);
        varies[i] |= !pr_text_equal(number, cut_number(&other, &before));
    }
}

const char *analysis_pattern_label(Analysis *analysis, uint32_t pattern)
{
    Selection cells = groups_get(&analysis->patterns, pattern);
    PrText first = run_file_name(analysis->run, selection_cell(cells, 0)->key.id[BY_FILE]);
    bool *varies = pr_allocate(first.size, sizeof *varies);
    census_begin(&analysis->census);
    for (size_t i = 1; i < cells.count; i++) {
        uint32_t file = selection_cell(cells, i)->key.id[BY_FILE];
        if (census_is_new(&analysis->census, BY_FILE, file)) {
            mark_differences(first.data, run_file_name(analysis->run, file).data, varies);
        }
    }
    PrBuffer label = {0};
    const char *path = first.data;
    for (size_t i = 0; *path != '\0'; i++) {
        PrText before;
        PrText number = cut_number(&path, &before);
        pr_append(&label, before);
        pr_append(&label, varies[i] ? pr_text_of("*") : number);
    }
    free(varies);
    const char *kept = pr_intern((PrText){label.data, label.size});
    free(label.data);
    return kept;
}
