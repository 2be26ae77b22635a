/* A list of texts, a list of GPUs' ids, then a path and a body for each log. Numbers take seven
 * bits a byte, and texts and ids are given as their numbers in the lists. One function both writes
 * and reads a body. */
#include "log_outline.h"

enum { BITS_PER_BYTE = 7, MORE_BYTES = 1 << BITS_PER_BYTE, NUMBER_BITS = 64 };

typedef struct Codec {
    PrBuffer *output; /* NULL when reading */
    PrDict *texts;
    PrDict *ids; /* each as code_id writes it */
    PrText input;
    const Outlines *outlines;
    PrArena *arena;
    bool is_broken;
} Codec;

static void write_number(PrBuffer *output, uint64_t number)
{
    char bytes[NUMBER_BITS / BITS_PER_BYTE + 1];
    size_t size = 0;
    for (; number >= MORE_BYTES; number >>= BITS_PER_BYTE) {
        bytes[size++] = (char)(number | MORE_BYTES);
    }
    bytes[size++] = (char)number;
    pr_append(output, (PrText){bytes, size});
}

static uint64_t read_number(Codec *codec)
{
    uint64_t number = 0;
    for (int shift = 0; shift < NUMBER_BITS && codec->input.size > 0; shift += BITS_PER_BYTE) {
        uint8_t byte = (uint8_t)codec->input.data[0];
        codec->input = pr_text_after(codec->input, 1);
        number |= (uint64_t)(byte % MORE_BYTES) << shift;
        if (byte < MORE_BYTES) {
            return number;
        }
    }
    codec->is_broken = true;
    return 0;
}

static void write_bytes(PrBuffer *output, PrText bytes)
{
    write_number(output, bytes.size);
    pr_append(output, bytes);
}

/* Writes `value`, or reads one. Returns it either way. */
static int64_t code(Codec *codec, int64_t value)
{
    if (codec->output == NULL) {
        return (int64_t)read_number(codec);
    }
    write_number(codec->output, (uint64_t)value);
    return value;
}

static size_t code_up_to(Codec *codec, size_t value, size_t most)
{
    size_t coded = (size_t)code(codec, (int64_t)value);
    codec->is_broken |= coded > most;
    return coded <= most ? coded : 0;
}

/* Each item takes at least a byte. */
static size_t code_count(Codec *codec, size_t count)
{
    return code_up_to(codec, count, codec->output != NULL ? SIZE_MAX : codec->input.size);
}

static PrText read_bytes(Codec *codec)
{
    size_t size = code_count(codec, 0);
    codec->is_broken |= size > codec->input.size;
    PrText bytes = {codec->input.data, codec->is_broken ? 0 : size};
    codec->input = pr_text_after(codec->input, bytes.size);
    return bytes;
}

static const char *code_text(Codec *codec, const char *text)
{
    if (codec->output != NULL) {
        write_number(codec->output,
                     text != NULL ? pr_dict_add(codec->texts, pr_text_of(text)) + 1 : 0);
        return text;
    }
    size_t number = code_up_to(codec, 0, codec->outlines->text_count);
    return number > 0 ? codec->outlines->texts[number - 1] : NULL;
}

/* As its distance from `near`, which is short. */
static PrTime code_time(Codec *codec, PrTime time, PrTime near)
{
    return (PrTime)((uint64_t)code(codec, (int64_t)((uint64_t)time - (uint64_t)near)) +
                    (uint64_t)near);
}

static void code_span(Codec *codec, Span *span, Span near)
{
    span->first = code_time(codec, span->first, near.first);
    span->last = code_time(codec, span->last, near.last);
}

static void code_fields(Codec *codec, FieldSet *fields)
{
    for (size_t start = 0; start < FIELD_COUNT; start += NUMBER_BITS) {
        size_t count = FIELD_COUNT - start < NUMBER_BITS ? FIELD_COUNT - start : NUMBER_BITS;
        uint64_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint64_t)fields->has[start + i] << i;
        }
        bits = (uint64_t)code(codec, (int64_t)bits);
        for (size_t i = 0; i < count; i++) {
            fields->has[start + i] = (bits >> i & 1) != 0;
        }
    }
}

static void code_id(Codec *codec, GpuId *id)
{
    id->field = (Field)code_up_to(codec, id->field, NO_FIELD);
    id->is_partitioned = code(codec, id->is_partitioned) != 0;
    id->id = code_text(codec, id->id);
    id->node = code_text(codec, id->node);
    id->index = code_text(codec, id->index);
    id->model = code_text(codec, id->model);
    codec->is_broken |= id->id == NULL;
}

static void code_listed_id(Codec *codec, GpuId *id)
{
    if (codec->output == NULL) {
        size_t number = code_up_to(codec, 0, codec->outlines->id_count);
        codec->is_broken |= number == 0;
        *id = number > 0 ? codec->outlines->ids[number - 1] : (GpuId){0};
        return;
    }
    size_t start = codec->output->size;
    code_id(codec, id);
    size_t number = pr_dict_add(codec->ids, pr_text_after(pr_buffer_text(codec->output), start));
    codec->output->size = start;
    write_number(codec->output, number + 1);
}

static void code_member(Codec *codec, Member *member, Span near)
{
    code_listed_id(codec, &member->id);
    code_span(codec, &member->span, near);
    ErrorCount *errors = &member->memory_errors;
    if (code(codec, !isnan(errors->count)) == 0) {
        *errors = (ErrorCount){NAN, PR_NULL_INT};
        return;
    }
    PrValue bits = pr_int(code(codec, pr_real(errors->count).integer));
    *errors = (ErrorCount){bits.real, code_time(codec, errors->time, near.last)};
}

static void code_remark(Codec *codec, Remark *remark)
{
    remark->severity = (PrSeverity)code_up_to(codec, remark->severity, PR_CRITICAL);
    remark->line = code(codec, remark->line);
    remark->skipped_rows = (int64_t)code_up_to(codec, (size_t)remark->skipped_rows, UINT32_MAX);
    remark->message = code_text(codec, remark->message);
    codec->is_broken |= remark->message == NULL;
}

/* `items`, or when reading, room for them. */
static void *array(Codec *codec, void *items, size_t count, size_t size)
{
    return codec->output != NULL ? items : pr_arena_allocate(codec->arena, count, size);
}

static void code_lists(Codec *codec, Log *log)
{
    log->first_gpu_count = code_count(codec, log->first_gpu_count);
    log->first_gpus = array(codec, log->first_gpus, log->first_gpu_count, sizeof(GpuId));
    for (size_t i = 0; i < log->first_gpu_count; i++) {
        code_listed_id(codec, &log->first_gpus[i]);
    }
    log->member_count = code_count(codec, log->member_count);
    log->members = array(codec, log->members, log->member_count, sizeof(Member *));
    for (size_t i = 0; i < log->member_count; i++) {
        log->members[i] = array(codec, log->members[i], 1, sizeof(Member));
        code_member(codec, log->members[i], log->span);
    }
    log->remark_count = code_up_to(codec, log->remark_count, MOST_KEPT_REMARKS);
    log->remarks = array(codec, log->remarks, log->remark_count, sizeof(Remark));
    for (size_t i = 0; i < log->remark_count; i++) {
        code_remark(codec, &log->remarks[i]);
    }
}

/* False if, when reading, the stamp is another than the log's. */
static bool code_log(Codec *codec, Log *log)
{
    if ((uint64_t)code(codec, (int64_t)log->stamp) != log->stamp) {
        return false;
    }
    log->clock = CLOCK_STAMP;
    log->rows = (int64_t)code_up_to(codec, (size_t)log->rows, UINT32_MAX);
    log->interval = (PrTime)code_up_to(codec, (size_t)log->interval, INT64_MAX);
    code_span(codec, &log->span, (Span){0});
    code_span(codec, &log->surveyed, (Span){log->span.first, log->span.first});
    code_fields(codec, &log->fields);
    code_lists(codec, log);
    return !codec->is_broken;
}

void outlines_write(PrBuffer *bytes, const Log *const *logs, size_t count)
{
    PrBuffer entries = {0};
    PrBuffer body = {0};
    Codec codec = {.output = &body, .texts = pr_dict_create(), .ids = pr_dict_create()};
    for (size_t i = 0; i < count; i++) {
        Log log = *logs[i];
        body.size = 0;
        code_log(&codec, &log);
        write_bytes(&entries, pr_text_of(log.file.path));
        write_bytes(&entries, pr_buffer_text(&body));
    }
    write_number(bytes, pr_dict_count(codec.texts));
    for (size_t i = 0; i < pr_dict_count(codec.texts); i++) {
        write_bytes(bytes, pr_dict_key(codec.texts, i));
    }
    write_number(bytes, pr_dict_count(codec.ids));
    for (size_t i = 0; i < pr_dict_count(codec.ids); i++) {
        pr_append(bytes, pr_dict_key(codec.ids, i));
    }
    pr_append(bytes, pr_buffer_text(&entries));
    pr_dict_destroy(codec.ids);
    pr_dict_destroy(codec.texts);
    free(entries.data);
    free(body.data);
}

void outlines_open(Outlines *outlines, PrText bytes)
{
    Codec codec = {.input = bytes, .outlines = outlines};
    outlines->text_count = code_count(&codec, 0);
    outlines->texts = pr_allocate(outlines->text_count + 1, sizeof(const char *));
    for (size_t i = 0; i < outlines->text_count; i++) {
        outlines->texts[i] = pr_intern(read_bytes(&codec));
    }
    outlines->id_count = code_count(&codec, 0);
    outlines->ids = pr_allocate(outlines->id_count + 1, sizeof(GpuId));
    for (size_t i = 0; i < outlines->id_count; i++) {
        code_id(&codec, &outlines->ids[i]);
    }
    outlines->paths = pr_dict_create();
    while (codec.input.size > 0 && !codec.is_broken) {
        size_t known = pr_dict_count(outlines->paths);
        size_t number = pr_dict_add(outlines->paths, read_bytes(&codec));
        if (number == known) {
            outlines->bodies = pr_array_append(outlines->bodies, known, sizeof(PrText));
        }
        outlines->bodies[number] = read_bytes(&codec);
    }
}

bool outlines_find(const Outlines *outlines, Log *log, PrArena *arena)
{
    size_t number = outlines->paths != NULL
                        ? pr_dict_find(outlines->paths, pr_text_of(log->file.path))
                        : PR_NOT_FOUND;
    if (number == PR_NOT_FOUND) {
        return false;
    }
    Codec codec = {.input = outlines->bodies[number], .outlines = outlines, .arena = arena};
    return code_log(&codec, log);
}

void outlines_release(Outlines *outlines)
{
    free(outlines->texts);
    free(outlines->ids);
    free(outlines->bodies);
    pr_dict_destroy(outlines->paths);
}
