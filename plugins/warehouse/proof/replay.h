/* Making a report again, by running this program on a config made from its recipe. */
#ifndef WAREHOUSE_PROOF_REPLAY_H
#define WAREHOUSE_PROOF_REPLAY_H

#include "warehouse/proof/report.h"

/* Writes the config, whose sources read the warehouse `root`, with this command's own engine and
 * keys if `is_remote`. Returns its path. A report cannot make it read, write or run anything else.
 */
const char *replay_prepare(const Warehouse *warehouse, const Report *report, const char *root,
                           bool is_remote);
/* The new JSON report. Release it with pr_json_release. */
PrJson *replay_run(Context *context, const Report *report, const char *config);

/* The value of a line of the recipe's [report], or NULL. */
const char *recipe_setting(const Report *report, const char *key);

#endif
