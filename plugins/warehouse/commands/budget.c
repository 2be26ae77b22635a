/* warehouse budget. The core runs it for a report's `metric_contract`. */
#include "lib/warehouse/contract/rules.h"
#include "warehouse/commands/commands.h"

#include <stdlib.h>

#define BUDGET "hot_metrics.cardinality_budget"

static const Rule RULES[] = {
    {BUDGET ".max_active_series", RULE_POSITIVE, NULL},
    {BUDGET ".allowed_labels", RULE_NAMES, NULL},
    {BUDGET ".forbidden_labels", RULE_NAMES, NULL},
};

static void put_labels(PrJsonWriter *writer, const Node *budget, const char *key)
{
    pr_json_open(writer, key, '[', PR_JSON_ONE_LINE);
    for (const Node *label = node_first(budget, key); label != NULL; label = label->next) {
        pr_json_put_text(writer, NULL, label->text);
    }
    pr_json_close(writer, ']');
}

static bool print_budget(Context *context, const char *path, const Node *root)
{
    const Node *budget = node_at(root, BUDGET);
    if (budget == NULL) {
        return pr_fail(context->error, "%s: the contract has no " BUDGET, path);
    }
    Checker checker = {context, path, .root = root};
    check_rules(&checker, RULES, PR_COUNT(RULES));
    bool ok = checker.count == 0 || pr_fail(context->error, "%s", checker.faults[0].message);
    free(checker.faults);
    if (ok) {
        PrJsonWriter writer = {0};
        pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_number(&writer, "max_active_series",
                           node_at(budget, "max_active_series")->number);
        put_labels(&writer, budget, "allowed_labels");
        put_labels(&writer, budget, "forbidden_labels");
        pr_json_close(&writer, '}');
        say(context, "%s", pr_keep_buffer(context->source, &writer.text));
    }
    return ok;
}

bool command_budget(Context *context, Names arguments)
{
    const char *path = arguments.items[0];
    const char *text = small_file_read(context, path);
    Forest forest = {0};
    const Node *root = text != NULL ? node_parse(context, &forest, text, path) : NULL;
    bool ok = root != NULL && print_budget(context, path, root);
    forest_release(&forest);
    return ok;
}
