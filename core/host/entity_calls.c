#include "host/entity_calls.h"

#include "base/memory.h"
#include "host/source.h"

#include <pthread.h>

static pthread_mutex_t answers_lock = PTHREAD_MUTEX_INITIALIZER;

/* NULL if there are none to keep. */
static Relations *relations_of(const PrSource *source)
{
    source_await_turn(source->setup);
    return source->setup->relations;
}

void entities_relate(PrSource *source, PrEntity entity, const PrEntity *others, PrTime start,
                     PrTime end)
{
    Relations *relations = relations_of(source);
    for (; relations != NULL && others != NULL && others->kind != NULL; others++) {
        relations_add(relations, (Relation){entity, *others, {start, end}});
    }
}

static const char *const *related(PrSource *source, PrEntity entity, const char *kind, PrTime start,
                                  PrTime end, size_t *count)
{
    *count = 0;
    const Relations *relations = relations_of(source);
    if (relations == NULL) {
        return NULL;
    }
    const char **names = relations_find(relations, entity, kind, (Interval){start, end}, count);
    pthread_mutex_lock(&answers_lock);
    const char **answer = arena_allocate(&source->answers, *count, sizeof *answer);
    pthread_mutex_unlock(&answers_lock);
    memcpy(answer, names, *count * sizeof *names);
    free(names);
    return answer;
}

static const PrReview *review(const PrSource *source)
{
    return source->setup->review;
}

/* A plugin that another reads through has no tables of its own in the report. */
static void offer_review(PrSource *source)
{
    source->record->facts.offers_review |= source->depth == 0;
}

static void unchanged_span(PrSource *source, PrEntity entity, PrTime time, PrTime *first,
                           PrTime *last)
{
    *first = INT64_MIN;
    *last = INT64_MAX;
    const Relations *relations = relations_of(source);
    if (relations != NULL) {
        relations_narrow_span(relations, entity, time, first, last);
    }
}

const PrEntitiesApi entities_api = {
    .related = related,
    .review = review,
    .offer_review = offer_review,
    .unchanged_span = unchanged_span,
};
