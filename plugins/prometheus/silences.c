/* A node whose metrics stop while those of others go on, and a GPU whose node goes on. */
#include "prometheus/tables.h"

/* All the series of a node, or of one of its GPUs. */
typedef struct Feed {
    const char *node;
    const char *gpu; /* NULL for the node as a whole */
    size_t whole;    /* the number of the node's feed */
    PrTime first;
    PrTime last;          /* of its readings */
    PrTime last_asked;    /* with the scrapes that gave none */
    PrTime longest_pause; /* of the series that pauses least */
} Feed;

typedef struct Feeds {
    PrSource *source;
    PrDict *keys;
    Feed *items;
    size_t count;
} Feeds;

/* A server writes these even for a target that is down. */
static bool is_reading(const Series *series, double value)
{
    PrText origin = pr_text_of(series->origin);
    return !isnan(value) && !pr_text_starts(origin, "scrape_") &&
           (value != 0 || !pr_text_is(origin, "up"));
}

/* Its `first` is null if the series has no reading with a time before `end`. */
static Feed feed_of(const Series *series, PrTime end)
{
    Feed feed = {.first = PR_NULL_INT, .last = PR_NULL_INT, .last_asked = PR_NULL_INT};
    for (size_t i = 0; i < series->point_count; i++) {
        Point point = series->points[i];
        if (point.time == PR_NULL_INT || point.time < 0 || point.time >= end) {
            continue;
        }
        feed.last_asked = point.time;
        if (is_reading(series, point.value)) {
            feed.first = feed.first != PR_NULL_INT ? feed.first : point.time;
            PrTime pause = feed.last != PR_NULL_INT ? point.time - feed.last : 0;
            feed.longest_pause = pause > feed.longest_pause ? pause : feed.longest_pause;
            feed.last = point.time;
        }
    }
    return feed;
}

/* Returns the number of the feed that `part` is added to. */
static size_t add_part(Feeds *feeds, Feed part)
{
    const char *key[] = {part.node, part.gpu};
    size_t number = pr_dict_add(feeds->keys, (PrText){(const char *)key, sizeof key});
    if (number >= feeds->count) {
        feeds->items =
            pr_arena_append(pr_arena(feeds->source), feeds->items, feeds->count, sizeof part);
        feeds->items[feeds->count++] = part;
    }
    Feed *feed = &feeds->items[number];
    feed->first = part.first < feed->first ? part.first : feed->first;
    feed->last = part.last > feed->last ? part.last : feed->last;
    feed->last_asked = part.last_asked > feed->last_asked ? part.last_asked : feed->last_asked;
    if (part.longest_pause > 0 &&
        (feed->longest_pause == 0 || part.longest_pause < feed->longest_pause)) {
        feed->longest_pause = part.longest_pause;
    }
    return number;
}

/* Until when it should have gone on. A node that began after it ended is of another run. */
static PrTime expected_end(const Feeds *feeds, const Feed *feed)
{
    if (feed->gpu != NULL) {
        return feeds->items[feed->whole].last;
    }
    PrTime end = feed->last_asked;
    for (size_t i = 0; i < feeds->count; i++) {
        const Feed *other = &feeds->items[i];
        end = other->first <= feed->last && other->last > end ? other->last : end;
    }
    return end;
}

static void report(PrSource *source, const Feed *feed, PrTime end, PrRow *row)
{
    bool is_gpu = feed->gpu != NULL;
    double silent = round((double)(end - feed->last) / PR_SECOND);
    const char *place = place_name(feed->node, feed->gpu);
    PrBuffer message = {0};
    pr_append_format(&message, "The metrics of %s stopped on ", place);
    pr_append_time(&message, feed->last, pr_zone(source), "%Y-%m-%d at %H:%M");
    pr_append_format(&message, ". Nothing came for the next %s.", pr_figure(silent, "s"));
    const char *advice = is_gpu ? "Its node went on. Check that the GPU is still on the bus."
                                : "Check whether the node or only its exporter is down.";
    pr_report(
        source,
        &(PrFact){.says = {PR_WARNING, "log-stopped", place, pr_keep_buffer(source, &message),
                           advice, "stopped", .weight = 1},
                  .trouble = "stopped reporting",
                  .about = PR_ABOUT({"node", feed->node}, {"gpu", feed->gpu}),
                  .start = feed->last,
                  .end = end,
                  .figures = &(PrFigures){silent, pr_option_number(source, "stopped_after"), "s"}});
    pr_row_text(row, "node", feed->node);
    pr_row_text(row, "gpu", feed->gpu);
    pr_row_time(row, "last", feed->last);
    pr_row_number(row, "silent", silent);
    pr_row_end(row);
}

static void judge(const Feeds *feeds, const Feed *feed, PrTime latest, PrRow *row)
{
    PrSource *source = feeds->source;
    const PrPeriod *period = pr_period(source);
    PrTime allowed = llround(pr_option_number(source, "stopped_after") * PR_SECOND);
    allowed = feed->longest_pause > allowed ? feed->longest_pause : allowed;
    PrTime end = latest - feed->last > allowed ? expected_end(feeds, feed) : feed->last;
    if (end - feed->last > allowed && end >= period->start &&
        feed->last >= period->previous_start) {
        report(source, feed, end, row);
    } else if (feed->last >= period->start) {
        pr_examined(source, "log-stopped", PR_ABOUT({"node", feed->node}, {"gpu", feed->gpu}));
    }
}

void tables_write_silences(const Collection *collection)
{
    Feeds feeds = {collection->source, .keys = pr_dict_create()};
    PrTime latest = 0;
    for (size_t i = 0; i < collection->count; i++) {
        const Series *series = &collection->series[i];
        const char *node = series_node(series);
        if (node == NULL) {
            continue;
        }
        Feed part = feed_of(series, pr_period(feeds.source)->end);
        if (part.first == PR_NULL_INT) {
            continue;
        }
        latest = part.last_asked > latest ? part.last_asked : latest;
        part.node = node;
        part.whole = add_part(&feeds, part);
        part.gpu = series_gpu(series);
        add_part(&feeds, part);
    }
    PrRow *row = pr_row_open(feeds.source, table_spec("silences"));
    for (size_t i = 0; i < feeds.count; i++) {
        judge(&feeds, &feeds.items[i], latest, row);
    }
    pr_dict_destroy(feeds.keys);
}
