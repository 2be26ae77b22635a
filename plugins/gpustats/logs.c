#include "logs.h"

#include "survey.h"
#include "words.h"

#include <stdlib.h>

/* Searching for later headers means reading twice, so all files together get this many bytes. */
enum { SURVEY_BUDGET = 1 << 20 };

typedef struct Outcome {
    Verdict verdict;
    char *message; /* unless it is readable */
} Outcome;

typedef struct Surveying {
    const Options *options;
    Log *logs;
    Outcome *outcomes;
    size_t count;
} Surveying;

static bool survey_one(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Surveying *surveying = context;
    const Options *options = surveying->options;
    int64_t budget =
        options->scan_all_headers ? INT64_MAX : SURVEY_BUDGET / (int64_t)surveying->count;
    Outcome *outcome = &surveying->outcomes[item];
    outcome->verdict = survey_file(options, &surveying->logs[item], budget, error);
    if (outcome->verdict != VERDICT_READABLE) {
        outcome->message = pr_copy(pr_text_of(error->message));
    }
    return true;
}

/* Files of one source come from one logger, so one that shows the order settles it for all. */
static void share_date_order(const Surveying *surveying)
{
    const char *format = NULL;
    for (size_t i = 0; i < surveying->count; i++) {
        const char *own = surveying->logs[i].time_format;
        if (surveying->outcomes[i].verdict != VERDICT_READABLE ||
            !pr_text_ends(pr_text_of(own), "-first")) {
            continue;
        }
        if (format != NULL && strcmp(format, own) != 0) {
            return;
        }
        format = own;
    }
    for (size_t i = 0; format != NULL && i < surveying->count; i++) {
        if (surveying->outcomes[i].verdict == VERDICT_AMBIGUOUS_DATES) {
            surveying->outcomes[i].verdict = VERDICT_READABLE;
            surveying->logs[i].time_format = format;
        }
    }
}

static bool keep_readable(const Surveying *surveying, Logs *logs, PrError *error)
{
    for (size_t i = 0; i < surveying->count; i++) {
        const Outcome *outcome = &surveying->outcomes[i];
        if (outcome->verdict == VERDICT_READABLE) {
            logs->items[logs->count++] = logs->items[i];
        } else if (logs->items[i].file.named && outcome->verdict != VERDICT_NO_SAMPLES) {
            return pr_fail(error, "%s", outcome->message);
        }
    }
    if (logs->count == 0) {
        return pr_fail(error, "%s", surveying->outcomes[0].message);
    }
    for (size_t i = 0; i < surveying->count; i++) {
        if (surveying->outcomes[i].verdict != VERDICT_READABLE) {
            pr_note(surveying->options->source, PR_WARNING, NULL, 0, "%s",
                    surveying->outcomes[i].message);
        }
    }
    return true;
}

/* Whole words that every name starts with. */
static size_t shared_start(const Logs *logs)
{
    const char *model = logs->items[0].file.name;
    size_t size = strlen(model);
    for (size_t i = 1; i < logs->count; i++) {
        size_t same = 0;
        while (same < size && logs->items[i].file.name[same] == model[same]) {
            same++;
        }
        size = same;
    }
    while (size > 0 && strchr("/-_. ", model[size - 1]) == NULL) {
        size--;
    }
    return size;
}

static PrText own_part(const Log *log, size_t start)
{
    PrText name = pr_text_after(pr_text_of(log->file.name), start);
    name.size -= pr_text_ends(name, ".gz") ? strlen(".gz") : 0;
    name.size -= pr_text_ends(name, ".zst") ? strlen(".zst") : 0;
    return name;
}

/* Whole words that every name ends with. */
static size_t shared_end(const Logs *logs, size_t start)
{
    PrText ending = own_part(&logs->items[0], start);
    for (size_t i = 1; i < logs->count; i++) {
        PrText name = own_part(&logs->items[i], start);
        while (ending.size > 0 &&
               (ending.size >= name.size ||
                !pr_text_equal(ending, pr_text_after(name, name.size - ending.size)))) {
            ending = pr_text_after(ending, 1);
        }
    }
    while (ending.size > 0 && strchr("/-_. ", ending.data[0]) == NULL) {
        ending = pr_text_after(ending, 1);
    }
    return ending.size;
}

/* logs/gpu-node07.csv, among its like, is "node07". */
static void name_nodes(Logs *logs)
{
    size_t start = shared_start(logs);
    size_t end = shared_end(logs, start);
    for (size_t i = 0; i < logs->count; i++) {
        PrText name = own_part(&logs->items[i], start);
        name.size -= end;
        logs->items[i].node =
            pr_intern(name.size > 0 ? name : pr_text_of(logs->items[i].file.name));
    }
}

static void add_columns(const Options *options, const Log *log, FieldSet *columns)
{
    FieldSet own = log->fields;
    fields_add_implied(&own);
    bool has_clock = log->clock != CLOCK_NONE || options->interval > 0;
    own.has[FIELD_TIME] = true;
    own.has[FIELD_GPU] = true;
    own.has[FIELD_ENERGY] = (has_clock && own.has[FIELD_POWER]) || own.has[FIELD_ENERGY_COUNTER];
    own.has[FIELD_ELAPSED] = has_clock && !log_is_dated(log, options);
    own.has[FIELD_SAMPLE] = !has_clock;
    for (Field field = 0; field < SAMPLE_FIELDS; field++) {
        columns->has[field] |= own.has[field];
    }
}

bool logs_survey(const Options *options, Logs *logs, PrError *error)
{
    const PrFile *files;
    size_t count;
    if (!pr_files(options->source, PR_FILES_CLAIMED, &files, &count, error)) {
        return false;
    }
    logs->items = pr_allocate(count, sizeof(Log));
    for (size_t i = 0; i < count; i++) {
        logs->items[i].file = files[i];
    }
    Surveying surveying = {options, logs->items, pr_allocate(count, sizeof(Outcome)), count};
    pr_workers_run(count, survey_one, NULL, &surveying, error);
    share_date_order(&surveying);
    bool ok = keep_readable(&surveying, logs, error);
    for (size_t i = 0; i < count; i++) {
        free(surveying.outcomes[i].message);
    }
    free(surveying.outcomes);
    if (ok && logs->count > 1 && !options->one_node) {
        name_nodes(logs);
    }
    for (size_t i = 0; ok && i < logs->count; i++) {
        add_columns(options, &logs->items[i], &logs->columns);
    }
    return ok;
}
