#include "host/executable/members.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "input/json.h"
#include "text/suggest.h"
#include "text/text.h"

static const char *describe_kinds(unsigned rules)
{
    static const char *const KINDS[] = {[PR_JSON_BOOL] = "true or false",
                                        [PR_JSON_NUMBER] = "a number",
                                        [PR_JSON_STRING] = "text",
                                        [PR_JSON_ARRAY] = "a list",
                                        [PR_JSON_OBJECT] = "an object"};
    PrBuffer text = {0};
    for (unsigned kind = PR_JSON_BOOL; kind < PR_COUNT(KINDS); kind++) {
        if ((rules & 1U << kind) != 0) {
            buffer_format(&text, "%s%s", text.size > 0 ? " or " : "", KINDS[kind]);
        }
    }
    return buffer_intern(&text);
}

static bool check_given(const PrJson *given, const char *what, const Member *members,
                        PrError *error)
{
    for (const Member *member = members; member->name != NULL; member++) {
        if (text_equal(member->name, given->key)) {
            return given->kind == PR_JSON_NULL || (member->rules & 1U << given->kind) != 0 ||
                   error_set(error, "'%s' of %s must be %s", given->key, what,
                             describe_kinds(member->rules));
        }
    }
    Suggestion suggestion = {.typed = given->key};
    for (const Member *member = members; member->name != NULL; member++) {
        suggest_offer(&suggestion, member->name);
    }
    return error_set(error, "%s has no member '%s'%s", what, given->key, suggest_hint(&suggestion));
}

bool members_check(const PrJson *object, const char *what, const Member *members, PrError *error)
{
    if (object->kind != PR_JSON_OBJECT) {
        return error_set(error, "%s must be an object", what);
    }
    for (const PrJson *given = object->child; given != NULL; given = given->next) {
        if (!check_given(given, what, members, error)) {
            return false;
        }
    }
    for (const Member *member = members; member->name != NULL; member++) {
        const PrJson *given = json_member(object, member->name);
        if ((member->rules & IS_REQUIRED) != 0 && (given == NULL || given->kind == PR_JSON_NULL)) {
            return error_set(error, "%s needs '%s'", what, member->name);
        }
    }
    return true;
}

bool member_choose(const PrJson *object, const char *name, const char *choices, int *index,
                   PrError *error)
{
    const char *given = json_text(object, name);
    PrText rest = pr_text_of(choices);
    PrText choice;
    for (int i = 0; given != NULL && text_next_item(&rest, &choice); i++) {
        if (pr_text_is(choice, given)) {
            *index = i;
            return true;
        }
    }
    return given == NULL ||
           error_set(error, "'%s' cannot be '%s'; expected %s", name, given, choices);
}

size_t member_count(const PrJson *object, const char *name)
{
    const PrJson *list = json_member(object, name);
    return list != NULL ? list->count : 0;
}
