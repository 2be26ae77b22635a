/* Comparing a report's rows with what its query gives today. */
#include "lib/warehouse/query/session.h"
#include "lib/warehouse/query/spec.h"
#include "warehouse/proof/report.h"

#include <stdlib.h>

/* Sums of doubles differ in their last digits from one execution to the next. */
static const double TOLERANCE = 1e-9;

typedef struct Comparison {
    PrType *types;
    size_t column_count;
    const PrJson **waiting; /* the report's rows that have no match yet, the first last */
    size_t waiting_count;
} Comparison;

static bool is_equal(PrType type, PrValue value, const PrJson *cell)
{
    PrTime time = 0;
    if (pr_is_null(type, value)) {
        return cell->kind == PR_JSON_NULL;
    }
    if (type == PR_REAL && isinf(value.real)) {
        return same(cell->text, value.real > 0 ? "Infinity" : "-Infinity");
    }
    switch (type) {
    case PR_REAL:
        return fabs(value.real - cell->number) <= TOLERANCE * fabs(value.real);
    case PR_TEXT:
        return same(value.text, cell->text);
    case PR_TIME:
        return pr_parse_time(pr_text_of(cell->text), NULL, NULL, &time) && time == value.integer;
    default:
        return value.integer == cell->integer;
    }
}

static bool matches(const Comparison *comparison, const PrJson *reported,
                    const PrValue *const *values, size_t row)
{
    const PrJson *cell = reported->count == comparison->column_count ? reported->child : NULL;
    size_t column = 0;
    while (cell != NULL && is_equal(comparison->types[column], values[column][row], cell)) {
        cell = cell->next;
        column++;
    }
    return column == comparison->column_count;
}

static bool take_columns(void *argument, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    (void)table;
    (void)error;
    Comparison *comparison = argument;
    comparison->types = pr_allocate(count, sizeof(PrType));
    comparison->column_count = count;
    for (size_t i = 0; i < count; i++) {
        comparison->types[i] = columns[i].type;
    }
    return true;
}

/* Rows may come in another order, and those outside the report's period have no match. */
static bool take_rows(void *argument, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    (void)table;
    (void)error;
    Comparison *comparison = argument;
    const PrJson **waiting = comparison->waiting;
    for (size_t row = 0; row < count; row++) {
        size_t after = comparison->waiting_count;
        while (after > 0 && !matches(comparison, waiting[after - 1], values, row)) {
            after--;
        }
        if (after > 0) {
            memmove(waiting + after - 1, waiting + after,
                    (comparison->waiting_count - after) * sizeof(PrJson *));
            comparison->waiting_count--;
        }
    }
    return true;
}

static bool compare(const Warehouse *warehouse, const Drawn *drawn, Comparison *comparison)
{
    Context *context = warehouse->context;
    QuerySpec spec;
    Session *session = spec_load(warehouse, drawn->digest, &spec)
                           ? session_open(context->source, context->error)
                           : NULL;
    Names runs = {0};
    for (size_t i = 0; i < drawn->run_count; i++) {
        names_add(&runs, drawn->runs[i].id);
    }
    SessionQuery query = {drawn->table,         spec.sql,   spec.parameters,
                          spec.parameter_count, runs.items, .run_count = runs.count};
    bool ok = session != NULL &&
              session_query(session, &query, &(PrReceiver){comparison, take_columns, take_rows},
                            context->error);
    session_close(session);
    free(runs.items);
    spec_release(&spec);
    return ok;
}

bool report_reproduce(const Warehouse *warehouse, const Report *report, const Drawn *drawn)
{
    Context *context = warehouse->context;
    const PrJson *table = pr_json_first(report->root, "tables");
    while (table != NULL && !same(pr_json_text(table, "name"), drawn->table)) {
        table = table->next;
    }
    const PrJson *rows = pr_json_member(table, "rows");
    if (rows == NULL) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "%s does not hold the rows of %s, so they were not compared", report->path,
                drawn->table);
        return true;
    }
    Comparison comparison = {.waiting_count = rows->count};
    comparison.waiting = pr_allocate(rows->count, sizeof(PrJson *));
    size_t place = rows->count;
    for (const PrJson *row = rows->child; row != NULL; row = row->next) {
        comparison.waiting[--place] = row;
    }
    bool ok = compare(warehouse, drawn, &comparison);
    if (ok && comparison.waiting_count > 0) {
        size_t number = 1;
        for (const PrJson *row = rows->child;
             row != NULL && row != comparison.waiting[comparison.waiting_count - 1];
             row = row->next) {
            number++;
        }
        ok = pr_fail(context->error, "row %zu of %s in %s is not among those that its query gives",
                     number, drawn->table, report->path);
    }
    free(comparison.waiting);
    free(comparison.types);
    return ok;
}
