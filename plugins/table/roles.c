#include "table/roles.h"

#include "table/heading.h"

enum { FEWEST_ROWS_PER_SERIES = 2 };

bool role_may_be_key(const PrHost *host, const PrColumn *column)
{
    return column->type == PR_TEXT ||
           (column->type == PR_INT && heading_read(host, column->name).is_member);
}

static PrColumn *main_time(const PrHost *host, PrColumn *columns, size_t count, const char *name)
{
    PrColumn *first = NULL;
    for (PrColumn *column = columns; column < columns + count; column++) {
        if (column->type != PR_TIME) {
            continue;
        }
        if (name != NULL ? strcmp(column->name, name) == 0
                         : heading_read(host, column->name).is_main_time) {
            return column;
        }
        first = first != NULL ? first : column;
    }
    return name == NULL ? first : NULL;
}

void roles_assign(const PrHost *host, PrColumn *columns, size_t count, const int64_t *distinct,
                  int64_t rows, const char *time_name)
{
    PrColumn *time = main_time(host, columns, count, time_name);
    if (time != NULL) {
        time->role = PR_ROLE_TIME;
    }
    int64_t series = 1;
    for (size_t i = 0; i < count; i++) {
        /* A constant number is still no measurement; constant text would only clutter names. */
        int64_t fewest = columns[i].type == PR_TEXT ? 2 : 1;
        if (distinct[i] < fewest || distinct[i] > MOST_SERIES ||
            !role_may_be_key(host, &columns[i])) {
            continue;
        }
        int64_t with_this = series * distinct[i];
        if (with_this <= MOST_SERIES && with_this * FEWEST_ROWS_PER_SERIES <= rows) {
            columns[i].role = PR_ROLE_KEY;
            series = with_this;
        }
    }
}
