/* What happened while a source was read, apart from its tables. */
#ifndef HOST_RECORD_H
#define HOST_RECORD_H

#include "document/document.h"
#include "host/facts.h"
#include <perfreport/source.h>

/* The health's arrays are the record's own. */
typedef struct SourceRecord {
    SourceHealth health;
    const char **paths; /* of health.files, as opened */
    PrDict *known_paths;
    Facts facts;
    int64_t rows_in_period;
    int64_t rows_without_time; /* that a period leaves out for that reason */
    const char *nothing_found; /* the plugin's message, if it said so */
    bool has_misbehaved;       /* the plugin crashed, hung or misused a call, rather than fail */
} SourceRecord;

void record_init(SourceRecord *record, const char *name, const char *plugin);
void record_release(SourceRecord *record);

/* A path counts once, however often it is added. */
void record_add_file(SourceRecord *record, const PrFile *file);
/* Copies the remark, hiding secrets. Its rows count as skipped even if the list is full. */
void record_add_remark(SourceRecord *record, Remark remark);
void record_add_provenance(SourceRecord *record, Provenance provenance);
/* Adds what the calls of a plugin in another process recorded. */
void record_merge(SourceRecord *record, const SourceRecord *other);
/* Counts rows of the source's first table. */
void record_count_rows(SourceRecord *record, const Schema *schema, const Batch *batch,
                       const PrPeriod *period);

/* For rows of the first table that the plugin left out. */
void record_add_rows(SourceRecord *record, const PrRowCount *count);

#endif
