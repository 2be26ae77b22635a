#include "host/facts.h"

#include "base/memory.h"
#include "text/log.h"

void facts_add_finding(Facts *facts, size_t row, Finding finding)
{
    facts->reported =
        arena_append(&facts->arena, facts->reported, facts->reported_count, sizeof(Reported));
    facts->reported[facts->reported_count++] = (Reported){row, finding};
}

void facts_add_examination(Facts *facts, Examination examination)
{
    if (examination.rule == NULL) {
        return;
    }
    examination.rule = log_redact(examination.rule);
    examination.about = entities_keep(&facts->arena, examination.about, (PrEntity){0});
    facts->examinations = arena_append(&facts->arena, facts->examinations, facts->examination_count,
                                       sizeof examination);
    facts->examinations[facts->examination_count++] = examination;
}

static Finding copy_finding(const Finding *given, PrArena *arena)
{
    PrFact fact = {given->what,     given->trouble, given->about,        given->concerns,
                   given->start,    given->end,     given->has_ended,    given->is_good_news,
                   &given->figures, given->impact,  given->coincidences, given->evidence};
    Finding finding = finding_from_fact(&fact, arena);
    finding.stake = finding_is_blind_spot(&finding) ? PR_CRITICAL : PR_INFO;
    return finding;
}

void facts_merge(Facts *facts, const Facts *other)
{
    facts->offers_review |= other->offers_review;
    for (size_t i = 0; i < other->reported_count; i++) {
        const Reported *reported = &other->reported[i];
        facts_add_finding(facts, reported->row, copy_finding(&reported->finding, &facts->arena));
    }
    for (size_t i = 0; i < other->examination_count; i++) {
        facts_add_examination(facts, other->examinations[i]);
    }
}
