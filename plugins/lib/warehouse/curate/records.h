/* The rows of a CSV file, a JSON Lines file or a log, as named texts. */
#ifndef LIB_WAREHOUSE_CURATE_RECORDS_H
#define LIB_WAREHOUSE_CURATE_RECORDS_H

#include "lib/warehouse/context.h"

enum { MAX_FIELDS = 256 };

typedef struct Field {
    const char *name; /* lower case; lasts as long as the context */
    PrText text;      /* never empty; borrowed for the call */
} Field;

typedef struct Record {
    const Field *fields; /* those that have a value */
    size_t count;
    int64_t line;
    bool has_decimal_commas; /* perhaps, as the cells lie between semicolons */
} Record;

typedef struct RecordFile {
    const char *path;
    bool is_json;
    const PrPattern *pattern; /* for a log: its named groups are the fields. Else NULL */
    const char *required;     /* "a, b": the columns that a CSV header must have */
    void *reader;
    /* Sets *fault to have the record skipped and counted. Returns false to stop. */
    bool (*take)(void *reader, const Record *record, const char **fault);
} RecordFile;

/* Fails if rows were skipped and none was taken. */
bool records_read(Context *context, const RecordFile *file);
/* In lower case, with underscores for blanks. Interned. */
const char *column_name(PrText text);
/* A finite number in the way that the record writes them. */
bool record_number(const Record *record, PrText text, double *number);
/* Empty if it has no value. */
PrText record_text(const Record *record, const char *name);

#endif
