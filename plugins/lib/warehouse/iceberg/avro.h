/* Writing Avro files through libavro, which is loaded on first use: it brings the C++ library, and
 * few runs need it. */
#ifndef LIB_WAREHOUSE_ICEBERG_AVRO_H
#define LIB_WAREHOUSE_ICEBERG_AVRO_H

#include "lib/warehouse/context.h"

typedef struct AvroFile {
    const char *schema;          /* a record of ints, longs, strings and such records */
    const char *const *metadata; /* name, value, ..., NULL */
    const PrValue *values;       /* record after record, with the fields in the schema's order */
    size_t record_count;
} AvroFile;

bool avro_file_append(Context *context, const AvroFile *file, PrBuffer *bytes);

#endif
