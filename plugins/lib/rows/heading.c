#include "lib/rows/heading.h"

static const char MAIN_TIME_NAMES[] = "time timestamp datetime date ts t day";
static const char TIME_WORDS[] = "time timestamp datetime date ts at epoch unix unixtime utc "
                                 "created updated start started end ended walltime";
static const char CLOCK_NAMES[] = "time clock hour";
static const char CODE_WORDS[] = "id jobid version release sha commit hash revision ip";
static const char DATE_WORDS[] = "date datetime day datum fecha";
static const char OUTCOME_WORDS[] = "status state code exit exitcode rc result outcome reason";
static const char SOFTWARE_WORDS[] = "python py cuda cudnn rocm nccl driver gcc clang llvm glibc "
                                     "ubuntu macos kubernetes k8s ver";
static const char MEASURE_WORDS[] =
    "latency duration elapsed runtime throughput bandwidth rate speed speedup util utilization "
    "usage load temp temperature power energy watts hours seconds loss accuracy acc score cost "
    "price amount mean avg average median min max p50 p90 p95 p99 total sum count ratio "
    "percent memory mem used free qps rps tps iops fps flops weight";
static const char MEMBER_NAMES[] = "gpu rank node host device index worker shard core socket";
static const char MEMBER_WORDS[] = "id index idx rank";
static const char STEP_WORDS[] = "step epoch iteration iter year";
static const char SETTING_WORDS[] =
    "threads nodes gpus cores procs processes ranks workers clients "
    "concurrency batch bs size n x";
static const char *const MEMORY_PARTS[] = {"mem", "rss", "vmsize", "disk", "bytes"};

/* "UTC+9" is another zone, and "outcome" none. */
static bool says_utc(const char *name)
{
    for (PrText rest = pr_text_of(name); rest.size > 0;) {
        PrText word = pr_cut_last_word(&rest);
        const char *start = word.data + strspn(word.data, "([");
        if (strncasecmp(start, "utc", 3) == 0 || strncasecmp(start, "gmt", 3) == 0) {
            return strpbrk(start, "123456789") == NULL;
        }
    }
    return false;
}

Heading heading_read(const char *name)
{
    PrText stem;
    Heading heading = {.unit = pr_unit_of_name(name, &stem)};
    if (stem.size < strlen(name)) {
        heading.label = pr_intern(stem);
    }
    PrText word = pr_cut_last_word(&stem);
    bool is_one_word = stem.size == 0;
    heading.is_main_time = is_one_word && pr_word_is_among(word, MAIN_TIME_NAMES);
    heading.is_time = heading.is_main_time || pr_word_is_among(word, TIME_WORDS);
    heading.is_date =
        pr_word_is_among(word, DATE_WORDS) && (is_one_word || word.size > strlen("day"));
    heading.is_utc = says_utc(name);
    heading.is_outcome = pr_word_is_among(word, OUTCOME_WORDS);
    heading.is_software = pr_word_is_among(word, is_one_word ? SOFTWARE_WORDS : "ver");
    heading.is_clock = is_one_word && heading.unit == NULL && pr_word_is_among(word, CLOCK_NAMES);
    heading.is_code = pr_word_is_among(word, CODE_WORDS) || strcasecmp(name, "JobIDRaw") == 0;
    heading.is_member =
        heading.unit == NULL && (pr_word_is_among(word, MEMBER_WORDS) ||
                                 (is_one_word && pr_word_is_among(word, MEMBER_NAMES)));
    bool is_rate = strcasestr(name, "per") != NULL || strchr(name, '/') != NULL;
    heading.is_step = heading.unit == NULL && !is_rate && pr_word_is_among(word, STEP_WORDS);
    heading.is_setting = !is_rate && pr_word_is_among(word, SETTING_WORDS);
    heading.is_unnamed = strcmp(name, "column1") == 0 || strcmp(name, "Unnamed: 0") == 0;
    for (size_t i = 0; i < PR_COUNT(MEMORY_PARTS); i++) {
        heading.is_memory |= strcasestr(name, MEMORY_PARTS[i]) != NULL;
    }
    heading.is_measure =
        heading.unit != NULL || heading.is_memory || pr_word_is_among(word, MEASURE_WORDS);
    return heading;
}
