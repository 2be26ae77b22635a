/* bucket = [name:] column, WIDTH */
#include "base/intern.h"
#include "stages/bins.h"
#include "stages/clock.h"
#include "stages/derivation.h"
#include "stages/expr/coerce.h"
#include "stages/stage.h"
#include "time/calendar.h"

typedef struct Bucket {
    Stage stage;
    Term term;
    const char *written_width;
    TimeStep step;  /* its count is 0 if the width is no span of time */
    Syntax *amount; /* NULL if the width is no number */
    double width;
    PrTime start; /* times from here to before `end` lie in the bucket last seen */
    PrTime end;
    Derivation derivation;
} Bucket;

static bool wrong_width(const Bucket *bucket, const char *examples, PrError *error)
{
    return error_set(error, "expected a width such as %s, found '%s'", examples,
                     bucket->written_width);
}

static bool parse(Stage *stage, Reader *reader)
{
    Bucket *bucket = (Bucket *)stage;
    if (!term_parse_plain(reader, &bucket->term)) {
        return false;
    }
    if (!reader_accept(reader, ",")) {
        return reader_expected(reader, "a comma and a width such as 1h");
    }
    Reader as_number = *reader;
    Syntax *amount = syntax_parse(&as_number);
    if (amount != NULL && amount->kind == SYNTAX_CONSTANT && as_number.token.kind == TOKEN_END) {
        bucket->amount = amount;
    }
    bucket->written_width = intern(reader_rest(reader));
    return time_step_parse(pr_text_of(bucket->written_width), &bucket->step) ||
           bucket->amount != NULL || wrong_width(bucket, "5min, 1h, 1d, 1mo or 100", reader->error);
}

/* A bucket in which the clocks change is not remembered, as its end is not known. */
static PrTime enter_bucket(Bucket *bucket, PrTime time)
{
    const PrZone *zone = bucket->stage.scope->zone;
    PrTime start = time != PR_NULL_INT ? time_floor(time, bucket->step, zone) : time;
    PrTime end = time_add(start, bucket->step, 1, zone);
    if (end != PR_NULL_INT && zone_offset(zone, start) == zone_offset(zone, end - 1) &&
        time_floor(end - 1, bucket->step, zone) == start) {
        bucket->start = start;
        bucket->end = end;
    }
    return start;
}

static void floor_times(Expr *call, const PrValue *const *arguments, size_t rows)
{
    Bucket *bucket = call->state;
    for (size_t row = 0; row < rows; row++) {
        PrTime time = arguments[0][row].integer;
        bool is_known = time >= bucket->start && time < bucket->end;
        call->values[row].integer = is_known ? bucket->start : enter_bucket(bucket, time);
    }
}

static void floor_integers(Expr *call, const PrValue *const *arguments, size_t rows)
{
    int64_t width = (int64_t)((const Bucket *)call->state)->width;
    for (size_t row = 0; row < rows; row++) {
        int64_t value = arguments[0][row].integer;
        bool is_null = value == PR_NULL_INT ||
                       __builtin_mul_overflow(time_divide(value, width), width, &value);
        call->values[row].integer = is_null ? PR_NULL_INT : value;
    }
}

static void floor_reals(Expr *call, const PrValue *const *arguments, size_t rows)
{
    double width = ((const Bucket *)call->state)->width;
    for (size_t row = 0; row < rows; row++) {
        call->values[row].real = bin_start(bin_number(arguments[0][row].real, width), width);
    }
}

static bool bind_time(Bucket *bucket, Expr **expr, PrError *error)
{
    if (bucket->step.count == 0) {
        return wrong_width(bucket, "5min, 1h, 1d or 1mo", error);
    }
    *expr = expr_apply(*expr, PR_TIME, floor_times, bucket);
    return true;
}

static bool bind_number(Bucket *bucket, Expr **expr, PrError *error)
{
    if ((*expr)->column.type == PR_TEXT) {
        return error_set(error, "'%s' is text; time() or number() converts it", expr_text(*expr));
    }
    if (bucket->amount == NULL) {
        return wrong_width(bucket, "100 or 4KiB", error);
    }
    const char *unit = expr_column(*expr, NULL).unit;
    if (!coerce_amount(bucket->stage.scope, bucket->amount, unit, &bucket->width, error)) {
        return false;
    }
    bool is_whole = (*expr)->column.type == PR_INT && bucket->width == floor(bucket->width) &&
                    bucket->width < (double)INT64_MAX;
    PrType type = is_whole ? PR_INT : PR_REAL;
    bool ok = coerce_type(expr, type, error);
    *expr = expr_apply(*expr, type, is_whole ? floor_integers : floor_reals, bucket);
    return ok;
}

/* Whether this rounds the times that the line which next gathers the rows will integrate over. */
static bool hides_needed_times(const Bucket *bucket)
{
    const Schema *input = bucket->stage.input;
    size_t time = clock_column(input);
    const Stage *gatherer = bucket->stage.next;
    while (gatherer != NULL && gatherer->type->group_use != GROUP_ENDED) {
        gatherer = gatherer->next;
    }
    return gatherer != NULL && gatherer->needs_exact_times && time != PR_NOT_FOUND &&
           input->columns[time].name == bucket->term.name;
}

static bool bind(Stage *stage, PrError *error)
{
    Bucket *bucket = (Bucket *)stage;
    Expr *exact = expr_bind(stage->scope, bucket->term.syntax, stage->input, error);
    Expr *rounded = exact;
    if (exact == NULL || !(exact->column.type == PR_TIME ? bind_time(bucket, &rounded, error)
                                                         : bind_number(bucket, &rounded, error))) {
        return false;
    }
    schema_add_all(&bucket->derivation.schema, stage->input);
    if (exact->column.type == PR_TIME && hides_needed_times(bucket)) {
        derivation_add(&bucket->derivation, CLOCK_EXACT_COLUMN, exact);
    }
    derivation_add(&bucket->derivation, bucket->term.name, rounded);
    schema_add_all(&stage->output, &bucket->derivation.schema);
    return true;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Batch derived = derivation_apply(&((Bucket *)stage)->derivation, batch);
    return stage_emit(stage, &derived, error);
}

static void release(Stage *stage)
{
    derivation_release(&((Bucket *)stage)->derivation);
}

const StageType BUCKET_STAGE = {
    .key = "bucket",
    .size = sizeof(Bucket),
    .parse = parse,
    .bind = bind,
    .push = push,
    .release = release,
};
