/* The columns of each table. The writers give their values in this order. */
#include "hfbench/tables.h"

// clang-format off
#define NAME_COLUMNS \
    {"model_id", PR_TEXT, .label = "Benchmark", .role = PR_ROLE_KEY}, \
    {"gpu_type", PR_TEXT, .label = "GPU", .role = PR_ROLE_KEY}, \
    {"variant", PR_TEXT, .label = "Variant", .role = PR_ROLE_KEY}

#define RUN_COLUMNS \
    {"time", PR_TIME, .label = "Time", .role = PR_ROLE_TIME}, \
    NAME_COLUMNS, \
    {"config_id", PR_TEXT, .label = "Config"}, \
    {"commit_sha", PR_TEXT, .label = "Commit"}, \
    {"lane", PR_TEXT, .label = "Run"}, \
    {"success", PR_BOOL, .label = "Success"}, \
    {"status", PR_TEXT, .label = "Gate"}, \
    {"file", PR_TEXT, .label = "File"}
// clang-format on

static const PrColumn RECORDS[] = {
    RUN_COLUMNS,
    {"metric", PR_TEXT, .label = "Metric", .role = PR_ROLE_KEY},
    {"value", PR_REAL, .label = "Value"},
    {"unit", PR_TEXT, .label = "Unit"},
    {"better", PR_TEXT, .label = "Better"},
};

static const PrColumn RUNS[] = {
    RUN_COLUMNS,
    {"eligible", PR_BOOL, .label = "Eligible"},
    {"baseline_runs", PR_INT, .label = "Runs in baseline"},
    {"failing", PR_TEXT, .label = "Failing"},
    {"on_trial", PR_BOOL, .label = "On trial"},
    {"samples", PR_INT, .label = "Samples"},
    {"url", PR_TEXT, .label = "Link"},
};

static const PrColumn GATE[] = {
    RUN_COLUMNS,
    {"metric", PR_TEXT, .label = "Metric", .role = PR_ROLE_KEY},
    {"value", PR_REAL, .label = "Value"},
    {"unit", PR_TEXT, .label = "Unit"},
    {"baseline", PR_REAL, .label = "Baseline"},
    {"change", PR_REAL, .label = "Change", .unit = "ratio"},
    {"allowed", PR_REAL, .label = "Allowed", .unit = "ratio"},
    {"exceeded", PR_BOOL, .label = "Exceeded"},
    {"fails", PR_BOOL, .label = "Fails"},
};

static const PrColumn OVERVIEW[] = {
    NAME_COLUMNS,
    {"metric", PR_TEXT, .label = "Metric", .role = PR_ROLE_KEY},
    {"unit", PR_TEXT, .label = "Unit"},
    {"latest", PR_REAL, .label = "Latest"},
    {"change", PR_REAL, .label = "Change", .unit = "ratio"},
    {"verdict", PR_TEXT, .label = "Verdict"},
    {"trend", PR_TEXT, .label = "Trend"},
    {"runs", PR_INT, .label = "Runs"},
    {"bar_chart", PR_TEXT, .label = "Bar chart"},
    {"bar", PR_TEXT, .label = "Benchmark"},
};

static const PrColumn CHANGES[] = {
    {"time", PR_TIME, .label = "Time", .role = PR_ROLE_TIME},
    NAME_COLUMNS,
    {"metric", PR_TEXT, .label = "Metric", .role = PR_ROLE_KEY},
    {"unit", PR_TEXT, .label = "Unit"},
    {"before", PR_REAL, .label = "Before"},
    {"after", PR_REAL, .label = "After"},
    {"change", PR_REAL, .label = "Change", .unit = "ratio"},
    {"verdict", PR_TEXT, .label = "Verdict"},
    {"previous_commit_sha", PR_TEXT, .label = "Last commit before"},
    {"commit_sha", PR_TEXT, .label = "First commit after"},
    {"accepted", PR_BOOL, .label = "Accepted"},
    {"undone", PR_BOOL, .label = "Undone"},
    {"url", PR_TEXT, .label = "Link"},
    {"change_kind", PR_TEXT, .label = "Kind"},
};

static const PrColumn POINTS[] = {
    {"time", PR_TIME, .label = "Time", .role = PR_ROLE_TIME},
    {"run", PR_INT, .label = "Run"},
    {"benchmark", PR_TEXT, .label = "Benchmark", .role = PR_ROLE_KEY},
    {"metric", PR_TEXT, .label = "Metric", .role = PR_ROLE_KEY},
    {"lane", PR_TEXT, .label = "Run", .role = PR_ROLE_KEY},
    {"value", PR_REAL, .label = "Value"},
    {"unit", PR_TEXT, .label = "Unit"},
    {"level", PR_REAL, .label = "Level"},
    {"mark", PR_TEXT, .label = "Change"},
    {"commit_sha", PR_TEXT, .label = "commit_sha"},
    {"config_id", PR_TEXT, .label = "config_id"},
};

const PrTableSpec HFBENCH_TABLES[] = {
    {"records", "A row per run and metric with a value", RECORDS, PR_COUNT(RECORDS), .bulk = true},
    {"runs", "A row per run, with the gate's verdict", RUNS, PR_COUNT(RUNS), .bulk = true},
    {"gate", "A row per run and gated metric, beside its baseline", GATE, PR_COUNT(GATE),
     .bulk = true},
    {"overview", "A row per series", OVERVIEW, PR_COUNT(OVERVIEW), .bulk = false},
    {"changes", "A row per lasting change", CHANGES, PR_COUNT(CHANGES), .bulk = false},
    {"points", "What the charts draw", POINTS, PR_COUNT(POINTS), .bulk = true},
    {.name = NULL},
};
