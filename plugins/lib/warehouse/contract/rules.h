/* Checking a document against a table of rules, collecting every fault. */
#ifndef LIB_WAREHOUSE_CONTRACT_RULES_H
#define LIB_WAREHOUSE_CONTRACT_RULES_H

#include "lib/warehouse/contract/node.h"

#define PLAYBOOK_NAMES \
    "tail_latency_regression, low_gpu_utilization, distributed_straggler, scheduler_backpressure"
#define DIMENSION_TABLE_NAMES                                                         \
    "software_version_dim, hardware_topology_dim, cluster_region_dim, workload_dim, " \
    "artifact_lineage_dim"

typedef enum RuleKind {
    RULE_PRESENT, /* anything but null or empty */
    RULE_TEXT,
    RULE_CHOICE,  /* one of `words` */
    RULE_BACKEND, /* the same, with a message that says we lack any other */
    RULE_FLAG,
    RULE_TRUE,
    RULE_POSITIVE, /* a whole number */
    RULE_MAPPING,
    RULE_LIST,      /* with each of `words`, if there are any */
    RULE_NAMES,     /* the same, and its items are distinct text */
    RULE_NAMES_OF,  /* distinct items, all from `words` */
    RULE_EXACTLY,   /* each of `words` and no other */
    RULE_SQL_NAMES, /* RULE_NAMES, each fit to name a column or a label */
} RuleKind;

typedef struct Rule {
    const char *path;
    RuleKind kind;
    const char *words; /* "a, b, c" */
} Rule;

typedef struct Fault {
    int64_t line;
    bool is_warning;
    const char *message; /* "FILE:LINE: ..." */
} Fault;

typedef struct Checker {
    Context *context;
    const char *file;
    const Node *root;
    Fault *faults; /* in order of line; release with free() */
    size_t count;
    size_t error_count; /* those that are not warnings */
} Checker;

/* `message` follows the place. The same fault twice is kept once. */
void checker_fault(Checker *checker, const Node *at, const char *message);
void checker_warning(Checker *checker, const Node *at, const char *message);

/* Returns the node if it meets the rule. */
const Node *check_rule(Checker *checker, Rule rule);
void check_rules(Checker *checker, const Rule *rules, size_t count);
/* The numbers at these three paths must not fall. */
void check_tier_order(Checker *checker, const char *hot, const char *warm, const char *cold);
bool list_has(const Node *list, const char *word);

#endif
