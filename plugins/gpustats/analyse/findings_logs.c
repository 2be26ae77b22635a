#include "facts.h"
#include "findings.h"

/* Gaps are a warning from this share of the time on. */
static const double LARGE_GAPS = 0.05;

/* All that was logged of one node in one job. Either may be unknown. */
typedef struct Feed {
    const char *job;
    const char *node;
    Span span;        /* of dated samples, before the period too */
    PrTime gpus_seen; /* the newest sample of its GPUs, in whichever log */
    PrTime longest_pause;
    bool is_in_period;
    Sighting driver_faults;
    const char *driver_message;
    Sighting uneven_sweeps;
    Track *most_gaps;
} Feed;

typedef struct Feeds {
    PrDict *keys;
    Feed *items;
    size_t count;
} Feeds;

#define ABOUT_FEED(feed) PR_ABOUT({"job", (feed)->job}, {"node", (feed)->node})

static Feed *feed_of(Feeds *feeds, const char *job, const char *node)
{
    const char *key[] = {job, node};
    size_t number = pr_dict_add(feeds->keys, (PrText){(const char *)key, sizeof key});
    if (number == feeds->count) {
        feeds->items = pr_array_append(feeds->items, feeds->count++, sizeof(Feed));
        feeds->items[number] = (Feed){job, node, .span = EMPTY_SPAN, .gpus_seen = PR_NULL_INT};
    }
    return &feeds->items[number];
}

static void add_sightings(Sighting *sum, Sighting more)
{
    more.count += sum->count;
    *sum = sum->count > 0 ? *sum : more;
    sum->count = more.count;
}

static void add_log(const Cluster *cluster, Feeds *feeds, const Log *log)
{
    const Options *options = cluster->options;
    for (size_t i = 0; i < log->member_count; i++) {
        const Member *member = log->members[i];
        Feed *feed = feed_of(feeds, log->job, member->gpu->node);
        if (log_is_dated(log, options)) {
            span_merge(&feed->span, member->span);
            feed->gpus_seen =
                member->gpu->span.last > feed->gpus_seen ? member->gpu->span.last : feed->gpus_seen;
        }
        feed->longest_pause = longest_pause(options, log->interval);
        Track *track = member->track;
        feed->is_in_period |= track != NULL && track->tally.samples > 0;
        if (track != NULL && track->tally.gaps.count > 0 &&
            (feed->most_gaps == NULL ||
             track->tally.gap_seconds > feed->most_gaps->tally.gap_seconds)) {
            feed->most_gaps = track;
        }
        if (i == 0) {
            feed->driver_message =
                feed->driver_message != NULL ? feed->driver_message : log->driver_message;
            add_sightings(&feed->driver_faults, log->driver_faults);
            add_sightings(&feed->uneven_sweeps, log->uneven_sweeps);
        }
    }
}

static const char *words_for_log(const Feed *feed)
{
    if (feed->job != NULL && feed->node != NULL) {
        return pr_intern_format("The log of job %s on %s", feed->job, feed->node);
    }
    if (feed->job != NULL) {
        return pr_intern_format("The log of job %s", feed->job);
    }
    return feed->node != NULL ? pr_intern_format("The log of %s", feed->node) : "The log";
}

static void report_on_feed(const Cluster *cluster, const Feed *feed, PrFact fact, Span span)
{
    fact.about = ABOUT_FEED(feed);
    /* The words for its trouble follow the name of a job or a node. */
    fact.trouble = feed->job != NULL || feed->node != NULL ? fact.trouble : NULL;
    fact.has_ended = feed->job != NULL;
    report_with_evidence(cluster, &fact, (Tracks){0}, span, NO_EVIDENCE);
}

/* Whether the rule has something to report. If it has not, says that it examined the feed. */
static bool fails(const Cluster *cluster, const Feed *feed, const char *rule, bool is_found)
{
    if (!is_found && feed->is_in_period) {
        pr_examined(cluster->options->source, rule, ABOUT_FEED(feed));
    }
    return is_found;
}

static void judge_driver(const Cluster *cluster, const Feed *feed)
{
    const Sighting *faults = &feed->driver_faults;
    if (!fails(cluster, feed, "driver-fault", faults->count > 0)) {
        return;
    }
    const char *message = pr_intern_format(
        "nvidia-smi failed %s%s%s, first %s: %s.", pr_counted(faults->count, "time"),
        feed->node != NULL ? " on " : "", feed->node != NULL ? feed->node : "",
        words_for_sighting(cluster, faults), feed->driver_message);
    PrFact fact = {.says = {PR_CRITICAL, "driver-fault", "GPU out of reach", message, XID_ADVICE,
                            "timeline", .weight = 0.95},
                   .trouble = "had GPUs that the driver could not reach",
                   .figures = &(PrFigures){(double)faults->count, 0, NULL}};
    report_on_feed(cluster, feed, fact, (Span){faults->time, faults->time});
}

static void judge_sweeps(const Cluster *cluster, const Feed *feed)
{
    const Sighting *uneven = &feed->uneven_sweeps;
    if (!fails(cluster, feed, "uneven-sweeps", uneven->count > 0)) {
        return;
    }
    const char *message =
        pr_intern_format("%s does not name its GPUs, and %s had too many or too few rows, first "
                         "%s. Figures for single GPUs are unreliable.",
                         words_for_log(feed), pr_counted(uneven->count, "sweep"),
                         words_for_sighting(cluster, uneven));
    PrFact fact = {
        .says = {PR_WARNING, "uneven-sweeps", "GPUs cannot be told apart", message,
                 "Add `uuid` to --query-gpu. A missing row may also mean that a GPU dropped out.",
                 .weight = 1},
        .trouble = "had logs whose GPUs cannot be told apart"};
    report_on_feed(cluster, feed, fact, EMPTY_SPAN);
}

static void judge_gaps(const Cluster *cluster, const Feed *feed)
{
    if (!fails(cluster, feed, "gaps", feed->most_gaps != NULL)) {
        return;
    }
    const Tally *worst = &feed->most_gaps->tally;
    const char *when = words_for_sighting(cluster, &worst->gaps);
    const char *total = pr_figure(worst->gap_seconds, "s");
    const char *message =
        worst->gaps.count == 1
            ? pr_intern_format("%s has a gap of %s, which began %s.", words_for_log(feed), total,
                               when)
            : pr_intern_format("%s has %s of %s in all. The longest began %s.", words_for_log(feed),
                               pr_counted(worst->gaps.count, "gap"), total, when);
    double share = worst->gap_seconds / (worst->gap_seconds + worst->seconds);
    PrFact fact = {.says = {share >= LARGE_GAPS ? PR_WARNING : PR_INFO, "gaps", "Gaps in the log",
                            message,
                            "Means and energy leave this time out. Check whether the node or only "
                            "the logger stopped.",
                            "timeline", .weight = share / 2},
                   .trouble = "had gaps in their logs",
                   .figures = &(PrFigures){worst->gap_seconds, 0, "s"}};
    PrTime end = time_after(worst->gaps.time, llround(worst->longest_gap * PR_SECOND));
    report_on_feed(cluster, feed, fact, (Span){worst->gaps.time, end});
}

static PrTime within_period(const Cluster *cluster, PrTime time)
{
    return time < cluster->options->period.end ? time : cluster->options->period.end;
}

/* `leader` is the feed of the same job that goes on longest, of those that began before this one
 * ended. A log that began later is that of another run. */
static void judge_stop(const Cluster *cluster, const Feed *feed, const Feed *leader)
{
    PrTime end = within_period(cluster, leader->span.last);
    double missing = seconds_of(time_between(feed->span.last, end));
    /* A site may go over from logs of nodes to logs of jobs. */
    bool is_taken_over =
        feed->job == NULL && time_between(feed->span.last, feed->gpus_seen) > feed->longest_pause;
    bool has_stopped = leader->is_in_period && !is_taken_over &&
                       missing > seconds_of(feed->longest_pause) &&
                       missing > cluster->options->thresholds.stopped_after;
    if (!fails(cluster, feed, "log-stopped", has_stopped)) {
        return;
    }
    const char *message =
        pr_intern_format("%s stopped on %s. Other nodes went on for %s more.", words_for_log(feed),
                         words_for_time(cluster, feed->span.last), pr_figure(round(missing), "s"));
    PrFact fact = {.says = {PR_WARNING, "log-stopped", "A node's log stopped", message,
                            "Nothing is known of its GPUs since then. Check whether the node or "
                            "only the logger is down.",
                            "timeline", .weight = 0.95},
                   .trouble = "stopped logging",
                   .figures =
                       &(PrFigures){missing, cluster->options->thresholds.stopped_after, "s"}};
    report_on_feed(cluster, feed, fact, (Span){feed->span.last, end});
}

static int compare_feeds(const void *a, const void *b)
{
    const Feed *left = a;
    const Feed *right = b;
    int by_job = strcmp(left->job != NULL ? left->job : "", right->job != NULL ? right->job : "");
    if (by_job != 0 || left->span.first != right->span.first) {
        return by_job != 0 ? by_job : left->span.first < right->span.first ? -1 : 1;
    }
    return strcmp(left->node != NULL ? left->node : "", right->node != NULL ? right->node : "");
}

/* The feeds are those of one job, by their starts. */
static void judge_stops(const Cluster *cluster, const Feed *feeds, size_t count)
{
    const Feed **leaders = pr_allocate(count, sizeof(Feed *)); /* of the feeds up to each */
    for (size_t i = 0; i < count; i++) {
        leaders[i] =
            i > 0 && leaders[i - 1]->span.last >= feeds[i].span.last ? leaders[i - 1] : &feeds[i];
    }
    for (size_t i = 0; i < count; i++) {
        size_t low = i;
        for (size_t high = count; high - low > 1;) {
            size_t middle = low + (high - low) / 2;
            *(feeds[middle].span.first <= feeds[i].span.last ? &low : &high) = middle;
        }
        if (feeds[i].node != NULL && feeds[i].span.last != PR_NULL_INT) {
            judge_stop(cluster, &feeds[i], leaders[low]);
        }
    }
    free(leaders);
}

void findings_on_logs(const Cluster *cluster)
{
    Feeds feeds = {.keys = pr_dict_create()};
    for (size_t i = 0; i < cluster->logs->count; i++) {
        const Log *log = &cluster->logs->items[i];
        if (log->job == NULL || log_matters(log, cluster->options, log->span)) {
            add_log(cluster, &feeds, log);
        }
    }
    size_t count = feeds.count;
    if (count > 0) {
        qsort(feeds.items, count, sizeof(Feed), compare_feeds);
    }
    for (size_t i = 0, first = 0; i < count; i++) {
        judge_driver(cluster, &feeds.items[i]);
        judge_sweeps(cluster, &feeds.items[i]);
        judge_gaps(cluster, &feeds.items[i]);
        if (i + 1 == count || feeds.items[i + 1].job != feeds.items[i].job) {
            judge_stops(cluster, &feeds.items[first], i + 1 - first);
            first = i + 1;
        }
    }
    free(feeds.items);
    pr_dict_destroy(feeds.keys);
}
