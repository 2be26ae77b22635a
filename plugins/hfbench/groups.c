#include "hfbench/groups.h"

#include <stdlib.h>

enum { NAME_COUNT = 3 };

/* How each cohort key is shown. Digests are cut short, as commits are. */
static const struct {
    const char *prefix;
    int size;
} KEY_STYLES[COHORT_KEY_COUNT] = {
    [COHORT_WORKLOAD] = {"", 80},     [COHORT_VARIANT] = {"", 80},  [COHORT_VERSION] = {"v", 80},
    [COHORT_RECIPE] = {"recipe ", 7}, [COHORT_HARDWARE] = {"", 10}, [COHORT_SOFTWARE] = {"", 10},
};

/* The groups that have one model, GPU and variant. */
typedef struct Namesakes {
    size_t count;
    Cohort first; /* the first value seen of each key */
    bool differs[COHORT_KEY_COUNT];
} Namesakes;

static size_t number_group(const Options *options, PrDict *dict, const Run *run)
{
    const char *key[NAME_COUNT + COHORT_KEY_COUNT] = {run->model, run->gpu, run->variant};
    if (options->groups_by_cohort) {
        memcpy(key + NAME_COUNT, run->cohort.keys, sizeof run->cohort.keys);
    }
    /* A whole cohort outlasts a change of names. */
    bool is_whole = options->groups_by_cohort && cohort_key_count(&run->cohort) == COHORT_KEY_COUNT;
    return is_whole ? number_texts(dict, run->cohort.keys, COHORT_KEY_COUNT)
                    : number_texts(dict, key, PR_COUNT(key));
}

static Namesakes *namesakes_of(PrDict *names, Namesakes *all, const Run *run)
{
    const char *key[NAME_COUNT] = {run->model, run->gpu, run->variant};
    return &all[number_texts(names, key, NAME_COUNT)];
}

static void add_namesake(Namesakes *namesakes, const Cohort *cohort)
{
    namesakes->count++;
    for (size_t key = 0; key < COHORT_KEY_COUNT; key++) {
        const char **first = &namesakes->first.keys[key];
        *first = *first != NULL ? *first : cohort->keys[key];
        namesakes->differs[key] |= cohort->keys[key] != NULL && cohort->keys[key] != *first;
    }
}

/* The keys in which a cohort differs from its namesakes. */
static const char *describe_cohort(const Namesakes *namesakes, const Cohort *cohort)
{
    PrBuffer text = {0};
    for (size_t key = 0; key < COHORT_KEY_COUNT; key++) {
        if (namesakes->differs[key] && cohort->keys[key] != NULL) {
            pr_append_format(&text, "%s%s%.*s", text.size > 0 ? ", " : "", KEY_STYLES[key].prefix,
                             KEY_STYLES[key].size, cohort->keys[key]);
        }
    }
    if (cohort_key_count(cohort) == 0) {
        pr_append(&text, pr_text_of("no cohort"));
    }
    return keep_text(pr_buffer_intern(&text));
}

/* Shortened keys can be alike, and a title is how a finding names its chart. */
static void make_distinct(Groups *groups)
{
    PrDict *titles = pr_dict_create();
    size_t *uses = pr_allocate(groups->count, sizeof *uses);
    for (size_t i = 0; i < groups->count; i++) {
        Group *group = &groups->items[i];
        size_t use = ++uses[pr_dict_add(titles, pr_text_of(group_title(group)))];
        if (use > 1) {
            PrBuffer text = {0};
            pr_append(&text, pr_text_of(group->variant));
            pr_append_format(&text, "%s#%zu", text.size > 0 ? " " : "", use);
            group->variant = pr_buffer_intern(&text);
        }
    }
    free(uses);
    pr_dict_destroy(titles);
}

static void name_groups(Groups *groups)
{
    PrDict *names = pr_dict_create();
    Namesakes *all = pr_allocate(groups->count, sizeof *all);
    for (size_t i = 0; i < groups->count; i++) {
        const Run *run = groups->items[i].newest;
        if (run->is_charted) {
            add_namesake(namesakes_of(names, all, run), &run->cohort);
        }
    }
    for (size_t i = 0; i < groups->count; i++) {
        Group *group = &groups->items[i];
        const Run *run = group->newest;
        const Namesakes *namesakes = namesakes_of(names, all, run);
        group->model = run->model != NULL ? run->model : keep_text("unknown");
        group->gpu = run->gpu == NULL && run->tool == TOOL_RECORD ? keep_text("unknown") : run->gpu;
        group->variant =
            namesakes->count > 1 ? describe_cohort(namesakes, &run->cohort) : run->variant;
    }
    free(all);
    pr_dict_destroy(names);
    make_distinct(groups);
}

static void count_turn(Group *group, Run *run)
{
    const Run *previous = group->last_on_main;
    bool is_main = run->lane == LANE_MAIN && run->is_past;
    run->turn = (previous != NULL ? previous->turn : 0) + (is_main && !run->is_broken);
    run->acceptances = (previous != NULL ? previous->acceptances : 0) + run->is_accepted;
    group->last_on_main = is_main ? run : previous;
}

static void retire_groups(Groups *groups)
{
    groups->last_time = PR_NULL_INT;
    for (size_t i = 0; i < groups->count; i++) {
        const Run *last = groups->items[i].last_on_main;
        if (last != NULL && last->time > groups->last_time) {
            groups->last_time = last->time;
        }
    }
    for (size_t i = 0; i < groups->count; i++) {
        const Run *last = groups->items[i].last_on_main;
        groups->items[i].is_retired =
            last != NULL && (!last->is_newest || is_long_ago(last, groups->last_time));
    }
}

Groups groups_find(const Options *options, History *history)
{
    Groups groups = {.of_run = pr_allocate(history->run_count, sizeof(size_t))};
    PrDict *dict = pr_dict_create();
    size_t capacity = 0;
    for (size_t i = 0; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        groups.of_run[i] = number_group(options, dict, run);
        groups.count = pr_dict_count(dict);
        groups.items = pr_array_reserve(groups.items, &capacity, groups.count, sizeof(Group));
        Group *group = &groups.items[groups.of_run[i]];
        if (group->newest == NULL || run->is_charted || !group->newest->is_charted) {
            group->newest = run;
        }
        count_turn(group, run);
    }
    pr_dict_destroy(dict);
    name_groups(&groups);
    retire_groups(&groups);
    return groups;
}

void groups_release(Groups *groups)
{
    free(groups->items);
    free(groups->of_run);
}

static int compare_names(const char *a, const char *b)
{
    return a == b ? 0 : strverscmp(a != NULL ? a : "", b != NULL ? b : "");
}

int group_compare(const Group *a, const Group *b)
{
    int order = compare_names(a->model, b->model);
    order = order != 0 ? order : compare_names(a->gpu, b->gpu);
    return order != 0 ? order : compare_names(a->variant, b->variant);
}

const char *group_title(const Group *group)
{
    const char *const parts[] = {group->model, group->gpu, group->variant};
    PrBuffer text = {0};
    for (size_t i = 0; i < PR_COUNT(parts); i++) {
        if (parts[i] != NULL) {
            pr_append_format(&text, "%s%s", i > 0 ? " | " : "", parts[i]);
        }
    }
    return pr_buffer_intern(&text);
}

const char *group_phrase(const Group *group)
{
    PrBuffer text = {0};
    pr_append(&text, pr_text_of(group->model));
    if (group->gpu != NULL) {
        pr_append_format(&text, " on %s", group->gpu);
    }
    if (group->variant != NULL) {
        pr_append_format(&text, " (%s)", group->variant);
    }
    return pr_buffer_intern(&text);
}
