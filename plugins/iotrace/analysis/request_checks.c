/* Checks on how requests are made: their kind, size, order and alignment. */
#include "iotrace/analysis/checks.h"

#define RANDOM_SHARE 0.2
/* Of the I/O time. From here on a cause is flagged, however few its calls. */
#define COSTLY_SHARE 0.25
#define LONG_METADATA_SECONDS 30
/* Files of one pattern are named if they have this much of a cost. */
#define LEADING_SHARE 0.3
#define REREADING_RATIO 2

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

static double bulk_cost(const Measures *measures, Direction direction)
{
    return measures->of[READ_TIME + direction] - small_cost(measures, direction);
}

static double random_cost(const Measures *measures, Direction direction)
{
    (void)direction;
    return measures->of[RANDOM_TIME];
}

/* What the cost comes to for the slowest process. Where a job's logs follow each other, no one
 * process bears it all, and its share of all processes' time tells more. */
static double time_lost_to(const Analysis *analysis, Cost cost, Direction direction)
{
    const Summary *summary = &analysis->summary;
    double share = share_of(cost(&analysis->sum, direction), analysis->sum.of[TOTAL_TIME]);
    return fmin(fmax(cost(&summary->slowest, direction), share * summary->io_time),
                summary->io_time);
}

static bool is_costly(const Analysis *analysis, double time)
{
    return time > COSTLY_SHARE * analysis->summary.io_time;
}

/* Completes `opening` into a sentence that says which files bear most of the cost. */
static Outcome locate(Analysis *analysis, Cost cost, Direction direction, const char *opening)
{
    uint32_t leader = 0;
    double most = 0;
    for (uint32_t pattern = 0; pattern < analysis->pattern_keys.count; pattern++) {
        Measures sum = selection_sum(groups_get(&analysis->patterns, pattern));
        if (cost(&sum, direction) > most) {
            leader = pattern;
            most = cost(&sum, direction);
        }
    }
    Outcome outcome = {.time_lost = time_lost_to(analysis, cost, direction)};
    double share = share_of(most, cost(&analysis->sum, direction));
    if (!(share >= LEADING_SHARE)) {
        outcome.detail = pr_intern_format("%s.", opening);
        return outcome;
    }
    double files =
        census_count(&analysis->census, groups_get(&analysis->patterns, leader), BY_FILE);
    outcome.subject = analysis_pattern_label(analysis, leader);
    outcome.detail =
        pr_intern_format("%s; %s of the cost is on %s.", opening,
                         pr_figure(fmin(share, 1), "ratio"), files_phrase(outcome.subject, files));
    return outcome;
}

static double longest_metadata_time(const Analysis *analysis)
{
    double longest = 0;
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        Measures measures = selection_slowest(groups_get(&analysis->views[BY_FILE].groups, file));
        longest = fmax(longest, measures.of[METADATA_TIME]);
    }
    return longest;
}

Outcome check_metadata(Analysis *analysis, Direction direction)
{
    const Measures *sum = &analysis->sum;
    if (sum->of[METADATA_CALLS] == 0 || sum->of[TOTAL_TIME] <= 0) {
        return (Outcome){0};
    }
    const char *opening =
        pr_intern_format("Metadata takes %s of all time in I/O, over %s",
                         pr_figure(sum->of[METADATA_TIME] / sum->of[TOTAL_TIME], "ratio"),
                         pr_counted(sum->of[METADATA_CALLS], "call"));
    Outcome outcome = locate(analysis, metadata_cost, direction, opening);
    outcome.is_flagged = is_costly(analysis, outcome.time_lost) ||
                         longest_metadata_time(analysis) > LONG_METADATA_SECONDS;
    return outcome;
}

/* "12% of 3,400 reads" */
static const char *part_of(double part, double whole, const char *noun)
{
    return pr_intern_format("%s of %s", pr_figure(part / whole, "ratio"), pr_counted(whole, noun));
}

Outcome check_small(Analysis *analysis, Direction direction)
{
    Traffic traffic = summary_io(&analysis->summary).traffic[direction];
    if (traffic.requests == 0) {
        return (Outcome){0};
    }
    const char *opening =
        pr_intern_format("%s moved 1 MiB or less",
                         part_of(traffic.small, traffic.requests, direction_noun(direction)));
    Outcome outcome = locate(analysis, small_cost, direction, opening);
    outcome.is_flagged =
        is_costly(analysis, outcome.time_lost) ||
        (traffic.small > MANY_REQUESTS && traffic.small > NOTABLE_SHARE * traffic.requests);
    return outcome;
}

Outcome check_bulk(Analysis *analysis, Direction direction)
{
    const Summary *summary = &analysis->summary;
    double bytes = analysis->sum.of[BYTES_READ + direction];
    double time = fmax(summary->slowest.of[READ_TIME + direction],
                       time_lost_to(analysis, bulk_cost, direction));
    if (bytes == 0 || time <= 0) {
        return (Outcome){0};
    }
    const char *opening =
        pr_intern_format("The run %s %s at %s", direction == READ ? "read" : "wrote",
                         pr_figure(bytes, "B"), pr_figure(bytes / time, "B/s"));
    Outcome outcome = locate(analysis, bulk_cost, direction, opening);
    outcome.is_flagged = outcome.time_lost > NOTABLE_SHARE * summary->runtime;
    return outcome;
}

Outcome check_random(Analysis *analysis, Direction direction)
{
    Layer io = summary_io(&analysis->summary);
    double placed = io.traffic[READ].placed + io.traffic[WRITE].placed;
    double random = traffic_random(&io.traffic[READ]) + traffic_random(&io.traffic[WRITE]);
    if (placed == 0) {
        return (Outcome){0};
    }
    const char *opening = pr_intern_format("%s jumped out of order in their file",
                                           part_of(random, placed, "request"));
    Outcome outcome = locate(analysis, random_cost, direction, opening);
    for (Direction each = READ; each < DIRECTION_COUNT; each++) {
        random = traffic_random(&io.traffic[each]);
        outcome.is_flagged |=
            random > MANY_REQUESTS && random > RANDOM_SHARE * io.traffic[each].placed;
    }
    return outcome;
}

static Outcome check_alignment(const Analysis *analysis, double misaligned, const char *boundary)
{
    double requests = layer_requests(&analysis->run->layers[LAYER_POSIX]);
    if (analysis->run->tracer != TRACER_DARSHAN || requests == 0) {
        return (Outcome){0};
    }
    const char *part = part_of(fmin(misaligned, requests), requests, "POSIX request");
    return (Outcome){.is_flagged = misaligned > NOTABLE_SHARE * requests,
                     .time_lost = NAN,
                     .detail = pr_intern_format("%s were misaligned %s.", part, boundary)};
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

/* Bytes read beyond a file's highest offset must have been read before. */
Outcome check_rereading(Analysis *analysis, Direction direction)
{
    (void)direction;
    double read = 0;
    double repeated = 0;
    for (uint32_t file = 0; file < analysis->run->file_count; file++) {
        double extent = analysis->run->files[file].read_extent;
        if (extent > 0) {
            Measures sum = selection_sum(groups_get(&analysis->views[BY_FILE].groups, file));
            read += sum.of[BYTES_READ];
            repeated += fmax(0, sum.of[BYTES_READ] - extent);
        }
    }
    if (read == 0) {
        return (Outcome){0};
    }
    return (Outcome){
        .is_flagged = read >= REREADING_RATIO * (read - repeated) && repeated > SMALL_REQUEST_SIZE,
        .time_lost = analysis->summary.slowest.of[READ_TIME] * repeated / read,
        .detail = pr_intern_format("At least %s of the %s read had been read before.",
                                   pr_figure(repeated / read, "ratio"), pr_figure(read, "B"))};
}

Outcome check_stdio(Analysis *analysis, Direction direction)
{
    (void)direction;
    const Layer *stdio = &analysis->run->layers[LAYER_STDIO];
    double bytes = measures_bytes(&analysis->sum);
    if (!stdio->is_present || bytes == 0) {
        return (Outcome){0};
    }
    double share = layer_bytes(stdio) / bytes;
    double moving = share_of(layer_time(stdio) - stdio->metadata_time, layer_time(stdio));
    return (Outcome){.is_flagged = share > NOTABLE_SHARE,
                     .time_lost = stdio->slowest_time * fmax(0, fmin(moving, 1)),
                     .detail = pr_intern_format("STDIO carries %s of the %s moved.",
                                                pr_figure(share, "ratio"), pr_figure(bytes, "B"))};
}
