/* Reading the logs of one job into a run, on one clock. */
#include "iotrace/darshan/darshan.h"

#include "iotrace/darshan/reader.h"

#include <inttypes.h>

/* MPI-IO comes before POSIX, and the heat map before DXT, since the later ones ask about them. */
typedef enum ModuleId { MPIIO, POSIX, LUSTRE, STDIO, HEATMAP, DXT_POSIX, DXT_MPIIO } ModuleId;

static const char *const MODULE_ORDER[] = {"MPI-IO",  "POSIX",     "LUSTRE",   "STDIO",
                                           "HEATMAP", "DXT_POSIX", "DXT_MPIIO"};

enum { ALL_IO = LAYER_COUNT }; /* POSIX and STDIO together */

/* Logs that overlap in time make a phase, which is as slow as its slowest log. Phases add up. */
typedef struct Phases {
    double end;
    double slowest[LAYER_COUNT + 1];
} Phases;

static bool read_module(LogReader *reader, ModuleId module, uint32_t version)
{
    switch (module) {
    case MPIIO:
        return counters_read(reader, LAYER_MPIIO, version);
    case POSIX:
        return counters_read(reader, LAYER_POSIX, version);
    case STDIO:
        return counters_read(reader, LAYER_STDIO, version);
    case LUSTRE:
        return lustre_read(reader, version);
    case HEATMAP:
        return heat_map_read(reader, version);
    default:
        return dxt_read(reader, module == DXT_POSIX ? LAYER_DXT_POSIX : LAYER_DXT_MPIIO, version);
    }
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
            continue;
        }
        list_module(run, slot);
        if (slot->is_partial) {
            run_remark(run, PR_WARNING, file,
                       pr_format("the %s data is partial: Darshan ran out of room, so its "
                                 "totals are lower bounds",
                                 slot->module));
        }
    }
}

static void read_slot(LogReader *reader, ModuleId module, const Slot *slot)
{
    Run *run = reader->run;
    region_enter(reader->region, slot->module, slot->extent, reader->log->compression);
    if (read_module(reader, module, slot->version)) {
        list_module(run, slot)->is_read = true;
        return;
    }
    run_remark(run, PR_WARNING, reader->log->file->name,
               pr_format("the %s module was left out: its version, %" PRIu32 ", is unknown to us",
                         slot->module, slot->version));
}

static void read_modules(LogReader *reader)
{
    const Log *log = reader->log;
    for (ModuleId module = 0; module < PR_COUNT(MODULE_ORDER); module++) {
        for (size_t i = 0; i < log->slot_count; i++) {
            const Slot *slot = &log->slots[i];
            if (slot->module != NULL && slot->extent.size > 0 &&
                strcmp(slot->module, MODULE_ORDER[module]) == 0) {
                read_slot(reader, module, slot);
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
    run->io_time += phases->slowest[ALL_IO];
    memset(phases->slowest, 0, sizeof phases->slowest);
}

/* Darshan's "time by slowest": the slowest rank on its own files, plus each shared file's. */
static void add_slowest_times(const LogReader *reader, size_t first_process, Phases *phases)
{
    Run *run = reader->run;
    double slowest[LAYER_COUNT + 1] = {0};
    for (size_t i = first_process; i < run->process_count; i++) {
        const double *times = run->processes[i].layer_time;
        for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
            slowest[layer] = fmax(slowest[layer], times[layer]);
        }
        slowest[ALL_IO] = fmax(slowest[ALL_IO], times[LAYER_POSIX] + times[LAYER_STDIO]);
    }
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        slowest[layer] += reader->shared_time[layer];
    }
    slowest[ALL_IO] += reader->shared_time[LAYER_POSIX] + reader->shared_time[LAYER_STDIO];

    /* Older formats round the runtime up by as much as a second. */
    double slack = reader->log->format < FORMAT_3_41 && reader->delay > 0 ? 1 : 0;
    if (reader->delay + slack >= phases->end) {
        end_phase(run, phases);
    }
    phases->end = fmax(phases->end, reader->delay + reader->log->runtime);
    for (size_t i = 0; i < PR_COUNT(slowest); i++) {
        phases->slowest[i] = fmax(phases->slowest[i], slowest[i]);
    }
    run->rank_io_time += (double)reader->log->ranks * fmin(slowest[ALL_IO], reader->log->runtime);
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
                        .counted = {0},
                        .traced = {0}};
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
    free(reader.named_files);
    cells_release(&reader.counted);
    cells_release(&reader.traced);
    return ok;
}

static PrText base_name(PrText path)
{
    const char *slash = path.size > 0 ? memrchr(path.data, '/', path.size) : NULL;
    return slash != NULL ? pr_text_after(path, (size_t)(slash - path.data) + 1) : path;
}

/* The program's name; for Python, that of its script or module. */
static PrText application_of(PrText command)
{
    PrText name = base_name(pr_text_cut(&command, ' '));
    while (pr_text_starts(name, "python") && command.size > 0) {
        PrText word = pr_text_cut(&command, ' ');
        if (word.size > 0 && word.data[0] != '-') {
            return base_name(word);
        }
    }
    return name.size > 0 ? name : pr_text_of("app");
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
    run->application = pr_intern(application_of(command));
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
