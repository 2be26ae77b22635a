#include "remarks.h"

static void tell(const Options *options, const Log *log, const Remark *remark)
{
    if (remark->skipped_rows > 0) {
        pr_skip(options->source, log->file.name, remark->line, remark->skipped_rows, "%s",
                remark->message);
    } else {
        pr_note(options->source, remark->severity, log->file.name, remark->line, "%s",
                remark->message);
    }
}

/* For what holds whatever the period and the other files, and so belongs to the log's outline. */
static void keep(const Options *options, Log *log, Remark remark)
{
    tell(options, log, &remark);
    if (log->remark_count < MOST_KEPT_REMARKS) {
        remark.message = pr_intern_string(remark.message);
        log->remarks = pr_arena_append(pr_arena(options->source), log->remarks, log->remark_count,
                                       sizeof remark);
        log->remarks[log->remark_count] = remark;
    }
    log->remark_count++;
}

void remarks_recall(const Options *options, const Log *log)
{
    for (size_t i = 0; i < log->remark_count; i++) {
        tell(options, log, &log->remarks[i]);
    }
}

static void add_driver_fault(Log *log, const Block *block, const Event *event, int64_t line)
{
    PrTime time = log->span.last;
    if (block->row_count > 0) {
        time = block->columns[FIELD_TIME][event->row > 0 ? event->row - 1 : 0].integer;
    }
    time = log_is_dated(log, block->options) ? time : PR_NULL_INT;
    bool is_counted = time != PR_NULL_INT ? is_in_period(block->options, time)
                                          : log_matters(log, block->options, log->surveyed);
    if (is_counted && log->driver_faults.count++ == 0) {
        log->driver_faults = (Sighting){1, time, log, line};
        log->driver_message = pr_intern_string(block_words(block, event));
    }
}

void remarks_add_block(Remarks *remarks, const Block *block, int64_t first_line)
{
    for (size_t i = 0; i < block->event_count; i++) {
        const Event *event = &block->events[i];
        int64_t line = first_line + event->line;
        if (event->kind == EVENT_SKIP) {
            keep(block->options, remarks->log,
                 (Remark){PR_WARNING, line, event->count, block_words(block, event)});
        } else if (event->kind == EVENT_DRIVER_FAULT) {
            const char *words = pr_intern_format("the driver says %s", block_words(block, event));
            keep(block->options, remarks->log, (Remark){PR_WARNING, line, 1, words});
            add_driver_fault(remarks->log, block, event, line);
        }
    }
    if (remarks->unreadable.count > 0) {
        remarks->unreadable.count += block->unreadable.count;
    } else {
        remarks->unreadable = block->unreadable;
        remarks->unreadable.line += first_line;
    }
    remarks->may_be_cut |= block->may_be_cut;
}

static void remark_on_disorder(const Disorder *disorder, const Options *options, const char *file)
{
    if (disorder->steps_back.count > 0) {
        pr_note(options->source, PR_WARNING, file, disorder->steps_back.line,
                "time steps back here, and a new stretch of samples starts");
    }
    if (disorder->clock_changes.count > 0) {
        pr_note(options->source, PR_INFO, file, disorder->clock_changes.line,
                "the clocks changed here; durations allow for it, and times are shown as written "
                "unless the source has the log's `timezone`");
    }
    if (disorder->repeats.count > 0) {
        pr_note(options->source, PR_INFO, file, disorder->repeats.line,
                "left out %s from times that earlier rows cover",
                pr_counted(disorder->repeats.count, "repeated sample"));
    }
    if (disorder->shared.count > 0) {
        pr_note(options->source, PR_INFO, file, disorder->shared.line,
                "another job's log has this GPU at this time too; its hours count for both jobs, "
                "and its energy for the first");
    }
}

static void remark_on_faults(const Remarks *remarks, const Options *options)
{
    Log *log = remarks->log;
    const UnreadableCells *cells = &remarks->unreadable;
    if (cells->count > 0) {
        keep(options, log,
             (Remark){PR_WARNING, cells->line,
                      .message = pr_intern_format("cannot read \"%s\" as %s; %s left empty",
                                                  cells->text, SAMPLE_COLUMNS[cells->field].name,
                                                  pr_counted(cells->count, "such cell"))});
    }
    if (log->order == UNORDERED) {
        keep(options, log,
             (Remark){PR_WARNING, .message = "the rows are not in order of time, so they give no "
                                             "hours or energy; sort the file by time"});
    }
    if (remarks->is_cut) {
        keep(options, log, (Remark){PR_WARNING, .message = "the file is cut short"});
    }
    if (remarks->may_be_cut) {
        keep(options, log,
             (Remark){PR_WARNING, .message = "the last row has no line end, so its last number may "
                                             "be cut short; 1 cell left empty"});
    }
}

static void remark_on_assumptions(const Options *options, const Roll *roll)
{
    Log *log = roll->log;
    const char *assumed[] = {NULL, NULL,
                             log->header_overruled ? "`columns` overrules the header" : NULL};
    if (roll->has_inferred && options->gpu_count == 0) {
        assumed[0] = pr_intern_format("no column names the GPU; inferred %s from the order and "
                                      "timing of the rows (set `gpus` if that is wrong)",
                                      pr_counted((int64_t)log->sweeps.size, "GPU"));
    }
    if (log->clock == CLOCK_NONE && options->interval == 0) {
        assumed[1] = "no times, so samples are numbered; set `interval` for durations and energy";
    } else if (!log_is_dated(log, options)) {
        assumed[1] = "no dates, so time counts from the first sample; set `start` to place it";
    }
    for (size_t i = 0; i < PR_COUNT(assumed); i++) {
        if (assumed[i] != NULL) {
            keep(options, log, (Remark){PR_INFO, .message = assumed[i]});
        }
    }
}

void remarks_end_file(const Remarks *remarks, const Options *options, const Roll *roll)
{
    remark_on_faults(remarks, options);
    remark_on_disorder(&remarks->disorder, options, remarks->log->file.name);
    remark_on_assumptions(options, roll);
}
