/* One traced run, in the same terms whichever tracer recorded it. */
#ifndef IOTRACE_MODEL_RUN_H
#define IOTRACE_MODEL_RUN_H

#include "iotrace/model/activity.h"
#include "iotrace/model/layer.h"

typedef enum Tracer { TRACER_NONE, TRACER_DARSHAN, TRACER_DFTRACER, TRACER_RECORDER } Tracer;

typedef struct TracedFile {
    uint16_t layers; /* a bit for each LayerId; none for a name that no call used */
    bool is_named_as_pipe;
    /* The rest is known from Darshan only. */
    int32_t stripe_count; /* 0 if unknown */
    int64_t stripe_size;
    int64_t first_target; /* a Lustre OST */
    double read_extent;   /* the highest offset read, plus one */
} TracedFile;

#define UNKNOWN_HOST "unknown"

/* A heat map with more processes than this gives each row several. */
enum { HEAT_MAP_ROWS = 128 };

typedef struct Process {
    const char *app; /* these four are interned, and make up the name */
    const char *host;
    const char *rank;
    const char *thread;
    double layer_time[LAYER_COUNT];
    double compute_time;
    Interval life; /* from its first call to its last, on any one clock; zeros if unknown */
    size_t phase;  /* the processes of one phase run side by side, and phases follow each other */
} Process;

/* An application's own span, such as a training step, summed over all calls. */
typedef struct Span {
    const char *category;
    const char *name;
    double calls;
    double time;
} Span;

/* Shared files on which one rank took much longer than the average. */
typedef struct Unevenness {
    double excess; /* the slowest ranks' time beyond the mean, over all such files */
    size_t file_count;
    /* Of the worst such file. */
    uint32_t file;
    int64_t rank;
    double rank_time;
    double mean_time;
    double rank_byte_share;
    double fair_share; /* of the bytes, if every rank moved the same */
} Unevenness;

typedef struct Module {
    const char *name; /* interned */
    int64_t version;
    bool is_partial;
    bool is_read;
} Module;

/* Held back, since a run may be read on any thread. */
typedef struct Remark {
    PrSeverity severity;
    const char *file;
    char *text;
} Remark;

typedef enum Busy { BUSY_IN_IO, BUSY_COMPUTING } Busy;

typedef struct Run {
    const Context *context;
    Tracer tracer;
    PrTime start; /* or PR_NULL_INT */
    double runtime;
    double traced_calls; /* of every layer; NaN for Darshan */

    PrDict *file_names; /* numbers `files` */
    TracedFile *files;
    size_t file_count;
    PrDict *process_keys; /* numbers `processes`; the keys are the reader's choice */
    Process *processes;
    size_t process_count;
    PrDict *period_keys; /* numbers `periods` */
    int64_t *periods;
    size_t period_count;
    uint32_t latest_period;
    int64_t first_period; /* the one that starts at 0 s */

    Cells cells; /* the calls of LAYER_STORAGE */
    Layer layers[LAYER_COUNT];
    Activity transfers[INTERFACE_COUNT]; /* bytes by Direction; a row for each process... */
    size_t ranks_per_row;                /* ...or, if this is not 0, for so many ranks */
    Activity busy;                       /* seconds by Busy */
    Span *spans;
    size_t span_count;
    double pipe_time; /* spent waiting on pipes, and left out of `cells` */

    /* Darshan only. */
    const char *job; /* these four are interned */
    const char *user;
    const char *application;
    const char *command;
    double ranks;        /* idle ones too */
    double rank_time;    /* ranks times runtime, over all logs */
    double rank_io_time; /* ranks times I/O time */
    Unevenness unevenness;
    PrDict *mount_points; /* numbers `mount_types` */
    const char **mount_types;
    Module *modules;
    size_t module_count;
    const char *left_out; /* a module that may hold I/O and was not read; or NULL */

    Remark *remarks;
    size_t remark_count;
} Run;

Run *run_create(const Context *context, Tracer tracer);
/* Accepts NULL. */
void run_destroy(Run *run);

const char *tracer_name(Tracer tracer);

/* These give numbers in order of first sight. */
uint32_t run_file(Run *run, PrText name);
uint32_t run_period(Run *run, double period);
/* A process is new if its `app` is NULL, and the caller then names it. */
uint32_t run_process(Run *run, PrText key);

/* Counts the file, which may be NO_ID, for that layer. */
static inline void run_touch(Run *run, LayerId layer, uint32_t file)
{
    run->layers[layer].is_present = true;
    if (file != NO_ID && (run->files[file].layers & 1U << layer) == 0) {
        run->files[file].layers |= 1U << layer;
        run->layers[layer].files++;
    }
}

/* Calls on a pipe wait for another process, not for storage. No tracer records a file's type, so a
 * pipe is known by its name, and by requests that fit its buffer. */
static inline bool run_is_pipe(const Run *run, uint32_t file, double requests, double bytes)
{
    enum { PIPE_CAPACITY = 64 << 10 };
    return file != NO_ID && run->files[file].is_named_as_pipe && bytes <= requests * PIPE_CAPACITY;
}

/* The same remark is kept once. `file` may be NULL, and must outlive the run. */
void run_remark(Run *run, PrSeverity severity, const char *file, char *owned_text);
/* Passes the remarks on to the source. */
void run_report_remarks(const Run *run);

size_t run_id_count(const Run *run, Dimension dimension);
PrText run_file_name(const Run *run, uint32_t file);
/* "app#host#rank#thread", interned. */
const char *run_process_name(const Run *run, uint32_t process);
/* For a sentence: "rank 3", "process 4012/4015". Interned. */
const char *run_process_label(const Run *run, uint32_t process);
/* In seconds since the run began. */
double run_period_start(const Run *run, uint32_t period);
/* PR_NULL_INT if the run has no date. */
PrTime run_end(const Run *run);
/* A Darshan module that ran out of room, so that totals are lower bounds; or NULL. */
const char *run_partial_module(const Run *run);

#endif
