#include "lib/warehouse/curate/trial.h"

#include <stdlib.h>

enum { MS_PER_SECOND = 1000 };

/* About three years. A longer trial or request is a fault, and would overflow a time. */
static const double MAX_SECONDS = 1e8;

/* Text under a name with one of these words differs from run to run. Any other, such as
 * --metadata framework=vllm, sets a point apart. */
static const char INCIDENTAL_WORDS[] =
    "id model gpu device backend endpoint rate date time version sha git commit branch build "
    "revision run job url host node hostname image timestamp driver cuda kernel machine ms "
    "throughput goodput duration json csv concurrency prompts";

/* It may be written as text. */
static double number_of(const PrJson *item)
{
    double number = NAN;
    if (item == NULL || item->kind == PR_JSON_NUMBER) {
        return item != NULL ? item->number : NAN;
    }
    return pr_parse_number(pr_text_of(item->text), &number) ? number : NAN;
}

double trial_number(const Trial *trial, const char *keys)
{
    for (PrText rest = pr_text_of(keys); rest.size > 0;) {
        double number = number_of(pr_json_member(trial->json, pr_intern(pr_text_cut(&rest, ' '))));
        if (isfinite(number)) {
            return number;
        }
    }
    return NAN;
}

static void add_setting(PrBuffer *point, const char *name, const PrJson *value)
{
    if (value == NULL || value->text == NULL || value->text[0] == '\0') {
        return;
    }
    pr_append_format(point, ", %s%s", name, name[0] != '\0' ? " " : "");
    double number = 0;
    if (pr_parse_number(pr_text_of(value->text), &number)) {
        pr_append_format(point, "%g", number);
    } else {
        pr_append_string(point, value->text);
    }
}

static const char *model_of(const PrJson *json)
{
    static const char *const KEYS[] = {"model_id", "model", "model_path"};
    const PrJson *const places[] = {json, pr_json_member(json, "server_info")};
    for (size_t i = 0; i < PR_COUNT(places) * PR_COUNT(KEYS); i++) {
        const char *model = pr_json_text(places[i / PR_COUNT(KEYS)], KEYS[i % PR_COUNT(KEYS)]);
        if (model != NULL && model[0] != '\0') {
            return model;
        }
    }
    return "serving";
}

/* Stored rows are compared by this text, so its form must not change. */
static const char *point_of(const PrJson *json)
{
    PrBuffer point = {0};
    pr_append_string(&point, model_of(json));
    add_setting(&point, "", pr_json_member(json, "backend"));
    for (const PrJson *member = json->child; member != NULL; member = member->next) {
        if (member->kind == PR_JSON_STRING && !pr_name_has_word(member->key, INCIDENTAL_WORDS)) {
            add_setting(&point, same(member->key, "dataset_name") ? "" : member->key, member);
        }
    }
    add_setting(&point, "rate", pr_json_member(json, "request_rate"));
    if (pr_json_number(json, "burstiness") != 1) {
        add_setting(&point, "burstiness", pr_json_member(json, "burstiness"));
    }
    const char *dataset = pr_json_text(json, "dataset_name");
    double input = pr_json_number(json, "random_input_len");
    double output = pr_json_number(json, "random_output_len");
    if ((dataset == NULL || strstr(dataset, "random") != NULL) && isfinite(input + output)) {
        pr_append_format(&point, ", %.0f in, %.0f out", input, output);
    }
    return pr_buffer_intern(&point);
}

static Remove remove_of(const PrJson *json)
{
    for (const PrJson *member = json->child; member != NULL; member = member->next) {
        if (words_have("repeat_count, repeat_source_files, source_files", member->key)) {
            return REMOVE_AGGREGATE;
        }
    }
    bool is_own = pr_json_member(json, "duration") != NULL || pr_json_member(json, "date") != NULL;
    return is_own && pr_json_member(json, "result_json") == NULL ? REMOVE_NONE : REMOVE_SUMMARY;
}

static PrTime span_of(double seconds)
{
    return seconds >= 0 && seconds < MAX_SECONDS ? llround(seconds * PR_SECOND) : 0;
}

bool trial_read(const PrJson *json, const Artifact *file, const PrZone *zone, Trial *trial)
{
    *trial = (Trial){json, file, .start = PR_NULL_INT, .end = PR_NULL_INT};
    if (json->kind != PR_JSON_OBJECT || isnan(trial_number(trial, "request_throughput"))) {
        return false;
    }
    double concurrency = trial_number(trial, "max_concurrency");
    double completed = trial_number(trial, "completed");
    trial->remove = remove_of(json);
    trial->point = point_of(json);
    trial->concurrency =
        concurrency >= 0 && concurrency <= INT32_MAX ? (int64_t)concurrency : PR_NULL_INT;
    trial->has_failed = completed == 0;
    trial->lengths = (Lengths){trial_number(trial, "total_input_tokens") / completed,
                               trial_number(trial, "total_output_tokens") / completed};
    trial->seconds = trial_number(trial, "duration");
    /* vLLM takes the date when it has finished. */
    PrText date = pr_text_of(pr_json_text(json, "date"));
    PrTime end = 0;
    if ((pr_parse_time(date, "%Y%m%d-%H%M%S", zone, &end) || parse_moment(date, zone, &end)) &&
        end > 0 && end < INT64_MAX - 2 * (PrTime)MAX_SECONDS * PR_SECOND) {
        trial->end = end;
        trial->start = end - span_of(trial->seconds);
    }
    return true;
}

/* The lists that --save-detailed adds, each at the same request. */
typedef struct Lists {
    const PrJson *ttft;
    const PrJson *gaps;
    const PrJson *input;
    const PrJson *output;
    const PrJson *error;
    const PrJson *start;
} Lists;

static double take_number(const PrJson **item)
{
    double number = number_of(*item);
    *item = *item != NULL ? (*item)->next : NULL;
    return number;
}

static double take_sum(const PrJson **list)
{
    double sum = *list != NULL ? 0 : NAN;
    for (const PrJson *item = *list != NULL ? (*list)->child : NULL; item != NULL;
         item = item->next) {
        sum += number_of(item);
    }
    take_number(list);
    return sum;
}

/* Sets *latency_ms to NaN if the request failed. `origin` is the earliest of the start times,
 * which count from no fixed moment. */
static bool add_request(Staging *staging, const Trial *trial, Lists *lists, double origin,
                        RequestFigures *figures, double *latency_ms)
{
    bool failed = lists->error != NULL && pr_text_of(lists->error->text).size > 0;
    take_number(&lists->error);
    double ttft = take_number(&lists->ttft);
    double latency = ttft + take_sum(&lists->gaps);
    PrTime offset = span_of(take_number(&lists->start) - origin);
    *latency_ms = failed ? NAN : latency * MS_PER_SECOND;
    figures->failed += failed;
    const struct {
        const char *metric;
        const char *unit;
        double value;
    } values[] = {{"failed", NULL, failed},
                  {"latency_ms", "ms", *latency_ms},
                  {"ttft_ms", "ms", failed ? NAN : ttft * MS_PER_SECOND},
                  {"prompt_tokens", NULL, take_number(&lists->input)},
                  {"completion_tokens", NULL, take_number(&lists->output)}};
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(values); i++) {
        Slice slice = slice_of(values[i].value);
        if (trial->start != PR_NULL_INT) {
            slice.start = trial->start + offset;
            slice.end = slice.start + span_of(latency);
        }
        slice.source = "requests";
        slice.scope = "request";
        slice.workload_point = trial->point;
        slice.concurrency_point = trial->concurrency;
        slice.metric = values[i].metric;
        slice.unit = values[i].unit;
        slice.file = trial->file->path;
        ok = !isfinite(values[i].value) ||
             staging_add_slice(staging, &slice, staging->context->error);
    }
    return ok;
}

static void describe_latencies(const double *ms, size_t count, double slo_ms,
                               RequestFigures *figures)
{
    double sum = 0;
    double squares = 0;
    figures->timely = isnan(slo_ms) ? NAN : 0;
    for (size_t i = 0; i < count; i++) {
        sum += ms[i];
        figures->timely += ms[i] <= slo_ms;
    }
    figures->mean_ms = sum / (double)count;
    for (size_t i = 0; i < count; i++) {
        squares += pow(ms[i] - figures->mean_ms, 2);
    }
    figures->deviation_ms = count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
    figures->p50_ms = pr_quantile(ms, count, 0.5);
    figures->p95_ms = pr_quantile(ms, count, 0.95);
    figures->p99_ms = pr_quantile(ms, count, 0.99);
}

bool trial_add_requests(Staging *staging, const Trial *trial, double slo_ms,
                        RequestFigures *figures)
{
    const PrJson *json = trial->json;
    Lists lists = {pr_json_first(json, "ttfts"),      pr_json_first(json, "itls"),
                   pr_json_first(json, "input_lens"), pr_json_first(json, "output_lens"),
                   pr_json_first(json, "errors"),     pr_json_first(json, "start_times")};
    *figures = (RequestFigures){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (lists.ttft == NULL) {
        return true;
    }
    double origin = NAN;
    for (const PrJson *start = lists.start; start != NULL; start = start->next) {
        /* A request that failed may have 0. */
        origin =
            number_of(start) != 0 || start == lists.start ? fmin(origin, number_of(start)) : origin;
    }
    size_t total = pr_json_member(json, "ttfts")->count;
    double *latencies = pr_allocate(total, sizeof *latencies);
    size_t count = 0;
    bool ok = true;
    figures->count = (double)total;
    figures->failed = lists.error != NULL ? 0 : NAN;
    while (ok && lists.ttft != NULL) {
        ok = add_request(staging, trial, &lists, origin, figures, &latencies[count]);
        count += isfinite(latencies[count]) != 0;
    }
    if (count > 0) {
        describe_latencies(latencies, count, slo_ms, figures);
    }
    free(latencies);
    return ok;
}
