#include "render/chart/shapes.h"

Spot sheet_spot(Sheet sheet, double x, double y)
{
    return sheet.horizontal ? (Spot){y, x} : (Spot){x, y};
}

Rect sheet_rect(Sheet sheet, Range x, Range y)
{
    Range across = sheet.horizontal ? y : x;
    Range down = sheet.horizontal ? x : y;
    return (Rect){across.low, down.low, range_size(across), range_size(down)};
}

static Range around(double middle, double size)
{
    return (Range){middle - size / 2, middle + size / 2};
}

static void add_boxes(Sheet sheet, const Rect *boxes, size_t count, Color color)
{
    scene_add(sheet.scene,
              (Shape){SHAPE_BOXES, sheet.layer, color, .boxes = boxes, .count = count});
}

void shapes_add_fill(Sheet sheet, const Spot *upper, const Spot *lower, size_t count, Color color)
{
    Spot *spots = mem_allocate(3 * count, sizeof *spots);
    size_t filled = 0;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && !isnan(upper[end].y)) {
            spots[filled++] = sheet_spot(sheet, upper[end].x, upper[end].y);
            end++;
        }
        for (size_t i = end; i-- > first;) {
            bool level = i > first && i + 1 < end && lower[i - 1].y == lower[i].y &&
                         lower[i + 1].y == lower[i].y;
            if (!level) {
                spots[filled++] = sheet_spot(sheet, lower[i].x, lower[i].y);
            }
        }
        if (end > first) {
            spots[filled++] = (Spot){0, NAN};
        }
    }
    scene_add(sheet.scene,
              (Shape){SHAPE_POLYGON, sheet.layer, color, .spots = spots, .count = filled});
    free(spots);
}

void shapes_add_error_bars(Sheet sheet, const ErrorBar *bars, size_t count, Pen pen, double cap)
{
    Rect *boxes = mem_allocate(3 * count, sizeof *boxes);
    size_t box_count = 0;
    for (const ErrorBar *bar = bars; bar < bars + count; bar++) {
        boxes[box_count++] = sheet_rect(sheet, around(bar->x, pen.width), bar->y);
        if (cap > 0) {
            Range across = around(bar->x, cap);
            boxes[box_count++] = sheet_rect(sheet, across, around(bar->y.low, pen.width));
            boxes[box_count++] = sheet_rect(sheet, across, around(bar->y.high, pen.width));
        }
    }
    add_boxes(sheet, boxes, box_count, pen.color);
    free(boxes);
}

/* An opaque fill lies on a solid box. Through any other, only the box's sides may show. */
static void add_frame(Sheet sheet, BoxPlaces box, BoxLook look)
{
    double width = look.outline.width;
    Range stem = around(box.x, width);
    Range cap = around(box.x, box.cap);
    Range across = around(box.x, box.thickness);
    Range along = box.quartiles;
    Rect low_cap = sheet_rect(sheet, cap, around(box.whiskers.low, width));
    Rect high_cap = sheet_rect(sheet, cap, around(box.whiskers.high, width));
    const Rect solid[] = {sheet_rect(sheet, stem, box.whiskers), low_cap, high_cap,
                          sheet_rect(sheet, across, along)};
    const Rect hollow[] = {
        sheet_rect(sheet, stem, range_between(box.whiskers.low, along.low)),
        sheet_rect(sheet, stem, range_between(along.high, box.whiskers.high)),
        low_cap,
        high_cap,
        sheet_rect(sheet, across, (Range){along.low, along.low + width}),
        sheet_rect(sheet, across, (Range){along.high - width, along.high}),
        sheet_rect(sheet, (Range){across.low, across.low + width}, along),
        sheet_rect(sheet, (Range){across.high - width, across.high}, along),
    };
    bool is_opaque = look.fill.alpha == UINT8_MAX;
    add_boxes(sheet, is_opaque ? solid : hollow, is_opaque ? PR_COUNT(solid) : PR_COUNT(hollow),
              look.outline.color);
}

void shapes_add_box(Sheet sheet, BoxPlaces box, BoxLook look)
{
    Range across = around(box.x, box.thickness);
    Rect inside = rect_grown(sheet_rect(sheet, across, box.quartiles), -look.outline.width);
    add_frame(sheet, box, look);
    if (inside.width > 0 && inside.height > 0) {
        add_boxes(sheet, &inside, 1, look.fill);
    }
    Rect median = sheet_rect(sheet, across, around(box.median, look.median_width));
    add_boxes(sheet, &median, 1, look.outline.color);
}

void shapes_add_violin(Sheet sheet, const ViolinSlice *slices, size_t count, Pen outline,
                       Color fill)
{
    if (count == 0) {
        return;
    }
    Spot *spots = mem_allocate(2 * count + 1, sizeof *spots);
    for (size_t i = 0; i < count; i++) {
        spots[i] = sheet_spot(sheet, slices[i].x.low, slices[i].y);
        spots[2 * count - 1 - i] = sheet_spot(sheet, slices[i].x.high, slices[i].y);
    }
    spots[2 * count] = spots[0];
    scene_add(sheet.scene,
              (Shape){SHAPE_POLYGON, sheet.layer, fill, .spots = spots, .count = 2 * count});
    scene_add(sheet.scene, (Shape){SHAPE_LINE, sheet.layer, outline.color, outline.width,
                                   .spots = spots, .count = 2 * count + 1});
    free(spots);
}

void cells_add(Cells *cells, Range across, Range down)
{
    const double touching = 0.6;
    Rect *last = cells->count > 0 ? &cells->boxes[cells->count - 1] : NULL;
    if (last != NULL && last->y == down.low && across.low - rect_right(*last) < touching) {
        last->width = fmax(last->width, across.high - last->x);
        return;
    }
    cells->boxes = mem_append(cells->boxes, cells->count, sizeof *cells->boxes);
    cells->boxes[cells->count++] =
        (Rect){across.low, down.low, range_size(across), range_size(down)};
}

void shapes_add_cells(Sheet sheet, Cells *cells, Color color)
{
    scene_add(sheet.scene, (Shape){SHAPE_CELLS, sheet.layer, color, .boxes = cells->boxes,
                                   .count = cells->count});
    free(cells->boxes);
}
