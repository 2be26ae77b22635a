#include "lib/warehouse/curate/account.h"

static bool looks_like_metrics(const Artifact *file, const Yield *yield)
{
    return yield->kind != NULL || words_have("exported_metrics, scheduler_events", file->class);
}

static const char *excuse_of(const Yield *yield)
{
    if (yield->excuse != NULL) {
        return yield->excuse;
    }
    return yield->kind != NULL ? "it has no usable row" : "its layout is not known";
}

const char *account_of(const Staging *staging)
{
    PrSource *source = staging->context->source;
    PrBuffer used = {0};
    PrBuffer unused = {0};
    for (size_t i = 0; i < staging->manifest->count; i++) {
        const Artifact *file = &staging->manifest->files[i];
        const Yield *yield = &staging->yields[i];
        if (yield->rows > 0) {
            pr_append_format(&used, "\n  %s: %s (%s)", file->path, pr_counted(yield->rows, "row"),
                             yield->kind);
        } else if (looks_like_metrics(file, yield)) {
            pr_append_format(&unused, "\n  %s: %s", file->path, excuse_of(yield));
            pr_note(source, PR_INFO, file->path, 0, "no rows: %s", excuse_of(yield));
        }
    }
    const char *missing = staging->missing_telemetry;
    const char *account = pr_keep_format(
        source, "\n%s%s%s%s%s%s", used.size > 0 ? "These files gave rows:" : "No file gave rows",
        pr_buffer_text(&used).data,
        unused.size > 0 ? "\nThese look like metrics, and gave no rows:" : "",
        pr_buffer_text(&unused).data,
        missing != NULL ? "\nThese telemetry sources of the contract are absent: " : "",
        missing != NULL ? missing : "");
    free(used.data);
    free(unused.data);
    return account;
}
