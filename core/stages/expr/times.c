/* Functions of times, on the report's clock. */
#include "base/buffer.h"
#include "base/intern.h"
#include "stages/expr/function.h"
#include "time/calendar.h"

typedef enum Field { YEAR, MONTH, DAY, HOUR, MINUTE, WEEKDAY } Field;

static PrValue calendar_field(Expr *call, const PrValue *arguments)
{
    Civil civil = civil_from_time(arguments[0].integer, call->scope->zone);
    const int fields[] = {
        [YEAR] = civil.year, [MONTH] = civil.month,   [DAY] = civil.day,
        [HOUR] = civil.hour, [MINUTE] = civil.minute, [WEEKDAY] = civil.weekday + 1,
    };
    return pr_int(fields[call->variant]);
}

static PrValue midnight(Expr *call, const PrValue *arguments)
{
    return pr_int(time_floor(arguments[0].integer, (TimeStep){STEP_DAYS, 1}, call->scope->zone));
}

static PrValue epoch_seconds(Expr *call, const PrValue *arguments)
{
    (void)call;
    PrTime time = arguments[0].integer;
    PrTime fraction = time % PR_SECOND;
    return pr_real((double)(time - fraction) / PR_SECOND + (double)fraction / PR_SECOND);
}

static PrValue formatted(Expr *call, const PrValue *arguments)
{
    PrBuffer *text = &call->scope->scratch;
    buffer_clear(text);
    time_append(text, arguments[0].integer, call->scope->zone, arguments[1].text);
    return pr_text(intern(buffer_text(text)));
}

static PrValue now(Expr *call, const PrValue *arguments)
{
    (void)arguments;
    return pr_int(call->scope->now);
}

const Function TIME_FUNCTIONS[] = {
    {"year", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = YEAR},
    {"month", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = MONTH},
    {"day", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = DAY},
    {"hour", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = HOUR},
    {"minute", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = MINUTE},
    {"weekday", 1, 1, "m", PR_INT, .scalar = calendar_field, .variant = WEEKDAY},
    {"date", 1, 1, "m", PR_TIME, .scalar = midnight},
    {"epoch", 1, 1, "m", PR_REAL, .scalar = epoch_seconds},
    {"format_time", 2, 2, "mt", PR_TEXT, .scalar = formatted},
    {"now", 0, 0, "", PR_TIME, .scalar = now},
    {0},
};
