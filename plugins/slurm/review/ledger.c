#include "slurm/review/ledger.h"

/* A run that is longer is booked several days at a time. */
enum { MOST_DAYS = 400 };

void use_add(Use *sum, const Use *part, double factor)
{
    sum->knows_cpus |= part->knows_cpus;
    sum->knows_gpus |= part->knows_gpus;
    sum->cpu_hours += factor * part->cpu_hours;
    sum->gpu_hours += factor * part->gpu_hours;
    sum->measured += factor * part->measured;
    sum->idle += factor * part->idle;
    sum->mean_only += factor * part->mean_only;
    sum->load += factor * part->load;
}

double use_idle(const Use *use)
{
    return use->measured > 0 && (use->idle > 0 || use->mean_only == 0) ? use->idle : NAN;
}

double use_idle_share(const Use *use)
{
    return use_idle(use) / use->measured;
}

double use_utilization(const Use *use)
{
    return use->measured > 0 ? use->load / use->measured : NAN;
}

bool period_holds(const PrPeriod *period, PrTime time)
{
    return time == PR_NULL_INT ? !period->is_set : time >= period->start && time < period->end;
}

PrTime next_midnight(const PrZone *zone, PrTime time)
{
    PrTime offset = pr_zone_offset(zone, time);
    PrTime on_clock = ((time + offset) / PR_DAY + 1) * PR_DAY;
    PrTime midnight = on_clock - pr_zone_offset(zone, on_clock - offset);
    return midnight > time ? midnight : on_clock - offset;
}

static void add_stretch(Ledger *ledger, Booking *booking, PrTime start, double hours)
{
    booking->stretches = pr_arena_append(pr_arena(ledger->source), booking->stretches,
                                         booking->stretch_count, sizeof(Stretch));
    booking->stretches[booking->stretch_count++] =
        (Stretch){start,
                  {.knows_cpus = !isnan(booking->run.cpus * booking->run.elapsed),
                   .knows_gpus = !isnan(booking->run.gpus * booking->run.elapsed),
                   .cpu_hours = hours * fmax(booking->run.cpus, 0),
                   .gpu_hours = hours * fmax(booking->run.gpus, 0)}};
    booking->is_in_period |= period_holds(pr_period(ledger->source), start);
}

/* A period that includes the midnight at which it ends has nothing of the day that then begins. */
static PrTime end_of_stretch(const Ledger *ledger, PrTime start, PrTime end, PrTime extra)
{
    const PrPeriod *period = pr_period(ledger->source);
    const PrTime edges[] = {period->previous_start, period->start, period->end};
    PrTime midnight = next_midnight(pr_zone(ledger->source), start + extra);
    for (size_t i = 0; i < PR_COUNT(edges); i++) {
        midnight = edges[i] == midnight + 1 ? edges[i] : midnight;
        end = edges[i] > start && edges[i] < end ? edges[i] : end;
    }
    return midnight < end ? midnight : end;
}

/* In a report on one node: the job ran there, but this run of it did not. */
static bool has_other_nodes(const Ledger *ledger, const Run *run)
{
    size_t count = 0;
    pr_related(ledger->source, (PrEntity){"job", run->job}, "node", 0, 0, &count);
    return count > 0;
}

/* Elapsed leaves out time spent suspended, and is right whatever the clocks did, so it is what
 * gets spread from start to end. A report on one node has that node's part of each job. */
static void book_run(Ledger *ledger, Booking *booking)
{
    const Run *run = &booking->run;
    PrTime start = 0;
    PrTime end = 0;
    bool has_span = run_span(run, &start, &end);
    if (has_span) {
        /* The next run of a requeued job may start in the very second that this one ends. */
        PrTime margin = start < end;
        booking->nodes = pr_related(ledger->source, (PrEntity){"job", run->job}, "node",
                                    start + margin, end - margin, &booking->node_count);
    } else if (run->elapsed > 0) {
        booking->nodes = pr_related(ledger->source, (PrEntity){"job", run->job}, "node", 0, 0,
                                    &booking->node_count);
    }
    if (booking->node_count == 0 && run->elapsed > 0 && has_other_nodes(ledger, run)) {
        add_stretch(ledger, booking, start, 0);
        booking->is_in_period = false;
        return;
    }
    double part = booking->node_count > 0 ? fmin((double)booking->node_count / run->nodes, 1) : 1;
    double hours = part * fmax(run->elapsed, 0) / 3600;
    if (!has_span || start == end) {
        add_stretch(ledger, booking, has_span ? start : run->time, hours);
        /* A job that still waits does so in every period since it came. */
        booking->is_in_period |= !run_has_ended(run) && run->time != PR_NULL_INT &&
                                 run->time < pr_period(ledger->source)->end;
        return;
    }
    for (PrTime from = start, to = 0; from < end; from = to) {
        to = end_of_stretch(ledger, from, end, (end - start) / PR_DAY / MOST_DAYS * PR_DAY);
        add_stretch(ledger, booking, from, hours * (double)(to - from) / (double)(end - start));
    }
}

/* A job that was in the queue as the period ended is one of its jobs, whenever sacct was asked. */
static void book_wait(Booking *booking, const PrPeriod *period)
{
    const Run *run = &booking->run;
    PrTime wait_end = run->start != PR_NULL_INT ? run->start : run->end;
    booking->only_waited = !booking->is_in_period && run->submit != PR_NULL_INT &&
                           run->submit < period->end && wait_end >= period->end;
    booking->is_in_period |= booking->only_waited;
}

/* Too long before the periods for even a log with a wrong clock to be its. */
static bool is_long_over(const Run *run, const PrPeriod *period)
{
    PrTime start = 0;
    PrTime end = 0;
    return run_has_ended(run) && run->elapsed > 0 && run_span(run, &start, &end) &&
           end < period->previous_start - MOST_SKEW;
}

/* NULL if the report needs all. One old job stays, to show that the data began before the periods.
 */
static PrDict *find_needed_jobs(PrSource *source, const PrRows *runs)
{
    const PrPeriod *period = pr_period(source);
    if (!period->is_set || pr_table_demand(source, "days") == PR_DEMAND_ALL_TIME) {
        return NULL;
    }
    PrDict *needed = pr_dict_create();
    size_t old_count = 0;
    for (size_t i = 0; i < runs->row_count; i++) {
        Run run = run_from_row(runs, i);
        if (!is_long_over(&run, period) || old_count++ == 0) {
            pr_dict_add(needed, pr_text_of(run.job));
        }
    }
    return needed;
}

void ledger_book(Ledger *ledger, const PrRows *runs)
{
    ledger->price = pr_option_number(ledger->source, "cost_per_gpu_hour");
    ledger->currency = pr_option_text(ledger->source, "currency");
    ledger->node_logs = pr_dict_create();
    ledger->unattributed_keys = pr_dict_create();
    PrDict *needed = find_needed_jobs(ledger->source, runs);
    for (size_t i = 0; i < runs->row_count; i++) {
        Run run = run_from_row(runs, i);
        if (needed == NULL || pr_dict_find(needed, pr_text_of(run.job)) != PR_NOT_FOUND) {
            ledger->bookings = pr_array_append(ledger->bookings, ledger->count, sizeof(Booking));
            Booking *booking = &ledger->bookings[ledger->count++];
            booking->run = run;
            book_run(ledger, booking);
            book_wait(booking, pr_period(ledger->source));
        }
    }
    pr_dict_destroy(needed);
}

void ledger_release(Ledger *ledger)
{
    pr_dict_destroy(ledger->node_logs);
    pr_dict_destroy(ledger->unattributed_keys);
    free(ledger->unattributed);
    free(ledger->node_uses);
    free(ledger->bookings);
}
