#include "render/chart/scene.h"

void scene_release(Scene *scene)
{
    free(scene->shapes);
    free(scene->labels);
    arena_release(&scene->arena);
}

static void *copy_items(Scene *scene, const void *items, size_t count, size_t size)
{
    if (items == NULL) {
        return NULL;
    }
    return memcpy(arena_allocate(&scene->arena, count, size), items, count * size);
}

void scene_add(Scene *scene, Shape shape)
{
    if (shape.count == 0) {
        return;
    }
    shape.boxes = copy_items(scene, shape.boxes, shape.count, sizeof *shape.boxes);
    shape.spots = copy_items(scene, shape.spots, shape.count, sizeof *shape.spots);
    shape.clip = scene->clip;
    scene->shapes = mem_append(scene->shapes, scene->shape_count, sizeof shape);
    scene->shapes[scene->shape_count++] = shape;
}

void scene_box(Scene *scene, Layer layer, Rect box, Color color)
{
    scene_add(scene, (Shape){SHAPE_BOXES, layer, color, .boxes = &box, .count = 1});
}

void scene_segment(Scene *scene, Layer layer, Spot from, Spot to, Pen pen)
{
    const Spot ends[] = {from, to};
    scene_add(scene, (Shape){SHAPE_LINE, layer, pen.color, pen.width, pen.dashed, .spots = ends,
                             .count = PR_COUNT(ends)});
}

void scene_draw(Scene *scene, Layer layer, Drawing drawing)
{
    if (drawing.kind == DRAWING_OUTLINE) {
        Path *path = &drawing.outline.path;
        path->steps = copy_items(scene, path->steps, path->count, sizeof *path->steps);
    }
    scene_add(scene, (Shape){SHAPE_DRAWING, layer, .count = 1,
                             .drawing = copy_items(scene, &drawing, 1, sizeof drawing)});
}

Label label_at(Spot at, Align align, Font font, Color color, const char *text)
{
    double width = font_width(font, text);
    double height = font_line_height(font);
    return (Label){{at.x - width * align / 2, at.y - height / 2, width, height}, text, font, color};
}

void scene_label(Scene *scene, Label label)
{
    if (label.text != NULL && label.text[0] != '\0') {
        scene->labels = mem_append(scene->labels, scene->label_count, sizeof label);
        scene->labels[scene->label_count++] = label;
    }
}

bool scene_has_room(const Scene *scene, size_t first, Rect box)
{
    for (size_t i = scene->label_count; i-- > first;) {
        if (rect_overlaps(scene->labels[i].box, box)) {
            return false;
        }
    }
    return true;
}

static void paint_shape(cairo_t *canvas, const Shape *shape)
{
    switch (shape->kind) {
    case SHAPE_BOXES:
        canvas_boxes(canvas, shape->boxes, shape->count, shape->color);
        break;
    case SHAPE_CELLS:
        canvas_cells(canvas, shape->boxes, shape->count, shape->color);
        break;
    case SHAPE_COLUMNS:
        canvas_columns(canvas, shape->boxes, shape->count, shape->color);
        break;
    case SHAPE_ROUNDED_BOX:
        canvas_rounded_box(canvas, shape->boxes[0], shape->size, shape->color);
        break;
    case SHAPE_LINE:
        canvas_line(canvas, shape->spots, shape->count,
                    (Pen){shape->color, shape->size, shape->dashed});
        break;
    case SHAPE_POLYGON:
        canvas_polygon(canvas, shape->spots, shape->count, shape->color);
        break;
    case SHAPE_DOTS:
        canvas_dots(canvas, shape->spots, shape->count, shape->size, shape->color);
        break;
    case SHAPE_DRAWING:
        drawing_paint(canvas, shape->drawing);
        break;
    }
}

static void paint_clipped(cairo_t *canvas, const Shape *shape)
{
    cairo_save(canvas);
    if (shape->clip.width > 0) {
        Rect clip = shape->clip;
        cairo_rectangle(canvas, clip.x, clip.y, clip.width, clip.height);
        cairo_clip(canvas);
    }
    paint_shape(canvas, shape);
    cairo_restore(canvas);
}

void scene_paint(cairo_t *canvas, const Scene *scene)
{
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; i < scene->shape_count; i++) {
            if (scene->shapes[i].layer == layer) {
                paint_clipped(canvas, &scene->shapes[i]);
            }
        }
    }
    for (size_t i = 0; i < scene->label_count; i++) {
        const Label *label = &scene->labels[i];
        canvas_text(canvas, (Spot){label->box.x, label->box.y}, ALIGN_LEFT, label->font,
                    label->color, label->text);
    }
}
