#include "host/finding_calls.h"

#include "host/entity_calls.h"
#include "host/source.h"
#include "host/table_calls.h"

/* What a plugin says while another reads through it is for that other to pass on, or not. */
static bool speaks_for_source(const PrSource *source)
{
    return source->depth == 0;
}

static void add_finding(PrSource *source, Finding finding)
{
    size_t row = tables_add_finding(source, &finding);
    if (speaks_for_source(source)) {
        facts_add_finding(&source->record->facts, row, finding);
    }
}

void findings_add_plain(PrSource *source, const PrFinding *what)
{
    Finding finding = finding_plain(*what);
    tables_add_finding(source, &finding);
}

static void report(PrSource *source, const PrFact *fact)
{
    add_finding(source, finding_from_fact(fact, &source->record->facts.arena));
}

static void measured(PrSource *source, const char *rule, const PrEntity *about, double level)
{
    if (speaks_for_source(source)) {
        facts_add_examination(&source->record->facts, (Examination){rule, about, level});
    }
}

static void examined(PrSource *source, const char *rule, const PrEntity *about)
{
    measured(source, rule, about, (double)NAN);
}

static void could_not_examine(PrSource *source, const char *rule, const PrEntity *about,
                              const char *reason)
{
    add_finding(source, finding_could_not_check(rule, about, reason, &source->record->facts.arena));
}

const PrFindingsApi findings_api = {
    .report = report,
    .examined = examined,
    .could_not_examine = could_not_examine,
    .relate = entities_relate,
    .measured = measured,
};
