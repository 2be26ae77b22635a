/* Reading the logs of one job into a run, on one clock. */
#include "iotrace/darshan/darshan.h"

#include "iotrace/darshan/reader.h"

#include <inttypes.h>

/* A layer comes before those beneath it, and the heat map before DXT, since the later ones ask
 * about the earlier. */
static const char *const MODULE_ORDER[] = {
    "MPI-IO", "POSIX",   "H5F", "H5D",  "PNETCDF_FILE", "PNETCDF_VAR", "LUSTRE",
    "STDIO",  "HEATMAP", "DFS", "DAOS", "DXT_POSIX",    "DXT_MPIIO"};

/* Logs that overlap in time make a phase, which is as slow as its slowest log. Phases add up. */
typedef struct Phases {
    size_t count; /* of those that have ended */
    double end;
    double slowest[LAYER_COUNT];
} Phases;

static bool read_module(LogReader *reader, const Slot *slot)
{
    PrText module = pr_text_of(slot->module);
    if (pr_text_is(module, "LUSTRE")) {
        return lustre_read(reader, slot->version);
    }
    if (pr_text_is(module, "HEATMAP")) {
        return heat_map_read(reader, slot->version);
    }
    if (pr_text_starts(module, "DXT")) {
        return dxt_read(reader, pr_text_ends(module, "POSIX") ? LAYER_DXT_POSIX : LAYER_DXT_MPIIO,
                        slot->version);
    }
    return counters_read(reader, slot->module, slot->version);
}

static bool has_reader(const char *module)
{
    for (size_t i = 0; i < PR_COUNT(MODULE_ORDER); i++) {
        if (strcmp(module, MODULE_ORDER[i]) == 0) {
            return true;
        }
    }
    return false;
}

static Module *list_module(Run *run, const Slot *slot)
{
    const char *name = pr_intern_string(slot->module);
    size_t index = 0;
    while (index < run->module_count && run->modules[index].name != name) {
        index++;
    }
    if (index == run->module_count) {
        run->modules = pr_array_append(run->modules, run->module_count++, sizeof *run->modules);
        run->modules[index] = (Module){.name = name, .version = slot->version};
    }
    run->modules[index].is_partial |= slot->is_partial;
    return &run->modules[index];
}

static void remark_on_header(Run *run, const Log *log)
{
    const char *file = log->file->name;
    if (log->format == FORMAT_3_20) {
        run_remark(run, PR_WARNING, file,
                   pr_format("Darshan 3.2.0 wrote this log, and could corrupt counters"));
    }
    for (size_t i = 0; i < log->slot_count; i++) {
        const Slot *slot = &log->slots[i];
        if (slot->module == NULL) {
            run_remark(run, PR_WARNING, file,
                       pr_format("the module in slot %zu is unknown to us, and was left out",
                                 slot->number));
            run->left_out = pr_intern_format("the module in slot %zu", slot->number);
            continue;
        }
        list_module(run, slot);
        if (!has_reader(slot->module)) {
            run_remark(run, PR_INFO, file,
                       pr_format("the %s module was left out: it does not count calls on files",
                                 slot->module));
        }
        if (slot->is_partial) {
            run_remark(run, PR_WARNING, file,
                       pr_format("the %s data is partial: Darshan ran out of room, so its "
                                 "totals are lower bounds",
                                 slot->module));
        }
    }
}

static void read_slot(LogReader *reader, const Slot *slot)
{
    Run *run = reader->run;
    region_enter(reader->region, slot->module, slot->extent, reader->log->compression);
    if (read_module(reader, slot)) {
        list_module(run, slot)->is_read = true;
        return;
    }
    run->left_out = pr_intern_format("the %s module", slot->module);
    run_remark(run, PR_WARNING, reader->log->file->name,
               pr_format("the %s module was left out: its version, %" PRIu32 ", is unknown to us",
                         slot->module, slot->version));
}

static void read_modules(LogReader *reader)
{
    const Log *log = reader->log;
    for (size_t module = 0; module < PR_COUNT(MODULE_ORDER); module++) {
        for (size_t i = 0; i < log->slot_count; i++) {
            const Slot *slot = &log->slots[i];
            if (slot->module != NULL && slot->extent.size > 0 &&
                strcmp(slot->module, MODULE_ORDER[module]) == 0) {
                read_slot(reader, slot);
            }
        }
    }
    /* A log that is cut in a module we pass over is still cut. */
    uint64_t end = 0;
    for (size_t i = 0; i < log->slot_count; i++) {
        Extent extent = log->slots[i].extent;
        end = extent.offset + extent.size > end ? extent.offset + extent.size : end;
    }
    region_enter(reader->region, "last module's", (Extent){end, 0}, COMPRESSION_NONE);
}

/* The lines after the command are "type<TAB>mount point". */
static void take_mounts(Run *run, const Log *log)
{
    PrText lines = pr_text_of(log->text);
    pr_text_cut(&lines, '\n');
    while (lines.size > 0) {
        PrText point = pr_text_cut(&lines, '\n');
        PrText type = pr_text_cut(&point, '\t');
        size_t count = pr_dict_count(run->mount_points);
        if (point.size > 0 && pr_dict_add(run->mount_points, point) == count) {
            run->mount_types = pr_array_append(run->mount_types, count, sizeof(char *));
            run->mount_types[count] = pr_intern(type);
        }
    }
}

static void end_phase(Run *run, Phases *phases)
{
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        run->layers[layer].slowest_time += phases->slowest[layer];
    }
    phases->count++;
    memset(phases->slowest, 0, sizeof phases->slowest);
}

/* The application waits for the outermost layer that it calls. A sum beyond the runtime comes from
 * threads, or from shared files whose slowest ranks ran side by side. */
static double waiting_time(const double *slowest, double runtime)
{
    double library = fmax(slowest[LAYER_HDF5], slowest[LAYER_PNETCDF]);
    return fmin(fmax(fmax(slowest[LAYER_STORAGE], slowest[LAYER_APPLICATION]), library), runtime);
}

/* Darshan's "time by slowest": the slowest rank on its own files, plus each shared file's. */
static void add_slowest_times(const LogReader *reader, size_t first_process, Phases *phases)
{
    Run *run = reader->run;
    double slowest[LAYER_COUNT] = {0};
    for (size_t i = first_process; i < run->process_count; i++) {
        const double *times = run->processes[i].layer_time;
        for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
            slowest[layer] = fmax(slowest[layer], times[layer]);
        }
    }
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        slowest[layer] += reader->shared_time[layer];
    }
    slowest[LAYER_APPLICATION] = waiting_time(slowest, reader->log->runtime);

    /* Older formats round the runtime up by as much as a second. */
    double slack = reader->log->format < FORMAT_3_41 && reader->delay > 0 ? 1 : 0;
    if (reader->delay + slack >= phases->end) {
        end_phase(run, phases);
    }
    for (size_t i = first_process; i < run->process_count; i++) {
        run->processes[i].phase = phases->count;
    }
    phases->end = fmax(phases->end, reader->delay + reader->log->runtime);
    for (size_t i = 0; i < PR_COUNT(slowest); i++) {
        phases->slowest[i] = fmax(phases->slowest[i], slowest[i]);
    }
    run->rank_io_time += (double)reader->log->ranks * slowest[LAYER_APPLICATION];
}

static bool read_log(Run *run, const Log *log, Phases *phases, PrError *error)
{
    size_t first_process = run->process_count;
    LogReader reader = {.run = run,
                        .log = log,
                        .region = region_open(log->file, error),
                        .first_rank = (int64_t)run->ranks,
                        .delay = (double)(log->start - run->start) / (double)PR_SECOND,
                        .name_ids = pr_dict_create(),
                        .posix_names = pr_dict_create()};
    remark_on_header(run, log);
    take_mounts(run, log);
    reader_take_names(&reader);
    read_modules(&reader);
    dxt_merge(&reader);
    add_slowest_times(&reader, first_process, phases);
    run->ranks += (double)log->ranks;
    run->rank_time += (double)log->ranks * log->runtime;
    run->runtime = fmax(run->runtime, reader.delay + log->runtime);

    bool ok = !region_has_failed(reader.region);
    region_close(reader.region);
    pr_dict_destroy(reader.name_ids);
    pr_dict_destroy(reader.posix_names);
    free(reader.named_files);
    cells_release(&reader.counted);
    cells_release(&reader.traced);
    return ok;
}

/* The program's name; for Python, that of its script or module. Interned. */
static const char *application_of(PrText command)
{
    const char *name = pr_path_name(pr_intern(pr_text_cut(&command, ' ')));
    while (pr_text_starts(pr_text_of(name), "python") && command.size > 0) {
        PrText word = pr_text_cut(&command, ' ');
        if (word.size > 0 && word.data[0] != '-') {
            return pr_intern_string(pr_path_name(pr_intern(word)));
        }
    }
    return pr_intern_string(name[0] != '\0' ? name : "app");
}

static void describe_job(Run *run, Job job)
{
    const Log *largest = job.logs;
    size_t ranks = 0;
    for (const Log *log = job.logs; log < job.logs + job.log_count; log++) {
        ranks += (size_t)log->ranks;
        largest = log->ranks > largest->ranks ? log : largest;
    }
    PrText text = pr_text_of(largest->text);
    PrText command = pr_text_trim(pr_text_cut(&text, '\n'));
    run->start = job.logs[0].start;
    run->job = pr_intern_format("%" PRId64, largest->job);
    run->user = pr_intern_format("%" PRId64, largest->user);
    run->command = pr_intern(command);
    run->application = application_of(command);
    run->ranks_per_row = (ranks + HEAT_MAP_ROWS - 1) / HEAT_MAP_ROWS;
}

Run *darshan_read(const Context *context, Job job, PrError *error)
{
    Run *run = run_create(context, TRACER_DARSHAN);
    describe_job(run, job);
    Phases phases = {0};
    for (size_t i = 0; i < job.log_count; i++) {
        if (!read_log(run, &job.logs[i], &phases, error)) {
            run_destroy(run);
            return NULL;
        }
    }
    end_phase(run, &phases);
    cells_seal(&run->cells);
    return run;
}
