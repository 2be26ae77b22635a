/* [check]. Each entity that meets the condition is a finding. */
#include "base/dict.h"
#include "base/intern.h"
#include "report/blocks/block.h"
#include "report/blocks/check_finding.h"
#include "report/blocks/check_gaps.h"
#include "report/blocks/check_hits.h"
#include "report/blocks/check_passes.h"
#include "report/compose/figures.h"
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
    {.name = "trouble"},
    {.name = "chart"},
    {.name = "most", .type = PR_OPTION_INTEGER, .fallback = "10", .min = 1, .max = 10000},
    {0},
};

typedef struct CheckState {
    PrArena arena;
    CheckWording wording;
    Node *rows; /* before `when` */
    CheckKeys keys;
    Hits hits;
    Passes passes;
    Gaps gaps;
} CheckState;

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    CheckState *state = context;
    const Options *options = &state->wording.check->options;
    return check_keys_choose(&state->keys, options, state->wording.condition, schema, error) &&
           hits_open(&state->hits, options, &state->keys, schema, error) &&
           check_wording_fits(&state->wording, error);
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    hits_push(&((CheckState *)context)->hits, batch);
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
    const Options *options = &definition->options;
    const char *chart = options_text(options, "chart");
    state->wording = (CheckWording){
        definition, .chart = chart != NULL ? chart : implied_chart(wiring->plan, definition),
        .schema = &state->hits.schema, .zone = wiring->plan->settings.zone};

    Node *rows = state->rows = wiring_definition(wiring, definition, SPAN_CURRENT, error);
    ConfigEntry when = {"filter", options_text(options, "when"),
                        .place = options_place(options, "when")};
    if (when.value != NULL) {
        Reader reader = reader_start(when.value, &state->arena, &(PrError){0});
        state->wording.condition = syntax_parse(&reader);
        rows = wiring_add_line(wiring, definition, rows, &when, error);
    }
    part->end = wiring_add_tap(wiring, definition, rows, (Tap){state, open_rows, push_rows});
    if (part->end != NULL) {
        passes_wire(&state->passes, wiring, definition, state->rows, &state->keys);
    }
    if (part->end != NULL &&
        (definition->scope == NULL || settings_follow_findings(&wiring->plan->settings))) {
        gaps_wire(&state->gaps, wiring, definition, state->rows, &state->keys);
    }
    return part->end != NULL;
}

/* Without a condition, its table just lists troubles, and never says that one is over. */
static bool is_of_events(const CheckState *state)
{
    return state->keys.is_of_events || !state->passes.has_condition;
}

static Finding make_finding(CheckState *state, size_t rank, PrArena *arena)
{
    const Hit *hit = &state->hits.items[rank];
    Finding finding = check_finding(&state->wording, hit->values, arena);
    finding.what.weight = FIRST_WEIGHT / (double)(rank + 1);
    finding.about = entity_index_about(&state->hits.entities, hit->entity, arena);
    finding.start = hit->start;
    finding.end =
        hit->end != PR_NULL_INT ? hit->end : passes_newest(&state->passes, finding.about, arena);
    finding.has_ended = is_of_events(state);
    return finding;
}

static void declare(const Part *part, Composer *composer, bool has_run)
{
    const CheckState *state = part->state;
    examined_add_check(&composer->examined,
                       (KnownCheck){definition_source(part->definition)->name,
                                    part->definition->local_name, has_run, is_of_events(state),
                                    state->keys.names, state->keys.count});
}

static void add_blind_spot(const Part *part, Composer *composer, PrSeverity severity,
                           const PrEntity *about, const char *message)
{
    const char *name = part->definition->local_name;
    Finding finding = finding_could_not_check(name, about, message, &composer->document->arena);
    finding.what.severity = severity;
    finding.what.subject = name;
    finding.stake = check_severity(part->definition);
    finding.is_from_check = true;
    composer_add_finding(composer, definition_source(part->definition)->name, finding);
}

static void say_could_not_run(const Part *part, Composer *composer, const char *reason)
{
    add_blind_spot(
        part, composer, PR_WARNING, NULL,
        intern_format("The check %s could not run: %s", part->definition->local_name, reason));
}

/* A default report's checks are for whichever input has their columns. */
static void say_lacks_data(const Part *part, Composer *composer, const char *reason)
{
    if (part->definition->scope != NULL) {
        return;
    }
    if (options_flag(&part->definition->options, "optional")) {
        composer->document->has_skipped_check = true;
    } else {
        say_could_not_run(part, composer, reason);
    }
}

static void compose_missing(Part *part, Composer *composer)
{
    bool is_own = false;
    const char *failure = node_failure(part->end, &is_own);
    declare(part, composer, false);
    if (failure == NULL) {
        say_lacks_data(part, composer, "the data lacks its table or one of its columns.");
    } else if (is_own) {
        say_could_not_run(part, composer, failure);
    }
}

/* A total over several sources says nothing while one of them is silent. */
static bool reads_silent_source(const Document *document)
{
    const FigureOrigin *figure = &document->figures[document->figure_count - 1];
    for (size_t s = 0; s < document->source_count; s++) {
        const char *prefix = intern_format("%s.", document->sources[s].name);
        for (size_t i = 0; document->sources[s].is_silent && i < figure->read_count; i++) {
            if (pr_text_starts(pr_text_of(figure->reads[i]), prefix)) {
                return true;
            }
        }
    }
    return false;
}

static void say_lacks_values(const Part *part, Composer *composer, const Gap *gap)
{
    if (options_flag(&part->definition->options, "optional")) {
        composer->document->has_skipped_check = true;
        return;
    }
    add_blind_spot(
        part, composer, PR_WARNING, gap->about,
        intern_format("The check %s could not judge %s, whose %s is missing or unreadable.",
                      part->definition->local_name,
                      entities_name(gap->about, entities_count(gap->about)), gap->column));
}

/* `told` has the entities that are findings already. */
static void say_gaps(const Part *part, Composer *composer, const Gap *gaps, size_t count,
                     PrDict *told)
{
    for (size_t i = 0; i < count; i++) {
        const Gap *gap = &gaps[i];
        size_t known = dict_count(told);
        if (gap->is_total && gap->about->kind != NULL &&
            identity_add(told, (Identity){.about = gap->about}) == known) {
            say_lacks_values(part, composer, gap);
        }
    }
}

static void compose(Part *part, Composer *composer)
{
    CheckState *state = part->state;
    Document *document = composer->document;
    Identity check = {definition_source(part->definition)->name, part->definition->local_name,
                      NULL};
    figures_add(document, part->definition, "check", part->definition->name);
    declare(part, composer, true);
    size_t count = hits_rank(&state->hits);
    PrDict *found = dict_create();
    for (size_t rank = 0; rank < count; rank++) {
        Finding finding = make_finding(state, rank, &document->arena);
        identity_add(found, (Identity){.about = finding.about});
        composer_add_finding(composer, check.source, finding);
    }
    size_t gap_count = 0;
    const Gap *gaps = gaps_list(&state->gaps, &document->arena, &gap_count);
    bool is_silent = reads_silent_source(document);
    if (state->hits.rows_left_out > 0) {
        add_blind_spot(part, composer, check_severity(part->definition), NULL,
                       intern_format("%s met the check %s, past its limit of %s. Aggregate the "
                                     "rows first, or name a coarser key.",
                                     pr_counted((int64_t)state->hits.rows_left_out, "more row"),
                                     check.rule, pr_counted(MOST_HITS, "finding")));
    } else if (state->passes.rows != NULL && !is_silent && node_total_rows(state->rows) > 0 &&
               state->hits.rows + node_total_rows(state->passes.rows) == 0) {
        say_lacks_data(part, composer, "no row has the values that its condition needs.");
    } else if (part->definition->scope == NULL) {
        say_gaps(part, composer, gaps, gap_count, found);
    }
    dict_destroy(found);
    PrDict *doubted = dict_create();
    for (size_t i = 0; i < gap_count; i++) {
        identity_add(doubted, (Identity){.about = gaps[i].about});
    }
    if (state->keys.count > 0 || !is_silent) {
        passes_add_to(&state->passes, &composer->examined, check, doubted, &document->arena);
    }
    dict_destroy(doubted);
}

static void release(Part *part)
{
    CheckState *state = part->state;
    passes_release(&state->passes);
    gaps_release(&state->gaps);
    hits_release(&state->hits);
    free(state->keys.names);
    arena_release(&state->arena);
}

const BlockType CHECK_BLOCK = {.section = {.kind = "check", .options = OPTIONS, .reads_rows = true},
                               .state_size = sizeof(CheckState),
                               .start = start,
                               .compose = compose,
                               .compose_missing = compose_missing,
                               .release = release};
