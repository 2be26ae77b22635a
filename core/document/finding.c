#include "document/finding.h"

#include "base/intern.h"
#include "base/memory.h"
#include "text/log.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { MOST_EVIDENCE_POINTS = 120 };

static const char *const SEVERITY_NAMES[] = {
    [PR_INFO] = "info", [PR_WARNING] = "warning", [PR_CRITICAL] = "critical"};

const char *severity_name(PrSeverity severity)
{
    return SEVERITY_NAMES[severity];
}

bool severity_parse(const char *name, PrSeverity *severity)
{
    for (size_t i = 0; i < PR_COUNT(SEVERITY_NAMES); i++) {
        if (text_is_word(pr_text_of(name), SEVERITY_NAMES[i])) {
            *severity = (PrSeverity)i;
            return true;
        }
    }
    return false;
}

const char *finding_status_name(FindingStatus status)
{
    static const char *const names[] = {
        [FINDING_UNTRACKED] = NULL,        [FINDING_NEW] = "new",
        [FINDING_ONGOING] = "ongoing",     [FINDING_UNCHECKED] = "unchecked",
        [FINDING_RECOVERED] = "recovered", [FINDING_MUTED] = "muted"};
    return names[status];
}

Finding finding_plain(PrFinding what)
{
    return (Finding){
        .what = {.severity = (unsigned)what.severity > PR_CRITICAL ? PR_CRITICAL : what.severity,
                 .id = log_redact(what.id),
                 .subject = log_redact(what.subject),
                 .message = log_redact(what.message),
                 .advice = log_redact(what.advice),
                 .chart = intern_string(what.chart),
                 .url = log_redact(what.url),
                 .weight = isnan(what.weight) ? 0 : what.weight},
        .start = PR_NULL_INT,
        .end = PR_NULL_INT,
        .last_good = PR_NULL_INT,
        .figures = {(double)NAN, (double)NAN, NULL},
        .since = PR_NULL_INT,
        .muted_until = PR_NULL_INT};
}

static const PrCoincidence *keep_coincidences(const PrCoincidence *list, PrArena *arena)
{
    size_t count = 0;
    while (list != NULL && list[count].field != NULL) {
        count++;
    }
    PrCoincidence *kept = count > 0 ? arena_allocate(arena, count + 1, sizeof *kept) : NULL;
    for (size_t i = 0; i < count; i++) {
        kept[i] = (PrCoincidence){log_redact(list[i].field), log_redact(list[i].before),
                                  log_redact(list[i].after)};
    }
    return kept;
}

/* The point of a stretch that lies furthest from `level`, so that thinning keeps the peaks. */
static size_t most_telling(const double *values, size_t first, size_t end, double level)
{
    size_t best = first;
    for (size_t i = first; i < end; i++) {
        if (isnan(values[best]) || fabs(values[i] - level) > fabs(values[best] - level)) {
            best = i;
        }
    }
    return best;
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        sum += isfinite(values[i]) ? values[i] : 0;
        finite += isfinite(values[i]) != 0;
    }
    return finite > 0 ? sum / (double)finite : 0;
}

PrEvidence evidence_keep(const PrEvidence *given, PrArena *arena)
{
    if (given->values == NULL || given->count == 0) {
        return (PrEvidence){0};
    }
    size_t count = given->count < MOST_EVIDENCE_POINTS ? given->count : MOST_EVIDENCE_POINTS;
    PrTime *times = given->times != NULL ? arena_allocate(arena, count, sizeof *times) : NULL;
    double *values = arena_allocate(arena, count, sizeof *values);
    double level = mean_of(given->values, given->count);
    for (size_t i = 0; i < count; i++) {
        size_t point = most_telling(given->values, i * given->count / count,
                                    (i + 1) * given->count / count, level);
        values[i] = given->values[point];
        if (times != NULL) {
            times[i] = given->times[point];
        }
    }
    return (PrEvidence){log_redact(given->label), intern_string(given->unit), times, values, count};
}

static double amount(double given)
{
    return isfinite(given) && given > 0 ? given : 0;
}

Finding finding_from_fact(const PrFact *fact, PrArena *arena)
{
    Finding finding = finding_plain(fact->says);
    finding.trouble = log_redact(fact->trouble);
    finding.about = entities_keep(arena, fact->about, (PrEntity){0});
    finding.concerns = entities_keep(arena, fact->concerns, (PrEntity){0});
    finding.start = fact->start != 0 ? fact->start : PR_NULL_INT;
    finding.end = fact->end != 0 ? fact->end : PR_NULL_INT;
    finding.has_ended = fact->has_ended;
    finding.is_good_news = fact->is_good_news;
    if (fact->figures != NULL) {
        finding.figures = *fact->figures;
        finding.figures.unit = intern_string(fact->figures->unit);
    }
    const PrImpact *impact = &fact->impact;
    finding.impact = (PrImpact){amount(impact->gpu_hours), amount(impact->money),
                                intern_string(impact->currency), amount(impact->seconds_per_run),
                                amount(impact->share)};
    finding.coincidences = keep_coincidences(fact->coincidences, arena);
    finding.evidence = evidence_keep(&fact->evidence, arena);
    return finding;
}

Finding finding_could_not_check(const char *rule, const PrEntity *about, const char *reason,
                                PrArena *arena)
{
    Finding finding =
        finding_plain((PrFinding){PR_WARNING, RULE_COULD_NOT_CHECK, .subject = "Could not check",
                                  .message = reason, .weight = 1});
    finding.about = entities_keep(arena, about, (PrEntity){"rule", rule});
    finding.trouble = intern_string("could not be checked");
    finding.stake = PR_CRITICAL;
    return finding;
}

bool finding_is_open(const Finding *finding)
{
    return finding->status != FINDING_RECOVERED && finding->status != FINDING_MUTED;
}

bool finding_is_blind_spot(const Finding *finding)
{
    static const char *const RULES[] = {RULE_COULD_NOT_CHECK, RULE_SOURCE_FAILED, RULE_NO_DATA,
                                        RULE_STALE_DATA};
    for (size_t i = 0; finding->about != NULL && i < PR_COUNT(RULES); i++) {
        if (text_equal(finding->what.id, RULES[i])) {
            return true;
        }
    }
    return false;
}

bool finding_is_machine_fault(const Finding *finding)
{
    static const char USE_WORDS[] = "idle unused use usage utilization busy imbalance full mig "
                                    "gaps log logs stopped silent";
    if (entities_count(finding->about) == 0 || finding_is_blind_spot(finding) ||
        finding->is_good_news || pr_name_has_word(finding->what.id, USE_WORDS)) {
        return false;
    }
    for (const PrEntity *entity = finding->about; entity->kind != NULL; entity++) {
        if (text_list_has("benchmark, model, model_id, test, user", entity->kind)) {
            return false;
        }
    }
    for (const PrEntity *entity = finding->about; entity->kind != NULL; entity++) {
        if (text_list_has("node, nodename, host, hostname, gpu", entity->kind)) {
            return true;
        }
    }
    return false;
}
