#include "lib/warehouse/query/spec.h"

#include "lib/warehouse/document.h"
#include "lib/warehouse/query/statement.h"

#include <stdlib.h>

static const unsigned char RUNS_SQL[] = {
#include "plugins/lib/warehouse/queries/runs.sql.inc"
};
static const unsigned char SERVING_SQL[] = {
#include "plugins/lib/warehouse/queries/serving.sql.inc"
};
static const unsigned char TRAINING_SQL[] = {
#include "plugins/lib/warehouse/queries/training.sql.inc"
};
static const unsigned char TELEMETRY_SQL[] = {
#include "plugins/lib/warehouse/queries/telemetry.sql.inc"
};

static const struct {
    const char *name;
    const unsigned char *sql;
} BUNDLED[] = {{"runs", RUNS_SQL},
               {"serving", SERVING_SQL},
               {"training", TRAINING_SQL},
               {"telemetry", TELEMETRY_SQL}};

static const char *const TYPE_NAMES[] = {[PR_REAL] = "number",
                                         [PR_INT] = "int",
                                         [PR_TIME] = "time",
                                         [PR_BOOL] = "flag",
                                         [PR_TEXT] = "text"};

void spec_add_parameter(QuerySpec *spec, EngineParameter parameter)
{
    spec->parameters = pr_array_append(spec->parameters, spec->parameter_count, sizeof parameter);
    spec->parameters[spec->parameter_count++] = parameter;
}

void spec_release(QuerySpec *spec)
{
    free(spec->parameters);
    free(spec->runs.items);
    *spec = (QuerySpec){0};
}

static bool parse_value(Context *context, PrText text, EngineParameter *parameter)
{
    PrValue *value = &parameter->value;
    bool flag = false;
    switch (parameter->type) {
    case PR_REAL:
        return pr_parse_number(text, &value->real);
    case PR_INT:
        return pr_parse_integer(text, &value->integer);
    case PR_TIME:
        return pr_parse_time(text, NULL, pr_zone(context->source), &value->integer);
    case PR_BOOL:
        if (!pr_parse_flag(text, &flag)) {
            return false;
        }
        value->integer = flag;
        return true;
    default:
        value->text = pr_keep(context->source, text);
        return true;
    }
}

/* NAME=TEXT or NAME:TYPE=VALUE. NAME:TYPE alone is null. */
static bool add_written(Context *context, const char *written, QuerySpec *spec)
{
    PrText value = pr_text_of(written);
    PrText type = pr_text_cut(&value, '=');
    EngineParameter parameter = {pr_keep(context->source, pr_text_trim(pr_text_cut(&type, ':'))),
                                 .type = PR_REAL};
    bool has_value = strchr(written, '=') != NULL;
    type = type.size > 0 || !has_value ? pr_text_trim(type) : pr_text_of("text");
    while (parameter.type < PR_TEXT && !pr_text_is(type, TYPE_NAMES[parameter.type])) {
        parameter.type++;
    }
    if (parameter.name[0] == '\0' || !pr_text_is(type, TYPE_NAMES[parameter.type])) {
        return pr_fail(context->error,
                       "param '%s': write NAME=TEXT, or NAME:TYPE=VALUE with the type int, number, "
                       "time or flag",
                       written);
    }
    parameter.value = pr_null(parameter.type);
    if (has_value && !parse_value(context, pr_text_trim(value), &parameter)) {
        return pr_fail(context->error, "param '%s': the value is no %s", written,
                       TYPE_NAMES[parameter.type]);
    }
    for (size_t i = 0; i < spec->parameter_count; i++) {
        if (same(spec->parameters[i].name, parameter.name)) {
            return pr_fail(context->error, "param %s is given twice", parameter.name);
        }
    }
    spec_add_parameter(spec, parameter);
    return true;
}

const char *parameter_text(Context *context, EngineParameter parameter)
{
    const char *head =
        pr_keep_format(context->source, "%s:%s", parameter.name, TYPE_NAMES[parameter.type]);
    if (pr_is_null(parameter.type, parameter.value)) {
        return head;
    }
    switch (parameter.type) {
    case PR_TEXT:
        return pr_keep_format(context->source, "%s=%s", parameter.name, parameter.value.text);
    case PR_REAL:
        return pr_keep_format(context->source, "%s=%s", head,
                              keep_number(context, parameter.value.real));
    case PR_TIME:
        return pr_keep_format(context->source, "%s=%s", head,
                              keep_time(context, parameter.value.integer, NULL));
    default:
        return pr_keep_format(context->source, "%s=%lld", head, (long long)parameter.value.integer);
    }
}

static const char *choose_sql(Context *context, const char *given)
{
    const char *written = option(context, "sql");
    const char *file = option(context, "sql_file");
    const char *name = option(context, "query");
    if ((given != NULL) + (written != NULL) + (file != NULL) + (name != NULL) > 1) {
        pr_fail(context->error, "give only one of sql, sql_file and query");
        return NULL;
    }
    if (file != NULL) {
        return small_file_read(context, file);
    }
    for (size_t i = 0; i < PR_COUNT(BUNDLED); i++) {
        if (same(BUNDLED[i].name, name)) {
            return (const char *)BUNDLED[i].sql;
        }
    }
    given = given != NULL ? given : written;
    return given != NULL ? given : (const char *)RUNS_SQL;
}

bool spec_from_options(Context *context, const char *sql, QuerySpec *spec)
{
    *spec = (QuerySpec){.sql = choose_sql(context, sql)};
    size_t count = 0;
    const char *const *items = pr_option_list(context->source, "runs", &count);
    for (size_t i = 0; i < count; i++) {
        names_add(&spec->runs, items[i]);
    }
    items = pr_option_list(context->source, "param", &count);
    bool ok = spec->sql != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_written(context, items[i], spec);
    }
    Names used = {0};
    statement_parameters(context, spec->sql, &used);
    for (size_t i = 0; ok && i < spec->parameter_count; i++) {
        const char *name = spec->parameters[i].name;
        ok = names_have(used, name) ||
             pr_fail(context->error, "param %s is given, but the SQL has no $%s", name, name);
    }
    free(used.items);
    return ok;
}

/* Consumes `items`. */
static void put_sorted(PrJsonWriter *json, const char *key, Names items)
{
    names_sort(items);
    pr_json_open(json, key, '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < items.count; i++) {
        pr_json_put_text(json, NULL, items.items[i]);
    }
    pr_json_close(json, ']');
    free(items.items);
}

const char *spec_record(Context *context, const QuerySpec *spec)
{
    Names parameters = {0};
    Names runs = {0};
    for (size_t i = 0; i < spec->parameter_count; i++) {
        names_add(&parameters, parameter_text(context, spec->parameters[i]));
    }
    for (size_t i = 0; i < spec->runs.count; i++) {
        names_add(&runs, spec->runs.items[i]);
    }
    PrJsonWriter json = document_begin();
    pr_json_put_text(&json, "sql", spec->sql);
    put_sorted(&json, "parameters", parameters);
    put_sorted(&json, "runs", runs);
    return document_end(context, &json);
}

const char *spec_key(Context *context, const char *digest)
{
    return pr_keep_format(context->source, QUERIES_FOLDER "%s.json",
                          digest + strlen(DIGEST_PREFIX));
}

static bool read_record(Context *context, const char *text, const char *place, QuerySpec *spec)
{
    PrJson *root = document_parse(context, text, place);
    bool ok = root != NULL;
    spec->sql = pr_keep(context->source, pr_text_of(pr_json_text(root, "sql")));
    for (const PrJson *item = pr_json_first(root, "parameters"); ok && item != NULL;
         item = item->next) {
        ok = add_written(context, pr_keep(context->source, pr_text_of(item->text)), spec);
    }
    for (const PrJson *item = pr_json_first(root, "runs"); item != NULL; item = item->next) {
        names_add(&spec->runs, pr_keep(context->source, pr_text_of(item->text)));
    }
    pr_json_release(root);
    return ok;
}

bool spec_load(const Warehouse *warehouse, const char *digest, QuerySpec *spec)
{
    Context *context = warehouse->context;
    *spec = (QuerySpec){0};
    if (!is_digest(digest)) {
        return pr_fail(context->error, "'%.80s' is no query digest", digest);
    }
    const char *key = spec_key(context, digest);
    const char *place = store_place(warehouse->store, key);
    const char *text = NULL;
    if (!store_get_text(warehouse->store, key, &text)) {
        return false;
    }
    if (text == NULL) {
        return pr_fail(context->error, "the query record %s is missing", place);
    }
    return (same(digest_text(context, text), digest) ||
            pr_fail(context->error, "the query record %s no longer has the digest in its name",
                    place)) &&
           read_record(context, text, place, spec);
}
