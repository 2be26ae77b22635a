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

typedef double (*Cost)(const Measures *measures, Direction direction);

static double metadata_cost(const Measures *measures, Direction direction)
{
    (void)direction;
    return measures->of[METADATA_TIME];
}

static double small_cost(const Measures *measures, Direction direction)
{
    return measures->of[SMALL_READ_TIME + direction];
}

static double empty_cost(const Measures *measures, Direction direction)
{
    return direction == READ ? measures->of[EMPTY_READ_TIME] : 0;
}

static double bulk_cost(const Measures *measures, Direction direction)
{
    return measures->of[READ_TIME + direction] - small_cost(measures, direction) -
           empty_cost(measures, direction);
}

static double random_cost(const Measures *measures, Direction direction)
{
    (void)direction;
    return measures->of[RANDOM_TIME];
}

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

/* The group of files on which the slowest process bears most of a cost. */
typedef struct Leader {
    uint32_t key;
    Measures measures;
    double cost;
    const char *phrase; /* NULL if no group stands out */
    uint32_t file;      /* one of them */
} Leader;

static Leader find_leader(const Groups *groups, Cost cost, Direction direction)
{
    Leader leader = {0};
    for (uint32_t key = 0; key < groups->keys->count; key++) {
        Selection cells = groups_get(groups, key);
        Measures measures = selection_slowest(cells);
        if (cost(&measures, direction) > leader.cost) {
            leader = (Leader){key, measures, cost(&measures, direction), NULL,
                              selection_cell(cells, 0)->key.id[BY_FILE]};
        }
    }
    return leader;
}

/* Sets what the cost comes to and where it lies. One file is named rather than its pattern if it
 * has much of what all processes spend, or if the pattern is only that of anonymised names. */
static Leader locate(Analysis *analysis, Cost cost, Direction direction, Outcome *outcome)
{
    double whole = cost(&analysis->summary.slowest, direction);
    outcome->time_lost = time_waited(analysis, whole);
    Leader pattern = find_leader(&analysis->patterns, cost, direction);
    if (!(share_of(pattern.cost, whole) >= LEADING_SHARE)) {
        return pattern;
    }
    const Groups *files = &analysis->views[BY_FILE].groups;
    Leader file = find_leader(files, cost, direction);
    const char *name = keys_name(files->keys, file.key);
    Measures own = selection_sum(groups_get(files, file.key));
    if (share_of(file.cost, whole) >= LEADING_SHARE &&
        (is_anonymous(name) || cost(&own, direction) > cost(&analysis->sum, direction) / 2)) {
        outcome->where = (PrEntity){"file", name};
        outcome->chart = "top_files";
        file.phrase = files_phrase(name, 1);
        return file;
    }
    outcome->where = (PrEntity){"pattern", analysis_pattern_label(analysis, pattern.key)};
    outcome->chart = "hotspot_list";
    pattern.phrase = files_phrase(
        outcome->where.name,
        census_count(&analysis->census, groups_get(&analysis->patterns, pattern.key), BY_FILE));
    return pattern;
}

/* Adds a sentence such as "Writes took 4 s on out.dat.", whose figure the tables of files have. */
static const char *with_place(const char *opening, const Leader *leader, Measure time)
{
    static const char *const CALLS[] = {
        [READ_TIME] = "Reads", [WRITE_TIME] = "Writes", [TOTAL_TIME] = "I/O"};
    if (leader->phrase == NULL) {
        return opening;
    }
    return pr_intern_format("%s %s took %s on %s.", opening, CALLS[time],
                            pr_figure(leader->measures.of[time], "s"), leader->phrase);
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
    const Measures *slowest = &analysis->summary.slowest;
    if (slowest->of[METADATA_CALLS] == 0 || slowest->of[TOTAL_TIME] <= 0) {
        return (Outcome){0};
    }
    Outcome outcome = {.figures = {slowest->of[METADATA_CALLS], NAN, ""}};
    Leader leader = locate(analysis, metadata_cost, direction, &outcome);
    const char *took =
        leader.phrase != NULL
            ? pr_intern_format("%s on %s", pr_figure(leader.cost, "s"), leader.phrase)
            : pr_figure(outcome.time_lost, "s");
    outcome.detail =
        pr_intern_format("Metadata calls took %s. The run made %s.", took,
                         pr_counted((int64_t)slowest->of[METADATA_CALLS], "such call"));
    outcome.is_flagged =
        is_costly(analysis, outcome.time_lost) ||
        find_leader(&analysis->views[BY_FILE].groups, metadata_cost, direction).cost >
            LONG_METADATA_SECONDS;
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
    Leader leader = locate(analysis, small_cost, direction, &outcome);
    const char *noun = traffic->empty > 0 ? "non-empty read" : direction_noun(direction);
    const char *opening =
        pr_intern_format("%s were small.", part_of(traffic->small, requests, noun, &outcome));
    outcome.detail = with_place(opening, &leader, READ_TIME + direction);
    outcome.is_flagged = is_costly(analysis, outcome.time_lost) ||
                         is_habit(analysis, traffic->small, requests, NOTABLE_SHARE);
    return outcome;
}

Outcome check_empty_reads(Analysis *analysis, Direction direction)
{
    const Traffic *reads = &storage_of(analysis)->traffic[READ];
    if (reads->empty == 0 || layer_bytes(storage_of(analysis)) == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {0};
    Leader leader = locate(analysis, empty_cost, direction, &outcome);
    const char *opening = pr_intern_format(
        "%s returned no data.", part_of(reads->empty, reads->requests, "read", &outcome));
    outcome.detail = with_place(opening, &leader, READ_TIME);
    outcome.is_flagged = is_costly(analysis, outcome.time_lost);
    if (leader.measures.of[BYTES_WRITTEN] > 0 &&
        (analysis->run->files[leader.file].layers & 1U << LAYER_MPIIO) != 0) {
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
    Leader leader = locate(analysis, bulk_cost, direction, &outcome);
    const char *opening = pr_intern_format("The run %s %s.", direction == READ ? "read" : "wrote",
                                           pr_figure(bytes, "B"));
    outcome.detail = with_place(opening, &leader, READ_TIME + direction);
    outcome.is_flagged = outcome.time_lost > NOTABLE_SHARE * analysis->summary.runtime;
    return outcome;
}

Outcome check_random(Analysis *analysis, Direction direction)
{
    const Traffic *traffic = storage_of(analysis)->traffic;
    double placed = traffic[READ].placed + traffic[WRITE].placed;
    double random = traffic_random(&traffic[READ]) + traffic_random(&traffic[WRITE]);
    if (placed == 0) {
        return (Outcome){0};
    }
    Outcome outcome = {0};
    Leader leader = locate(analysis, random_cost, direction, &outcome);
    const char *opening =
        pr_intern_format("%s were out of order.", part_of(random, placed, "request", &outcome));
    outcome.detail = with_place(opening, &leader, TOTAL_TIME);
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
