#include "iotrace/dftracer/events.h"

#include "iotrace/dftracer/tokens.h"

/* Anything larger is not a time in microseconds, a size or a count. */
#define LARGEST_NUMBER 1e19

enum { EXACT_DIGITS = 19 };

typedef struct Function {
    PrText name;
    CallKind kind;
    bool has_own_offset; /* pread and its kin */
    bool counts_items;   /* fread and fwrite */
} Function;

static bool read_number(PrText text, double *number)
{
    uint64_t whole = 0;
    bool is_plain = text.size <= EXACT_DIGITS;
    size_t i = 0;
    for (; i + sizeof(Word) <= text.size; i += sizeof(Word)) {
        Word word = word_at(text.data + i);
        is_plain &= other_than_digits(word) == 0;
        whole = whole * WORD_OF_DIGITS + value_of_digits(word);
    }
    for (; i < text.size; i++) {
        unsigned digit = (unsigned char)text.data[i] - (unsigned)'0';
        is_plain &= digit <= 9;
        whole = whole * 10 + digit;
    }
    if (is_plain) {
        *number = (double)whole;
        return true;
    }
    return pr_parse_number(text, number) && fabs(*number) < LARGEST_NUMBER;
}

/* False if the field is absent or no sensible number. */
__attribute__((always_inline)) static inline bool number_of(const Fields *fields, Field field,
                                                            double *number)
{
    PrText text = fields_get(fields, field);
    if (text.size == 0) {
        return false;
    }
    if (fields->is_padded && text.size < sizeof(Word)) {
        size_t bits = text.size * 8;
        Word word = word_at(text.data) << (sizeof(Word) * 8 - bits) | EACH_BYTE('0') >> bits;
        if (other_than_digits(word) == 0) {
            *number = (double)(int64_t)value_of_digits(word);
            return true;
        }
    }
    if (text.size == 2 * sizeof(Word)) { /* microseconds since 1970 */
        Word high = word_at(text.data);
        Word low = word_at(text.data + sizeof(Word));
        if ((other_than_digits(high) | other_than_digits(low)) == 0) {
            *number =
                (double)(int64_t)(value_of_digits(high) * WORD_OF_DIGITS + value_of_digits(low));
            return true;
        }
    }
    return read_number(text, number);
}

__attribute__((always_inline)) static inline double number_or(const Fields *fields, Field field,
                                                              double fallback)
{
    double number = 0;
    return number_of(fields, field, &number) ? number : fallback;
}

static const Function *function_called(Events *events, PrText name)
{
    size_t place = name.size > 0 ? ((size_t)name.data[0] + name.size) % RECENT_FUNCTIONS : 0;
    size_t *recent = &events->recent_functions[place];
    if (events->functions != NULL && same_token(events->functions[*recent].name, name)) {
        return &events->functions[*recent];
    }
    size_t number = pr_dict_find(events->function_names, name);
    if (number == PR_NOT_FOUND) {
        number = pr_dict_add(events->function_names, name);
        events->functions = pr_array_append(events->functions, number, sizeof(Function));
        events->functions[number] = (Function){.name = pr_dict_key(events->function_names, number),
                                               .kind = call_kind_of(name),
                                               .has_own_offset = pr_text_starts(name, "p"),
                                               .counts_items = pr_text_starts(name, "f")};
    }
    *recent = number;
    return &events->functions[number];
}

static inline Reference reference_to(const Fields *fields, Field name, Field hash)
{
    PrText text = fields_get(fields, name);
    return text.size > 0 ? (Reference){text, false} : (Reference){fields_get(fields, hash), true};
}

static void describe_request(const Fields *fields, const Function *function, Event *event)
{
    double result = number_or(fields, FIELD_RESULT, 0) * event->count;
    result = number_or(fields, FIELD_RESULT_SUM, result);
    if (function->counts_items) {
        result *= number_or(fields, FIELD_ITEM_SIZE, 1);
    }
    event->bytes = result > 0 ? result : 0;
    event->size_bin = own_bin(event->count == 1 ? event->bytes : event->bytes / event->count);
    event->offset = OFFSET_CURRENT;
    if (function->has_own_offset || event->count > 1) {
        double offset = number_or(fields, FIELD_OFFSET, OFFSET_UNKNOWN);
        event->offset = offset >= 0 && event->count == 1 ? offset : OFFSET_UNKNOWN;
    }
}

static void describe_io(Events *events, const Fields *fields, Event *event)
{
    const Function *function = function_called(events, event->name);
    event->kind = function->kind == CALL_NOT_IO ? EVENT_CLOCK : EVENT_IO;
    event->call = function->kind;
    event->file = reference_to(fields, FIELD_FILE_NAME, FIELD_FILE_HASH);
    event->bytes = 0;
    event->size_bin = 0;
    event->offset = OFFSET_UNKNOWN;
    if (function->kind <= CALL_WRITE) {
        describe_request(fields, function, event);
    } else if (function->kind == CALL_SEEK && event->layer == LAYER_POSIX) {
        /* lseek returns the new offset, but fseek does not. */
        double offset = number_or(fields, FIELD_RESULT, OFFSET_UNKNOWN);
        event->offset = offset >= 0 ? offset : OFFSET_UNKNOWN;
    }
}

/* An aggregate stands for several calls, and gives either a sum or the value they share. */
static bool take_aggregate(const Fields *fields, Event *event)
{
    if (!number_of(fields, FIELD_CALL_COUNT, &event->count) || event->count < 1) {
        return false;
    }
    double each = 0;
    if (number_of(fields, FIELD_DURATION_SUM, &event->duration)) {
        return true;
    }
    if (number_of(fields, FIELD_EACH_DURATION, &each)) {
        event->duration = each * event->count;
        return true;
    }
    return number_of(fields, FIELD_DURATION, &event->duration);
}

static void describe_call(Events *events, const Fields *fields, bool is_aggregate, Event *event)
{
    event->count = 1;
    event->name = fields_get(fields, FIELD_NAME);
    bool has_duration = is_aggregate ? take_aggregate(fields, event)
                                     : number_of(fields, FIELD_DURATION, &event->duration);
    if (!has_duration || event->duration < 0 || event->name.data == NULL ||
        !number_of(fields, FIELD_START, &event->start)) {
        event->kind = EVENT_BROKEN;
        return;
    }
    event->category = fields_get(fields, FIELD_CATEGORY);
    event->pid = fields_get(fields, FIELD_PID);
    event->tid = fields_get(fields, FIELD_TID);
    event->host = reference_to(fields, FIELD_HOST_NAME, FIELD_HOST_HASH);
    bool is_posix = pr_text_is(event->category, "POSIX");
    if (is_posix || pr_text_is(event->category, "STDIO")) {
        event->layer = is_posix ? LAYER_POSIX : LAYER_STDIO;
        describe_io(events, fields, event);
    } else {
        event->kind = pr_text_is(event->category, "dftracer") ? EVENT_CLOCK : EVENT_SPAN;
    }
}

static bool describe_binding(Events *events, const Fields *fields, Event *event)
{
    PrText kind = fields_get(fields, FIELD_NAME);
    event->kind = pr_text_is(kind, "FH") ? EVENT_FILE_BINDING : EVENT_HOST_BINDING;
    event->name = fields_get(fields, FIELD_BOUND_NAME);
    event->category = fields_get(fields, FIELD_BOUND_HASH);
    if (pr_text_is(kind, "CM") && pr_text_is(event->name, "time_metric")) {
        event->kind = EVENT_TIME_UNIT;
        events->has_time_unit = true;
        return true;
    }
    return (pr_text_is(kind, "FH") || pr_text_is(kind, "HH")) && event->name.data != NULL &&
           event->category.size > 0;
}

/* False for a line that holds nothing of interest. A phase is a letter or its number. */
static bool describe(Events *events, const Fields *fields, Event *event)
{
    PrText phase = fields_get(fields, FIELD_PHASE);
    switch (phase.size == 1 ? phase.data[0] : '\0') {
    case 'X':
    case '1':
        describe_call(events, fields, false, event);
        return true;
    case 'C':
    case '2':
        describe_call(events, fields, true, event);
        return fields_get(fields, FIELD_CALL_COUNT).data != NULL;
    case 'A':
    case '3':
        describe_call(events, fields, true, event);
        return true;
    case 'M':
    case '4':
        return describe_binding(events, fields, event);
    default:
        event->kind = EVENT_UNKNOWN_PHASE;
        return true;
    }
}

/* Takes a line that the scanner would not. False if it holds nothing of interest. */
static bool describe_odd_line(Events *events, PrText line, Event *event)
{
    line = pr_text_trim(line);
    line = pr_text_trim(pr_text_after(line, pr_text_starts(line, "[")));
    line.size -= pr_text_ends(line, "]");
    line = pr_text_trim(line);
    if (line.size == 0 || line_is_comment(line)) {
        return false;
    }
    Fields fields = {0};
    PrJson *tree = fields_parse(line, &fields);
    if (tree == NULL) {
        event->kind = EVENT_BROKEN;
        return true;
    }
    events->trees = pr_array_reserve(events->trees, &events->tree_capacity, events->tree_count + 1,
                                     sizeof(PrJson *));
    events->trees[events->tree_count++] = tree;
    return describe(events, &fields, event);
}

static void release_trees(Events *events)
{
    while (events->tree_count > 0) {
        pr_json_release(events->trees[--events->tree_count]);
    }
}

void events_parse(Events *events, PrText text, size_t most)
{
    release_trees(events);
    events->count = 0;
    events->has_time_unit = false;
    if (events->function_names == NULL) {
        events->function_names = pr_dict_create();
        events->shapes = shapes_create();
    }
    Fields fields = {.is_padded = true};
    for (uint32_t line = 0; text.size > 0 && events->count < most; line++) {
        if (events->count == events->capacity) {
            events->items = pr_array_reserve(events->items, &events->capacity, events->count + 1,
                                             sizeof(Event));
        }
        Event *event = &events->items[events->count];
        event->line = line;
        const char *next = shapes_scan(events->shapes, text.data, &fields);
        if (next != NULL) {
            text = pr_text_after(text, (size_t)(next - text.data));
            events->count += describe(events, &fields, event);
        } else {
            events->count += describe_odd_line(events, pr_text_cut(&text, '\n'), event);
        }
    }
}

double event_time_unit(const Event *event)
{
    static const struct {
        const char *names;
        double microseconds;
    } UNITS[] = {{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"sec s", 1e6}};
    for (size_t i = 0; i < PR_COUNT(UNITS); i++) {
        if (pr_word_is_among(event->category, UNITS[i].names)) {
            return UNITS[i].microseconds;
        }
    }
    return NAN;
}

bool events_convert_times(Events *events, double *unit, const Event **fault)
{
    for (size_t i = 0; (*unit != 1 || events->has_time_unit) && i < events->count; i++) {
        Event *event = &events->items[i];
        if (event_is_timed(event)) {
            event->start = in_microseconds(event->start, *unit);
            event->duration = in_microseconds(event->duration, *unit);
        } else if (event->kind == EVENT_TIME_UNIT) {
            *unit = event_time_unit(event);
            *fault = event;
            if (isnan(*unit)) {
                return false;
            }
        }
    }
    return true;
}

void events_release(Events *events)
{
    release_trees(events);
    pr_dict_destroy(events->function_names);
    free(events->shapes);
    free(events->functions);
    free(events->trees);
    free(events->items);
}
