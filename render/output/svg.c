/* NAME/ID.svg for each chart. */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/workers.h"
#include "render/chart/figure.h"
#include "render/output/plotly_files.h"

typedef struct SvgJob {
    const Document *document;
    Output *output;
    const Chart **charts;
} SvgJob;

static bool write_chart(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const SvgJob *job = context;
    const Chart *chart = job->charts[item];
    Theme theme = theme_make(job->document->style.dark, job->document->style.accent);
    Figure figure = {
        .chart = chart, .theme = &theme, .width = chart_images_width(job->document, chart)};
    PrBuffer svg = {0};
    bool ok =
        figure_svg(&figure, &svg, error) &&
        output_add(job->output, intern_format("/%s.svg", chart->id), buffer_text(&svg), error);
    buffer_release(&svg);
    return ok;
}

bool svg_write(const Document *document, Output *output, PrError *error)
{
    size_t count = 0;
    SvgJob job = {document, output, document_charts(document, &count)};
    bool ok = workers_run(count, write_chart, NULL, &job, error);
    free(job.charts);
    return ok && plotly_files_write(document, "svg", 1, output, error);
}
