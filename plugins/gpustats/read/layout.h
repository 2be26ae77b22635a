/* Which cell of a row holds which field, as a header says. */
#ifndef GPUSTATS_READ_LAYOUT_H
#define GPUSTATS_READ_LAYOUT_H

#include "field_names.h"

enum { NO_CELL = -1, MOST_COLUMNS = 4096 };

/* A plain value. All zeros is the layout before any header, which no row fits. */
typedef struct Layout {
    Tool tool;
    size_t width;
    size_t reading_count;
    Field first_reading;
    int16_t cell[FIELD_COUNT];
    double scale[FIELD_COUNT]; /* to the field's unit; NaN if the header's unit is unknown */
} Layout;

/* False, leaving *layout alone, if the names hold no reading of a GPU. */
bool layout_from_names(const PrText *names, size_t count, Layout *layout);
/* The same for a line of a file whose cells are split at `separator`. */
bool layout_from_header(const PrCsvRow *row, char separator, Layout *layout);
void layout_add_fields(const Layout *layout, FieldSet *fields);
bool layout_equal(const Layout *a, const Layout *b);

static inline bool layout_has(const Layout *layout, Field field)
{
    return layout->width > 0 && field != NO_FIELD && layout->cell[field] != NO_CELL;
}

/* The row must fit the layout. Empty if the layout lacks the field. */
static inline PrText layout_cell(const Layout *layout, const PrCsvRow *row, Field field)
{
    return layout_has(layout, field) ? row->cells[layout->cell[field]] : pr_text_of("");
}

#endif
