#include "report/blocks/source_silence.h"

#include "base/intern.h"
#include "plan/outside_period.h"
#include "table/unit.h"

static const char LOOK_AT_LOGGER[] = "Check that whatever writes it is still running.";

static double age_s(const Plan *plan, const SourceHealth *health)
{
    return round(((double)plan->settings.period.now - (double)health->last) / (double)PR_SECOND);
}

/* A plugin may judge what it read without having a row to give. */
static const char *describe_no_data(const Plan *plan, const SourcePlan *source,
                                    const SourceRecord *record)
{
    const SourceHealth *health = &record->health;
    if (record->nothing_found != NULL) {
        return intern_format("The source %s has no data: %s", source->name, record->nothing_found);
    }
    if (health->rows == 0) {
        return record->facts.examination_count == 0
                   ? intern_format("The source %s has no rows.", source->name)
                   : NULL;
    }
    if (record->rows_in_period > 0 || source_stands_outside_period(plan, source, &record->health)) {
        return NULL;
    }
    if (health->last == PR_NULL_INT) {
        return intern_format("The source %s has no data in the period, since no row has a time.",
                             source->name);
    }
    if (health->last < plan->settings.period.start) {
        return intern_format("The source %s has no data in the period. Its newest row is %s old.",
                             source->name, unit_figure(age_s(plan, health), "s"));
    }
    return intern_format("The source %s has no data in the period. It covers %s.", source->name,
                         time_range_text(health->first, health->last, plan->settings.zone));
}

static PrFinding word_silence(const Plan *plan, const SourcePlan *source,
                              const SourceRecord *record)
{
    const SourceHealth *health = &record->health;
    if (health->failure != NULL) {
        return (PrFinding){
            PR_CRITICAL, RULE_SOURCE_FAILED,
            .message = intern_format("The source %s failed: %s", source->name, health->failure)};
    }
    const char *no_data = describe_no_data(plan, source, record);
    if (no_data != NULL) {
        return (PrFinding){PR_WARNING, RULE_NO_DATA, .message = no_data, .advice = LOOK_AT_LOGGER};
    }
    double allowed = options_number(&source->options, "stale_after");
    if (health->last != PR_NULL_INT && age_s(plan, health) > allowed) {
        return (PrFinding){PR_WARNING, RULE_STALE_DATA,
                           .message =
                               intern_format("The source %s is stale. Its newest row is %s old.",
                                             source->name, unit_figure(age_s(plan, health), "s")),
                           .advice = LOOK_AT_LOGGER};
    }
    return (PrFinding){0};
}

bool source_silence(const Plan *plan, const SourcePlan *source, const SourceRecord *record,
                    PrArena *arena, Finding *finding)
{
    PrFinding what = word_silence(plan, source, record);
    if (what.id == NULL) {
        return false;
    }
    what.subject = source->name;
    what.weight = 1;
    *finding = finding_plain(what);
    finding->about = entities_keep(arena, NULL, (PrEntity){"source", source->name});
    finding->stake = PR_CRITICAL;
    return true;
}
