/* Checks on how requests are made: their kind, size, order and alignment. */
#include "iotrace/analysis/checks.h"

#define RANDOM_SHARE 0.2
/* Of the time in storage calls. From here on a cause is flagged, however few its calls. */
#define COSTLY_SHARE 0.25
#define LONG_METADATA_SECONDS 30
/* A file, or the files of one pattern, are named if they have this much of a cost. */
#define LEADING_SHARE 0.3
#define REREADING_RATIO 2

static const char DATA_SIEVING_ADVICE[] =
    "MPI-IO reads each block before it writes a part of it. Set the hint romio_ds_write=disable, "
    "or write without gaps.";

static const Layer *storage_of(const Analysis *analysis)
{
    return &analysis->summary.layers[LAYER_STORAGE];
}

/* Where threads overlap, a process's times add up to more than it waited. */
static double time_waited(const Analysis *analysis, double time)
{
    const Summary *summary = &analysis->summary;
    return time * fmin(share_of(summary->io_time, summary->slowest.of[TOTAL_TIME]), 1);
}

static bool is_costly(const Analysis *analysis, double time)
{
    return time > COSTLY_SHARE * time_waited(analysis, analysis->summary.slowest.of[TOTAL_TIME]);
}

/* The file or pattern that a cost lies on. */
typedef struct Place {
    const Leader *leader;
    const char *phrase; /* NULL if it does not stand out */
} Place;

/* Sets what the cost comes to and where it lies. One file is named rather than its pattern if it
 * has most of what all processes spend, or if the pattern is only that of anonymised names. */
static Place locate(Analysis *analysis, Cost cost, Outcome *outcome)
{
    double whole = cost_of(&analysis->summary.slowest, cost);
    outcome->time_lost = time_waited(analysis, whole);
    const Leader *pattern = &analysis->costliest_patterns.of[cost];
    const Leader *file = &analysis->costliest_files.of[cost];
    if (!(share_of(pattern->cost, whole) >= LEADING_SHARE)) {
        return (Place){pattern, NULL};
    }
    const char *name = keys_name(&analysis->keys[BY_FILE], file->key);
    Measures own = selection_sum(groups_get(&analysis->views[BY_FILE].groups, file->key));
    if (file->cost >= LEADING_SHARE * whole &&
        (is_anonymous(name) || cost_of(&own, cost) > cost_of(&analysis->sum, cost) / 2)) {
        outcome->where = (PrEntity){"file", name};
        outcome->chart = "top_files";
        return (Place){file, files_phrase(name, 1)};
    }
    outcome->where = (PrEntity){"pattern", analysis_pattern_label(analysis, pattern->key)};
    outcome->chart = "hotspot_list";
    double files =
        census_count(&analysis->census, groups_get(&analysis->patterns, pattern->key), BY_FILE);
    return (Place){pattern, files_phrase(outcome->where.name, files)};
}

/* Adds a sentence such as "Writes took 4 s on out.dat.", whose figure the tables of files have. */
static const char *with_place(const char *opening, Place place, Measure time)
{
    static const char *const CALLS[] = {
        [READ_TIME] = "Reads", [WRITE_TIME] = "Writes", [TOTAL_TIME] = "I/O"};
    if (place.phrase == NULL) {
        return opening;
    }
    return pr_intern_format("%s %s took %s on %s.", opening, CALLS[time],
                            pr_figure(place.leader->measures.of[time], "s"), place.phrase);
}

/* "All 3,400 reads" or "12% of 3,400 reads", which also become the outcome's figure. */
static const char *part_of(double part, double whole, const char *noun, Outcome *outcome)
{
    const char *all = pr_counted((int64_t)whole, noun);
    outcome->figures = (PrFigures){part / whole, NAN, "ratio"};
    if (part == 0) {
        return pr_intern_format("None of %s", all);
    }
    if (part >= whole) {
        return pr_intern_format("All %s", all);
    }
    return pr_intern_format("%s of %s", pr_figure(part / whole, "ratio"), all);
}

static bool is_habit(const Analysis *analysis, double requests, double among, double least_share)
{
    return requests > analysis->context->many_requests && requests > least_share * among;
}

Outcome check_metadata(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Measures *slowest = &analysis->summary.slowest;
    if (slowest->of[METADATA_CALLS] == 0 || slowest->of[TOTAL_TIME] <= 0) {
        return (Outcome){0};
    }
    Outcome outcome = {.figures = {slowest->of[METADATA_CALLS], NAN, ""}};
    Place place = locate(analysis, COST_METADATA, &outcome);
    const char *took =
        place.phrase != NULL
            ? pr_intern_format("%s on %s", pr_figure(place.leader->cost, "s"), place.phrase)
            : pr_figure(outcome.time_lost, "s");
    outcome.detail =
        pr_intern_format("The metadata calls took %s. The run made %s.", took,
                         pr_counted((int64_t)slowest->of[METADATA_CALLS], "such call"));
    outcome.is_flagged = is_costly(analysis, outcome.time_lost) ||
                         analysis->costliest_files.of[COST_METADATA].cost > LONG_METADATA_SECONDS;
    return outcome;
}

/* A trace without any bytes did not record sizes. */
Outcome check_small(Analysis *analysis, Direction direction)
{
    const Traffic *traffic = &storage_of(analysis)->traffic[direction];
    double requests = traffic->requests - traffic->empty;
    if (requests <= 0 || layer_bytes(storage_of(analysis)) == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {0};
    Place place = locate(analysis, COST_SMALL_READS + direction, &outcome);
    const char *noun = traffic->empty > 0 ? "non-empty read" : direction_noun(direction);
    const char *opening =
        pr_intern_format("%s were small.", part_of(traffic->small, requests, noun, &outcome));
    outcome.detail = with_place(opening, place, READ_TIME + direction);
    outcome.is_flagged = is_costly(analysis, outcome.time_lost) ||
                         is_habit(analysis, traffic->small, requests, NOTABLE_SHARE);
    return outcome;
}

Outcome check_empty_reads(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Traffic *reads = &storage_of(analysis)->traffic[READ];
    if (reads->empty == 0 || layer_bytes(storage_of(analysis)) == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {0};
    Place place = locate(analysis, COST_EMPTY_READS, &outcome);
    const char *opening = pr_intern_format(
        "%s returned no data.", part_of(reads->empty, reads->requests, "read", &outcome));
    outcome.detail = with_place(opening, place, READ_TIME);
    outcome.is_flagged = is_costly(analysis, outcome.time_lost);
    if (place.leader->measures.of[BYTES_WRITTEN] > 0 &&
        (analysis->run->files[place.leader->file].layers & 1U << LAYER_MPIIO) != 0) {
        outcome.advice = DATA_SIEVING_ADVICE;
    }
    return outcome;
}

Outcome check_bulk(Analysis *analysis, Direction direction)
{
    double bytes = analysis->sum.of[BYTES_READ + direction];
    if (bytes == 0 || analysis->sum.of[READ_TIME + direction] <= 0) {
        return (Outcome){0};
    }
    Outcome outcome = {.figures = {bytes, NAN, "B"}};
    Place place = locate(analysis, COST_LARGE_READS + direction, &outcome);
    const char *opening = pr_intern_format("The run %s %s.", direction == READ ? "read" : "wrote",
                                           pr_figure(bytes, "B"));
    outcome.detail = with_place(opening, place, READ_TIME + direction);
    outcome.is_flagged = outcome.time_lost > NOTABLE_SHARE * analysis->summary.runtime;
    return outcome;
}

Outcome check_random(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Traffic *traffic = storage_of(analysis)->traffic;
    double placed = traffic[READ].placed + traffic[WRITE].placed;
    double random = traffic_random(&traffic[READ]) + traffic_random(&traffic[WRITE]);
    if (placed == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {0};
    Place place = locate(analysis, COST_RANDOM, &outcome);
    const char *opening =
        pr_intern_format("%s were out of order.", part_of(random, placed, "request", &outcome));
    outcome.detail = with_place(opening, place, TOTAL_TIME);
    for (Direction each = READ; each < DIRECTION_COUNT; each++) {
        outcome.is_flagged |=
            is_habit(analysis, traffic_random(&traffic[each]), traffic[each].placed, RANDOM_SHARE);
    }
    return outcome;
}

static Outcome check_alignment(const Analysis *analysis, double misaligned, const char *boundary)
{
    double requests = layer_requests(&analysis->run->layers[LAYER_POSIX]);
    if (analysis->run->tracer != TRACER_DARSHAN || requests == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {.is_flagged = misaligned > NOTABLE_SHARE * requests, .time_lost = NAN};
    const char *part = part_of(fmin(misaligned, requests), requests, "POSIX request", &outcome);
    outcome.detail = pr_intern_format("%s were misaligned %s.", part, boundary);
    return outcome;
}

Outcome check_file_alignment(Analysis *analysis, Direction direction)
{
    (void)direction;
    return check_alignment(analysis, analysis->run->layers[LAYER_POSIX].misaligned_in_file,
                           "with the file system's blocks");
}

Outcome check_memory_alignment(Analysis *analysis, Direction direction)
{
    (void)direction;
    return check_alignment(analysis, analysis->run->layers[LAYER_POSIX].misaligned_in_memory,
                           "in memory");
}

/* Bytes read beyond a file's highest offset must have been read before. Only the time of such
 * files is at stake. */
Outcome check_rereading(Analysis *analysis, Direction direction)
{
    (void)direction;
    bool *is_reread = pr_allocate(analysis->run->file_count, sizeof *is_reread);
    double read = 0;
    double repeated = 0;
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        double extent = analysis->run->files[file].read_extent;
        if (extent > 0) {
            Measures sum = selection_sum(groups_get(&analysis->views[BY_FILE].groups, file));
            read += sum.of[BYTES_READ];
            repeated += fmax(0, sum.of[BYTES_READ] - extent);
            is_reread[file] = sum.of[BYTES_READ] > extent;
        }
    }
    Measures reread = selection_slowest_on(analysis->all, is_reread);
    free(is_reread);
    if (read == 0) {
        return (Outcome){0};
    }
    return (Outcome){
        .is_flagged = read >= REREADING_RATIO * (read - repeated) && repeated > SMALL_REQUEST_SIZE,
        .time_lost =
            time_waited(analysis, reread.of[READ_TIME] * repeated / fmax(reread.of[BYTES_READ], 1)),
        .figures = {repeated / read, NAN, "ratio"},
        .detail = pr_intern_format("The run read %s. At least %s of that had been read before.",
                                   pr_figure(read, "B"), pr_figure(repeated / read, "ratio"))};
}

Outcome check_stdio(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Layer *stdio = &analysis->run->layers[LAYER_STDIO];
    double bytes = measures_bytes(&analysis->sum);
    if (!stdio->is_present || bytes == 0) {
        return (Outcome){0};
    }
    double share = fmin(layer_bytes(stdio) / bytes, 1);
    double moving = share_of(layer_time(stdio) - stdio->metadata_time, layer_time(stdio));
    return (Outcome){.is_flagged = share > NOTABLE_SHARE && layer_bytes(stdio) > SMALL_REQUEST_SIZE,
                     .time_lost =
                         time_waited(analysis, stdio->slowest_time * fmax(0, fmin(moving, 1))),
                     .figures = {share, NOTABLE_SHARE, "ratio"},
                     .where = {"layer", layer_name(LAYER_STDIO)},
                     .detail = pr_intern_format("STDIO carried %s of the %s moved.",
                                                pr_figure(share, "ratio"), pr_figure(bytes, "B"))};
}
