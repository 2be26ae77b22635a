#include "plan/template.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "table/value.h"
#include "text/text.h"

bool template_expand(const char *template, TemplateFill fill, const void *context,
                     const char **result, PrError *error)
{
    PrBuffer text = {0};
    PrText rest = pr_text_of(template);
    bool ok = true;
    while (ok && rest.size > 0) {
        bool is_doubled = pr_text_starts(rest, "{{") || pr_text_starts(rest, "}}");
        if (!is_doubled && rest.data[0] == '{' && memchr(rest.data, '}', rest.size) != NULL) {
            PrText name = pr_text_after(pr_text_cut(&rest, '}'), 1);
            ok = fill(context, intern(text_unquote(pr_text_trim(name))), &text, error);
        } else {
            buffer_add_char(&text, rest.data[0]);
            rest = pr_text_after(rest, is_doubled ? 2 : 1);
        }
    }
    *result = template != NULL ? intern_path(buffer_text(&text)) : NULL;
    buffer_release(&text);
    return ok;
}

bool template_fill_row(const void *row, const char *name, PrBuffer *text, PrError *error)
{
    const TemplateRow *source = row;
    size_t index = 0;
    if (!schema_require(source->schema, name, &index, error)) {
        return false;
    }
    const PrColumn *column = &source->schema->columns[index];
    if (source->values != NULL && source->exact) {
        value_append_exact(text, column->type, source->values[index], source->zone);
    } else if (source->values != NULL) {
        value_append_figure(text, column, source->values[index], source->zone);
    }
    return true;
}
