/* The prometheus plugin's reading of a query. */
#include "prometheus/promql.h"
#include "targets.h"

#include <stdlib.h>

void fuzz_promql(PrText input)
{
    char *query = pr_copy(input);
    promql_shape(query);
    /* Filters are only ever added. */
    if (strlen(promql_without_markers(query)) < strlen(query)) {
        abort();
    }
    free(query);
}
