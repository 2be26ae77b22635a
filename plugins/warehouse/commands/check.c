/* warehouse check, and warehouse contract. */
#include "lib/warehouse/contract/contract.h"
#include "warehouse/commands/commands.h"

#include <stdlib.h>

/* Returns the number of faults. */
static size_t check_document(Context *context, const char *path, const Node *root)
{
    Checker checker = {context, path, .root = root};
    bool is_run = node_at(root, "kind") != NULL || node_at(root, "apiVersion") != NULL ||
                  node_at(root, "spec") != NULL;
    if (root->kind != NODE_MAPPING) {
        checker_fault(&checker, root, "a contract or a BenchmarkRun is a mapping");
    } else if (is_run) {
        benchmark_run_check(&checker);
    } else {
        contract_check(&checker);
    }
    for (size_t i = 0; i < checker.count; i++) {
        say(context, "%s", checker.faults[i].message);
    }
    if (checker.error_count == 0) {
        say(context, "%s: a valid %s", path, is_run ? "BenchmarkRun" : "warehouse contract");
    }
    free(checker.faults);
    return checker.error_count;
}

bool command_check(Context *context, Names arguments)
{
    size_t faults = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        const char *path = arguments.items[i];
        const char *text = small_file_read(context, path);
        Forest forest = {0};
        const Node *root = text != NULL ? node_parse(context, &forest, text, path) : NULL;
        if (root == NULL) {
            say(context, "%s", context->error->message);
            faults++;
        }
        for (; root != NULL; root = root->next) {
            faults += check_document(context, path, root);
        }
        forest_release(&forest);
    }
    return faults == 0 || pr_fail(context->error, "found %s", pr_counted((int64_t)faults, "fault"));
}

bool command_contract(Context *context, Names arguments)
{
    (void)arguments;
    say(context, "%s", (const char *)DEFAULT_CONTRACT);
    return true;
}
