/* perfreport plugin check FILE [SAMPLE...] */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/plugin_review.h"
#include "host/probe.h"
#include "input/input.h"
#include "input/spool.h"
#include "plan/reading.h"
#include "report/job.h"
#include "report/runner.h"
#include "store/store.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <unistd.h>

enum { CUTS = 12, LONGEST_CUT = 4 << 20, DAMAGED_TIMEOUT_S = 10 };

typedef struct Trial {
    Request request; /* names the plugin, and passes on the user's flags */
    const Plugin *plugin;
    const char *scratch;
    Faults faults;
} Trial;

typedef struct Outcome {
    const char *failure;
    bool has_misbehaved;
    int64_t rows;
} Outcome;

static Outcome run_plan(const Plan *plan)
{
    Job job;
    PrError error;
    Outcome outcome = {0};
    if (job_start(&job, plan, &error)) {
        reading_run(&job.wiring, plan->sources[0], &job.records[0]);
        const SourceRecord *record = &job.records[0];
        outcome = (Outcome){record->health.failure, record->has_misbehaved, record->health.rows};
        if (outcome.failure == NULL && job_own_failure(&job) != NULL) {
            outcome = (Outcome){job_own_failure(&job), .has_misbehaved = true};
        }
    } else {
        outcome.failure = intern_string(error.message);
    }
    job_release(&job);
    return outcome;
}

/* Reads the file through the default report, in a child process. */
static Outcome read_sample(const Trial *trial, const char *path, bool is_damaged)
{
    Request request = trial->request;
    request.paths = &path;
    request.path_count = 1;
    Plan plan = {0};
    PrError error;
    Outcome outcome = {0};
    if (plan_build(&plan, &request, &REPORT_RUNNER, &error)) {
        SourcePlan *source = plan.sources[0];
        source->is_isolated = true;
        if (is_damaged && options_text(&source->options, "timeout") == NULL) {
            source->timeout_s = DAMAGED_TIMEOUT_S;
        }
        plan.settings.out_dir = trial->scratch;
        outcome = run_plan(&plan);
    } else {
        outcome.failure = intern_string(error.message);
    }
    plan_release(&plan);
    return outcome;
}

static Claim probe_sample(const Trial *trial, const char *path)
{
    Claim *claims = probe_files(trial->plugin, 1, &(PrFile){path, path, .named = true}, 1);
    Claim claim = claims[0];
    free(claims);
    return claim;
}

static bool try_whole(Trial *trial, const char *path)
{
    Outcome outcome = read_sample(trial, path, false);
    if (outcome.failure != NULL) {
        faults_add(&trial->faults, "%s is not read: %s", path, outcome.failure);
        return false;
    }
    if (outcome.rows == 0) {
        faults_add(&trial->faults, "%s gives no row in the first table", path);
    }
    Claim claim = probe_sample(trial, path);
    if (claim.fault != NULL) {
        faults_add(&trial->faults, "%s", claim.fault);
    } else if (claim.plugin == NULL) {
        log_line(LOG_WARNING, "the plugin does not claim %s, so it is read only when named with -p",
                 path);
    }
    return true;
}

/* Refusing a damaged file is fine. Returns why the plugin did worse, or NULL. */
static const char *try_cut(const Trial *trial, const char *sample, PrText content)
{
    const char *copy = path_resolve(trial->scratch, basename(sample));
    PrError error;
    if (!store_write(copy, content, PR_WRITE_FAST, &error)) {
        return intern_string(error.message);
    }
    Outcome outcome = read_sample(trial, copy, true);
    return outcome.has_misbehaved ? outcome.failure : probe_sample(trial, copy).fault;
}

/* Nothing, one byte, all but one, and even steps between. */
static size_t cut_size(size_t whole, size_t cut)
{
    if (cut <= 1) {
        return cut;
    }
    return cut == CUTS ? whole - 1 : whole * (cut - 1) / (CUTS - 1);
}

static void try_cuts(Trial *trial, const char *path)
{
    PrError error;
    PrBuffer content = {0};
    PrStream *stream = input_open(path, PR_READ_BINARY, &error);
    if (stream != NULL) {
        buffer_advance(&content,
                       input_read(stream, buffer_room(&content, LONGEST_CUT), LONGEST_CUT));
    }
    input_close(stream, NULL);
    for (size_t cut = 0; content.size > 0 && cut <= CUTS; cut++) {
        size_t size = cut_size(content.size, cut);
        const char *fault = try_cut(trial, path, (PrText){content.data, size});
        if (fault != NULL) {
            faults_add(&trial->faults,
                       "on the first %zu bytes of %s, %s; check lengths and counts "
                       "before using them, and skip the row or return an error",
                       size, path, fault);
            break;
        }
    }
    buffer_release(&content);
}

static void try_samples(Trial *trial, const char *const *samples, size_t count)
{
    char *scratch = spool_template();
    PrError error;
    trial->scratch = mkdtemp(scratch);
    if (trial->scratch == NULL) {
        error_errno(&error, "create", scratch);
        faults_add(&trial->faults, "%s", error.message);
    }
    for (size_t i = 0; trial->scratch != NULL && i < count; i++) {
        if (try_whole(trial, samples[i])) {
            try_cuts(trial, samples[i]);
        }
    }
    if (trial->scratch != NULL) {
        store_remove_tree(scratch, &error);
    }
    free(scratch);
}

static const char *first_required_option(const PrPlugin *plugin)
{
    for (const PrOption *option = plugin->options; option != NULL && option->name != NULL;
         option++) {
        if (option->required) {
            return option->name;
        }
    }
    return NULL;
}

static void try_report(Trial *trial)
{
    const char *required = first_required_option(trial->plugin->descriptor);
    if (required != NULL && trial->request.flags.count == 0) {
        log_line(LOG_WARNING, "the default report was not tried; give '%s' as a flag", required);
        return;
    }
    Plan plan = {0};
    PrError error;
    bool ok = plan_build(&plan, &trial->request, &REPORT_RUNNER, &error);
    const char *failure = ok ? plan.sources[0]->failure : error.message;
    if (failure != NULL) {
        faults_add(&trial->faults, "%s", failure);
    }
    plan_release(&plan);
}

static void examine(Trial *trial, const char *const *samples, size_t count)
{
    plugin_review(trial->plugin->descriptor, &trial->faults);
    if (trial->faults.count == 0) {
        try_report(trial);
    }
    if (trial->faults.count == 0 && count > 0) {
        try_samples(trial, samples, count);
    } else if (count == 0) {
        log_line(LOG_WARNING, "reading was not tried; name some samples after the plugin");
    }
}

int command_plugin_check(const Invocation *call)
{
    const char *path = call->words[0];
    const char *folder = pr_path_folder(path) != NULL ? pr_path_folder(path) : ".";
    PrError error;
    if (catalog_name_of(path) == NULL || access(path, F_OK) != 0) {
        error_set(&error,
                  "%s is not a plugin: name an existing NAME.so, or a program called NAME.plugin "
                  "or, for example, NAME.plugin.py",
                  path);
        return command_fail(&error, STATUS_USAGE);
    }
    Trial trial = {.request = {.plugin = catalog_name_of(path),
                               .plugin_folders = &folder,
                               .plugin_folder_count = 1,
                               .flags = call->arguments->request.flags,
                               .offline = call->arguments->request.offline,
                               .marks = call->arguments->request.marks}};
    Catalog *catalog = catalog_create(&folder, 1, &error);
    trial.plugin = catalog != NULL ? catalog_load(catalog, trial.request.plugin, &error) : NULL;
    if (trial.plugin != NULL && !text_equal(pr_path_name(trial.plugin->path), pr_path_name(path))) {
        faults_add(&trial.faults, "%s has the same name, and would be used", trial.plugin->path);
    } else if (trial.plugin != NULL) {
        examine(&trial, call->words + 1, call->count - 1);
    } else {
        faults_add(&trial.faults, "%s", error.message);
    }
    catalog_destroy(catalog);
    int64_t count = (int64_t)trial.faults.count;
    log_line(LOG_INFO, "%s: %s", path,
             count == 0
                 ? "passed"
                 : intern_format("%zu fault%s to fix", trial.faults.count, pr_plural(count)));
    return count == 0 ? STATUS_OK : STATUS_NO_REPORT;
}
