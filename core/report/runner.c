#include "report/runner.h"

#include "plan/history_table.h"
#include "plan/reading.h"
#include "report/job.h"

static const SectionType *const TYPES[] = {
    &SOURCE_BLOCK.section, &TABLE_BLOCK.section,  &CHART_BLOCK.section,  &TILE_BLOCK.section,
    &CHECK_BLOCK.section,  &MUTE_BLOCK.section,   &NOTIFY_BLOCK.section, &SECTION_BLOCK.section,
    &TEXT_BLOCK.section,   &FIGURE_BLOCK.section, &EVENTS_BLOCK.section, NULL,
};

static bool rehearse(const Plan *plan, size_t *unchecked, PrError *error)
{
    Job job;
    bool ok = job_start(&job, plan, error);
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        reading_pretend(&job.wiring, plan->sources[i]);
    }
    reading_pretend(&job.wiring, &HISTORY_SOURCE);
    if (ok && job_own_failure(&job) != NULL) {
        ok = error_set(error, "%s", job_own_failure(&job));
    }
    for (size_t i = 0; ok && i < job.part_count; i++) {
        const Part *part = &job.parts[i];
        *unchecked += part->end != NULL && node_state(part->end) != NODE_DONE &&
                      part->definition->scope == NULL;
    }
    job_release(&job);
    return ok;
}

const Runner REPORT_RUNNER = {TYPES, rehearse};
