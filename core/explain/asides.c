#include "explain/asides.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "explain/sentences.h"
#include "explain/subject.h"
#include "explain/symptoms.h"
#include "table/unit.h"
#include "text/text.h"

enum { MOST_TOLD = 3 };

/* A sentence on one symptom, without its full stop. */
typedef const char *(*Wording)(const Symptom *symptom, const Document *document);

static const char *word_better(const Symptom *symptom, const Document *document)
{
    (void)document;
    const Finding *finding = symptom->finding;
    if (finding->status != FINDING_RECOVERED) {
        return first_sentence(finding->what.message);
    }
    const char *name = symptom_name(symptom);
    const char *rule = finding->what.id;
    if (finding->about == NULL || name == NULL) {
        return intern_format("This is over: %s", first_sentence(finding->what.message));
    }
    return intern_format("%s recovered (%s)", name, rule);
}

static const char *word_muted(const Symptom *symptom, const Document *document)
{
    const Finding *finding = symptom->finding;
    const char *reason =
        first_sentence(finding->status_reason != NULL ? finding->status_reason : "");
    if (finding->muted_until == PR_NULL_INT) {
        return intern_format("%s (%s)", symptom_headline(symptom), reason);
    }
    return intern_format("%s (%s; until %s)", symptom_headline(symptom), reason,
                         day_text(finding->muted_until, document));
}

static const char *word_unchecked(const Symptom *symptom, const Document *document)
{
    (void)document;
    const Finding *finding = symptom->finding;
    if (finding->status == FINDING_UNCHECKED && !finding_is_blind_spot(finding)) {
        return intern_format("Whether this still holds: %s", as_clause(symptom_headline(symptom)));
    }
    if (text_equal(finding->what.id, RULE_COULD_NOT_CHECK) && symptom->part_count == 1) {
        return first_sentence(finding->what.message);
    }
    return symptom_headline(symptom);
}

/* The metrics of one benchmark take one place. */
static const char *key_of(const Symptom *symptom, const char *sentence)
{
    bool has_siblings = symptom->metric != NULL && symptom->subject[0].kind != NULL;
    return has_siblings
               ? intern_format("%s %d %s", symptom->finding->what.id, (int)symptom->finding->status,
                               entities_text(symptom->subject))
               : sentence;
}

static void word_line(Aside *aside, const Document *document, Wording wording)
{
    PrArena arena = {0};
    PrBuffer line = {0};
    PrDict *told = dict_create();
    size_t count = 0;
    const Symptom *symptoms =
        symptoms_gather(document, aside->findings, aside->finding_count, &arena, &count);
    for (size_t i = 0; i < count; i++) {
        const char *sentence = wording(&symptoms[i], document);
        size_t known = dict_count(told);
        if (dict_add(told, pr_text_of(key_of(&symptoms[i], sentence))) == known &&
            known < MOST_TOLD) {
            buffer_format(&line, "%s%s", known > 0 ? " " : "", with_full_stop(sentence));
        }
    }
    if (dict_count(told) > MOST_TOLD) {
        buffer_format(&line, " And %s more.",
                      unit_figure((double)(dict_count(told) - MOST_TOLD), NULL));
    }
    aside->text = count > 0 ? buffer_intern(&line) : NULL;
    dict_destroy(told);
    arena_release(&arena);
}

static Aside *aside_for(PageOne *page, const Finding *finding)
{
    if (finding->status == FINDING_MUTED) {
        return &page->muted;
    }
    if (finding->status == FINDING_RECOVERED || finding->is_good_news) {
        return &page->better;
    }
    bool is_unknown = finding_is_blind_spot(finding) || finding->status == FINDING_UNCHECKED;
    return is_unknown ? &page->unchecked : NULL;
}

void asides_tell(Document *document)
{
    PageOne *page = &document->page_one;
    for (size_t i = 0; i < document->finding_count; i++) {
        Aside *aside = aside_for(page, &document->findings[i]);
        if (aside != NULL) {
            aside->findings =
                arena_append(&document->arena, aside->findings, aside->finding_count, sizeof i);
            aside->findings[aside->finding_count++] = i;
        }
    }
    word_line(&page->better, document, word_better);
    word_line(&page->muted, document, word_muted);
    word_line(&page->unchecked, document, word_unchecked);
    if (document->has_skipped_check) {
        const char *so_far = page->unchecked.text;
        page->unchecked.text = intern_format("%s%sAn optional check lacked its columns.",
                                             so_far != NULL ? so_far : "", so_far ? " " : "");
    }
}
