#include "iotrace/recorder.h"

#include "iotrace/model/calls.h"
#include "iotrace/model/fingerprint.h"
#include "iotrace/model/repeats.h"

#include <stdio.h>

typedef enum Column {
    LAYER,
    CLASS,
    FUNCTION,
    START,
    END,
    DURATION,
    MIDPOINT,
    SIZE,
    IS_RANDOM,
    FILE_NAME,
    PROCESS_NAME,
    COLUMN_COUNT,
} Column;

static const struct {
    const char *name;
    bool is_text;
} COLUMNS[COLUMN_COUNT] = {
    {"cat", false},     {"io_cat", false},   {"func_id", true},   {"tstart", false},
    {"tend", false},    {"duration", false}, {"tmid", false},     {"size", false},
    {"acc_pat", false}, {"file_name", true}, {"proc_name", true},
};

enum { POSIX_LAYER = 0 };
enum { CLASS_READ = 1, CLASS_WRITE, CLASS_METADATA };

/* The length of a tick is not stored. It is 1e-7 s unless the times in seconds say otherwise. */
#define USUAL_TICKS_PER_SECOND 1e7

typedef struct Reader {
    Run *run;
    const char *file;
    size_t part;
    size_t places[COLUMN_COUNT];
    PrType types[COLUMN_COUNT];
    double ticks_per_second; /* 0 until known */
    Interval extent;
    PrDict *jump_keys; /* numbers `has_jumped` by process and file */
    bool *has_jumped;
    PrDict *threads;
    Repeats repeats;
    bool *has_repeats; /* for each part */
    bool is_rereading;
} Reader;

typedef struct Row {
    double numbers[COLUMN_COUNT];
    const char *texts[COLUMN_COUNT];
} Row;

/* A Parquet file ends with its schema and other metadata, their size in 4 bytes, and "PAR1". */
bool recorder_is_part(const PrSample *sample)
{
    enum { TRAILER_SIZE = 8, SCHEMA_SIZE = 8 << 10 };
    /* Dask's _metadata files have the schema alone. */
    bool has_rows = !pr_text_ends(pr_text_of(sample->path), "_metadata");
    FILE *file = has_rows ? fopen(sample->path, "rbe") : NULL;
    if (file == NULL) {
        return false;
    }
    unsigned char trailer[TRAILER_SIZE];
    char schema[SCHEMA_SIZE];
    size_t size = 0;
    if (fseek(file, -TRAILER_SIZE, SEEK_END) == 0 && fread(trailer, TRAILER_SIZE, 1, file) == 1) {
        long footer = trailer[0] | trailer[1] << 8 | trailer[2] << 16 | (long)trailer[3] << 24;
        if (fseek(file, -(footer + TRAILER_SIZE), SEEK_END) == 0) {
            size = fread(schema, 1, sizeof schema, file);
        }
    }
    fclose(file);
    const Column telling[] = {CLASS, FUNCTION, START, IS_RANDOM};
    bool has_all = size > 0;
    for (size_t i = 0; has_all && i < PR_COUNT(telling); i++) {
        const char *name = COLUMNS[telling[i]].name;
        has_all = memmem(schema, size, name, strlen(name)) != NULL;
    }
    return has_all;
}

static bool find_columns(void *context, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    Reader *reader = context;
    for (size_t wanted = 0; strcmp(table, "rows") == 0 && wanted < COLUMN_COUNT; wanted++) {
        size_t place = 0;
        while (place < count && strcmp(columns[place].name, COLUMNS[wanted].name) != 0) {
            place++;
        }
        if (place == count || (columns[place].type == PR_TEXT) != COLUMNS[wanted].is_text) {
            return pr_fail(error, "%s: a Recorder trace needs a column of %s called %s",
                           reader->file, COLUMNS[wanted].is_text ? "text" : "numbers",
                           COLUMNS[wanted].name);
        }
        reader->places[wanted] = place;
        reader->types[wanted] = columns[place].type;
    }
    return true;
}

static Row row_at(const Reader *reader, const PrValue *const *values, size_t index)
{
    Row row = {0};
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        PrValue value = values[reader->places[column]][index];
        PrType type = reader->types[column];
        if (type == PR_TEXT) {
            row.texts[column] = value.text;
        } else if (type == PR_REAL) {
            row.numbers[column] = value.real;
        } else {
            row.numbers[column] = value.integer != PR_NULL_INT ? (double)value.integer : NAN;
        }
    }
    return row;
}

static bool is_complete(const Row *row)
{
    const Column needed[] = {LAYER, CLASS, START, END, DURATION, MIDPOINT};
    for (size_t i = 0; i < PR_COUNT(needed); i++) {
        if (!isfinite(row->numbers[needed[i]])) {
            return false;
        }
    }
    return row->numbers[DURATION] >= 0 && row->texts[PROCESS_NAME] != NULL;
}

static uint32_t process_called(Run *run, PrText name)
{
    uint32_t number = run_process(run, name);
    Process *process = &run->processes[number];
    if (process->app == NULL) {
        process->app = pr_intern(pr_text_cut(&name, '#'));
        process->host = pr_intern(pr_text_cut(&name, '#'));
        process->rank = pr_intern(pr_text_cut(&name, '#'));
        process->thread = pr_intern(name);
    }
    return number;
}

static uint32_t period_of(Reader *reader, const Row *row)
{
    double midpoint = (row->numbers[START] + row->numbers[END]) / 2;
    if (reader->ticks_per_second == 0 && midpoint > 0 && row->numbers[MIDPOINT] > 0) {
        reader->ticks_per_second = pow(10, round(log10(row->numbers[MIDPOINT] / midpoint)));
    }
    double rate = reader->ticks_per_second > 0 ? reader->ticks_per_second : USUAL_TICKS_PER_SECOND;
    double period = ceil(row->numbers[MIDPOINT] / (reader->run->context->granularity * rate));
    return run_period(reader->run, period);
}

/* The converter marks the seek that jumps, so the request after it is the random one. */
static Placement placement_of(Reader *reader, const Call *call, bool is_marked)
{
    uint32_t key[] = {call->key.id[BY_PROCESS], call->key.id[BY_FILE]};
    size_t count = pr_dict_count(reader->jump_keys);
    size_t number = pr_dict_add(reader->jump_keys, (PrText){(const char *)key, sizeof key});
    if (number == count) {
        reader->has_jumped = pr_array_append(reader->has_jumped, count, sizeof(bool));
    }
    bool has_jumped = is_marked || (reader->has_jumped[number] && call->kind != CALL_OPEN);
    reader->has_jumped[number] = has_jumped && call->kind > CALL_WRITE;
    return has_jumped ? PLACE_RANDOM : PLACE_CONSECUTIVE;
}

static void add_call(Reader *reader, const Row *row)
{
    Run *run = reader->run;
    Call call = {.count = 1, .start = row->numbers[START], .time = row->numbers[DURATION]};
    if (row->numbers[CLASS] == CLASS_METADATA) {
        call.kind = call_metadata_kind(pr_text_of(row->texts[FUNCTION]));
    } else {
        call.kind = row->numbers[CLASS] == CLASS_READ ? CALL_READ : CALL_WRITE;
        call.bytes = isfinite(row->numbers[SIZE]) ? fmax(row->numbers[SIZE], 0) : 0;
        call.size_bin = own_bin(call.bytes);
    }
    PrText file = pr_text_of(row->texts[FILE_NAME]);
    bool has_file = file.size > 0 && !pr_text_is(file, "UNKNOWN");
    call.key.id[BY_FILE] = has_file ? run_file(run, file) : NO_ID;
    call.key.id[BY_PROCESS] = process_called(run, pr_text_of(row->texts[PROCESS_NAME]));
    call.key.id[BY_PERIOD] = period_of(reader, row);
    call.placement = placement_of(reader, &call, row->numbers[IS_RANDOM] == 1);
    run_add_call(run, &call);
}

/* The first reading only notes the time that the row covers. */
static bool is_repeat(Reader *reader, const Row *row)
{
    double midpoint = row->numbers[MIDPOINT];
    if (!reader->is_rereading) {
        size_t thread = pr_dict_add(reader->threads, pr_text_of(row->texts[PROCESS_NAME]));
        repeats_cover(&reader->repeats, reader->part, (uint32_t)thread,
                      (Interval){midpoint, midpoint});
    }
    if (!repeats_may_include(&reader->repeats, midpoint)) {
        return false;
    }
    uint64_t fingerprint = fingerprint_words(row->numbers, COLUMN_COUNT);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        fingerprint = fingerprint_add(fingerprint, pr_text_of(row->texts[column]));
    }
    return repeats_include(&reader->repeats, reader->part, fingerprint);
}

static bool take_rows(void *context, const char *table, const PrValue *const *values,
                      size_t row_count, PrError *error)
{
    (void)error;
    Reader *reader = context;
    const Context *plugin = reader->run->context;
    for (size_t i = 0; strcmp(table, "rows") == 0 && i < row_count; i++) {
        Row row = row_at(reader, values, i);
        if (!is_complete(&row) && !reader->is_rereading) {
            pr_skip(plugin->source, reader->file, 0, 1, "a call lacks its layer, process or times");
        }
        if (!is_complete(&row) || is_repeat(reader, &row)) {
            continue;
        }
        reader->run->traced_calls++;
        reader->extent.start = fmin(reader->extent.start, row.numbers[START]);
        reader->extent.end = fmax(reader->extent.end, row.numbers[END]);
        if (row.numbers[LAYER] == POSIX_LAYER && row.numbers[CLASS] >= CLASS_READ &&
            row.numbers[CLASS] <= CLASS_METADATA) {
            add_call(reader, &row);
        }
    }
    return true;
}

/* The converter gives each run a folder, and the same names to the parts in it. A name such as
 * rank=3 is that of a partition. */
static bool refuse_several_runs(const Context *context, const PrFile *files,
                                const bool *has_repeats, size_t count, PrError *error)
{
    PrDict *names = pr_dict_create();
    bool ok = true;
    for (size_t i = 0; ok && i < count && !context_merges_jobs(context); i++) {
        size_t known = pr_dict_count(names);
        const char *name = pr_path_name(files[i].name);
        ok = pr_dict_add(names, pr_text_of(name)) == known || has_repeats[i] ||
             strchr(files[i].name, '=') != NULL ||
             pr_fail(error,
                     "%s is of another run than the %s before it; name the folder of one, or set "
                     "job = all to take them as one run",
                     files[i].name, name);
    }
    pr_dict_destroy(names);
    return ok;
}

/* Into a new run, which the reader holds whether or not this succeeds. */
static bool read_parts(Reader *reader, const Context *context, const PrFile *files, size_t count,
                       PrError *error)
{
    reader->run = run_create(context, TRACER_RECORDER);
    reader->run->first_period = 1;
    reader->extent = (Interval){INFINITY, -INFINITY};
    reader->jump_keys = pr_dict_create();
    reader->has_jumped = NULL;
    PrBuffer names = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        pr_append_format(&names, "%s%s", i > 0 ? "," : "", COLUMNS[i].name);
    }
    const char *const options[] = {"columns", names.data, NULL};
    PrReceiver receiver = {.context = reader, .open = find_columns, .rows = take_rows};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        int64_t repeats = reader->repeats.count;
        reader->file = files[i].name;
        reader->part = i;
        ok = pr_read_with(context->source, "parquet", files[i].path, options, &receiver, error);
        reader->has_repeats[i] = reader->repeats.count > repeats;
    }
    free(names.data);
    free(reader->has_jumped);
    pr_dict_destroy(reader->jump_keys);
    return ok;
}

Run *recorder_read(const Context *context, const PrFile *files, size_t count, PrError *error)
{
    Reader reader = {.threads = pr_dict_create(), .repeats = repeats_create()};
    reader.has_repeats = pr_allocate(count, sizeof(bool));
    bool ok = read_parts(&reader, context, files, count, error);
    if (ok && repeats_are_possible(&reader.repeats)) {
        run_destroy(reader.run);
        reader.is_rereading = true;
        repeats_start_comparing(&reader.repeats);
        ok = read_parts(&reader, context, files, count, error);
        repeats_report(&reader.repeats, context->source);
    }
    ok = ok && refuse_several_runs(context, files, reader.has_repeats, count, error);
    free(reader.has_repeats);
    repeats_release(&reader.repeats);
    pr_dict_destroy(reader.threads);
    if (!ok) {
        run_destroy(reader.run);
        return NULL;
    }
    reader.run->runtime = fmax(0, reader.extent.end - reader.extent.start);
    run_end_calls(reader.run);
    return reader.run;
}
