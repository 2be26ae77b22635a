#include "host/executable/message_reader.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "host/executable/fact_messages.h"
#include "host/executable/row_messages.h"
#include "host/source.h"
#include "input/json.h"
#include "input/splitter.h"
#include "text/byte_count.h"
#include "text/log.h"
#include <perfreport/kit.h>

enum { SHOWN_BYTES = 60 };

struct MessageReader {
    Receiver receiver;
    PrBuffer unfinished; /* the start of a line */
    int64_t line;        /* how many have been taken */
    PrCsv *splitter;
};

static bool take_skip(Receiver *receiver, const PrJson *message, PrError *error)
{
    (void)error;
    int64_t rows = json_integer(message, "rows");
    /* Bounded, so that no sum of them overflows. */
    rows = rows == PR_NULL_INT ? 1 : rows < INT32_MAX ? rows : INT32_MAX;
    pr_skip(receiver->source, receiver->place.file, receiver->place.line, rows, "%s",
            json_text(message, "skip"));
    return true;
}

static bool take_note(Receiver *receiver, const PrJson *message, PrError *error)
{
    int severity = PR_INFO;
    if (!member_choose(message, "severity", SEVERITIES, &severity, error)) {
        return false;
    }
    pr_note(receiver->source, (PrSeverity)severity, receiver->place.file, receiver->place.line,
            "%s", json_text(message, "note"));
    return true;
}

static bool take_error(Receiver *receiver, const PrJson *message, PrError *error)
{
    receiver->has_given_up = true;
    return error_at(error, receiver->place, "%s", json_text(message, "error"));
}

static const MessageType SKIP_MESSAGE = {
    (const Member[]){{"skip", IS_TEXT | IS_REQUIRED}, {"rows", IS_NUMBER}, PLACE_MEMBERS, {0}},
    take_skip};
static const MessageType NOTE_MESSAGE = {
    (const Member[]){{"note", IS_TEXT | IS_REQUIRED}, {"severity", IS_TEXT}, PLACE_MEMBERS, {0}},
    take_note};
static const MessageType ERROR_MESSAGE = {
    (const Member[]){{"error", IS_TEXT | IS_REQUIRED}, PLACE_MEMBERS, {0}}, take_error};

static const MessageType *const TYPES[] = {
    &ROW_MESSAGE,    &CSV_MESSAGE,  &FINDING_MESSAGE, &EXAMINED_MESSAGE, &COULD_NOT_EXAMINE_MESSAGE,
    &RELATE_MESSAGE, &SKIP_MESSAGE, &NOTE_MESSAGE,    &ERROR_MESSAGE};

/* A file is given by its name, or by its number in the list, which needs no quoting. */
static bool find_place(Receiver *receiver, const PrJson *message, PrError *error)
{
    const PrJson *file = json_member(message, "file");
    int64_t line = json_integer(message, "line");
    receiver->place = (Place){json_text(message, "file"), line > 0 ? line : 0};
    if (file == NULL || file->kind != PR_JSON_NUMBER) {
        return true;
    }
    if (file->integer < 1 || (uint64_t)file->integer > receiver->file_count) {
        return error_set(error, "there is no file %s; they are numbered from 1 to %zu", file->text,
                         receiver->file_count);
    }
    receiver->place.file = receiver->files[file->integer - 1].name;
    return true;
}

static bool dispatch(Receiver *receiver, const PrJson *message, PrError *error)
{
    Suggestion suggestion = {.typed = message->child != NULL ? message->child->key : ""};
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        const char *name = TYPES[i]->members[0].name;
        if (json_member(message, name) != NULL) {
            return members_check(message, "this message", TYPES[i]->members, error) &&
                   find_place(receiver, message, error) && TYPES[i]->take(receiver, message, error);
        }
        suggest_offer(&suggestion, name);
    }
    return error_set(error, "unknown message '%s'%s", suggestion.typed, suggest_hint(&suggestion));
}

static bool take_json(MessageReader *reader, PrText line, PrError *error)
{
    PrJsonCursor cursor = {line, .line = 1};
    PrJsonFault fault;
    PrJson *message = json_next_or_why(&cursor, &fault);
    bool ok = false;
    if (message == NULL || json_has_next(&cursor)) {
        error_set(error, "%s; a line that starts with { must be one whole JSON object",
                  message == NULL ? fault.cause.message : "more follows the object");
    } else {
        ok = dispatch(&reader->receiver, message, error);
    }
    json_release(message);
    arena_release(&reader->receiver.scratch);
    return ok;
}

static bool refuse_stray(PrText line, PrError *error)
{
    return error_set(error,
                     "\"%.*s\" is not a JSON object, and no 'csv' message came before it; print "
                     "remarks to standard error",
                     SHOWN_BYTES, log_redact(intern(line)));
}

/* Takes from *lines all up to the next message. */
static bool take_csv(MessageReader *reader, PrText *lines, PrError *error)
{
    const char *next = memmem(lines->data, lines->size, "\n{", strlen("\n{"));
    PrText text = {lines->data, next != NULL ? (size_t)(next + 1 - lines->data) : lines->size};
    *lines = pr_text_after(*lines, text.size);
    int64_t last_line = reader->line + text_count_lines(text);
    splitter_start(reader->splitter, text, reader->line + 1);
    const PrCsvRow *rows = NULL;
    for (size_t count; (count = splitter_next(reader->splitter, &rows)) > 0;) {
        for (const PrCsvRow *row = rows; row < rows + count; row++) {
            reader->line = row->line;
            if (reader->receiver.csv.table == NULL) {
                return refuse_stray(row->text, error);
            }
            if (!row_take_csv(&reader->receiver, row, error)) {
                return false;
            }
        }
    }
    reader->line = last_line;
    return true;
}

static bool blame_plugin(const MessageReader *reader, PrError *error)
{
    if (reader->receiver.has_given_up) {
        return false;
    }
    return error_set(error, "line %lld of the output of the plugin %s: %s", (long long)reader->line,
                     reader->receiver.source->setup->plugin->name, error->message);
}

static bool take_lines(MessageReader *reader, PrText lines, PrError *error)
{
    bool ok = true;
    while (ok && lines.size > 0) {
        if (lines.data[0] == '{') {
            reader->line++;
            ok = take_json(reader, pr_text_cut(&lines, '\n'), error);
        } else {
            ok = take_csv(reader, &lines, error);
        }
    }
    return ok || blame_plugin(reader, error);
}

bool message_reader_take(MessageReader *reader, PrText bytes, PrError *error)
{
    const char *last = bytes.size > 0 ? memrchr(bytes.data, '\n', bytes.size) : NULL;
    PrText whole = {bytes.data, last != NULL ? (size_t)(last + 1 - bytes.data) : 0};
    buffer_append(&reader->unfinished, whole);
    if (last != NULL && !message_reader_finish(reader, error)) {
        return false;
    }
    buffer_append(&reader->unfinished, pr_text_after(bytes, whole.size));
    if (reader->unfinished.size > PR_LINE_LIMIT) {
        reader->line++;
        error_set(error, "it is longer than the limit of %d MiB", PR_LINE_LIMIT >> 20);
        return blame_plugin(reader, error);
    }
    return true;
}

bool message_reader_finish(MessageReader *reader, PrError *error)
{
    bool ok = take_lines(reader, buffer_text(&reader->unfinished), error);
    buffer_clear(&reader->unfinished);
    return ok;
}

bool message_reader_has_given_up(const MessageReader *reader)
{
    return reader->receiver.has_given_up;
}

MessageReader *message_reader_create(PrSource *source, const PrFile *files, size_t file_count)
{
    MessageReader *reader = mem_allocate(1, sizeof *reader);
    reader->receiver = (Receiver){source, files, .file_count = file_count};
    reader->splitter = splitter_create(',', PR_CSV_QUOTES_IN_LINE);
    rows_open_tables(&reader->receiver);
    return reader;
}

void message_reader_destroy(MessageReader *reader)
{
    splitter_destroy(reader->splitter);
    buffer_release(&reader->unfinished);
    free(reader->receiver.csv.columns);
    free(reader);
}
