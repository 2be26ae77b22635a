/* Reading a plugin's descriptor. */
#ifndef HOST_DESCRIPTOR_H
#define HOST_DESCRIPTOR_H

#include <perfreport/plugin.h>

/* Whether this host can use it under the name `name`. */
bool descriptor_validate(const PrPlugin *descriptor, const char *name, PrError *error);

/* The same, apart from its version and its functions. */
bool descriptor_validate_content(const PrPlugin *descriptor, const char *name, PrError *error);

/* Whether these could be a table's columns. */
bool columns_validate(const PrColumn *columns, size_t count, PrError *error);

/* Lower-case letters, and after the first also digits and _. */
bool descriptor_is_plain_name(const char *name);

/* NULL if `table`, which may be NULL, has no option of that name. */
const PrOption *descriptor_find_option(const PrOption *table, const char *name);

/* The tables in order, with `findings` among them; NULL past the last. */
const PrTableSpec *descriptor_table(const PrPlugin *descriptor, size_t index);
/* NULL if there is none of that name. */
const PrTableSpec *descriptor_find_table(const PrPlugin *descriptor, const char *name);

#endif
