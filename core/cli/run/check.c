/* Validating a config against the columns that its plugins declare, without reading data. */
#include "cli/run/run.h"
#include "input/paths.h"
#include "text/log.h"
#include "text/text.h"
#include <perfreport/kit.h>

/* Tonight's files may not be there yet, so that is no error. */
static void review_source(const SourcePlan *source)
{
    if (source->failure != NULL) {
        log_line(LOG_WARNING, "%s was not checked: %s", source->name, source->failure);
        return;
    }
    for (size_t i = 0; i < source->path_count; i++) {
        PathList list = {0};
        PrError error;
        if (!text_equal(source->paths[i], "-") && !paths_expand(source->paths[i], &list, &error)) {
            log_line(LOG_WARNING, "%s: %s", source->name, error.message);
        }
        paths_release(&list);
    }
}

Status run_check(const Plan *plan)
{
    PrError error;
    size_t unchecked = 0;
    for (size_t i = 0; i < plan->source_count; i++) {
        review_source(plan->sources[i]);
    }
    bool ok = plan->runner->rehearse(plan, &unchecked, &error);
    if (!ok) {
        log_line(LOG_ERROR, "%s", error.message);
        return STATUS_USAGE;
    }
    const char *path = plan->request->config_path;
    log_line(LOG_INFO, "%s is valid", path != NULL ? path : "The command line");
    if (unchecked > 0) {
        log_line(LOG_INFO, "Only the data can tell the columns of %zu block%s", unchecked,
                 pr_plural((int64_t)unchecked));
    }
    return STATUS_OK;
}
