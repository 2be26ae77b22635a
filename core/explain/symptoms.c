#include "explain/symptoms.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "explain/sentences.h"
#include "explain/subject.h"
#include "table/unit.h"
#include "text/text.h"

void impact_add(PrImpact *sum, const PrImpact *more)
{
    sum->gpu_hours += more->gpu_hours;
    if (sum->money == 0 || sum->currency == more->currency) {
        sum->money += more->money;
        sum->currency = more->currency;
    }
    sum->seconds_per_run = fmax(sum->seconds_per_run, more->seconds_per_run);
    sum->share = fmax(sum->share, more->share);
}

/* Whether the last entity of the subject is one of several that may be told as one. */
static bool is_part_of_whole(const Finding *finding, const PrEntity *subject)
{
    size_t count = entities_count(subject);
    if (count == 0 || entities_find(finding->about, "metric") != NULL ||
        finding->last_good != PR_NULL_INT) {
        return false;
    }
    return text_equal(subject[count - 1].kind, "gpu") || (count > 1 && finding->trouble != NULL);
}

/* Text is interned, so equal keys have equal bytes. */
static size_t number_symptom(PrDict *keys, const Finding *finding, const PrEntity *subject,
                             size_t depth)
{
    const char *texts[] = {finding->source, finding->what.id,
                           entities_find(finding->about, "metric"),
                           finding->about == NULL ? finding->what.message : finding->trouble};
    const int64_t numbers[] = {finding->has_ended, finding->status == FINDING_UNCHECKED,
                               finding->last_good};
    PrBuffer key = {0};
    buffer_append(&key, (PrText){(const char *)texts, sizeof texts});
    buffer_append(&key, (PrText){(const char *)numbers, sizeof numbers});
    buffer_append(&key, (PrText){(const char *)subject, depth * sizeof *subject});
    size_t number = dict_add(keys, buffer_text(&key));
    buffer_release(&key);
    return number;
}

static void add_finding(Symptom *symptom, const Document *document, size_t index, PrArena *arena)
{
    const Finding *finding = &document->findings[index];
    symptom->findings =
        arena_append(arena, symptom->findings, symptom->finding_count, sizeof index);
    symptom->findings[symptom->finding_count++] = index;
    symptom->is_new &= finding->status == FINDING_NEW;
    timing_widen(&symptom->timing, timing_of(finding, document));
    impact_add(&symptom->impact, &finding->impact);
}

static void cut_to_whole(Symptom *symptom, PrArena *arena)
{
    size_t depth = entities_count(symptom->subject) - 1;
    PrEntity *whole = arena_allocate(arena, depth + 1, sizeof *whole);
    symptom->part_kind = symptom->subject[depth].kind;
    symptom->subject = memcpy(whole, symptom->subject, depth * sizeof *whole);
}

Symptom *symptoms_gather(const Document *document, const size_t *indexes, size_t index_count,
                         PrArena *arena, size_t *count)
{
    Symptom *symptoms = arena_allocate(arena, index_count, sizeof *symptoms);
    PrDict *wholes = dict_create();
    PrDict *parts = dict_create();
    *count = 0;
    for (size_t i = 0; i < index_count; i++) {
        const Finding *finding = &document->findings[indexes[i]];
        const PrEntity *subject = subject_of(finding, arena);
        size_t depth = entities_count(subject);
        size_t number =
            number_symptom(wholes, finding, subject, depth - is_part_of_whole(finding, subject));
        if (number == *count) {
            symptoms[(*count)++] =
                (Symptom){finding, subject, entities_find(finding->about, "metric"),
                          .timing = timing_of(finding, document), .is_new = true};
        }
        size_t known_parts = dict_count(parts);
        if (number_symptom(parts, finding, subject, depth) == known_parts &&
            ++symptoms[number].part_count == 2) {
            cut_to_whole(&symptoms[number], arena);
        }
        add_finding(&symptoms[number], document, indexes[i], arena);
    }
    dict_destroy(wholes);
    dict_destroy(parts);
    return symptoms;
}

const char *symptom_name(const Symptom *symptom)
{
    const Finding *finding = symptom->finding;
    const char *given = finding->what.subject;
    size_t depth = entities_count(symptom->subject);
    const char *name = depth > 0 ? entities_name(symptom->subject, depth) : NULL;
    if (symptom->part_count > 1) {
        const char *parts = pr_counted((int64_t)symptom->part_count, kind_noun(symptom->part_kind));
        return name != NULL ? intern_format("%s of %s", parts, name) : parts;
    }
    if (given == NULL || (finding->is_from_check && given == finding->what.id)) {
        return name != NULL ? name : symptom->metric;
    }
    /* The finding's own subject may name the thing better, or its metric, or only its rule. */
    const char *anchor = subject_anchor(symptom->subject).name;
    if (name != NULL && given != anchor && (strstr(given, anchor) || strstr(anchor, given))) {
        return given;
    }
    if (symptom->metric == NULL) {
        return name != NULL ? name : given;
    }
    bool is_own_name = given == anchor;
    return is_own_name ? name
                       : intern_format("The %s%s%s", given, name != NULL ? " of " : "",
                                       name != NULL ? name : "");
}

const char *symptom_measure(const Symptom *symptom)
{
    const char *label = symptom->finding->evidence.label;
    return symptom->metric != NULL && label != NULL ? label : symptom->metric;
}

const char *symptom_move(const Symptom *symptom)
{
    const PrFigures *figures = &symptom->finding->figures;
    double share = fabs((figures->value - figures->baseline) / figures->baseline);
    if (symptom->metric == NULL || symptom->finding->is_from_check || !isfinite(share)) {
        return NULL;
    }
    PrBuffer text = {0};
    unit_append_number(&text, share * 100, share < 0.02 ? 1 : 0);
    buffer_add(&text, "%");
    return buffer_intern(&text);
}

const char *symptom_trouble(const Symptom *symptom)
{
    const Finding *finding = symptom->finding;
    if (finding->trouble == NULL && finding->is_from_check) {
        return intern_format("%s the check “%s”",
                             finding->what.severity == PR_INFO ? "met" : "failed",
                             finding->what.id);
    }
    return finding->trouble;
}

static const char *singular_verb(PrText verb)
{
    static const char *const FORMS[][2] = {
        {"are", "is"}, {"were", "was"}, {"have", "has"}, {"do", "does"}};
    for (size_t i = 0; i < PR_COUNT(FORMS); i++) {
        if (text_is_word(verb, FORMS[i][0])) {
            return FORMS[i][1];
        }
    }
    bool is_present = pr_word_is_among(
        verb, "ask fail get hold keep lack leave make need open run sit spend take use wait write");
    return intern_format("%s%s", intern(verb), is_present ? "s" : "");
}

/* A trouble is worded to follow a count of several. */
static const char *in_singular(const char *trouble, bool is_person)
{
    PrText rest = pr_text_of(trouble);
    PrBuffer text = {0};
    buffer_add(&text, singular_verb(pr_text_cut(&rest, ' ')));
    while (rest.size > 0) {
        PrText word = pr_text_cut(&rest, ' ');
        buffer_format(&text, " %s",
                      !is_person && text_is_word(word, "their") ? "its" : intern(word));
    }
    return buffer_intern(&text);
}

static const char *headline_of_silence(const Finding *finding)
{
    const char *fate = text_equal(finding->what.id, RULE_SOURCE_FAILED) ? "could not be read"
                       : text_equal(finding->what.id, RULE_NO_DATA)     ? "has no data"
                                                                        : "has no fresh data";
    return intern_format("The source %s %s", finding->source, fate);
}

/* NULL unless the message opens with a short sentence that someone wrote. */
static const char *own_headline(const Symptom *symptom)
{
    const char *sentence = first_sentence(symptom->finding->what.message);
    bool fits = *sentence != '\0' && strlen(sentence) <= LONGEST_HEADLINE;
    if (!fits || symptom->part_count > 1 || symptom->finding->is_unworded) {
        return NULL;
    }
    /* The message may leave it to the finding's subject or entities to say what it is about. */
    const char *name = symptom_name(symptom);
    const char *anchor = subject_anchor(symptom->subject).name;
    bool says_what = name == NULL || strcasestr(sentence, name) != NULL ||
                     (anchor != NULL && strstr(sentence, anchor) != NULL);
    return says_what ? sentence : intern_format("%s: %s", name, sentence);
}

/* "got 12% worse", where the size is known. */
static const char *with_size(const Symptom *symptom, const char *trouble)
{
    static const char WORSE[] = "got worse";
    const char *size = symptom_move(symptom);
    if (size == NULL || !pr_text_starts(pr_text_of(trouble), WORSE)) {
        return trouble;
    }
    const char *manner = trouble + strlen(WORSE);
    return intern_format("got %s worse%s%s", size, *manner != '\0' ? "," : "", manner);
}

const char *symptom_headline(const Symptom *symptom)
{
    const Finding *finding = symptom->finding;
    const char *name = symptom_name(symptom);
    const char *trouble = symptom_trouble(symptom);
    if (finding->trouble == NULL && finding_is_blind_spot(finding)) {
        return headline_of_silence(finding);
    }
    if (finding->trouble == NULL && own_headline(symptom) != NULL) {
        return own_headline(symptom);
    }
    if (trouble == NULL) {
        const char *given = finding->what.subject != NULL ? finding->what.subject : finding->source;
        return name != NULL && strstr(name, given) == NULL ? intern_format("%s: %s", given, name)
                                                           : given;
    }
    trouble = with_size(symptom, trouble);
    if (symptom->part_count == 1) {
        trouble = in_singular(trouble, entities_find(symptom->subject, "user") != NULL);
    }
    return name != NULL ? intern_format("%s %s", name, trouble)
                        : intern_format("The source %s %s", finding->source, trouble);
}
