#include "hfbench/formats/format.h"

#include "hfbench/fields.h"

#include <stdio.h>

enum { LONGEST_KEY = 64, MAX_RESULT_FIELDS = 1000 };

/* Serving results have a model_id too, so they are tried before records. */
static const Format *const FORMATS[] = {&GOOGLE_FORMAT,  &PYTEST_FORMAT,  &HYPERFINE_FORMAT,
                                        &SERVING_FORMAT, &OFFLINE_FORMAT, &ACTION_FORMAT,
                                        &RECORD_FORMAT};

/* github-action-benchmark keeps its history as a script with one assignment. */
static const char SCRIPT_START[] = "window.BENCHMARK_DATA";

static PrText without_script(PrText content)
{
    PrText rest = pr_text_trim(content);
    if (!pr_text_starts(rest, SCRIPT_START)) {
        return content;
    }
    pr_text_cut(&rest, '=');
    rest.size -= pr_text_ends(rest, ";");
    return rest;
}

bool head_has_key(PrText head, const char *key)
{
    char quoted[LONGEST_KEY];
    int size = snprintf(quoted, sizeof quoted, "\"%s\"", key);
    return memmem(head.data, head.size, quoted, (size_t)size) != NULL;
}

PrClaim format_probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    PrText head = pr_text_trim(sample->head);
    if (pr_text_starts(head, SCRIPT_START)) {
        return PR_CLAIM_SURE;
    }
    PrJsonCursor cursor = {.rest = head};
    head = pr_json_has_next(&cursor) ? cursor.rest : head; /* after any comments */
    if (!pr_text_starts(head, "{") && !pr_text_starts(head, "[")) {
        return PR_CLAIM_NO;
    }
    PrClaim best = PR_CLAIM_NO;
    for (size_t i = 0; i < PR_COUNT(FORMATS); i++) {
        PrClaim claim = FORMATS[i]->probe(head);
        best = claim > best ? claim : best;
    }
    return best;
}

static bool read_one(Reader *reader, const PrJson *value)
{
    for (size_t i = 0; i < PR_COUNT(FORMATS); i++) {
        if (FORMATS[i]->read(reader, value)) {
            return true;
        }
    }
    return false;
}

/* Counts of top-level values and the items of top-level arrays. */
typedef struct Tally {
    size_t known;
    size_t unknown;
    size_t broken;
    int64_t first_unknown_line;
} Tally;

static void count_value(Tally *tally, const Reader *reader, bool is_known)
{
    if (is_known) {
        tally->known++;
    } else if (tally->unknown++ == 0) {
        tally->first_unknown_line = reader->line;
    }
}

static void read_value(Reader *reader, const PrJson *value, Tally *tally)
{
    bool is_known = read_one(reader, value);
    if (is_known || value->kind != PR_JSON_ARRAY || value->count == 0) {
        count_value(tally, reader, is_known);
        return;
    }
    for (const PrJson *item = value->child; item != NULL; item = item->next) {
        count_value(tally, reader, read_one(reader, item));
    }
}

/* After a broken value, moves to a line that can start another. The lines of an indented value
 * would each be taken for one more fault, and its inner objects for results. */
static void skip_remains(PrJsonCursor *cursor)
{
    while (cursor->rest.size > 0 && !pr_text_starts(cursor->rest, "{")) {
        pr_text_cut(&cursor->rest, '\n');
        cursor->line++;
    }
}

bool format_read(Reader *reader, PrText content)
{
    PrJsonCursor cursor = {.rest = without_script(content), .file = NULL, .line = 1};
    Tally tally = {0};
    while (pr_json_has_next(&cursor)) {
        reader->line = cursor.line;
        PrError error;
        PrJson *value = pr_json_next(&cursor, &error);
        if (value == NULL) {
            reader_skip(reader, pr_format("not valid JSON: %s", error.message));
            tally.broken++;
            skip_remains(&cursor);
            continue;
        }
        read_value(reader, value, &tally);
        pr_json_release(value);
    }
    bool is_ours = tally.known + tally.broken > 0;
    reader->line = tally.first_unknown_line;
    for (size_t i = 0; is_ours && i < tally.unknown; i++) {
        reader_skip(reader, pr_format("a value here or below is no benchmark result"));
    }
    return is_ours;
}

static void add_remark(Reader *reader, bool is_skip, char *message)
{
    reader->remarks =
        pr_array_append(reader->remarks, reader->remark_count, sizeof *reader->remarks);
    reader->remarks[reader->remark_count++] =
        (Remark){reader->file, reader->line, is_skip, message};
}

void reader_skip(Reader *reader, char *message)
{
    add_remark(reader, true, message);
}

void reader_note(Reader *reader, char *message)
{
    add_remark(reader, false, message);
}

bool reader_allows_size(Reader *reader, const PrJson *object)
{
    if (object == NULL || object->count <= MAX_RESULT_FIELDS) {
        return true;
    }
    reader_skip(reader, pr_format("a result has %zu fields; the limit is %d", object->count,
                                  MAX_RESULT_FIELDS));
    return false;
}

Run reader_blank_run(const Reader *reader, Tool tool)
{
    return (Run){.tool = tool, .file = reader->file, .time = PR_NULL_INT, .is_eligible = true};
}

void reader_take_fields(Run *run, const PrJson *object)
{
    run->fields = fields_read(object);
    run->host = fields_host(run->fields);
}

Measure *reader_add_measure(Reader *reader, Measure measure)
{
    return history_add_measure(&reader->history, measure);
}

const char *reader_text(const PrJson *object, const char *key)
{
    const PrJson *value = pr_json_member(object, key);
    if (value == NULL || (value->kind != PR_JSON_STRING && value->kind != PR_JSON_NUMBER)) {
        return NULL;
    }
    return keep_text(value->text);
}

const char *reader_first_text(const PrJson *object, const char *const *keys)
{
    const char *text = NULL;
    for (; text == NULL && *keys != NULL; keys++) {
        text = reader_text(object, *keys);
    }
    return text;
}

/* Git calls a checkout without a branch "HEAD", and pytest-benchmark "(detached head)". */
const char *reader_branch(const PrJson *object)
{
    static const char *const KEYS[] = {"branch", "git_branch", "branch_name", NULL};
    const char *branch = reader_first_text(object, KEYS);
    PrText name = pr_text_of(branch);
    return pr_word_is_among(name, "HEAD unknown") || pr_text_starts(name, "(") ? NULL : branch;
}

double unit_seconds(const char *unit)
{
    PrText rest = pr_text_of(unit);
    return pr_unit_seconds(pr_text_cut(&rest, '/'));
}

double reader_number(const PrJson *value)
{
    double number = NAN;
    if (value != NULL && value->kind == PR_JSON_NUMBER) {
        number = value->number;
    } else if (value != NULL && value->kind == PR_JSON_STRING) {
        pr_parse_number(pr_text_trim(pr_text_of(value->text)), &number);
    }
    return number;
}

PrTime reader_time(Reader *reader, const PrJson *object, const char *key)
{
    const PrJson *value = pr_json_member(object, key);
    PrText text = pr_text_trim(pr_text_of(value != NULL ? value->text : NULL));
    PrTime time = PR_NULL_INT;
    if (text.size > 0 && !pr_parse_time(text, NULL, reader->zone, &time) &&
        !pr_parse_time(text, "epoch", reader->zone, &time)) {
        reader_note(reader, pr_format("%s \"%.60s\" is not a time with one reading, so the run "
                                      "has no place on a time axis; write it as ISO 8601",
                                      key, value->text));
    }
    return time;
}
