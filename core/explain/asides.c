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

/* It held in an earlier run, and this one could not examine it. */
static bool is_carried(const Finding *finding)
{
    return finding->status == FINDING_UNCHECKED && !finding_is_blind_spot(finding);
}

static const char *word_carried(Item item, const Document *document)
{
    (void)document;
    return as_clause(symptom_headline(item.first));
}

static const char *word_unchecked(Item item, const Document *document)
{
    (void)document;
    const Symptom *symptom = item.first;
    const Finding *finding = symptom->finding;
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

/* The first few things in words, and the number of all. */
typedef struct Told {
    const char *texts[MOST_TOLD];
    size_t count;
} Told;

static Told tell(const Aside *aside, const Document *document, Wording wording)
{
    PrArena arena = {0};
    size_t *indexes = arena_allocate(&arena, aside->finding_count, sizeof *indexes);
    size_t count = 0;
    for (size_t i = 0; i < aside->finding_count; i++) {
        if (is_carried(&document->findings[aside->findings[i]]) == (wording == word_carried)) {
            indexes[count++] = aside->findings[i];
        }
    }
    PrDict *keys = dict_create();
    Item items[MOST_TOLD] = {0};
    const Symptom *symptoms = symptoms_gather(document, indexes, count, &arena, &count);
    for (size_t i = 0; i < count; i++) {
        size_t number = dict_add(keys, pr_text_of(key_of(&symptoms[i], wording, document)));
        if (number < MOST_TOLD && items[number].count++ == 0) {
            items[number].first = &symptoms[i];
        }
    }
    Told told = {.count = dict_count(keys)};
    for (size_t i = 0; i < MOST_TOLD && items[i].first != NULL; i++) {
        told.texts[i] = wording(items[i], document);
    }
    dict_destroy(keys);
    arena_release(&arena);
    return told;
}

static void say(Aside *aside, const char *sentence)
{
    sentence = with_full_stop(sentence);
    aside->text = aside->text != NULL ? intern_format("%s %s", aside->text, sentence) : sentence;
}

static void say_each(Aside *aside, const Document *document, Wording wording)
{
    Told told = tell(aside, document, wording);
    for (size_t i = 0; i < told.count && i < MOST_TOLD; i++) {
        say(aside, told.texts[i]);
    }
    if (told.count > MOST_TOLD) {
        say(aside, intern_format("There %s %s more", told.count == MOST_TOLD + 1 ? "is" : "are",
                                 unit_figure((double)(told.count - MOST_TOLD), NULL)));
    }
}

static void say_carried(Aside *aside, const Document *document)
{
    Told told = tell(aside, document, word_carried);
    if (told.count > 0) {
        say(aside, intern_format("It is not known whether %s: %s",
                                 told.count == 1 ? "this still holds" : "these still hold",
                                 pr_listed(told.texts, told.count, MOST_TOLD)));
    }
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
    say_each(&page->better, document, word_better);
    say_each(&page->muted, document, word_muted);
    say_each(&page->unchecked, document, word_unchecked);
    say_carried(&page->unchecked, document);
    if (document->has_skipped_check) {
        say(&page->unchecked, "An optional check lacked its columns");
    }
}
