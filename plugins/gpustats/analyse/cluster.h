/* What the logs are about: GPUs, the jobs that held them, and the nodes that they sit in. Text is
 * interned, and NULL where nothing says. */
#ifndef GPUSTATS_ANALYSE_CLUSTER_H
#define GPUSTATS_ANALYSE_CLUSTER_H

#include "gpustats/read/logs.h"
#include "tally.h"

typedef struct Gpu Gpu;
typedef struct Track Track;

/* In order of first sight. It lies in the source's arena. */
typedef struct Tracks {
    Track **items;
    size_t count;
} Tracks;

/* A track's latest sample, in the period or not. */
typedef struct Latest {
    const Log *log; /* NULL before the first */
    PrTime time;    /* on the log's own clock */
    double weight;
    double held;
    double power;
    double energy_counter;
} Latest;

/* -INFINITY without readings. */
typedef struct Peaks {
    double utilization;
    double memory;
    double memory_size;
} Peaks;

/* The time for which one job held a GPU whose log names no job, or for which none did. */
typedef struct Tenure {
    const char *job;
    Bins bins;
} Tenure;

/* In the source's arena. */
typedef struct Tenures {
    const char
        *allocation; /* what the accounting calls all GPUs of the node; NULL for no tenures */
    Tenure *items;
    size_t count;
    size_t present;
    Span span; /* of the present one */
} Tenures;

/* One GPU in one job, or outside any job. */
struct Track {
    Gpu *gpu;
    const char *job;
    Grid *grid;

    Latest latest;
    PrTime interval; /* as it is now */
    PrTime longest_pause;
    PrTime long_step; /* the last one that was taken for a gap */
    int64_t steps_since_long;
    PrTime stretch_start; /* of the samples without a gap that lead up to the latest */
    Span *stretches;      /* the earlier ones */
    size_t stretch_count;
    PrTime newest;
    bool is_repeating;   /* its last row was of a time already covered */
    PrTime shared_until; /* another job's log had the GPU up to here */
    double counters[COUNTERS];

    Bin *open_bin; /* may be NULL */
    Span open_extent;
    Bins bins;       /* over the period and the one before */
    Tenures tenures; /* if it has any, they hold its bins until cluster_finish */
    Bin timeless;    /* of samples before the first date line */
    Peaks peaks;
    Tally tally;     /* complete after cluster_finish */
    bool is_surplus; /* the job's log shows this GPU, but the job is not known to have held it */
};

/* Uncorrected ECC errors. */
typedef struct MemoryErrors {
    ErrorCount latest;
    const Log *log;   /* which gave that */
    bool is_measured; /* this and the rest are of the period */
    double growth;
    Span span;
    double lowest; /* in logs whose rows are not in order of time */
    double highest;
} MemoryErrors;

struct Gpu {
    const char *name;  /* "node17 GPU 3" */
    const char *label; /* "3": which of its node's it is */
    const char *node;
    const char *job; /* only if nothing tells it from the GPU of that number in another job */
    const char *run; /* the same for another run, outside jobs */
    const char *uuid;
    const char *index;
    const char *model;
    bool is_partitioned;
    bool is_of_one_log;         /* its name has that log's suffix */
    Member *member;             /* in the log being read, or an earlier one */
    int64_t sample_count;       /* of those that have no time */
    Span span;                  /* of all its samples */
    const Log *last_ending_log; /* of those that have had their turn */
    const Track *newest_track;
    MemoryErrors memory_errors;
    Histogram histogram;
    Tracks tracks;
    Tally tally;
    double attention; /* how much its findings call for a line of its own in a crowded chart */
};

/* A job or a node. */
typedef struct Group {
    const char *name;
    const char *user; /* of a job, as another source says */
    const char *account;
    bool is_accounted; /* another source knows it */
    Tracks tracks;
    Tally tally;
} Group;

typedef struct Groups {
    Group *items;
    size_t count;
} Groups;

/* Start with cluster_start. */
typedef struct Cluster {
    const Options *options;
    const Logs *logs;
    Gpu **gpus;
    size_t gpu_count;
    Tracks tracks;
    Grid calendar;  /* for logs with dates */
    Grid stopwatch; /* for the others */
    bool has_many_jobs;
    PrDict *gpu_keys; /* numbers `gpus` */
    PrDict *gpu_names;
    PrDict *track_keys;
    PrDict *whole_nodes; /* numbers `allocations` */
    const char **allocations;
    int64_t bytes_compared; /* of logs that overlap */

    /* From cluster_finish on. They include those seen only in the period before. */
    Groups jobs;
    Groups nodes;
    bool has_accounting; /* another source knows some of the jobs */
} Cluster;

void cluster_start(Cluster *cluster, const Options *options, const Logs *logs);
/* The track of a GPU in that log's job. */
Track *cluster_track(Cluster *cluster, Gpu *gpu, const Log *log);
/* Once all is read, completes the tallies and gathers the jobs and nodes. */
void cluster_finish(Cluster *cluster);
void cluster_release(Cluster *cluster);

void tracks_add(const Cluster *cluster, Tracks *tracks, Track *track);
/* The tracks' bins added up, over the period alone. Release its `items` with free(). */
Bins tracks_in_period(const Cluster *cluster, Tracks tracks);
/* How many of the tracks have samples in the period. */
size_t tracks_present(Tracks tracks);
/* The names of the nodes of those, each once. Release the array with free(). */
const char **tracks_nodes(Tracks tracks, size_t *count);

static inline bool track_is_dated(const Cluster *cluster, const Track *track)
{
    return track->grid == &cluster->calendar;
}

/* Whether a sample at this time on the track's clock goes into a bin. */
static inline bool track_bins_time(const Cluster *cluster, const Track *track, PrTime time)
{
    const PrPeriod *period = &cluster->options->period;
    return time != PR_NULL_INT && (!period->is_set || !track_is_dated(cluster, track) ||
                                   (time >= period->previous_start && time < period->end));
}

#endif
