/* "xref" and "yref", which annotations and shapes share. */
#ifndef PLOTLY_READ_REFERENCES_H
#define PLOTLY_READ_REFERENCES_H

#include "plotly/read/reading.h"

/* `dimension` is 0 for x and 1 for y. */
FigReference read_reference(Attrs attrs, size_t dimension);

static inline bool refers_to_data(FigReference reference)
{
    return reference.axis != NULL && !reference.in_domain;
}

#endif
