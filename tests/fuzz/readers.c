/* A plugin's probe and reader, with every table wanted. */
#include "base/intern.h"
#include "config/period.h"
#include "host/probe.h"
#include "host/source.h"
#include "store/store.h"
#include "targets.h"
#include "text/text.h"

#include "tests/support/unit.h"

static bool wants(void *context, const char *table)
{
    (void)context;
    (void)table;
    return true;
}

static SourceSetup set_up(const char *name, const char *const *path, const Options *options)
{
    static Catalog *catalog;
    PrError error;
    catalog = catalog != NULL ? catalog : catalog_create(NULL, 0, &error);
    SourceSetup setup = {.catalog = catalog,
                         .plugin = catalog_load(catalog, name, &error),
                         .options = options,
                         .paths = path,
                         .path_count = 1,
                         .settings = {name, ".", .offline = true, .no_files = true},
                         .listener = {.wants = wants}};
    assert_non_null(setup.plugin);
    assert_true(period_parse(NULL, INT64_C(1773619200) * PR_SECOND, NULL, &setup.period, &error));
    return setup;
}

static bool keep_first_table(void *context, const char *table, const Schema *schema, Sink *sink,
                             PrError *error)
{
    (void)table;
    (void)error;
    Table **first = context;
    if (*first == NULL) {
        *first = table_create(schema);
        *sink = table_sink(*first);
    }
    return true;
}

static bool is_reviewer(const PrPlugin *descriptor)
{
    const PrOption *option = descriptor->options;
    while (option != NULL && option->name != NULL && option->type != PR_OPTION_TABLES) {
        option++;
    }
    return option != NULL && option->name != NULL;
}

static void read_and_review(SourceSetup setup, SourceRecord *record)
{
    PrError error;
    Relations relations = {0};
    Table *first = NULL;
    setup.relations = &relations;
    if (is_reviewer(setup.plugin->descriptor)) {
        setup.listener = (Listener){&first, wants, .open = keep_first_table};
    }
    if (source_read(&setup, record, &error) && first != NULL) {
        PrReview review = {.own = {first->schema.columns, first->schema.count,
                                   (const PrValue *const *)first->columns, first->rows}};
        setup.review = &review;
        source_read(&setup, record, &error);
    }
    table_destroy(first);
    relations_release(&relations);
}

void fuzz_plugin(const char *name, PrText input)
{
    const char *path = fuzz_file(0, input);
    Options options = {0};
    SourceSetup setup = set_up(name, &path, &options);
    free(probe_files(setup.plugin, 1, &(PrFile){path, path, (int64_t)input.size, true}, 1));
    PrError error;
    SourceRecord record;
    record_init(&record, name, name);
    options_declare(&options, setup.plugin->descriptor->options);
    assert_true(options_complete(&options, (Place){0}, &error));
    read_and_review(setup, &record);
    assert_false(record.has_misbehaved);
    record_release(&record);
    options_release(&options);
}

static void run_command(const char *plugin, const char *name, const char *path,
                        const ConfigSection *flags)
{
    Options options = {0};
    SourceSetup setup = set_up(plugin, &path, &options);
    const PrCommand *command = setup.plugin->descriptor->commands;
    while (!text_equal(command->name, name)) {
        command++;
    }
    PrError error;
    SourceRecord record;
    record_init(&record, plugin, plugin);
    options_declare(&options, command->options);
    assert_true(options_set_all(&options, flags, &error));
    assert_true(options_complete(&options, (Place){0}, &error));
    source_run_command(&setup, command, &record, &error);
    record_release(&record);
    options_release(&options);
}

void fuzz_check_command(const char *name, PrText input)
{
    run_command(name, "check", fuzz_file(0, input), &(ConfigSection){0});
}

void fuzz_warehouse_run(PrText input)
{
    const char *name = pr_text_holds(input, "sha256") ? "manifest.json" : "input.json";
    name = pr_text_holds(input, "mappings") ? "run.yaml" : name;
    const struct {
        const char *name;
        PrText content;
    } files[] = {{name, input},
                 {"logs/0.log", pr_text_of("iter 1: 0.5 s\n")},
                 {"client.csv", pr_text_of("Offset,E2E us,code\n0,100000,200\n")}};
    char folder[] = "run-XXXXXX";
    PrError error;
    assert_non_null(mkdtemp(folder));
    for (size_t i = 0; i < PR_COUNT(files); i++) {
        const char *path = intern_format("%s/run/%s", folder, files[i].name);
        assert_true(store_write(path, files[i].content, PR_WRITE_FAST, &error));
    }
    ConfigEntry flags[] = {{"root", .value = intern_format("%s/wh", folder)},
                           {"run_id", .value = "a"}};
    run_command("warehouse", "ingest", intern_format("%s/run", folder),
                &(ConfigSection){.entries = flags, .count = PR_COUNT(flags)});
    assert_true(store_remove_tree(folder, &error));
}
