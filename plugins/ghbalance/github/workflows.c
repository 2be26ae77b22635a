#include "ghbalance/github/workflows.h"

#include "ghbalance/github/pages.h"

typedef struct Taker {
    Workflows *workflows;
    PrArena *arena;
} Taker;

static bool take_workflow(void *context, const PrJson *object)
{
    const Taker *taker = context;
    Workflows *all = taker->workflows;
    Workflow workflow = {pr_json_integer(object, "id"),
                         pr_intern_string(pr_json_text(object, "name"))};
    if (workflow.name != NULL) {
        all->items = pr_arena_append(taker->arena, all->items, all->count, sizeof workflow);
        all->items[all->count++] = workflow;
    }
    return true;
}

bool workflows_list(Api *api, Workflows *workflows, PrError *error)
{
    if (workflows->is_listed) {
        return true;
    }
    workflows->is_listed = true;
    Listing listing = {
        .url = pr_intern_format("/repos/%s/actions/workflows?per_page=100", api->repository),
        .member = "workflows",
        .shelf = SHELF_RUN_PAGES,
        .seen = pr_dict_create(),
        .take = take_workflow,
        .context = &(Taker){workflows, pr_arena(api->source)},
    };
    Answer answer = pages_walk(api, &listing, error);
    pr_dict_destroy(listing.seen);
    return answer == ANSWER_OK || answer == ANSWER_GONE || api->client == NULL;
}

const char *workflows_id_of(const Workflows *workflows, const char *name)
{
    size_t matches = 0;
    int64_t id = 0;
    for (size_t i = 0; i < workflows->count; i++) {
        if (strcmp(workflows->items[i].name, name) == 0) {
            id = workflows->items[i].id;
            matches++;
        }
    }
    return matches == 1 ? pr_intern_format("%lld", (long long)id) : NULL;
}

const char *workflows_name_of(const Workflows *workflows, const ListedRun *listed)
{
    for (size_t i = 0; i < workflows->count; i++) {
        if (workflows->items[i].id == listed->workflow_id) {
            return workflows->items[i].name;
        }
    }
    return listed->run.workflow;
}
