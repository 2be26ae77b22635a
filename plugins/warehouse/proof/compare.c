#include "warehouse/proof/compare.h"

#include "warehouse/proof/page_one.h"
#include "warehouse/proof/replay.h"

#include <stdlib.h>

/* Sums of doubles differ in their last digits from one execution to the next. */
static const double TOLERANCE = 1e-9;

typedef struct Comparison {
    Context *context;
    const Report *report;
    const PrJson *replay;
    Tally *tally;
    bool has_recipe;
    /* Whether the words and the choice of figures must be the same too. */
    bool is_exact;
} Comparison;

typedef struct Kind {
    const char *member; /* of the report */
    const char *noun;
    const char *key; /* that names one */
    bool (*compare)(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                    const char *name);
} Kind;

static bool is_equal(const PrJson *a, const PrJson *b)
{
    if (a == NULL || b == NULL || a->kind != b->kind) {
        return a == b;
    }
    if (a->kind == PR_JSON_NUMBER) {
        return fabs(a->number - b->number) <= TOLERANCE * fabs(b->number);
    }
    return a->kind == PR_JSON_NULL || same(a->text, b->text);
}

/* A report without a recipe is older than some columns' values, so its nulls claim nothing. And it
 * wrote times in its own zone. */
static bool is_borne_out(const Comparison *comparison, const PrJson *stated, const PrJson *made)
{
    PrTime times[2];
    return is_equal(stated, made) ||
           (!comparison->has_recipe && made != NULL &&
            (stated->kind == PR_JSON_NULL ||
             (pr_parse_time(pr_text_of(stated->text), NULL, NULL, &times[0]) &&
              pr_parse_time(pr_text_of(made->text), NULL, NULL, &times[1]) &&
              times[0] == times[1])));
}

static const char *shown(const PrJson *value)
{
    return value != NULL && value->text != NULL ? value->text : "null";
}

static bool compare_members(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                            const char *name, const char *keys)
{
    for (PrText rest = pr_text_of(keys); rest.size > 0;) {
        const char *key = pr_intern(pr_text_cut(&rest, ' '));
        const PrJson *ours = pr_json_member(stated, key);
        const PrJson *theirs = pr_json_member(made, key);
        if (!is_equal(ours, theirs)) {
            return pr_fail(comparison->context->error,
                           "%s has the %s %s in %s, but the raw files give %s", name, key,
                           shown(ours), comparison->report->path, shown(theirs));
        }
    }
    return true;
}

static bool compare_tiles(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                          const char *name)
{
    /* A history may supply the figure of the period before. */
    bool compares = recipe_setting(comparison->report, "history") == NULL;
    bool has_words = comparison->is_exact;
    comparison->tally->tiles++;
    return compare_members(comparison, stated, made, name,
                           has_words ? "value unit text label" : "value unit") &&
           (!compares || compare_members(comparison, stated, made, name,
                                         has_words ? "previous change verdict note" : "previous"));
}

/* The rows of a made table, and for each stated column its place among them. */
typedef struct Rows {
    const PrJson **waiting; /* those without a match yet, the first last */
    size_t count;
    const size_t *places; /* NULL if the columns are the same */
    size_t width;
} Rows;

static const PrJson *item_at(const PrJson *array, size_t index)
{
    const PrJson *item = array->child;
    for (; item != NULL && index > 0; index--) {
        item = item->next;
    }
    return item;
}

static bool row_matches(const Comparison *comparison, const Rows *rows, const PrJson *stated,
                        const PrJson *made)
{
    bool is_match = stated->count == (rows->places != NULL ? rows->width : made->count);
    size_t column = 0;
    for (const PrJson *cell = stated->child; is_match && cell != NULL;
         cell = cell->next, column++) {
        is_match = is_borne_out(
            comparison, cell, item_at(made, rows->places != NULL ? rows->places[column] : column));
    }
    return is_match;
}

static bool take_match(const Comparison *comparison, Rows *rows, const PrJson *stated)
{
    size_t after = rows->count;
    while (after > 0 && !row_matches(comparison, rows, stated, rows->waiting[after - 1])) {
        after--;
    }
    if (after > 0) {
        memmove(rows->waiting + after - 1, rows->waiting + after,
                (rows->count-- - after) * sizeof(PrJson *));
    }
    return after > 0;
}

/* Rows may come in another order. Without a recipe the period is not applied, so some are left. */
static bool compare_rows(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                         const char *name, Rows rows)
{
    const char *path = comparison->report->path;
    const PrJson *all = pr_json_member(made, "rows");
    rows.waiting = pr_allocate(all->count, sizeof(PrJson *));
    for (const PrJson *row = all->child; row != NULL; row = row->next) {
        rows.waiting[all->count - ++rows.count] = row;
    }
    bool ok = true;
    size_t number = 1;
    for (const PrJson *row = pr_json_first(stated, "rows"); ok && row != NULL;
         row = row->next, number++) {
        ok = take_match(comparison, &rows, row) ||
             pr_fail(comparison->context->error,
                     "row %zu of %s in %s is not among those that the raw files give", number, name,
                     path);
    }
    free(rows.waiting);
    return ok && (rows.count == 0 || !comparison->has_recipe ||
                  pr_fail(comparison->context->error, "%s in %s lacks %s that the raw files give",
                          name, path, pr_counted((int64_t)rows.count, "row")));
}

static bool compare_charts(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                           const char *name)
{
    comparison->tally->charts++;
    return (!comparison->is_exact || compare_members(comparison, stated, made, name, "title")) &&
           compare_rows(comparison, stated, made, name, (Rows){0});
}

/* A later release may add columns, so they are matched by name. */
static bool compare_tables(const Comparison *comparison, const PrJson *stated, const PrJson *made,
                           const char *name)
{
    const PrJson *columns = pr_json_member(stated, "columns");
    size_t *places = pr_allocate(columns != NULL ? columns->count : 0, sizeof *places);
    Rows rows = {.places = places};
    bool ok = true;
    for (const PrJson *column = pr_json_first(stated, "columns"); ok && column != NULL;
         column = column->next) {
        const char *wanted = pr_text_of(pr_json_text(column, "name")).data;
        const PrJson *other = pr_json_first(made, "columns");
        for (; other != NULL && !same(pr_json_text(other, "name"), wanted); other = other->next) {
            places[rows.width]++;
        }
        rows.width++;
        const char *whose = pr_intern_format("the column %s of %s", wanted, name);
        ok = other != NULL
                 ? !comparison->is_exact ||
                       compare_members(comparison, column, other, whose, "label unit")
                 : pr_fail(comparison->context->error, "the raw files do not give %s", whose);
    }
    comparison->tally->tables++;
    ok = ok && compare_rows(comparison, stated, made, name, rows);
    free(places);
    return ok;
}

static const Kind KINDS[] = {{"tables", "table", "name", compare_tables},
                             {"tiles", "tile", "id", compare_tiles},
                             {"charts", "chart", "id", compare_charts}};

/* A chart's id starts with its source's name only where there are several sources. */
static const PrJson *find_item(const PrJson *root, const Kind *kind, const char *id)
{
    const PrJson *alike = NULL;
    for (const PrJson *item = pr_json_first(root, kind->member); item != NULL; item = item->next) {
        const char *own = pr_json_text(item, kind->key);
        if (same(own, id)) {
            return item;
        }
        if (kind->compare == compare_charts &&
            (figure_is_called(own, id) || figure_is_called(id, own))) {
            alike = item;
        }
    }
    return alike;
}

static bool is_from_warehouse(const Report *report, const char *table)
{
    PrText rest = pr_text_of(table);
    const char *dot = memrchr(rest.data, '.', rest.size);
    return dot != NULL && report_has_query(report, (PrText){table, (size_t)(dot - table)});
}

static bool has_other_inputs(const Report *report)
{
    for (const PrJson *source = pr_json_first(report->root, "sources"); source != NULL;
         source = source->next) {
        if (!report_has_query(report, pr_text_of(pr_json_text(source, "name")))) {
            return true;
        }
    }
    return recipe_setting(report, "history") != NULL;
}

/* Whether the recipe must account for it. */
static bool rests_on_warehouse(const Report *report, const Kind *kind, const char *id)
{
    if (!has_other_inputs(report)) {
        return true;
    }
    for (const PrJson *figure = pr_json_first(report->root, "figures"); figure != NULL;
         figure = figure->next) {
        if (same(pr_json_text(figure, "kind"), kind->noun) &&
            same(pr_json_text(figure, "id"), id)) {
            const PrJson *table = pr_json_first(figure, "reads");
            while (table != NULL && is_from_warehouse(report, table->text)) {
                table = table->next;
            }
            return table == NULL;
        }
    }
    return is_from_warehouse(report, id);
}

/* Without a recipe, all that is made again is a query's result and the default report's copy. */
static bool is_query_result(const Report *report, const char *id)
{
    for (size_t i = 0; i < report->count; i++) {
        if (same(report->queries[i].table, id) ||
            same(pr_intern_format("%s.result", report->queries[i].source), id)) {
            return true;
        }
    }
    return false;
}

static bool is_empty_table(const Kind *kind, const PrJson *stated)
{
    return kind->compare == compare_tables && pr_json_first(stated, "rows") == NULL;
}

static bool compare_item(const Comparison *comparison, const Kind *kind, const PrJson *stated)
{
    const Report *report = comparison->report;
    const char *id = pr_text_of(pr_json_text(stated, kind->key)).data;
    const char *name =
        kind->compare == compare_tables ? id : pr_intern_format("the %s %s", kind->noun, id);
    const PrJson *made = find_item(comparison->replay, kind, id);
    bool is_ours = rests_on_warehouse(report, kind, id);
    if (made != NULL && (comparison->has_recipe ? is_ours || same(pr_json_text(made, kind->key), id)
                                                : is_query_result(report, id))) {
        return kind->compare(comparison, stated, made, name);
    }
    if (!comparison->has_recipe && is_empty_table(kind, stated)) {
        return true;
    }
    names_add(&comparison->tally->unchecked, name);
    return !comparison->is_exact || !is_ours ||
           pr_fail(comparison->context->error, "%s has %s, which its recipe does not give",
                   report->path, name);
}

static bool compare_kind(const Comparison *comparison, const Kind *kind)
{
    const Report *report = comparison->report;
    bool ok = true;
    for (const PrJson *item = pr_json_first(report->root, kind->member); ok && item != NULL;
         item = item->next) {
        ok = compare_item(comparison, kind, item);
    }
    for (const PrJson *item = pr_json_first(comparison->replay, kind->member);
         ok && comparison->is_exact && item != NULL; item = item->next) {
        const char *id = pr_json_text(item, kind->key);
        ok = find_item(report->root, kind, id) != NULL ||
             pr_fail(comparison->context->error, "%s lacks the %s %s, which its recipe gives",
                     report->path, kind->noun, id);
    }
    return ok;
}

static bool has_finding(const Report *report, const PrJson *made)
{
    for (const PrJson *finding = pr_json_first(report->root, "findings"); finding != NULL;
         finding = finding->next) {
        if (same(pr_json_text(finding, "message"), pr_json_text(made, "message")) &&
            same(pr_json_text(finding, "severity"), pr_json_text(made, "severity"))) {
            return true;
        }
    }
    return false;
}

/* Mutes and the history add to a finding, but take none away. */
static bool compare_findings(const Comparison *comparison)
{
    for (const PrJson *made = pr_json_first(comparison->replay, "findings");
         comparison->is_exact && made != NULL; made = made->next) {
        if (words_have("check, rule", pr_json_text(made, "origin")) &&
            !has_finding(comparison->report, made)) {
            return pr_fail(comparison->context->error,
                           "%s lacks a finding that the raw files give: %s",
                           comparison->report->path, pr_json_text(made, "message"));
        }
    }
    return true;
}

/* Version 1 had no page one, and without checks or findings only one verdict is true of it. */
static bool judges_nothing(const Report *report)
{
    for (const PrJson *figure = pr_json_first(report->root, "figures"); figure != NULL;
         figure = figure->next) {
        if (same(pr_json_text(figure, "kind"), "check")) {
            return false;
        }
    }
    return pr_json_first(report->root, "findings") == NULL &&
           pr_json_member(report->root, "page_one") == NULL &&
           same(pr_json_text(report->root, "verdict"), "Nothing needs attention");
}

/* Page one speaks of the whole report, so all of that must have been made again. */
static const char *why_not_page_one(const Comparison *comparison)
{
    const Report *report = comparison->report;
    if (!comparison->has_recipe) {
        return judges_nothing(report) ? NULL : "a report of version 1 has no recipe";
    }
    if (!comparison->is_exact) {
        return "they, the findings and all other words may differ in another release";
    }
    if (has_other_inputs(report)) {
        return "they also rest on another source or on earlier runs";
    }
    return recipe_setting(report, "events") != NULL ||
                   has_unrepeatable_findings(report, comparison->replay)
               ? "they also rest on events, a mute or a fault in reading"
               : NULL;
}

static bool compare_summary(const Comparison *comparison)
{
    comparison->tally->why_not_page_one = why_not_page_one(comparison);
    return !comparison->has_recipe || comparison->tally->why_not_page_one != NULL ||
           compare_page_one(comparison->context, comparison->report, comparison->replay);
}

static bool check_sources(const Comparison *comparison)
{
    for (const PrJson *source = pr_json_first(comparison->replay, "sources"); source != NULL;
         source = source->next) {
        const char *failure = pr_json_text(source, "failure");
        if (failure != NULL) {
            return pr_fail(comparison->context->error, "the source %s could not be read again: %s",
                           pr_json_text(source, "name"), failure);
        }
    }
    return true;
}

static bool compare_all(const Comparison *comparison)
{
    free(comparison->tally->unchecked.items);
    *comparison->tally = (Tally){0};
    bool ok = check_sources(comparison);
    for (size_t i = 0; ok && i < PR_COUNT(KINDS); i++) {
        ok = compare_kind(comparison, &KINDS[i]);
    }
    return ok && compare_findings(comparison) && compare_summary(comparison);
}

bool compare_reports(Context *context, const Report *report, const PrJson *replay, Tally *tally)
{
    bool has_recipe = pr_json_first(report->root, "recipe") != NULL;
    Comparison comparison = {context, report, replay, tally, has_recipe, .is_exact = has_recipe};
    bool ok = compare_all(&comparison);
    /* Another release may word things otherwise, or make other figures by default. */
    if (!ok && has_recipe &&
        !same(pr_json_text(report->root, "perfreport_version"),
              pr_json_text(replay, "perfreport_version"))) {
        comparison.is_exact = false;
        ok = compare_all(&comparison);
    }
    return ok;
}
