#include "render/chart/chart_images.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "render/chart/figure.h"

#include <pthread.h>

typedef struct Picture {
    pthread_mutex_t lock;
    PrBuffer png; /* empty until painted */
} Picture;

struct Album {
    const Document *document;
    Theme theme;
    PrDict *ids;
    Picture *pictures; /* by id */
};

Album *album_create(const Document *document)
{
    size_t count = 0;
    const Chart **charts = document_charts(document, &count);
    Album *album = mem_allocate(1, sizeof *album);
    *album = (Album){
        .document = document,
        .theme = theme_make(document->style.dark, document->style.accent),
        .ids = dict_create(),
        .pictures = mem_allocate(count, sizeof(Picture)),
    };
    for (size_t i = 0; i < count; i++) {
        dict_add(album->ids, pr_text_of(charts[i]->id));
        album->pictures[i].lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    }
    free(charts);
    return album;
}

void album_destroy(Album *album)
{
    if (album == NULL) {
        return;
    }
    for (size_t i = 0; i < dict_count(album->ids); i++) {
        buffer_release(&album->pictures[i].png);
    }
    free(album->pictures);
    dict_destroy(album->ids);
    free(album);
}

double album_width(const Document *document, const Chart *chart)
{
    const double narrowest_half = 360;
    double half = floor(document->style.width / 2);
    return chart->half_width && half >= narrowest_half ? half : document->style.width;
}

bool album_png(Album *album, const Chart *chart, PrText *png, PrError *error)
{
    Picture *picture = &album->pictures[dict_find(album->ids, pr_text_of(chart->id))];
    Figure figure = {
        .chart = chart, .theme = &album->theme, .width = album_width(album->document, chart)};
    pthread_mutex_lock(&picture->lock);
    bool ok = picture->png.size > 0 ||
              figure_png(&figure, album->document->style.scale, &picture->png, error);
    *png = buffer_text(&picture->png);
    pthread_mutex_unlock(&picture->lock);
    return ok;
}
