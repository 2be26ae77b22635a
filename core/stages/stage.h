/* What every stage is made of. A stage's own struct starts with a Stage. */
#ifndef STAGES_STAGE_H
#define STAGES_STAGE_H

#include "base/error.h"
#include "stages/terms.h"

typedef struct Stage Stage;

/* What a stage does with the `group` line above it. */
typedef enum GroupUse { GROUP_IGNORED, GROUP_SHARED, GROUP_ENDED } GroupUse;

/* Errors need no place: the line's is added. All but `parse` and `push` may be NULL. */
typedef struct StageType {
    const char *key;
    size_t size; /* of its struct */
    GroupUse group_use;
    bool binds_late; /* its columns depend on its rows, so its `finish` calls stage_open */
    bool (*parse)(Stage *stage, Reader *reader);
    /* Fills stage->output; without it, that is the input. */
    bool (*bind)(Stage *stage, PrError *error);
    bool (*push)(Stage *stage, const Batch *batch, PrError *error);
    bool (*finish)(Stage *stage, PrError *error);
    /* Called at any point after the start of `parse`. */
    void (*release)(Stage *stage);
} StageType;

struct Stage {
    const StageType *type;
    Place place;
    Scope *scope;
    Stage *previous;
    Stage *next;
    Terms keys; /* from `by`, or the `group` line */

    /* Set by `parse`, for the pipeline and other stages to see. */
    bool needs_side;
    bool may_look_up;       /* in its side table, whatever the period */
    const char *side_name;  /* NULL for the previous period */
    bool needs_exact_times; /* even below a `bucket` */
    size_t most_rows;       /* if it wants only so many of its first rows; else 0 */

    const Table *side;
    const Table *whole_side; /* with `may_look_up`: the same over all time */
    const Schema *input;
    Schema output;
    bool is_open;
    PrValue *row;            /* for stage_put_row */
    const PrValue **columns; /* room for the columns of a batch of output */
    Table *pending;
    size_t rows_offered; /* with those that the stage before held back, knowing `most_rows` */
    bool has_cut_rows;
};

/* Reads `by KEYS`, if that comes next. */
bool stage_parse_keys(Stage *stage, Reader *reader);

/* Binds this stage and, as far as their columns are known, those after it. */
bool stage_bind(Stage *stage, const Schema *input, PrError *error);
/* Declares stage->output complete. */
bool stage_open(Stage *stage, PrError *error);
bool stage_push(Stage *stage, const Batch *batch, PrError *error);
bool stage_finish(Stage *stage, PrError *error);
void stage_release(Stage *stage);

/* Fails if the output has a column of this name already. */
bool stage_add_column(Stage *stage, PrColumn column, PrError *error);
void stage_warn(const Stage *stage, const char *message);

/* A stage passes on its rows in one of these three ways. The batch may be empty. */
bool stage_emit(Stage *stage, const Batch *batch, PrError *error);
/* Passes on a copy of stage->row. */
bool stage_put_row(Stage *stage, PrError *error);
/* Passes on the listed rows, in ascending order, of a batch of input. */
bool stage_emit_chosen(Stage *stage, const Batch *batch, const uint16_t *chosen, size_t count,
                       PrError *error);

extern const StageType AGGREGATE_STAGE, BUCKET_STAGE, CHANGEPOINTS_STAGE, COMPARE_STAGE,
    DERIVE_STAGE, DESCRIBE_STAGE, DROP_STAGE, EXTRACT_STAGE, FILTER_STAGE, HISTOGRAM_STAGE,
    JOIN_STAGE, LIMIT_STAGE, PIVOT_STAGE, RATE_STAGE, ROLLING_STAGE, SELECT_STAGE, SORT_STAGE,
    TOP_STAGE, UNPIVOT_STAGE;

#endif
