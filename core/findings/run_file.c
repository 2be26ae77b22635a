#include "findings/run_file.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "document/finding_json.h"
#include "document/report_format.h"
#include "input/input.h"
#include "input/json.h"
#include "store/store.h"
#include "text/text.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

#include <inttypes.h>

enum { LARGEST_FILE = 1 << 30 };

static const char ENTRY_START[] = "run-";
static const char ENTRY_END[] = ".jsonl";

const char *run_file_entry_path(const char *folder, PrTime time)
{
    PrBuffer name = {0};
    buffer_add(&name, ENTRY_START);
    time_append(&name, time, NULL, "%Y%m%dT%H%M%S");
    buffer_format(&name, ".%09dZ%s", civil_from_time(time, NULL).nanosecond, ENTRY_END);
    return pr_path_join(folder, buffer_intern(&name));
}

bool run_file_is_entry(const char *path)
{
    PrText name = pr_text_of(pr_path_name(path));
    return pr_text_starts(name, ENTRY_START) && pr_text_ends(name, ENTRY_END);
}

static RunFileOutcome check_format(const PrJson *head, const char *path, PrError *error)
{
    const char *format = json_text(head, "format");
    bool is_report = text_equal(format, REPORT_FORMAT_NAME);
    int64_t version = json_integer(head, "format_version");
    int newest = is_report ? REPORT_FORMAT_VERSION : HISTORY_FORMAT_VERSION;
    if ((!is_report && !text_equal(format, HISTORY_FORMAT_NAME)) || version < 1) {
        error_set(error, "%s is not a perfreport report; it must be one that the json format wrote",
                  path);
        return RUN_FILE_FOREIGN;
    }
    if (version > newest) {
        error_set(error,
                  "%s has format version %" PRId64
                  ", and this perfreport reads up to %d; upgrade it",
                  path, version, newest);
        return RUN_FILE_NEWER;
    }
    if (json_time(head, "generated") == PR_NULL_INT) {
        error_set(error, "%s does not say when it was generated", path);
        return RUN_FILE_DAMAGED;
    }
    return RUN_FILE_READ;
}

static void take_lists(const PrJson *head, PrArena *arena, PastRun *run)
{
    for (const PrJson *file = json_first(head, "files"); file != NULL; file = file->next) {
        run->files = arena_append(arena, run->files, run->file_count, sizeof *run->files);
        run->files[run->file_count++] = intern(pr_text_of(file->text));
    }
    for (const PrJson *tile = json_first(head, "tiles"); tile != NULL; tile = tile->next) {
        run->figures = arena_append(arena, run->figures, run->figure_count, sizeof(PastFigure));
        run->figures[run->figure_count++] = (PastFigure){
            intern(pr_text_of(json_text(tile, "id"))), intern_string(json_text(tile, "label")),
            intern_string(json_text(tile, "unit")), json_number(tile, "value"),
            json_flag(tile, "partial", false)};
    }
}

static RunFileOutcome take_head(const PrJson *head, const char *path, PrArena *arena, PastRun *run,
                                PrError *error)
{
    RunFileOutcome outcome = head != NULL ? check_format(head, path, error) : RUN_FILE_DAMAGED;
    if (outcome == RUN_FILE_READ) {
        const PrJson *period = json_member(head, "period");
        *run = (PastRun){.path = intern_path(pr_text_of(path)),
                         .is_report = text_equal(json_text(head, "format"), REPORT_FORMAT_NAME),
                         .format_version = json_integer(head, "format_version"),
                         .owner = {intern_string(json_text(head, "config")),
                                   intern_string(json_text(head, "sources")),
                                   intern_string(json_text(head, "subject"))},
                         .generated = json_time(head, "generated"),
                         .start = json_time(period, "start"),
                         .end = json_time(period, "end"),
                         .title = intern_string(json_text(head, "title")),
                         .verdict = intern_string(json_text(head, "verdict")),
                         .critical_count = json_integer(head, "critical_findings"),
                         .warning_count = json_integer(head, "warning_findings")};
        take_lists(head, arena, run);
    }
    return outcome;
}

static RunFileOutcome take_findings(const PrJson *holder, PrArena *arena, PastRun *run,
                                    PrError *error)
{
    const PrJson *list = json_member(holder, "findings");
    if (list == NULL || list->kind != PR_JSON_ARRAY) {
        error_set(error, "%s is damaged: it has no list of findings", run->path);
        return RUN_FILE_DAMAGED;
    }
    int64_t counts[PR_CRITICAL + 1] = {0};
    run->findings = arena_allocate(arena, list->count, sizeof(Finding));
    for (const PrJson *item = list->child; item != NULL; item = item->next) {
        Finding *finding = &run->findings[run->finding_count];
        if (finding_from_json(item, arena, finding)) {
            finding->since = finding->since != PR_NULL_INT ? finding->since : run->generated;
            counts[finding->what.severity] += finding_is_open(finding);
            run->finding_count++;
        }
    }
    if (run->is_report) {
        run->critical_count = counts[PR_CRITICAL];
        run->warning_count = counts[PR_WARNING];
    }
    return RUN_FILE_READ;
}

RunFileOutcome run_file_read(const char *path, PrArena *arena, PastRun *run, PrError *error)
{
    PrBuffer content = {0};
    bool is_read = input_read_file(path, PR_READ_TEXT, LARGEST_FILE, &content, error);
    PrJsonCursor cursor = {buffer_text(&content), path, 1};
    PrJson *head = is_read ? json_next(&cursor, error) : NULL;
    RunFileOutcome outcome = take_head(head, path, arena, run, error);
    if (outcome == RUN_FILE_READ) {
        PrJson *second = run->is_report ? NULL : json_next(&cursor, error);
        outcome = take_findings(run->is_report ? head : second, arena, run, error);
        json_release(second);
    }
    json_release(head);
    buffer_release(&content);
    return outcome;
}

RunFileOutcome run_file_read_head(const char *path, PrArena *arena, PastRun *run, PrError *error)
{
    PrStream *stream = input_open(path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return RUN_FILE_DAMAGED;
    }
    PrLine line = {0};
    input_next_line(stream, &line);
    PrJson *head = json_parse(line.text, path, error);
    PrError unused; /* a fault in reading leaves no line, which is no JSON */
    input_close(stream, &unused);
    RunFileOutcome outcome = take_head(head, path, arena, run, error);
    json_release(head);
    return outcome;
}

static void put_figure(PrJsonWriter *writer, const PastFigure *figure)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "id", figure->id);
    pr_json_put_text(writer, "label", figure->label);
    pr_json_put_number(writer, "value", figure->value);
    pr_json_put_text(writer, "unit", figure->unit);
    pr_json_put_flag(writer, "partial", figure->is_partial);
    pr_json_close(writer, '}');
}

static void put_head(PrJsonWriter *writer, const PastRun *run)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "format", HISTORY_FORMAT_NAME);
    pr_json_put_integer(writer, "format_version", HISTORY_FORMAT_VERSION);
    pr_json_put_time(writer, "generated", run->generated);
    pr_json_open(writer, "period", '{', PR_JSON_ONE_LINE);
    pr_json_put_time(writer, "start", run->start);
    pr_json_put_time(writer, "end", run->end);
    pr_json_close(writer, '}');
    pr_json_put_text(writer, "config", run->owner.config);
    pr_json_put_text(writer, "sources", run->owner.sources);
    pr_json_put_text(writer, "subject", run->owner.subject);
    pr_json_put_text(writer, "title", run->title);
    pr_json_put_text(writer, "verdict", run->verdict);
    pr_json_put_integer(writer, "critical_findings", run->critical_count);
    pr_json_put_integer(writer, "warning_findings", run->warning_count);
    pr_json_open(writer, "files", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < run->file_count; i++) {
        pr_json_put_text(writer, NULL, run->files[i]);
    }
    pr_json_close(writer, ']');
    pr_json_open(writer, "tiles", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < run->figure_count; i++) {
        put_figure(writer, &run->figures[i]);
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

bool run_file_write(const PastRun *run, PrError *error)
{
    PrJsonWriter head = {0};
    put_head(&head, run);
    buffer_add_char(&head.text, '\n');

    PrJsonWriter writer = {head.text, .is_compact = true};
    pr_json_open(&writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_open(&writer, "findings", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < run->finding_count; i++) {
        finding_put_json(&writer, &run->findings[i]);
    }
    pr_json_close(&writer, ']');
    pr_json_close(&writer, '}');
    buffer_add_char(&writer.text, '\n');
    bool ok = store_write(run->path, buffer_text(&writer.text), PR_WRITE_DURABLE, error);
    buffer_release(&writer.text);
    return ok;
}
