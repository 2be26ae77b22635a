/* From one type to another. What does not convert gives null. */
#include "base/buffer.h"
#include "base/intern.h"
#include "number/scan.h"
#include "stages/expr/function.h"
#include "table/value.h"
#include "time/scan.h"

static PrType type_given(const Expr *call)
{
    return call->arguments[0]->column.type;
}

static PrValue to_number(Expr *call, const PrValue *arguments)
{
    if (type_given(call) != PR_TEXT) {
        return pr_real(value_number(type_given(call), arguments[0]));
    }
    double number = 0;
    bool ok = scan_number(pr_text_trim(pr_text_of(arguments[0].text)), &number);
    return ok ? pr_real(number) : pr_null(PR_REAL);
}

static PrValue to_integer(Expr *call, const PrValue *arguments)
{
    PrType type = type_given(call);
    int64_t integer = 0;
    if (type == PR_INT || type == PR_BOOL) {
        return arguments[0];
    }
    if (type == PR_TEXT && scan_integer(pr_text_trim(pr_text_of(arguments[0].text)), &integer)) {
        return pr_int(integer);
    }
    double number = to_number(call, arguments).real;
    return pr_int(fabs(number) < (double)INT64_MAX ? (int64_t)number : PR_NULL_INT);
}

static PrValue to_time(Expr *call, const PrValue *arguments)
{
    PrType type = type_given(call);
    PrTime time = 0;
    if (type == PR_TIME) {
        return arguments[0];
    }
    if (type == PR_TEXT) {
        PrText text = pr_text_trim(pr_text_of(arguments[0].text));
        return pr_int(scan_time(text, call->scope->zone, &time) ? time : PR_NULL_INT);
    }
    double seconds = value_number(type, arguments[0]);
    if (fabs(seconds) + 1 >= (double)INT64_MAX / PR_SECOND) {
        return pr_null(PR_TIME);
    }
    /* Today's epoch seconds hold no more than microseconds in a double. */
    enum { MICROSECOND = 1000, PER_SECOND = PR_SECOND / MICROSECOND };
    double whole = floor(seconds);
    return pr_int((PrTime)whole * PR_SECOND +
                  llround((seconds - whole) * PER_SECOND) * MICROSECOND);
}

/* The variant says whether it is for people. */
static PrValue to_text(Expr *call, const PrValue *arguments)
{
    PrBuffer *text = &call->scope->scratch;
    PrColumn column = expr_column(call->arguments[0], NULL);
    buffer_clear(text);
    if (call->variant) {
        value_append_figure(text, &column, arguments[0], call->scope->zone);
    } else {
        value_append_exact(text, column.type, arguments[0], call->scope->zone);
    }
    return pr_text(intern(buffer_text(text)));
}

static bool keep_unit(Expr *call, PrError *error)
{
    (void)error;
    call->column.unit = expr_column(call->arguments[0], NULL).unit;
    call->column.better = call->arguments[0]->column.better;
    return true;
}

const Function CONVERSION_FUNCTIONS[] = {
    {"number", 1, 1, ".", PR_REAL, .scalar = to_number, .bind = keep_unit},
    {"integer", 1, 1, ".", PR_INT, .scalar = to_integer, .bind = keep_unit},
    {"time", 1, 1, ".", PR_TIME, .scalar = to_time},
    {"text", 1, 1, ".", PR_TEXT, .scalar = to_text, .variant = false},
    {"figure", 1, 1, ".", PR_TEXT, .scalar = to_text, .variant = true},
    {0},
};
