#include "plotly/colors.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "text/text.h"

FigPolar *declare_polar(Reading *reading, const char *name)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->polar_count; i++) {
        if (text_equal(figure->polars[i]->radial->name, name)) {
            return figure->polars[i];
        }
    }
    Attrs attrs = attrs_numbered(reading, "polar", name);
    FigPolar *polar = reading_allocate(reading, 1, sizeof *polar);
    AxisDraft radial = {attrs_in(attrs, "radialaxis"), .has_outer_ticks = true};
    AxisDraft angular = {attrs_in(attrs, "angularaxis"), .has_outer_ticks = true};
    polar->radial = add_axis(reading, name, radial);
    polar->angular = add_axis(reading, name, angular);
    polar->radial->radial = true;
    polar->angular->angular = true;
    polar->angular->in_radians = attr_is(angular.attrs, "thetaunit", "radians");
    figure->polars =
        arena_append(reading->arena, figure->polars, figure->polar_count, sizeof(void *));
    figure->polars[figure->polar_count++] = polar;
    return polar;
}

static void read_sector(Attrs attrs, FigPolar *polar)
{
    Array sector = attr_array(attrs, "sector");
    double from = array_item(sector, 0).number;
    double to = array_item(sector, 1).number;
    bool is_valid = fabs(to - from) > 0 && fabs(from) < 1e4 && fabs(to) < 1e4;
    polar->sector[0] = is_valid ? fmin(from, to) : 0;
    polar->sector[1] = is_valid ? fmin(fmax(from, to), polar->sector[0] + 360) : 360;
}

static void finish_polar(Reading *reading, FigPolar *polar, size_t number)
{
    Attrs attrs = attrs_numbered(reading, "polar", polar->radial->name);
    const AxisDraft *radial = &reading->axes[polar->radial->index];
    const AxisDraft *angular = &reading->axes[polar->angular->index];
    if (polar->angular->type != FIG_LINEAR && polar->angular->type != FIG_CATEGORY) {
        reading_fail(reading,
                     "cannot draw an angular axis that is neither linear nor of categories");
    }
    polar->domain = read_domain(attrs);
    if (attr_json(attrs, "domain") == NULL) {
        polar->domain.x[0] = (double)number / (double)reading->figure->polar_count;
        polar->domain.x[1] = (double)(number + 1) / (double)reading->figure->polar_count;
    }
    read_sector(attrs, polar);
    polar->background = attr_color(attrs, "bgcolor", FIG_WHITE);
    polar->hole = attr_within(attrs, "hole", 0, 0.99, 0);
    polar->clockwise = attr_is(angular->attrs, "direction", "clockwise");
    polar->rotation = attr_within(angular->attrs, "rotation", -1e4, 1e4, polar->clockwise ? 90 : 0);
    polar->radial_angle = attr_within(radial->attrs, "angle", -1e4, 1e4, polar->sector[0]);
    polar->polygonal =
        polar->angular->type == FIG_CATEGORY && attr_is(attrs, "gridshape", "linear");
    polar->period = fmax(attr_size(angular->attrs, "period", 1),
                         fmax((double)polar->angular->categories->count, 1));
    if (polar->polygonal) {
        double corner = 360 / polar->period;
        polar->radial_angle -= remainder(polar->radial_angle - polar->rotation, corner);
    }
    polar->radial->far_side = attr_is(radial->attrs, "side", "counterclockwise");
    polar->radial->below_traces = attr_is(radial->attrs, "layer", "below traces");
    polar->angular->below_traces = attr_is(angular->attrs, "layer", "below traces");
    read_axis_range(polar->radial, radial->attrs);
    read_axis_range(polar->angular, angular->attrs);
    read_axis_ticks(polar->radial, radial);
    read_axis_ticks(polar->angular, angular);
}

void finish_polars(Reading *reading)
{
    for (size_t i = 0; i < reading->figure->polar_count; i++) {
        finish_polar(reading, reading->figure->polars[i], i);
    }
}
