/* The serving benchmarks of vLLM and SGLang. Runs are comparable only under the same load, so
 * that goes into the variant. */
#include "hfbench/formats/format.h"

static const char *const MODEL_KEYS[] = {"model_id", "model", "model_path", NULL};
static const char *const GPU_KEYS[] = {"gpu_type", "gpu", "device", NULL};
static const char *const COMMIT_KEYS[] = {"commit_sha", "commit", "git_commit", "git_sha", NULL};

static const char *const MAIN_METRICS[] = {"output_throughput", "median_ttft_ms", "p99_ttft_ms",
                                           "median_tpot_ms"};

/* Text under a name with one of these words is shown elsewhere, or differs from run to run. Any
 * other, such as --metadata framework=vllm, sets a series apart. */
static const char INCIDENTAL_WORDS[] =
    "id model gpu device backend endpoint rate date time version sha git commit branch build "
    "revision run job url host node hostname image timestamp driver cuda kernel machine ms "
    "throughput goodput duration";

/* The first releases of SGLang had other names for these. */
static const struct {
    const char *old;
    const char *now;
} OLD_NAMES[] = {
    {"output_token_throughput", "output_throughput"},
    {"mean_e2e_latency", "mean_e2e_latency_ms"},
    {"median_e2e_latency", "median_e2e_latency_ms"},
    {"median_ttft", "median_ttft_ms"},
    {"median_itl", "median_itl_ms"},
};

static PrClaim probe(PrText head)
{
    /* SGLang can put a long server_info before its results. */
    bool has_results = head_has_key(head, "request_throughput") || head_has_key(head, "backend");
    return has_results && head_has_key(head, "request_rate") ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static void add_setting(PrBuffer *variant, const char *name, const PrJson *value)
{
    if (value == NULL || value->text == NULL || value->text[0] == '\0') {
        return;
    }
    pr_append_format(variant, "%s%s%s", variant->size > 0 ? ", " : "", name,
                     name[0] != '\0' ? " " : "");
    double number = reader_number(value);
    if (isnan(number)) {
        pr_append(variant, pr_text_of(value->text));
    } else {
        pr_append_format(variant, "%g", number);
    }
}

static void add_lengths(PrBuffer *variant, const PrJson *result)
{
    const char *dataset = pr_json_text(result, "dataset_name");
    double input = pr_json_number(result, "random_input_len");
    double output = pr_json_number(result, "random_output_len");
    if ((dataset == NULL || strstr(dataset, "random") != NULL) && isfinite(input + output)) {
        pr_append_format(variant, ", %.0f in, %.0f out", input, output);
    }
}

/* vLLM states neither dataset nor lengths. See "loads.h". */
static void measure_lengths(const PrJson *result, Run *run)
{
    double requests = pr_json_number(result, "completed");
    double input = pr_json_number(result, "total_input_tokens") / requests;
    double output = pr_json_number(result, "total_output_tokens") / requests;
    if (pr_json_member(result, "dataset_name") == NULL &&
        isnan(pr_json_number(result, "random_input_len")) && isfinite(input + output)) {
        run->mean_input = input;
        run->mean_output = fmax(output, 1);
    }
}

static const char *variant_of(const PrJson *result)
{
    PrBuffer variant = {0};
    add_setting(&variant, "", pr_json_member(result, "backend"));
    for (const PrJson *member = result->child; member != NULL; member = member->next) {
        if (member->kind == PR_JSON_STRING && !pr_name_has_word(member->key, INCIDENTAL_WORDS)) {
            bool is_dataset = strcmp(member->key, "dataset_name") == 0;
            add_setting(&variant, is_dataset ? "" : member->key, member);
        }
    }
    add_setting(&variant, "rate", pr_json_member(result, "request_rate"));
    add_setting(&variant, "concurrency", pr_json_member(result, "max_concurrency"));
    if (pr_json_number(result, "burstiness") != 1) {
        add_setting(&variant, "burstiness", pr_json_member(result, "burstiness"));
    }
    add_lengths(&variant, result);
    return keep_text(pr_buffer_intern(&variant));
}

static void read_metric(Reader *reader, const Run *run, const PrJson *member)
{
    PrText key = pr_text_of(member->key);
    key.size -= pr_text_ends(key, ":"); /* some versions write "request_goodput:" */
    for (size_t i = 0; i < PR_COUNT(OLD_NAMES); i++) {
        key = pr_text_is(key, OLD_NAMES[i].old) ? pr_text_of(OLD_NAMES[i].now) : key;
    }
    Measure measure = {
        .metric = pr_intern(key),
        .value = reader_number(member),
        .is_minor = true,
    };
    /* The tools write 0 for the latencies of a run without a success. */
    if (pr_text_ends(key, "_ms") && !run->is_broken) {
        measure.unit = "ms";
        measure.better = PR_BETTER_LOWER;
    } else if (pr_text_ends(key, "_throughput") || pr_text_ends(key, "_goodput")) {
        measure.unit = pr_text_starts(key, "request_") ? "requests/s" : "tokens/s";
        measure.better = PR_BETTER_HIGHER;
    } else {
        return;
    }
    for (size_t i = 0; i < PR_COUNT(MAIN_METRICS); i++) {
        measure.is_minor &= !pr_text_is(key, MAIN_METRICS[i]);
    }
    reader_add_measure(reader, measure);
}

static const char *model_of(const PrJson *result)
{
    const PrJson *server = pr_json_member(result, "server_info");
    const char *model = reader_first_text(result, MODEL_KEYS);
    if (model == NULL) {
        model = reader_first_text(server, MODEL_KEYS);
    }
    return model != NULL ? model : keep_text("serving");
}

static bool is_result(const PrJson *result)
{
    if (pr_json_member(result, "request_throughput") != NULL) {
        return pr_json_member(result, "completed") != NULL;
    }
    return pr_json_member(result, "backend") != NULL &&
           pr_json_member(result, "request_rate") != NULL &&
           (pr_json_member(result, "output_throughput") != NULL ||
            pr_json_member(result, "output_token_throughput") != NULL);
}

static bool read_result(Reader *reader, const PrJson *result)
{
    if (!is_result(result)) {
        return false;
    }
    if (!reader_allows_size(reader, result)) {
        return true;
    }
    Run run = reader_blank_run(reader, TOOL_SERVING);
    run.time = reader_time(reader, result, "date");
    run.model = model_of(result);
    run.gpu = reader_first_text(result, GPU_KEYS);
    run.commit = reader_first_text(result, COMMIT_KEYS);
    run.variant = variant_of(result);
    measure_lengths(result, &run);
    reader_take_fields(&run, result);
    run.samples = pr_json_integer(result, "completed");
    run.is_broken = run.samples == 0;
    run.failures =
        fmax(pr_json_number(result, "num_prompts") - pr_json_number(result, "completed"), 0);
    run.has_failed = run.is_broken || run.failures > 0;
    history_add_run(&reader->history, &run);
    for (const PrJson *member = result->child; member != NULL; member = member->next) {
        read_metric(reader, &run, member);
    }
    return true;
}

const Format SERVING_FORMAT = {probe, read_result};
