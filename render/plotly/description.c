#include "render/plotly/description.h"

#include "base/buffer.h"
#include "base/intern.h"
#include <perfreport/kit.h>

static void put_numbers(PrJsonWriter *json, const char *key, const double *numbers, size_t count)
{
    pr_json_open(json, key, '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < count; i++) {
        pr_json_put_number(json, NULL, numbers[i]);
    }
    pr_json_close(json, ']');
}

static void put_axis(PrJsonWriter *json, const AxisView *view)
{
    static const char *const TYPES[] = {"linear", "log", "date", "category", "multicategory"};
    const FigAxis *axis = view->axis;
    const char *part = axis->radial ? ".radialaxis" : axis->angular ? ".angularaxis" : "";
    pr_json_open(json, intern_format("%s%s", axis->name, part), '{', PR_JSON_LINE_EACH);
    pr_json_put_text(json, "type", TYPES[axis->type]);
    put_numbers(json, "range", view->range, 2);
    put_numbers(json, "domain", view->domain, 2);
    pr_json_put_text(json, "title", axis->title.text);
    pr_json_open(json, "tick_labels", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; axis->visible && axis->labels.shown && i < view->ticks.major_count; i++) {
        if (view->ticks.major[i].text[0] != '\0') {
            pr_json_put_text(json, NULL, view->ticks.major[i].text);
        }
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

static void put_plot(PrJsonWriter *json, const Plotter *plotter, const FigPlot *plot)
{
    const size_t number = strlen("xaxis");
    Rect box = axes_rect(plotter, plot->axes[0], plot->axes[1]);
    put_numbers(json,
                intern_format("x%sy%s", plot->axes[0]->name + number, plot->axes[1]->name + number),
                (double[]){box.x, box.y, box.width, box.height}, 4);
}

void describe_layout(const Plotter *plotter, PrBuffer *json)
{
    const Fig *figure = plotter->figure;
    PrJsonWriter writer = {0};
    pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(&writer, "version", 1);
    pr_json_put_number(&writer, "width", plotter->size[0]);
    pr_json_put_number(&writer, "height", plotter->size[1]);
    pr_json_put_text(&writer, "title", figure->heading.title.text);
    pr_json_open(&writer, "axes", '{', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < figure->axis_count; i++) {
        put_axis(&writer, &plotter->axes[i]);
    }
    pr_json_close(&writer, '}');
    pr_json_open(&writer, "plot_areas", '{', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < figure->plot_count; i++) {
        put_plot(&writer, plotter, &figure->plots[i]);
    }
    pr_json_close(&writer, '}');
    pr_json_open(&writer, "legend", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < figure->legend_count; i++) {
        for (size_t entry = 0; entry < figure->legends[i].count; entry++) {
            pr_json_put_text(&writer, NULL, figure->legends[i].entries[entry].text);
        }
    }
    pr_json_close(&writer, ']');
    pr_json_close(&writer, '}');
    buffer_format(json, "%s\n", writer.text.data);
    buffer_release(&writer.text);
}
