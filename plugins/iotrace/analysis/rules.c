#include "iotrace/analysis/rules.h"

#include "iotrace/model/layer.h"

#define MOST 0.5
#define IMBALANCE 0.1

/* If the rule holds, appends a sentence and returns true. */
typedef bool (*Rule)(const Measures *measures, PrBuffer *reasons);

static const char *percent(double share)
{
    return pr_figure(share, "ratio");
}

/* The one of OPEN_TIME to STAT_TIME that is larger than the others, or METADATA_TIME. */
static Measure leading_metadata(const Measures *measures)
{
    Measure leader = METADATA_TIME;
    double longest = 0;
    for (Measure part = OPEN_TIME; part <= STAT_TIME; part++) {
        if (measures->of[part] >= longest) {
            leader = measures->of[part] > longest ? part : METADATA_TIME;
            longest = measures->of[part];
        }
    }
    return leader;
}

static bool excessive_metadata(const Measures *measures, PrBuffer *reasons)
{
    static const char *const PARTS[] = {"open", "close", "seek", "stat"};
    double time = measures->of[TOTAL_TIME];
    double share = share_of(measures->of[METADATA_TIME], time);
    if (!(share >= MOST)) {
        return false;
    }
    pr_append_format(reasons, "Metadata calls take %s of the time", percent(share));
    Measure leader = leading_metadata(measures);
    if (leader != METADATA_TIME) {
        pr_append_format(reasons, ", %s alone %s", PARTS[leader - OPEN_TIME],
                         percent(measures->of[leader] / time));
    }
    pr_append(reasons, pr_text_of(". "));
    return true;
}

static bool operation_imbalance(const Measures *measures, PrBuffer *reasons)
{
    double calls = measures_calls(measures);
    double reads = measures->of[READS];
    double writes = measures->of[WRITES];
    if (!(share_of(fabs(writes - reads), calls) > IMBALANCE)) {
        return false;
    }
    pr_append_format(reasons, "%s, at %s of the calls. ",
                     reads > writes ? "Reads outnumber writes" : "Writes outnumber reads",
                     percent(fmax(reads, writes) / calls));
    return true;
}

static bool random_operations(const Measures *measures, PrBuffer *reasons)
{
    double share = share_of(measures->of[RANDOM_REQUESTS], measures_calls(measures));
    if (!(share > MOST)) {
        return false;
    }
    pr_append_format(reasons, "Random requests are %s of the calls. ", percent(share));
    return true;
}

static bool size_imbalance(const Measures *measures, PrBuffer *reasons)
{
    double read = measures->of[BYTES_READ];
    double written = measures->of[BYTES_WRITTEN];
    if (!(share_of(fabs(written - read), read + written) > IMBALANCE)) {
        return false;
    }
    pr_append_format(reasons, "%s of the bytes are %s. ",
                     percent(fmax(read, written) / (read + written)),
                     read > written ? "read" : "written");
    return true;
}

static bool small_requests(const Measures *measures, Direction direction, PrBuffer *reasons)
{
    double share = share_of(measures->of[READ_TIME + direction], measures->of[TOTAL_TIME]);
    double size = share_of(measures->of[BYTES_READ + direction], measures->of[READS + direction]);
    if (!(share > MOST && size < SMALL_REQUEST_SIZE)) {
        return false;
    }
    pr_append_format(reasons, "%s take %s of the time and average only %s. ",
                     direction == READ ? "Reads" : "Writes", percent(share), pr_figure(size, "B"));
    return true;
}

static bool small_reads(const Measures *measures, PrBuffer *reasons)
{
    return small_requests(measures, READ, reasons);
}

static bool small_writes(const Measures *measures, PrBuffer *reasons)
{
    return small_requests(measures, WRITE, reasons);
}

static const struct {
    const char *name;
    Rule holds;
} RULES[] = {
    {"excessive_metadata_access", excessive_metadata},
    {"operation_imbalance", operation_imbalance},
    {"random_operations", random_operations},
    {"size_imbalance", size_imbalance},
    {"small_reads", small_reads},
    {"small_writes", small_writes},
};

void rules_explain(const Measures *measures, Explanation *explanation)
{
    PrBuffer *rules = &explanation->rules;
    rules->size = 0;
    explanation->reasons.size = 0;
    for (size_t i = 0; i < PR_COUNT(RULES); i++) {
        if (RULES[i].holds(measures, &explanation->reasons)) {
            pr_append_format(rules, "%s%s", rules->size > 0 ? "," : "", RULES[i].name);
        }
    }
}

void explanation_release(Explanation *explanation)
{
    free(explanation->rules.data);
    free(explanation->reasons.data);
}
