#include "base/utf8.h"
#include "plotly/colors.h"
#include "render/chart/shapes.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

/* More cells than this make a bitmap, of at most so many pixels a side. */
enum { MOST_SHAPES = 4096, LONGEST_SIDE = 4096 };
/* A value this many standard deviations from the mean shows, however small its cell. */
static const double SPIKE = 5;

/* The cells under one column or row of pixels. */
typedef struct PixelCells {
    size_t first;
    size_t end;
    size_t middle;   /* the one under its centre */
    size_t neighbor; /* the one that smoothing leans to */
    double lean;
} PixelCells;

static Range cell_span(const Plotter *plotter, const FigTrace *trace, size_t dimension,
                       size_t index)
{
    const AxisView *view = plotter_axis(plotter, trace->axes[dimension]);
    const double *edges = trace->grid.edges[dimension];
    Range span =
        range_between(datum_place(view, edges[index]), datum_place(view, edges[index + 1]));
    double gap = trace->grid.gap[dimension] / 2;
    return (Range){span.low + gap, span.high - gap};
}

static void draw_cells(Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    Rect near = rect_grown(plotter->scene->clip, 10);
    for (size_t i = 0; i < grid->counts[0] * grid->counts[1]; i++) {
        Range across = cell_span(plotter, trace, 0, i % grid->counts[0]);
        Range down = cell_span(plotter, trace, 1, i / grid->counts[0]);
        bool is_known = !isnan(grid->z[i] + across.low + across.high + down.low + down.high);
        across = (Range){fmax(across.low, near.x), fmin(across.high, rect_right(near))};
        down = (Range){fmax(down.low, near.y), fmin(down.high, rect_bottom(near))};
        if (is_known && across.low < across.high && down.low < down.high) {
            Rect box = sheet_rect((Sheet){0}, across, down);
            Color color = ink_color(plotter, fig_scale_color(grid->scale, grid->z[i]));
            scene_add(plotter->scene, (Shape){color.alpha == UINT8_MAX ? SHAPE_CELLS : SHAPE_BOXES,
                                              LAYER_DATA, color, .boxes = &box, .count = 1});
        }
    }
}

static void lean_pixel(const AxisView *view, const double *centres, size_t count, double place,
                       PixelCells *pixel)
{
    double centre = datum_place(view, centres[pixel->middle]);
    pixel->neighbor = pixel->middle;
    for (size_t other = pixel->middle - (pixel->middle > 0);
         other <= pixel->middle + 1 && other < count; other++) {
        double lean = other != pixel->middle
                          ? (place - centre) / (datum_place(view, centres[other]) - centre)
                          : 0;
        if (lean > 0 && lean <= 1) {
            pixel->neighbor = other;
            pixel->lean = lean;
        }
    }
}

static PixelCells *map_pixels(const Plotter *plotter, const FigTrace *trace, size_t dimension,
                              double start, double pitch, size_t count)
{
    const FigGrid *grid = &trace->grid;
    PixelCells *pixels = mem_allocate(count, sizeof *pixels);
    for (size_t cell = 0; cell < grid->counts[dimension]; cell++) {
        Range span = cell_span(plotter, trace, dimension, cell);
        double low = (span.low - start) / pitch;
        double high = (span.high - start) / pitch;
        /* A cell that covers no pixel's centre goes to the pixel that it lies in. */
        bool is_thin = round(low) >= round(high);
        double first = is_thin ? floor(low) : round(low);
        double end =
            isnan(low + high) ? 0 : clamp(is_thin ? first + 1 : round(high), 0, (double)count);
        for (size_t i = (size_t)clamp(first, 0, (double)count); i < (size_t)end; i++) {
            pixels[i].first = pixels[i].end == 0 ? cell : pixels[i].first;
            pixels[i].middle = pixels[i].end == 0 || !is_thin ? cell : pixels[i].middle;
            pixels[i].end = cell + 1;
        }
    }
    for (size_t i = 0; i < count; i++) {
        lean_pixel(plotter_axis(plotter, trace->axes[dimension]), grid->centres[dimension],
                   grid->counts[dimension], start + ((double)i + 0.5) * pitch, &pixels[i]);
    }
    return pixels;
}

/* Where values are usual. */
static Range usual_values(const FigGrid *grid)
{
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < grid->counts[0] * grid->counts[1]; i++) {
        if (!isnan(grid->z[i])) {
            double step = grid->z[i] - mean;
            mean += step / ++count;
            squares += step * (grid->z[i] - mean);
        }
    }
    double reach = SPIKE * sqrt(squares / count);
    return (Range){mean - reach, mean + reach};
}

static double blend(double from, double to, double share)
{
    return isnan(to) ? from : from + (to - from) * share;
}

static double pixel_value(const FigGrid *grid, const PixelCells *column, const PixelCells *row,
                          bool smooth, Range usual)
{
    const double *z = grid->z;
    size_t width = grid->counts[0];
    double value = z[row->middle * width + column->middle];
    if (smooth) {
        const double *other = z + row->neighbor * width;
        value =
            blend(blend(value, z[row->middle * width + column->neighbor], column->lean),
                  blend(other[column->middle], other[column->neighbor], column->lean), row->lean);
    }
    bool is_shared = row->end - row->first > 1 || column->end - column->first > 1;
    for (size_t y = row->first; is_shared && y < row->end; y++) {
        for (size_t x = column->first; x < column->end; x++) {
            double cell = z[y * width + x];
            if (isnan(value) || cell < usual.low || cell > usual.high) {
                value = cell;
                usual = (Range){fmin(usual.low, cell), fmax(usual.high, cell)};
            }
        }
    }
    return value;
}

static void draw_bitmap(Plotter *plotter, const FigTrace *trace, bool smooth)
{
    const FigGrid *grid = &trace->grid;
    Rect plot = plotter->scene->clip;
    double pitch = fmax(1 / plotter->resolution, fmax(plot.width, plot.height) / LONGEST_SIDE);
    Spot corner = {floor(plot.x / pitch) * pitch, floor(plot.y / pitch) * pitch};
    size_t width = (size_t)ceil(plot.width / pitch) + 1;
    size_t height = (size_t)ceil(plot.height / pitch) + 1;
    PixelCells *columns = map_pixels(plotter, trace, 0, corner.x, pitch, width);
    PixelCells *rows = map_pixels(plotter, trace, 1, corner.y, pitch, height);
    Color *pixels = plotter_allocate(plotter, width * height, sizeof *pixels);
    Range usual = usual_values(grid);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; rows[y].end > 0 && x < width; x++) {
            double value =
                columns[x].end > 0 ? pixel_value(grid, &columns[x], &rows[y], smooth, usual) : NAN;
            pixels[y * width + x] =
                isnan(value) ? FIG_CLEAR : ink_color(plotter, fig_scale_color(grid->scale, value));
        }
    }
    free(columns);
    free(rows);
    Bitmap bitmap = {{corner.x, corner.y, (double)width * pitch, (double)height * pitch},
                     pixels,
                     (int)width,
                     .height = (int)height};
    scene_draw(plotter->scene, LAYER_DATA,
               (Drawing){DRAWING_BITMAP, plotter->clip, .bitmap = bitmap});
}

/* The largest at which the longest text fits the smallest cell. */
static double fitting_size(const Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    double least[] = {INFINITY, INFINITY};
    for (size_t dimension = 0; dimension < 2; dimension++) {
        for (size_t i = 0; i < grid->counts[dimension]; i++) {
            least[dimension] =
                fmin(least[dimension], range_size(cell_span(plotter, trace, dimension, i)));
        }
    }
    double size = grid->font.all.size;
    for (size_t i = 0; i < grid->text.count; i++) {
        PrArena scratch = {0};
        RichText text = rich_parse(grid->text.each[i], grid->font.all, &scratch);
        double letters = 0;
        for (size_t s = 0; s < text.span_count; s++) {
            letters = fmax(letters, (double)utf8_length(pr_text_of(text.spans[s].text)));
        }
        size = fmin(size, fmin(least[0] / (0.65 * letters),
                               least[1] / (RICH_LINE_HEIGHT * (double)text.line_count)));
        arena_release(&scratch);
    }
    return floor(size);
}

void draw_cell_texts(Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    FigFont font = grid->font.all;
    font.size = grid->sizes_text ? fitting_size(plotter, trace) : font.size;
    for (size_t i = 0; font.size >= 1 && i < grid->text.count; i++) {
        Spot centre = {datum_place(plotter_axis(plotter, trace->axes[0]),
                                   grid->centres[0][i % grid->counts[0]]),
                       datum_place(plotter_axis(plotter, trace->axes[1]),
                                   grid->centres[1][i / grid->counts[0]])};
        Color under = isnan(grid->z[i]) ? plotter->figure->background
                                        : fig_scale_color(grid->scale, grid->z[i]);
        font.color = grid->font.has_color ? font.color : fig_color_contrasting(under);
        RichText text = rich_set(plotter, grid->text.each[i], font);
        rich_draw(plotter, &text, rich_centred(&text, centre, 0, 1));
    }
}

void draw_heatmap(Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    bool smooth = grid->smooth || trace->kind == FIG_CONTOUR;
    bool has_gaps = grid->gap[0] > 0 || grid->gap[1] > 0;
    if (smooth || grid->counts[0] * grid->counts[1] > MOST_SHAPES * (has_gaps ? 8U : 1U)) {
        draw_bitmap(plotter, trace, smooth);
    } else {
        draw_cells(plotter, trace);
    }
    if (trace->kind == FIG_HEATMAP) {
        draw_cell_texts(plotter, trace);
    }
}
