/* warehouse hold, and warehouse release. */
#include "lib/warehouse/raw/holds.h"
#include "lib/warehouse/raw/raw.h"
#include "warehouse/commands/commands.h"
#include "warehouse/proof/report.h"

#include <stdlib.h>
#include <unistd.h>

static bool check_kept(const Warehouse *warehouse, const char *id)
{
    const char *expiry = NULL;
    return store_get_text(warehouse->store, raw_key(warehouse, id, EXPIRED_NAME), &expiry) &&
           (expiry == NULL ||
            pr_fail(warehouse->context->error,
                    "the raw files of the run %s are gone: they expired, and prune deleted them",
                    id));
}

static bool check_known(const Warehouse *warehouse, const char *id)
{
    Context *context = warehouse->context;
    Manifest manifest = {0};
    bool ok = run_id_check(context, id) && manifest_load(warehouse, id, &manifest) &&
              (manifest.text != NULL ||
               pr_fail(context->error, "%s has no run '%s'", warehouse->store->root, id));
    free(manifest.files);
    return ok;
}

static bool check_evidence(const Warehouse *warehouse, const Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < report->count; i++) {
        Names ids = drawn_run_ids(&report->queries[i]);
        for (size_t k = 0; ok && k < ids.count; k++) {
            ok = check_known(warehouse, ids.items[k]) && check_kept(warehouse, ids.items[k]);
        }
        free(ids.items);
    }
    PrError *error = warehouse->context->error;
    return ok || pr_fail(error, "%s: %s; whatever is left of its runs is spared", report->path,
                         error->message);
}

static bool set_report(const Warehouse *warehouse, const char *path, bool is_held)
{
    Context *context = warehouse->context;
    Report report;
    bool ok = report_read(context, path, &report);
    for (size_t i = 0; ok && i < report.count; i++) {
        const Drawn *drawn = &report.queries[i];
        Names ids = drawn_run_ids(drawn);
        ok = publication_set(warehouse, drawn->digest, ids, is_held);
        free(ids.items);
    }
    ok = ok && (!is_held || check_evidence(warehouse, &report));
    if (ok) {
        say(context, "%s: prune %s the raw files behind it", path,
            is_held ? "spares" : "no longer spares");
    }
    report_release(&report);
    return ok;
}

static bool set_run(const Warehouse *warehouse, const char *id, bool is_held)
{
    bool ok = check_known(warehouse, id) && (!is_held || check_kept(warehouse, id)) &&
              hold_set(warehouse, id, is_held);
    if (ok) {
        say(warehouse->context, "%s: %s", id, is_held ? "held" : "released");
    }
    return ok;
}

static bool set_all(Context *context, Names arguments, bool is_held)
{
    Warehouse warehouse;
    bool ok = warehouse_open(context, NULL, OPEN_EXISTING, &warehouse);
    for (size_t i = 0; ok && i < arguments.count; i++) {
        const char *name = arguments.items[i];
        bool is_report = pr_text_ends(pr_text_of(name), ".json") && access(name, F_OK) == 0;
        ok = (is_report ? set_report : set_run)(&warehouse, name, is_held);
    }
    warehouse_close(&warehouse);
    return ok;
}

bool command_hold(Context *context, Names arguments)
{
    return set_all(context, arguments, true);
}

bool command_release(Context *context, Names arguments)
{
    return set_all(context, arguments, false);
}
