/* Benchmark runs and what they measured, whichever tool wrote them. All text is interned, so it
 * can be compared by address, and is NULL where unknown. */
#ifndef HFBENCH_HISTORY_H
#define HFBENCH_HISTORY_H

#include <perfreport/kit.h>

enum { SHORT_COMMIT_SIZE = 7, REMEMBERED_DAYS = 30 };

/* How much worse than its baseline a value may be. NaN leaves a field to the policy. */
typedef struct Tolerance {
    double share;
    double amount;
    double is_gated; /* 0 or 1 */
} Tolerance;

/* A value may be listed as it was written and compared in another form, such as the median of
 * repetitions. Those are two measures. */
typedef enum MeasureUse { USE_BOTH, USE_LISTED, USE_COMPARED } MeasureUse;

typedef enum Breach { BREACH_NONE, BREACH_UNGATED, BREACH_BASELINE, BREACH_LIMIT } Breach;

typedef struct Measure {
    const char *metric;
    const char *label; /* for titles and sentences; NULL when adding means the metric */
    const char *unit;
    double value;
    PrBetter better;
    MeasureUse use;
    int position;  /* among a benchmark's charts: lower comes first */
    bool is_minor; /* gets no chart and no finding */
    Tolerance tolerance;
    double limit; /* a fixed maximum, or NaN */

    /* Set by the gate. */
    double baseline;
    Breach breach;

    bool is_on_line; /* of a series, once those are found */
} Measure;

typedef enum Tool {
    TOOL_RECORD,
    TOOL_GOOGLE,
    TOOL_PYTEST,
    TOOL_HYPERFINE,
    TOOL_SERVING,
    TOOL_OFFLINE,
    TOOL_ACTION
} Tool;

typedef enum Lane { LANE_MAIN, LANE_PULL_REQUEST, LANE_LOCAL } Lane;

typedef enum CohortKey {
    COHORT_WORKLOAD,
    COHORT_VARIANT,
    COHORT_VERSION,
    COHORT_RECIPE,
    COHORT_HARDWARE,
    COHORT_SOFTWARE,
    COHORT_KEY_COUNT
} CohortKey;

/* What must be equal for two records to be comparable. */
typedef struct Cohort {
    const char *keys[COHORT_KEY_COUNT];
} Cohort;

typedef enum Status {
    STATUS_UNJUDGED,
    STATUS_PASS,
    STATUS_ACCEPTED,
    STATUS_CALIBRATION_NEEDED,
    STATUS_FAIL, /* this and those after it fail the gate */
    STATUS_REGRESSION,
    STATUS_RECIPE_MISMATCH,
    STATUS_INFRA_ERROR,
    STATUS_INCOMPLETE
} Status;

typedef struct Run {
    Tool tool;
    Lane lane;
    const char *file;
    size_t sequence; /* in the order read */
    PrTime time;     /* or PR_NULL_INT */
    const char *model;
    const char *gpu;
    const char *variant; /* the settings that keep it apart from other runs of the model */
    const char *commit;
    const char *branch;
    const char *run_source;
    const char *build_url;
    const char *repository_url;
    const char *recorded_status;
    const char *fields; /* see "fields.h" */
    const char *host;
    double mean_input; /* tokens a request, where only measured lengths tell the load; else 0 */
    double mean_output;
    Cohort cohort;
    int64_t samples; /* how many timings are behind the values; 0 if unknown */
    double failures; /* how many attempts behind the values failed, where the tool says */
    size_t first_measure;
    size_t measure_count;
    bool is_schema_2;
    bool is_own;      /* the caller's result, and not merely one that lies in the store */
    bool makes_video; /* so its throughput counts frames */
    bool has_failed;  /* its writer's gate, or the benchmark itself */
    bool is_broken;   /* the benchmark itself failed, so the values say nothing of speed */
    bool is_eligible; /* may join a baseline */
    bool is_approved; /* a scheduled run, or one marked as eligible */

    /* Set by the analysis. */
    bool is_stray;      /* off the main lane for the name of its branch alone */
    bool is_listed;     /* within `days` */
    bool is_charted;    /* and within the report's period, or the one before */
    bool is_reported;   /* and within the report's period */
    bool is_past;       /* not after the report's period, however old */
    bool is_newest;     /* of its lineage's past runs on the main branch */
    bool is_accepted;   /* the first at a level that the config accepts */
    bool is_reinstated; /* recorded as failed, but sound by the accepted level */
    bool is_on_trial;   /* its status is what the gate reports now */
    Status status;
    size_t baseline_runs;
    size_t turn;        /* how many runs its group has had on the main line, itself included */
    size_t acceptances; /* how many of those were accepted */
    size_t lineage; /* shared by runs that succeed one another, whatever their recipe or software */
} Run;

typedef struct History {
    Run *runs;
    size_t run_count;
    size_t run_capacity;
    Measure *measures;
    size_t measure_count;
    size_t measure_capacity;
    size_t lineage_count;
} History;

/* The result is valid until the next run is added. */
Run *history_add_run(History *history, const Run *run);
/* Adds to the newest run, interning the text and leaving the tolerance and limit unset. Returns
 * NULL, having added nothing, if the value is not finite. */
Measure *history_add_measure(History *history, Measure measure);
/* Appends the content of `part`, and empties it. */
void history_take(History *history, History *part);
/* By time, with unknown times first, then in the order read. */
void history_sort(History *history);
void history_number_lineages(History *history);
/* Gives "throughput" its unit in the records of each model that shows itself to make video. */
void history_count_frames(History *history);
/* Of a sorted history; NULL if no record has a time. */
const Run *history_newest_record(const History *history);
void history_release(History *history);

Measure *run_measures(const History *history, const Run *run);
/* Whether a run tells how fast the main branch is. Failing a gate does not end that. */
bool run_is_on_main(const Run *run);
/* Whether `run` lies so long before `time` that nothing more is expected of its kind. */
bool is_long_ago(const Run *run, PrTime time);
size_t cohort_key_count(const Cohort *cohort);

/* Interned; NULL for NULL or "". */
const char *keep_text(const char *text);
/* The number that `dict` gives to a tuple of interned texts. */
size_t number_texts(PrDict *dict, const char *const *texts, size_t count);
/* The first characters of a commit, or "unknown". */
const char *short_commit(const char *commit);

#endif
