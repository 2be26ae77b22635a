#include "findings/absence.h"

#include "text/text.h"

static const Fate LEAVES = {FINDING_UNTRACKED, NULL};
static const Fate RECOVERS = {FINDING_RECOVERED, NULL};
static const Fate HOLDS = {FINDING_ONGOING, NULL};
static const Fate NOT_EXAMINED = {FINDING_UNCHECKED, "This run had no data to judge it by."};
static const Fate NO_NEWS = {FINDING_UNCHECKED, "There has been no data since it last held."};
static const Fate REMOVED = {FINDING_UNCHECKED, "Its source or check is no longer in the report."};

static const KnownCheck *check_of(const Tonight *tonight, const Finding *old)
{
    PrText id = pr_text_of(old->what.id);
    if (old->about != NULL && !old->is_from_check) {
        return NULL;
    }
    return examined_find_check(tonight->examined, old->source,
                               old->about != NULL ? id : pr_text_cut(&id, '/'));
}

static bool is_removed(const Tonight *tonight, const Finding *old)
{
    if (old->is_from_check) {
        return check_of(tonight, old) == NULL;
    }
    for (size_t i = 0; i < tonight->document->source_count; i++) {
        if (text_equal(tonight->document->sources[i].name, old->source)) {
            return false;
        }
    }
    return true;
}

/* The config's author is told once, and is then taken to have meant it. */
static Fate fate_of_removed(const Tonight *tonight, const Finding *old)
{
    bool was_told = old->status == FINDING_MUTED || text_equal(old->status_reason, REMOVED.reason);
    return old->has_ended || (was_told && tonight->has_config) ? LEAVES : REMOVED;
}

/* What could not be checked never "recovers". A log that stopped must not be forgotten just
 * because its last file has since been deleted. */
static Fate fate_of_blind_spot(const Tonight *tonight, const Finding *old)
{
    bool is_about_things = text_equal(old->what.id, RULE_COULD_NOT_CHECK) &&
                           entities_count(old->about) > (entities_find(old->about, "rule") != NULL);
    if (!is_about_things || is_removed(tonight, old)) {
        return LEAVES;
    }
    const Finding *spot = blind_spot_over(&tonight->spots, old);
    if (spot != NULL) {
        bool is_restated = text_equal(spot->what.id, RULE_COULD_NOT_CHECK);
        return is_restated ? LEAVES : (Fate){FINDING_UNCHECKED, spot->what.message};
    }
    return examined_misses(tonight->examined, old->source, old->about) ? NOT_EXAMINED : LEAVES;
}

static bool would_be_in_period(const Tonight *tonight, const Finding *old, const Finding *spot)
{
    if (old->end == PR_NULL_INT) {
        return !text_equal(spot->what.id, RULE_NO_DATA);
    }
    return old->end >= tonight->document->period.start;
}

/* A rule may pass merely because the period has moved on and holds less of the same data. */
static bool lacks_news(const Tonight *tonight, const Finding *old, const Judgement *judgement)
{
    const PrPeriod *period = &tonight->document->period;
    bool has_moved = period->start != tonight->last->start || old->status == FINDING_UNCHECKED;
    return period->is_set && has_moved && judgement->newest != PR_NULL_INT &&
           judgement->newest <= old->end;
}

static Fate fate_of_examined(const Tonight *tonight, const Finding *old, const Judgement *judgement)
{
    const PrFigures *figures = &old->figures;
    if (fabs(judgement->level - figures->value) < fabs(judgement->level - figures->baseline)) {
        return HOLDS;
    }
    const Finding *stop = stop_under(&tonight->spots, old, tonight->document->period.start);
    if (stop != NULL) {
        return (Fate){FINDING_UNCHECKED, stop->what.message};
    }
    return lacks_news(tonight, old, judgement) ? NO_NEWS : RECOVERS;
}

static bool has_same_keys(const KnownCheck *check, const Finding *old)
{
    if (old->about == NULL) {
        size_t slashes = 0;
        for (const char *c = old->what.id; *c != '\0'; c++) {
            slashes += *c == '/';
        }
        return slashes == check->key_count && !pr_text_ends(pr_text_of(old->what.id), "/more");
    }
    bool is_same = entities_count(old->about) == check->key_count;
    for (size_t i = 0; is_same && i < check->key_count; i++) {
        is_same = entities_find(old->about, check->keys[i]) != NULL;
    }
    return is_same;
}

static Fate fate_of_unexamined(const Tonight *tonight, const Finding *old)
{
    const KnownCheck *check = check_of(tonight, old);
    if (check != NULL) {
        bool is_void = check->has_run && (check->is_of_events || !has_same_keys(check, old));
        return is_void ? LEAVES : NOT_EXAMINED;
    }
    /* A plain finding's plugin never says what it examined, and neither need that of a note. */
    bool is_note = old->what.severity == PR_INFO &&
                   !examined_has_rule(tonight->examined, old->source, old->what.id);
    return old->about == NULL || is_note ? LEAVES : NOT_EXAMINED;
}

/* People's habits outlast their jobs. Such a finding waits while its rule cannot judge them, unless
 * they are known to have run nothing. */
static Fate fate_of_ended(const Tonight *tonight, const Finding *old, const Finding *spot)
{
    bool is_habit = !old->is_from_check && entities_count(old->about) == 1 &&
                    text_list_has("user, account", old->about[0].kind);
    if (!is_habit || examined_find(tonight->examined, identity_of(old)) != NULL) {
        return LEAVES;
    }
    if (examined_has_entities(tonight->examined, old->source, old->about)) {
        return NOT_EXAMINED;
    }
    bool is_blind = spot != NULL && entities_find(spot->about, "rule") == NULL;
    return is_blind ? (Fate){FINDING_UNCHECKED, spot->what.message} : LEAVES;
}

Fate fate_of_absent(const Tonight *tonight, const Finding *old)
{
    if (old->is_good_news) {
        return LEAVES;
    }
    if (finding_is_blind_spot(old)) {
        return fate_of_blind_spot(tonight, old);
    }
    if (is_removed(tonight, old)) {
        return fate_of_removed(tonight, old);
    }
    const Finding *spot = blind_spot_over(&tonight->spots, old);
    if (spot != NULL && (!old->has_ended || would_be_in_period(tonight, old, spot))) {
        return (Fate){FINDING_UNCHECKED, spot->what.message};
    }
    if (old->has_ended) {
        return fate_of_ended(tonight, old, spot);
    }
    /* A plain finding may have stood for many entities, so only a check can vouch for it. */
    bool can_recover = old->about != NULL || check_of(tonight, old) != NULL;
    const Judgement *judgement =
        can_recover ? examined_find(tonight->examined, identity_of(old)) : NULL;
    return judgement != NULL ? fate_of_examined(tonight, old, judgement)
                             : fate_of_unexamined(tonight, old);
}
