#include "explain/context.h"

#include "base/intern.h"
#include "explain/sentences.h"
#include "explain/subject.h"
#include "explain/ties.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <glib.h>

enum { MOST_NAMED = 3, MOST_SENTENCES = 5 };

typedef struct Teller {
    Story *story;
    const Trouble *trouble;
    const Symptom *lead;
    Document *document;
} Teller;

/* Up to MOST_NAMED different phrases, and a count of them all. */
typedef struct Phrases {
    const char **items;
    size_t count;
} Phrases;

static void add_phrase(Phrases *phrases, const char *phrase)
{
    for (size_t i = 0; i < phrases->count && i <= MOST_NAMED; i++) {
        if (phrases->items[i] == phrase) {
            return;
        }
    }
    phrases->items = mem_append(phrases->items, phrases->count, sizeof phrase);
    phrases->items[phrases->count++] = phrase;
}

static void say(const Teller *teller, const char *sentence)
{
    Story *story = teller->story;
    if (story->context_count < MOST_SENTENCES) {
        story->context = arena_append(&teller->document->arena, story->context,
                                      story->context_count, sizeof sentence);
        story->context[story->context_count++] = sentence;
    }
}

/* Says nothing if there are none. Releases the phrases. */
static void say_list(const Teller *teller, const char *opening, Phrases *phrases)
{
    if (phrases->count > 0) {
        say(teller, intern_format("%s %s.", opening,
                                  pr_listed(phrases->items, phrases->count, MOST_NAMED)));
    }
    free(phrases->items);
}

/* "throughput fell 11%", or else the finding's own words. */
static const char *clause_of(const Symptom *symptom, const Symptom *beside)
{
    const Finding *finding = symptom->finding;
    const char *size = symptom_move(symptom);
    if (size == NULL) {
        return as_clause(symptom->part_count > 1 ? symptom_headline(symptom)
                                                 : first_sentence(finding->what.message));
    }
    const char *verb = finding->figures.value > finding->figures.baseline ? "rose" : "fell";
    bool is_same = entities_include(beside->subject, symptom->subject);
    if (is_same) {
        return intern_format("%s %s %s", symptom_measure(symptom), verb, size);
    }
    const char *name = symptom_name(symptom);
    /* A name may hold the metric already. */
    if (name != as_clause(name)) {
        return intern_format("%s %s %s", as_clause(name), verb, size);
    }
    return intern_format("the %s of %s %s %s", symptom_measure(symptom), name, verb, size);
}

static void tell_same_thing(const Teller *teller)
{
    Phrases clauses = {0};
    for (size_t i = 1; i < teller->trouble->count; i++) {
        if (teller->trouble->members[i].tie == TIE_SAME_THING) {
            add_phrase(&clauses, clause_of(teller->trouble->members[i].symptom, teller->lead));
        }
    }
    say_list(teller, "At the same time,", &clauses);
}

/* Each thing is named once, with its most important metric. */
static void tell_others(const Teller *teller, Tie tie, const char *opening)
{
    Phrases clauses = {0};
    const char *last = NULL;
    for (size_t i = 1; i < teller->trouble->count; i++) {
        const Symptom *symptom = teller->trouble->members[i].symptom;
        const char *name = subject_anchor(symptom->subject).name;
        if (teller->trouble->members[i].tie == tie && name != last) {
            add_phrase(&clauses, clause_of(symptom, teller->lead));
            last = name;
        }
    }
    say_list(teller, opening, &clauses);
}

static void tell_coincidences(const Teller *teller)
{
    const PrCoincidence *change = NULL;
    for (size_t i = 0; change == NULL && i < teller->trouble->count; i++) {
        const Member *member = &teller->trouble->members[i];
        change = member->tie <= TIE_SAME_THING ? member->symptom->finding->coincidences : NULL;
    }
    Phrases clauses = {0};
    for (; change != NULL && change->field != NULL; change++) {
        add_phrase(&clauses, change->before == NULL || change->after == NULL
                                 ? intern_format("%s changed", change->field)
                                 : intern_format("%s went from %s to %s", change->field,
                                                 change->before, change->after));
    }
    say_list(teller, "At that very point,", &clauses);
}

static void tell_neighbours(const Teller *teller)
{
    const char *node = symptom_node(teller->lead);
    for (size_t i = 0; i < teller->trouble->neighbour_count; i++) {
        const Symptom *other = teller->trouble->neighbours[i];
        const char *headline = as_clause(symptom_headline(other));
        bool ran_there = node != NULL && node == subject_anchor(other->subject).name &&
                         node != subject_anchor(teller->lead->subject).name;
        say(teller, ran_there ? intern_format("It ran on %s. At that time, %s.", node, headline)
                              : intern_format("At that time, %s also found that %s.",
                                              other->finding->source, headline));
    }
}

/* The work of users and jobs starts when they choose, so an event just before it means nothing. */
static bool can_follow_event(const Symptom *lead, const Timing *timing)
{
    const char *kind = subject_anchor(lead->subject).kind;
    return timing->has_onset && !timing->is_gradual &&
           (kind == NULL || !text_list_has("job, user, account", kind));
}

/* Whether `text` names nodes that are numbered like `node`, as node02 is like node17, and not it.
 */
static bool names_other_nodes(const char *text, const char *node)
{
    PrText stem = {node, strcspn(node, "0123456789")};
    bool names_other = false;
    for (const char *word = text; stem.size > 0 && *word != '\0'; word++) {
        PrText rest = pr_text_of(word);
        if ((word > text && g_ascii_isalnum(word[-1])) || rest.size <= stem.size ||
            !pr_text_equal_any_case((PrText){word, stem.size}, stem) ||
            !pr_is_digit(word[stem.size])) {
            continue;
        }
        size_t size = strcspn(node, ".");
        const char *after = word + stem.size + strspn(word + stem.size, "0123456789");
        bool is_own = g_ascii_strncasecmp(word, node, size) == 0 && !pr_is_digit(word[size]);
        bool starts_range = after[0] == '-' && pr_is_digit(after[1]);
        if (is_own || starts_range) {
            return false;
        }
        names_other = true;
    }
    return names_other;
}

static void tell_events(const Teller *teller, const Timing *timing)
{
    const Document *document = teller->document;
    if (!can_follow_event(teller->lead, timing)) {
        return;
    }
    Phrases events = {0};
    const char *node = symptom_node(teller->lead);
    for (size_t i = 0; i < document->event_count; i++) {
        const Event *event = &document->events[i];
        double lead_time = (double)timing->start - (double)event->time;
        if (lead_time >= 0 && (lead_time == 0 || lead_time < timing_slack(timing)) &&
            (node == NULL || !names_other_nodes(event->text, node))) {
            add_phrase(&events,
                       intern_format("“%s” (%s, %s)", event->text, day_text(event->time, document),
                                     clock_text(event->time, document)));
        }
    }
    say_list(teller, "It began just after", &events);
}

void context_tell(Story *story, const Trouble *trouble, const Timing *timing, Document *document)
{
    Teller teller = {story, trouble, trouble->members[0].symptom, document};
    if (teller.lead->finding->status == FINDING_UNCHECKED) {
        const char *reason = teller.lead->finding->status_reason;
        say(&teller, intern_format("It could not be checked this time.%s%s", reason ? " " : "",
                                   reason != NULL ? with_full_stop(reason) : ""));
    }
    if (trouble->rest_count > 0) {
        return;
    }
    tell_others(&teller, TIE_RAN_THERE, "On the same node and at the same time,");
    tell_same_thing(&teller);
    tell_coincidences(&teller);
    tell_events(&teller, timing);
    tell_others(&teller, TIE_SAME_CHANGE, "With the same change,");
    tell_neighbours(&teller);
}
