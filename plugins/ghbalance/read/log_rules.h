/* The patterns that find test results in a log. Threads may share them. */
#ifndef GHBALANCE_READ_LOG_RULES_H
#define GHBALANCE_READ_LOG_RULES_H

#include "ghbalance/jobs.h"

#define DEFAULT_TIMING_PATTERN                                               \
    "filename='(?<test>[^'\\n]+)', *elapsed=(?<elapsed>\\d+(?:\\.\\d+)?), *" \
    "estimated_time=(?<estimate>\\d+(?:\\.\\d+)?)"
#define DEFAULT_FAILURE_PATTERN \
    "(?:✗ FAILED:|\\[CI Retry\\]) (?<test>.+?) (?:returned exit code|failed with)"
#define DEFAULT_TIMEOUT_PATTERN "✗ TIMEOUT: (?<test>.+?) after (?<elapsed>\\d+(?:\\.\\d+)?) seconds"

typedef enum LineKind {
    LINE_TIMING,
    LINE_FAILURE,
    LINE_TIMEOUT,
    /* These stand in for a log without timing lines. */
    LINE_CLOSING_ROW,
    LINE_GO_EVENT,
    LINE_PYTEST_HEADING,
    LINE_PYTEST_DURATION,
    LINE_PYTEST_FAILURE,
    LINE_PYTEST_SUMMARY,
    LINE_KIND_COUNT
} LineKind;

typedef enum Field { FIELD_TEST, FIELD_ELAPSED, FIELD_ESTIMATE, FIELD_OUTCOME, FIELD_COUNT } Field;

typedef struct LineRule {
    PrPattern *pattern;         /* NULL if this kind is not looked for */
    size_t groups[FIELD_COUNT]; /* PR_NOT_FOUND for those it lacks */
    bool spans_lines;           /* on purpose: it has a \n outside brackets */
    bool needs_lone_line;       /* it has an anchor at the start or end of the whole text */
} LineRule;

enum { TROUBLE_SIGN_COUNT = 2 };

typedef struct LogRules {
    const PrZone *zone;
    LineRule lines[LINE_KIND_COUNT];
    /* If not NULL, text that matches none has no failure and no time-out. Each starts with a
     * literal, and so is found far faster than the rules themselves. */
    PrPattern *trouble_signs[TROUBLE_SIGN_COUNT];
    const char *signature; /* differs whenever the rules do */
} LogRules;

/* Release them even if this fails. */
bool log_rules_compile(LogRules *rules, PrSource *source, PrError *error);
void log_rules_release(LogRules *rules);

#endif
