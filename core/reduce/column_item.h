/* A list item that names a column, perhaps after other text: "power_draw", "Power: power_draw". */
#ifndef REDUCE_COLUMN_ITEM_H
#define REDUCE_COLUMN_ITEM_H

#include "table/schema.h"

typedef struct ColumnItem {
    const char *prefix; /* NULL if there is no colon */
    const char *name;
} ColumnItem;

/* Either part may be quoted. A colon in the name of one of the schema's columns does not split. */
ColumnItem column_item_parse(const char *item, const Schema *schema);

#endif
