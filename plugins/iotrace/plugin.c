/* I/O traces from Darshan, DFTracer and Recorder.
 *
 * A reader turns its files into a Run (model/), the analysis groups and checks that (analysis/),
 * and the results become tables (tables/). */
#include "iotrace/analysis/findings.h"
#include "iotrace/comparison.h"
#include "iotrace/inputs.h"
#include "iotrace/ranking.h"
#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

static const unsigned char REPORT[] = {
#include "plugins/iotrace/report.conf.inc"
};

static const PrOption OPTIONS[] = {
    {.name = "views",
     .type = PR_OPTION_LIST,
     .help = "What to look for bottlenecks by; every ordering of these is a view too.",
     .fallback = "file_name, proc_name, time_range",
     .choices = "file_name, proc_name, time_range"},
    {.name = "logical_views",
     .type = PR_OPTION_FLAG,
     .help = "Also look by app, node, rank, directory and file pattern.",
     .fallback = "no"},
    {.name = "granularity",
     .type = PR_OPTION_DURATION,
     .help = "The length of a period in the timeline view.",
     .fallback = "5s",
     .min = 1e-6,
     .max = 1e7},
    {.name = "threshold",
     .type = PR_OPTION_NUMBER,
     .help = "The steepest slope of a bottleneck, in degrees; higher finds more, and 0 keeps all.",
     .fallback = "45",
     .min = 0,
     .max = 90},
    {.name = "findings",
     .type = PR_OPTION_INTEGER,
     .help = "Make findings of only so many causes, or jobs; by default of all.",
     .min = 1,
     .max = 1000},
    {.name = "warning_share",
     .type = PR_OPTION_NUMBER,
     .help = "Lost time is a warning from this percentage of the runtime.",
     .fallback = "5",
     .max = 100},
    {.name = "warning_time",
     .type = PR_OPTION_DURATION,
     .help = "Less lost time than this is never a warning.",
     .fallback = "1s"},
    {.name = "critical_share",
     .type = PR_OPTION_NUMBER,
     .help = "Lost time is critical from this percentage of the runtime.",
     .fallback = "25",
     .max = 100},
    {.name = "critical_time",
     .type = PR_OPTION_DURATION,
     .help = "Less lost time than this is never critical.",
     .fallback = "10s"},
    {.name = "many_requests",
     .type = PR_OPTION_INTEGER,
     .help = "More small, random or independent requests than this are flagged.",
     .fallback = "1000",
     .max = 1e15},
    {.name = "slow_ratio",
     .type = PR_OPTION_NUMBER,
     .help = "A process, storage target or library is slow if it takes so many times as long.",
     .fallback = "2",
     .min = 1,
     .max = 1000},
    {.name = "baseline",
     .type = PR_OPTION_PATH,
     .help = "The file, folder or glob of an earlier run to compare with."},
    {.name = "job",
     .type = PR_OPTION_TEXT,
     .help =
         "Report on the Darshan logs of this job id alone, or with 'all' on all files as one run."},
    {0},
};

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    return tracer_of(sample) != TRACER_NONE ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static Limit limit_of(PrSource *source, const char *share, const char *time)
{
    return (Limit){pr_option_number(source, share) / 100, pr_option_number(source, time)};
}

static Context context_of(PrSource *source)
{
    double most_findings = pr_option_number(source, "findings");
    Context context = {.source = source,
                       .granularity = pr_option_number(source, "granularity"),
                       .threshold = pr_option_number(source, "threshold"),
                       .logical_views = pr_option_flag(source, "logical_views"),
                       .most_findings = most_findings >= 1 ? (size_t)most_findings : SIZE_MAX,
                       .warning = limit_of(source, "warning_share", "warning_time"),
                       .critical = limit_of(source, "critical_share", "critical_time"),
                       .many_requests = pr_option_number(source, "many_requests"),
                       .slow_ratio = pr_option_number(source, "slow_ratio"),
                       .job = pr_option_text(source, "job")};
    size_t count = 0;
    const char *const *views = pr_option_list(source, "views", &count);
    for (size_t i = 0; i < count; i++) {
        for (Dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
            context.views[dimension] |= strcmp(views[i], key_kind_name((KeyKind)dimension)) == 0;
        }
    }
    return context;
}

static bool refuse_several_jobs(const char *what, const Inputs *inputs, PrError *error)
{
    return inputs->jobs.job_count <= 1 ||
           pr_fail(error,
                   "only two runs can be compared, but %s holds %zu jobs; name "
                   "the logs of one, or set job = all to take them as one run",
                   what, inputs->jobs.job_count);
}

static bool read_baseline(Context context, const char *path, Summary *summary, PrError *error)
{
    /* A job id picks the run, not its baseline. */
    context.job = context_merges_jobs(&context) ? context.job : NULL;
    PrFile *files = NULL;
    size_t count = 0;
    Inputs inputs = {0};
    bool ok = pr_expand_path(path, &files, &count, error) &&
              (count > 0 || pr_fail(error, "the baseline %s holds no files", path)) &&
              inputs_find(&context, files, count, &inputs, error) &&
              refuse_several_jobs("the baseline", &inputs, error);
    Run *run = ok ? inputs_read(&context, &inputs, error) : NULL;
    if (run != NULL) {
        Analysis *analysis = analysis_create(run);
        *summary = analysis->summary;
        analysis_destroy(analysis);
    }
    for (size_t i = 0; i < inputs.count; i++) {
        pr_count_file(context.source, inputs.files[i].path, inputs.files[i].size);
    }
    inputs_release(&inputs);
    free(files);
    return run != NULL;
}

/* That of the file, or of the folder that holds several. */
static const char *trace_name(const Inputs *inputs)
{
    const char *folder = inputs->count > 1 ? pr_path_folder(inputs->files[0].name) : NULL;
    bool is_named = folder != NULL && !pr_word_is_among(pr_text_of(pr_path_name(folder)), ". ..");
    return is_named ? pr_path_name(folder) : pr_path_stem(inputs->files[0].name);
}

static void write_run(Analysis *analysis, Outcomes outcomes, const char *name,
                      const Summary *baseline)
{
    JobFacts job = findings_introduce(analysis, name);
    tables_write_totals(analysis->context, &analysis->summary);
    tables_write_lists(analysis, outcomes);
    tables_write_groups(analysis);
    tables_write_timelines(analysis->run);
    tables_write_bottlenecks(analysis);
    if (baseline != NULL) {
        comparison_report(analysis->context, &job, baseline, &analysis->summary);
    }
    findings_report(analysis, &job, outcomes);
}

/* `baseline` may be NULL. A run outside the period is only listed, unless it was asked for. */
static bool report_run(const Context *context, const Inputs *inputs, const Summary *baseline,
                       PrError *error)
{
    Run *run = inputs_read(context, inputs, error);
    if (run == NULL) {
        return false;
    }
    Analysis *analysis = analysis_create(run);
    Outcomes outcomes = checks_run(analysis);
    bool has_job = inputs->jobs.job_count > 0;
    ranking_report_one(analysis, outcomes,
                       has_job ? inputs->jobs.jobs[0].logs[0].file->name : inputs->files[0].name);
    const Summary *summary = &analysis->summary;
    double calls =
        isnan(summary->traced_calls) ? measures_calls(&analysis->sum) : summary->traced_calls;
    pr_provenance(context->source, "jobs", "read", pr_counted((int64_t)calls, "call"));
    if (ranking_includes(run) || context->job != NULL || baseline != NULL) {
        write_run(analysis, outcomes, trace_name(inputs), baseline);
    }
    free(outcomes.items);
    analysis_destroy(analysis);
    return true;
}

static bool report(const Context *context, const Inputs *inputs, PrError *error)
{
    const char *path = pr_option_text(context->source, "baseline");
    if (path == NULL) {
        return inputs->jobs.job_count > 1 ? ranking_report(context, &inputs->jobs, error)
                                          : report_run(context, inputs, NULL, error);
    }
    Summary baseline;
    return refuse_several_jobs("the source", inputs, error) &&
           read_baseline(*context, path, &baseline, error) &&
           report_run(context, inputs, &baseline, error);
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Context context = context_of(source);
    const PrFile *files = NULL;
    size_t count = 0;
    Inputs inputs = {0};
    bool ok = pr_files(source, PR_FILES_CLAIMED, &files, &count, error) &&
              inputs_find(&context, files, count, &inputs, error) &&
              report(&context, &inputs, error);
    inputs_release(&inputs);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "iotrace",
    .summary = "I/O traces from Darshan, DFTracer and Recorder, with bottlenecks explained",
    .options = OPTIONS,
    .tables = IOTRACE_TABLES,
    .probe = probe,
    .read = read_source,
    .report = (const char *)REPORT,
};
