#include "teams/team_findings.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "teams/membership.h"
#include "text/text.h"

#include <ctype.h>

const char SEE_WHOLE_REPORT[] = "the report on all of the data says why";

static Interval interval_of(const Audience *audience, const Finding *finding)
{
    const PrPeriod *period = audience->period;
    Interval when = period->is_set ? (Interval){period->start, period->end} : (Interval){0};
    when.start =
        finding->start != PR_NULL_INT && finding->start > when.start ? finding->start : when.start;
    return (Interval){when.start, finding->end != PR_NULL_INT ? finding->end : when.end};
}

/* `text` with "another KIND" wherever the entity's name stands as a word. */
static const char *blot_out(const char *text, PrEntity entity)
{
    if (text == NULL || entity.name[0] == '\0' || strstr(text, entity.name) == NULL) {
        return text;
    }
    PrBuffer blotted = {0};
    size_t size = strlen(entity.name);
    for (const char *at = text; *at != '\0';) {
        bool is_name = strncmp(at, entity.name, size) == 0 && !isalnum((unsigned char)at[size]) &&
                       (at == text || !isalnum((unsigned char)at[-1]));
        if (is_name) {
            buffer_format(&blotted, "another %s", entity.kind);
        } else {
            buffer_add_char(&blotted, *at);
        }
        at += is_name ? size : 1;
    }
    return buffer_intern(&blotted);
}

static void forget_others(const Audience *audience, Finding *finding, Interval when)
{
    size_t count = entities_count(finding->concerns);
    PrEntity *kept = arena_allocate(audience->arena, count + 1, sizeof *kept);
    for (size_t i = 0, next = 0; i < count; i++) {
        PrEntity entity = finding->concerns[i];
        /* A node's report may name the users of its jobs. */
        bool is_foreign = membership_standing(audience->relations, audience->team, entity, when) ==
                              STANDING_FOREIGN &&
                          !relations_tie(audience->relations, entity, audience->team, when);
        if (is_foreign) {
            finding->what.subject = blot_out(finding->what.subject, entity);
            finding->what.message = blot_out(finding->what.message, entity);
            finding->what.advice = blot_out(finding->what.advice, entity);
        } else {
            kept[next++] = entity;
        }
    }
    finding->concerns = kept;
}

/* A shared node leaves the team's report when the team stops using it. What its trouble cost all
 * teams is not this one's cost. */
static void tell_as_shared(Finding *finding)
{
    finding->has_ended = true;
    finding->impact.gpu_hours = finding->impact.money = 0;
    if (isfinite(finding->figures.value) && entities_find(finding->about, "node") != NULL) {
        finding->what.message = intern_format("%s That counts the jobs of everyone on the node.",
                                              finding->what.message);
    }
}

bool audience_is_told(void *context, Finding *finding)
{
    const Audience *audience = context;
    Interval when = interval_of(audience, finding);
    bool has[STANDING_FOREIGN + 1] = {0};
    for (const PrEntity *entity = finding->about; entity != NULL && entity->kind != NULL;
         entity++) {
        has[membership_standing(audience->relations, audience->team, *entity, when)] = true;
    }
    bool is_unplaced = !has[STANDING_OWN] && !has[STANDING_SHARED] && !has[STANDING_FOREIGN];
    if (is_unplaced && finding_is_blind_spot(finding)) {
        /* What could not be checked may have been this team's. */
        const char *rule = entities_find(finding->about, "rule");
        *finding = finding_could_not_check(
            rule, NULL, intern_format("Some data could not be checked; %s.", SEE_WHOLE_REPORT),
            audience->arena);
        return true;
    }
    if (is_unplaced || has[STANDING_FOREIGN]) {
        return false;
    }
    if (!has[STANDING_OWN]) {
        tell_as_shared(finding);
    }
    forget_others(audience, finding, when);
    return true;
}
