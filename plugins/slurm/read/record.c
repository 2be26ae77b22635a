#include "slurm/read/record.h"

#include "slurm/read/jobstats.h"

enum { YEAR_SECONDS = 365 * 86400 };

PrText record_id(const Record *record)
{
    return record->text[record->text[FIELD_JOB_ID].size > 0 ? FIELD_JOB_ID : FIELD_RAW_ID];
}

static const char *text_of(const Record *record, Field field)
{
    return record->text[field].size > 0 ? pr_intern(record->text[field]) : NULL;
}

static double first_known(double a, double b)
{
    return isnan(a) ? b : a;
}

static double seconds_between(PrTime start, PrTime end)
{
    bool is_known = start != PR_NULL_INT && end != PR_NULL_INT && start <= end;
    return is_known ? (double)(end - start) / PR_SECOND : NAN;
}

static const char *state_of(const Record *record)
{
    PrText text = record->text[FIELD_STATE];
    const char *known = state_named(text);
    return known != NULL ? pr_intern_string(known) : text_of(record, FIELD_STATE);
}

static void take_times(Run *run, const Record *record, PrTime now)
{
    const PrValue *value = record->value;
    run->submit = value[FIELD_SUBMIT].integer;
    run->start = value[FIELD_START].integer;
    run->end = value[FIELD_END].integer;
    run->time_limit = first_known(value[FIELD_LIMIT].real, 60 * value[FIELD_LIMIT_MINUTES].real);
    /* The backfill scheduler gives a year to a job that has no limit. */
    run->time_limit = run->time_limit == YEAR_SECONDS ? NAN : run->time_limit;
    run->elapsed = first_known(value[FIELD_ELAPSED].real, value[FIELD_ELAPSED_SECONDS].real);
    run->elapsed = first_known(
        run->elapsed, seconds_between(run->start, run_is(run, "RUNNING") ? now : run->end));
    if (run->start == PR_NULL_INT && run->end != PR_NULL_INT && run->elapsed > 0 &&
        run->elapsed < LONGEST_SECONDS) {
        run->start = run->end - llround(run->elapsed) * PR_SECOND;
    }
    /* A waiting job may show when it is expected to start, and a cancelled one when it ended. */
    if (run_is(run, "PENDING") || (run_is(run, "CANCELLED") && run->elapsed == 0)) {
        run->start = PR_NULL_INT;
    }
    /* A job that is held, or waits for another, is not yet in the queue. */
    run->wait = first_known(seconds_between(value[FIELD_ELIGIBLE].integer, run->start),
                            seconds_between(run->submit, run->start));
}

static void take_resources(Run *run, const Record *record)
{
    const PrText *text = record->text;
    PrText list = text[text[FIELD_ALLOCATED].size > 0 ? FIELD_ALLOCATED : FIELD_REQUESTED];
    run->cpus = first_known(tres_amount(list, "cpu"), record->value[FIELD_CPUS].real);
    run->nodes = first_known(tres_amount(list, "node"), record->value[FIELD_NODES].real);
    if (list.size > 0 || text[FIELD_GRES].size > 0) {
        run->gpus = fmax(tres_gpus(list), tres_gpus(text[FIELD_GRES]));
    }
    double asked = record->value[FIELD_MEMORY].real;
    if (pr_text_ends(text[FIELD_MEMORY], "n")) {
        asked *= run->nodes;
    } else if (pr_text_ends(text[FIELD_MEMORY], "c")) {
        asked *= run->cpus;
    }
    run->memory = first_known(tres_amount(list, "mem"), asked > 0 ? asked : NAN);
    run->cpu_time = record->value[FIELD_CPU_TIME].real;
    run->energy = record->value[FIELD_ENERGY].real;
}

static Run run_of(const Record *record, PrTime now)
{
    Run run = run_unknown();
    run.job = pr_intern(record_id(record));
    run.raw_id = text_of(record, FIELD_RAW_ID);
    run.raw_id = run.raw_id != run.job ? run.raw_id : NULL;
    run.cluster = text_of(record, FIELD_CLUSTER);
    run.user = text_of(record, FIELD_USER);
    run.account = text_of(record, FIELD_ACCOUNT);
    run.partition = text_of(record, FIELD_PARTITION);
    run.name = text_of(record, FIELD_NAME);
    run.state = state_of(record);
    run.exit_code = text_of(record, FIELD_EXIT_CODE);
    take_times(&run, record, now);
    take_resources(&run, record);
    return run;
}

/* MaxRSS is that of the largest task, and each node runs at least one. */
static double memory_peak_of(const Record *record)
{
    double nodes = first_known(record->value[FIELD_NODES].real,
                               tres_amount(record->text[FIELD_ALLOCATED], "node"));
    double tasks = fmax(first_known(record->value[FIELD_TASKS].real, nodes), 1);
    return first_known(tres_amount(record->text[FIELD_USED], "mem"),
                       record->value[FIELD_MAX_RSS].real * tasks);
}

Row record_row(const Record *record, PrTime now)
{
    PrText step = record_id(record);
    Row row = {.is_step = pr_text_holds(step, "."),
               .has_owner =
                   record->text[FIELD_USER].size > 0 || record->text[FIELD_PARTITION].size > 0,
               .step_cpu_time = record->value[FIELD_CPU_TIME].real};
    row.id = pr_text_cut(&step, '.');
    if (row.is_step || !row.has_owner) {
        row.step_memory_peak = memory_peak_of(record);
    }
    if (!row.is_step) {
        row.run = run_of(record, now);
        row.has_bad_jobstats = !jobstats_apply(record->text[FIELD_ADMIN_COMMENT], &row.run);
        row.run.elapsed = row.run.elapsed < LONGEST_SECONDS ? row.run.elapsed : NAN;
        PrText nodes = record->text[FIELD_NODE_LIST];
        row.node_list = pr_text_starts(nodes, "None") ? "" : pr_intern(nodes);
    }
    return row;
}
