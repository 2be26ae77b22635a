/* [check]. Only the rows that will be listed are held. */
#include "base/buffer.h"
#include "base/intern.h"
#include "plan/template.h"
#include "report/blocks/block.h"
#include "report/compose/figures.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"
#include <perfreport/kit.h>

/* Among the plugins' findings, which weigh from 0 to 1, a check's start in the middle. */
static const double FIRST_WEIGHT = 0.5;

static const PrOption OPTIONS[] = {
    {.name = "when"},
    {.name = "severity", .fallback = "warning", .choices = "info, warning, critical"},
    {.name = "message"},
    {.name = "advice"},
    {.name = "subject"},
    {.name = "url"},
    {.name = "key", .type = PR_OPTION_LIST},
    {.name = "weight"},
    {.name = "chart"},
    {.name = "most", .type = PR_OPTION_INTEGER, .fallback = "10", .min = 1, .max = 10000},
    {0},
};

static const char *const TEMPLATE_KEYS[] = {"message", "advice", "subject", "url"};

typedef struct Hit {
    double weight;
    PrValue *values;
} Hit;

typedef struct CheckState {
    const Options *options;
    const PrZone *zone;
    const char *chart;
    Schema schema;
    bool *is_key;
    size_t weight_column;
    Hit *hits; /* heaviest first */
    size_t hit_count;
    size_t most;
    size_t total;
} CheckState;

static bool expand(const CheckState *state, const char *key, const PrValue *values,
                   const char **text, PrError *error)
{
    TemplateRow row = {&state->schema, values, state->zone, .exact = text_equal(key, "url")};
    bool ok =
        template_expand(options_text(state->options, key), template_fill_row, &row, text, error);
    *text = intern_string(*text);
    return ok || error_locate(error, options_place(state->options, key));
}

static bool choose_keys(CheckState *state, PrError *error)
{
    const Schema *schema = &state->schema;
    size_t count = 0;
    const char *const *names = options_list(state->options, "key", &count);
    for (size_t i = 0; i < count; i++) {
        size_t column = 0;
        if (!schema_require(schema, names[i], &column, error)) {
            return error_locate(error, options_place(state->options, "key"));
        }
        state->is_key[column] = true;
    }
    bool has_keys = count > 0;
    for (size_t i = 0; count == 0 && i < schema->count; i++) {
        state->is_key[i] = schema->columns[i].role != PR_ROLE_VALUE;
        has_keys = has_keys || schema->columns[i].role == PR_ROLE_KEY;
    }
    for (size_t i = 0; !has_keys && i < schema->count; i++) {
        state->is_key[i] = state->is_key[i] || schema->columns[i].type == PR_TEXT;
    }
    return true;
}

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    CheckState *state = context;
    schema_add_all(&state->schema, schema);
    state->is_key = mem_allocate(schema->count, sizeof(bool));
    state->weight_column = PR_NOT_FOUND;
    const char *weight = options_text(state->options, "weight");
    if (weight != NULL && !schema_require(schema, weight, &state->weight_column, error)) {
        return error_locate(error, options_place(state->options, "weight"));
    }
    bool ok = choose_keys(state, error);
    for (size_t i = 0; ok && i < PR_COUNT(TEMPLATE_KEYS); i++) {
        const char *unused = NULL;
        ok = expand(state, TEMPLATE_KEYS[i], NULL, &unused, error);
    }
    return ok;
}

static void consider(CheckState *state, const Batch *batch, size_t row)
{
    double weight = 0;
    if (state->weight_column != PR_NOT_FOUND) {
        PrType type = state->schema.columns[state->weight_column].type;
        weight = fmax(fabs(value_number(type, batch->columns[state->weight_column][row])), 0);
    }
    size_t place = state->hit_count;
    while (place > 0 && state->hits[place - 1].weight < weight) {
        place--;
    }
    if (place == state->most) {
        return;
    }
    if (state->hit_count < state->most) {
        state->hits[state->hit_count++].values = mem_allocate(state->schema.count, sizeof(PrValue));
    }
    Hit hit = {weight, state->hits[state->hit_count - 1].values};
    memmove(&state->hits[place + 1], &state->hits[place],
            (state->hit_count - 1 - place) * sizeof hit);
    for (size_t i = 0; i < state->schema.count; i++) {
        hit.values[i] = batch->columns[i][row];
    }
    state->hits[place] = hit;
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    CheckState *state = context;
    state->total += batch->rows;
    for (size_t row = 0; row < batch->rows; row++) {
        consider(state, batch, row);
    }
    return true;
}

static bool reads_same_table(const Definition *a, const Definition *b)
{
    return a->inputs[0].definition == b->inputs[0].definition &&
           a->inputs[0].source == b->inputs[0].source && a->inputs[0].table == b->inputs[0].table;
}

static const char *implied_chart(const Plan *plan, const Definition *check)
{
    const Definition *found = check->inputs[0].definition;
    for (size_t i = plan->definition_count; i-- > 0;) {
        const Definition *other = plan->definitions[i];
        bool is_nearer =
            found == NULL || !definition_is(found, "chart") || other->scope == check->scope;
        if (definition_is(other, "chart") && reads_same_table(other, check) && is_nearer) {
            found = other;
        }
    }
    return found != NULL ? found->name : NULL;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    CheckState *state = part->state;
    const Definition *definition = part->definition;
    state->options = &definition->options;
    state->zone = wiring->plan->settings.zone;
    state->most = (size_t)options_number(state->options, "most");
    state->hits = mem_allocate(state->most, sizeof(Hit));
    state->chart = options_text(state->options, "chart");
    state->chart = state->chart != NULL ? state->chart : implied_chart(wiring->plan, definition);

    Node *rows = wiring_definition(wiring, definition, SPAN_CURRENT, error);
    ConfigEntry when = {"filter", options_text(state->options, "when"),
                        .place = options_place(state->options, "when")};
    if (when.value != NULL) {
        rows = wiring_add_line(wiring, definition, rows, &when, error);
    }
    part->end = wiring_add_tap(wiring, definition, rows, (Tap){state, open_rows, push_rows});
    return part->end != NULL;
}

static const char *finding_id(const Part *part, const PrValue *values)
{
    const CheckState *state = part->state;
    PrBuffer id = {0};
    buffer_add(&id, part->definition->local_name);
    for (size_t i = 0; i < state->schema.count; i++) {
        if (state->is_key[i]) {
            buffer_add_char(&id, '/');
            value_append_exact(&id, state->schema.columns[i].type, values[i], NULL);
        }
    }
    return buffer_intern(&id);
}

/* "busy < 30: gpu 3, busy 12%" */
static const char *implied_message(const Part *part, const PrValue *values)
{
    enum { MOST_COLUMNS = 6 };
    const CheckState *state = part->state;
    const char *when = options_text(state->options, "when");
    PrBuffer message = {0};
    buffer_add(&message, when != NULL ? when : part->definition->local_name);
    for (size_t i = 0; i < state->schema.count && i < MOST_COLUMNS; i++) {
        buffer_format(&message, "%s%s ", i == 0 ? ": " : ", ", state->schema.columns[i].name);
        value_append_figure(&message, &state->schema.columns[i], values[i], state->zone);
    }
    return buffer_intern(&message);
}

static PrFinding make_finding(const Part *part, size_t rank)
{
    const CheckState *state = part->state;
    const PrValue *values = state->hits[rank].values;
    PrFinding finding = {.id = finding_id(part, values),
                         .weight = FIRST_WEIGHT / (double)(rank + 1)};
    PrError unused; /* the names were checked when the columns became known */
    severity_parse(options_text(state->options, "severity"), &finding.severity);
    expand(state, "message", values, &finding.message, &unused);
    expand(state, "advice", values, &finding.advice, &unused);
    expand(state, "subject", values, &finding.subject, &unused);
    expand(state, "url", values, &finding.url, &unused);
    TemplateRow row = {&state->schema, values, .zone = state->zone};
    template_expand(state->chart, template_fill_row, &row, &finding.chart, &unused);
    finding.message = finding.message != NULL ? finding.message : implied_message(part, values);
    finding.subject = finding.subject != NULL ? finding.subject : part->definition->local_name;
    return finding;
}

static void compose(Part *part, Composer *composer)
{
    const CheckState *state = part->state;
    const char *source = definition_source(part->definition)->name;
    const char *name = part->definition->local_name;
    figures_add(composer->document, part->definition, "check", part->definition->name);
    PrFinding finding = {0};
    for (size_t rank = 0; rank < state->hit_count; rank++) {
        finding = make_finding(part, rank);
        composer_add_finding(composer, source, finding_plain(finding));
    }
    size_t left = state->total - state->hit_count;
    if (left > 0) {
        PrFinding rest = {.severity = finding.severity,
                          .id = intern_format("%s/more", name),
                          .subject = name,
                          .message = intern_format("%s more row%s met the check %s",
                                                   unit_figure((double)left, NULL),
                                                   pr_plural((int64_t)left), name),
                          .chart = finding.chart};
        composer_add_finding(composer, source, finding_plain(rest));
    }
}

static void release(Part *part)
{
    CheckState *state = part->state;
    for (size_t i = 0; i < state->hit_count; i++) {
        free(state->hits[i].values);
    }
    free(state->hits);
    free(state->is_key);
    schema_release(&state->schema);
}

const BlockType CHECK_BLOCK = {.section = {.kind = "check", .options = OPTIONS, .reads_rows = true},
                               .state_size = sizeof(CheckState),
                               .start = start,
                               .compose = compose,
                               .release = release};
