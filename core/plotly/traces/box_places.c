/* Where boxes and violins stand, and the room that they need. */
#include "plotly/ranges.h"
#include "plotly/traces/types.h"

/* Half the distance between neighbouring positions. */
static double half_spacing(Draft *const *drafts, size_t count)
{
    double *positions = NULL;
    size_t total = 0;
    for (size_t t = 0; t < count; t++) {
        const FigBoxes *boxes = &drafts[t]->trace->boxes;
        positions = mem_resize(positions, total + boxes->count + 1, sizeof *positions);
        for (size_t i = 0; i < boxes->count; i++) {
            positions[total++] =
                fig_position(fig_position_axis(drafts[t]->trace), boxes->boxes[i].position);
        }
    }
    FigAxis *axis = fig_position_axis(drafts[0]->trace);
    double spacing = 1;
    if (sort_distinct(positions, total, &spacing) > 0) {
        limit_tick_step(axis, spacing, positions[0]);
    }
    free(positions);
    return fig_has_categories(axis) ? 0.5 : spacing / 2;
}

static size_t slot_among_all(const Draft *draft, size_t *slots)
{
    const Fig *figure = draft->reading->figure;
    size_t slot = 0;
    *slots = 0;
    for (const FigTrace *other = figure->traces; other < figure->traces + figure->trace_count;
         other++) {
        slot = other == draft->trace ? *slots : slot;
        *slots += other->drawn && other->kind == draft->trace->kind;
    }
    return slot;
}

static void place_trace(Draft *draft, double half)
{
    Attrs layout = draft->reading->layout;
    FigBoxes *boxes = &draft->trace->boxes;
    bool is_box = draft->trace->kind == FIG_BOXES;
    double filled = 1 - attr_within(layout, is_box ? "boxgap" : "violingap", 0, 1, 0.3);
    double own = 1 - attr_within(layout, is_box ? "boxgroupgap" : "violingroupgap", 0, 1, 0.3);
    size_t slot = 0;
    size_t slots = 1;
    if (attr_is(layout, is_box ? "boxmode" : "violinmode", "group")) {
        slot = offset_slot(draft, &slots);
        slot = slots > 0 ? slot : slot_among_all(draft, &slots);
    }
    boxes->half_width = half * filled * own / (double)slots;
    boxes->offset = 2 * half * filled * (((double)slot + 0.5) / (double)slots - 0.5);
}

static bool shows_points(const FigBoxes *boxes)
{
    for (const FigBox *box = boxes->boxes; box < boxes->boxes + boxes->count; box++) {
        if (box->count > 0 &&
            (boxes->points == FIG_POINTS_ALL || box->samples[0] < box->fences[0] ||
             box->samples[box->count - 1] > box->fences[1])) {
            return true;
        }
    }
    return false;
}

static void hold_positions(Draft *draft, double half, bool has_width)
{
    const FigBoxes *boxes = &draft->trace->boxes;
    FigAxis *axis = fig_position_axis(draft->trace);
    double edge = boxes->offset + boxes->half_width;
    bool has_points = shows_points(boxes);
    FigExtreme rooms[2];
    bool padded = has_width;
    for (int end = FIG_LOW; end <= FIG_HIGH; end++) {
        int sign = end == FIG_LOW ? -1 : 1;
        double usual = boxes->side == 0      ? half
                       : boxes->side != sign ? 0
                       : has_width           ? half
                                             : half / 2;
        double spread = sign * boxes->point_offset + boxes->jitter;
        double reach = has_points && spread >= 0 ? edge * spread : 0;
        bool juts = reach > fmin(usual, boxes->side == -sign ? 0 : edge);
        rooms[end] =
            (FigExtreme){sign * fmax(usual, reach), .pixels = juts ? boxes->marker.radius.all : 0};
        padded |= reach > usual;
    }
    for (size_t i = 0; i < 2 * boxes->count; i++) {
        FigExtreme room = rooms[i % 2];
        FigExtreme extreme = {fig_position(axis, boxes->boxes[i / 2].position) + room.at,
                              room.pixels, padded};
        fig_extremes_add(&axis->extremes, (int)(i % 2), extreme, draft->reading->arena);
    }
}

static void hold_values(Draft *draft)
{
    const FigBoxes *boxes = &draft->trace->boxes;
    for (const FigBox *box = boxes->boxes; box < boxes->boxes + boxes->count; box++) {
        bool is_notched = !isnan(boxes->notch_width);
        bool is_violin = box->density_count > 0;
        const double reach[] = {box->fences[0],
                                box->fences[1],
                                box->q1,
                                box->q3,
                                box->count > 0 ? box->samples[0] : NAN,
                                box->count > 0 ? box->samples[box->count - 1] : NAN,
                                is_notched ? box->notches[0] : NAN,
                                is_notched ? box->notches[1] : NAN};
        fig_axis_hold_all(fig_value_axis(draft->trace), is_violin ? box->span : reach,
                          is_violin ? 2 : PR_COUNT(reach), (FigRoom){.padded = true},
                          draft->reading->arena);
    }
}

void place_boxes(Reading *reading)
{
    for (size_t i = 0; i < reading->figure->trace_count; i++) {
        FigTraceKind kind = reading->figure->traces[i].kind;
        size_t count = 0;
        Draft **drafts = kind == FIG_BOXES || kind == FIG_VIOLINS
                             ? drafts_like(&reading->drafts[i], &count)
                             : NULL;
        double half = count > 0 ? half_spacing(drafts, count) : 0;
        for (size_t t = 0; t < count; t++) {
            double width = attr_within(drafts[t]->attrs, "width", 0, INFINITY, 0);
            if (width > 0) {
                drafts[t]->trace->boxes.half_width = width / 2;
            } else {
                place_trace(drafts[t], half);
            }
            hold_positions(drafts[t], width > 0 ? width / 2 : half, width > 0);
            hold_values(drafts[t]);
        }
        free(drafts);
    }
}
