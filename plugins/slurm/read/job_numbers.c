#include "slurm/read/job_numbers.h"

/* A run is tried with the latest runs before it, among which may be those of other clusters. */
enum { RUNS_TRIED = 16 };

/* Slurm forgets a job at its first sweep after MinJobAge, which is five minutes by default, and can
 * then no longer requeue it. */
static const PrTime LATEST_REQUEUE = 10 * PR_MINUTE;

/* Who has each name. */
typedef struct Claims {
    PrDict *names;
    size_t *jobs; /* the first to claim it, or PR_NOT_FOUND once another has */
} Claims;

/* Both are known, and neither is the other as sacct cuts it to a column's width. */
static bool differ(const char *a, const char *b)
{
    if (a == b || pr_text_of(a).size == 0 || pr_text_of(b).size == 0) {
        return false;
    }
    const char *shorter = strlen(a) < strlen(b) ? a : b;
    return !pr_text_ends(pr_text_of(shorter), "+") || strncmp(a, b, strlen(shorter) - 1) != 0;
}

static bool times_differ(PrTime a, PrTime b)
{
    return a != PR_NULL_INT && b != PR_NULL_INT && a != b;
}

static bool have_other_owners(const Run *a, const Run *b)
{
    return differ(a->cluster, b->cluster) || differ(a->user, b->user);
}

/* A run ends only once, though `sacct --truncate` shows it ending with the days asked for. */
static bool have_other_ends(const Run *a, const Run *b, const PrZone *zone)
{
    if (!times_differ(a->end, b->end) || !run_has_ended(a) || !run_has_ended(b)) {
        return false;
    }
    PrTime first = a->end < b->end ? a->end : b->end;
    return (first + pr_zone_offset(zone, first) + PR_SECOND) % PR_DAY > PR_SECOND;
}

/* A requeued job starts again at another time. One that was waiting in an earlier dump did not. */
bool is_same_run(const Entry *a, const Entry *b, const PrZone *zone)
{
    const Run *one = &a->run;
    const Run *other = &b->run;
    if (have_other_owners(one, other)) {
        return false;
    }
    if (one->start != PR_NULL_INT && other->start != PR_NULL_INT) {
        return one->start == other->start && !times_differ(one->submit, other->submit) &&
               !differ(a->node_list, b->node_list) && !have_other_ends(one, other, zone);
    }
    return one->submit == other->submit && (one->start != other->start || !run_has_ended(one) ||
                                            !run_has_ended(other) || one->state == other->state);
}

static bool was_to_run_again(const Run *run)
{
    return !run_has_ended(run) || run_is(run, "REQUEUED") || run_is(run, "PREEMPTED") ||
           run_is(run, "NODE_FAIL") || run_is(run, "RESIZING");
}

/* Requeuing sets Submit anew, to the moment at which the earlier run ended. */
static bool continues(const Entry *later, const Entry *earlier)
{
    const Run *run = &later->run;
    PrTime start = 0;
    PrTime end = earlier->run.end;
    run_span(&earlier->run, &start, &end);
    if (have_other_owners(run, &earlier->run)) {
        return false;
    }
    bool is_resubmitted = times_differ(run->submit, earlier->run.submit);
    if (run->start != PR_NULL_INT && start != 0 && end != PR_NULL_INT &&
        run->start < end - PR_MINUTE && run_has_ended(&earlier->run)) {
        return !is_resubmitted && run->start != start &&
               !differ(later->node_list, earlier->node_list);
    }
    if (is_resubmitted && end != PR_NULL_INT && run->submit > end + LATEST_REQUEUE) {
        return was_to_run_again(&earlier->run) && !differ(run->name, earlier->run.name);
    }
    return run->submit != PR_NULL_INT || !differ(run->name, earlier->run.name);
}

static PrTime place_in_time(const Run *run)
{
    return run->start != PR_NULL_INT ? run->start : run->submit;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = *(Entry *const *)a;
    const Entry *right = *(Entry *const *)b;
    PrTime times[] = {place_in_time(&left->run), place_in_time(&right->run)};
    return times[0] != times[1] ? (times[0] < times[1] ? -1 : 1) : (left > right) - (left < right);
}

/* Sets `first_run` in the entries of one number. */
static void divide_into_jobs(Accounting *accounting, size_t newest)
{
    Entry **runs = NULL;
    size_t count = 0;
    for (size_t at = newest; at != PR_NOT_FOUND; at = accounting->entries[at].earlier) {
        runs = pr_array_append(runs, count, sizeof(Entry *));
        runs[count++] = &accounting->entries[at];
    }
    if (count > 1) {
        qsort(runs, count, sizeof(Entry *), compare_entries);
    }
    for (size_t i = 0; i < count; i++) {
        runs[i]->first_run = (size_t)(runs[i] - accounting->entries);
        for (size_t back = 1; back <= i && back <= RUNS_TRIED; back++) {
            if (continues(runs[i], runs[i - back])) {
                runs[i]->first_run = runs[i - back]->first_run;
                break;
            }
        }
    }
    free(runs);
}

static void claim(Claims *claims, const char *name, size_t job)
{
    size_t known = pr_dict_count(claims->names);
    size_t number = pr_dict_add(claims->names, pr_text_of(name));
    claims->jobs[number] = number == known || claims->jobs[number] == job ? job : PR_NOT_FOUND;
}

static bool is_contested(const Claims *claims, const char *name)
{
    size_t number = name != NULL ? pr_dict_find(claims->names, pr_text_of(name)) : PR_NOT_FOUND;
    return number != PR_NOT_FOUND && claims->jobs[number] == PR_NOT_FOUND;
}

/* An earlier source may have read this very job, too. */
static bool is_taken_by_other_source(PrSource *source, const Run *run, const char *name)
{
    size_t count = 0;
    PrTime start = 0;
    PrTime end = 0;
    if (name == NULL || run->user == NULL || !run_span(run, &start, &end)) {
        return false;
    }
    pr_related(source, (PrEntity){"job", name}, "user", 0, 0, &count);
    if (count == 0) {
        return false;
    }
    const char *const *users =
        pr_related(source, (PrEntity){"job", name}, "user", start, end, &count);
    return count != 1 || differ(users[0], run->user);
}

static const char *own_name(PrDict *given, const Run *run, const char *cluster)
{
    const char *stem = cluster != NULL ? pr_intern_format("%s@%s", run->job, cluster) : run->job;
    for (size_t count = 1;; count++) {
        const char *name =
            cluster != NULL && count == 1 ? stem : pr_intern_format("%s#%zu", stem, count);
        size_t known = pr_dict_count(given);
        if (pr_dict_add(given, pr_text_of(name)) == known) {
            return name;
        }
    }
}

/* For each job, by the number of its first run: its new name, or NULL. */
static const char **choose_names(const Accounting *accounting, const Claims *claims)
{
    PrSource *source = accounting->source;
    const char **names = pr_allocate(accounting->count + 1, sizeof *names);
    PrDict *given = pr_dict_create();
    for (size_t i = 0; i < accounting->count; i++) {
        const Run *run = &accounting->entries[i].run;
        if (accounting->entries[i].first_run != i) {
            continue;
        }
        if (is_taken_by_other_source(source, run, run->job)) {
            const char *own = pr_settings(source)->source_name;
            names[i] = own_name(given, run, run->cluster != NULL ? run->cluster : own);
        } else if (is_contested(claims, run->job)) {
            names[i] = own_name(given, run, run->cluster);
        }
    }
    pr_dict_destroy(given);
    return names;
}

void name_jobs_apart(Accounting *accounting)
{
    for (size_t i = 0; accounting->ids != NULL && i < pr_dict_count(accounting->ids); i++) {
        divide_into_jobs(accounting, accounting->numbers[i].newest);
    }
    Claims claims = {pr_dict_create(), pr_allocate(2 * accounting->count + 1, sizeof(size_t))};
    Entry *entries = accounting->entries;
    for (size_t i = 0; i < accounting->count; i++) {
        claim(&claims, entries[i].run.job, entries[i].first_run);
        /* The waiting tasks of an array have the raw number that its last task will get. */
        if (entries[i].run.raw_id != NULL && entries[i].run.elapsed > 0) {
            claim(&claims, entries[i].run.raw_id, entries[i].first_run);
        }
    }
    const char **names = choose_names(accounting, &claims);
    for (size_t i = 0; i < accounting->count; i++) {
        Run *run = &entries[i].run;
        if (is_contested(&claims, run->raw_id) ||
            is_taken_by_other_source(accounting->source, run, run->raw_id)) {
            entries[i].shared_numbers[1] = run->raw_id;
            run->raw_id = NULL;
        }
        if (names[entries[i].first_run] != NULL) {
            entries[i].shared_numbers[0] = run->job;
            run->job = names[entries[i].first_run];
        }
    }
    free(names);
    free(claims.jobs);
    pr_dict_destroy(claims.names);
}
