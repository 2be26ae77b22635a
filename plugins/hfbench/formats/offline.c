/* The offline benchmarks of vLLM, `bench latency` and `bench throughput`. Their results name no
 * model, so the file's name stands for it. */
#include "hfbench/formats/format.h"

enum { LEAST_DATE_DIGITS = 8 };

static const char DIGITS[] = "0123456789";

static PrClaim probe(PrText head)
{
    bool is_latency = head_has_key(head, "avg_latency") && head_has_key(head, "latencies");
    bool is_throughput =
        head_has_key(head, "total_num_tokens") && head_has_key(head, "requests_per_second");
    return is_latency || is_throughput ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

/* "20260301" or "2026-03-01". */
static bool starts_date(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return text[0] == '2' && text[1] == '0' &&
           (digits >= LEAST_DATE_DIGITS ||
            (digits == strlen("2026") && strspn(text, "0123456789-") >= strlen("2026-03-01")));
}

/* Files whose names differ only in a date, or are mere numbers, are runs of one benchmark. */
static const char *model_of(const Reader *reader, const PrJson *result, const char *otherwise)
{
    static const char *const KEYS[] = {"model_id", "model", NULL};
    const char *stated = reader_first_text(result, KEYS);
    if (stated != NULL) {
        return stated;
    }
    const char *stem = pr_path_stem(reader->file);
    PrBuffer name = {0};
    for (const char *at = stem; *at != '\0';) {
        if (starts_date(at)) {
            at += strspn(at, "0123456789-_:TZ");
        } else {
            pr_append(&name, (PrText){at++, 1});
        }
    }
    PrText text = pr_buffer_text(&name);
    text.size -= pr_text_ends(text, "-") || pr_text_ends(text, "_");
    const char *model =
        strspn(text.data, DIGITS) >= text.size ? keep_text(otherwise) : pr_intern(text);
    free(name.data);
    return model;
}

static void add_run(Reader *reader, const PrJson *result, const char *otherwise, int64_t samples)
{
    Run run = reader_blank_run(reader, TOOL_OFFLINE);
    run.model = model_of(reader, result, otherwise);
    run.time = reader_time(reader, result, "date");
    run.samples = samples;
    history_add_run(&reader->history, &run);
}

static void read_latency(Reader *reader, const PrJson *result, const PrJson *percentiles)
{
    add_run(reader, result, "latency", (int64_t)pr_json_member(result, "latencies")->count);
    Measure measure = {.metric = "latency",
                       .value = reader_number(pr_json_member(result, "avg_latency")),
                       .unit = "s",
                       .better = PR_BETTER_LOWER};
    reader_add_measure(reader, measure);
    measure.is_minor = true;
    bool has_any = percentiles != NULL && percentiles->kind == PR_JSON_OBJECT;
    for (const PrJson *item = has_any ? percentiles->child : NULL; item != NULL;
         item = item->next) {
        measure.metric = pr_intern_format("p%s_latency", item->key);
        measure.value = reader_number(item);
        reader_add_measure(reader, measure);
    }
}

static void read_throughput(Reader *reader, const PrJson *result)
{
    add_run(reader, result, "throughput", pr_json_integer(result, "num_requests"));
    reader_add_measure(
        reader, (Measure){.metric = "tokens_per_second",
                          .value = reader_number(pr_json_member(result, "tokens_per_second")),
                          .unit = "tokens/s",
                          .better = PR_BETTER_HIGHER});
    reader_add_measure(
        reader, (Measure){.metric = "requests_per_second",
                          .value = reader_number(pr_json_member(result, "requests_per_second")),
                          .unit = "requests/s",
                          .better = PR_BETTER_HIGHER,
                          .is_minor = true});
}

static bool read_result(Reader *reader, const PrJson *result)
{
    if (pr_json_member(result, "avg_latency") != NULL &&
        pr_json_member(result, "latencies") != NULL) {
        const PrJson *percentiles = pr_json_member(result, "percentiles");
        if (reader_allows_size(reader, percentiles)) {
            read_latency(reader, result, percentiles);
        }
        return true;
    }
    if (pr_json_member(result, "total_num_tokens") != NULL &&
        pr_json_member(result, "requests_per_second") != NULL) {
        read_throughput(reader, result);
        return true;
    }
    return false;
}

const Format OFFLINE_FORMAT = {probe, read_result};
