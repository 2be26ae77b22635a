#include "lib/warehouse/curate/mapping.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 32 };

/* About three years. */
static const double MAX_OFFSET_SECONDS = 1e8;

typedef struct Translator {
    Context *context;
    const Node *columns; /* the first */
    const RecordFile *file;
    const char *sources[MAX_COLUMNS]; /* the file's name for each; NULL for a constant */
    PrBuffer texts[MAX_COLUMNS];
    size_t count;
    const PrZone *zone;
    const PrZone *other_zone; /* any but UTC, if no zone was given; else NULL */
    PrTime started_at;
    PrTime clock; /* for rows without a time, each of which starts when the last has ended */
    Field fields[MAX_FIELDS + MAX_COLUMNS + 1];
    PrBuffer time;
} Translator;

static bool refuse(const Staging *staging, const Node *node, const char *why)
{
    const char *line = node->line > 0 ? pr_intern_format(":%lld", (long long)node->line) : "";
    return pr_fail(staging->context->error, "%s%s: mappings: %s", staging->metadata.files[0], line,
                   why);
}

static bool check_keys(const Staging *staging, const Node *node, const char *known)
{
    for (const Node *member = node->child; member != NULL; member = member->next) {
        if (!words_have(known, member->key)) {
            return refuse(staging, member, pr_intern_format("the keys here are %s", known));
        }
    }
    return true;
}

static bool check_column(const Staging *staging, const Node *column)
{
    const char *unit = node_text(column, "unit");
    if (!check_keys(staging, column, "from, unit, format, value")) {
        return false;
    }
    if (column->text == NULL &&
        (node_text(column, "from") == NULL) == (node_text(column, "value") == NULL)) {
        return refuse(staging, column, "a column is a name, or has one of `from` and `value`");
    }
    bool takes_unit = same(column->key, "time") || pr_text_ends(pr_text_of(column->key), "_ms");
    if (unit != NULL && (!takes_unit || isnan(pr_unit_seconds(pr_text_of(unit))))) {
        return refuse(staging, column,
                      "a unit is one such as s or us, for time or a column in _ms");
    }
    return unit == NULL || !same(column->key, "time") || staging->started_at != PR_NULL_INT ||
           refuse(staging, column, "a time with a unit counts from started_at, which is not given");
}

static bool check_mapping(const Staging *staging, const Node *mapping)
{
    const Node *columns = node_at(mapping, "columns");
    if (node_text(mapping, "path") == NULL ||
        !words_have("requests, steps, scheduler_events", node_text(mapping, "kind")) ||
        (columns != NULL && columns->kind != NODE_MAPPING)) {
        return refuse(staging, mapping,
                      "each has a path, a kind (requests, steps or scheduler_events), and perhaps "
                      "a mapping of columns");
    }
    bool ok = check_keys(staging, mapping, "path, kind, columns, pattern, timezone");
    size_t count = 0;
    for (const Node *column = node_first(mapping, "columns"); ok && column != NULL;
         column = column->next) {
        ok = ++count <= MAX_COLUMNS ? check_column(staging, column)
                                    : refuse(staging, column, "more than the limit of 32 columns");
    }
    for (size_t i = 0; ok && i < staging->manifest->count; i++) {
        if (mapping_covers(mapping, node_text(mapping, "kind"), staging->manifest->files[i].path)) {
            return true;
        }
    }
    if (ok) {
        pr_note(staging->context->source, PR_WARNING, staging->metadata.files[0], mapping->line,
                "mappings: no file matches %s", node_text(mapping, "path"));
    }
    return ok;
}

bool mappings_check(const Staging *staging, const Node **first)
{
    const Node *list = node_at(staging->metadata.documents[0], "mappings");
    *first = node_first(list, "");
    bool ok = list == NULL || list->kind == NODE_LIST || refuse(staging, list, "it must be a list");
    for (const Node *mapping = *first; ok && mapping != NULL; mapping = mapping->next) {
        ok = check_mapping(staging, mapping);
    }
    return ok;
}

bool mapping_covers(const Node *mapping, const char *kind, const char *path)
{
    return same(node_text(mapping, "kind"), kind) &&
           fnmatch(node_text(mapping, "path"), path, 0) == 0;
}

static bool read_time(const Translator *translator, const Node *column, PrText text, PrTime *time)
{
    double scale = pr_unit_seconds(pr_text_of(node_text(column, "unit")));
    double number = 0;
    if (isnan(scale)) {
        return pr_parse_time(text, node_text(column, "format"), translator->zone, time);
    }
    if (!pr_parse_number(text, &number) || !(fabs(number * scale) < MAX_OFFSET_SECONDS)) {
        return false;
    }
    return !__builtin_add_overflow(translator->started_at, llround(number * scale * PR_SECOND),
                                   time);
}

/* Other programs' logs are mostly in local time, and nothing in the file says which that is. */
static bool check_offset(const Translator *translator, const Node *column, const Record *record,
                         PrText text)
{
    const char *format = node_text(column, "format");
    PrTime in_utc = 0;
    PrTime elsewhere = 0;
    return translator->other_zone == NULL || !pr_parse_time(text, format, NULL, &in_utc) ||
           !pr_parse_time(text, format, translator->other_zone, &elsewhere) ||
           in_utc == elsewhere ||
           pr_fail(translator->context->error,
                   "%s:%lld: the time '%.*s' has no offset; name the machine's zone in the run's "
                   "metadata, as in `timezone: Europe/Berlin` or `timezone: UTC`",
                   translator->file->path, (long long)record->line, (int)text.size, text.data);
}

/* Gives the time its offset. What is no time goes on as it is, to be refused as such. */
static bool convert_time(Translator *translator, Record *mapped)
{
    const Node *column = translator->columns;
    while (column != NULL && !same(column->key, "time")) {
        column = column->next;
    }
    for (Field *field = translator->fields; field < translator->fields + mapped->count; field++) {
        PrTime time = 0;
        if (same(field->name, "time") && read_time(translator, column, field->text, &time)) {
            if (!check_offset(translator, column, mapped, field->text)) {
                return false;
            }
            translator->time.size = 0;
            pr_append_time(&translator->time, time, NULL, NULL);
            field->text = pr_buffer_text(&translator->time);
            break;
        }
    }
    return true;
}

/* What cannot be converted goes on as it is, to be refused under the column's name. */
static PrText convert(Translator *translator, size_t index, const Node *column,
                      const Record *record)
{
    if (translator->sources[index] == NULL) {
        return pr_text_of(node_text(column, "value"));
    }
    PrText text = record_text(record, translator->sources[index]);
    PrBuffer *converted = &translator->texts[index];
    double scale = pr_unit_seconds(pr_text_of(node_text(column, "unit")));
    double number = 0;
    converted->size = 0;
    if (!same(column->key, "time") && !isnan(scale) && record_number(record, text, &number)) {
        pr_append_number(converted, number * (scale * ((double)PR_SECOND / PR_MILLISECOND)));
    }
    return converted->size > 0 ? pr_buffer_text(converted) : text;
}

static bool is_mapped(const Translator *translator, const char *name)
{
    size_t index = 0;
    for (const Node *column = translator->columns; column != NULL; column = column->next) {
        if (same(column->key, name) || same(translator->sources[index++], name)) {
            return true;
        }
    }
    return false;
}

static void add_running_time(Translator *translator, Record *mapped)
{
    double ms = 0;
    translator->time.size = 0;
    pr_append_time(&translator->time, translator->clock, NULL, NULL);
    translator->fields[mapped->count++] = (Field){"time", pr_buffer_text(&translator->time)};
    if (record_number(mapped, record_text(mapped, "step_time_ms"), &ms) && ms > 0 &&
        ms < MAX_OFFSET_SECONDS && translator->clock < INT64_MAX - llround(ms * PR_MILLISECOND)) {
        translator->clock += llround(ms * PR_MILLISECOND);
    }
}

static bool translate(void *argument, const Record *record, const char **fault)
{
    Translator *translator = argument;
    Record mapped = {translator->fields, 0, record->line, record->has_decimal_commas};
    size_t index = 0;
    for (const Node *column = translator->columns; column != NULL; column = column->next) {
        PrText text = convert(translator, index++, column, record);
        if (text.size > 0) {
            translator->fields[mapped.count++] = (Field){column->key, text};
        }
    }
    for (size_t i = 0; i < record->count; i++) {
        if (!is_mapped(translator, record->fields[i].name)) {
            translator->fields[mapped.count++] = record->fields[i];
        }
    }
    if (!convert_time(translator, &mapped)) {
        return false;
    }
    if (translator->clock != PR_NULL_INT && record_text(&mapped, "time").size == 0 &&
        !is_mapped(translator, "time")) {
        add_running_time(translator, &mapped);
    }
    return translator->file->take(translator->file->reader, &mapped, fault);
}

bool mapping_read(const Staging *staging, const Node *mapping, const RecordFile *file)
{
    Context *context = staging->context;
    Translator translator = {context, node_first(mapping, "columns"), file,
                             .started_at = staging->started_at};
    translator.clock =
        same(node_text(mapping, "kind"), "steps") ? staging->started_at : PR_NULL_INT;
    Names required = {0};
    for (const Node *column = translator.columns; column != NULL; column = column->next) {
        const char *from = column->text != NULL ? column->text : node_text(column, "from");
        translator.sources[translator.count++] =
            from != NULL ? column_name(pr_text_of(from)) : NULL;
        if (from != NULL) {
            names_add(&required, column_name(pr_text_of(from)));
        }
    }
    const char *expression = node_text(mapping, "pattern");
    const char *zone = node_text(mapping, "timezone");
    zone = zone != NULL ? zone : staging->metadata.zone_name;
    PrPattern *pattern = expression != NULL
                             ? pr_pattern_compile(expression, PR_PATTERN_CHARACTERS, context->error)
                             : NULL;
    bool ok = ((expression == NULL || pattern != NULL) &&
               (zone != NULL ? find_fixed_zone(zone, &translator.zone, context->error)
                             : pr_find_zone("+01:00", &translator.other_zone, context->error))) ||
              refuse(staging, mapping, context->error->message);
    RecordFile original = {file->path,  file->is_json, pattern, names_join(context, required),
                           &translator, translate};
    ok = ok && records_read(context, &original);
    for (size_t i = 0; i < translator.count; i++) {
        free(translator.texts[i].data);
    }
    free(translator.time.data);
    free(required.items);
    pr_pattern_destroy(pattern);
    return ok;
}
