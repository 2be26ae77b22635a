#include "table/repeats/repeats.h"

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

static bool has_time(const Plan *plan)
{
    bool found = false;
    for (size_t i = 0; i < plan->count; i++) {
        found |= plan->columns[i].role == PR_ROLE_TIME;
    }
    return found;
}

static void warn_of_lookalikes(PrSource *source, const Input *inputs, size_t count)
{
    const Input *first = NULL;
    int64_t pairs = 0;
    for (const Input *input = inputs; input < inputs + count; input++) {
        if (input->lookalike != NULL && pairs++ == 0) {
            first = input;
        }
    }
    if (first != NULL) {
        pr_note(
            source, PR_WARNING, first->file->name, 0,
            "%s has some of the same rows, and all were counted (%s). If the files overlap, take "
            "those rows out of one; if not, set file_column",
            first->lookalike->short_name, pr_counted(pairs, "such pair"));
    }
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

static bool compare_lines(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                          PrError *error)
{
    bool is_dated = has_time(plan);
    for (size_t i = 0; i < count; i++) {
        is_dated |= inputs[i].has_clock;
    }
    return check_hashes(&found->line_hashes, found->rows, error) &&
           overlaps_find(found->settings->source, inputs, count, &found->line_hashes,
                         is_dated ? ROWS_DATED_LINES : ROWS_UNDATED, error);
}

static bool compare_values(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                           PrError *error)
{
    Survey survey = {plan, inputs, .spans = pr_allocate(count, sizeof(Span))};
    for (size_t i = 0; i < count; i++) {
        survey.spans[i] = (Span){INT64_MAX, INT64_MIN};
    }
    SliceTaker taker = {.context = &survey, .take = survey_slice};
    bool ok = slices_walk(found, plan, inputs, count, &taker, error) &&
              check_hashes(&survey.hashes, found->rows, error) &&
              exports_compare(found, plan, inputs, count, survey.spans, error) &&
              overlaps_find(found->settings->source, inputs, count, &survey.hashes,
                            has_time(plan) ? ROWS_DATED : ROWS_UNDATED, error);
    spool_release(&survey.hashes);
    free(survey.spans);
    return ok;
}

bool repeats_find(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                  PrError *error)
{
    const Spool *lines = &found->line_hashes;
    bool are_logs = lines->has_failed || lines->size == (size_t)found->rows * sizeof(uint64_t);
    if (!(are_logs ? compare_lines : compare_values)(found, plan, inputs, count, error)) {
        return false;
    }
    warn_of_lookalikes(found->settings->source, inputs, count);
    return true;
}
