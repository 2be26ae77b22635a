/* The stage lines of one config section, run in the order written.
 *
 * Life cycle: parse, give each side input, bind, push any number of batches, finish. Errors name
 * the config line. An unknown column's error comes from schema_require. */
#ifndef STAGES_PIPELINE_H
#define STAGES_PIPELINE_H

#include "config/config.h"
#include "table/table.h"
#include "text/suggest.h"

typedef struct Pipeline Pipeline;

typedef struct StageSettings {
    const PrZone *zone;
    PrTime now;
} StageSettings;

/* A second table that a stage needs whole before rows flow. */
typedef struct SideInput {
    /* A table's name as written; or NULL for what this pipeline's first `line_count` lines give
     * over the previous period. */
    const char *table;
    size_t line_count;
    Place place;
    bool is_whole; /* the table over all time, if its rows are its source's own */
} SideInput;

/* Whether a config key is a stage line. */
bool stage_is_key(const char *key);
/* Whether the line sums up or picks among rows, so that its result belongs to a period. */
bool stage_gathers_rows(const char *key);
void stage_offer_keys(Suggestion *suggestion);

/* Checks all that can be checked without a schema. Copies what it keeps. With no lines, rows pass
 * through. NULL on failure. */
Pipeline *pipeline_parse(const ConfigEntry *lines, size_t count, const StageSettings *settings,
                         PrError *error);
/* Accepts NULL. */
void pipeline_destroy(Pipeline *pipeline);

size_t pipeline_side_count(const Pipeline *pipeline);
SideInput pipeline_side(const Pipeline *pipeline, size_t index);
/* `table` is complete, and outlives the pipeline's finish. */
void pipeline_give_side(Pipeline *pipeline, size_t index, const Table *table);

/* Resolves columns and types. `input` is copied. Rows will go to `output`. */
bool pipeline_bind(Pipeline *pipeline, const Schema *input, Sink output, PrError *error);
/* NULL while the output's columns depend on rows not yet seen, as after a pivot. It is set before
 * the first batch reaches the output, and at the latest by a successful finish. */
const Schema *pipeline_schema(const Pipeline *pipeline);
bool pipeline_push(Pipeline *pipeline, const Batch *batch, PrError *error);
bool pipeline_finish(Pipeline *pipeline, PrError *error);

/* How many rows reached the last `limit` that dropped any, or 0. Valid after finish. */
size_t pipeline_rows_before_limit(const Pipeline *pipeline);

#endif
