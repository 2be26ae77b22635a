#include "plan/budget.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "host/source.h"
#include "input/json.h"
#include "text/text.h"

enum { SERIES_WITHOUT_CONTRACT = 100000 };

/* Contracts belong to a plugin, whose subcommand `budget` prints this part of one as JSON. */
static const PrCommand *find_budget_command(Catalog *catalog, const Plugin **owner)
{
    size_t count = 0;
    const Plugin *plugins = catalog_load_all(catalog, &count);
    for (*owner = plugins; *owner < plugins + count; ++*owner) {
        const PrPlugin *descriptor = (*owner)->is_bundled ? (*owner)->descriptor : NULL;
        for (const PrCommand *command = descriptor != NULL ? descriptor->commands : NULL;
             command != NULL && command->name != NULL; command++) {
            if (text_equal(command->name, "budget")) {
                return command;
            }
        }
    }
    return NULL;
}

static void collect(void *context, PrText text)
{
    buffer_append(context, text);
}

static bool ask_for_budget(const char *contract, PrBuffer *answer, PrError *error)
{
    SourceSetup setup = {.catalog = catalog_create(NULL, 0, error),
                         .options = &(Options){0},
                         .paths = &contract,
                         .path_count = 1,
                         .listener = {answer, .print = collect}};
    SourceRecord record;
    record_init(&record, NULL, NULL);
    const PrCommand *command = find_budget_command(setup.catalog, &setup.plugin);
    bool ok = command != NULL
                  ? source_run_command(&setup, command, &record, error) == 0
                  : error_set(error, "no installed plugin reads contracts such as %s", contract);
    record_release(&record);
    catalog_destroy(setup.catalog);
    return ok;
}

static PrDict *labels_of(const PrJson *budget, const char *key)
{
    PrDict *labels = dict_create();
    for (const PrJson *label = json_first(budget, key); label != NULL; label = label->next) {
        dict_add(labels, pr_text_of(label->text));
    }
    return labels;
}

static bool read_contract(Publishing *publishing, PrError *error)
{
    PrBuffer answer = {0};
    PrJson *budget = ask_for_budget(publishing->contract, &answer, error)
                         ? json_parse(buffer_text(&answer), publishing->contract, error)
                         : NULL;
    bool ok = budget != NULL;
    if (ok) {
        publishing->max_series = json_integer(budget, "max_active_series");
        publishing->allowed = labels_of(budget, "allowed_labels");
        publishing->forbidden = labels_of(budget, "forbidden_labels");
    }
    json_release(budget);
    buffer_release(&answer);
    return ok;
}

static bool add_label(Publishing *publishing, const char *item, PrError *error)
{
    PrText value = pr_text_of(item);
    const char *name = intern(pr_text_trim(pr_text_cut(&value, ':')));
    if (strchr(item, ':') == NULL || publishing_name(name) != name) {
        return error_set(error, "write a label as 'lower_case_name: value', not '%s'", item);
    }
    if (!publishing_allows(publishing, name)) {
        return error_set(error, "%s does not allow the label '%s'", publishing->contract, name);
    }
    for (size_t i = 0; i < publishing->label_count; i++) {
        if (publishing->labels[i].name == name) {
            return error_set(error, "the label '%s' is given twice", name);
        }
    }
    publishing->labels =
        mem_append(publishing->labels, publishing->label_count, sizeof(MetricLabel));
    publishing->labels[publishing->label_count++] =
        (MetricLabel){name, intern(text_unquote(pr_text_trim(value)))};
    return true;
}

bool budget_resolve(const Options *options, const char *report_name, Publishing *publishing,
                    PrError *error)
{
    const char *prefix = options_text(options, "metric_prefix");
    publishing->prefix =
        publishing_name(prefix != NULL ? prefix : intern_format("perfreport_%s", report_name));
    publishing->max_series = SERIES_WITHOUT_CONTRACT;
    publishing->contract = options_text(options, "metric_contract");
    if (publishing->contract != NULL && !read_contract(publishing, error)) {
        return false;
    }
    size_t count = 0;
    const char *const *items = options_list(options, "metric_labels", &count);
    for (size_t i = 0; i < count; i++) {
        if (!add_label(publishing, items[i], error)) {
            return error_locate(error, options_place(options, "metric_labels"));
        }
    }
    return true;
}
