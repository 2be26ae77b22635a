/* What a run's own documents say about it. */
#ifndef LIB_WAREHOUSE_CURATE_METADATA_H
#define LIB_WAREHOUSE_CURATE_METADATA_H

#include "lib/warehouse/raw/manifest.h"

enum { METADATA_DOCUMENTS = 3 };

typedef struct Metadata {
    Context *context;
    Forest forest;
    const Node *documents[METADATA_DOCUMENTS]; /* in order of precedence; any may be NULL */
    const char *files[METADATA_DOCUMENTS];     /* where they were read */
    const char *paths[METADATA_DOCUMENTS];     /* within the run */
    const Node *workload;                      /* or NULL */
    /* Of the run's times that have no offset. Both are NULL, which means UTC, unless it names one.
     */
    const char *zone_name;
    const PrZone *zone;
    const char *zone_fault; /* why the zone that it names cannot be used, or NULL */
} Metadata;

/* Whether metadata_read may want this file of a run. */
bool metadata_is_document(const char *path);
/* Release `forest` either way. */
bool metadata_read(Context *context, const Manifest *manifest, Metadata *metadata);

/* NULL if it is not given. A list is joined with commas, and a mapping is given as JSON. */
const char *metadata_text(const Metadata *metadata, const char *name);
/* The same, from the workload alone. */
const char *metadata_workload_text(const Metadata *metadata, const char *name);
/* Null if it is not given. Fails unless it has the type; numbers must not be negative. */
bool metadata_value(const Metadata *metadata, const char *name, PrType type, PrValue *value);

/* Refuses "local", since the tables must come out the same on every machine. */
bool find_fixed_zone(const char *name, const PrZone **zone, PrError *error);
/* The value of `timezone` for pr_read_with, so that the report's own zone plays no part. */
const char *metadata_zone_option(const Metadata *metadata);
/* ISO 8601 or another spelling with one reading, or a number since 1970. */
bool parse_moment(PrText text, const PrZone *zone, PrTime *time);

#endif
