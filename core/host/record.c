#include "host/record.h"

#include "base/dict.h"
#include "base/intern.h"
#include "text/log.h"

/* Skipped rows have a share of their own, so that a flood of them cannot hide a warning. */
enum { MOST_SKIP_REMARKS = 20, MOST_OTHER_REMARKS = 20 };

void record_init(SourceRecord *record, const char *name, const char *plugin)
{
    *record = (SourceRecord){
        .health = {.name = name, .plugin = plugin, .first = PR_NULL_INT, .last = PR_NULL_INT},
        .known_paths = dict_create(),
    };
}

void record_release(SourceRecord *record)
{
    free(record->health.files);
    free(record->health.remarks);
    free(record->health.provenance);
    free(record->paths);
    arena_release(&record->facts.arena);
    dict_destroy(record->known_paths);
    *record = (SourceRecord){0};
}

void record_add_file(SourceRecord *record, const PrFile *file)
{
    SourceHealth *health = &record->health;
    size_t number = dict_add(record->known_paths, pr_text_of(file->path));
    if (number < health->file_count) {
        return;
    }
    health->files = mem_append(health->files, number, sizeof *health->files);
    record->paths = mem_append(record->paths, number, sizeof *record->paths);
    health->files[number] = log_redact(file->name);
    record->paths[number] = dict_key(record->known_paths, number).data;
    health->file_count++;
    health->bytes += file->size > 0 ? file->size : 0;
}

static bool has_room_for(const SourceHealth *health, const Remark *remark)
{
    size_t alike = 0;
    for (size_t i = 0; i < health->remark_count; i++) {
        const Remark *kept = &health->remarks[i];
        alike += (kept->rows > 0) == (remark->rows > 0) && kept->severity >= remark->severity;
    }
    return alike < (remark->rows > 0 ? MOST_SKIP_REMARKS : MOST_OTHER_REMARKS);
}

void record_add_remark(SourceRecord *record, Remark remark)
{
    SourceHealth *health = &record->health;
    health->skipped_rows += remark.rows;
    if (!has_room_for(health, &remark)) {
        health->remarks_left_out++;
        return;
    }
    remark.file = log_redact(remark.file);
    remark.message = log_redact(remark.message);
    health->remarks = mem_append(health->remarks, health->remark_count, sizeof remark);
    health->remarks[health->remark_count++] = remark;
}

void record_add_provenance(SourceRecord *record, Provenance provenance)
{
    SourceHealth *health = &record->health;
    health->provenance =
        mem_append(health->provenance, health->provenance_count, sizeof provenance);
    health->provenance[health->provenance_count++] =
        (Provenance){intern(pr_text_of(provenance.table)), intern(pr_text_of(provenance.key)),
                     log_redact(provenance.value != NULL ? provenance.value : "")};
}

void record_merge(SourceRecord *record, const SourceRecord *other)
{
    SourceHealth *health = &record->health;
    const SourceHealth *more = &other->health;
    int64_t skipped_rows = health->skipped_rows + more->skipped_rows;
    for (size_t i = 0; i < more->file_count; i++) {
        record_add_file(record, &(PrFile){other->paths[i], .name = more->files[i]});
    }
    for (size_t i = 0; i < more->remark_count; i++) {
        record_add_remark(record, more->remarks[i]);
    }
    for (size_t i = 0; i < more->provenance_count; i++) {
        record_add_provenance(record, more->provenance[i]);
    }
    facts_merge(&record->facts, &other->facts);
    health->bytes += more->bytes;
    health->skipped_rows = skipped_rows;
    health->remarks_left_out += more->remarks_left_out;
    if (other->nothing_found != NULL) {
        record->nothing_found = log_redact(other->nothing_found);
    }
    record->has_misbehaved = record->has_misbehaved || other->has_misbehaved;
}

void record_add_rows(SourceRecord *record, const PrRowCount *count)
{
    SourceHealth *health = &record->health;
    health->rows += count->rows;
    record->rows_in_period += count->in_period;
    if (count->first != PR_NULL_INT) {
        bool is_earliest = health->first == PR_NULL_INT || count->first < health->first;
        health->first = is_earliest ? count->first : health->first;
        health->last = count->last > health->last ? count->last : health->last;
    }
}

void record_count_rows(SourceRecord *record, const Schema *schema, const Batch *batch,
                       const PrPeriod *period)
{
    SourceHealth *health = &record->health;
    health->rows += (int64_t)batch->rows;
    record->rows_in_period += (int64_t)batch->rows;
    size_t column = schema_time_column(schema);
    if (column == PR_NOT_FOUND) {
        return;
    }
    PrTime first = health->first != PR_NULL_INT ? health->first : INT64_MAX;
    PrTime last = health->last;
    int64_t outside = 0;
    int64_t timeless = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        PrTime time = batch->columns[column][row].integer;
        if (time != PR_NULL_INT) {
            first = time < first ? time : first;
            last = time > last ? time : last;
            outside += time < period->start || time >= period->end;
        } else {
            timeless += period->is_set;
        }
    }
    health->first = last != PR_NULL_INT ? first : PR_NULL_INT;
    health->last = last;
    if (schema->columns[column].role == PR_ROLE_TIME) {
        record->rows_in_period -= outside + timeless;
        record->rows_without_time += timeless;
    }
}
