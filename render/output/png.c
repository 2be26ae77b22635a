/* NAME.png, which is one chart or the whole report, and NAME/ID.png for each chart. */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/workers.h"
#include "render/chart/figure.h"
#include "render/output/plotly_files.h"
#include "render/output/sheet.h"

typedef struct PngJob {
    const Document *document;
    Output *output;
    const Chart **charts;
    size_t chart_count;
} PngJob;

static bool write_figure(const Document *document, Output *output, PrError *error)
{
    Chart chart = *document->style.png_figure;
    chart.title = document->title != NULL ? document->title : chart.title;
    chart.note = document->subtitle != NULL ? document->subtitle : chart.note;
    Theme theme = theme_make(document->style.dark, document->style.accent);
    Figure figure = {&chart, &theme, document->style.width, .heading = HEADING_LARGE};
    PrBuffer png = {0};
    bool ok = figure_png(&figure, document->style.scale, &png, error) &&
              output_add(output, ".png", buffer_text(&png), error);
    buffer_release(&png);
    return ok;
}

static bool write_main_picture(const Document *document, Output *output, PrError *error)
{
    if (document->style.png_figure != NULL) {
        return write_figure(document, output, error);
    }
    return !document->style.png_sheet || sheet_write(document, output, error);
}

static bool write_picture(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const PngJob *job = context;
    if (item == 0) {
        return write_main_picture(job->document, job->output, error);
    }
    /* From the last chart back, so as not to queue behind a page that takes them from the first. */
    const Chart *chart = job->charts[job->chart_count - item];
    PrText png;
    return chart_images_png(output_images(job->output, job->document), chart, &png, error) &&
           output_add(job->output, intern_format("/%s.png", chart->id), png, error);
}

bool png_write(const Document *document, Output *output, PrError *error)
{
    PngJob job = {.document = document, .output = output};
    if (document->style.png_charts) {
        job.charts = document_charts(document, &job.chart_count);
    }
    bool ok = workers_run(1 + job.chart_count, write_picture, NULL, &job, error);
    free(job.charts);
    return ok && (!document->style.png_charts ||
                  plotly_files_write(document, "png", document->style.scale, output, error));
}
