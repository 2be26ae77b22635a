#include "findings/mute.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "text/text.h"
#include "time/calendar.h"

#include <fnmatch.h>

static const char SEPARATORS[] = " ,\t\n";

/* Reads the name at *text and moves past it. NULL if its quotes are not closed. */
static const char *take_name(const char **text)
{
    const char *start = *text;
    if (*start == '"' || *start == '\'') {
        const char *end = strchr(start + 1, *start);
        *text = end != NULL ? end + 1 : start;
        return end != NULL ? intern((PrText){start + 1, (size_t)(end - start) - 1}) : NULL;
    }
    *text += strcspn(start, SEPARATORS);
    return *text > start ? intern((PrText){start, (size_t)(*text - start)}) : NULL;
}

bool mute_parse_about(const char *text, PrArena *arena, const PrEntity **about, PrError *error)
{
    PrEntity *list = arena_append(arena, NULL, 0, sizeof *list);
    size_t count = 0;
    for (text = text != NULL ? text : ""; *(text += strspn(text, SEPARATORS)) != '\0';) {
        const char *start = text;
        text += strcspn(text, "=,\n");
        PrText kind = pr_text_trim((PrText){start, (size_t)(text - start)});
        const char *name = NULL;
        if (*text == '=') {
            text += 1 + strspn(text + 1, " ");
            name = take_name(&text);
        }
        if (kind.size == 0 || name == NULL) {
            return error_set(error,
                             "cannot read '%s'; write KIND=NAME, as in node=node17 gpu=3, with "
                             "quotes around a name that has blanks or commas",
                             start);
        }
        list[count++] = (PrEntity){intern(kind), name};
        list = arena_append(arena, list, count, sizeof *list);
    }
    *about = list;
    return true;
}

/* Names such as test[1] are tried as they stand first. */
static bool fits(const char *pattern, const char *name)
{
    return name != NULL && (text_equal(pattern, name) || fnmatch(pattern, name, 0) == 0);
}

static bool has_fitting(const PrEntity *list, PrEntity pattern)
{
    for (; list != NULL && list->kind != NULL; list++) {
        if (text_equal(list->kind, pattern.kind) && fits(pattern.name, list->name)) {
            return true;
        }
    }
    return false;
}

static bool covers(const Mute *mute, const Finding *finding)
{
    bool is_covered = mute->rule == NULL || fits(mute->rule, finding->what.id);
    for (const PrEntity *entity = mute->about; is_covered && entity->kind != NULL; entity++) {
        is_covered = has_fitting(finding->about, *entity) ||
                     has_fitting(finding->concerns, *entity) ||
                     (text_equal(entity->kind, "source") && fits(entity->name, finding->source));
    }
    return is_covered;
}

static Finding note_about(const Mute *mute, const char *rule, const char *message,
                          const char *advice, PrArena *arena)
{
    Finding note = finding_plain((PrFinding){PR_INFO, rule, .subject = mute->name,
                                             .message = message, .advice = advice, .weight = 1});
    note.about = entities_keep(arena, NULL, (PrEntity){"mute", mute->name});
    note.has_ended = true;
    return note;
}

static Finding note_of_expiry(const Mute *mute, Document *document)
{
    PrBuffer message = {0};
    buffer_format(&message, "The mute %s expired on ", mute->name);
    time_append(&message, mute->until, document->zone, "%Y-%m-%d");
    buffer_format(&message, ". Its reason was: %s", mute->reason);
    return note_about(mute, "mute-expired", buffer_intern(&message),
                      "Remove it from the config, or give it a later date.", &document->arena);
}

bool mute_apply(const Mute *mute, Document *document, Finding *note)
{
    if (mute->until != PR_NULL_INT && document->period.now > mute->until) {
        *note = note_of_expiry(mute, document);
        return false;
    }
    bool is_used = false;
    for (size_t i = 0; i < document->finding_count; i++) {
        Finding *finding = &document->findings[i];
        if (finding->status != FINDING_RECOVERED && covers(mute, finding)) {
            finding->status = FINDING_MUTED;
            finding->status_reason = mute->reason;
            finding->muted_until = mute->until;
            is_used = true;
        }
    }
    if (!is_used) {
        *note = note_about(mute, "mute-unused",
                           intern_format("The mute %s matches no finding.", mute->name),
                           "Remove it if the trouble is mended. Otherwise compare its id and about "
                           "with those in the JSON report.",
                           &document->arena);
    }
    return is_used;
}
