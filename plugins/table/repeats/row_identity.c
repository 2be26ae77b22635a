#include "table/repeats/row_identity.h"

#include "table/read/hash.h"

static const char EVENT_WORDS[] = "job invoice transaction order ticket";

/* Under "job" alone, words are the names of jobs that recur. Numbers from 0 or 1 count off the
 * parts of one run. */
static bool is_event_id(const PrColumn *column, const CellCounts *counts)
{
    PrText name = pr_text_of(column->name);
    PrText word = pr_cut_last_word(&name);
    bool says_id = pr_word_is_among(word, "id jobid number no");
    if (says_id && name.size > 0) {
        word = pr_cut_last_word(&name);
    }
    return (pr_word_is_among(word, EVENT_WORDS) || pr_word_is_among(word, "jobid")) &&
           (says_id || name.size == 0) &&
           (column->type == PR_INT ? counts->min > 1 : column->type == PR_TEXT && says_id);
}

RowIdentity row_identity(const FirstPass *found, const Plan *plan)
{
    RowIdentity identity = {PR_NOT_FOUND, PR_NOT_FOUND};
    for (size_t i = plan->count; i-- > 0;) {
        if (plan->columns[i].role == PR_ROLE_TIME) {
            identity.time = i;
        } else if (is_event_id(&plan->columns[i], &found->columns[i].counts)) {
            identity.id = i;
        }
    }
    return identity;
}

static bool is_reading(const Plan *plan, size_t column)
{
    const Heading *heading = &plan->readings[column].rules.heading;
    PrType type = plan->columns[column].type;
    return (type == PR_REAL || type == PR_INT) && plan->columns[column].role != PR_ROLE_KEY &&
           !heading->is_code && !heading->is_member && !heading->is_step;
}

static void hash_readings(uint64_t *hashes, PrType type, const PrValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i].integer != 0 && !pr_is_null(type, values[i])) {
            hashes[i] = hash_mix(hashes[i], (uint64_t)values[i].integer);
        }
    }
}

void row_identity_hash(RowIdentity identity, const Plan *plan, const Slice *slice,
                       RowHashes *hashes)
{
    size_t size = slice->count * sizeof(uint64_t);
    memset(hashes->subject, 0, size);
    memset(hashes->content, 0, size);
    memset(hashes->readings, 0, size);
    bool has_readings = false;
    for (size_t i = 0; i < plan->count; i++) {
        hash_column(hashes->content, slice->columns[i], slice->count);
        if (i != identity.id && is_reading(plan, i)) {
            has_readings = true;
            hash_readings(hashes->readings, plan->columns[i].type, slice->columns[i], slice->count);
        } else if (i == identity.time || i == identity.id ||
                   (identity.id == PR_NOT_FOUND && plan->columns[i].type != PR_TIME)) {
            hash_column(hashes->subject, slice->columns[i], slice->count);
        }
    }
    if (!has_readings) {
        memcpy(hashes->readings, hashes->content, size);
    }
}
