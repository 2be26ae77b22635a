/* Playbooks: a run of the warehouse against its baseline, cause by cause. */
#include "lib/warehouse/options.h"
#include "playbook/outcomes.h"
#include "playbook/output.h"
#include "playbook/setbacks.h"

static const unsigned char REPORT[] = {
#include "plugins/playbook/report.conf.inc"
};

static const Playbook *const PLAYBOOKS[] = {&TAIL_LATENCY, &LOW_UTILIZATION, &STRAGGLER,
                                            &BACKPRESSURE};

static const PrOption OPTIONS[] = {
    {.name = "playbook",
     .required = true,
     .choices = "tail_latency_regression, low_gpu_utilization, distributed_straggler, "
                "scheduler_backpressure",
     .help = "Which questions to ask."},
    {.name = "run", .required = true, .help = "The id of the run in question."},
    {.name = "baseline", .required = true, .help = "The id of a good run of the same workload."},
    {.name = "experiment", .help = "The id of a run with the playbook's remedy applied."},
    {.name = "threshold",
     .type = PR_OPTION_LINES,
     .help = "'name: number' changes a threshold. May be repeated."},
    {.name = "signal",
     .type = PR_OPTION_LINES,
     .help = "'name: METRIC' gives the site's own name for a signal. May be repeated."},
    SESSION_OPTIONS,
    {0},
};

/* An odd figure is no cause of a symptom that is not there. */
static void clear_causes(Comparison *comparison)
{
    for (size_t i = 1; i < comparison->check_count; i++) {
        Check *check = &comparison->checks[i];
        if (check->verdict == SUPPORTED && !check->is_setback) {
            check->verdict = NOT_SUPPORTED;
            check->evidence =
                pr_intern_format("%s This stands out, but the symptom is absent.", check->evidence);
        }
    }
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Comparison comparison = {.source = source, .playbook = PLAYBOOKS[0]};
    for (size_t i = 0; i < PR_COUNT(PLAYBOOKS); i++) {
        if (strcasecmp(PLAYBOOKS[i]->name, pr_option_text(source, "playbook")) == 0) {
            comparison.playbook = PLAYBOOKS[i];
        }
    }
    bool ok = comparison_open(&comparison, error) && outcomes_fetch(&comparison, error) &&
              comparison.playbook->examine(&comparison, error) &&
              setbacks_check(&comparison, error);
    if (ok) {
        bool has_symptom = comparison.checks[0].verdict == SUPPORTED;
        comparison.is_worse |= has_symptom;
        /* A rank's oddities explain nothing unless that rank is behind. */
        if (!comparison.is_worse || (!has_symptom && comparison.suspect.rank != NULL)) {
            clear_causes(&comparison);
        }
        output_write_tables(&comparison);
        output_write_findings(&comparison);
    }
    comparison_close(&comparison);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "playbook",
    .summary = "Why a run in the warehouse is worse than its baseline: four playbooks",
    .options = OPTIONS,
    .tables = PLAYBOOK_TABLES,
    .read = read_source,
    .report = (const char *)REPORT,
};
