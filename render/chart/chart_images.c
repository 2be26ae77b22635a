#include "render/chart/chart_images.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "render/chart/figure.h"

#include <pthread.h>

typedef struct Picture {
    pthread_mutex_t lock;
    PrBuffer png; /* empty until painted */
} Picture;

struct ChartImages {
    const Document *document;
    Theme theme;
    PrDict *ids;
    Picture *pictures; /* by id */
};

ChartImages *chart_images_create(const Document *document)
{
    size_t count = 0;
    const Chart **charts = document_charts(document, &count);
    ChartImages *images = mem_allocate(1, sizeof *images);
    *images = (ChartImages){
        .document = document,
        .theme = theme_make(document->style.dark, document->style.accent),
        .ids = dict_create(),
        .pictures = mem_allocate(count, sizeof(Picture)),
    };
    for (size_t i = 0; i < count; i++) {
        dict_add(images->ids, pr_text_of(charts[i]->id));
        images->pictures[i].lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    }
    free(charts);
    return images;
}

void chart_images_destroy(ChartImages *images)
{
    if (images == NULL) {
        return;
    }
    for (size_t i = 0; i < dict_count(images->ids); i++) {
        buffer_release(&images->pictures[i].png);
    }
    free(images->pictures);
    dict_destroy(images->ids);
    free(images);
}

double chart_images_width(const Document *document, const Chart *chart)
{
    const double narrowest_half = 360;
    double half = floor(document->style.width / 2);
    return chart->half_width && half >= narrowest_half ? half : document->style.width;
}

bool chart_images_png(ChartImages *images, const Chart *chart, PrText *png, PrError *error)
{
    Picture *picture = &images->pictures[dict_find(images->ids, pr_text_of(chart->id))];
    Figure figure = {.chart = chart,
                     .theme = &images->theme,
                     .width = chart_images_width(images->document, chart)};
    pthread_mutex_lock(&picture->lock);
    bool ok = picture->png.size > 0 ||
              figure_png(&figure, images->document->style.scale, &picture->png, error);
    *png = buffer_text(&picture->png);
    pthread_mutex_unlock(&picture->lock);
    return ok;
}
