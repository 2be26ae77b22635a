/* From the text of a file to resolved figures. Nothing that a figure names is ever fetched. */
#ifndef PLOTLY_READ_H
#define PLOTLY_READ_H

#include "plotly/figure.h"

/* Start from all zeros. */
typedef struct FigList {
    Fig **figures;
    size_t count;
} FigList;

/* Adds the figure in a JSON text, or every figure of a page from write_html. `file` names it in
 * messages. Release the list also after a failure. */
bool fig_read(PrText text, const char *file, FigList *list, PrError *error);
/* "-" is standard input. */
bool fig_read_file(const char *path, FigList *list, PrError *error);
void fig_list_release(FigList *list);

#endif
