/* What names say: which jobs are wanted, their suite and shard, and which test a path means. */
#ifndef GHBALANCE_NAME_PATTERNS_H
#define GHBALANCE_NAME_PATTERNS_H

#include "ghbalance/jobs.h"

#define DEFAULT_CHECKOUT_PATTERN                                                              \
    "^(?:.*?[/\\\\])?(?:_?work|__w|a)[/\\\\]([^/\\\\]+)[/\\\\]\\1[/\\\\]|^/github/workspace/" \
    "|^\\./"
#define DEFAULT_SHARD_PATTERN                                                         \
    "^(?<suite>[^(]*?)(?:(?:^|[ _-]+)\\(?|\\()(?:(?i:shard|part|group|split)[ _-]?)?" \
    "(?<shard>\\d+)(?:(?:/|, | of )\\d+)?\\)?$"

/* A pattern option, ready for one thread. Both are NULL if the option is unset. */
typedef struct NamePattern {
    PrPattern *pattern;
    PrMatcher *matcher;
} NamePattern;

typedef struct Names {
    PrSource *source;
    NamePattern job;
    NamePattern excluded_job;
    NamePattern excluded_workflow;
    NamePattern shard;
    NamePattern checkout;
    PrError fault; /* a pattern that hit a limit; names_close reports it */
} Names;

/* Compiles a pattern option; an error names the option. An unset one gives NULL and true. */
bool pattern_option(PrSource *source, const char *option, unsigned flags, PrPattern **pattern,
                    PrError *error);

/* Close it even if this fails. */
bool names_open(Names *names, PrSource *source, PrError *error);
bool names_close(Names *names, PrError *error);

bool names_want_workflow(Names *names, const char *workflow);
bool names_want_job(Names *names, const char *job);
/* Gives every job its suite and shard, and every attempt its test. */
void names_resolve(Names *names, History *history);

#endif
