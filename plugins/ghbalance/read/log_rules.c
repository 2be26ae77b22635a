#include "ghbalance/read/log_rules.h"

#include "ghbalance/name_patterns.h"

#include <stdlib.h>

static const char *const OPTIONS[LINE_KIND_COUNT] = {
    [LINE_TIMING] = "timing_pattern",
    [LINE_FAILURE] = "failure_pattern",
    [LINE_TIMEOUT] = "timeout_pattern",
};

static const char *const BUILT_IN[LINE_KIND_COUNT] = {
    [LINE_CLOSING_ROW] = "\\{\"file\": \"(?<test>[^\"\\n]+)\", \"passed\": (?<outcome>\\w+), "
                         "\"elapsed\": (?<elapsed>[\\d.]+)",
    [LINE_GO_EVENT] = "\"(?:Action\": ?\"(?:pass|fail|skip|run|pause|cont)\""
                      "|Output\": ?\"(?:panic: test timed out after|\\*\\*\\* Test killed))",
    [LINE_PYTEST_HEADING] = "= s(?:lowest (?:\\d+ )?(?:test )?durations|hort test summary info) =",
    [LINE_PYTEST_DURATION] = "(?<![^\\s])(?<elapsed>\\d+\\.\\d+)s +(?:setup|call|teardown) +"
                             "(?<test>\\S.*)",
    [LINE_PYTEST_FAILURE] = "(?:FAILED|ERROR) (?:\\[[\\d.]+s\\] )?(?<test>\\S+::.*)",
    [LINE_PYTEST_SUMMARY] =
        "(?:^|[=Z] )(?<outcome>\\d{1,9} [a-z]+(?:, \\d{1,9} [a-z ]+?){0,15}) in "
        "(?<elapsed>\\d+\\.\\d+)(?:s| seconds)(?: \\([\\d:]+\\))?(?: =|\\r?$)",
};

static const char *const TROUBLE_SIGNS[TROUBLE_SIGN_COUNT] = {"✗ [FT]", "\\[CI Retry"};

static const struct {
    const char *name;
    Field field;
} GROUP_NAMES[] = {
    {"test", FIELD_TEST},         {"file", FIELD_TEST},          {"filename", FIELD_TEST},
    {"name", FIELD_TEST},         {"elapsed", FIELD_ELAPSED},    {"seconds", FIELD_ELAPSED},
    {"estimate", FIELD_ESTIMATE}, {"estimated", FIELD_ESTIMATE}, {"outcome", FIELD_OUTCOME},
    {"result", FIELD_OUTCOME},    {"status", FIELD_OUTCOME},
};

/* Returns the name of a group that means nothing, or NULL. */
static const char *find_groups(LineRule *rule)
{
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        rule->groups[field] = PR_NOT_FOUND;
    }
    for (size_t group = 1; group <= pr_pattern_group_count(rule->pattern); group++) {
        const char *unknown = pr_pattern_group_name(rule->pattern, group);
        for (size_t i = 0; i < PR_COUNT(GROUP_NAMES) && unknown != NULL; i++) {
            if (strcmp(unknown, GROUP_NAMES[i].name) == 0) {
                rule->groups[GROUP_NAMES[i].field] = group;
                unknown = NULL;
            }
        }
        if (unknown != NULL) {
            return unknown;
        }
    }
    return NULL;
}

static void study_escapes(LineRule *rule, const char *expression)
{
    bool is_in_class = false;
    for (const char *at = expression; *at != '\0'; at++) {
        if (at[0] == '\\' && at[1] != '\0') {
            at++;
            rule->spans_lines |= !is_in_class && strchr("nR", *at) != NULL;
            rule->needs_lone_line |= strchr("AzZ", *at) != NULL;
        } else if (*at == '[' || *at == ']') {
            is_in_class = *at == '[';
        }
    }
}

static bool is_default(PrSource *source, LineKind kind)
{
    static const char *const DEFAULTS[LINE_KIND_COUNT] = {
        [LINE_TIMING] = DEFAULT_TIMING_PATTERN,
        [LINE_FAILURE] = DEFAULT_FAILURE_PATTERN,
        [LINE_TIMEOUT] = DEFAULT_TIMEOUT_PATTERN,
    };
    return strcmp(pr_option_text(source, OPTIONS[kind]), DEFAULTS[kind]) == 0;
}

static bool compile_option(LogRules *rules, PrSource *source, LineKind kind, PrError *error)
{
    LineRule *rule = &rules->lines[kind];
    /* The defaults match bytes, so that an invalid one in a test's name hides no failure. */
    unsigned flags = is_default(source, kind) ? 0 : PR_PATTERN_CHARACTERS;
    if (!pattern_option(source, OPTIONS[kind], flags, &rule->pattern, error)) {
        return false;
    }
    study_escapes(rule, pr_option_text(source, OPTIONS[kind]));
    const char *unknown = find_groups(rule);
    if (unknown != NULL) {
        return pr_fail(error,
                       "%s has a group called '%s'; expected test, elapsed, estimate or outcome",
                       OPTIONS[kind], unknown);
    }
    if (rule->groups[FIELD_TEST] == PR_NOT_FOUND) {
        return pr_fail(error, "%s needs a group for the test's name, as in (?<test>\\S+)",
                       OPTIONS[kind]);
    }
    if (kind == LINE_TIMING && rule->groups[FIELD_ELAPSED] == PR_NOT_FOUND) {
        return pr_fail(error, "%s needs a group for the time taken, as in (?<elapsed>[\\d.]+)",
                       OPTIONS[kind]);
    }
    return true;
}

static bool compile_built_in(LogRules *rules, LineKind kind, PrError *error)
{
    LineRule *rule = &rules->lines[kind];
    rule->pattern = pr_pattern_compile(BUILT_IN[kind], PR_PATTERN_LINES, error);
    return rule->pattern != NULL && find_groups(rule) == NULL;
}

bool log_rules_compile(LogRules *rules, PrSource *source, PrError *error)
{
    *rules = (LogRules){.zone = pr_zone(source)};
    bool uses_built_in = is_default(source, LINE_TIMING);
    PrBuffer signature = {0};
    bool ok = true;
    for (LineKind kind = 0; ok && kind < LINE_KIND_COUNT; kind++) {
        if (OPTIONS[kind] != NULL) {
            pr_append_format(&signature, "%s\n", pr_option_text(source, OPTIONS[kind]));
            ok = compile_option(rules, source, kind, error);
        } else if (uses_built_in) {
            ok = compile_built_in(rules, kind, error);
        }
    }
    if (ok && is_default(source, LINE_FAILURE) && is_default(source, LINE_TIMEOUT)) {
        for (size_t i = 0; i < TROUBLE_SIGN_COUNT; i++) {
            rules->trouble_signs[i] = pr_pattern_compile(TROUBLE_SIGNS[i], 0, error);
        }
    }
    rules->signature = pr_intern_string(signature.data);
    free(signature.data);
    return ok;
}

void log_rules_release(LogRules *rules)
{
    for (size_t kind = 0; kind < LINE_KIND_COUNT; kind++) {
        pr_pattern_destroy(rules->lines[kind].pattern);
    }
    for (size_t i = 0; i < TROUBLE_SIGN_COUNT; i++) {
        pr_pattern_destroy(rules->trouble_signs[i]);
    }
}
