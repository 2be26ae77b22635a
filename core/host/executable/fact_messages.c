#include "host/executable/fact_messages.h"

#include "base/memory.h"
#include "host/executable/row_messages.h"
#include "input/json.h"
#include <perfreport/kit.h>

enum { IS_TIME = IS_TEXT | IS_NUMBER };

static const Member FINDING[] = {{"finding", IS_TEXT | IS_REQUIRED},
                                 {"message", IS_TEXT | IS_REQUIRED},
                                 {"severity", IS_TEXT},
                                 {"about", IS_OBJECT},
                                 {"concerns", IS_OBJECT},
                                 {"subject", IS_TEXT},
                                 {"advice", IS_TEXT},
                                 {"trouble", IS_TEXT},
                                 {"chart", IS_TEXT},
                                 {"url", IS_TEXT},
                                 {"weight", IS_NUMBER},
                                 {"start", IS_TIME},
                                 {"end", IS_TIME},
                                 {"has_ended", IS_FLAG},
                                 {"is_good_news", IS_FLAG},
                                 {"value", IS_NUMBER},
                                 {"baseline", IS_NUMBER},
                                 {"unit", IS_TEXT},
                                 {"impact", IS_OBJECT},
                                 {"coincidences", IS_LIST},
                                 {"evidence", IS_OBJECT},
                                 {0}};
static const Member IMPACT[] = {{"gpu_hours", IS_NUMBER}, {"money", IS_NUMBER},
                                {"currency", IS_TEXT},    {"seconds_per_run", IS_NUMBER},
                                {"share", IS_NUMBER},     {0}};
static const Member COINCIDENCE[] = {{"field", IS_TEXT | IS_REQUIRED},
                                     {"before", IS_TEXT | IS_REQUIRED},
                                     {"after", IS_TEXT | IS_REQUIRED},
                                     {0}};
static const Member EVIDENCE[] = {{"values", IS_LIST | IS_REQUIRED},
                                  {"times", IS_LIST},
                                  {"label", IS_TEXT},
                                  {"unit", IS_TEXT},
                                  {0}};

/* NULL if the member is absent or null. */
static const PrJson *given(const PrJson *object, const char *name)
{
    const PrJson *member = json_member(object, name);
    return member != NULL && member->kind != PR_JSON_NULL ? member : NULL;
}

/* {"node": "node17", "gpu": 3}, or with a list of names for one kind. */
static bool take_entities(Receiver *receiver, const PrJson *message, const char *member,
                          const PrEntity **entities, PrError *error)
{
    size_t count = 0;
    for (const PrJson *kind = json_first(message, member); kind != NULL; kind = kind->next) {
        count += kind->count + 1;
    }
    PrEntity *entity = arena_allocate(&receiver->scratch, count + 1, sizeof *entity);
    *entities = entity;
    for (const PrJson *kind = json_first(message, member); kind != NULL; kind = kind->next) {
        bool is_list = kind->kind == PR_JSON_ARRAY;
        for (const PrJson *name = is_list ? kind->child : kind; name != NULL;
             name = is_list ? name->next : NULL) {
            if (name->kind == PR_JSON_ARRAY || name->kind == PR_JSON_OBJECT) {
                return error_set(error, "'%s' in '%s' must be a name or a list of names", kind->key,
                                 member);
            }
            if (name->text != NULL) {
                *entity++ = (PrEntity){kind->key, name->text};
            }
        }
    }
    return true;
}

/* Leaves *time alone if `value` is NULL. */
static bool take_time(const Receiver *receiver, const PrJson *value, PrTime *time, PrError *error)
{
    return value == NULL ||
           cell_parse_time(pr_text_of(value->text), pr_zone(receiver->source), time) ||
           error_set(error, "'%s' is not a time", value->text != NULL ? value->text : "");
}

static bool take_impact(const PrJson *impact, PrFact *fact, PrError *error)
{
    fact->impact = (PrImpact){json_number(impact, "gpu_hours"), json_number(impact, "money"),
                              json_text(impact, "currency"), json_number(impact, "seconds_per_run"),
                              json_number(impact, "share")};
    return impact == NULL || members_check(impact, "'impact'", IMPACT, error);
}

static bool take_coincidences(Receiver *receiver, const PrJson *message, PrFact *fact,
                              PrError *error)
{
    PrCoincidence *next =
        arena_allocate(&receiver->scratch, member_count(message, "coincidences") + 1, sizeof *next);
    fact->coincidences = next;
    for (const PrJson *item = json_first(message, "coincidences"); item; item = item->next) {
        if (!members_check(item, "a coincidence", COINCIDENCE, error)) {
            return false;
        }
        *next++ = (PrCoincidence){json_text(item, "field"), json_text(item, "before"),
                                  json_text(item, "after")};
    }
    return true;
}

static bool take_evidence(Receiver *receiver, const PrJson *evidence, PrFact *fact, PrError *error)
{
    if (evidence == NULL || !members_check(evidence, "'evidence'", EVIDENCE, error)) {
        return evidence == NULL;
    }
    size_t count = member_count(evidence, "values");
    const PrJson *time = json_first(evidence, "times");
    if (time != NULL && member_count(evidence, "times") != count) {
        return error_set(error, "'evidence' needs as many times as values");
    }
    double *values = arena_allocate(&receiver->scratch, count + 1, sizeof *values);
    PrTime *times = arena_allocate(&receiver->scratch, count + 1, sizeof *times);
    fact->evidence = (PrEvidence){json_text(evidence, "label"), json_text(evidence, "unit"),
                                  time != NULL ? times : NULL, values, count};
    size_t i = 0;
    for (const PrJson *value = json_first(evidence, "values"); value; value = value->next, i++) {
        values[i] = value->number;
        if (!take_time(receiver, time, &times[i], error)) {
            return false;
        }
        if ((value->kind != PR_JSON_NUMBER && value->kind != PR_JSON_NULL) ||
            (i > 0 && times[i] < times[i - 1])) {
            return error_set(error, "'evidence' needs numbers, in the order of their times");
        }
        time = time != NULL ? time->next : NULL;
    }
    return true;
}

static bool take_finding(Receiver *receiver, const PrJson *message, PrError *error)
{
    int severity = PR_WARNING;
    PrFigures figures = {json_number(message, "value"), json_number(message, "baseline"),
                         json_text(message, "unit")};
    PrFact fact = {.says = {.id = json_text(message, "finding"),
                            .subject = json_text(message, "subject"),
                            .message = json_text(message, "message"),
                            .advice = json_text(message, "advice"),
                            .chart = json_text(message, "chart"),
                            .url = json_text(message, "url"),
                            .weight = json_number(message, "weight")},
                   .trouble = json_text(message, "trouble"),
                   .has_ended = json_flag(message, "has_ended", false),
                   .is_good_news = json_flag(message, "is_good_news", false),
                   .figures = &figures};
    if (!member_choose(message, "severity", SEVERITIES, &severity, error) ||
        !take_entities(receiver, message, "about", &fact.about, error) ||
        !take_entities(receiver, message, "concerns", &fact.concerns, error) ||
        !take_time(receiver, given(message, "start"), &fact.start, error) ||
        !take_time(receiver, given(message, "end"), &fact.end, error) ||
        !take_impact(given(message, "impact"), &fact, error) ||
        !take_coincidences(receiver, message, &fact, error) ||
        !take_evidence(receiver, given(message, "evidence"), &fact, error)) {
        return false;
    }
    fact.says.severity = (PrSeverity)severity;
    fact.says.subject = fact.says.subject != NULL ? fact.says.subject : fact.about[0].name;
    pr_report(receiver->source, &fact);
    return true;
}

static bool take_examined(Receiver *receiver, const PrJson *message, PrError *error)
{
    const PrEntity *about = NULL;
    if (!take_entities(receiver, message, "about", &about, error)) {
        return false;
    }
    pr_measured(receiver->source, json_text(message, "examined"), about,
                json_number(message, "level"));
    return true;
}

static bool take_unexamined(Receiver *receiver, const PrJson *message, PrError *error)
{
    const PrEntity *about = NULL;
    if (!take_entities(receiver, message, "about", &about, error)) {
        return false;
    }
    pr_could_not_examine(receiver->source, json_text(message, "could_not_examine"), about,
                         json_text(message, "reason"));
    return true;
}

static bool take_relation(Receiver *receiver, const PrJson *message, PrError *error)
{
    const PrEntity *members = NULL;
    const PrEntity *owners = NULL;
    PrTime start = 0;
    PrTime end = 0;
    if (!take_entities(receiver, message, "relate", &members, error) ||
        !take_entities(receiver, message, "to", &owners, error) ||
        !take_time(receiver, given(message, "start"), &start, error) ||
        !take_time(receiver, given(message, "end"), &end, error)) {
        return false;
    }
    if (members[0].kind == NULL || members[1].kind != NULL) {
        return error_set(error, "'relate' must hold one entity");
    }
    pr_relate(receiver->source, members[0], owners, start, end);
    return true;
}

const MessageType FINDING_MESSAGE = {FINDING, take_finding};
const MessageType EXAMINED_MESSAGE = {
    (const Member[]){
        {"examined", IS_TEXT | IS_REQUIRED}, {"about", IS_OBJECT}, {"level", IS_NUMBER}, {0}},
    take_examined};
const MessageType COULD_NOT_EXAMINE_MESSAGE = {(const Member[]){{"could_not_examine", IS_TEXT},
                                                                {"about", IS_OBJECT},
                                                                {"reason", IS_TEXT | IS_REQUIRED},
                                                                {0}},
                                               take_unexamined};
const MessageType RELATE_MESSAGE = {(const Member[]){{"relate", IS_OBJECT | IS_REQUIRED},
                                                     {"to", IS_OBJECT | IS_REQUIRED},
                                                     {"start", IS_TIME},
                                                     {"end", IS_TIME},
                                                     {0}},
                                    take_relation};
