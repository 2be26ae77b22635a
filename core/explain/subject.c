#include "explain/subject.h"

#include "base/intern.h"
#include "base/memory.h"
#include "text/text.h"

#include <fnmatch.h>

/* In the order in which they serve as anchors. */
static const struct {
    const char *kind;
    const char *spellings;
} COMMON_KINDS[] = {
    {"job", "job, job_id, jobid"},
    {"benchmark", "benchmark, model, model_id"},
    {"test", "test"},
    {"node", "node, nodename, host, hostname"},
    {"user", "user, username"},
};

const char *kind_in_common(const char *kind)
{
    for (size_t i = 0; i < PR_COUNT(COMMON_KINDS); i++) {
        if (text_list_has(COMMON_KINDS[i].spellings, kind)) {
            return intern_string(COMMON_KINDS[i].kind);
        }
    }
    return intern_string(kind);
}

static bool is_thing(PrEntity entity)
{
    static const char DATE[] = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*";
    return !text_list_has("metric, rule, commit, commit_sha, run, run_id, lane", entity.kind) &&
           entity.name[0] != '\0' && fnmatch(DATE, entity.name, 0) != 0;
}

/* The driver that came with a step does not say what stepped. A node does, even a new one. */
static bool is_circumstance(PrEntity entity, const PrCoincidence *list)
{
    while (list != NULL && list->field != NULL && list->field != entity.kind) {
        list++;
    }
    return list != NULL && list->field != NULL && !text_equal(kind_in_common(entity.kind), "node");
}

const PrEntity *subject_of(const Finding *finding, PrArena *arena)
{
    const PrEntity *about = finding->about;
    PrEntity *subject = arena_allocate(arena, entities_count(about) + 1, sizeof *subject);
    PrEntity *next = subject;
    for (; about != NULL && about->kind != NULL; about++) {
        if (is_thing(*about) && !is_circumstance(*about, finding->coincidences)) {
            *next++ = (PrEntity){kind_in_common(about->kind), about->name};
        }
    }
    return subject;
}

PrEntity subject_anchor(const PrEntity *subject)
{
    for (size_t i = 0; i < PR_COUNT(COMMON_KINDS); i++) {
        const char *name = entities_find(subject, COMMON_KINDS[i].kind);
        if (name != NULL) {
            return (PrEntity){intern_string(COMMON_KINDS[i].kind), name};
        }
    }
    return subject[0];
}
