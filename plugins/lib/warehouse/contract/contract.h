/* The warehouse contract, and the documents that `warehouse check` takes. */
#ifndef LIB_WAREHOUSE_CONTRACT_CONTRACT_H
#define LIB_WAREHOUSE_CONTRACT_CONTRACT_H

#include "lib/warehouse/contract/rules.h"

typedef enum DimensionGroup {
    GROUP_SOFTWARE,
    GROUP_HARDWARE,
    GROUP_CLUSTER,
    GROUP_WORKLOAD,
    GROUP_COUNT
} DimensionGroup;

typedef struct Contract {
    const char *text;
    Names run_keys;
    Names row_keys; /* the resource keys, then those of each kind of workload */
    Names required_artifacts;
    Names dimensions[GROUP_COUNT];
    const char *root;       /* what precedes the raw folder in uri_template; may be "" */
    const char *raw_folder; /* the folder that holds ${RUN_ID} */
    Names telemetry_sources;
    Names playbooks;
    bool is_iceberg;
    bool is_traceable;        /* reports keep the raw files behind them from `prune` */
    bool has_manifest_digest; /* in the rows of the fact tables */
    bool has_workload_digest;
    bool has_query_digest; /* in reports */
    double hot_days;
    double warm_days;
    double raw_days; /* of the raw store's tier */
    /* Equal for two contracts under which a run is stored alike. */
    const char *shape;
} Contract;

extern const unsigned char DEFAULT_CONTRACT[];

/* Fails with the first fault. `contract` must be all zeros, and be released either way. */
bool contract_parse(Context *context, const char *text, const char *name, Contract *contract);
void contract_release(Contract *contract);

/* Each adds the faults of checker->root, which must be a mapping. */
void contract_check(Checker *checker);
void benchmark_run_check(Checker *checker);

#endif
