/* Checks for the known ways of doing I/O slowly. Each covers the whole run, so that a thousand
 * files with one fault give one outcome. */
#ifndef IOTRACE_ANALYSIS_CHECKS_H
#define IOTRACE_ANALYSIS_CHECKS_H

#include "iotrace/analysis/analysis.h"

/* Text is interned or constant. */
typedef struct Outcome {
    const struct Check *check;
    bool is_flagged;
    double time_lost;   /* at most, and of the slowest process; NaN if the trace cannot tell */
    const char *detail; /* short sentences with the figures. NULL if the trace cannot answer */
    PrFigures figures;  /* its unit is NULL if no one figure stands for the outcome */
    /* The file, pattern, process, target or layer that bears most of the cost. The kind is the
     * column that names it in the chart. May be all NULL. */
    PrEntity where;
    const char *advice; /* these two replace the check's own, unless they are NULL */
    const char *chart;
    const struct Check *cause; /* of which this is only a symptom; or NULL */
    double importance;
} Outcome;

typedef struct Check {
    const char *name;
    const char *title;
    const char *trouble; /* to follow "job 7" or "3 jobs" */
    Outcome (*run)(Analysis *analysis, Direction direction);
    Direction direction;  /* of those that come in pairs */
    bool is_necessary;    /* the time is real work: it can be sped up or hidden, but not saved */
    const char *symptoms; /* the names of checks that this one sets off, between blanks */
    const char *chart;
    const char *advice;
} Check;

/* Flagged ones first, by time lost, but a cause before its symptoms. Release `items` with free().
 */
typedef struct Outcomes {
    Outcome *items;
    size_t count;
} Outcomes;

Outcomes checks_run(Analysis *analysis);

/* How the requests are made: request_checks.c. */
Outcome check_metadata(Analysis *analysis, Direction direction);
Outcome check_small(Analysis *analysis, Direction direction);
Outcome check_empty_reads(Analysis *analysis, Direction direction);
Outcome check_bulk(Analysis *analysis, Direction direction);
Outcome check_random(Analysis *analysis, Direction direction);
Outcome check_file_alignment(Analysis *analysis, Direction direction);
Outcome check_memory_alignment(Analysis *analysis, Direction direction);
Outcome check_rereading(Analysis *analysis, Direction direction);
Outcome check_stdio(Analysis *analysis, Direction direction);

/* How the work is shared among processes and storage: parallel_checks.c. */
Outcome check_stragglers(Analysis *analysis, Direction direction);
Outcome check_shared_files(Analysis *analysis, Direction direction);
Outcome check_collectives(Analysis *analysis, Direction direction);
Outcome check_mpiio_use(Analysis *analysis, Direction direction);
Outcome check_mpiio_overhead(Analysis *analysis, Direction direction);
Outcome check_library_overhead(Analysis *analysis, Direction direction);
Outcome check_striping(Analysis *analysis, Direction direction);
Outcome check_targets(Analysis *analysis, Direction direction);

/* Shows the figures of every check that has no chart of its own. */
#define CHECKS_TABLE "check_list"

/* A habit counts from this share of the requests, if there are many. */
#define NOTABLE_SHARE 0.1

/* Whether a path or pattern ends in a bare number, as in anonymised logs. */
bool is_anonymous(const char *label);
/* For a sentence: the last part of a path or pattern, and how many files it stands for. */
const char *files_phrase(const char *label, double count);

static inline const char *direction_noun(Direction direction)
{
    return direction == READ ? "read" : "write";
}

#endif
