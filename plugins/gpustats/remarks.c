#include "remarks.h"

#include <inttypes.h>

static void add_driver_fault(Roster *roster, const Block *block, const Event *event, int64_t line)
{
    const Options *options = block->options;
    const PrPeriod *period = pr_period(options->source);
    PrTime time = PR_NULL_INT;
    if (block->row_count > 0) {
        time = block->columns[FIELD_TIME][event->row > 0 ? event->row - 1 : 0].integer;
    }
    bool is_counted = time == PR_NULL_INT || (time >= period->start && time < period->end);
    if (is_counted && roster->driver_faults.count++ == 0) {
        roster->driver_faults = (Sighting){1, time, block->log->file.name, line};
        roster->driver_message = pr_intern(pr_text_of(block_words(block, event)));
    }
}

void remarks_add_block(Remarks *remarks, Roster *roster, const Block *block, int64_t first_line)
{
    PrSource *source = block->options->source;
    const char *file = block->log->file.name;
    for (size_t i = 0; i < block->event_count; i++) {
        const Event *event = &block->events[i];
        int64_t line = first_line + event->line;
        if (event->kind == EVENT_SKIP) {
            pr_skip(source, file, line, event->count, "%s", block_words(block, event));
        } else if (event->kind == EVENT_DRIVER_FAULT) {
            pr_skip(source, file, line, 1, "the driver says %s", block_words(block, event));
            add_driver_fault(roster, block, event, line);
        } else if (event->kind == EVENT_LATE_FIELD && !remarks->late_fields.has[event->field]) {
            remarks->late_fields.has[event->field] = true;
            pr_note(source, PR_WARNING, file, line,
                    "this header adds %s, which is left out; set `scan_all_headers` to read it",
                    SAMPLE_COLUMNS[event->field].name);
        }
    }
    if (remarks->unreadable.count > 0) {
        remarks->unreadable.count += block->unreadable.count;
    } else {
        remarks->unreadable = block->unreadable;
        remarks->unreadable.line += first_line;
    }
}

static void remark_on_faults(const Remarks *remarks, const Options *options, const char *file)
{
    const UnreadableCells *cells = &remarks->unreadable;
    if (cells->count > 0) {
        pr_note(options->source, PR_WARNING, file, cells->line,
                "cannot read \"%s\" as %s; %" PRId64 " such cell%s left empty", cells->text,
                SAMPLE_COLUMNS[cells->field].name, cells->count, plural(cells->count));
    }
    if (remarks->disorder.steps_back.count > 0) {
        pr_note(options->source, PR_WARNING, file, remarks->disorder.steps_back.line,
                "time steps back here, and a new segment starts; if the clocks changed, set "
                "the source's `timezone`");
    }
    if (remarks->disorder.overlaps.count > 0) {
        pr_note(options->source, PR_WARNING, file, remarks->disorder.overlaps.line,
                "an earlier file has this GPU at this time too, so its energy may count twice");
    }
    if (remarks->is_cut) {
        pr_note(options->source, PR_WARNING, file, 0, "the file is cut short");
    }
}

static void remark_on_assumptions(const Options *options, const Log *log, const Roll *roll)
{
    const char *file = log->file.name;
    if (roll->has_inferred && options->gpu_count == 0) {
        pr_note(options->source, PR_INFO, file, 0,
                "no column names the GPU; inferred %zu GPU%s from the order and timing of the "
                "rows (set `gpus` if that is wrong)",
                log->sweeps.size, plural((int64_t)log->sweeps.size));
    }
    if (log->clock == CLOCK_NONE && options->interval == 0) {
        pr_note(options->source, PR_INFO, file, 0,
                "no times, so samples are numbered; set `interval` for durations and energy");
    } else if (!log_is_dated(log, options)) {
        pr_note(options->source, PR_INFO, file, 0,
                "no dates, so time counts from the first sample; set `start` to place it");
    }
    if (log->header_overruled) {
        pr_note(options->source, PR_INFO, file, 0, "`columns` overrules the header");
    }
}

void remarks_end_file(const Remarks *remarks, const Options *options, const Log *log,
                      const Roll *roll)
{
    remark_on_faults(remarks, options, log->file.name);
    remark_on_assumptions(options, log, roll);
}
