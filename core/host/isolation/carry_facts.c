#include "host/isolation/carry_facts.h"

static void carry_entities(Wire *wire, const PrEntity **member)
{
    size_t count = entities_count(*member);
    PrEntity *entities = wire_list(wire, member, &count, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        wire_text(wire, &entities[i].kind);
        wire_text(wire, &entities[i].name);
    }
}

static void carry_coincidences(Wire *wire, const PrCoincidence **member)
{
    size_t count = 0;
    while (*member != NULL && (*member)[count].field != NULL) {
        count++;
    }
    PrCoincidence *list = wire_list(wire, member, &count, sizeof *list);
    for (size_t i = 0; i < count; i++) {
        wire_text(wire, &list[i].field);
        wire_text(wire, &list[i].before);
        wire_text(wire, &list[i].after);
    }
}

static void carry_evidence(Wire *wire, PrEvidence *evidence)
{
    wire_text(wire, &evidence->label);
    wire_text(wire, &evidence->unit);
    double *values = wire_list(wire, &evidence->values, &evidence->count, sizeof *values);
    for (size_t i = 0; i < evidence->count; i++) {
        WIRE_PLAIN(wire, values[i]);
    }
    size_t time_count = evidence->times != NULL ? evidence->count : 0;
    PrTime *times = wire_list(wire, &evidence->times, &time_count, sizeof *times);
    for (size_t i = 0; i < time_count; i++) {
        WIRE_PLAIN(wire, times[i]);
    }
    if (time_count != evidence->count) {
        evidence->times = NULL;
    }
}

static void carry_finding(Wire *wire, Finding *finding)
{
    PrFinding *what = &finding->what;
    const char **texts[] = {&what->id,         &what->subject,         &what->message,
                            &what->advice,     &what->chart,           &what->url,
                            &finding->trouble, &finding->figures.unit, &finding->impact.currency};
    for (size_t i = 0; i < PR_COUNT(texts); i++) {
        wire_text(wire, texts[i]);
    }
    double *numbers[] = {&what->weight,
                         &finding->figures.value,
                         &finding->figures.baseline,
                         &finding->impact.gpu_hours,
                         &finding->impact.money,
                         &finding->impact.seconds_per_run,
                         &finding->impact.share};
    for (size_t i = 0; i < PR_COUNT(numbers); i++) {
        WIRE_PLAIN(wire, *numbers[i]);
    }
    WIRE_PLAIN(wire, what->severity);
    WIRE_PLAIN(wire, finding->start);
    WIRE_PLAIN(wire, finding->end);
    wire_flag(wire, &finding->has_ended);
    wire_flag(wire, &finding->is_good_news);
    carry_entities(wire, &finding->about);
    carry_entities(wire, &finding->concerns);
    carry_coincidences(wire, &finding->coincidences);
    carry_evidence(wire, &finding->evidence);
}

void carry_facts(Wire *wire, Facts *facts)
{
    Reported *reported =
        wire_list(wire, &facts->reported, &facts->reported_count, sizeof *reported);
    for (size_t i = 0; i < facts->reported_count; i++) {
        WIRE_PLAIN(wire, reported[i].row);
        carry_finding(wire, &reported[i].finding);
    }
    Examination *examinations =
        wire_list(wire, &facts->examinations, &facts->examination_count, sizeof *examinations);
    for (size_t i = 0; i < facts->examination_count; i++) {
        wire_text(wire, &examinations[i].rule);
        carry_entities(wire, &examinations[i].about);
        WIRE_PLAIN(wire, examinations[i].level);
    }
}
