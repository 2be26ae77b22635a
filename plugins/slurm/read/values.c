#include "slurm/read/values.h"

static const char *const STATES[] = {"COMPLETED", "FAILED",    "CANCELLED",     "RUNNING",
                                     "PENDING",   "TIMEOUT",   "OUT_OF_MEMORY", "NODE_FAIL",
                                     "PREEMPTED", "REQUEUED",  "RESIZING",      "DEADLINE",
                                     "REVOKED",   "SUSPENDED", "BOOT_FAIL"};

static const char *const NULL_WORDS[] = {"Unknown", "None", "UNLIMITED", "Partition_Limit",
                                         "INVALID", "N/A",  "0?"};

bool value_is_null(PrText text)
{
    for (size_t i = 0; i < PR_COUNT(NULL_WORDS); i++) {
        if (text.size == 0 ||
            (text.data[0] == NULL_WORDS[i][0] && pr_text_is(text, NULL_WORDS[i]))) {
            return true;
        }
    }
    return false;
}

/* How many of its first bytes are digits, or among `others`. */
static size_t count_digits(PrText text, const char *others)
{
    size_t count = 0;
    while (count < text.size && text.data[count] != '\0' &&
           (pr_is_digit(text.data[count]) || strchr(others, text.data[count]) != NULL)) {
        count++;
    }
    return count;
}

static bool is_digits(PrText text)
{
    return text.size > 0 && count_digits(text, "") == text.size;
}

/* 123, 123_4, 123+0 or 123_[5-9%2], and perhaps a step after a dot. Slurm cuts a long list of
 * tasks short, so its bracket need not close. */
static bool is_job_id(PrText text)
{
    PrText job = pr_text_cut(&text, '.');
    const char *others = pr_text_holds(job, "_[") ? "_+[]-,%:" : "_+";
    return count_digits(job, "") > 0 && count_digits(job, others) == job.size;
}

static bool is_state(PrText text)
{
    PrText word = pr_text_cut(&text, ' ');
    for (size_t i = 0; i < word.size; i++) {
        if ((word.data[i] < 'A' || word.data[i] > 'Z') && word.data[i] != '_' &&
            word.data[i] != '+') {
            return false;
        }
    }
    return word.size != 1 && (text.size == 0 || text.data[0] == 'b' || text.data[0] == '+');
}

const char *state_named(PrText text)
{
    bool is_cut = pr_text_ends(text, "+");
    text.size -= is_cut;
    PrText word = pr_text_cut(&text, ' ');
    for (size_t i = 0; word.size > 2 && i < PR_COUNT(STATES); i++) {
        if (pr_text_is(word, STATES[i]) ||
            (is_cut && strncmp(STATES[i], word.data, word.size) == 0 &&
             strlen(STATES[i]) >= word.size)) {
            return STATES[i];
        }
    }
    return NULL;
}

static bool is_exit_code(PrText text)
{
    PrText status = pr_text_cut(&text, ':');
    return is_digits(status) && is_digits(text);
}

static bool is_tres(PrText list)
{
    while (list.size > 0) {
        if (!pr_text_holds(pr_text_cut(&list, ','), "=")) {
            return false;
        }
    }
    return true;
}

static bool has_closed_brackets(PrText text)
{
    int depth = 0;
    for (size_t i = 0; i < text.size && depth >= 0; i++) {
        depth += (text.data[i] == '[') - (text.data[i] == ']');
    }
    return depth == 0;
}

static bool parse_time(PrText text, Clock clock, PrTime *time)
{
    bool ok = pr_parse_time(text, is_digits(text) ? "epoch_s" : clock.format, clock.zone, time);
    if (ok && *time == 0) {
        *time = PR_NULL_INT;
    }
    return ok && (*time == PR_NULL_INT || (*time > 0 && (double)*time < LATEST_EPOCH * PR_SECOND));
}

/* D-HH:MM:SS, HH:MM:SS or MM:SS.mmm. */
static bool parse_duration(PrText text, double *seconds)
{
    PrText rest = text;
    PrText first = pr_text_cut(&rest, ':');
    double minutes = 0;
    if (is_digits(first) && rest.size > 0 && count_digits(rest, ".") == rest.size) {
        bool ok = pr_parse_number(first, &minutes) && pr_parse_number(rest, seconds);
        *seconds += minutes * 60;
        return ok;
    }
    return rest.size > 0 && pr_parse_duration(text, seconds) && *seconds >= 0;
}

/* A number, perhaps with K, M, G, T or P for a power of `step`. */
static bool parse_scaled(PrText text, double step, double *number)
{
    static const char SUFFIXES[] = "KMGTP";
    const char *suffix =
        text.size > 1 ? memchr(SUFFIXES, text.data[text.size - 1], sizeof SUFFIXES - 1) : NULL;
    text.size -= suffix != NULL;
    if (count_digits(text, ".") != text.size || !pr_parse_number(text, number)) {
        return false;
    }
    double factor = 1;
    for (const char *each = SUFFIXES; suffix != NULL && each <= suffix; each++) {
        factor *= step;
    }
    *number *= factor;
    return *number < 1e20;
}

static bool parse_amount(Shape shape, PrText text, double *number)
{
    if (shape == SHAPE_DURATION) {
        bool ok = parse_duration(text, number);
        *number = *number < LONGEST_SECONDS ? *number : NAN;
        return ok;
    }
    /* Before Slurm 21.08, ReqMem is for each node or core. */
    text.size -= shape == SHAPE_SIZE && (pr_text_ends(text, "n") || pr_text_ends(text, "c"));
    return parse_scaled(text, shape == SHAPE_ENERGY ? 1000 : 1024, number);
}

bool value_parse(Shape shape, PrText text, Clock clock, PrValue *value)
{
    *value = pr_null(shape == SHAPE_TIME ? PR_TIME : PR_REAL);
    switch (shape) {
    case SHAPE_WORD:
    case SHAPE_FREE:
        return true;
    case SHAPE_JOB_ID:
        return is_job_id(text);
    case SHAPE_STATE:
        return is_state(text);
    case SHAPE_EXIT_CODE:
        return text.size == 0 || is_exit_code(text);
    case SHAPE_TRES:
        return is_tres(text);
    case SHAPE_HOSTS:
        return has_closed_brackets(text);
    case SHAPE_TIME:
        return value_is_null(text) || parse_time(text, clock, &value->integer);
    default:
        return value_is_null(text) || parse_amount(shape, text, &value->real);
    }
}

const char *shape_name(Shape shape)
{
    static const char *const NAMES[] = {[SHAPE_WORD] = "text",
                                        [SHAPE_FREE] = "text",
                                        [SHAPE_JOB_ID] = "a job's ID",
                                        [SHAPE_STATE] = "a state",
                                        [SHAPE_EXIT_CODE] = "like 1:0",
                                        [SHAPE_TRES] = "like cpu=8,mem=4G",
                                        [SHAPE_HOSTS] = "a node list",
                                        [SHAPE_TIME] = "a time with one reading; set `time_format`",
                                        [SHAPE_DURATION] = "a duration",
                                        [SHAPE_COUNT] = "a number",
                                        [SHAPE_ENERGY] = "a number",
                                        [SHAPE_SIZE] = "a size"};
    return NAMES[shape];
}

double tres_amount(PrText list, const char *name)
{
    while (list.size > 0) {
        PrText amount = pr_text_cut(&list, ',');
        double number = NAN;
        if (pr_text_is(pr_text_cut(&amount, '='), name) && parse_scaled(amount, 1024, &number)) {
            return number;
        }
    }
    return NAN;
}

double tres_gpus(PrText list)
{
    /* Beside the count of all GPUs, those of each model are the same ones again. */
    double all = tres_amount(list, "gres/gpu");
    double of_models = 0;
    while (isnan(all) && list.size > 0) {
        PrText item = pr_text_cut(&list, ',');
        size_t start = item.size;
        while (start > 0 && item.data[start - 1] != '=' && item.data[start - 1] != ':') {
            start--;
        }
        double count = 0;
        if ((pr_text_starts(item, "gres/gpu:") || pr_text_starts(item, "gpu:")) &&
            parse_scaled(pr_text_after(item, start), 1024, &count)) {
            of_models += count;
        }
    }
    return isnan(all) ? of_models : all;
}
