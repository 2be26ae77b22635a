#include "table/schema.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/suggest.h"

size_t schema_add(Schema *schema, const PrColumn *column)
{
    PrColumn copy = *column;
    copy.name = intern_string(column->name);
    copy.label = intern_string(column->label);
    copy.unit =
        column->unit != NULL && column->unit[0] != '\0' ? intern_string(column->unit) : NULL;
    schema->columns = mem_append(schema->columns, schema->count, sizeof copy);
    schema->columns[schema->count] = copy;
    return schema->count++;
}

void schema_add_all(Schema *schema, const Schema *from)
{
    for (size_t i = 0; i < from->count; i++) {
        schema_add(schema, &from->columns[i]);
    }
}

void schema_release(Schema *schema)
{
    free(schema->columns);
    *schema = (Schema){0};
}

size_t schema_find(const Schema *schema, const char *name)
{
    for (size_t i = 0; i < schema->count; i++) {
        if (strcmp(schema->columns[i].name, name) == 0) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

bool schema_require(const Schema *schema, const char *name, size_t *index, PrError *error)
{
    *index = schema_find(schema, name);
    if (*index != PR_NOT_FOUND) {
        return true;
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < schema->count; i++) {
        suggest_offer(&suggestion, schema->columns[i].name);
    }
    error_set(error, "unknown column '%s'%s", name, suggest_hint(&suggestion));
    return error_mark(error, PR_ERROR_UNKNOWN_COLUMN);
}

size_t schema_time_column(const Schema *schema)
{
    size_t first = PR_NOT_FOUND;
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->columns[i].type != PR_TIME) {
            continue;
        }
        if (schema->columns[i].role == PR_ROLE_TIME) {
            return i;
        }
        if (first == PR_NOT_FOUND) {
            first = i;
        }
    }
    return first;
}

const char *column_label(const PrColumn *column)
{
    return column->label != NULL ? column->label : column->name;
}

const char *type_name(PrType type)
{
    static const char *const names[] = {[PR_REAL] = "number",
                                        [PR_INT] = "integer",
                                        [PR_TIME] = "time",
                                        [PR_BOOL] = "flag",
                                        [PR_TEXT] = "text"};
    return names[type];
}
