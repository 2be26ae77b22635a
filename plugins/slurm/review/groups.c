#include "slurm/review/groups.h"

#include "slurm/review/measured_use.h"

const char *kind_name(Kind kind)
{
    static const char *const NAMES[] = {"job", "user", "account", "partition", "node"};
    return NAMES[kind];
}

double efficiency_ratio(Efficiency efficiency)
{
    return efficiency.asked > 0 ? efficiency.used / efficiency.asked : NAN;
}

static void add_efficiency(Efficiency *sum, double asked, double ratio)
{
    if (isfinite(asked * ratio)) {
        sum->asked += asked;
        sum->used += asked * ratio;
    }
}

static void add_efficiencies(Tally *tally, const Booking *booking, const Use *use)
{
    const Run *run = &booking->run;
    double hours = run->cpus > 0 ? use->cpu_hours / run->cpus : use->gpu_hours / run->gpus;
    double cpu_ratio = run->cpu_time / (run->elapsed * run->cpus);
    add_efficiency(&tally->cpu, use->cpu_hours, cpu_ratio);
    if (run->gpus == 0) {
        add_efficiency(&tally->cpu_without_gpus, use->cpu_hours, cpu_ratio);
    }
    add_efficiency(&tally->memory, hours * run->memory, run->memory_peak / run->memory);
}

static void add_ending(Tally *tally, const Run *run)
{
    tally->ended++;
    tally->failed += run_has_failed(run);
    tally->out_of_memory += run_is(run, "OUT_OF_MEMORY");
    tally->node_failures += run_is(run, "NODE_FAIL");
    tally->timeouts += run_is(run, "TIMEOUT");
    double unused_hours = (run->time_limit - run->elapsed) / 3600;
    if (run_is(run, "COMPLETED") && !isnan(unused_hours)) {
        add_efficiency(&tally->time, run->time_limit / 3600, run->elapsed / run->time_limit);
        tally->unused_limit_gpu_hours += fmax(unused_hours * run->gpus, 0);
        tally->unused_limit_cpu_hours += fmax(unused_hours * run->cpus, 0);
    }
}

static bool has_ended_in(const PrPeriod *period, const Run *run)
{
    return run->state != NULL && run_has_ended(run) &&
           (run->end == PR_NULL_INT || run->end <= period->end);
}

static void tally_group(const Ledger *ledger, Kind kind, Group *group)
{
    Tally *tally = &group->tally;
    PrDict *jobs = kind != KIND_JOB ? pr_dict_create() : NULL;
    for (size_t i = 0; i < group->count; i++) {
        const Booking *booking = group->bookings[i];
        if (!booking->is_in_period) {
            continue;
        }
        Use use =
            kind == KIND_NODE ? measured_use_of_node(ledger, booking, group->name) : booking->now;
        use_add(&tally->use, &use, 1);
        add_efficiencies(tally, booking, &use);
        if (has_ended_in(pr_period(ledger->source), &booking->run)) {
            add_ending(tally, &booking->run);
        }
        if (jobs != NULL) {
            pr_dict_add(jobs, pr_text_of(booking->run.job));
        }
        tally->jobs = jobs != NULL ? (int64_t)pr_dict_count(jobs) : 1;
    }
    pr_dict_destroy(jobs);
}

static const char *const *names_of(const Booking *booking, Kind kind, size_t *count)
{
    const Run *run = &booking->run;
    const char *const *const own[] = {&run->job, &run->user, &run->account, &run->partition};
    size_t node_count = booking->only_waited ? 0 : booking->node_count;
    *count = kind == KIND_NODE ? node_count : *own[kind] != NULL;
    return kind == KIND_NODE ? booking->nodes : own[kind];
}

/* In the order of their first runs in the period, so that older runs do not bear on it. */
static PrDict *list_names(const Ledger *ledger, Kind kind)
{
    PrDict *keys = pr_dict_create();
    for (size_t b = 0; b < ledger->count; b++) {
        size_t count = 0;
        const char *const *names = names_of(&ledger->bookings[b], kind, &count);
        for (size_t i = 0; ledger->bookings[b].is_in_period && i < count; i++) {
            pr_dict_add(keys, pr_text_of(names[i]));
        }
    }
    return keys;
}

static void add_to_group(Group *group, PrArena *arena, const char *name, const Booking *booking)
{
    group->name = name;
    group->bookings = pr_arena_append(arena, group->bookings, group->count, sizeof(Booking *));
    group->bookings[group->count++] = booking;
}

Groups groups_by(const Ledger *ledger, Kind kind)
{
    PrArena *arena = pr_arena(ledger->source);
    PrDict *keys = list_names(ledger, kind);
    Groups groups = {.kind = kind, .count = pr_dict_count(keys)};
    groups.items = pr_arena_allocate(arena, groups.count, sizeof(Group));
    for (size_t b = 0; b < ledger->count; b++) {
        size_t count = 0;
        const char *const *names = names_of(&ledger->bookings[b], kind, &count);
        for (size_t i = 0; i < count; i++) {
            size_t number = pr_dict_find(keys, pr_text_of(names[i]));
            if (number != PR_NOT_FOUND) {
                add_to_group(&groups.items[number], arena, names[i], &ledger->bookings[b]);
            }
        }
    }
    pr_dict_destroy(keys);
    for (size_t i = 0; i < groups.count; i++) {
        tally_group(ledger, kind, &groups.items[i]);
    }
    return groups;
}

double group_median_wait(const Ledger *ledger, const Group *group)
{
    double *waits = pr_allocate(group->count, sizeof *waits);
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        const Run *run = &group->bookings[i]->run;
        if (!isnan(run->wait) && period_holds(pr_period(ledger->source), run->start)) {
            waits[count++] = run->wait;
        }
    }
    double median = count > 0 ? pr_quantile(waits, count, 0.5) : NAN;
    free(waits);
    return median;
}
