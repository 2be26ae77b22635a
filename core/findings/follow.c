#include "findings/follow.h"

#include "base/dict.h"
#include "base/intern.h"
#include "findings/absence.h"

enum { MOST_TRAIL_POINTS = 14 };

/* The findings that held in the last run, by identity. */
typedef struct Held {
    PrDict *identities;
    const Finding **findings;
    bool *is_seen; /* again, in the run that follows */
    size_t count;
    PrDict *aliases;
    size_t *aliased; /* for each alias, the number of its finding */
} Held;

/* A GPU's name depends on what else a run could read, but its UUID does not. Returns false if the
 * finding has none. `room` holds the alias's entities. */
static bool alias_of(const Finding *finding, PrEntity room[2], Identity *alias)
{
    room[0] = (PrEntity){"uuid", entities_find(finding->concerns, "uuid")};
    room[1] = (PrEntity){0};
    *alias = (Identity){finding->source, finding->what.id, room};
    return room[0].name != NULL;
}

static Held held_in(const PastRun *run)
{
    size_t most = run != NULL ? run->finding_count : 0;
    Held held = {
        dict_create(), mem_allocate(most, sizeof(Finding *)), mem_allocate(most, sizeof(bool)), 0,
        dict_create(), mem_allocate(most, sizeof(size_t))};
    for (size_t i = 0; i < most; i++) {
        const Finding *old = &run->findings[i];
        if (old->status != FINDING_RECOVERED &&
            identity_add(held.identities, identity_of(old)) == held.count) {
            PrEntity room[2];
            Identity alias;
            if (alias_of(old, room, &alias)) {
                held.aliased[identity_add(held.aliases, alias)] = held.count;
            }
            held.findings[held.count++] = old;
        }
    }
    return held;
}

static void held_release(Held *held)
{
    dict_destroy(held->identities);
    dict_destroy(held->aliases);
    free(held->aliased);
    free(held->findings);
    free(held->is_seen);
}

static size_t find_plain(const Held *held, Identity identity)
{
    size_t number = identity_find(held->identities, identity);
    return number != PR_NOT_FOUND && held->findings[number]->about == NULL ? number : PR_NOT_FOUND;
}

static size_t find_by_alias(const Held *held, const Finding *finding)
{
    PrEntity room[2];
    Identity alias;
    size_t number =
        alias_of(finding, room, &alias) ? identity_find(held->aliases, alias) : PR_NOT_FOUND;
    return number != PR_NOT_FOUND ? held->aliased[number] : PR_NOT_FOUND;
}

/* A report of version 1 has a check's keys in its id, and one finding for all of a plugin's rule.
 */
static const Finding *see_again(Held *held, const Finding *finding)
{
    Identity identity = identity_of(finding);
    size_t number = find_by_alias(held, finding);
    number = number != PR_NOT_FOUND ? number : identity_find(held->identities, identity);
    if (number == PR_NOT_FOUND && held->count > 0) {
        number = find_plain(held, finding->is_from_check
                                      ? identity_in_version_1(identity)
                                      : (Identity){identity.source, identity.rule, NULL});
    }
    if (number == PR_NOT_FOUND) {
        return NULL;
    }
    held->is_seen[number] = true;
    return held->findings[number];
}

/* The run that saw it first knows how certain the start is. */
static void set_since(Finding *finding, const Finding *old, PrTime now)
{
    finding->since = finding->start != PR_NULL_INT && finding->start < now ? finding->start : now;
    if (old != NULL && old->since <= finding->since) {
        finding->since = old->since;
        finding->may_be_older = old->may_be_older;
    }
}

/* Returns the finding as the last run had it, or NULL. */
static const Finding *mark(Finding *finding, Held *held, PrTime now)
{
    const Finding *old = see_again(held, finding);
    finding->status = old != NULL ? FINDING_ONGOING : FINDING_NEW;
    set_since(finding, old, now);
    return old;
}

static void extend_trail(Finding *finding, const Finding *old, Document *document)
{
    if (finding->evidence.count > 0 || !isfinite(finding->figures.value)) {
        return;
    }
    bool is_alike = old != NULL && old->figures.unit == finding->figures.unit;
    const PrEvidence *past = is_alike ? &old->trail : &(PrEvidence){0};
    size_t kept = past->count < MOST_TRAIL_POINTS ? past->count : MOST_TRAIL_POINTS - 1;
    PrTime *times = arena_allocate(&document->arena, kept + 1, sizeof *times);
    double *values = arena_allocate(&document->arena, kept + 1, sizeof *values);
    for (size_t i = 0; i < kept; i++) {
        times[i] = past->times[past->count - kept + i];
        values[i] = past->values[past->count - kept + i];
    }
    times[kept] = document->period.now;
    values[kept] = finding->figures.value;
    finding->trail = (PrEvidence){finding->measure, finding->figures.unit, times, values, kept + 1};
}

void finding_follow_one(Finding *finding, const PastRun *last, PrTime now)
{
    Held held = held_in(last);
    mark(finding, &held, now);
    held_release(&held);
}

Finding *findings_join(PrArena *arena, const Finding *findings, size_t *count, Finding *added,
                       size_t added_count)
{
    Finding *all = arena_allocate(arena, *count + added_count, sizeof *all);
    for (size_t i = 0; i < *count + added_count; i++) {
        all[i] = i < *count ? findings[i] : added[i - *count];
    }
    *count += added_count;
    free(added);
    return all;
}

static Finding carried(const Finding *old, Fate fate)
{
    Finding finding = *old;
    finding.status = fate.status;
    finding.status_reason = intern_string(fate.reason);
    finding.muted_until = PR_NULL_INT;
    finding.stake = finding_is_blind_spot(old) ? PR_CRITICAL : PR_INFO;
    return finding;
}

void findings_follow(Document *document, const Examined *examined, const PastRun *last,
                     bool has_config)
{
    Held held = held_in(last);
    for (size_t i = 0; i < document->finding_count; i++) {
        Finding *finding = &document->findings[i];
        extend_trail(finding, mark(finding, &held, document->period.now), document);
    }
    Tonight tonight = {document, examined, last, has_config,
                       blind_spots_among(document->findings, document->finding_count)};
    Finding *added = mem_allocate(held.count, sizeof *added);
    size_t added_count = 0;
    for (size_t i = 0; i < held.count; i++) {
        Fate fate = held.is_seen[i] ? (Fate){0} : fate_of_absent(&tonight, held.findings[i]);
        if (fate.status != FINDING_UNTRACKED) {
            added[added_count++] = carried(held.findings[i], fate);
        }
    }
    document->findings = findings_join(&document->arena, document->findings,
                                       &document->finding_count, added, added_count);
    blind_spots_release(&tonight.spots);
    held_release(&held);
}

/* Returns whether it changed. What was only carried along ends if it had recovered meanwhile. */
static bool restate_one(Finding *finding, const Finding *old, PrTime now)
{
    Finding was = *finding;
    if (finding->status == FINDING_NEW || finding->status == FINDING_ONGOING) {
        finding->status = old != NULL ? FINDING_ONGOING : FINDING_NEW;
    } else if (finding->status == FINDING_UNCHECKED && old == NULL) {
        finding->status = FINDING_RECOVERED;
    }
    if (finding->status != FINDING_RECOVERED) {
        set_since(finding, old, now);
    }
    return finding->status != was.status || finding->since != was.since ||
           finding->may_be_older != was.may_be_older;
}

bool findings_restate(PastRun *run, const PastRun *before, PrArena *arena)
{
    Held held = held_in(before);
    bool has_changed = false;
    for (size_t i = 0; i < run->finding_count; i++) {
        Finding *finding = &run->findings[i];
        has_changed |= restate_one(finding, see_again(&held, finding), run->generated);
    }
    BlindSpots spots = blind_spots_among(run->findings, run->finding_count);
    Finding *added = mem_allocate(held.count, sizeof *added);
    size_t added_count = 0;
    for (size_t i = 0; i < held.count; i++) {
        const Finding *old = held.findings[i];
        bool can_last = !old->has_ended && !old->is_good_news && !finding_is_blind_spot(old);
        const Finding *spot = can_last && !held.is_seen[i] ? blind_spot_over(&spots, old) : NULL;
        if (spot != NULL) {
            added[added_count++] = carried(old, (Fate){FINDING_UNCHECKED, spot->what.message});
        }
    }
    run->findings = findings_join(arena, run->findings, &run->finding_count, added, added_count);
    blind_spots_release(&spots);
    held_release(&held);
    return has_changed || added_count > 0;
}
