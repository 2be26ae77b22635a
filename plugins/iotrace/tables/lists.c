#include "iotrace/tables/tables.h"
#include "iotrace/tables/writer.h"

static void write_outcome(Writer *writer, const Outcome *outcome)
{
    writer_put_text(writer, "check", outcome->check->name);
    writer_put_text(writer, "title", outcome->check->title);
    writer_put(writer, "flagged", outcome->is_flagged);
    writer_put(writer, "time_lost", outcome->is_flagged ? outcome->time_lost : NAN);
    writer_put_text(writer, "subject", outcome->subject);
    writer_put_text(writer, "detail", outcome->detail);
    writer_put_text(writer, "advice", outcome->is_flagged ? outcome->advice : NULL);
    writer_end_row(writer);
}

static void write_module(Writer *writer, const Module *module)
{
    writer_put_text(writer, "module", module->name);
    writer_put(writer, "version", (double)module->version);
    writer_put(writer, "partial", module->is_partial);
    writer_put(writer, "used", module->is_read);
    writer_end_row(writer);
}

static void write_span(Writer *writer, const Span *span)
{
    writer_put_text(writer, "category", span->category);
    writer_put_text(writer, "name", span->name);
    writer_put(writer, "calls", span->calls);
    writer_put(writer, "time", span->time);
    writer_end_row(writer);
}

void tables_write_lists(const Run *run, Outcomes outcomes)
{
    Writer writer;
    if (writer_open(&writer, run->context, "checks")) {
        for (size_t i = 0; i < outcomes.count; i++) {
            write_outcome(&writer, &outcomes.items[i]);
        }
    }
    if (writer_open(&writer, run->context, "modules")) {
        for (size_t i = 0; i < run->module_count; i++) {
            write_module(&writer, &run->modules[i]);
        }
    }
    if (writer_open(&writer, run->context, "spans")) {
        for (size_t i = 0; i < run->span_count; i++) {
            write_span(&writer, &run->spans[i]);
        }
    }
}
