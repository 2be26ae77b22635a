/* Text with fields, such as "%{y:.1f} at %{x|%H:%M}". */
#ifndef PLOTLY_READ_TEMPLATES_H
#define PLOTLY_READ_TEMPLATES_H

#include "plotly/read/reading.h"

typedef struct TemplateField {
    const char *name; /* NULL ends the list */
    Item value;
    const FigAxis *axis; /* words the value where the template has no format; may be NULL */
    const char *format;  /* or this does; may be NULL */
} TemplateField;

/* A name that is not among `fields` is an attribute of the trace, at point number `index`. */
const char *fill_template(Attrs trace, const char *text, size_t index, const TemplateField *fields);
/* Fills in only %{meta...}, as titles and names do. */
const char *fill_meta(Attrs attrs, const char *text);

#endif
