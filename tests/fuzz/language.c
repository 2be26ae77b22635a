/* The config: its syntax, its stage lines and expressions, and whole blocks down to the PDF. */
#include "base/buffer.h"
#include "base/intern.h"
#include "cli/run/run.h"
#include "config/period.h"
#include "config/reader.h"
#include "document/prose.h"
#include "render/chart/marks/marks.h"
#include "report/blocks/events_file.h"
#include "report/runner.h"
#include "stages/pipeline.h"
#include "targets.h"

#include <stdlib.h>

#define NOW (INT64_C(1773619200) * PR_SECOND)

/* The columns of tests/support/stage_harness.py, so that its configs are seeds. */
static const PrColumn COLUMNS[] = {
    {"id", .type = PR_INT},    {"time", PR_TIME, .role = PR_ROLE_TIME},
    {"host", .type = PR_TEXT}, {"gpu", .type = PR_INT},
    {"n", .type = PR_INT},     {"x", PR_REAL, .unit = "ms"},
    {"y", .type = PR_REAL},    {"ok", .type = PR_BOOL},
    {"word", .type = PR_TEXT}, {"sent", PR_INT, .unit = "B"}};

static const char ROWS[] = "id,time,host,gpu,n,x,y,ok,word,sent\n"
                           "0,2026-03-02T00:00:00Z,a,0,-3,1.5,0,1,alpha,5\n"
                           "1,2026-03-02T00:00:01Z,b,1,0,,1e300,0,,9000000000000000000\n"
                           "2,2026-03-09T07:00:00Z,a,,7,80,-2,,x y,0\n"
                           "3,2026-03-15T23:00:00Z,,1,7,1e-9,0.25,1,alpha,12\n";

void fuzz_config(PrText input)
{
    Config config = {0};
    PrError error;
    config_read_text(&config, "input", input, NULL, &error);
    for (size_t s = 0; s < config.count; s++) {
        for (size_t i = 0; i < config.sections[s].count; i++) {
            const char *value = config.sections[s].entries[i].value;
            PrPeriod period;
            if (period_parse(value, NOW, NULL, &period, &error) && period.is_set) {
                period_describe(&period, NULL);
            }
            Prose prose = prose_parse(value);
            prose_release(&prose);
        }
    }
    config_release(&config);
}

static PrValue awkward_value(PrType type, size_t choice)
{
    static const int64_t integers[] = {0, 1, -1, 7, INT64_MAX, INT64_MIN + 1, PR_NULL_INT};
    static const double reals[] = {0, 1.5, -1e308, 1e308, 5e-324, INFINITY, NAN};
    static const char *const texts[] = {"", "a", "épée", "12", "2026-03-02", "a/b c", NULL};
    choice %= PR_COUNT(integers);
    if (type == PR_TEXT) {
        return pr_text(intern_string(texts[choice]));
    }
    if (type == PR_TIME && choice < 4) {
        return pr_int(NOW + integers[choice] * PR_HOUR);
    }
    if (type == PR_BOOL) {
        return pr_int(choice == 0 ? PR_NULL_INT : (int64_t)choice % 2);
    }
    return type == PR_REAL ? pr_real(reals[choice]) : pr_int(integers[choice]);
}

static const Table *awkward_table(void)
{
    static Table *table;
    if (table != NULL) {
        return table;
    }
    table = table_create(&(Schema){(PrColumn *)COLUMNS, PR_COUNT(COLUMNS)});
    for (size_t r = 0; r < 12; r++) {
        PrValue row[PR_COUNT(COLUMNS)];
        for (size_t c = 0; c < PR_COUNT(COLUMNS); c++) {
            row[c] = awkward_value(COLUMNS[c].type, r * (c % 3 + 1) + c);
        }
        table_append_row(table, row);
    }
    return table;
}

static bool drop(void *context, const Batch *batch, PrError *error)
{
    (void)context;
    (void)error;
    return batch->rows > 0;
}

static bool push(void *pipeline, const Batch *batch, PrError *error)
{
    return pipeline_push(pipeline, batch, error);
}

static void run_lines(ConfigSection *section)
{
    enum { MOST_LINES = 5 }; /* joins multiply the rows */
    size_t count = 0;
    for (size_t i = 0; i < section->count && count < MOST_LINES; i++) {
        if (stage_is_key(section->entries[i].key)) {
            section->entries[count++] = section->entries[i];
        }
    }
    PrError error;
    const Table *table = awkward_table();
    Pipeline *pipeline =
        pipeline_parse(section->entries, count, &(StageSettings){.now = NOW}, &error);
    for (size_t i = 0; pipeline != NULL && i < pipeline_side_count(pipeline); i++) {
        pipeline_give_side(pipeline, i, table);
    }
    if (pipeline != NULL && pipeline_bind(pipeline, &table->schema, (Sink){.push = drop}, &error) &&
        table_replay(table, (Sink){pipeline, push}, &error)) {
        pipeline_finish(pipeline, &error);
    }
    pipeline_destroy(pipeline);
}

void fuzz_stages(PrText input)
{
    Config config = {0};
    PrError error;
    config_read_text(&config, "input", input, NULL, &error);
    for (size_t s = 0; s < config.count; s++) {
        run_lines(&config.sections[s]);
    }
    config_release(&config);
}

void fuzz_events(PrText input)
{
    EventList list = {0};
    PrError error;
    events_read_file(&list, fuzz_file(0, input), &(Options){0}, &error);
    free(list.items);
}

/* Whether the text is blocks alone, none of which names a file. */
static bool stays_indoors(PrText input)
{
    Config config = {0};
    PrError error;
    bool ok = config_read_text(&config, "input", input, NULL, &error);
    for (size_t s = 0; ok && s < config.count; s++) {
        const ConfigSection *section = &config.sections[s];
        ok = strcmp(section->kind, "source") != 0 && strcmp(section->kind, "report") != 0 &&
             config_find(section, "file") == NULL && config_find(section, "path") == NULL;
    }
    config_release(&config);
    return ok;
}

/* Writes fuzz.pdf and fuzz.html in the working folder. */
void fuzz_blocks(PrText input)
{
    if (!stays_indoors(input)) {
        return;
    }
    PrBuffer text = {0};
    buffer_format(&text,
                  "[report]\nname = fuzz\nformats = pdf, html, md\nperiod = 7d\n"
                  "[source s]\nplugin = table\nreport = none\npath = %s\n",
                  fuzz_file(0, pr_text_of(ROWS)));
    buffer_append(&text, input);
    Request request = {
        .config_path = fuzz_file(1, buffer_text(&text)), .now = "2026-03-16", .marks = MARKS};
    Plan plan = {0};
    PrError error;
    if (plan_build(&plan, &request, &REPORT_RUNNER, &error)) {
        run_report(&plan);
    }
    plan_release(&plan);
    buffer_release(&text);
}
