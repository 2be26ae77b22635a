#include "table/repeats/repeats.h"

#include "lib/rows/series.h"
#include "table/read/hash.h"
#include "table/repeats/exports.h"
#include "table/repeats/overlap.h"
#include "table/tables/slices.h"

typedef struct Survey {
    const Plan *plan;
    const Input *inputs;
    Spool hashes; /* of each row */
    Span *spans;  /* per input */
} Survey;

static void widen(Span *span, const PrValue *times, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        PrTime time = times[i].integer;
        span->first = time < span->first && time != PR_NULL_INT ? time : span->first;
        span->last = time > span->last ? time : span->last;
    }
}

static bool survey_slice(void *context, const Slice *slice)
{
    Survey *survey = context;
    size_t known = slice->input->row_count;
    size_t left = slice->first < known ? known - slice->first : 0;
    size_t count = slice->count < left ? slice->count : left;
    uint64_t hashes[SLICE_ROWS];
    memset(hashes, 0, count * sizeof *hashes);
    for (size_t i = 0; i < survey->plan->count; i++) {
        hash_column(hashes, slice->columns[i], count);
        if (survey->plan->columns[i].role == PR_ROLE_TIME) {
            widen(&survey->spans[slice->input - survey->inputs], slice->columns[i], count);
        }
    }
    spool_append(&survey->hashes, hashes, count * sizeof *hashes);
    return true;
}

/* Equal rows are one event only if they say when it happened. Steps say so less surely. */
static size_t fewest_shared_rows(const Plan *plan)
{
    enum { FEWEST_STEPS = 3 };
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->columns[i].type == PR_TIME) {
            return 1;
        }
        fewest = plan->readings[i].rules.heading.is_step ? FEWEST_STEPS : fewest;
    }
    return fewest;
}

static bool rows_name_host(const Plan *plan)
{
    bool has_host = false;
    for (const PrColumn *column = plan->columns; column < plan->columns + plan->count; column++) {
        has_host |= column->type == PR_TEXT && column_ends_in(column, HOST_WORDS);
    }
    return has_host;
}

static bool check_hashes(const Spool *hashes, int64_t rows, PrError *error)
{
    if (hashes->has_failed) {
        return pr_fail(error, "there is no room for the temporary file that tells whether the "
                              "files overlap; set TMPDIR to a folder with 8 free bytes a row");
    }
    return hashes->size == (size_t)rows * sizeof(uint64_t) ||
           pr_fail(error, "a file became shorter while it was being read; run the report again");
}

bool repeats_find(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                  PrError *error)
{
    PrSource *source = found->settings->source;
    size_t fewest = fewest_shared_rows(plan);
    bool has_host = rows_name_host(plan);
    const Spool *lines = &found->line_hashes;
    if (lines->has_failed || lines->size == (size_t)found->rows * sizeof(uint64_t)) {
        return check_hashes(lines, found->rows, error) &&
               overlaps_find(source, inputs, count, lines, fewest, has_host, error);
    }
    Survey survey = {plan, inputs, .spans = pr_allocate(count, sizeof(Span))};
    for (size_t i = 0; i < count; i++) {
        survey.spans[i] = (Span){INT64_MAX, INT64_MIN};
    }
    SliceTaker taker = {.context = &survey, .take = survey_slice};
    bool ok = slices_walk(found, plan, inputs, count, &taker, error) &&
              check_hashes(&survey.hashes, found->rows, error) &&
              exports_compare(found, plan, inputs, count, survey.spans, error) &&
              overlaps_find(source, inputs, count, &survey.hashes, fewest, has_host, error);
    spool_release(&survey.hashes);
    free(survey.spans);
    return ok;
}
