/* Findings as facts about something. Part of <perfreport/plugin.h>, since revision 2.
 *
 * A source, a rule and the entities in `about` identify a finding from run to run. Report every
 * finding, however many: the host folds, ranks and cuts them for display. Say also what each rule
 * examined, because a finding recovers only when its rule has examined its entities and passed.
 *
 * Everything is borrowed for the call. Call from one thread at a time, as in "source.h". */
#ifndef PERFREPORT_FINDINGS_H
#define PERFREPORT_FINDINGS_H

#include "source.h"

/* Something that rows and findings are about. `kind` is "node", "gpu", "job", "user", "account",
 * "partition", "benchmark", "metric", "test", "workflow", "file" or a word of your own. A key
 * column with a kind's name holds entities of that kind. A list ends with a NULL `kind`, and an
 * entity with a NULL `name` is passed over. A NULL list is empty. */
typedef struct PrEntity {
    const char *kind;
    const char *name;
} PrEntity;

/* Either number may be NaN. */
typedef struct PrFigures {
    double value;
    double baseline; /* the last good level, or the limit */
    const char *unit;
} PrFigures;

/* What mending the trouble would give back. Zero is unknown. */
typedef struct PrImpact {
    double gpu_hours;
    double money;
    const char *currency; /* "USD" */
    double seconds_per_run;
    double share; /* of a benchmark's level or a job's time, from 0 to 1 */
} PrImpact;

/* A field of the plugin's own records that changed just when the trouble began. */
typedef struct PrCoincidence {
    const char *field; /* "driver"; NULL ends a list */
    const char *before;
    const char *after;
} PrCoincidence;

/* The series that shows the trouble, for a small chart beside the finding. */
typedef struct PrEvidence {
    const char *label; /* "Temperature" */
    const char *unit;
    const PrTime *times; /* ascending; NULL if the values are evenly spaced */
    const double *values;
    size_t count; /* the host thins out a long series */
} PrEvidence;

/* Start from all zeros: whatever is left out is unknown. */
typedef struct PrFact {
    PrFinding says;           /* its `id` is the rule alone, such as "thermal-throttling" */
    const char *trouble;      /* what folded findings share, to follow "8 GPUs": "ran too hot" */
    const PrEntity *about;    /* the widest first: node, then gpu */
    const PrEntity *concerns; /* others that are involved, but do not identify it */
    PrTime start;             /* from when to when it held */
    PrTime end;
    bool has_ended;    /* it is about something finished, as a job: it leaves with its period */
    bool is_good_news; /* something got better */
    const PrFigures *figures;
    PrImpact impact;
    const PrCoincidence *coincidences;
    PrEvidence evidence;
} PrFact;

typedef struct PrFindingsApi {
    /* Adds a row to the source's `findings` table. It counts as examined. */
    void (*report)(PrSource *source, const PrFact *fact);
    /* `rule` judged these entities on data of this period. `about` is as a finding would have it.
     */
    void (*examined)(PrSource *source, const char *rule, const PrEntity *about);
    /* `rule` should have judged them and could not. That is a finding itself. `reason` is a
     * sentence. It fails --fail-on at any level. A NULL `rule` stands for all. */
    void (*could_not_examine)(PrSource *source, const char *rule, const PrEntity *about,
                              const char *reason);
    /* `entity` belongs to, or ran on, each of `others`: a job has a user, an account and nodes.
     * `start` and `end` say when, and are 0 for always. */
    void (*relate)(PrSource *source, PrEntity entity, const PrEntity *others, PrTime start,
                   PrTime end);
    /* `examined`, by a rule that knows the last good level only from the data at hand. `level` is
     * the present one. An earlier finding holds while that is nearer to its value than to its
     * baseline, even if the good level has since been deleted from the data. */
    void (*measured)(PrSource *source, const char *rule, const PrEntity *about, double level);
} PrFindingsApi;

#endif
