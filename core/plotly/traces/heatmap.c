/* The grids of heatmap and contour traces. */
#include "plotly/read/axes.h"
#include "plotly/traces/types.h"

static double *blank_cells(Reading *reading, size_t count)
{
    double *z = reading_allocate(reading, count, sizeof *z);
    for (size_t i = 0; i < count; i++) {
        z[i] = NAN;
    }
    return z;
}

static double halfway(const FigAxis *axis, double from, double to, double share)
{
    bool is_log = axis->type == FIG_LOG && from > 0 && to > 0;
    return is_log ? from * pow(to / from, share) : from + (to - from) * share;
}

/* `given` are the centres; or the edges, if there is one more of them than of cells. */
static void set_places(Draft *draft, size_t dimension, const double *given, size_t given_count)
{
    FigGrid *grid = &draft->trace->grid;
    const FigAxis *axis = draft->trace->axes[dimension];
    size_t count = grid->counts[dimension];
    double *centres = grid->centres[dimension] =
        reading_allocate(draft->reading, count, sizeof(double));
    double *edges = grid->edges[dimension] =
        reading_allocate(draft->reading, count + 1, sizeof(double));
    bool gives_edges =
        given_count > count && draft->trace->kind == FIG_HEATMAP && !fig_has_categories(axis);
    double last_step = given_count > 1 ? given[given_count - 1] - given[given_count - 2] : 1;
    for (size_t i = 0; i < count; i++) {
        centres[i] = gives_edges       ? (given[i] + given[i + 1]) / 2
                     : i < given_count ? given[i]
                                       : centres[i - 1] + last_step;
    }
    for (size_t i = 0; i <= count; i++) {
        size_t before = i == 0 ? 0 : i == count ? count - 2 : i - 1;
        edges[i] = gives_edges  ? given[i]
                   : count == 1 ? centres[0] + (double)i - 0.5
                                : halfway(axis, centres[before], centres[before + 1],
                                          (double)(i - before) - 0.5);
    }
}

/* On a category axis a row or column goes where its category is, and may leave others empty. */
static size_t *order_by_category(Draft *draft, size_t dimension, double **places, size_t *count)
{
    double *sorted = reading_allocate(draft->reading, *count, sizeof *sorted);
    double step = 1;
    size_t distinct =
        sort_distinct(memcpy(sorted, *places, *count * sizeof *sorted), *count, &step);
    size_t span = distinct > 0 ? (size_t)(sorted[distinct - 1] - sorted[0]) + 1 : 1;
    size_t *targets = reading_allocate(draft->reading, *count, sizeof *targets);
    double first = distinct > 0 ? sorted[0] : 0;
    for (size_t i = 0; i < *count; i++) {
        targets[i] = isnan((*places)[i]) ? PR_NOT_FOUND : (size_t)((*places)[i] - first);
    }
    *places = reading_allocate(draft->reading, span, sizeof(double));
    for (size_t i = 0; i < span; i++) {
        (*places)[i] = first + (double)i;
    }
    draft->trace->grid.counts[dimension] = *count = span;
    return targets;
}

/* Returns where each row or column of z goes, or NULL if they stay as they are. */
static const size_t *read_places(Draft *draft, size_t dimension, size_t *listed)
{
    size_t count = draft->trace->grid.counts[dimension];
    Array array = attr_array(draft->attrs, dimension == 0 ? "x" : "y");
    bool is_named = array.count > 0 && fig_has_categories(draft->trace->axes[dimension]);
    size_t given = array.numbers != NULL ? point_count(array) : count;
    *listed = given = is_named && given > count ? count : given;
    double *places = read_coordinates(draft, dimension, given > 0 ? given : 1);
    const size_t *targets = is_named ? order_by_category(draft, dimension, &places, &given) : NULL;
    places[0] = given > 0 ? places[0] : 0;
    set_places(draft, dimension, places, given > 0 ? given : 1);
    return targets;
}

static bool start_cells(Draft *draft)
{
    FigGrid *grid = &draft->trace->grid;
    size_t cells = grid->counts[0] * grid->counts[1];
    if (cells == 0 || !reading_spend(draft->reading, cells)) {
        return false;
    }
    grid->z = blank_cells(draft->reading, cells);
    if (attr_json(draft->attrs, "texttemplate") != NULL) {
        grid->text = (FigTexts){attr_text(draft->attrs, "text", NULL),
                                reading_allocate(draft->reading, cells, sizeof(char *)), cells};
    }
    return true;
}

static void set_cell(Draft *draft, const size_t place[2], double z, Item text)
{
    FigGrid *grid = &draft->trace->grid;
    if (place[0] < grid->counts[0] && place[1] < grid->counts[1]) {
        size_t cell = place[1] * grid->counts[0] + place[0];
        grid->z[cell] = z;
        if (grid->text.count > 0) {
            ((const char **)grid->text.each)[cell] = item_text(draft->reading, text);
        }
    }
}

static bool read_matrix(Draft *draft, Array z)
{
    FigGrid *grid = &draft->trace->grid;
    bool is_transposed = attr_flag(draft->attrs, "transpose", false);
    grid->counts[!is_transposed] = z.count;
    for (size_t i = 0; i < z.count; i++) {
        size_t *longest = &grid->counts[is_transposed];
        *longest = z.rows[i].count > *longest ? z.rows[i].count : *longest;
    }
    if (grid->counts[is_transposed] == 0) {
        return false;
    }
    size_t listed[2];
    const size_t *targets[] = {read_places(draft, 0, &listed[0]),
                               read_places(draft, 1, &listed[1])};
    if (!start_cells(draft)) {
        return false;
    }
    Array texts = attr_array(draft->attrs, "text");
    for (size_t i = 0; i < z.count; i++) {
        Array text_row = texts.rows != NULL && i < texts.count ? texts.rows[i] : (Array){0};
        for (size_t j = 0; j < z.rows[i].count; j++) {
            size_t place[] = {is_transposed ? i : j, is_transposed ? j : i};
            for (size_t d = 0; d < 2; d++) {
                place[d] = targets[d] == NULL     ? place[d]
                           : place[d] < listed[d] ? targets[d][place[d]]
                                                  : PR_NOT_FOUND;
            }
            set_cell(draft, place, z.rows[i].numbers[j], array_item(text_row, j));
        }
    }
    return true;
}

/* x, y and z are columns of a table. */
static bool read_columns(Draft *draft, Array z)
{
    FigGrid *grid = &draft->trace->grid;
    size_t count = count_points(draft->attrs) < z.count ? count_points(draft->attrs) : z.count;
    const double *data[2];
    for (size_t dimension = 0; dimension < 2; dimension++) {
        data[dimension] = read_coordinates(draft, dimension, count);
        double *distinct = reading_allocate(draft->reading, count, sizeof *distinct);
        double step = 1;
        grid->counts[dimension] =
            sort_distinct(memcpy(distinct, data[dimension], count * sizeof step), count, &step);
        if (grid->counts[dimension] > 0) {
            set_places(draft, dimension, distinct, grid->counts[dimension]);
        }
    }
    if (!start_cells(draft)) {
        return false;
    }
    Array texts = attr_array(draft->attrs, "text");
    for (size_t i = 0; i < count; i++) {
        const size_t place[] = {find_distinct(grid->centres[0], grid->counts[0], data[0][i]),
                                find_distinct(grid->centres[1], grid->counts[1], data[1][i])};
        if (!isnan(data[0][i]) && !isnan(data[1][i])) {
            set_cell(draft, place, z.numbers[i], array_item(texts, i));
        }
    }
    return true;
}

void read_heatmap(Draft *draft)
{
    Array z = attr_array(draft->attrs, "z");
    draft->trace->absent = !(z.rows != NULL ? read_matrix(draft, z) : read_columns(draft, z));
}
