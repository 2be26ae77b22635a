/* warehouse ingest. */
#include "lib/warehouse/ingest.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "warehouse/commands/commands.h"

bool command_ingest(Context *context, Names arguments)
{
    const char *id = pr_keep(context->source, pr_text_of(option(context, "run_id")));
    Warehouse warehouse;
    const char *outcome = warehouse_open(context, NULL, OPEN_OR_PREPARE, &warehouse)
                              ? ingest_run(&warehouse, id, arguments.items[0])
                              : NULL;
    bool ok = outcome != NULL && iceberg_commit(&warehouse);
    if (ok) {
        say(context, "%s", outcome);
    }
    warehouse_close(&warehouse);
    return ok;
}
