/* Checks on how the work is shared among processes and among storage targets. */
#include "iotrace/analysis/checks.h"

#include <ctype.h>
#include <inttypes.h>

/* A process with so many times the mean's bytes or calls has more to do than the others. */
#define BUSIER_RATIO 1.5
#define UNEVEN_SHARE 0.15
#define LARGE_FILE_SIZE 1073741824.0

static const char SLOW_STORAGE_ADVICE[] =
    "It moves no more data than the others, so look at its node, and at the storage that its files "
    "lie on.";

static const char SLOW_RANK_ADVICE[] =
    "The work is shared evenly, so that rank waited for storage or for locks. Look for a slow or "
    "busy storage target, and align the ranks' parts to the stripes.";

static double collective_requests(const Run *run)
{
    const Traffic *traffic = run->layers[LAYER_MPIIO].traffic;
    return traffic[READ].collective + traffic[WRITE].collective;
}

/* Below collective calls a few ranks do the others' I/O by design, so MPI-IO's times count. */
static double io_time_of(const Run *run, uint32_t process)
{
    const double *times = run->processes[process].layer_time;
    return times[collective_requests(run) > 0 ? LAYER_APPLICATION : LAYER_STORAGE];
}

/* Of `total` values, of which those that are not listed are zero. */
static double median_of(const double *values, size_t count, double total)
{
    double place = (total - 1) / 2 - (total - (double)count);
    if (place < 0 || count == 0) {
        return 0;
    }
    return pr_quantile(values, count, count > 1 ? place / (double)(count - 1) : 0);
}

/* The median I/O time of the processes that ran beside `slowest`, or NaN if none did. The workers
 * of one epoch do not wait for those of another. */
static double median_beside(const Analysis *analysis, uint32_t slowest)
{
    const Run *run = analysis->run;
    const Process *own = &run->processes[slowest];
    double *times = pr_allocate(run->process_count, sizeof *times);
    size_t count = 0;
    double processes = analysis->summary.processes;
    for (uint32_t process = 0; process < run->process_count; process++) {
        Interval life = run->processes[process].life;
        if (io_time_of(run, process) <= 0) {
            continue;
        }
        if (life.start > own->life.end || life.end < own->life.start) {
            processes--;
        } else {
            times[count++] = io_time_of(run, process);
        }
    }
    processes = fmax(processes, (double)count);
    double median = count > 0 && processes > 1 ? median_of(times, count, processes) : NAN;
    free(times);
    return median;
}

Outcome check_stragglers(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Run *run = analysis->run;
    uint32_t slowest = 0;
    for (uint32_t process = 1; process < run->process_count; process++) {
        slowest = io_time_of(run, process) > io_time_of(run, slowest) ? process : slowest;
    }
    double median = run->process_count > 0 ? median_beside(analysis, slowest) : NAN;
    if (isnan(median)) {
        return (Outcome){0};
    }
    double processes = analysis->summary.processes;
    double time = io_time_of(run, slowest);
    Measures own = selection_sum(groups_get(&analysis->in_order, slowest));
    bool does_more =
        measures_bytes(&own) * processes > BUSIER_RATIO * measures_bytes(&analysis->sum) ||
        measures_calls(&own) * processes > BUSIER_RATIO * measures_calls(&analysis->sum) ||
        median == 0;
    const char *label = run_process_label(run, slowest);
    const char *others =
        median > 0 ? pr_intern_format("The median process spent %s", pr_figure(median, "s"))
                   : "Most processes had none";
    return (Outcome){
        .is_flagged = time >= analysis->context->slow_ratio * median &&
                      time - median > UNEVEN_SHARE * analysis->summary.io_time,
        .time_lost = time - median,
        .detail = pr_intern_format(
            "%c%s spent %s in I/O%s. %s.", toupper(label[0]), label + 1, pr_figure(time, "s"),
            time < (1 - NOTABLE_SHARE) * analysis->summary.io_time ? " on its own" : "", others),
        .figures = {time, median, "s"},
        .where = {"process", label},
        /* The chart of processes leaves out the time in MPI-IO. */
        .chart = time > run->processes[slowest].layer_time[LAYER_STORAGE] ? CHECKS_TABLE : NULL,
        .advice = does_more ? NULL : SLOW_STORAGE_ADVICE};
}

Outcome check_shared_files(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Unevenness *uneven = &analysis->run->unevenness;
    if (uneven->file_count == 0) {
        return (Outcome){0};
    }
    const char *file = keys_name(&analysis->keys[BY_FILE], uneven->file);
    bool does_more = uneven->rank_byte_share > BUSIER_RATIO * uneven->fair_share;
    const char *load = does_more ? pr_intern_format("That rank moved %s of the bytes.",
                                                    pr_figure(uneven->rank_byte_share, "ratio"))
                                 : "That rank moved no more data than the others.";
    return (Outcome){.is_flagged = uneven->excess > UNEVEN_SHARE * analysis->summary.io_time,
                     .time_lost = uneven->excess,
                     .detail = pr_intern_format("The slowest rank on %s, number %" PRId64
                                                ", took %s. The average was %s. %s",
                                                files_phrase(file, 1), uneven->rank,
                                                pr_figure(uneven->rank_time, "s"),
                                                pr_figure(uneven->mean_time, "s"), load),
                     .figures = {uneven->rank_time, uneven->mean_time, "s"},
                     .where = {"file", file},
                     .advice = does_more ? NULL : SLOW_RANK_ADVICE};
}

Outcome check_collectives(Analysis *analysis, Direction direction)
{
    const Layer *mpiio = &analysis->run->layers[LAYER_MPIIO];
    const Traffic *traffic = &mpiio->traffic[direction];
    if (traffic->requests == 0 || analysis->run->ranks < 2) {
        return (Outcome){0};
    }
    double time = mpiio->slowest_time * share_of(traffic->time, layer_time(mpiio));
    double independent = 1 - traffic->collective / traffic->requests;
    const char *noun = direction == READ ? "MPI-IO read" : "MPI-IO write";
    const char *part = traffic->collective > 0
                           ? pr_figure(traffic->collective / traffic->requests, "ratio")
                           : "None";
    return (Outcome){.is_flagged = traffic->collective == 0 &&
                                   traffic->requests > analysis->context->many_requests,
                     .time_lost = time * independent * traffic->small / traffic->requests,
                     .figures = {1 - independent, NAN, "ratio"},
                     .detail = pr_intern_format("%s of %s were collective.", part,
                                                pr_counted(traffic->requests, noun))};
}

/* Files that several processes write to, among those that `is_chosen` accepts. */
typedef struct SharedWrites {
    double files;
    Measures measures; /* of the slowest process */
    uint32_t largest;
} SharedWrites;

static bool has_several_writers(Selection cells)
{
    uint32_t writer = NO_ID;
    for (size_t i = 0; i < cells.count; i++) {
        const Cell *cell = selection_cell(cells, i);
        uint32_t process = cell->key.id[BY_PROCESS];
        if (cell->measures.of[WRITES] == 0) {
            continue;
        }
        if (process == NO_ID || (writer != NO_ID && writer != process)) {
            return true;
        }
        writer = process;
    }
    return false;
}

static SharedWrites find_shared_writes(const Analysis *analysis, double least_bytes,
                                       bool (*is_chosen)(const TracedFile *file))
{
    SharedWrites shared = {0};
    double most = 0;
    bool *is_shared = pr_allocate(analysis->run->file_count, sizeof *is_shared);
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        Selection cells = groups_get(&analysis->views[BY_FILE].groups, file);
        /* Each process has its own <STDOUT>. */
        if (!is_chosen(&analysis->run->files[file]) ||
            pr_text_starts(run_file_name(analysis->run, file), "<") ||
            !has_several_writers(cells)) {
            continue;
        }
        double bytes = selection_sum(cells).of[BYTES_WRITTEN];
        if (bytes >= least_bytes) {
            shared.files++;
            is_shared[file] = true;
            shared.largest = bytes > most ? file : shared.largest;
            most = fmax(most, bytes);
        }
    }
    shared.measures = selection_slowest_on(analysis->all, is_shared);
    free(is_shared);
    return shared;
}

static Outcome shared_writes_outcome(const Analysis *analysis, SharedWrites shared, const char *how)
{
    if (shared.files == 0) {
        return (Outcome){0};
    }
    const char *file = keys_name(&analysis->keys[BY_FILE], shared.largest);
    const char *others =
        shared.files > 1 ? pr_intern_format(" and %s", pr_counted(shared.files - 1, "other")) : "";
    double bytes = shared.measures.of[BYTES_WRITTEN];
    return (Outcome){.is_flagged = true,
                     .time_lost = shared.measures.of[WRITE_TIME],
                     .detail =
                         pr_intern_format("The ranks wrote %s to %s%s, %s.", pr_figure(bytes, "B"),
                                          files_phrase(file, 1), others, how),
                     .figures = {bytes, NAN, "B"},
                     .where = {"file", file}};
}

static bool is_posix_only(const TracedFile *file)
{
    return (file->layers & 1U << LAYER_POSIX) != 0 && (file->layers & 1U << LAYER_MPIIO) == 0;
}

Outcome check_mpiio_use(Analysis *analysis, Direction direction)
{
    (void)direction;
    if (analysis->run->tracer != TRACER_DARSHAN) {
        return (Outcome){0};
    }
    SharedWrites shared = find_shared_writes(analysis, SMALL_REQUEST_SIZE, is_posix_only);
    return shared_writes_outcome(analysis, shared, "without MPI-IO");
}

static bool has_one_stripe(const TracedFile *file)
{
    return file->stripe_count == 1;
}

Outcome check_striping(Analysis *analysis, Direction direction)
{
    (void)direction;
    SharedWrites shared = find_shared_writes(analysis, LARGE_FILE_SIZE, has_one_stripe);
    Outcome outcome = shared_writes_outcome(analysis, shared,
                                            shared.files > 1 ? "each on a single stripe"
                                                             : "which has a single stripe");
    outcome.time_lost += shared.measures.of[READ_TIME];
    return outcome;
}

static Outcome overhead_of(const Analysis *analysis, LayerId id)
{
    const Layer *layer = &analysis->summary.layers[id];
    double time = layer->slowest_time;
    if (time <= 0 || layer->time_beneath <= 0) {
        return (Outcome){0};
    }
    return (Outcome){.is_flagged = time >= analysis->context->slow_ratio * layer->time_beneath,
                     .time_lost =
                         fmax(0, fmin(time, analysis->summary.io_time) - layer->time_beneath),
                     .detail = pr_intern_format(
                         "The slowest process spent %s in %s. The calls beneath it took %s.",
                         pr_figure(time, "s"), layer_name(id), pr_figure(layer->time_beneath, "s")),
                     .figures = {time, layer->time_beneath, "s"},
                     .where = {"layer", layer_name(id)}};
}

Outcome check_mpiio_overhead(Analysis *analysis, Direction direction)
{
    (void)direction;
    return overhead_of(analysis, LAYER_MPIIO);
}

Outcome check_library_overhead(Analysis *analysis, Direction direction)
{
    (void)direction;
    Outcome hdf5 = overhead_of(analysis, LAYER_HDF5);
    Outcome pnetcdf = overhead_of(analysis, LAYER_PNETCDF);
    return hdf5.detail == NULL || pnetcdf.time_lost > hdf5.time_lost ? pnetcdf : hdf5;
}

/* " OST 3 and OST 9 were slow too.", or nothing. */
static const char *other_slow_targets(const Targets *targets)
{
    enum { MOST_NAMED = 4 };
    const char **names = pr_allocate(targets->count, sizeof *names);
    size_t count = 0;
    for (size_t i = 1; i < targets->count && targets->items[i].is_slow; i++) {
        names[count++] = targets->items[i].name;
    }
    const char *sentence =
        count > 0 ? pr_intern_format(" %s %s slow too.", pr_listed(names, count, MOST_NAMED),
                                     count > 1 ? "were" : "was")
                  : "";
    free(names);
    return sentence;
}

Outcome check_targets(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Targets *targets = &analysis->targets;
    if (targets->count == 0) {
        return (Outcome){0};
    }
    const Target *slowest = targets->items;
    double speed = target_speed(slowest);
    double time_lost = slowest->longest * (1 - speed / targets->usual_speed);
    return (Outcome){
        .is_flagged =
            slowest->is_slow && time_lost > UNEVEN_SHARE * analysis->summary.slowest.of[TOTAL_TIME],
        .time_lost = time_lost,
        .detail =
            pr_intern_format("%s served each file at %s. The median target gave %s.%s",
                             slowest->name, pr_figure(speed, "B/s"),
                             pr_figure(targets->usual_speed, "B/s"), other_slow_targets(targets)),
        .figures = {speed, targets->usual_speed, "B/s"},
        .where = {"target", slowest->name}};
}
