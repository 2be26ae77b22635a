#include "entities/relations.h"

#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/text.h"

/* Links are chained from each of their ends, newest first. In a chain they are numbered from 1. */
typedef struct Link {
    uint32_t member;
    uint32_t owner;
    uint32_t next_of_member;
    uint32_t next_of_owner;
    Interval when;
} Link;

typedef struct KnownEntity {
    PrEntity entity;
    uint32_t as_member;
    uint32_t as_owner;
} KnownEntity;

typedef struct Search {
    const Relations *relations;
    const char *kind;
    Interval when;
    uint32_t *found; /* numbers of entities, with repeats */
    size_t count;
} Search;

void relations_release(Relations *relations)
{
    dict_destroy(relations->numbers);
    dict_destroy(relations->member_kinds);
    dict_destroy(relations->owner_kinds);
    free(relations->entities);
    free(relations->links);
    *relations = (Relations){0};
}

static PrEntity interned(PrEntity entity)
{
    return (PrEntity){intern_string(entity.kind), intern_string(entity.name)};
}

static uint32_t add_entity(Relations *relations, PrEntity entity)
{
    entity = interned(entity);
    size_t count = dict_count(relations->numbers);
    size_t number = dict_add(relations->numbers, (PrText){(const char *)&entity, sizeof entity});
    if (number == count) {
        relations->entities = mem_append(relations->entities, count, sizeof(KnownEntity));
        relations->entities[number].entity = entity;
    }
    return (uint32_t)number;
}

static const KnownEntity *find_entity(const Relations *relations, PrEntity entity)
{
    if (relations->count == 0) {
        return NULL;
    }
    entity = interned(entity);
    size_t number = dict_find(relations->numbers, (PrText){(const char *)&entity, sizeof entity});
    return number != PR_NOT_FOUND ? &relations->entities[number] : NULL;
}

void relations_add(Relations *relations, Relation relation)
{
    if (relation.member.kind == NULL || relation.member.name == NULL ||
        relation.owner.kind == NULL || relation.owner.name == NULL) {
        return;
    }
    if (relations->count == UINT32_MAX / 2) {
        mem_exhausted();
    }
    if (relations->numbers == NULL) {
        relations->numbers = dict_create();
        relations->member_kinds = dict_create();
        relations->owner_kinds = dict_create();
    }
    Link link = {.when = relation.when};
    link.member = add_entity(relations, relation.member);
    link.owner = add_entity(relations, relation.owner);
    link.next_of_member = relations->entities[link.member].as_member;
    link.next_of_owner = relations->entities[link.owner].as_owner;
    if (link.next_of_member == 0) {
        dict_add(relations->member_kinds, pr_text_of(relation.member.kind));
    }
    if (link.next_of_owner == 0) {
        dict_add(relations->owner_kinds, pr_text_of(relation.owner.kind));
    }
    relations->links = mem_append(relations->links, relations->count, sizeof link);
    relations->links[relations->count++] = link;
    relations->entities[link.member].as_member = (uint32_t)relations->count;
    relations->entities[link.owner].as_owner = (uint32_t)relations->count;
}

Relation relations_at(const Relations *relations, size_t index)
{
    const Link *link = &relations->links[index];
    return (Relation){relations->entities[link->member].entity,
                      relations->entities[link->owner].entity, link->when};
}

static bool overlap(Interval a, Interval b)
{
    return (a.end == 0 || b.start <= a.end) && (b.end == 0 || a.start <= b.end);
}

static void consider(Search *search, uint32_t number)
{
    if (search->relations->entities[number].entity.kind == search->kind) {
        search->found = mem_append(search->found, search->count, sizeof number);
        search->found[search->count++] = number;
    }
}

static void search_owners(Search *search, const KnownEntity *member)
{
    const Link *links = search->relations->links;
    for (uint32_t at = member->as_member; at != 0; at = links[at - 1].next_of_member) {
        if (overlap(links[at - 1].when, search->when)) {
            consider(search, links[at - 1].owner);
        }
    }
}

static void search_members(Search *search, const KnownEntity *owner)
{
    const Link *links = search->relations->links;
    for (uint32_t at = owner->as_owner; at != 0; at = links[at - 1].next_of_owner) {
        if (!overlap(links[at - 1].when, search->when)) {
            continue;
        }
        consider(search, links[at - 1].member);
        /* Two nodes are not related by having shared a job. */
        if (search->kind != owner->entity.kind) {
            search_owners(search, &search->relations->entities[links[at - 1].member]);
        }
    }
}

static int compare_numbers(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static const char **end_search(Search *search, size_t *count)
{
    const char **names = mem_allocate(search->count, sizeof *names);
    if (search->count > 1) {
        qsort(search->found, search->count, sizeof *search->found, compare_numbers);
    }
    *count = 0;
    for (size_t i = 0; i < search->count; i++) {
        if (i == 0 || search->found[i] != search->found[i - 1]) {
            names[(*count)++] = search->relations->entities[search->found[i]].entity.name;
        }
    }
    free(search->found);
    return names;
}

const char **relations_find(const Relations *relations, PrEntity entity, const char *kind,
                            Interval when, size_t *count)
{
    Search search = {relations, intern_string(kind), .when = when};
    const KnownEntity *known = find_entity(relations, entity);
    if (known != NULL) {
        search_owners(&search, known);
        search_members(&search, known);
    }
    return end_search(&search, count);
}

const char **relations_owners(const Relations *relations, PrEntity entity, const char *kind,
                              Interval when, size_t *count)
{
    Search search = {relations, intern_string(kind), .when = when};
    const KnownEntity *known = find_entity(relations, entity);
    if (known != NULL) {
        search_owners(&search, known);
    }
    return end_search(&search, count);
}

bool relations_tie(const Relations *relations, PrEntity a, PrEntity b, Interval when)
{
    bool is_tied = a.name != NULL && text_equal(a.kind, b.kind) && text_equal(a.name, b.name);
    size_t count = 0;
    const char **names = relations_find(relations, a, b.kind, when, &count);
    for (size_t i = 0; i < count; i++) {
        is_tied = is_tied || text_equal(names[i], b.name);
    }
    free(names);
    return is_tied;
}

static void cut_span(Interval when, PrTime time, PrTime *first, PrTime *last)
{
    const PrTime changes[] = {when.start, when.end != 0 && when.end < INT64_MAX ? when.end + 1 : 0};
    for (size_t i = 0; i < PR_COUNT(changes); i++) {
        if (changes[i] != 0 && changes[i] > *first && changes[i] <= time) {
            *first = changes[i];
        } else if (changes[i] != 0 && changes[i] > time && changes[i] <= *last) {
            *last = changes[i] - 1;
        }
    }
}

void relations_narrow_span(const Relations *relations, PrEntity entity, PrTime time, PrTime *first,
                           PrTime *last)
{
    const KnownEntity *known = find_entity(relations, entity);
    if (known == NULL) {
        return;
    }
    const Link *links = relations->links;
    for (uint32_t at = known->as_member; at != 0; at = links[at - 1].next_of_member) {
        cut_span(links[at - 1].when, time, first, last);
    }
    for (uint32_t at = known->as_owner; at != 0; at = links[at - 1].next_of_owner) {
        cut_span(links[at - 1].when, time, first, last);
    }
}

Role relations_role(const Relations *relations, const char *kind)
{
    if (relations->count == 0) {
        return ROLE_NONE;
    }
    if (dict_find(relations->member_kinds, pr_text_of(kind)) != PR_NOT_FOUND) {
        return ROLE_MEMBER;
    }
    return dict_find(relations->owner_kinds, pr_text_of(kind)) != PR_NOT_FOUND ? ROLE_OWNER
                                                                               : ROLE_NONE;
}

static void copy_member(const Relations *all, const KnownEntity *member, const KnownEntity *owner,
                        Relations *part)
{
    for (uint32_t at = member->as_member; at != 0; at = all->links[at - 1].next_of_member) {
        const KnownEntity *other = &all->entities[all->links[at - 1].owner];
        if (other == owner || other->entity.kind != owner->entity.kind) {
            relations_add(part, relations_at(all, at - 1));
        }
    }
}

void relations_narrow(const Relations *all, PrEntity owner, Relations *part)
{
    const KnownEntity *known = find_entity(all, owner);
    if (known == NULL) {
        for (size_t i = 0; relations_role(all, owner.kind) == ROLE_NONE && i < all->count; i++) {
            relations_add(part, relations_at(all, i));
        }
        return;
    }
    copy_member(all, known, known, part);
    for (uint32_t at = known->as_owner; at != 0; at = all->links[at - 1].next_of_owner) {
        const KnownEntity *member = &all->entities[all->links[at - 1].member];
        if (find_entity(part, member->entity) == NULL) {
            copy_member(all, member, known, part);
        }
    }
}
