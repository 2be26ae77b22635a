#include "prometheus/scrapes.h"

#include "prometheus/exposition.h"
#include "prometheus/query_reply.h"

#include <stdlib.h>

enum { PROBED_LINES = 200, HEAD_SIZE = 4096 };

typedef struct Reader {
    Collection *collection;
    PrDict *spellings; /* series as written, so that their labels are parsed once */
    size_t *numbers;   /* in the collection, for each spelling */
    size_t spelling_count;
    const char *family; /* of the latest TYPE line */
    Kind family_kind;
    bool family_is_microseconds;
    const PrFile *file;
    bool has_several_files;
    bool is_host_sought;
    const char *host; /* of this file's node exporter; may be NULL */
    PrBuffer spelling;
    int64_t sample_count;
    int64_t first_bad_line;
    const char *first_fault;
} Reader;

PrClaim scrapes_probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    if (query_reply_is_saved(sample->head)) {
        return PR_CLAIM_SURE;
    }
    PrText rest = sample->head;
    bool is_marked = pr_text_ends(pr_text_of(sample->path), ".prom");
    int good = 0;
    int bad = 0;
    while (rest.size > 0 && good + bad < PROBED_LINES) {
        PrText line = pr_text_trim(pr_text_cut(&rest, '\n'));
        SampleLine parsed;
        if (line.size == 0 || line.data[0] == '#') {
            is_marked = is_marked || pr_text_starts(line, "# TYPE ");
        } else if (exposition_split(line, &parsed) == NULL) {
            is_marked = is_marked || pr_text_holds(parsed.series, "=\"");
            good++;
        } else {
            bad += rest.size > 0;
        }
    }
    return is_marked && good > bad ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static void read_comment(Reader *reader, PrText comment)
{
    PrText keyword = exposition_next_word(&comment);
    if (!pr_text_is(keyword, "TYPE") && !pr_text_is(keyword, "HELP")) {
        return;
    }
    const char *family = pr_intern(exposition_next_word(&comment));
    if (family != reader->family) {
        reader->family = family;
        reader->family_kind = KIND_UNKNOWN;
        reader->family_is_microseconds = false;
    }
    PrText rest = pr_text_trim(comment);
    if (pr_text_is(keyword, "HELP")) {
        reader->family_is_microseconds = pr_text_ends(rest, "(in us).");
    } else if (pr_text_is(rest, "counter") || pr_text_is(rest, "gauge")) {
        reader->family_kind = pr_text_is(rest, "gauge") ? KIND_GAUGE : KIND_COUNTER;
    }
}

static Meaning meaning_of(const Reader *reader, const char *metric)
{
    bool is_declared = metric == reader->family;
    Meaning meaning = metric_meaning(metric, is_declared ? reader->family_kind : KIND_UNKNOWN);
    /* Some releases of the DCGM exporter state their throttling times in microseconds. */
    if (is_declared && reader->family_is_microseconds) {
        meaning.unit = "µs";
    }
    return meaning;
}

static void skip_line(Reader *reader, const PrLine *line, const char *fault)
{
    const Collection *collection = reader->collection;
    pr_skip(collection->source, reader->file->name, line->number, 1, "%s", fault);
    if (reader->first_fault == NULL) {
        reader->first_fault = fault;
        reader->first_bad_line = line->number;
    }
}

static const char *label_of_line(PrText line, const char *label)
{
    SampleLine sample;
    SeriesName name;
    if (exposition_split(line, &sample) != NULL || exposition_name(sample.series, &name) != NULL) {
        return NULL;
    }
    return series_label(&(Series){.labels = name.labels, .label_count = name.label_count}, label);
}

/* The node exporter names its host in one series alone, which comes late in a scrape. */
static const char *find_host(const PrFile *file)
{
    PrError ignored; /* the reading proper meets it too */
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, &ignored);
    const char *host = NULL;
    for (PrLine line; stream != NULL && host == NULL && pr_stream_next_line(stream, &line);) {
        if (pr_text_starts(line.text, "node_uname_info{")) {
            host = label_of_line(pr_text_trim(line.text), "nodename");
        }
    }
    if (stream != NULL) {
        pr_stream_close(stream, NULL);
    }
    return host;
}

/* The `instance` that a server would add, so that the scrapes of two nodes stay apart; or NULL. */
static const char *missing_instance(Reader *reader, PrText series)
{
    if (!reader->has_several_files || !pr_text_starts(series, "node_") ||
        pr_text_holds(series, "instance=")) {
        return NULL;
    }
    reader->host = reader->is_host_sought ? reader->host : find_host(reader->file);
    reader->is_host_sought = true;
    return reader->host;
}

/* Sets `fault` for a series that is badly written. Fails only at the collection's limit. */
static bool add_sample(Reader *reader, const SampleLine *sample, const char **fault, PrError *error)
{
    const char *instance = missing_instance(reader, sample->series);
    PrText written = sample->series;
    if (instance != NULL) {
        reader->spelling.size = 0;
        pr_append_format(&reader->spelling, "%.*s\n%s", (int)written.size, written.data, instance);
        written = pr_buffer_text(&reader->spelling);
    }
    size_t spelling = pr_dict_find(reader->spellings, written);
    if (spelling >= reader->spelling_count) {
        SeriesName name;
        *fault = exposition_name(sample->series, &name);
        if (*fault != NULL) {
            return true;
        }
        if (instance != NULL && name.label_count < MAX_LABELS) {
            name.labels[name.label_count++] = (Label){pr_intern_string("instance"), instance};
        }
        name.origin = name.metric;
        name.meaning = meaning_of(reader, name.metric);
        spelling = pr_dict_add(reader->spellings, written);
        reader->numbers =
            pr_array_append(reader->numbers, reader->spelling_count++, sizeof(size_t));
        if (!collection_find(reader->collection, &name, &reader->numbers[spelling], error)) {
            return false;
        }
    }
    collection_add(reader->collection, reader->numbers[spelling], sample->point);
    reader->sample_count++;
    return true;
}

static bool read_line(Reader *reader, const PrLine *line, PrError *error)
{
    PrText text = pr_text_trim(line->text);
    if (text.size == 0) {
        return true;
    }
    if (text.data[0] == '#') {
        read_comment(reader, pr_text_after(text, 1));
        return true;
    }
    SampleLine sample = {0};
    const char *fault = exposition_split(text, &sample);
    if (fault == NULL && line->lacks_end) {
        fault = "the last line has no line end, so its number may be cut short";
    }
    bool ok = fault != NULL || add_sample(reader, &sample, &fault, error);
    if (fault != NULL) {
        skip_line(reader, line, fault);
    }
    return ok;
}

static bool read_file(Reader *reader, const PrFile *file, PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    reader->file = file;
    reader->is_host_sought = false;
    reader->family = NULL;
    reader->first_fault = NULL;
    reader->sample_count = 0;
    bool ok = true;
    PrLine line;
    while (ok && pr_stream_next_line(stream, &line)) {
        ok = read_line(reader, &line, error);
    }
    if (ok && pr_stream_is_cut(stream)) {
        pr_note(reader->collection->source, PR_WARNING, file->name, 0,
                "the file is cut short; what precedes the cut was read");
    }
    ok = pr_stream_close(stream, ok ? error : NULL) && ok;
    if (ok && reader->sample_count == 0 && reader->first_fault != NULL) {
        return pr_fail(error, "%s:%lld: %s; no line is a Prometheus sample", file->name,
                       (long long)reader->first_bad_line, reader->first_fault);
    }
    return ok;
}

static bool holds_answer(const PrFile *file)
{
    char bytes[HEAD_SIZE];
    PrError ignored;
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, &ignored);
    if (stream == NULL) {
        return false;
    }
    PrText head = {bytes, pr_stream_read(stream, bytes, sizeof bytes)};
    pr_stream_close(stream, NULL);
    return query_reply_is_saved(head);
}

bool scrapes_read(Collection *collection, PrError *error)
{
    const PrFile *files = NULL;
    size_t count = 0;
    Reader reader = {collection, .spellings = pr_dict_create()};
    bool ok = pr_files(collection->source, PR_FILES_CLAIMED, &files, &count, error);
    reader.has_several_files = count > 1;
    for (size_t i = 0; ok && i < count; i++) {
        ok = holds_answer(&files[i]) ? query_reply_read_saved(collection, &files[i], error)
                                     : read_file(&reader, &files[i], error);
    }
    pr_dict_destroy(reader.spellings);
    free(reader.spelling.data);
    free(reader.numbers);
    return ok;
}
