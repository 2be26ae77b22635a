#include "render/page/columns.h"

#include "base/buffer.h"
#include "base/intern.h"

/* Lengths here are in ems, so that one measuring serves every size of type. */
static const double FONT_SIZES[] = {12, 11, 10};
static const double GAP = 1.3;
static const double SPARKLINE_WIDTH = 6;
static const double BAR_WIDTH = 3.5;
static const double BAR_MOST_GROWTH = 12;
static const double HEADING_MOST_WIDTH = 9;
static const double TEXT_NARROWEST = 9;
static const double TEXT_COMFORTABLE = 15;
static const double SLACK = 0.02; /* so that rounding never shortens what was measured to fit */

enum { SEARCH_STEPS = 30 };

typedef struct Need {
    double cells;   /* the widest cell */
    double tail;    /* as in PlacedColumn */
    double heading; /* on one line */
    double word;    /* the heading's widest word */
    double bar_scale;
    bool is_text; /* may be narrower than its cells */
} Need;

Font columns_heading_font(double size)
{
    return (Font){.size = size - 0.5, .face = FACE_BOLD};
}

Font columns_cell_font(double size, const TableView *view, size_t column, size_t row)
{
    bool judged = view_verdict(view, column, row) != VERDICT_NEUTRAL;
    PrType type = view->table->schema.columns[view->columns[column].column].type;
    return (Font){size, judged ? FACE_BOLD : FACE_REGULAR, .tabular = type != PR_TEXT};
}

static double widest_word(Font font, const char *text)
{
    double widest = 0;
    PrText rest = pr_text_of(text);
    while (rest.size > 0) {
        char *word = mem_copy(pr_text_cut(&rest, ' '));
        widest = fmax(widest, font_width(font, word));
        free(word);
    }
    return widest;
}

const char *columns_figure_tail(const char *figure)
{
    const char *digits = figure + strcspn(figure, "0123456789");
    return digits + strspn(digits, "0123456789,");
}

typedef struct CellWidths {
    double whole;
    double tail; /* 0 unless the figures line up on their decimal points */
} CellWidths;

/* Figures line up on the point only if they share a unit: 900 MiB is not under 1.2 GiB. */
static CellWidths measure_cells(const TableView *view, size_t column, double size)
{
    CellWidths widest = {0};
    double head = 0;
    bool lines_up = view_is_figure(view, column);
    bool has_fraction = false;
    const char *shared_unit = NULL;
    PrBuffer cell = {0};
    for (size_t row = 0; row < view->shown_rows; row++) {
        buffer_clear(&cell);
        view_append_cell(&cell, view, column, row);
        const char *text = buffer_text(&cell).data;
        Font font = columns_cell_font(size, view, column, row);
        double width = font_width(font, text);
        widest.whole = fmax(widest.whole, width);
        if (lines_up && strpbrk(text, "0123456789") != NULL) {
            const char *tail = columns_figure_tail(text);
            const char *unit = tail + strspn(tail, ".0123456789");
            shared_unit = shared_unit != NULL ? shared_unit : intern_string(unit);
            lines_up = strcmp(unit, shared_unit) == 0;
            has_fraction = has_fraction || unit > tail;
            widest.tail = fmax(widest.tail, font_width(font, tail));
            head = fmax(head, width - font_width(font, tail));
        }
    }
    buffer_release(&cell);
    return lines_up && has_fraction
               ? (CellWidths){fmax(widest.whole, head + widest.tail), widest.tail}
               : (CellWidths){widest.whole, 0};
}

static Need measure(const TableView *view, size_t column)
{
    double size = FONT_SIZES[0];
    const ViewColumn *shown = &view->columns[column];
    Font font = columns_heading_font(size);
    const char *heading = view_heading(view, column);
    PrType type = view->table->schema.columns[shown->column].type;
    CellWidths cells = shown->sparkline ? (CellWidths){0} : measure_cells(view, column, size);
    return (Need){
        .cells = shown->sparkline ? SPARKLINE_WIDTH : cells.whole / size + SLACK,
        .tail = cells.tail / size,
        .heading = font_width(font, heading) / size + SLACK,
        .word = fmin(widest_word(font, heading) / size + SLACK, HEADING_MOST_WIDTH),
        .bar_scale = shown->bar ? view_bar_scale(view, column) : 0,
        .is_text = type == PR_TEXT && !shown->sparkline,
    };
}

/* A column's width, when text and headings that are wider than `limit` wrap or are shortened. */
static double width_within(const Need *need, double limit)
{
    double cells = need->is_text ? fmin(need->cells, limit) : need->cells;
    cells += need->bar_scale > 0 ? BAR_WIDTH : 0;
    double heading = fmax(need->word, fmin(need->heading / 2, HEADING_MOST_WIDTH));
    return fmax(cells, isinf(limit) ? need->heading : heading);
}

static double total_within(const Need *needs, const TablePart *part, double limit)
{
    double total = -GAP;
    for (size_t i = 0; i < part->column_count; i++) {
        total += width_within(&needs[part->columns[i].column], limit) + GAP;
    }
    return total;
}

static double widest_limit(const Need *needs, const TablePart *part, double room)
{
    if (total_within(needs, part, INFINITY) <= room) {
        return INFINITY;
    }
    double low = 1;
    double high = room;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double middle = (low + high) / 2;
        if (total_within(needs, part, middle) <= room) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Spare room goes to wrapped headings, then to bars and sparklines, then to the gaps. */
static double grow_columns(const TableView *view, const Need *needs, TablePart *part, double spare)
{
    size_t drawn = 0;
    for (size_t i = 0; i < part->column_count; i++) {
        PlacedColumn *placed = &part->columns[i];
        double lacking = needs[placed->column].heading - placed->width;
        if (lacking > 0 && lacking <= spare) {
            placed->width += lacking;
            spare -= lacking;
        }
        drawn += placed->bar_scale > 0 || view->columns[placed->column].sparkline;
    }
    double growth = fmin(BAR_MOST_GROWTH, spare / (drawn + 1.0));
    for (size_t i = 0; i < part->column_count; i++) {
        PlacedColumn *placed = &part->columns[i];
        if (placed->bar_scale > 0 || view->columns[placed->column].sparkline) {
            placed->width += growth;
            spare -= growth;
        }
    }
    return spare;
}

static void place_part(const TableView *view, const Need *needs, TablePart *part, double width,
                       double size)
{
    double room = width / size;
    double limit = widest_limit(needs, part, room);
    double total = total_within(needs, part, limit);
    /* Above 1 only if a page is too narrow for two columns of figures. */
    double excess = fmax(1, total / room);
    for (size_t i = 0; i < part->column_count; i++) {
        PlacedColumn *placed = &part->columns[i];
        placed->width = width_within(&needs[placed->column], limit) / excess;
        placed->bar_scale = needs[placed->column].bar_scale;
    }
    double spare = grow_columns(view, needs, part, fmax(0, room - total));
    double gap = GAP / excess + spare / fmax(1, part->column_count - 1.0);
    double x = 0;
    for (size_t i = 0; i < part->column_count; i++) {
        PlacedColumn *placed = &part->columns[i];
        placed->x = x;
        x += (placed->width + gap) * size;
        placed->text_width = placed->bar_scale > 0
                                 ? fmin(needs[placed->column].cells, placed->width) * size
                                 : placed->width * size;
        placed->width *= size;
        placed->tail = excess > 1 ? 0 : needs[placed->column].tail * size;
    }
}

static void add_column(PrArena *arena, TablePart *part, size_t column)
{
    part->columns = arena_append(arena, part->columns, part->column_count, sizeof(PlacedColumn));
    part->columns[part->column_count++].column = column;
}

/* Fills each part with at most `most` further columns, while they fit in `room`. */
static TablePlan divide(PrArena *arena, const Need *needs, size_t count, double room, size_t most)
{
    TablePlan plan = {0};
    for (size_t next = 1; next < count || plan.part_count == 0;) {
        TablePart part = {0};
        add_column(arena, &part, 0);
        double used = width_within(&needs[0], TEXT_COMFORTABLE);
        for (; next < count && part.column_count <= most; next++) {
            used += GAP + width_within(&needs[next], TEXT_NARROWEST);
            if (used > room && part.column_count > 1) {
                break;
            }
            add_column(arena, &part, next);
        }
        plan.parts = arena_append(arena, plan.parts, plan.part_count, sizeof part);
        plan.parts[plan.part_count++] = part;
    }
    return plan;
}

static TablePlan choose_parts(PrArena *arena, const Need *needs, size_t count, double width)
{
    TablePlan whole = divide(arena, needs, count, INFINITY, count);
    for (size_t i = 0; i < PR_COUNT(FONT_SIZES); i++) {
        whole.font_size = FONT_SIZES[i];
        double limit = i + 1 < PR_COUNT(FONT_SIZES) ? TEXT_COMFORTABLE : TEXT_NARROWEST;
        if (total_within(needs, whole.parts, limit) <= width / whole.font_size) {
            return whole;
        }
    }
    double size = FONT_SIZES[1];
    TablePlan full = divide(arena, needs, count, width / size, count);
    size_t even_share = (count - 1 + full.part_count - 1) / full.part_count;
    TablePlan even = divide(arena, needs, count, width / size, even_share);
    TablePlan plan = even.part_count == full.part_count ? even : full;
    plan.font_size = size;
    return plan;
}

TablePlan columns_plan(PrArena *arena, const TableView *view, double width)
{
    if (view->column_count == 0) {
        return (TablePlan){0};
    }
    Need *needs = arena_allocate(arena, view->column_count, sizeof *needs);
    for (size_t i = 0; i < view->column_count; i++) {
        needs[i] = measure(view, i);
    }
    TablePlan plan = choose_parts(arena, needs, view->column_count, width);
    for (size_t i = 0; i < plan.part_count; i++) {
        place_part(view, needs, &plan.parts[i], width, plan.font_size);
    }
    return plan;
}
