#include "warehouse/proof/page_one.h"

/* The rest of a story is not prose, or comes from the config's owners and addresses. */
static const char STORY_KEYS[] = "headline severity summary context advice when cost";

bool has_unrepeatable_findings(const Report *report, const PrJson *replay)
{
    const PrJson *made = pr_json_first(replay, "findings");
    for (const PrJson *stated = pr_json_first(report->root, "findings"); stated != NULL;
         stated = stated->next, made = made->next) {
        if (made == NULL || same(pr_json_text(stated, "status"), "muted")) {
            return true;
        }
    }
    return made != NULL;
}

/* Of a text, or of a list of sentences. Interned. */
static const char *words_of(const PrJson *value)
{
    PrBuffer words = {0};
    if (value != NULL && value->kind != PR_JSON_NULL) {
        pr_append(&words, pr_text_of(value->text));
        for (const PrJson *sentence = value->child; sentence != NULL; sentence = sentence->next) {
            pr_append_string(&words, words.size > 0 ? " " : "");
            pr_append(&words, pr_text_of(sentence->text));
        }
    }
    return pr_buffer_intern(&words);
}

static bool compare_words(Context *context, const char *name, const PrJson *stated,
                          const PrJson *made, const char *keys)
{
    for (PrText rest = pr_text_of(keys); rest.size > 0;) {
        const char *key = pr_intern(pr_text_cut(&rest, ' '));
        const char *ours = words_of(pr_json_member(stated, key));
        const char *theirs = words_of(pr_json_member(made, key));
        if (ours != theirs) {
            return pr_fail(context->error, "%s has the %s \"%s\", but the raw files give \"%s\"",
                           name, key, ours, theirs);
        }
    }
    return true;
}

static bool compare_stories(Context *context, const char *path, const PrJson *stated,
                            const PrJson *made)
{
    bool ok = true;
    for (size_t number = 1; ok && (stated != NULL || made != NULL); number++) {
        const char *name = pr_intern_format("story %zu of %s", number, path);
        ok = compare_words(context, name, stated, made, STORY_KEYS);
        stated = stated != NULL ? stated->next : NULL;
        made = made != NULL ? made->next : NULL;
    }
    return ok;
}

bool compare_page_one(Context *context, const Report *report, const PrJson *replay)
{
    const PrJson *stated = pr_json_member(report->root, "page_one");
    const PrJson *made = pr_json_member(replay, "page_one");
    const char *name = pr_intern_format("page one of %s", report->path);
    bool ok = compare_words(context, report->path, report->root, replay, "verdict") &&
              compare_words(context, name, stated, made, "opening") &&
              compare_stories(context, report->path, pr_json_first(stated, "stories"),
                              pr_json_first(made, "stories"));
    for (PrText rest = pr_text_of("better muted unchecked"); ok && rest.size > 0;) {
        const char *aside = pr_intern(pr_text_cut(&rest, ' '));
        ok = compare_words(context, name, pr_json_member(stated, aside),
                           pr_json_member(made, aside), "text");
    }
    return ok;
}
