#include "ghbalance/github/runs.h"

#include "ghbalance/github/pages.h"
#include "ghbalance/github/workflows.h"

#include <stdlib.h>

enum { LARGEST_PAGE = 100, SEARCH_CAP = 1000 };
#define TIME_IN_QUERY "%Y-%m-%dT%H:%M:%SZ"
/* 2100-01-01, for a range with no end. */
#define FAR_FUTURE (INT64_C(4102444800) * PR_SECOND)

/* Options that are passed on under their own name, and the members of a run that they match. */
static const struct {
    const char *option;
    const char *members[2];
} FILTERS[] = {
    {"branch", {"head_branch", "head_branch"}},
    {"event", {"event", "event"}},
    {"status", {"status", "conclusion"}},
};

typedef struct Search {
    Api *api;
    RunList *list;
    const PrPeriod *period;
    const char *workflow;
    Workflows workflows;
    size_t limit;
    size_t counted; /* towards the limit */
    PrTime oldest;  /* of all runs seen */
} Search;

static const char *option(const Search *search, const char *name)
{
    return pr_option_text(search->api->source, name);
}

/* GitHub finds a workflow by its file or id. A name that does not lead to one id is
 * picked from the list of runs here. */
static bool server_knows_workflow(const Search *search)
{
    PrText workflow = pr_text_of(search->workflow);
    int64_t id = 0;
    return pr_text_ends(workflow, ".yml") || pr_text_ends(workflow, ".yaml") ||
           pr_parse_integer(workflow, &id);
}

static bool is_in_range(const Search *search, PrTime created)
{
    return created == PR_NULL_INT ||
           (created >= search->period->previous_start && created < search->period->end);
}

static void add_run(Search *search, const ListedRun *listed)
{
    RunList *list = search->list;
    if (search->workflow == NULL || server_knows_workflow(search) ||
        pr_text_is(pr_text_of(listed->run.workflow), search->workflow) ||
        pr_text_is(pr_text_of(workflows_name_of(&search->workflows, listed)), search->workflow)) {
        list->runs = pr_array_append(list->runs, list->count, sizeof *listed);
        list->runs[list->count++] = *listed;
    }
}

static bool take_run(void *context, const PrJson *object)
{
    Search *search = context;
    ListedRun listed = objects_run(object);
    if (listed.run.created != PR_NULL_INT && listed.run.created < search->oldest) {
        search->oldest = listed.run.created;
    }
    if (!is_in_range(search, listed.run.created)) {
        return true;
    }
    PrJsonWriter json = cache_new_entry();
    objects_copy(&json, "run", object);
    cache_store(&search->api->cache, SHELF_RUNS, listed.run.key, &json);
    free(json.text.data);
    add_run(search, &listed);
    pr_progress(search->api->source, "Listing runs", (int64_t)++search->counted, 0);
    return search->counted < search->limit;
}

static void append_range(const Search *search, PrBuffer *url, PrTime newest)
{
    PrTime start = search->period->previous_start;
    /* Whole days keep the address, and so its ETag, the same through a day. */
    start = start > 0 ? start / PR_DAY * PR_DAY : 0;
    pr_append_string(url, "&created=");
    pr_append_time(url, start, NULL, TIME_IN_QUERY);
    pr_append_string(url, "..");
    pr_append_time(url, newest, NULL, TIME_IN_QUERY);
}

/* `newest` is null if no range of times is needed. */
static const char *runs_url(const Search *search, PrTime newest)
{
    PrBuffer url = {0};
    pr_append_format(&url, "/repos/%s/actions/", search->api->repository);
    if (server_knows_workflow(search)) {
        pr_append_string(&url, "workflows/");
        pr_append_quoted(&url, pr_text_of(pr_path_name(search->workflow)), PR_QUOTE_URL);
        pr_append_string(&url, "/");
    }
    pr_append_format(&url, "runs?per_page=%zu",
                     search->limit < LARGEST_PAGE ? search->limit : LARGEST_PAGE);
    for (size_t i = 0; i < PR_COUNT(FILTERS); i++) {
        const char *value = option(search, FILTERS[i].option);
        if (value != NULL) {
            pr_append_format(&url, "&%s=", FILTERS[i].option);
            pr_append_quoted(&url, pr_text_of(value), PR_QUOTE_URL);
        }
    }
    if (newest != PR_NULL_INT) {
        append_range(search, &url, newest);
    }
    return pr_buffer_intern(&url);
}

static PrTime end_of_last_day(const PrPeriod *period)
{
    PrTime end = period->end < FAR_FUTURE ? period->end : FAR_FUTURE;
    return (end + PR_DAY - 1) / PR_DAY * PR_DAY - PR_SECOND;
}

/* A filtered list ends after 1000 runs. The rest come from asking again, up to the oldest seen. */
static Answer walk_ranges(Search *search, Listing *listing, PrError *error)
{
    PrTime newest = search->period->is_set ? end_of_last_day(search->period) : PR_NULL_INT;
    for (;;) {
        size_t known = pr_dict_count(listing->seen);
        listing->url = runs_url(search, newest);
        Answer answer = pages_walk(search->api, listing, error);
        if (answer != ANSWER_OK || search->counted == search->limit ||
            listing->received >= listing->total || listing->received < SEARCH_CAP) {
            return answer;
        }
        if (pr_dict_count(listing->seen) == known || search->oldest >= FAR_FUTURE) {
            pr_fail(error, "GitHub lists no more than %d runs of one second", SEARCH_CAP);
            return api_miss(search->api, error);
        }
        newest = search->oldest;
    }
}

static bool list_online(Search *search, PrError *error)
{
    Listing listing = {.member = "workflow_runs",
                       .shelf = SHELF_RUN_PAGES,
                       .seen = pr_dict_create(),
                       .take = take_run,
                       .context = search};
    PrError cause;
    Answer answer = walk_ranges(search, &listing, &cause);
    pr_dict_destroy(listing.seen);
    if (answer == ANSWER_GONE) {
        return pr_fail(error, "%s; check repo%s, and that the token may see it if it is private",
                       cause.message, server_knows_workflow(search) ? " and workflow" : "");
    }
    if (answer == ANSWER_REFUSED || (answer == ANSWER_MISSED && search->list->count == 0)) {
        *error = cause;
        return false;
    }
    search->list->is_cut = answer == ANSWER_MISSED;
    search->list->is_limited = search->period->is_set && search->counted == search->limit &&
                               search->oldest > search->period->start &&
                               listing.total > listing.received;
    return true;
}

/* What the server would do. */
static bool passes_filters(const Search *search, const PrJson *run)
{
    for (size_t i = 0; i < PR_COUNT(FILTERS); i++) {
        const char *value = option(search, FILTERS[i].option);
        if (value != NULL &&
            !pr_text_is(pr_text_of(pr_json_text(run, FILTERS[i].members[0])), value) &&
            !pr_text_is(pr_text_of(pr_json_text(run, FILTERS[i].members[1])), value)) {
            return false;
        }
    }
    const PrJson *id = pr_json_member(run, "workflow_id");
    const char *path = pr_json_text(run, "path");
    return !server_knows_workflow(search) ||
           (id != NULL && pr_text_is(pr_text_of(id->text), search->workflow)) ||
           (path != NULL && strcmp(pr_path_name(path), pr_path_name(search->workflow)) == 0);
}

static void take_cached_run(void *context, const PrJson *entry)
{
    Search *search = context;
    const PrJson *object = pr_json_member(entry, "run");
    ListedRun listed = objects_run(object);
    if (listed.id != PR_NULL_INT && is_in_range(search, listed.run.created) &&
        passes_filters(search, object)) {
        add_run(search, &listed);
    }
}

static int compare_newest_first(const void *left, const void *right)
{
    const ListedRun *a = left;
    const ListedRun *b = right;
    return a->run.created != b->run.created ? COMPARE(b->run.created, a->run.created)
                                            : COMPARE(b->id, a->id);
}

static bool list_offline(Search *search, PrError *error)
{
    RunList *list = search->list;
    cache_visit(&search->api->cache, SHELF_RUNS, take_cached_run, search);
    if (list->count == 0) {
        return pr_fail(error, "the cache holds no such runs of %s; run once without --offline",
                       search->api->repository);
    }
    qsort(list->runs, list->count, sizeof *list->runs, compare_newest_first);
    list->count = list->count < search->limit ? list->count : search->limit;
    return true;
}

/* The list of workflows is needed first if an option goes by their names. */
static bool resolve_workflow(Search *search, PrError *error)
{
    bool is_named = search->workflow != NULL && !server_knows_workflow(search);
    if ((is_named || option(search, "exclude_workflow") != NULL) &&
        !workflows_list(search->api, &search->workflows, error)) {
        return false;
    }
    const char *id = is_named ? workflows_id_of(&search->workflows, search->workflow) : NULL;
    search->workflow = id != NULL ? id : search->workflow;
    return true;
}

/* Whether the runs of some workflow differ in name. */
static bool has_run_names(const RunList *list)
{
    PrDict *workflows = pr_dict_create();
    PrDict *names = pr_dict_create();
    for (size_t i = 0; i < list->count; i++) {
        const ListedRun *listed = &list->runs[i];
        int64_t key[] = {listed->workflow_id, (intptr_t)listed->run.workflow};
        if (listed->workflow_id != PR_NULL_INT) {
            pr_dict_add(workflows, (PrText){(const char *)key, sizeof key[0]});
            pr_dict_add(names, (PrText){(const char *)key, sizeof key});
        }
    }
    bool differ = pr_dict_count(names) > pr_dict_count(workflows);
    pr_dict_destroy(workflows);
    pr_dict_destroy(names);
    return differ;
}

static void name_workflows(Search *search)
{
    RunList *list = search->list;
    PrError ignored; /* no run is chosen by these names, so the runs' own will do */
    if (has_run_names(list)) {
        workflows_list(search->api, &search->workflows, &ignored);
    }
    for (size_t i = 0; i < list->count; i++) {
        list->runs[i].run.workflow = workflows_name_of(&search->workflows, &list->runs[i]);
    }
}

bool runs_list(Api *api, RunList *list, PrError *error)
{
    Search search = {
        .api = api,
        .list = list,
        .period = pr_period(api->source),
        .workflow = pr_option_text(api->source, "workflow"),
        .limit = (size_t)pr_option_number(api->source, "limit"),
        .oldest = FAR_FUTURE,
    };
    if (!resolve_workflow(&search, error) ||
        !(api->client != NULL ? list_online(&search, error) : list_offline(&search, error))) {
        return false;
    }
    name_workflows(&search);
    return true;
}
