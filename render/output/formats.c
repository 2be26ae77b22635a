#include "render/output/formats.h"

#include "base/background.h"
#include "base/workers.h"
#include "render/paint/font.h"
#include "text/text.h"

typedef struct Format {
    const char *name;
    bool (*write)(const Document *document, Output *output, PrError *error);
    bool needs_fonts;
    bool goes_last; /* it changes something that a later failure could not take back */
} Format;

/* The slowest come first, so that the threads end together. */
static const Format FORMATS[] = {
    {"pdf", pdf_write, .needs_fonts = true},
    {"png", png_write, .needs_fonts = true},
    {"html", html_write, .needs_fonts = true},
    {"svg", svg_write, .needs_fonts = true},
    {"csv", csv_report_write, .needs_fonts = false},
    {"json", json_report_write, .needs_fonts = false},
    {"prom", prom_write, .needs_fonts = false},
    {"md", markdown_write, .goes_last = true},
};

typedef struct Writing {
    const Document *document;
    Output *output;
    const Format *formats[PR_COUNT(FORMATS)];
    size_t count;
} Writing;

static Background *preparation;

static bool is_named(const Format *format, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (text_equal(names[i], format->name)) {
            return true;
        }
    }
    return false;
}

static void warm_up(void *unused)
{
    (void)unused;
    fonts_warm_up();
}

void formats_prepare(const char *const *names, size_t count)
{
    bool needs_fonts = false;
    for (size_t i = 0; i < PR_COUNT(FORMATS); i++) {
        needs_fonts =
            needs_fonts || (FORMATS[i].needs_fonts && is_named(&FORMATS[i], names, count));
    }
    if (needs_fonts && workers_count() > 1 && preparation == NULL) {
        preparation = background_start(warm_up, NULL);
    }
}

void formats_end_preparation(void)
{
    background_destroy(preparation);
    preparation = NULL;
}

static bool write_format(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Writing *writing = context;
    return writing->formats[item]->write(writing->document, writing->output, error);
}

static bool write_round(Writing writing, bool is_last, const char *const *names, size_t count,
                        PrError *error)
{
    for (size_t i = 0; i < PR_COUNT(FORMATS); i++) {
        if (FORMATS[i].goes_last == is_last && is_named(&FORMATS[i], names, count)) {
            writing.formats[writing.count++] = &FORMATS[i];
        }
    }
    return workers_run_large(writing.count, write_format, &writing, error);
}

bool formats_write(const char *const *names, size_t count, const Document *document, Output *output,
                   PrError *error)
{
    Writing writing = {document, .output = output};
    return write_round(writing, false, names, count, error) &&
           write_round(writing, true, names, count, error);
}
