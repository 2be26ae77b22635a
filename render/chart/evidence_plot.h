/* A story's small chart as plain geometry, which the PDF paints and the HTML page writes as SVG. */
#ifndef RENDER_CHART_EVIDENCE_PLOT_H
#define RENDER_CHART_EVIDENCE_PLOT_H

#include "render/paint/canvas.h"

enum { EVIDENCE_MOST_LABELS = 6 };

typedef struct EvidenceLabel {
    const char *text;
    Rect box;
    Font font;
    bool is_stressed; /* it is the troubled value, and takes the story's colour */
} EvidenceLabel;

typedef struct EvidencePlot {
    Rect area;   /* of all but the labels */
    Spot *spots; /* a gap's y is NaN */
    size_t spot_count;
    /* The line is in the story's colour from spot `first_troubled` up to `end_troubled`. */
    size_t first_troubled;
    size_t end_troubled;
    Spot marked;       /* the troubled value that has a label; y is NaN if there is none */
    Rect trouble;      /* from the onset on; of no height if that is unknown */
    double baseline_y; /* NaN if there is none */
    double event_x;    /* of the event that the story speaks of; NaN if there is none */
    EvidenceLabel labels[EVIDENCE_MOST_LABELS];
    size_t label_count;
} EvidencePlot;

typedef struct EvidenceRange {
    double low;
    double high;
} EvidenceRange;

/* What the values are drawn against. */
EvidenceRange evidence_range(const Evidence *evidence);

/* Whether the story has enough values for a chart, which the next function requires. */
bool story_has_plot(const Story *story);
/* The plot and its labels fill `box`. The result lies in `arena`. */
const EvidencePlot *evidence_place(PrArena *arena, const Document *document, const Story *story,
                                   Rect box);
/* Paints all but the labels. */
void evidence_paint(cairo_t *canvas, const EvidencePlot *plot, const Theme *theme, Color color);

#endif
