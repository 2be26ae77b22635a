#include "document/finding_json.h"

#include "base/intern.h"
#include "base/memory.h"
#include "input/json.h"
#include "text/quote.h"
#include "text/text.h"
#include "time/scan.h"

static void put_about(PrJsonWriter *writer, const PrEntity *list)
{
    pr_json_open(writer, "about", '{', PR_JSON_ONE_LINE);
    for (; list != NULL && list->kind != NULL; list++) {
        pr_json_put_text(writer, list->kind, list->name);
    }
    pr_json_close(writer, '}');
}

/* An array, since a job may concern several nodes. */
void concerns_put_json(PrJsonWriter *writer, const PrEntity *list)
{
    pr_json_open(writer, "concerns", '[', PR_JSON_ONE_LINE);
    for (; list != NULL && list->kind != NULL; list++) {
        pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(writer, list->kind, list->name);
        pr_json_close(writer, '}');
    }
    pr_json_close(writer, ']');
}

static void put_amount(PrJsonWriter *writer, const char *key, double amount)
{
    if (amount > 0) {
        pr_json_put_number(writer, key, amount);
    }
}

void impact_put_json(PrJsonWriter *writer, const PrImpact *impact)
{
    pr_json_open(writer, "impact", '{', PR_JSON_ONE_LINE);
    put_amount(writer, "gpu_hours", impact->gpu_hours);
    put_amount(writer, "money", impact->money);
    if (impact->money > 0) {
        pr_json_put_text(writer, "currency", impact->currency);
    }
    put_amount(writer, "seconds_per_run", impact->seconds_per_run);
    put_amount(writer, "share", impact->share);
    pr_json_close(writer, '}');
}

static void put_coincidences(PrJsonWriter *writer, const PrCoincidence *list)
{
    pr_json_open(writer, "coincidences", '[', PR_JSON_ONE_LINE);
    for (; list != NULL && list->field != NULL; list++) {
        pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(writer, "field", list->field);
        pr_json_put_text(writer, "before", list->before);
        pr_json_put_text(writer, "after", list->after);
        pr_json_close(writer, '}');
    }
    pr_json_close(writer, ']');
}

static void put_trail(PrJsonWriter *writer, const PrEvidence *trail)
{
    pr_json_open(writer, "trail", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < trail->count; i++) {
        pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_time(writer, "time", trail->times[i]);
        pr_json_put_number(writer, "value", trail->values[i]);
        pr_json_close(writer, '}');
    }
    pr_json_close(writer, ']');
}

static const char *origin_name(const Finding *finding)
{
    if (finding->about == NULL) {
        return "plain";
    }
    return finding->is_from_check ? "check" : "rule";
}

void finding_put_json(PrJsonWriter *writer, const Finding *finding)
{
    const PrFinding *what = &finding->what;
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "source", finding->source);
    pr_json_put_text(writer, "id", what->id);
    put_about(writer, finding->about);
    pr_json_put_text(writer, "severity", severity_name(what->severity));
    pr_json_put_text(writer, "status", finding_status_name(finding->status));
    pr_json_put_time(writer, "since", finding->since);
    pr_json_put_flag(writer, "may_be_older", finding->may_be_older);
    pr_json_put_text(writer, "reason", finding->status_reason);
    pr_json_put_time(writer, "muted_until", finding->muted_until);
    pr_json_put_text(writer, "subject", what->subject);
    pr_json_put_text(writer, "message", what->message);
    pr_json_put_text(writer, "advice", what->advice);
    pr_json_put_text(writer, "chart", what->chart);
    pr_json_put_text(writer, "url", what->url);
    pr_json_put_number(writer, "weight", what->weight);
    pr_json_put_text(writer, "origin", origin_name(finding));
    pr_json_put_text(writer, "trouble", finding->trouble);
    concerns_put_json(writer, finding->concerns);
    pr_json_put_time(writer, "start", finding->start);
    pr_json_put_time(writer, "end", finding->end);
    pr_json_put_flag(writer, "ended", finding->has_ended);
    pr_json_put_flag(writer, "good_news", finding->is_good_news);
    pr_json_put_number(writer, "value", finding->figures.value);
    pr_json_put_number(writer, "baseline", finding->figures.baseline);
    pr_json_put_text(writer, "unit", finding->figures.unit);
    impact_put_json(writer, &finding->impact);
    put_coincidences(writer, finding->coincidences);
    put_trail(writer, &finding->trail);
    pr_json_close(writer, '}');
}

PrTime json_time(const PrJson *object, const char *key)
{
    PrTime time = 0;
    const char *text = json_text(object, key);
    return text != NULL && scan_time(pr_text_of(text), NULL, &time) ? time : PR_NULL_INT;
}

static size_t count_children(const PrJson *object, const char *key)
{
    const PrJson *member = json_member(object, key);
    return member != NULL ? member->count : 0;
}

/* From an object, or an array of objects of one member. Release the list with free(). */
static PrEntity *read_entities(const PrJson *object, const char *key)
{
    PrEntity *list = mem_allocate(count_children(object, key) + 1, sizeof *list);
    PrEntity *next = list;
    for (const PrJson *item = json_first(object, key); item != NULL; item = item->next) {
        const PrJson *member = item->child != NULL ? item->child : item;
        if (member->key != NULL) {
            *next++ = (PrEntity){member->key, member->text};
        }
    }
    return list;
}

static PrCoincidence *read_coincidences(const PrJson *object)
{
    PrCoincidence *list = mem_allocate(count_children(object, "coincidences") + 1, sizeof *list);
    PrCoincidence *next = list;
    for (const PrJson *item = json_first(object, "coincidences"); item != NULL; item = item->next) {
        *next++ = (PrCoincidence){json_text(item, "field"), json_text(item, "before"),
                                  json_text(item, "after")};
    }
    return list;
}

static PrEvidence read_trail(const PrJson *object, const char *unit, PrArena *arena)
{
    PrTime *times = arena_allocate(arena, count_children(object, "trail"), sizeof *times);
    double *values = arena_allocate(arena, count_children(object, "trail"), sizeof *values);
    size_t count = 0;
    for (const PrJson *item = json_first(object, "trail"); item != NULL; item = item->next) {
        times[count] = json_time(item, "time");
        values[count] = json_number(item, "value");
        count += times[count] != PR_NULL_INT;
    }
    return (PrEvidence){NULL, unit, times, values, count};
}

static PrFinding read_words(const PrJson *object)
{
    const char *url = json_text(object, "url");
    const char *message = json_text(object, "message");
    PrFinding what = {.severity = PR_WARNING,
                      .id = json_text(object, "id"),
                      .subject = json_text(object, "subject"),
                      .message = message != NULL ? message : "",
                      .advice = json_text(object, "advice"),
                      .url = url_is_safe(url) ? url : NULL,
                      .weight = json_number(object, "weight")};
    severity_parse(json_text(object, "severity"), &what.severity);
    return what;
}

static Finding read_fact(const PrJson *object, PrArena *arena)
{
    PrEntity *about = read_entities(object, "about");
    PrEntity *concerns = read_entities(object, "concerns");
    PrCoincidence *coincidences = read_coincidences(object);
    const PrJson *impact = json_member(object, "impact");
    PrFigures figures = {json_number(object, "value"), json_number(object, "baseline"),
                         json_text(object, "unit")};
    PrFact fact = {.says = read_words(object),
                   .trouble = json_text(object, "trouble"),
                   .about = about,
                   .concerns = concerns,
                   .start = json_time(object, "start"),
                   .end = json_time(object, "end"),
                   .has_ended = json_flag(object, "ended", false),
                   .is_good_news = json_flag(object, "good_news", false),
                   .figures = &figures,
                   .impact = {json_number(impact, "gpu_hours"), json_number(impact, "money"),
                              json_text(impact, "currency"), json_number(impact, "seconds_per_run"),
                              json_number(impact, "share")},
                   .coincidences = coincidences};
    Finding finding = finding_from_fact(&fact, arena);
    free(about);
    free(concerns);
    free(coincidences);
    return finding;
}

bool finding_from_json(const PrJson *object, PrArena *arena, Finding *finding)
{
    const char *origin = json_text(object, "origin");
    bool is_plain = origin == NULL || text_equal(origin, "plain");
    *finding = is_plain ? finding_plain(read_words(object)) : read_fact(object, arena);
    finding->is_from_check = text_equal(origin, "check");
    finding->source = intern_string(json_text(object, "source"));
    finding->trail = read_trail(object, finding->figures.unit, arena);
    finding->since = json_time(object, "since");
    finding->may_be_older = json_flag(object, "may_be_older", false);
    finding->status_reason = intern_string(json_text(object, "reason"));
    finding->muted_until = json_time(object, "muted_until");
    for (int status = FINDING_NEW; status <= FINDING_MUTED; status++) {
        if (text_equal(json_text(object, "status"), finding_status_name((FindingStatus)status))) {
            finding->status = (FindingStatus)status;
        }
    }
    return finding->what.id != NULL;
}
