#include "render/html/markup.h"

#include "render/paint/sparkline.h"
#include "text/quote.h"

#include <glib.h>

static const Rect SPARKLINE_BOX = {0, 0, 200, 28};

void html_add(PrBuffer *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *hole = strstr(markup, "{}"); hole != NULL; hole = strstr(markup, "{}")) {
        buffer_append(page, (PrText){markup, (size_t)(hole - markup)});
        quote_add(page, va_arg(arguments, const char *), PR_QUOTE_HTML);
        markup = hole + strlen("{}");
    }
    buffer_add(page, markup);
    va_end(arguments);
}

void html_add_if(PrBuffer *page, const char *markup, const char *text)
{
    if (text != NULL && text[0] != '\0') {
        html_add(page, markup, text);
    }
}

void html_add_png(PrBuffer *page, PrText png)
{
    char *encoded = g_base64_encode((const guchar *)png.data, png.size);
    buffer_add(page, "data:image/png;base64,");
    buffer_add(page, encoded);
    g_free(encoded);
}

static bool is_gap(const Spot *spots, size_t count, size_t index)
{
    return index >= count || isnan(spots[index].y);
}

void html_sparkline(PrBuffer *page, const double *values, size_t count, Verdict verdict)
{
    Spot *spots = mem_allocate(count, sizeof *spots);
    sparkline_place(values, count, SPARKLINE_BOX, spots);
    buffer_format(page,
                  "<svg class=\"spark %s\" viewBox=\"0 0 %g %g\" preserveAspectRatio=\"none\" "
                  "aria-hidden=\"true\"><path d=\"",
                  html_verdict_class(verdict), SPARKLINE_BOX.width, SPARKLINE_BOX.height);
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_gap(spots, count, i)) {
            bool starts = i == 0 || is_gap(spots, count, i - 1);
            buffer_format(page, "%c%.1f %.1f", starts ? 'M' : 'L', spots[i].x, spots[i].y);
            last = i;
        }
    }
    /* A line of no length is a dot that stays round when the picture is stretched. */
    buffer_add(page, "\"/><path class=\"dots\" d=\"");
    for (size_t i = 0; i < count; i++) {
        bool alone = (i == 0 || is_gap(spots, count, i - 1)) && is_gap(spots, count, i + 1);
        if (!is_gap(spots, count, i) && (alone || i == last)) {
            buffer_format(page, "M%.1f %.1fh0", spots[i].x, spots[i].y);
        }
    }
    buffer_add(page, "\"/></svg>");
    free(spots);
}

const char *html_tone_class(Tone tone)
{
    static const char *const CLASSES[] = {[TONE_INFO] = "info",
                                          [TONE_WARNING] = "warning",
                                          [TONE_CRITICAL] = "critical",
                                          [TONE_GOOD] = "good"};
    return CLASSES[tone];
}

const char *html_verdict_class(Verdict verdict)
{
    static const char *const CLASSES[] = {
        [VERDICT_NEUTRAL] = "neutral", [VERDICT_BETTER] = "better", [VERDICT_WORSE] = "worse"};
    return CLASSES[verdict];
}
