/* Text with {placeholders}. "{{" and "}}" stand for braces. */
#ifndef PLAN_TEMPLATE_H
#define PLAN_TEMPLATE_H

#include "table/table.h"

/* Appends what `name` stands for, or fails. */
typedef bool (*TemplateFill)(const void *context, const char *name, PrBuffer *text, PrError *error);

/* Sets *result, which lasts as long as the process. NULL gives NULL. */
bool template_expand(const char *template, TemplateFill fill, const void *context,
                     const char **result, PrError *error);

/* One row, whose columns are the placeholders. */
typedef struct TemplateRow {
    const Schema *schema;
    const PrValue *values; /* NULL only checks the names */
    const PrZone *zone;
    bool exact; /* for a URL: no rounding and no units */
} TemplateRow;

/* The TemplateFill for a TemplateRow. */
bool template_fill_row(const void *row, const char *name, PrBuffer *text, PrError *error);

#endif
