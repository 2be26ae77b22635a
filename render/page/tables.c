/* Tables: a strip for each row, led in by the headings on every page. */
#include "base/buffer.h"
#include "base/intern.h"
#include "render/page/blocks.h"
#include "render/page/columns.h"
#include "table/value.h"
#include "text/text.h"

static const Font SMALL_FONT = {.size = 11};
static const double BAR_TINT = 0.45;

enum {
    ROW_PADDING = 4,
    ROW_MIN_HEIGHT = 20,
    HEADING_MOST_LINES = 3,
    CELL_MOST_LINES = 16,
    BAR_GAP = 7,
    BAR_HEIGHT = 8,
    KEPT_ROWS = 3, /* the fewest on either side of a page break */
    GAP_PART = 18
};

typedef struct TableSetter {
    Flow *flow;
    const TableView *view;
    const TablePart *part;
    double font_size;
    PrBuffer cell;
} TableSetter;

/* Figures end at the right of their column, unless a bar follows them. */
static bool heading_is_right(const TableSetter *setter, const PlacedColumn *placed)
{
    return view_is_figure(setter->view, placed->column) && placed->bar_scale == 0;
}

/* Headings stand on the rule under them, so they are set upwards from y = 0. */
static double set_heading(TableSetter *setter, Strip *strip, const PlacedColumn *placed)
{
    TextStyle style = {columns_heading_font(setter->font_size), setter->flow->theme->soft_text};
    size_t count = 0;
    const char **lines = font_wrap(style.font, view_heading(setter->view, placed->column),
                                   placed->width, HEADING_MOST_LINES, &count);
    bool right = heading_is_right(setter, placed);
    double height = count * line_pitch(style.font);
    Spot at = {placed->x + (right ? placed->width : 0), -height};
    for (size_t i = 0; i < count; i++) {
        strip_text(setter->flow, strip, at, right ? ALIGN_RIGHT : ALIGN_LEFT, style, lines[i]);
        at.y += line_pitch(style.font);
    }
    free(lines);
    return height;
}

static void set_headings(TableSetter *setter, Strip *strip)
{
    size_t first_item = strip->item_count;
    double height = 0;
    for (size_t i = 0; i < setter->part->column_count; i++) {
        height = fmax(height, set_heading(setter, strip, &setter->part->columns[i]));
    }
    strip->height += height;
    for (size_t i = first_item; i < strip->item_count; i++) {
        strip->items[i].box.y += strip->height;
    }
    strip->height += ROW_PADDING;
    strip_rule(setter->flow, strip, strip->height - 1, setter->flow->theme->faint_text);
    strip->break_cost = BREAK_NEVER;
}

static void set_continued(TableSetter *setter, Strip *strip)
{
    Flow *flow = setter->flow;
    if (setter->view->title != NULL) {
        const char *suffix = ", continued";
        double room = flow->width - font_width(SMALL_FONT, suffix) - 1;
        const char *title = font_fit(SMALL_FONT, setter->view->title, room, ELLIPSIS_END);
        strip_text(flow, strip, (Spot){0, 0}, ALIGN_LEFT,
                   (TextStyle){SMALL_FONT, flow->theme->faint_text},
                   intern_format("%s%s", title, suffix));
        strip->height = line_pitch(SMALL_FONT) + ROW_PADDING;
    }
    set_headings(setter, strip);
}

static void set_bar(TableSetter *setter, Strip *strip, const PlacedColumn *placed, size_t row,
                    double middle)
{
    const Theme *theme = setter->flow->theme;
    PrType type = PR_REAL;
    PrValue value = view_value(setter->view, placed->column, row, &type);
    double share = fabs(value_number(type, value)) / placed->bar_scale;
    double room = placed->width - placed->text_width - BAR_GAP;
    if (!(share > 0) || room < 1) {
        return;
    }
    Verdict verdict = view_verdict(setter->view, placed->column, row);
    Color color = verdict == VERDICT_NEUTRAL ? theme->accent : theme->verdict[verdict];
    Rect bar = {placed->x + placed->text_width + BAR_GAP, middle - BAR_HEIGHT / 2.0,
                clamp(share * room, 1, room), BAR_HEIGHT};
    strip_box(setter->flow, strip, bar, 0, color_mix(theme->background, color, BAR_TINT));
}

static void set_sparkline(TableSetter *setter, Strip *strip, const PlacedColumn *placed, size_t row,
                          double height)
{
    Flow *flow = setter->flow;
    double values[SPARKLINE_MAX_POINTS];
    size_t count = view_sparkline(setter->view, placed->column, row, values);
    if (count == 0) {
        return;
    }
    double *kept = arena_allocate(flow->arena, count, sizeof *kept);
    memcpy(kept, values, count * sizeof *kept);
    Item item = {.kind = ITEM_SPARKLINE,
                 .box = {placed->x, ROW_PADDING - 1, placed->width, height + 2},
                 .color = flow->theme->accent,
                 .values = kept,
                 .value_count = count};
    strip_add(flow, strip, item);
}

static TextStyle cell_style(const TableSetter *setter, size_t column, size_t row)
{
    const Theme *theme = setter->flow->theme;
    TextStyle style = {columns_cell_font(setter->font_size, setter->view, column, row),
                       theme->text};
    Verdict verdict = view_verdict(setter->view, column, row);
    PrType type = PR_REAL;
    PrValue value = view_value(setter->view, column, row, &type);
    if (verdict != VERDICT_NEUTRAL) {
        style.color = theme->verdict[verdict];
    } else if (pr_is_null(type, value)) {
        style.color = theme->faint_text;
    } else if (view_link(setter->view, column, row) != NULL) {
        style.color = theme->accent;
    }
    return style;
}

/* Sentences wrap; a path or a name loses its middle. Returns the cell's box. */
static Rect set_cell_text(TableSetter *setter, Strip *strip, const PlacedColumn *placed, size_t row)
{
    Flow *flow = setter->flow;
    buffer_clear(&setter->cell);
    view_append_cell(&setter->cell, setter->view, placed->column, row);
    const char *text = arena_copy(flow->arena, buffer_text(&setter->cell));
    TextStyle style = cell_style(setter, placed->column, row);
    Rect area = {placed->x, ROW_PADDING, placed->text_width, 0};
    if (strchr(text, ' ') != NULL && font_width(style.font, text) > area.width) {
        double bottom = strip_lines(flow, strip, area, style, text, CELL_MOST_LINES);
        area.height = bottom - area.y - line_pitch(style.font) + font_line_height(style.font);
        return area;
    }
    bool right = view_is_figure(setter->view, placed->column);
    Spot at = {right ? rect_right(area) : area.x, area.y};
    if (placed->tail > 0 && strpbrk(text, "0123456789") != NULL) {
        at.x -= placed->tail - font_width(style.font, columns_figure_tail(text));
    }
    return strip_text(flow, strip, at, right ? ALIGN_RIGHT : ALIGN_LEFT, style,
                      font_fit(style.font, text, area.width, ELLIPSIS_MIDDLE));
}

static void set_row(TableSetter *setter, Strip *strip, size_t row)
{
    double line = font_line_height((Font){.size = setter->font_size});
    double bottom = ROW_PADDING + line;
    size_t tint = strip->item_count;
    if (view_is_highlighted(setter->view, row)) {
        strip_box(setter->flow, strip,
                  (Rect){-ROW_PADDING, 0, setter->flow->width + 2 * ROW_PADDING, 1}, 0,
                  theme_highlight(setter->flow->theme));
    }
    for (size_t i = 0; i < setter->part->column_count; i++) {
        const PlacedColumn *placed = &setter->part->columns[i];
        if (setter->view->columns[placed->column].sparkline) {
            set_sparkline(setter, strip, placed, row, line);
            continue;
        }
        Rect box = set_cell_text(setter, strip, placed, row);
        bottom = fmax(bottom, rect_bottom(box));
        const char *url = view_link(setter->view, placed->column, row);
        if (url != NULL) {
            strip_add(setter->flow, strip,
                      (Item){.kind = ITEM_WEB_LINK, .box = box, .target = url});
        }
        if (placed->bar_scale > 0) {
            set_bar(setter, strip, placed, row, ROW_PADDING + line / 2);
        }
    }
    strip->height = round(bottom + ROW_PADDING);
    if (view_is_highlighted(setter->view, row)) {
        strip->items[tint].box.height = strip->height;
    }
    strip_rule(setter->flow, strip, strip->height - 1, setter->flow->theme->grid);
}

/* `rows` are the strips of the first `count` rows. */
static void anchor_rows(Flow *flow, const TableView *view, Strip **rows, size_t count)
{
    const PageOne *page = &flow->document->page_one;
    for (size_t i = 0; i < page->story_count; i++) {
        const Reference *place = &page->stories[i].reference;
        if (place->row < count && text_equal(place->block, view->id)) {
            strip_add(flow, rows[place->row],
                      (Item){ITEM_ANCHOR, .target = anchor_of_reference(place)});
        }
    }
}

static void set_part(TableSetter *setter, bool is_first)
{
    Flow *flow = setter->flow;
    if (is_first) {
        set_headings(setter, flow_add(flow, GAP_BLOCK));
    } else {
        set_continued(setter, flow_add(flow, GAP_PART));
    }
    Strip *lead_in = flow_new_strip(flow);
    set_continued(setter, lead_in);
    size_t rows = setter->view->shown_rows;
    size_t first_strip = flow->strip_count;
    for (size_t row = 0; row < rows && !flow_exceeds(flow, 0); row++) {
        Strip *strip = flow_add(flow, 0);
        set_row(setter, strip, row);
        strip->lead_in = lead_in;
        size_t after = rows - row - 1;
        if (after > 0) {
            bool kept = row + 1 < KEPT_ROWS || after < KEPT_ROWS;
            strip->break_cost = kept ? BREAK_IF_NEED_BE : BREAK_IN_TABLE;
        }
    }
    if (is_first) {
        anchor_rows(flow, setter->view, flow->strips + first_strip,
                    flow->strip_count - first_strip);
    }
}

static void set_footnote(Flow *flow, const char *text)
{
    flow->strips[flow->strip_count - 1]->break_cost = BREAK_NEVER;
    Strip *strip = flow_add(flow, 0);
    Rect area = {0, ROW_PADDING + 1, flow->width, 0};
    strip->height =
        strip_lines(flow, strip, area, (TextStyle){SMALL_FONT, flow->theme->soft_text}, text, 1);
}

void flow_table(Flow *flow, const TableView *view)
{
    double least = (double)view->shown_rows * ROW_MIN_HEIGHT;
    if (flow_exceeds(flow, least)) {
        flow->height += least; /* refused without measuring every cell */
        return;
    }
    TablePlan plan = columns_plan(flow->arena, view, flow->width);
    TableSetter setter = {.flow = flow, .view = view, .font_size = plan.font_size};
    for (size_t i = 0; i < plan.part_count && (i == 0 || view->shown_rows > 0); i++) {
        setter.part = &plan.parts[i];
        set_part(&setter, i == 0);
    }
    buffer_release(&setter.cell);
    const char *footnote = caption_table_foot(view);
    if (footnote != NULL) {
        set_footnote(flow, footnote);
    }
}
