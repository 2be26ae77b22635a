/* One table as CSV on standard output, printed as it is read. */
#include "base/buffer.h"
#include "cli/run/run.h"
#include "cli/run/summary.h"
#include "plan/history_table.h"
#include "plan/reading.h"
#include "plan/review.h"
#include "plan/source_filter.h"
#include "report/memory.h"
#include "table/value.h"
#include "text/log.h"
#include "text/quote.h"

#include <stdio.h>

typedef struct Dump {
    Wiring wiring;
    Schema schema;
    PrBuffer text;
    bool cannot_write;
} Dump;

static bool flush(Dump *dump, PrError *error)
{
    progress_clear();
    dump->cannot_write = fwrite(dump->text.data, 1, dump->text.size, stdout) < dump->text.size;
    buffer_clear(&dump->text);
    if (dump->cannot_write) {
        error_errno(error, "write to", "standard output");
        graph_halt(&dump->wiring.graph, error);
    }
    return !dump->cannot_write;
}

/* The header waits for the first rows, so that a source that fails early prints nothing. */
static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    (void)error;
    Dump *dump = context;
    schema_add_all(&dump->schema, schema);
    for (size_t i = 0; i < schema->count; i++) {
        buffer_add(&dump->text, i > 0 ? "," : "");
        quote_add(&dump->text, schema->columns[i].name, PR_QUOTE_CSV);
    }
    buffer_add_char(&dump->text, '\n');
    return true;
}

static void add_row(Dump *dump, const Batch *batch, size_t row)
{
    size_t start = dump->text.size;
    for (size_t i = 0; i < dump->schema.count; i++) {
        PrType type = dump->schema.columns[i].type;
        PrValue value = batch->columns[i][row];
        buffer_add(&dump->text, i > 0 ? "," : "");
        if (type == PR_TEXT && value.text != NULL) {
            quote_add(&dump->text, value.text, PR_QUOTE_CSV);
        } else {
            value_append_exact(&dump->text, type, value, dump->wiring.plan->settings.zone);
        }
    }
    /* Readers pass over an empty line. */
    buffer_add(&dump->text, dump->text.size == start ? "\"\"\n" : "\n");
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    Dump *dump = context;
    for (size_t row = 0; row < batch->rows; row++) {
        add_row(dump, batch, row);
    }
    return flush(dump, error);
}

static Status tell_halt(const Dump *dump)
{
    log_line(LOG_ERROR, "%s", dump->wiring.graph.halt.message);
    return dump->cannot_write ? STATUS_NO_REPORT : STATUS_USAGE;
}

static Status read_source(Dump *dump, const SourcePlan *source, SourceRecord *record)
{
    source_filter_read(&dump->wiring, source, record);
    if (dump->wiring.graph.is_halted) {
        return tell_halt(dump);
    }
    if (record->health.failure != NULL || record->health.skipped_rows > 0) {
        summary_of_source(&record->health, dump->wiring.plan->settings.zone);
    } else {
        summary_of_remarks(&record->health);
    }
    if (record->nothing_found != NULL) {
        log_line(LOG_INFO, "%s", record->nothing_found);
    }
    return record->health.failure != NULL ? STATUS_NO_REPORT : STATUS_OK;
}

static Status read_sources(Dump *dump)
{
    Wiring *wiring = &dump->wiring;
    const Plan *plan = wiring->plan;
    SourceRecord *records = mem_allocate(plan->source_count, sizeof *records);
    Status status = STATUS_OK;
    for (size_t turn = 0; turn < plan->source_count; turn++) {
        size_t i = plan->reading_order[turn];
        const SourcePlan *source = plan->sources[i];
        record_init(&records[i], source->name, NULL);
        if (status == STATUS_OK &&
            (reading_is_needed(wiring, source) || reviewer_is_consulted(wiring, source))) {
            status = read_source(dump, source, &records[i]);
        }
    }
    if (status == STATUS_OK && !reviews_run(wiring, records)) {
        status = tell_halt(dump);
    }
    for (size_t i = 0; i < plan->source_count; i++) {
        record_release(&records[i]);
    }
    free(records);
    return status;
}

static Status conclude(Dump *dump, const Node *end)
{
    bool is_own = false;
    PrError error;
    if (node_state(end) == NODE_FAILED) {
        log_line(LOG_ERROR, "%s", node_failure(end, &is_own));
        return STATUS_NO_REPORT;
    }
    if (node_state(end) == NODE_ABSENT) {
        log_line(LOG_WARNING, "this input gives no table '%s'", dump->wiring.plan->request->dump);
    } else if (dump->text.size > 0 && !flush(dump, &error)) {
        log_line(LOG_ERROR, "%s", error.message);
        return STATUS_NO_REPORT;
    }
    return STATUS_OK;
}

static void feed_history(Wiring *wiring)
{
    if (reading_is_needed(wiring, &HISTORY_SOURCE)) {
        Memory memory;
        memory_open(&memory, wiring->plan);
        memory_feed_table(&memory, wiring, NULL, 0);
        memory_release(&memory);
    }
}

Status run_dump(const Plan *plan)
{
    Dump dump = {.wiring = {.plan = plan}};
    PrError error;
    TableName name;
    Node *rows = NULL;
    if (plan_find_table(plan, NULL, plan->request->dump, &name, &error)) {
        rows = wiring_table(&dump.wiring, name, SPAN_CURRENT, &error);
    }
    Tap tap = {&dump, open_rows, push_rows};
    Node *end = rows != NULL ? graph_add_tap(&dump.wiring.graph, rows, tap, (Tolerance){0}) : NULL;
    Status status = STATUS_USAGE;
    if (end == NULL || !reviews_wire(&dump.wiring, &error)) {
        log_line(LOG_ERROR, "%s", error.message);
    } else {
        status = read_sources(&dump);
        feed_history(&dump.wiring);
        status = status == STATUS_OK ? conclude(&dump, end) : status;
    }
    wiring_release(&dump.wiring);
    schema_release(&dump.schema);
    buffer_release(&dump.text);
    return status;
}
