/* The labels of a category axis. They are never turned: they wrap, shrink a little, lose their
 * middle, or are thinned out. */
#ifndef RENDER_CHART_CATEGORIES_H
#define RENDER_CHART_CATEGORIES_H

#include "document/chart.h"
#include "render/chart/scale.h"
#include "render/chart/scene.h"

typedef struct CategoryFit {
    size_t lines;  /* that the labels need below the plot */
    size_t stride; /* every so many are labelled */
    bool crowded;  /* names would be cut or left out, and would read better down the side */
} CategoryFit;

CategoryFit categories_fit_across(const Axis *axis, double length);
double categories_width_beside(const Axis *axis, const Scale *scale);

void categories_label_across(Scene *scene, const Theme *theme, const Axis *axis, const Scale *scale,
                             Rect room);
void categories_label_beside(Scene *scene, const Theme *theme, const Axis *axis, const Scale *scale,
                             Rect room);

#endif
