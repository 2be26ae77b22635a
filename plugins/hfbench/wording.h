/* The words and links that findings and tables share. Results are interned. */
#ifndef HFBENCH_WORDING_H
#define HFBENCH_WORDING_H

#include "hfbench/analysis.h"

/* The size of a share, without its sign: "15%", "2.5%". */
const char *word_share(double share);
/* "2026-03-09", in the report's zone. */
const char *word_day(const Analysis *analysis, PrTime time);
/* The day, with the time of day unless the day alone tells it from `other`. */
const char *word_time(const Analysis *analysis, PrTime time, PrTime other);
/* "The run of M on H100 at abc1234", to start a sentence. */
const char *word_run(const Group *group, const Run *run);
/* "main", "failed", "pull request" or "local". */
const char *word_lane(const Run *run);
/* A sentence on how to accept the level that began with `run`. */
const char *word_acceptance(const Analysis *analysis, const Group *group, const Run *run);
/* The web page that lists the commits behind a change, or NULL. */
const char *change_url(const Analysis *analysis, const Change *change);
/* The page of the run's build, else of its commit, or NULL. */
const char *run_url(const Analysis *analysis, const Run *run);

#endif
