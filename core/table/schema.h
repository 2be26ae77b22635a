/* The columns of a table. */
#ifndef TABLE_SCHEMA_H
#define TABLE_SCHEMA_H

#include <perfreport/basics.h>

enum { SCHEMA_MAX_COLUMNS = 4096 };

/* Start from all zeros. Names, labels and units are interned. */
typedef struct Schema {
    PrColumn *columns;
    size_t count;
} Schema;

/* Copies the column, and returns its index. */
size_t schema_add(Schema *schema, const PrColumn *column);
/* Adds every column of `from`. */
void schema_add_all(Schema *schema, const Schema *from);
void schema_release(Schema *schema);

/* The column's index, or PR_NOT_FOUND. */
size_t schema_find(const Schema *schema, const char *name);
/* Fails with "unknown column 'x'; did you mean 'y'?". */
bool schema_require(const Schema *schema, const char *name, size_t *index, PrError *error);
/* The PR_ROLE_TIME column, else the first PR_TIME one, else PR_NOT_FOUND. */
size_t schema_time_column(const Schema *schema);

/* The label, or the name if there is none. */
const char *column_label(const PrColumn *column);
const char *type_name(PrType type);

#endif
