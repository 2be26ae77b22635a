#include "render/output/plotly_files.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "render/plotly/export.h"

static bool write_figure(const Block *block, const PlotlyFormat *format, double scale,
                         Output *output, PrError *error)
{
    PlotlySize size = {block->figure->width, block->figure->height, scale};
    PrBuffer file = {0};
    const char *warning = NULL;
    bool ok = plotly_export(block->figure, size, format, &file, &warning, error) &&
              output_add(output, intern_format("/%s%s", block->figure_id, format->suffix),
                         buffer_text(&file), error);
    buffer_release(&file);
    return ok;
}

bool plotly_files_write(const Document *document, const char *format, double scale, Output *output,
                        PrError *error)
{
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (const Block *block = section->blocks; block < section->blocks + section->block_count;
             block++) {
            if (block->kind == BLOCK_FIGURE &&
                !write_figure(block, plotly_format(pr_text_of(format)), scale, output, error)) {
                return false;
            }
        }
    }
    return true;
}
