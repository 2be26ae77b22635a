#include "host/finding_calls.h"

#include "host/entity_calls.h"
#include "host/table_calls.h"

static void report(PrSource *source, const PrFact *fact)
{
    tables_add_finding(source, &fact->says);
}

static void examined(PrSource *source, const char *rule, const PrEntity *about)
{
    (void)source, (void)rule, (void)about;
}

static void could_not_examine(PrSource *source, const char *rule, const PrEntity *about,
                              const char *reason)
{
    report(source, &(PrFact){.says = {.severity = PR_WARNING,
                                      .id = rule,
                                      .subject = "Could not check",
                                      .message = reason},
                             .about = about});
}

const PrFindingsApi findings_api = {
    .report = report,
    .examined = examined,
    .could_not_examine = could_not_examine,
    .relate = entities_relate,
};
