#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

static void write_outcome(PrRow *row, const Outcome *outcome)
{
    pr_row_text(row, "check", outcome->check->name);
    pr_row_text(row, "title", outcome->check->title);
    pr_row_number(row, "flagged", outcome->is_flagged);
    pr_row_number(row, "time_lost", outcome->is_flagged ? outcome->time_lost : NAN);
    pr_row_text(row, "subject", outcome->where.name);
    pr_row_text(row, "detail", outcome->detail);
    pr_row_text(row, "advice", outcome->is_flagged ? outcome->advice : NULL);
    pr_row_text(row, "caused_by", outcome->cause != NULL ? outcome->cause->title : NULL);
    pr_row_end(row);
}

static void write_module(PrRow *row, const Module *module)
{
    pr_row_text(row, "module", module->name);
    pr_row_number(row, "version", (double)module->version);
    pr_row_number(row, "partial", module->is_partial);
    pr_row_number(row, "used", module->is_read);
    pr_row_end(row);
}

static void write_span(PrRow *row, const Span *span)
{
    pr_row_text(row, "category", span->category);
    pr_row_text(row, "name", span->name);
    pr_row_number(row, "calls", span->calls);
    pr_row_number(row, "time", span->time);
    pr_row_end(row);
}

static void write_target(PrRow *row, const Target *target)
{
    pr_row_text(row, "target", target->name);
    pr_row_number(row, "files", target->files);
    pr_row_number(row, "bytes", target->bytes);
    pr_row_number(row, "speed", target_speed(target));
    pr_row_number(row, "slow", target->is_slow);
    pr_row_end(row);
}

void tables_write_lists(const Analysis *analysis, Outcomes outcomes)
{
    const Run *run = analysis->run;
    PrRow *row = table_open(run->context, "checks");
    for (size_t i = 0; row != NULL && i < outcomes.count; i++) {
        write_outcome(row, &outcomes.items[i]);
    }
    row = table_open(run->context, "modules");
    for (size_t i = 0; row != NULL && i < run->module_count; i++) {
        write_module(row, &run->modules[i]);
    }
    row = table_open(run->context, "spans");
    for (size_t i = 0; row != NULL && i < run->span_count; i++) {
        write_span(row, &run->spans[i]);
    }
    row = table_open(run->context, "storage_targets");
    for (size_t i = 0; row != NULL && i < analysis->targets.count; i++) {
        write_target(row, &analysis->targets.items[i]);
    }
}
