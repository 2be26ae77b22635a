/* Checks on how the work is shared among processes and among storage targets. */
#include "iotrace/analysis/checks.h"

#include <inttypes.h>

/* So many times the median, or the layer below, stands out. */
#define OUTSTANDING_RATIO 2
#define UNEVEN_SHARE 0.15
#define LARGE_FILE_SIZE 1073741824.0
enum { FEWEST_TARGETS = 4 };

static const char SLOW_STORAGE_ADVICE[] =
    "It moves no more data than the others, so look at its node, and at the storage that its files "
    "lie on.";

static double collective_requests(const Run *run)
{
    const Traffic *traffic = run->layers[LAYER_MPIIO].traffic;
    return traffic[READ].collective + traffic[WRITE].collective;
}

/* Below collective calls a few ranks do the others' I/O by design, so MPI-IO's times count. */
static double io_time_of(const Run *run, uint32_t process)
{
    const double *times = run->processes[process].layer_time;
    return times[collective_requests(run) > 0 ? LAYER_MPIIO : LAYER_POSIX] + times[LAYER_STDIO];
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

Outcome check_stragglers(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Run *run = analysis->run;
    double *times = pr_allocate(run->process_count, sizeof *times);
    size_t count = 0;
    uint32_t slowest = 0;
    for (uint32_t process = 0; process < run->process_count; process++) {
        if (io_time_of(run, process) > 0) {
            times[count++] = io_time_of(run, process);
            slowest = io_time_of(run, process) > io_time_of(run, slowest) ? process : slowest;
        }
    }
    double processes = fmax(analysis->summary.processes, (double)count);
    double median = median_of(times, count, processes);
    free(times);
    if (count == 0 || processes < 2) {
        return (Outcome){0};
    }
    double time = io_time_of(run, slowest);
    Measures own = selection_sum(groups_get(&analysis->in_order, slowest));
    bool does_more =
        measures_bytes(&own) * processes > OUTSTANDING_RATIO * measures_bytes(&analysis->sum) ||
        measures_calls(&own) * processes > OUTSTANDING_RATIO * measures_calls(&analysis->sum) ||
        median == 0;
    const char *label = run_process_label(run, slowest);
    return (Outcome){.is_flagged = time >= OUTSTANDING_RATIO * median &&
                                   time - median > UNEVEN_SHARE * analysis->summary.io_time,
                     .time_lost = time - median,
                     .detail = pr_intern_format(
                         "The slowest of %s, %s, spends %s in I/O%s and the median one %s.",
                         pr_counted(processes, "process"), label, pr_figure(time, "s"),
                         run->layers[LAYER_POSIX].shared_records > 0 ? " of its own" : "",
                         median > 0 ? pr_figure(median, "s") : "none"),
                     .subject = label,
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
    const char *bytes = isnan(uneven->rank_byte_share)
                            ? ""
                            : pr_intern_format(", and moves %s of the bytes",
                                               pr_figure(uneven->rank_byte_share, "ratio"));
    return (Outcome){.is_flagged = uneven->excess > UNEVEN_SHARE * analysis->summary.io_time,
                     .time_lost = uneven->excess,
                     .detail = pr_intern_format(
                         "On %s, rank %" PRId64 " takes %s against a mean of %s%s.",
                         files_phrase(file, 1), uneven->rank, pr_figure(uneven->rank_time, "s"),
                         pr_figure(uneven->mean_time, "s"), bytes),
                     .subject = file};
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
    return (Outcome){.is_flagged = traffic->collective == 0 && traffic->requests > MANY_REQUESTS,
                     .time_lost = time * independent * traffic->small / traffic->requests,
                     .detail = pr_intern_format("%s of %s were collective.", part,
                                                pr_counted(traffic->requests, noun))};
}

/* Files that several processes write to, among those that `is_chosen` accepts. */
typedef struct SharedWrites {
    double files;
    double bytes;
    double time;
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
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        Selection cells = groups_get(&analysis->views[BY_FILE].groups, file);
        if (!is_chosen(&analysis->run->files[file]) || !has_several_writers(cells)) {
            continue;
        }
        Measures measures = selection_slowest(cells);
        double bytes = measures.of[BYTES_WRITTEN];
        if (bytes >= least_bytes) {
            shared.files++;
            shared.bytes += bytes;
            shared.time += measures.of[WRITE_TIME];
            shared.largest = bytes > most ? file : shared.largest;
            most = fmax(most, bytes);
        }
    }
    shared.time = fmin(shared.time, analysis->summary.io_time);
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
    return (Outcome){.is_flagged = true,
                     .time_lost = shared.time,
                     .detail = pr_intern_format("Several ranks write %s to %s%s, %s.",
                                                pr_figure(shared.bytes, "B"), files_phrase(file, 1),
                                                others, how),
                     .subject = file};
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
    return shared_writes_outcome(analysis, shared, "with a stripe count of 1");
}

Outcome check_mpiio_overhead(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Layer *mpiio = &analysis->run->layers[LAYER_MPIIO];
    const Layer *posix = &analysis->run->layers[LAYER_POSIX];
    if (mpiio->slowest_time <= 0 || !posix->is_present) {
        return (Outcome){0};
    }
    double below = fmax(posix->slowest_time, 0);
    const char *swelling = "";
    if (layer_bytes(mpiio) > 0 && layer_bytes(posix) >= OUTSTANDING_RATIO * layer_bytes(mpiio)) {
        swelling = pr_intern_format("; MPI-IO is handed %s, and POSIX moves %s",
                                    pr_figure(layer_bytes(mpiio), "B"),
                                    pr_figure(layer_bytes(posix), "B"));
    }
    return (Outcome){.is_flagged = mpiio->slowest_time >= OUTSTANDING_RATIO * below,
                     .time_lost = fmax(0, mpiio->slowest_time - below),
                     .detail = pr_intern_format(
                         "MPI-IO calls take %s, and the POSIX calls beneath them %s%s.",
                         pr_figure(mpiio->slowest_time, "s"), pr_figure(below, "s"), swelling)};
}

/* The files that lie wholly on one Lustre OST. */
typedef struct Target {
    int64_t number;
    double files;
    double bytes;
    double time;
    double longest; /* of one file */
} Target;

/* Small files would tell of latency, not of speed. Release the result with free(). */
static Target *gather_targets(const Analysis *analysis, size_t *count)
{
    PrDict *numbers = pr_dict_create();
    Target *targets = NULL;
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        const TracedFile *traced = &analysis->run->files[file];
        if (!has_one_stripe(traced)) {
            continue;
        }
        Measures measures = selection_slowest(groups_get(&analysis->views[BY_FILE].groups, file));
        double time = measures.of[READ_TIME] + measures.of[WRITE_TIME];
        if (measures_bytes(&measures) < SMALL_REQUEST_SIZE || time <= 0) {
            continue;
        }
        PrText key = {(const char *)&traced->first_target, sizeof traced->first_target};
        size_t index = pr_dict_add(numbers, key);
        if (index >= *count) {
            targets = pr_array_append(targets, (*count)++, sizeof *targets);
        }
        Target *target = &targets[index];
        *target = (Target){traced->first_target, target->files + 1,
                           target->bytes + measures_bytes(&measures), target->time + time,
                           fmax(target->longest, time)};
    }
    pr_dict_destroy(numbers);
    return targets;
}

static int compare_speeds(const void *first, const void *second)
{
    const Target *a = first;
    const Target *b = second;
    int order = compare_reals(a->bytes / a->time, b->bytes / b->time);
    return order != 0 ? order : compare_reals((double)a->number, (double)b->number);
}

Outcome check_targets(Analysis *analysis, Direction direction)
{
    (void)direction;
    size_t count = 0;
    Target *targets = gather_targets(analysis, &count);
    Outcome outcome = {0};
    if (count >= FEWEST_TARGETS) {
        qsort(targets, count, sizeof *targets, compare_speeds);
        double speed = targets[0].bytes / targets[0].time;
        double usual = targets[count / 2].bytes / targets[count / 2].time;
        outcome.time_lost = targets[0].longest * (1 - speed / usual);
        outcome.is_flagged = usual >= OUTSTANDING_RATIO * speed &&
                             outcome.time_lost > UNEVEN_SHARE * analysis->summary.io_time;
        outcome.subject = pr_intern_format("OST %" PRId64, targets[0].number);
        outcome.detail = pr_intern_format(
            "%s serves its %s at %s each, and the median of %s at %s.", outcome.subject,
            pr_counted(targets[0].files, "file"), pr_figure(speed, "B/s"),
            pr_counted((double)count, "target"), pr_figure(usual, "B/s"));
    }
    free(targets);
    return outcome;
}
