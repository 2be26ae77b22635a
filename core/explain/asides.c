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

/* Symptoms that one sentence stands for. */
typedef struct Item {
    const Symptom *first;
    size_t count;
} Item;

/* The sentence, without its full stop. */
typedef const char *(*Wording)(Item item, const Document *document);

static const char *word_better(Item item, const Document *document)
{
    (void)document;
    const Symptom *symptom = item.first;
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

static const char *word_muted(Item item, const Document *document)
{
    const Finding *finding = item.first->finding;
    PrBuffer text = {0};
    buffer_add(&text, symptom_headline(item.first));
    if (item.count > 1) {
        buffer_format(&text, ", and %s more", unit_figure((double)item.count - 1, NULL));
    }
    buffer_format(&text, " (%s",
                  first_sentence(finding->status_reason != NULL ? finding->status_reason : ""));
    if (finding->muted_until != PR_NULL_INT) {
        buffer_format(&text, "; until %s", day_text(finding->muted_until, document));
    }
    buffer_add(&text, ")");
    return buffer_intern(&text);
}

static const char *word_unchecked(Item item, const Document *document)
{
    (void)document;
    const Symptom *symptom = item.first;
    const Finding *finding = symptom->finding;
    if (finding->status == FINDING_UNCHECKED && !finding_is_blind_spot(finding)) {
        return intern_format("Whether this still holds: %s", as_clause(symptom_headline(symptom)));
    }
    if (text_equal(finding->what.id, RULE_COULD_NOT_CHECK) && symptom->part_count == 1) {
        return first_sentence(finding->what.message);
    }
    return symptom_headline(symptom);
}

/* The metrics of one benchmark take one place, and so does all that one mute covers. */
static const char *key_of(const Symptom *symptom, Wording wording, const Document *document)
{
    const Finding *finding = symptom->finding;
    if (finding->status == FINDING_MUTED) {
        return finding->status_reason;
    }
    if (symptom->metric != NULL && symptom->subject[0].kind != NULL) {
        return intern_format("%s %d %s", finding->what.id, (int)finding->status,
                             entities_text(symptom->subject));
    }
    return wording((Item){symptom, 1}, document);
}

static void word_line(Aside *aside, const Document *document, Wording wording)
{
    PrArena arena = {0};
    PrDict *keys = dict_create();
    Item items[MOST_TOLD] = {0};
    size_t count = 0;
    const Symptom *symptoms =
        symptoms_gather(document, aside->findings, aside->finding_count, &arena, &count);
    for (size_t i = 0; i < count; i++) {
        size_t number = dict_add(keys, pr_text_of(key_of(&symptoms[i], wording, document)));
        if (number < MOST_TOLD && items[number].count++ == 0) {
            items[number].first = &symptoms[i];
        }
    }
    PrBuffer line = {0};
    for (size_t i = 0; i < MOST_TOLD && items[i].first != NULL; i++) {
        buffer_format(&line, "%s%s", i > 0 ? " " : "", with_full_stop(wording(items[i], document)));
    }
    if (dict_count(keys) > MOST_TOLD) {
        buffer_format(&line, " And %s more.",
                      unit_figure((double)(dict_count(keys) - MOST_TOLD), NULL));
    }
    aside->text = count > 0 ? buffer_intern(&line) : NULL;
    dict_destroy(keys);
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
