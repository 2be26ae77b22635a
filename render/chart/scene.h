/* A chart as geometry: every shape and label in its place, and nothing painted yet. */
#ifndef RENDER_CHART_SCENE_H
#define RENDER_CHART_SCENE_H

#include "base/memory.h"
#include "render/paint/drawing.h"

/* From back to front. Labels lie over them all. */
typedef enum Layer {
    LAYER_SHADE,
    LAYER_GRID,
    LAYER_CROWD,
    LAYER_DATA,
    LAYER_FRONT,
    LAYER_COUNT
} Layer;

/* Each is painted by its namesake in canvas.h. */
typedef enum ShapeKind {
    SHAPE_BOXES,
    SHAPE_CELLS,
    SHAPE_COLUMNS,
    SHAPE_ROUNDED_BOX,
    SHAPE_LINE,
    SHAPE_POLYGON,
    SHAPE_DOTS,
    SHAPE_DRAWING /* see drawing.h */
} ShapeKind;

typedef struct Shape {
    ShapeKind kind;
    Layer layer;
    Color color;
    double size; /* a line's width; the radius of dots or of corners */
    bool dashed;
    const Rect *boxes; /* these or `spots`, as the kind needs */
    const Spot *spots;
    size_t count;
    Rect clip;
    const Drawing *drawing;
} Shape;

typedef struct Label {
    Rect box;
    const char *text;
    Font font;
    Color color;
} Label;

/* Start from all zeros. */
typedef struct Scene {
    PrArena arena;
    Rect clip; /* given to shapes as they are added; with no width, there is none */
    Shape *shapes;
    size_t shape_count;
    Label *labels;
    size_t label_count;
} Scene;

void scene_release(Scene *scene);

/* Copies the shape's boxes or spots. */
void scene_add(Scene *scene, Shape shape);
void scene_box(Scene *scene, Layer layer, Rect box, Color color);
void scene_segment(Scene *scene, Layer layer, Spot from, Spot to, Pen pen);
/* Copies the drawing and its path. Whatever else it points to must outlast the scene. */
void scene_draw(Scene *scene, Layer layer, Drawing drawing);

/* `at.y` is the middle of the line, and `align` says which part of it is at `at.x`. */
Label label_at(Spot at, Align align, Font font, Color color, const char *text);
/* Leaves out a label without text. The text must outlast the scene. */
void scene_label(Scene *scene, Label label);
/* Whether `box` is clear of the labels from number `first` on. */
bool scene_has_room(const Scene *scene, size_t first, Rect box);

void scene_paint(cairo_t *canvas, const Scene *scene);

#endif
