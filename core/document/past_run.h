/* What is remembered of a run. Text is interned, and arrays lie in the arena of whoever read it. */
#ifndef DOCUMENT_PAST_RUN_H
#define DOCUMENT_PAST_RUN_H

#include "document/finding.h"

/* A tile's figure. */
typedef struct PastFigure {
    const char *id;
    const char *label;
    const char *unit;
    double value;
    bool is_partial; /* it is a total, and the data covered only part of the period */
} PastFigure;

/* What tells one config's runs from another's. In an entry, paths start from its folder. */
typedef struct RunOwner {
    const char *config;  /* its path; "" for a run without one, NULL if it was not recorded */
    const char *sources; /* their names */
    const char *subject; /* roughly how long its period is, and its title as written */
} RunOwner;

typedef struct PastRun {
    const char *path;
    bool is_report; /* it comes from a JSON report, which perfreport neither changes nor removes */
    int64_t format_version;
    RunOwner owner;
    PrTime generated;
    PrTime start; /* of its period; PR_NULL_INT without one */
    PrTime end;
    const char *title;
    const char *verdict;
    int64_t critical_count;
    int64_t warning_count;
    const char **files; /* of its report, relative to the history's folder */
    size_t file_count;
    PastFigure *figures;
    size_t figure_count;
    Finding *findings; /* read only when they are needed */
    size_t finding_count;
} PastRun;

#endif
