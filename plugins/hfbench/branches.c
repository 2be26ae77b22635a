#include "hfbench/branches.h"

#include <stdlib.h>

/* The second kind is also what people call a branch of their own. */
static const char USUAL_NAMES[] = "main master trunk develop";
static const char RARER_NAMES[] = "dev devel development";

/* What one lineage's runs say of its branches. */
typedef struct Branches {
    const char *names;  /* the first of those lists that has one of them, or NULL */
    const char *leader; /* the only one that may have most runs; may be NULL */
    size_t lead;
    size_t leader_runs;
    size_t runs; /* on the main lane, before any is taken off */
} Branches;

static bool is_named(const Run *run, const char *names)
{
    return run->branch != NULL && pr_word_is_among(pr_text_of(pr_path_name(run->branch)), names);
}

/* As release-1.9 and release-1.10 do, of which one succeeds the other. */
static bool differ_only_in_digits(const char *a, const char *b)
{
    static const char DIGITS[] = "0123456789.";
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

/* The leader is found by Boyer and Moore's majority vote. */
static void count_run(Branches *branches, const Run *run)
{
    if (is_named(run, USUAL_NAMES)) {
        branches->names = USUAL_NAMES;
    } else if (branches->names == NULL && is_named(run, RARER_NAMES)) {
        branches->names = RARER_NAMES;
    }
    branches->leader = branches->lead == 0 ? run->branch : branches->leader;
    branches->lead = run->branch == branches->leader ? branches->lead + 1 : branches->lead - 1;
    branches->runs++;
}

static bool is_other_branch(const Branches *branches, const Run *run)
{
    if (branches->names != NULL) {
        return !is_named(run, branches->names);
    }
    return branches->leader != NULL && 2 * branches->leader_runs > branches->runs &&
           !differ_only_in_digits(run->branch, branches->leader);
}

void branches_sort(History *history)
{
    Branches *all = pr_allocate(history->lineage_count, sizeof *all);
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        if (run->lane == LANE_MAIN) {
            count_run(&all[run->lineage], run);
        }
    }
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        all[run->lineage].leader_runs +=
            run->lane == LANE_MAIN && run->branch == all[run->lineage].leader;
    }
    for (size_t i = 0; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        const Branches *branches = &all[run->lineage];
        if (run->branch == NULL || run->is_approved || branches->runs == 0) {
            continue;
        }
        if (run->lane == LANE_MAIN && is_other_branch(branches, run)) {
            run->lane = LANE_PULL_REQUEST;
            run->is_stray = true;
        }
        run->is_eligible &= run->lane == LANE_MAIN;
    }
    free(all);
}
