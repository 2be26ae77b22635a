#include "samples.h"

/* With more, a line for each would show nothing. */
enum { MOST_GPUS_DRAWN = 16 };

static const Field DRAWN[] = {FIELD_UTILIZATION, FIELD_MEMORY_UTILIZATION, FIELD_MEMORY_USED,
                              FIELD_TEMPERATURE, FIELD_SW_THERMAL,         FIELD_CLOCK_SM,
                              FIELD_POWER};

static bool draws_each_gpu(const Cluster *cluster)
{
    const Logs *logs = cluster->logs;
    for (size_t i = 0; i < logs->count; i++) {
        if (!log_is_dated(&logs->items[i], cluster->options)) {
            return true;
        }
    }
    return cluster->gpu_count <= MOST_GPUS_DRAWN;
}

static PrTable *open_table(const SampleTables *tables, const char *name, Field end)
{
    PrColumn columns[BLOCK_FIELDS];
    size_t count = 0;
    for (Field field = 0; field < end; field++) {
        if (tables->columns.has[field]) {
            columns[count++] = SAMPLE_COLUMNS[field];
        }
    }
    return pr_table_open(tables->options->source, name, columns, count);
}

SampleTables samples_open(const Cluster *cluster)
{
    const Options *options = cluster->options;
    SampleTables tables = {options, .columns = cluster->logs->columns};
    tables.columns.has[FIELD_WEIGHT] = true;
    if (options->sample_demand != PR_DEMAND_NONE) {
        tables.samples = open_table(&tables, "samples", SAMPLE_FIELDS);
    } else {
        /* Nobody has looked for late headers, and one may add what the default chart draws. */
        for (size_t i = 0; i < PR_COUNT(DRAWN); i++) {
            tables.columns.has[DRAWN[i]] = true;
        }
    }
    if (pr_table_is_wanted(options->source, "activity") && draws_each_gpu(cluster)) {
        tables.activity = open_table(&tables, "activity", BLOCK_FIELDS);
    }
    return tables;
}

static void fill_names(Block *block)
{
    PrValue *nodes = block->columns[FIELD_NODE];
    PrValue *jobs = block->columns[FIELD_JOB];
    for (size_t i = 0; i < block->row_count; i++) {
        const Gpu *gpu = block->rows[i].member->gpu;
        block->columns[FIELD_GPU][i].text = gpu->name;
        if (nodes != NULL) {
            nodes[i].text = gpu->node;
        }
        if (jobs != NULL) {
            jobs[i].text = block->log->job;
        }
    }
}

/* Times without a date are no moments, so they move to `elapsed`. */
static void fill_elapsed(Block *block)
{
    bool is_dated = log_is_dated(block->log, block->options);
    for (size_t i = 0; i < block->row_count; i++) {
        PrValue *time = &block->columns[FIELD_TIME][i];
        bool is_span = !is_dated && time->integer != PR_NULL_INT;
        block->columns[FIELD_ELAPSED][i].real = is_span ? seconds_of(time->integer) : NAN;
        time->integer = is_span ? PR_NULL_INT : time->integer;
    }
}

static void count_block(const SampleTables *tables, const Block *block)
{
    const PrPeriod *period = &tables->options->period;
    Span span = log_is_dated(block->log, block->options) ? block->span : EMPTY_SPAN;
    PrRowCount count = {(int64_t)block->row_count, (int64_t)block->row_count, span.first,
                        span.last};
    bool reaches_outside =
        span.first != PR_NULL_INT && (span.first < period->start || span.last >= period->end);
    for (size_t i = 0; reaches_outside && i < block->row_count; i++) {
        PrTime time = block->columns[FIELD_TIME][i].integer;
        count.in_period -= time != PR_NULL_INT && !is_in_period(tables->options, time) ? 1 : 0;
    }
    pr_count_rows(tables->options->source, &count);
}

void samples_count(const SampleTables *tables, int64_t rows, Span span)
{
    pr_count_rows(tables->options->source, &(PrRowCount){rows, 0, span.first, span.last});
}

void samples_add(const SampleTables *tables, Block *block)
{
    if (tables->samples == NULL) {
        count_block(tables, block);
    }
    if (tables->samples == NULL && tables->activity == NULL) {
        return;
    }
    fill_names(block);
    if (block->columns[FIELD_ELAPSED] != NULL) {
        fill_elapsed(block);
    }
    const PrValue *columns[BLOCK_FIELDS];
    size_t count = 0;
    for (Field field = 0; field < BLOCK_FIELDS; field++) {
        if (tables->columns.has[field]) {
            columns[count++] = block->columns[field];
        }
    }
    if (tables->samples != NULL) {
        pr_add_batch(tables->samples, columns, block->row_count);
    }
    if (tables->activity != NULL) {
        pr_add_batch(tables->activity, columns, block->row_count);
    }
}
