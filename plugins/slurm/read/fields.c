#include "slurm/read/fields.h"

const FieldSpec OTHER_FIELD = {"", FIELD_OTHER, SHAPE_WORD, 10};

/* Those of FIELD_OTHER only help to tell where a row's cells begin. */
static const FieldSpec FIELDS[] = {
    {"JobID", FIELD_JOB_ID, SHAPE_JOB_ID, 12},
    {"JobIDRaw", FIELD_RAW_ID, SHAPE_JOB_ID, 12},
    {"JobName", FIELD_NAME, SHAPE_FREE, 10},
    {"Cluster", FIELD_CLUSTER, SHAPE_WORD, 10},
    {"User", FIELD_USER, SHAPE_WORD, 9},
    {"Account", FIELD_ACCOUNT, SHAPE_WORD, 10},
    {"Partition", FIELD_PARTITION, SHAPE_WORD, 10},
    {"State", FIELD_STATE, SHAPE_STATE, 10},
    {"ExitCode", FIELD_EXIT_CODE, SHAPE_EXIT_CODE, 8},
    {"Submit", FIELD_SUBMIT, SHAPE_TIME, 19},
    {"Eligible", FIELD_ELIGIBLE, SHAPE_TIME, 19},
    {"Start", FIELD_START, SHAPE_TIME, 19},
    {"End", FIELD_END, SHAPE_TIME, 19},
    {"Elapsed", FIELD_ELAPSED, SHAPE_DURATION, 10},
    {"ElapsedRaw", FIELD_ELAPSED_SECONDS, SHAPE_COUNT, 10},
    {"Timelimit", FIELD_LIMIT, SHAPE_DURATION, 10},
    {"TimelimitRaw", FIELD_LIMIT_MINUTES, SHAPE_COUNT, 10},
    {"AllocCPUS", FIELD_CPUS, SHAPE_COUNT, 10},
    {"NCPUS", FIELD_CPUS, SHAPE_COUNT, 10},
    {"NNodes", FIELD_NODES, SHAPE_COUNT, 8},
    {"AllocNodes", FIELD_NODES, SHAPE_COUNT, 10},
    {"NTasks", FIELD_TASKS, SHAPE_COUNT, 8},
    {"TotalCPU", FIELD_CPU_TIME, SHAPE_DURATION, 10},
    {"ReqMem", FIELD_MEMORY, SHAPE_SIZE, 10},
    {"MaxRSS", FIELD_MAX_RSS, SHAPE_SIZE, 10},
    {"ConsumedEnergy", FIELD_ENERGY, SHAPE_ENERGY, 14},
    {"ConsumedEnergyRaw", FIELD_ENERGY, SHAPE_ENERGY, 17},
    {"AllocTRES", FIELD_ALLOCATED, SHAPE_TRES, 10},
    {"ReqTRES", FIELD_REQUESTED, SHAPE_TRES, 10},
    {"AllocGRES", FIELD_GRES, SHAPE_WORD, 12},
    {"TRESUsageInTot", FIELD_USED, SHAPE_TRES, 14},
    {"NodeList", FIELD_NODE_LIST, SHAPE_HOSTS, 15},
    {"AdminComment", FIELD_ADMIN_COMMENT, SHAPE_FREE, 14},
    {"Comment", FIELD_OTHER, SHAPE_FREE, 14},
    {"Constraints", FIELD_OTHER, SHAPE_FREE, 19},
    {"Extra", FIELD_OTHER, SHAPE_FREE, 20},
    {"Flags", FIELD_OTHER, SHAPE_FREE, 13},
    {"StdErr", FIELD_OTHER, SHAPE_FREE, 20},
    {"StdIn", FIELD_OTHER, SHAPE_FREE, 20},
    {"StdOut", FIELD_OTHER, SHAPE_FREE, 20},
    {"SubmitLine", FIELD_OTHER, SHAPE_FREE, 20},
    {"SystemComment", FIELD_OTHER, SHAPE_FREE, 15},
    {"WorkDir", FIELD_OTHER, SHAPE_FREE, 20},
    {"CPUTime", FIELD_OTHER, SHAPE_DURATION, 10},
    {"Suspended", FIELD_OTHER, SHAPE_DURATION, 10},
    {"SystemCPU", FIELD_OTHER, SHAPE_DURATION, 10},
    {"UserCPU", FIELD_OTHER, SHAPE_DURATION, 10},
};

const FieldSpec *field_named(PrText name, bool may_be_cut)
{
    static const FieldSpec USAGE = {"TRESUsage", FIELD_OTHER, SHAPE_TRES, 14};
    const FieldSpec *longer = NULL;
    size_t longer_count = 0;
    for (size_t i = 0; i < PR_COUNT(FIELDS); i++) {
        PrText known = pr_text_of(FIELDS[i].name);
        if (pr_text_equal_any_case(known, name)) {
            return &FIELDS[i];
        }
        if (known.size > name.size &&
            pr_text_equal_any_case((PrText){known.data, name.size}, name)) {
            longer = &FIELDS[i];
            longer_count++;
        }
    }
    if (pr_text_starts(name, USAGE.name)) {
        return &USAGE;
    }
    return may_be_cut && longer_count == 1 ? longer : &OTHER_FIELD;
}

void record_clear(Record *record)
{
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        bool is_time = field >= FIELD_SUBMIT && field <= FIELD_END;
        record->text[field] = pr_text_of("");
        record->value[field] = pr_null(is_time ? PR_TIME : PR_REAL);
    }
}
