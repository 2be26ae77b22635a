#include "findings/examined.h"

#include "base/dict.h"
#include "base/memory.h"
#include "text/text.h"

void examined_init(Examined *examined)
{
    *examined = (Examined){.identities = dict_create(), .rules = dict_create()};
}

void examined_release(Examined *examined)
{
    dict_destroy(examined->identities);
    dict_destroy(examined->rules);
    free(examined->judgements);
    free(examined->checks);
}

void examined_add(Examined *examined, Judgement judgement)
{
    examined->judgements = mem_append(examined->judgements, examined->count, sizeof judgement);
    examined->judgements[examined->count++] = judgement;
}

void examined_index(Examined *examined)
{
    for (size_t i = 0; i < examined->count; i++) {
        Identity identity = examined->judgements[i].identity;
        examined->judgements[identity_add(examined->identities, identity)] =
            examined->judgements[i];
        identity_add(examined->rules, (Identity){identity.source, identity.rule, NULL});
    }
    examined->count = dict_count(examined->identities);
}

void examined_add_check(Examined *examined, KnownCheck check)
{
    examined->checks = mem_append(examined->checks, examined->check_count, sizeof check);
    examined->checks[examined->check_count++] = check;
}

const Judgement *examined_find(const Examined *examined, Identity identity)
{
    size_t number = identity_find(examined->identities, identity);
    return number != PR_NOT_FOUND ? &examined->judgements[number] : NULL;
}

const KnownCheck *examined_find_check(const Examined *examined, const char *source, PrText rule)
{
    for (size_t i = 0; i < examined->check_count; i++) {
        const KnownCheck *check = &examined->checks[i];
        if (text_equal(check->source, source) && pr_text_is(rule, check->rule)) {
            return check;
        }
    }
    return NULL;
}

bool examined_has_rule(const Examined *examined, const char *source, const char *rule)
{
    return identity_find(examined->rules, (Identity){source, rule, NULL}) != PR_NOT_FOUND;
}

/* The entity "rule" of a finding that could not be checked is no thing to be judged. */
static bool has_all(const PrEntity *list, const PrEntity *about)
{
    for (; about->kind != NULL; about++) {
        if (!text_equal(about->kind, "rule") &&
            !text_equal(entities_find(list, about->kind), about->name)) {
            return false;
        }
    }
    return true;
}

static bool has_all_kinds(const PrEntity *list, const PrEntity *about)
{
    for (; about->kind != NULL; about++) {
        if (!text_equal(about->kind, "rule") && entities_find(list, about->kind) == NULL) {
            return false;
        }
    }
    return true;
}

static bool judged_any(const Examined *examined, const char *source, const PrEntity *about,
                       bool (*matches)(const PrEntity *list, const PrEntity *about))
{
    for (size_t i = 0; i < examined->count; i++) {
        Identity judged = examined->judgements[i].identity;
        if (text_equal(judged.source, source) && matches(judged.about, about)) {
            return true;
        }
    }
    return false;
}

bool examined_has_entities(const Examined *examined, const char *source, const PrEntity *about)
{
    return judged_any(examined, source, about, has_all);
}

bool examined_misses(const Examined *examined, const char *source, const PrEntity *about)
{
    return !judged_any(examined, source, about, has_all) &&
           judged_any(examined, source, about, has_all_kinds);
}
