#include "slurm/review/measured_use.h"

#include "slurm/review/unattributed.h"

/* A log starts a little after its job and ends a little before. One that covers this share of the
 * job stands for all of it. */
static const double WHOLLY_COVERED = 0.9;

/* Jobstats keeps only each GPU's mean. One under this, in percent, did no work. */
static const double IDLE_BELOW = 1;

typedef struct NodeLog {
    const Booking *booking;
    const char *node;
} NodeLog;

/* The bookings by the names that a log may give their job. */
typedef struct Index {
    PrDict *ids;
    size_t *newest;  /* for each ID, a place in `earlier`; places count from 1 */
    size_t *earlier; /* two places for each booking, as it has two IDs */
} Index;

typedef struct Log {
    const PrValue *time;
    const PrValue *job;
    const PrValue *gpu_hours;
    const PrValue *idle;
    const PrValue *utilization;
    const PrValue *node; /* this and the next may be NULL */
    const PrValue *busy_gpus;
} Log;

static Index index_bookings(const Ledger *ledger)
{
    Index index = {pr_dict_create(), pr_allocate(2 * ledger->count, sizeof(size_t)),
                   pr_allocate(2 * ledger->count, sizeof(size_t))};
    for (size_t place = 0; place < 2 * ledger->count; place++) {
        const Run *run = &ledger->bookings[place / 2].run;
        const char *id = place % 2 == 0 ? run->job : run->raw_id;
        if (id != NULL) {
            size_t number = pr_dict_add(index.ids, pr_text_of(id));
            index.earlier[place] = index.newest[number];
            index.newest[number] = place + 1;
        }
    }
    return index;
}

static PrTime distance_from(const Run *run, PrTime time)
{
    PrTime start = 0;
    PrTime end = 0;
    if (time == PR_NULL_INT || !run_span(run, &start, &end)) {
        return run->elapsed > 0 ? 0 : MOST_SKEW;
    }
    if (time < start - MOST_SKEW) {
        return MOST_SKEW;
    }
    return time < start ? start - time : (time > end ? time - end : 0);
}

/* A number that several jobs have stands for the one that was running, unless another source's job
 * goes by it. */
static size_t find_id(const Ledger *ledger, const Index *index, const char *job, PrTime time)
{
    size_t number = pr_dict_find(index->ids, pr_text_of(job));
    if (number != PR_NOT_FOUND || time == PR_NULL_INT) {
        return number;
    }
    size_t count = 0;
    size_t namesakes = 0;
    pr_related(ledger->source, (PrEntity){"job", job}, "user", 0, 0, &namesakes);
    const char *const *names =
        pr_related(ledger->source, (PrEntity){"job_number", job}, "job", time, time, &count);
    return count == 1 && namesakes == 0 ? pr_dict_find(index->ids, pr_text_of(names[0]))
                                        : PR_NOT_FOUND;
}

static Booking *find_booking(const Ledger *ledger, const Index *index, const char *job, PrTime time)
{
    size_t number = job != NULL ? find_id(ledger, index, job, time) : PR_NOT_FOUND;
    Booking *nearest = NULL;
    PrTime least = MOST_SKEW;
    for (size_t at = number != PR_NOT_FOUND ? index->newest[number] : 0; at != 0 && least > 0;
         at = index->earlier[at - 1]) {
        Booking *booking = &ledger->bookings[(at - 1) / 2];
        PrTime distance = distance_from(&booking->run, time);
        nearest = distance < least ? booking : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

static Stretch *find_stretch(const Booking *booking, PrTime time)
{
    size_t i = booking->stretch_count - 1;
    while (i > 0 && booking->stretches[i].start > time) {
        i--;
    }
    return &booking->stretches[i];
}

static void add_row(Ledger *ledger, const Index *index, const Log *log, size_t row)
{
    double hours = log->gpu_hours[row].real;
    Use use = {
        .measured = hours, .idle = log->idle[row].real, .load = hours * log->utilization[row].real};
    if (!(hours > 0) || !isfinite(use.idle + use.load)) {
        return;
    }
    PrTime time = log->time[row].integer;
    Booking *booking = find_booking(ledger, index, log->job[row].text, time);
    NodeLog key = {booking, log->node != NULL ? log->node[row].text : NULL};
    if (booking == NULL) {
        if (period_holds(pr_period(ledger->source), time)) {
            unattributed_add(ledger, log->job[row].text, key.node, use);
        }
        return;
    }
    Stretch *stretch = find_stretch(booking, time);
    use_add(&stretch->use, &use, 1);
    size_t count = pr_dict_count(ledger->node_logs);
    size_t number = pr_dict_add(ledger->node_logs, (PrText){(const char *)&key, sizeof key});
    if (number == count) {
        bool is_told = log->busy_gpus != NULL && log->busy_gpus[row].integer != PR_NULL_INT;
        ledger->node_uses = pr_array_append(ledger->node_uses, count, sizeof(Use));
        booking->busy_gpus += is_told ? (double)log->busy_gpus[row].integer : NAN;
        booking->has_logs_by_node |= key.node != NULL;
    }
    if (period_holds(pr_period(ledger->source), stretch->start)) {
        use_add(&ledger->node_uses[number], &use, 1);
    }
}

static const PrValue *find_column(const PrRows *table, const char *name, PrType type)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, name) == 0 && table->columns[i].type == type) {
            return table->values[i];
        }
    }
    return NULL;
}

static bool add_table(Ledger *ledger, const Index *index, const PrRows *table, PrError *error)
{
    Log log = {
        find_column(table, "time", PR_TIME),        find_column(table, "job", PR_TEXT),
        find_column(table, "gpu_hours", PR_REAL),   find_column(table, "idle_gpu_hours", PR_REAL),
        find_column(table, "utilization", PR_REAL), find_column(table, "node", PR_TEXT),
        find_column(table, "busy_gpus", PR_INT)};
    if (table->row_count == 0) {
        return true;
    }
    if (log.time == NULL || log.job == NULL || log.gpu_hours == NULL || log.idle == NULL ||
        log.utilization == NULL) {
        return pr_fail(error, "a table in `gpu_use` needs the columns time, job (as text), and "
                              "gpu_hours, idle_gpu_hours and utilization (as real numbers)");
    }
    for (size_t row = 0; row < table->row_count; row++) {
        add_row(ledger, index, &log, row);
    }
    return true;
}

/* Makes `use` measure `hours`, as busy as `like` was. */
static void measure_like(Use *use, double hours, Use like)
{
    use->measured = hours;
    use->idle = hours * like.idle / like.measured;
    use->mean_only = hours * like.mean_only / like.measured;
    use->load = hours * like.load / like.measured;
}

/* The logs' sums are of the period and the one before, though a job may have run longer. */
static bool is_in_logs_reach(const Stretch *stretch, const PrPeriod *period)
{
    return !period->is_set ||
           (stretch->start >= period->previous_start && stretch->start < period->end);
}

/* Those within the logs' reach; or all, if `period` is NULL. */
static Use sum_stretches(const Booking *booking, const PrPeriod *period)
{
    Use sum = {0};
    for (size_t i = 0; i < booking->stretch_count; i++) {
        if (period == NULL || is_in_logs_reach(&booking->stretches[i], period)) {
            use_add(&sum, &booking->stretches[i].use, 1);
        }
    }
    return sum;
}

/* The use that Jobstats' means show, of one node or of all, with a GPU in place of a GPU-hour. */
static Use sum_means(const Run *run, const char *node)
{
    Use sum = {0};
    for (PrText rest = pr_text_of(run->gpu_means); rest.size > 0;) {
        PrText means = pr_text_cut(&rest, ',');
        PrText host = pr_text_cut(&means, ':');
        double mean = 0;
        while ((node == NULL || pr_text_is(host, node)) &&
               pr_parse_number(pr_text_cut(&means, ' '), &mean)) {
            sum.measured++;
            sum.idle += mean < IDLE_BELOW;
            sum.mean_only += mean >= IDLE_BELOW && mean < 100;
            sum.load += mean;
        }
    }
    return sum;
}

/* `use` holds the hours of the whole run, or of its `node`. */
static void measure_by_means(Use *use, const Run *run, const char *node)
{
    bool is_part = node != NULL && run->nodes > 1;
    Use gpus = sum_means(run, is_part ? node : NULL);
    double covered = fmin(gpus.measured / (is_part ? run->gpus / run->nodes : run->gpus), 1);
    measure_like(use, gpus.measured > 0 ? covered * use->gpu_hours : 0,
                 gpus.measured > 0 ? gpus : (Use){.measured = 1});
}

static void take_jobstats(Booking *booking)
{
    Use gpus = sum_means(&booking->run, NULL);
    booking->is_by_jobstats = true;
    booking->busy_gpus = gpus.measured < booking->run.gpus ? NAN : gpus.measured - gpus.idle;
    for (size_t i = 0; i < booking->stretch_count; i++) {
        measure_by_means(&booking->stretches[i].use, &booking->run,
                         booking->node_count == 1 ? booking->nodes[0] : NULL);
    }
}

/* A log whose clock is in another zone puts hours on days of its job that have no room for them.
 * They go to the days that lack some. */
static void even_out(Booking *booking)
{
    Use surplus = {0};
    double room = 0;
    for (size_t i = 0; i < booking->stretch_count; i++) {
        const Use *use = &booking->stretches[i].use;
        if (use->measured > use->gpu_hours) {
            use_add(&surplus, use, 1 - use->gpu_hours / use->measured);
        }
        room += fmax(use->gpu_hours - use->measured, 0);
    }
    surplus.cpu_hours = surplus.gpu_hours = 0;
    for (size_t i = 0; surplus.measured > 0 && i < booking->stretch_count; i++) {
        Use *use = &booking->stretches[i].use;
        double lack = fmax(use->gpu_hours - use->measured, 0);
        use_add(use, &surplus, lack / fmax(room, surplus.measured));
    }
}

/* The GPU-hours that a log may lack and still stand for those `near` the period. The last minutes
 * of a long job may be all that lies there, and must not lose what the whole would be allowed. */
static double allowed_lack(const Booking *booking, Use all, Use near)
{
    double share = 1 - WHOLLY_COVERED;
    return fmax(share * near.gpu_hours, fmin(share * all.gpu_hours, booking->run.gpus));
}

/* Accounting knows best how long GPUs were held, and the measurements how they were used. */
static void reconcile(Booking *booking, const PrPeriod *period)
{
    Use all = sum_stretches(booking, NULL);
    double covered = all.knows_gpus ? all.measured / all.gpu_hours : 1;
    if (all.measured == 0 && booking->run.gpu_means != NULL) {
        take_jobstats(booking);
        return;
    }
    Use near = sum_stretches(booking, period);
    bool is_covered =
        !near.knows_gpus || near.gpu_hours - near.measured <= allowed_lack(booking, all, near);
    booking->busy_gpus = all.measured > 0 && is_covered ? booking->busy_gpus : NAN;
    even_out(booking);
    for (size_t i = 0; i < booking->stretch_count && all.measured > 0; i++) {
        Use *use = &booking->stretches[i].use;
        /* Without AllocTRES, the logs alone tell that it held GPUs. */
        use->gpu_hours = use->knows_gpus ? use->gpu_hours : use->measured;
        use->knows_gpus = true;
        if (covered >= WHOLLY_COVERED || use->measured > use->gpu_hours ||
            (is_covered && is_in_logs_reach(&booking->stretches[i], period))) {
            measure_like(use, use->gpu_hours, use->measured > 0 ? *use : all);
        }
    }
}

static void sum_periods(const PrPeriod *period, Booking *booking)
{
    booking->whole = sum_stretches(booking, NULL);
    if (booking->is_in_period) {
        use_add(&booking->now, &booking->whole, 0); /* one that only waited is known to hold none */
    }
    for (size_t i = 0; i < booking->stretch_count; i++) {
        const Stretch *stretch = &booking->stretches[i];
        if (period_holds(period, stretch->start)) {
            use_add(&booking->now, &stretch->use, 1);
        } else if (stretch->start >= period->previous_start && stretch->start < period->start) {
            use_add(&booking->before, &stretch->use, 1);
        }
    }
}

bool measured_use_add(Ledger *ledger, const PrRows *tables, size_t table_count, PrError *error)
{
    bool ok = true;
    if (table_count > 0) {
        Index index = index_bookings(ledger);
        for (size_t i = 0; ok && i < table_count; i++) {
            ok = add_table(ledger, &index, &tables[i], error);
        }
        pr_dict_destroy(index.ids);
        free(index.newest);
        free(index.earlier);
    }
    for (size_t i = 0; i < ledger->count; i++) {
        reconcile(&ledger->bookings[i], pr_period(ledger->source));
        sum_periods(pr_period(ledger->source), &ledger->bookings[i]);
    }
    return ok;
}

Use measured_use_of_node(const Ledger *ledger, const Booking *booking, const char *node)
{
    Use use = {0};
    use_add(&use, &booking->now, 1 / (double)booking->node_count);
    if (booking->is_by_jobstats) {
        measure_by_means(&use, &booking->run, node);
    }
    if (booking->node_count == 1 || !booking->has_logs_by_node) {
        return use;
    }
    NodeLog key = {booking, node};
    size_t number = pr_dict_find(ledger->node_logs, (PrText){(const char *)&key, sizeof key});
    if (number == PR_NOT_FOUND || ledger->node_uses[number].measured == 0) {
        use.measured = use.idle = use.load = 0;
        return use;
    }
    Use logged = ledger->node_uses[number];
    bool is_covered = logged.measured >= WHOLLY_COVERED * use.gpu_hours;
    measure_like(&use, is_covered ? use.gpu_hours : logged.measured, logged);
    return use;
}
