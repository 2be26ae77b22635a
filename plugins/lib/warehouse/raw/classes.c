#include "lib/warehouse/raw/classes.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef struct Class {
    const char *name;
    const char *patterns;
} Class;

/* The first that matches wins. */
static const Class CLASSES[] = {
    {"profiler_reports", "*.nsys-rep *.ncu-rep *.qdrep *.nvvp *.pprof *.prof perf.data"},
    {"manifests", "*.yaml *.yml run.json benchmark_run.json workload_spec.json *manifest*.json"},
    {"scheduler_events", "scheduler[-_]events* *kubernetes[-_]events* *k8s[-_]events* sacct*"},
    {"traces", "*.pfw *.darshan *.trace *.pftrace *.otlp *trace*.json *trace*.jsonl"},
    {"logs", "*.log *.out *.err *.txt *.log.[0-9]* stdout stderr"},
    {"exported_metrics", "*.prom *.om *.csv *.tsv *.json *.jsonl *.ndjson *.parquet"},
};

const char *plain_name(Context *context, const char *path)
{
    char *name = pr_arena_copy(pr_arena(context->source), pr_text_of(pr_path_name(path)));
    for (char *c = name; *c != '\0'; c++) {
        *c = (char)pr_lower(*c);
    }
    char *dot = strrchr(name, '.');
    if (words_have(".gz, .zst", dot)) {
        *dot = '\0';
    }
    return name;
}

const char *artifact_class(Context *context, const char *path)
{
    PrText rest = pr_text_of(path);
    PrText top = pr_text_cut(&rest, '/');
    for (size_t i = 0; i < PR_COUNT(CLASSES) && rest.size > 0; i++) {
        if (pr_text_is(top, CLASSES[i].name)) {
            return CLASSES[i].name;
        }
    }
    const char *name = plain_name(context, path);
    for (size_t i = 0; i < PR_COUNT(CLASSES); i++) {
        for (PrText patterns = pr_text_of(CLASSES[i].patterns); patterns.size > 0;) {
            if (fnmatch(pr_intern(pr_text_cut(&patterns, ' ')), name, 0) == 0) {
                return CLASSES[i].name;
            }
        }
    }
    return "other";
}
