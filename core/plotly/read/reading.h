/* The state of resolving one figure, and the steps that the files of this folder take with it.
 * A fault is recorded and reading goes on, harmlessly; the first fault is the one reported. */
#ifndef PLOTLY_READ_READING_H
#define PLOTLY_READ_READING_H

#include "base/memory.h"
#include "plotly/figure.h"
#include "plotly/limits.h"
#include "plotly/read/attrs.h"

typedef struct TraceType TraceType;

/* A trace while it is read. */
typedef struct Draft {
    Reading *reading;
    FigTrace *trace;
    const TraceType *type;
    Attrs attrs;
    Color color; /* its turn of the colorway */
} Draft;

typedef struct AxisDraft {
    Attrs attrs;
    const char *id; /* "x2"; NULL for an axis of a polar plot */
    bool lacks_grid;
    bool has_outer_ticks;
} AxisDraft;

typedef struct ScaleDraft {
    Attrs attrs;
    const char *name; /* of a shared colour axis, or NULL */
    char letter;      /* its attributes are cmin and so on, or zmin */
    double low;       /* of the data */
    double high;
} ScaleDraft;

struct Reading {
    Fig *figure;
    PrArena *arena;
    PrError *error;
    bool failed;
    size_t spent;
    PrDict *array_numbers; /* each array is decoded once */
    Array *arrays;

    Attrs layout;
    bool is_plotly_5; /* a few defaults changed with plotly.js 3 */
    FigFont font;
    FigSeparators separators;
    FigColors colorway;
    Draft *drafts; /* by trace */
    Draft *keys;   /* what a legend may list: the traces, then stand-ins for shapes */
    size_t key_count;
    AxisDraft *axes;    /* by axis */
    ScaleDraft *scales; /* by colour scale */
    /* By axis, or NULL: the order of its categories, which an earlier reading found. */
    const FigCategories *category_orders;
};

void reading_fail(Reading *reading, const char *format, ...) PR_PRINTF(2, 3);
void reading_note(Reading *reading, const char *note);
/* Fails if there are more than `most` of `things`. */
bool reading_allows(Reading *reading, size_t count, size_t most, const char *things);
/* Counts values that are decoded or computed towards FIG_MAX_VALUES. False once past it. */
bool reading_spend(Reading *reading, size_t count);
/* Zeroed, in the figure's arena, and never NULL. */
void *reading_allocate(Reading *reading, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* Releases the buffer. */
const char *reading_keep(Reading *reading, PrBuffer *text);

/* Fails on whatever would be drawn wrongly or not at all. */
void refuse_unsupported(Reading *reading, const PrJson *data);
/* Size, margins, colours and the title. */
void read_layout(Reading *reading);
void read_traces(Reading *reading, const PrJson *data);
void read_legends(Reading *reading);
void read_annotations(Reading *reading);
void read_shapes(Reading *reading);
/* Creates the axes that annotations and shapes refer to. */
void declare_references(Reading *reading);

#endif
