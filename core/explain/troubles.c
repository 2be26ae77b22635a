#include "explain/troubles.h"

#include "base/dict.h"
#include "base/intern.h"
#include "explain/subject.h"
#include "explain/ties.h"
#include "findings/ranking.h"

enum {
    MOST_CANDIDATES = 32, /* under one key, which keeps the search linear */
    MOST_NEIGHBOURS = 2,
    MOST_OF_ONE_RULE = 3 /* before the rest are told as one */
};

typedef struct Shelf {
    size_t *items; /* numbers of troubles */
    size_t count;
} Shelf;

/* Troubles by a pair of interned texts, such as an entity. */
typedef struct Index {
    PrDict *keys;
    Shelf *shelves;
} Index;

/* A trouble that has joined another is left without members. */
typedef struct Finder {
    const Document *document;
    PrArena *arena;
    Trouble *troubles;
    size_t count;
    Index by_anchor;
} Finder;

static const Symptom *lead_of(const Trouble *trouble)
{
    return trouble->members[0].symptom;
}

static Shelf *shelf_for(Index *index, const char *kind, const char *name, PrArena *arena)
{
    const char *key[] = {intern_string(kind), intern_string(name)};
    size_t count = dict_count(index->keys);
    size_t number = dict_add(index->keys, (PrText){(const char *)key, sizeof key});
    if (number == count) {
        index->shelves = arena_append(arena, index->shelves, count, sizeof(Shelf));
    }
    return &index->shelves[number];
}

static void shelve(Shelf *shelf, size_t trouble, PrArena *arena)
{
    if (shelf->count < MOST_CANDIDATES) {
        shelf->items = arena_append(arena, shelf->items, shelf->count, sizeof trouble);
        shelf->items[shelf->count++] = trouble;
    }
}

/* The first on the shelf whose lead passes the test with `symptom`, or NULL. */
static Trouble *find_tied(const Finder *finder, const Shelf *shelf, const Symptom *symptom,
                          bool (*test)(const Symptom *, const Symptom *))
{
    for (size_t i = 0; i < shelf->count; i++) {
        Trouble *trouble = &finder->troubles[shelf->items[i]];
        if (trouble->count > 0 && lead_of(trouble) != symptom && test(lead_of(trouble), symptom)) {
            return trouble;
        }
    }
    return NULL;
}

static void add_member(Trouble *trouble, Member member, PrArena *arena)
{
    trouble->members = arena_append(arena, trouble->members, trouble->count, sizeof member);
    trouble->members[trouble->count++] = member;
}

static void join(Trouble *into, Trouble *from, Tie tie, PrArena *arena)
{
    for (size_t i = 0; into != NULL && i < from->count; i++) {
        add_member(into, (Member){from->members[i].symptom, tie}, arena);
    }
    from->count = into != NULL ? 0 : from->count;
}

/* Findings that are about nothing in particular can still be about one file. */
static Shelf *anchor_shelf(Finder *finder, const Symptom *symptom)
{
    PrEntity anchor = subject_anchor(symptom->subject);
    return shelf_for(&finder->by_anchor, anchor.kind,
                     anchor.kind != NULL ? anchor.name : symptom->finding->source, finder->arena);
}

static void place(Finder *finder, const Symptom *symptom)
{
    Shelf *shelf = symptom->finding->about != NULL ? anchor_shelf(finder, symptom) : &(Shelf){0};
    Trouble *tied = find_tied(finder, shelf, symptom, tie_same_thing);
    if (tied != NULL) {
        add_member(tied, (Member){symptom, TIE_SAME_THING}, finder->arena);
    } else {
        shelve(shelf, finder->count, finder->arena);
        add_member(&finder->troubles[finder->count++], (Member){symptom, TIE_LEAD}, finder->arena);
    }
}

static bool outranks_note(const Symptom *lead, const Symptom *note)
{
    return lead->finding->what.severity > PR_INFO && note->finding->what.severity == PR_INFO;
}

static void join_by_entity(Finder *finder, Trouble *trouble)
{
    const Symptom *lead = lead_of(trouble);
    const char *node = symptom_node(lead);
    const char *user = entities_find(lead->finding->concerns, "user");
    if (node != NULL) {
        const Shelf *shelf = shelf_for(&finder->by_anchor, "node", node, finder->arena);
        join(find_tied(finder, shelf, lead, tie_ran_there), trouble, TIE_RAN_THERE, finder->arena);
    }
    if (user != NULL) {
        const Shelf *shelf = shelf_for(&finder->by_anchor, "user", user, finder->arena);
        join(find_tied(finder, shelf, lead, outranks_note), trouble, TIE_DETAIL, finder->arena);
    }
}

static void join_by_change(Finder *finder)
{
    Index by_change = {.keys = dict_create()};
    for (size_t i = 0; i < finder->count; i++) {
        Trouble *trouble = &finder->troubles[i];
        const PrCoincidence *change =
            trouble->count > 0 ? lead_of(trouble)->finding->coincidences : NULL;
        if (change != NULL) {
            Shelf *shelf = shelf_for(&by_change, change->field, change->after, finder->arena);
            join(find_tied(finder, shelf, lead_of(trouble), tie_same_change), trouble,
                 TIE_SAME_CHANGE, finder->arena);
            if (trouble->count > 0) {
                shelve(shelf, i, finder->arena);
            }
        }
    }
    dict_destroy(by_change.keys);
}

static void add_neighbours(Finder *finder, Trouble *trouble, const Shelf *shelf)
{
    for (size_t i = 0; i < shelf->count && trouble->neighbour_count < MOST_NEIGHBOURS; i++) {
        const Trouble *other = &finder->troubles[shelf->items[i]];
        if (other != trouble && other->count > 0 &&
            tie_is_neighbour(lead_of(trouble), lead_of(other))) {
            trouble->neighbours = arena_append(finder->arena, trouble->neighbours,
                                               trouble->neighbour_count, sizeof(Symptom *));
            trouble->neighbours[trouble->neighbour_count++] = lead_of(other);
        }
    }
}

static void find_neighbours(Finder *finder, Trouble *trouble)
{
    const Symptom *lead = lead_of(trouble);
    const char *node = symptom_node(lead);
    PrEntity anchor = subject_anchor(lead->subject);
    if (anchor.kind != NULL) {
        add_neighbours(finder, trouble, anchor_shelf(finder, lead));
    }
    if (node != NULL && node != anchor.name) {
        add_neighbours(finder, trouble, shelf_for(&finder->by_anchor, "node", node, finder->arena));
    }
}

/* Two rules on one thing count the same loss twice, so only the larger stands. */
static void weigh(const Document *document, Trouble *trouble)
{
    trouble->impact = (PrImpact){0};
    for (size_t i = 0; i < trouble->count; i++) {
        const Symptom *symptom = trouble->members[i].symptom;
        PrImpact more = symptom->impact;
        if (symptom->finding->what.id != lead_of(trouble)->finding->what.id) {
            more.gpu_hours = fmax(more.gpu_hours - trouble->impact.gpu_hours, 0);
            more.money = fmax(more.money - trouble->impact.money, 0);
        }
        if (trouble->members[i].tie != TIE_DETAIL) {
            impact_add(&trouble->impact, &more);
            trouble->score = fmax(trouble->score, symptom->finding->score);
        }
        if (symptom->finding->what.severity > trouble->severity) {
            trouble->severity = symptom->finding->what.severity;
        }
    }
    trouble->score = fmax(trouble->score, impact_score(document, &trouble->impact));
}

/* The rest of a rule come after every other trouble that is as severe. */
static int compare_troubles(const void *a, const void *b)
{
    const Trouble *first = a;
    const Trouble *second = b;
    if (first->severity != second->severity) {
        return first->severity > second->severity ? -1 : 1;
    }
    if ((first->rest_count > 0) != (second->rest_count > 0)) {
        return first->rest_count > 0 ? 1 : -1;
    }
    if (first->score != second->score) {
        return first->score > second->score ? -1 : 1;
    }
    return (lead_of(first) > lead_of(second)) - (lead_of(first) < lead_of(second));
}

static void rank(Finder *finder)
{
    size_t kept = 0;
    for (size_t i = 0; i < finder->count; i++) {
        if (finder->troubles[i].count > 0) {
            weigh(finder->document, &finder->troubles[i]);
            finder->troubles[kept++] = finder->troubles[i];
        }
    }
    finder->count = kept;
    qsort(finder->troubles, kept, sizeof(Trouble), compare_troubles);
}

/* Fifty idle users must not push every other kind of trouble off the page. */
static void fold_crowds(Finder *finder)
{
    Index by_rule = {.keys = dict_create()};
    for (size_t i = 0; i < finder->count; i++) {
        Trouble *trouble = &finder->troubles[i];
        const Finding *lead = lead_of(trouble)->finding;
        const char *rule = intern_format("%d %s", (int)trouble->severity, lead->what.id);
        Shelf *shelf = shelf_for(&by_rule, lead->source, rule, finder->arena);
        if (shelf->count <= MOST_OF_ONE_RULE) {
            shelve(shelf, i, finder->arena);
            continue;
        }
        Trouble *rest = &finder->troubles[shelf->items[MOST_OF_ONE_RULE]];
        rest->rest_count += rest->rest_count > 0 ? 1 : 2;
        for (size_t m = 0; m < trouble->count; m++) {
            Member member = trouble->members[m];
            add_member(rest, (Member){member.symptom, m == 0 ? TIE_SAME_RULE : member.tie},
                       finder->arena);
        }
        trouble->count = 0;
    }
    dict_destroy(by_rule.keys);
}

Trouble *troubles_find(const Document *document, const Symptom *symptoms, size_t symptom_count,
                       PrArena *arena, size_t *count)
{
    Finder finder = {document, arena, arena_allocate(arena, symptom_count, sizeof(Trouble)),
                     .by_anchor = {.keys = dict_create()}};
    for (size_t i = 0; i < symptom_count; i++) {
        place(&finder, &symptoms[i]);
    }
    for (size_t i = 0; i < finder.count; i++) {
        join_by_entity(&finder, &finder.troubles[i]);
    }
    join_by_change(&finder);
    for (size_t i = 0; i < finder.count; i++) {
        if (finder.troubles[i].count > 0) {
            find_neighbours(&finder, &finder.troubles[i]);
        }
    }
    dict_destroy(finder.by_anchor.keys);
    rank(&finder);
    fold_crowds(&finder);
    rank(&finder);
    *count = finder.count;
    return finder.troubles;
}
