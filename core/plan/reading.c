#include "plan/reading.h"

#include "base/intern.h"
#include "base/workers.h"
#include "config/period.h"
#include "host/descriptor.h"
#include "host/source.h"
#include "input/wildcard.h"
#include "plan/outside_period.h"
#include "plan/review.h"
#include "plan/source_command.h"
#include "table/unit.h"
#include "text/log.h"
#include "time/calendar.h"

typedef struct Reading {
    Wiring *wiring;
    const SourcePlan *source;
    SourceRecord *record;
    const PrReview *review;
    Background *earlier;
    bool is_in_background;
    PrArena feeds;
} Reading;

typedef struct Feed {
    const Reading *reading;
    Node *root;
    const Schema *counted; /* for the source's first table; else NULL */
} Feed;

static const PrTableSpec *table_at(const SourcePlan *source, size_t index)
{
    return source->plugin != NULL ? descriptor_table(source->plugin->descriptor, index) : NULL;
}

static bool is_main_table(const SourcePlan *source, const char *table)
{
    return strcmp(table, table_at(source, 0)->name) == 0;
}

bool reading_is_needed(Wiring *wiring, const SourcePlan *source)
{
    bool is_needed = source->plugin == NULL && node_is_used(wiring_root(wiring, source, NULL));
    for (size_t i = 0; !is_needed && table_at(source, i) != NULL; i++) {
        is_needed = node_is_used(wiring_root(wiring, source, table_at(source, i)->name));
    }
    return is_needed;
}

static bool wants(void *context, const char *table)
{
    const Reading *reading = context;
    bool is_counted =
        is_main_table(reading->source, table) && reading->wiring->plan->request->dump == NULL;
    return is_counted || node_is_used(wiring_root(reading->wiring, reading->source, table));
}

static PrDemand demand(void *context, const char *table)
{
    const Reading *reading = context;
    const Node *root = wiring_root(reading->wiring, reading->source, table);
    if (!node_is_used(root)) {
        return PR_DEMAND_NONE;
    }
    return node_is_windowed(root) ? PR_DEMAND_PERIODS : PR_DEMAND_ALL_TIME;
}

static bool can_go_on(const Reading *reading, PrError *error)
{
    const Graph *graph = &reading->wiring->graph;
    return !graph->is_halted || error_set(error, "%s", graph->halt.message);
}

static bool push(void *context, const Batch *batch, PrError *error)
{
    const Feed *feed = context;
    if (feed->counted != NULL) {
        record_count_rows(feed->reading->record, feed->counted, batch,
                          &feed->reading->wiring->plan->settings.period);
    }
    node_push(feed->root, batch);
    return can_go_on(feed->reading, error);
}

static bool open_table(void *context, const char *table, const Schema *schema, Sink *sink,
                       PrError *error)
{
    Reading *reading = context;
    Feed *feed = arena_allocate(&reading->feeds, 1, sizeof *feed);
    *feed = (Feed){reading, wiring_root(reading->wiring, reading->source, table),
                   is_main_table(reading->source, table) ? schema : NULL};
    *sink = (Sink){feed, push};
    node_open(feed->root, schema);
    return can_go_on(reading, error);
}

/* A table that was never opened is empty, or absent if only the input could tell its columns. */
static void end_table(Node *root, const PrTableSpec *spec, bool is_absent)
{
    if (node_state(root) == NODE_WAITING && spec->columns != NULL && !is_absent) {
        Schema schema = {0};
        for (size_t i = 0; i < spec->column_count; i++) {
            schema_add(&schema, &spec->columns[i]);
        }
        node_open(root, &schema);
        schema_release(&schema);
    }
    if (node_state(root) == NODE_WAITING || is_absent) {
        node_omit(root);
    } else {
        node_finish(root);
    }
}

static void end_tables(Wiring *wiring, const SourcePlan *source, const char *failure,
                       bool is_absent)
{
    if (source->plugin == NULL) {
        node_fail(wiring_root(wiring, source, NULL), failure);
    }
    for (size_t i = 0; table_at(source, i) != NULL; i++) {
        Node *root = wiring_root(wiring, source, table_at(source, i)->name);
        if (failure != NULL) {
            node_fail(root, failure);
        } else {
            end_table(root, table_at(source, i), is_absent);
        }
    }
}

void reading_pretend(Wiring *wiring, const SourcePlan *source)
{
    end_tables(wiring, source, source->failure, false);
}

static void warn(SourceRecord *record, const char *message)
{
    record_add_remark(record, (Remark){PR_WARNING, .message = message});
}

/* Rows that were written in a zone further east than they are read in seem yet to come. */
static void review_lead(const Plan *plan, const SourcePlan *source, SourceRecord *record)
{
    const double least_s = 25 * 60;
    const double most_s = 26 * 3600;
    const PrPeriod *period = &plan->settings.period;
    double lead = ((double)record->health.last - (double)period->now) / (double)PR_SECOND;
    bool matters = period->end == period->now + 1 || options_text(&source->options, "stale_after");
    if (matters && lead > least_s && lead < most_s && settings_reads_clock(plan->request->now) &&
        !source_stands_outside_period(plan, source, &record->health)) {
        warn(record, intern_format("the newest row lies %s ahead of the clock; if its times are "
                                   "not in %s, give the source their 'timezone'",
                                   unit_figure(round(lead), "s"), zone_name(source->zone)));
    }
}

static void review_times(const Plan *plan, const SourcePlan *source, SourceRecord *record)
{
    const Settings *settings = &plan->settings;
    const SourceHealth *health = &record->health;
    int64_t timeless = record->rows_without_time;
    if (timeless > 0) {
        warn(record,
             intern_format("%s no time, and so lie%s in no period",
                           timeless == 1 ? "1 row has"
                                         : intern_format("%s have", pr_counted(timeless, "row")),
                           timeless == 1 ? "s" : ""));
    }
    if (health->last == PR_NULL_INT) {
        return;
    }
    review_lead(plan, source, record);
    double age = ((double)settings->period.now - (double)health->last) / (double)PR_SECOND;
    double allowed = options_number(&source->options, "stale_after");
    if (age > allowed) {
        warn(record, intern_format("stale: the newest row is %s old, and stale_after is %s",
                                   unit_figure(round(age), "s"), unit_figure(allowed, "s")));
    }
    if (record->rows_in_period == 0 &&
        !source_stands_outside_period(plan, source, &record->health)) {
        warn(record, intern_format("no row lies in the period, %s; the data covers %s",
                                   period_describe(&settings->period, settings->zone),
                                   time_range_text(health->first, health->last, settings->zone)));
    }
}

/* Adds the command's output to the paths. */
static bool run_command(Reading *reading, SourceSetup *setup, PrError *error)
{
    const SourcePlan *source = reading->source;
    const char *output =
        source_command_run(source->command, source->zone, source->timeout_s, error);
    const char **paths = arena_allocate(&reading->feeds, source->path_count + 1, sizeof *paths);
    memcpy(paths, source->paths, source->path_count * sizeof *paths);
    paths[setup->path_count++] = output;
    setup->paths = paths;
    if (source_command_warning(source->command) != NULL) {
        warn(reading->record, source_command_warning(source->command));
    }
    return output != NULL;
}

static const char *call_plugin(Reading *reading)
{
    const Plan *plan = reading->wiring->plan;
    const SourcePlan *source = reading->source;
    SourceSetup setup = {.catalog = plan->catalog,
                         .plugin = source->plugin,
                         .options = &source->options,
                         .paths = source->paths,
                         .path_count = source->path_count,
                         .settings = {.source_name = source->name,
                                      .out_dir = plan->settings.out_dir,
                                      .offline = plan->request->offline,
                                      .verbose = plan->request->verbose,
                                      .no_files = plan->request->dump != NULL},
                         .period = plan->settings.period,
                         .zone = source->zone,
                         .listener = {reading, wants, .open = open_table, .demand = demand},
                         .is_isolated = source->is_isolated,
                         .relations = &reading->wiring->relations,
                         .review = reading->review,
                         .earlier = reading->earlier,
                         .timeout_s = source->timeout_s};
    PrError error;
    progress_begin(intern_format("Reading %s", source->name), 0);
    bool needs_output = source->command != NULL && reading->review == NULL;
    bool ok = (!needs_output || run_command(reading, &setup, &error)) &&
              source_read(&setup, reading->record, &error);
    source_await_turn(&setup);
    if (!reading->is_in_background) {
        progress_end();
        wildcard_forget();
    }
    return ok ? NULL : intern_string(error.message);
}

static void run(void *context)
{
    Reading *reading = context;
    Wiring *wiring = reading->wiring;
    const SourcePlan *source = reading->source;
    SourceRecord *record = reading->record;
    const char *failure = source->failure != NULL ? source->failure : call_plugin(reading);
    arena_release(&reading->feeds);
    record->health.failure = log_redact(failure);
    if (failure == NULL) {
        review_times(wiring->plan, source, record);
    }
    bool is_absent = record->nothing_found != NULL && wiring->plan->request->dump == NULL;
    if (failure == NULL && source_is_reviewer(source)) {
        const PrTableSpec *first = table_at(source, 0);
        end_table(wiring_root(wiring, source, first->name), first, is_absent);
    } else {
        end_tables(wiring, source, record->health.failure, is_absent);
    }
}

void reading_run(Wiring *wiring, const SourcePlan *source, SourceRecord *record)
{
    run(&(Reading){wiring, source, .record = record});
}

/* It starts no process, and reads its files as any other source would read them. */
static bool is_plain(const SourcePlan *source)
{
    return source->plugin != NULL && source->failure == NULL && source->plugin->is_bundled &&
           source->command == NULL && !source->is_isolated &&
           source_yielding_text(source, "filter") == NULL &&
           options_text(&source->options, "encoding") == NULL;
}

bool reading_can_overlap(const SourcePlan *first, const SourcePlan *second)
{
    return is_plain(first) && is_plain(second) && source_is_reviewer(first);
}

static void run_urgently(void *reading)
{
    workers_set_urgent(true);
    run(reading);
    workers_set_urgent(false);
}

void reading_run_overlapped(Wiring *wiring, const SourcePlan *const sources[2],
                            SourceRecord *const records[2])
{
    /* Both ask which of their tables are wanted, which must not add to the graph. */
    for (size_t s = 0; s < 2; s++) {
        for (size_t i = 0; table_at(sources[s], i) != NULL; i++) {
            wiring_root(wiring, sources[s], table_at(sources[s], i)->name);
        }
    }
    Reading first = {wiring, sources[0], records[0], .is_in_background = true};
    Reading second = {wiring, sources[1], records[1],
                      .earlier = background_start(run_urgently, &first)};
    run(&second);
    background_destroy(second.earlier);
}

void reading_review(Wiring *wiring, const SourcePlan *source, const PrReview *review,
                    SourceRecord *record)
{
    Reading reading = {wiring, source, record, .review = review};
    record->health.failure = review != NULL ? log_redact(call_plugin(&reading)) : NULL;
    arena_release(&reading.feeds);
    end_tables(wiring, source, record->health.failure, review == NULL);
}
