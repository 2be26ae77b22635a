#include "table/read/input.h"

#include "table/read/header.h"

#include <stdlib.h>

/* Holds the header and some rows of the widest table allowed. */
enum { HEAD_SIZE = 1 << 20, USUAL_HEAD_SIZE = 32 << 10, ENOUGH_LINES = 40 };

static bool has_extension(const char *path, const char *extensions)
{
    PrText name = pr_text_of(path);
    name.size -= pr_text_ends(name, ".gz")    ? strlen(".gz")
                 : pr_text_ends(name, ".zst") ? strlen(".zst")
                                              : 0;
    for (PrText rest = pr_text_of(extensions); rest.size > 0;) {
        PrText extension = pr_text_cut(&rest, ' ');
        if (name.size > extension.size && pr_text_ends_any_case(name, extension)) {
            return true;
        }
    }
    return false;
}

static PrText whole_lines(PrText head, bool is_whole)
{
    const char *end = is_whole || head.size == 0 ? NULL : memrchr(head.data, '\n', head.size);
    return end != NULL ? (PrText){head.data, (size_t)(end - head.data) + 1} : head;
}

static bool is_braced(PrText line)
{
    line = pr_text_trim(line);
    return (pr_text_starts(line, "{") && pr_text_ends(line, "}")) ||
           (pr_text_starts(line, "[") && pr_text_ends(line, "]"));
}

/* The first line is a whole value, and more follows. */
static bool is_json_lines(PrText head)
{
    PrText rest = pr_text_trim(head);
    PrText first = pr_text_cut(&rest, '\n');
    rest = pr_text_trim(rest);
    return is_braced(first) && rest.size > 0;
}

static bool opens_array_of(PrText head, const char *openers)
{
    head = pr_text_trim(head);
    PrText rest = pr_text_trim(pr_text_after(head, head.size > 0));
    return pr_text_starts(head, "[") && rest.size > 0 && strchr(openers, rest.data[0]) != NULL;
}

static PrText after_comments(PrText head)
{
    PrJsonCursor cursor = {.rest = head};
    pr_json_has_next(&cursor);
    return cursor.rest;
}

static Format detect_format(const char *path, PrText head)
{
    if (pr_text_starts(head, "PAR1\x15")) {
        return FORMAT_PARQUET;
    }
    bool has_comments = pr_text_trim(after_comments(head)).size < pr_text_trim(head).size;
    head = after_comments(head);
    if (has_extension(path, ".jsonl .ndjson") && !opens_array_of(head, "{")) {
        return FORMAT_JSON_LINES;
    }
    bool is_json = pr_text_starts(pr_text_trim(head), "{") || opens_array_of(head, "{[]") ||
                   (has_extension(path, ".json") && pr_text_starts(pr_text_trim(head), "["));
    if (!is_json) {
        return FORMAT_CSV;
    }
    return is_json_lines(head) || (has_comments && is_braced(pr_text_cut(&head, '\n')))
               ? FORMAT_JSON_LINES
               : FORMAT_JSON;
}

static bool holds_array_of_objects(PrText head)
{
    while (head.size > 0) {
        pr_text_cut(&head, ':');
        if (opens_array_of(head, "{")) {
            return true;
        }
    }
    return false;
}

PrClaim input_probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    PrText head = whole_lines(sample->head, sample->is_whole);
    Format format = detect_format(sample->path, head);
    bool is_table = false;
    if (format == FORMAT_PARQUET) {
        is_table = !pr_text_ends(pr_text_of(sample->path), "_metadata");
    } else if (pr_text_trim(head).size == 0 || memchr(head.data, '\0', head.size) != NULL) {
        is_table = false;
    } else if (format == FORMAT_CSV) {
        is_table = has_extension(sample->path, ".csv .tsv .psv") || header_heads_a_table(head);
    } else {
        head = after_comments(head);
        PrText inside = pr_text_trim(pr_text_after(head, head.size > 0));
        is_table = opens_array_of(head, "{") ||
                   (pr_text_starts(inside, "\"") &&
                    (format == FORMAT_JSON_LINES || holds_array_of_objects(head)));
    }
    return is_table ? PR_CLAIM_GENERIC : PR_CLAIM_NO;
}

static size_t count_lines(PrText text)
{
    size_t count = 0;
    for (; text.size > 0; count++) {
        pr_text_cut(&text, '\n');
    }
    return count;
}

static bool read_head(const Settings *settings, const char *path, char *storage, PrText *head,
                      PrError *error)
{
    PrStream *stream = pr_stream_open(path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    size_t wanted = USUAL_HEAD_SIZE;
    *head = (PrText){storage, pr_stream_read(stream, storage, wanted)};
    if (head->size == wanted &&
        (int64_t)count_lines(*head) < ENOUGH_LINES + settings->header_line) {
        wanted = HEAD_SIZE;
        head->size += pr_stream_read(stream, storage + head->size, wanted - head->size);
    }
    *head = whole_lines(*head, head->size < wanted);
    return pr_stream_close(stream, error);
}

static bool is_parquet(const char *path)
{
    PrError ignored; /* reading it as text reports the same fault */
    char mark[sizeof "PAR1\x15" - 1];
    PrStream *stream = pr_stream_open(path, PR_READ_BINARY, &ignored);
    size_t size = stream != NULL ? pr_stream_read(stream, mark, sizeof mark) : 0;
    pr_stream_close(stream, NULL);
    return detect_format("", (PrText){mark, size}) == FORMAT_PARQUET;
}

typedef struct Survey {
    const Settings *settings;
    Input *inputs;
    char **storage; /* per worker */
} Survey;

static bool survey_file(void *context, size_t item, size_t worker, PrError *error)
{
    Survey *survey = context;
    const Settings *settings = survey->settings;
    Input *input = &survey->inputs[item];
    input->format = is_parquet(input->file->path) ? FORMAT_PARQUET : settings->format;
    if (input->format != FORMAT_UNKNOWN && input->format != FORMAT_CSV) {
        return true;
    }
    if (survey->storage[worker] == NULL) {
        survey->storage[worker] = pr_allocate(HEAD_SIZE + PR_CHUNK_PADDING, 1);
    }
    PrText head;
    if (!read_head(settings, input->file->path, survey->storage[worker], &head, error)) {
        return false;
    }
    if (head.size > 0 && memchr(head.data, '\0', head.size) != NULL) {
        return pr_fail(
            error,
            "%s holds NUL bytes, so it is damaged or is not text; if it is UTF-16, set 'encoding'",
            input->file->name);
    }
    if (input->format == FORMAT_UNKNOWN) {
        input->format = detect_format(input->file->name, head);
    }
    return input->format != FORMAT_CSV || header_find(settings, head, input, error);
}

static size_t shared_folder_size(const PrFile *files, size_t count)
{
    size_t shared = strlen(files[0].name);
    for (size_t i = 1; i < count; i++) {
        size_t same = 0;
        while (same < shared && files[i].name[same] == files[0].name[same]) {
            same++;
        }
        shared = same;
    }
    const char *slash = memrchr(files[0].name, '/', shared);
    return slash != NULL ? (size_t)(slash - files[0].name) + 1 : 0;
}

bool inputs_survey(const Settings *settings, const PrFile *files, size_t count, Input **inputs,
                   PrError *error)
{
    *inputs = pr_allocate(count, sizeof **inputs);
    size_t shared = count > 0 ? shared_folder_size(files, count) : 0;
    for (size_t i = 0; i < count; i++) {
        (*inputs)[i].file = &files[i];
        (*inputs)[i].telling_rows = SIZE_MAX;
        (*inputs)[i].short_name = pr_intern(pr_text_of(files[i].name + shared));
    }
    size_t workers = pr_worker_count();
    Survey survey = {settings, *inputs, pr_allocate(workers, sizeof(char *))};
    bool ok = pr_workers_run(count, survey_file, NULL, &survey, error);
    for (size_t i = 0; i < workers; i++) {
        free(survey.storage[i]);
    }
    free(survey.storage);
    return ok;
}

void inputs_release(Input *inputs, size_t count)
{
    for (size_t i = 0; inputs != NULL && i < count; i++) {
        free(inputs[i].names);
        free(inputs[i].widths);
        free(inputs[i].superseded);
    }
    free(inputs);
}
