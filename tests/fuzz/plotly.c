/* Reads a Plotly figure, and lays it out and paints it. */
#include "base/buffer.h"
#include "plotly/read.h"
#include "render/plotly/export.h"
#include "targets.h"

void fuzz_plotly(PrText input)
{
    FigList list = {0};
    PrError error;
    fig_read(input, "input", &list, &error);
    for (size_t i = 0; i < list.count; i++) {
        PrBuffer file = {0};
        const char *warning = NULL;
        plotly_export(list.figures[i], (PlotlySize){320, 260, 1}, plotly_format(pr_text_of("png")),
                      &file, &warning, &error);
        buffer_release(&file);
    }
    fig_list_release(&list);
}
