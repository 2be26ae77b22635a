/* The prometheus plugin's reading of a query. */
#include "prometheus/promql.h"
#include "targets.h"

#include <stdlib.h>

void fuzz_promql(PrText input)
{
    char *query = pr_copy(input);
    if (promql_is_selector(query)) {
        promql_narrowed(query, "up");
    }
    /* Filters are only ever added. */
    if (strlen(promql_marker_queries(query).filtered) < strlen(query)) {
        abort();
    }
    free(query);
}
