/* The records of a performance-tracking store, and the raw results they are made from. */
#include "hfbench/formats/format.h"

typedef struct KnownMetric {
    const char *name;
    const char *raw_name;
    const char *limit_name; /* in a raw result's "thresholds" */
    const char *unit;
    PrBetter better;
} KnownMetric;

static const KnownMetric KNOWN_METRICS[] = {
    {"latency", "avg_generation_time_s", "max_generation_time_s", "s", PR_BETTER_LOWER},
    {"throughput", "throughput_fps", NULL, NULL, PR_BETTER_HIGHER},
    {"memory", "max_peak_memory_mb", "max_peak_memory_mb", "MB", PR_BETTER_LOWER},
    {"text_encoder_time_s", NULL, "max_text_encoder_time_s", "s", PR_BETTER_LOWER},
    {"dit_time_s", NULL, "max_dit_time_s", "s", PR_BETTER_LOWER},
    {"vae_decode_time_s", NULL, "max_vae_decode_time_s", "s", PR_BETTER_LOWER},
};

static const char *const COHORT_NAMES[COHORT_KEY_COUNT] = {
    "workload_id",        "variant_id",          "benchmark_version",
    "recipe_fingerprint", "hardware_profile_id", "software_profile_id",
};

static const char *const MODEL_KEYS[] = {"model_id", "benchmark_id", NULL};
static const char *const GPU_KEYS[] = {"gpu_type", "device", NULL};
static const char *const COMMIT_KEYS[] = {"commit_sha", "commit", NULL};

/* A number whose name has one of these words describes the run, and measures nothing. */
static const char SETTING_WORDS[] = "id version number num seed timestamp date commit sha branch "
                                    "device status fingerprint success source eligible url scope "
                                    "type driver cuda";

/* Only a benchmark of video generation has these. */
static const char *const VIDEO_KEYS[] = {"throughput_fps", "dit_time_s", "vae_decode_time_s",
                                         "num_frames"};

static PrClaim probe(PrText head)
{
    bool has_model = head_has_key(head, "model_id") || head_has_key(head, "benchmark_id");
    bool has_place = head_has_key(head, "gpu_type") || head_has_key(head, "commit_sha") ||
                     head_has_key(head, "avg_generation_time_s");
    return has_model && has_place ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
}

static bool is_record(const PrJson *object)
{
    bool has_metric = false;
    for (size_t i = 0; i < PR_COUNT(KNOWN_METRICS); i++) {
        has_metric |= pr_json_member(object, KNOWN_METRICS[i].name) != NULL;
    }
    bool has_model = pr_json_member(object, "model_id") != NULL ||
                     pr_json_member(object, "benchmark_id") != NULL;
    bool has_place = pr_json_member(object, "timestamp") != NULL ||
                     pr_json_member(object, "gpu_type") != NULL ||
                     pr_json_member(object, "commit_sha") != NULL ||
                     pr_json_member(object, "avg_generation_time_s") != NULL;
    return has_model + has_place + has_metric >= 2;
}

/* As Python has it, except that a word for "no" is taken at its word. */
static bool is_truthy(const PrJson *value)
{
    if (value->kind == PR_JSON_STRING) {
        bool flag = value->text[0] != '\0';
        pr_parse_flag(pr_text_of(value->text), &flag);
        return flag;
    }
    if (value->kind == PR_JSON_BOOL || value->kind == PR_JSON_NUMBER) {
        return value->number != 0;
    }
    return value->count > 0;
}

static Lane lane_of(const PrJson *object, PrText source)
{
    if (pr_text_is(source, "local")) {
        return LANE_LOCAL;
    }
    if (pr_text_is(source, "scheduled_main")) {
        return LANE_MAIN;
    }
    double request = reader_number(pr_json_member(object, "pr_number"));
    return pr_text_is(source, "pr") || request > 0 ? LANE_PULL_REQUEST : LANE_MAIN;
}

static void read_standing(const PrJson *object, Run *run)
{
    const PrJson *success = pr_json_member(object, "success");
    const PrJson *mark = pr_json_member(object, "baseline_eligible");
    bool is_marked = mark != NULL && mark->kind == PR_JSON_BOOL && mark->number != 0;
    run->run_source = reader_text(object, "run_source");
    run->lane = lane_of(object, pr_text_of(run->run_source));
    run->branch = reader_branch(object);
    run->is_own = pr_json_member(object, "avg_generation_time_s") != NULL; /* a raw result */
    run->has_failed = success != NULL && !is_truthy(success);
    run->is_eligible = is_marked || (mark == NULL && pr_json_member(object, "run_source") == NULL);
    run->is_approved = is_marked || pr_text_is(pr_text_of(run->run_source), "scheduled_main");
    run->recorded_status = reader_text(object, "comparison_status");
    run->is_broken = pr_text_is(pr_text_of(run->recorded_status), "INFRA_ERROR");
}

static Run read_run(Reader *reader, const PrJson *object)
{
    Run run = reader_blank_run(reader, TOOL_RECORD);
    run.time = reader_time(reader, object, "timestamp");
    run.model = reader_first_text(object, MODEL_KEYS);
    run.gpu = reader_first_text(object, GPU_KEYS);
    run.commit = reader_first_text(object, COMMIT_KEYS);
    run.build_url = reader_text(object, "build_url");
    const PrJson *version = pr_json_member(object, "result_schema_version");
    run.is_schema_2 = reader_number(version) >= 2;
    for (size_t key = 0; key < COHORT_KEY_COUNT; key++) {
        run.cohort.keys[key] = reader_text(object, COHORT_NAMES[key]);
    }
    for (size_t i = 0; i < PR_COUNT(VIDEO_KEYS); i++) {
        run.makes_video |= pr_json_member(object, VIDEO_KEYS[i]) != NULL;
    }
    reader_take_fields(&run, object);
    read_standing(object, &run);
    return run;
}

static void read_tolerance(const PrJson *object, Measure *measure)
{
    const PrJson *own =
        pr_json_member(pr_json_member(object, "regression_thresholds"), measure->metric);
    const PrJson *gated = pr_json_member(own, "gated");
    measure->tolerance = (Tolerance){
        .share = reader_number(pr_json_member(own, "threshold_percent")),
        .amount = reader_number(pr_json_member(own, "threshold_absolute")),
        .is_gated = gated != NULL && gated->kind != PR_JSON_NULL ? is_truthy(gated) : NAN,
    };
}

static void read_known_metric(Reader *reader, const PrJson *object, const KnownMetric *known)
{
    const PrJson *value = pr_json_member(object, known->name);
    if (value == NULL && known->raw_name != NULL) {
        value = pr_json_member(object, known->raw_name);
    }
    Measure *measure =
        reader_add_measure(reader, (Measure){.metric = known->name,
                                             .value = reader_number(value),
                                             .unit = known->unit,
                                             .better = known->better,
                                             .position = (int)(known - KNOWN_METRICS)});
    if (measure == NULL) {
        if (value != NULL && value->kind == PR_JSON_STRING && value->text[0] != '\0') {
            reader_note(reader, pr_format("%s \"%.60s\" is not a number, and counts as "
                                          "missing",
                                          value->key, value->text));
        }
        return;
    }
    read_tolerance(object, measure);
    if (known->limit_name != NULL) {
        const PrJson *limits = pr_json_member(object, "thresholds");
        measure->limit = reader_number(pr_json_member(limits, known->limit_name));
    }
}

static bool is_further_metric(const PrJson *member)
{
    if (member->kind != PR_JSON_NUMBER && member->kind != PR_JSON_STRING) {
        return false;
    }
    for (size_t i = 0; i < PR_COUNT(KNOWN_METRICS); i++) {
        const KnownMetric *known = &KNOWN_METRICS[i];
        if (strcmp(member->key, known->name) == 0 ||
            (known->raw_name != NULL && strcmp(member->key, known->raw_name) == 0)) {
            return false;
        }
    }
    if (pr_unit_of_name(member->key, NULL) != NULL ||
        pr_better_of_name(member->key) != PR_BETTER_NEITHER) {
        return true;
    }
    /* Digits in a string under a name that tells nothing are likelier a version than a result. */
    return member->kind == PR_JSON_NUMBER && !pr_name_has_word(member->key, SETTING_WORDS);
}

static const char *unit_of(const char *name)
{
    bool is_frames = pr_text_ends_any_case(pr_text_of(name), pr_text_of("_fps"));
    return is_frames ? "frames/s" : pr_unit_of_name(name, NULL);
}

static void read_further_metrics(Reader *reader, const PrJson *object)
{
    for (const PrJson *member = object->child; member != NULL; member = member->next) {
        double value = reader_number(member);
        if (isfinite(value) && is_further_metric(member)) {
            Measure measure = {.metric = member->key,
                               .value = value,
                               .unit = unit_of(member->key),
                               .better = pr_better_of_name(member->key),
                               .position = PR_COUNT(KNOWN_METRICS)};
            read_tolerance(object, reader_add_measure(reader, measure));
        }
    }
}

static bool read_record(Reader *reader, const PrJson *object)
{
    if (!is_record(object)) {
        return false;
    }
    if (!reader_allows_size(reader, object) ||
        !reader_allows_size(reader, pr_json_member(object, "regression_thresholds"))) {
        return true;
    }
    Run run = read_run(reader, object);
    history_add_run(&reader->history, &run);
    for (size_t i = 0; i < PR_COUNT(KNOWN_METRICS); i++) {
        read_known_metric(reader, object, &KNOWN_METRICS[i]);
    }
    read_further_metrics(reader, object);
    return true;
}

const Format RECORD_FORMAT = {probe, read_record};
