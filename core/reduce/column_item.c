#include "reduce/column_item.h"

#include "base/intern.h"
#include "text/text.h"

static const char *clean(PrText text)
{
    return intern(text_unquote(pr_text_trim(text)));
}

ColumnItem column_item_parse(const char *item, const Schema *schema)
{
    ColumnItem parts = {.name = clean(pr_text_of(item))};
    const char *colon = strchr(item, ':');
    while (colon != NULL && schema_find(schema, parts.name) == PR_NOT_FOUND) {
        parts.prefix = clean((PrText){item, (size_t)(colon - item)});
        parts.name = clean(pr_text_of(colon + 1));
        colon = strchr(colon + 1, ':');
    }
    return parts;
}
