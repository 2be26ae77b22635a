#include "iotrace/analysis/rules.h"

#include "iotrace/model/layer.h"

#define MOST 0.5
#define IMBALANCE 0.1

/* If the rule holds, appends a sentence and returns true. */
typedef bool (*Rule)(const Context *context, const Measures *measures, PrBuffer *reasons);

static const char *percent(const Context *context, double share)
{
    return figure(context, share, "ratio");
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

static bool excessive_metadata(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    static const char *const PARTS[] = {"open", "close", "seek", "stat"};
    const PrTextApi *text = context->host->text;
    double time = measures->of[TOTAL_TIME];
    double share = share_of(measures->of[METADATA_TIME], time);
    if (!(share >= MOST)) {
        return false;
    }
    text->append_format(reasons, "Metadata calls take %s of the time", percent(context, share));
    Measure leader = leading_metadata(measures);
    if (leader != METADATA_TIME) {
        text->append_format(reasons, ", %s alone %s", PARTS[leader - OPEN_TIME],
                            percent(context, measures->of[leader] / time));
    }
    text->append(reasons, pr_text_of(". "));
    return true;
}

static bool operation_imbalance(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    double calls = measures_calls(measures);
    double reads = measures->of[READS];
    double writes = measures->of[WRITES];
    if (!(share_of(fabs(writes - reads), calls) > IMBALANCE)) {
        return false;
    }
    context->host->text->append_format(reasons, "%s, at %s of the calls. ",
                                       reads > writes ? "Reads outnumber writes"
                                                      : "Writes outnumber reads",
                                       percent(context, fmax(reads, writes) / calls));
    return true;
}

static bool random_operations(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    double share = share_of(measures->of[RANDOM_REQUESTS], measures_calls(measures));
    if (!(share > MOST)) {
        return false;
    }
    context->host->text->append_format(reasons, "Random requests are %s of the calls. ",
                                       percent(context, share));
    return true;
}

static bool size_imbalance(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    double read = measures->of[BYTES_READ];
    double written = measures->of[BYTES_WRITTEN];
    if (!(share_of(fabs(written - read), read + written) > IMBALANCE)) {
        return false;
    }
    context->host->text->append_format(reasons, "%s of the bytes are %s. ",
                                       percent(context, fmax(read, written) / (read + written)),
                                       read > written ? "read" : "written");
    return true;
}

static bool small_requests(const Context *context, const Measures *measures, Direction direction,
                           PrBuffer *reasons)
{
    double share = share_of(measures->of[READ_TIME + direction], measures->of[TOTAL_TIME]);
    double size = share_of(measures->of[BYTES_READ + direction], measures->of[READS + direction]);
    if (!(share > MOST && size < SMALL_REQUEST_SIZE)) {
        return false;
    }
    context->host->text->append_format(reasons, "%s take %s of the time and average only %s. ",
                                       direction == READ ? "Reads" : "Writes",
                                       percent(context, share), figure(context, size, "B"));
    return true;
}

static bool small_reads(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    return small_requests(context, measures, READ, reasons);
}

static bool small_writes(const Context *context, const Measures *measures, PrBuffer *reasons)
{
    return small_requests(context, measures, WRITE, reasons);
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

void rules_explain(const Context *context, const Measures *measures, Explanation *explanation)
{
    PrBuffer *rules = &explanation->rules;
    rules->size = 0;
    explanation->reasons.size = 0;
    for (size_t i = 0; i < PR_COUNT(RULES); i++) {
        if (RULES[i].holds(context, measures, &explanation->reasons)) {
            context->host->text->append_format(rules, "%s%s", rules->size > 0 ? "," : "",
                                               RULES[i].name);
        }
    }
}

void explanation_release(Explanation *explanation)
{
    free(explanation->rules.data);
    free(explanation->reasons.data);
}
