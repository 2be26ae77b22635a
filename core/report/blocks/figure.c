/* [figure]: Plotly figures among the other blocks. */
#include "base/intern.h"
#include "plotly/read.h"
#include "report/blocks/block.h"
#include "text/log.h"

static const PrOption OPTIONS[] = {
    {.name = "path", .type = PR_OPTION_PATH},
    {.name = "title"},
    {.name = "note"},
    {0},
};

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    (void)wiring;
    const Definition *definition = part->definition;
    const char *path = options_text(&definition->options, "path");
    if (path == NULL || definition->scope != NULL) {
        return error_at(error, definition->place, "%s",
                        path == NULL ? "a [figure] needs the 'path' of a Plotly figure"
                                     : "a default report cannot read files");
    }
    PrError fault;
    if (!fig_read_file(path, part->state, &fault)) {
        part->failure = intern_string(fault.message);
    }
    return true;
}

static void compose(Part *part, Composer *composer)
{
    const Options *options = &part->definition->options;
    const FigList *list = part->state;
    for (size_t i = 0; i < list->count; i++) {
        const Fig *figure = list->figures[i];
        for (size_t n = 0; n < figure->note_count; n++) {
            log_line(LOG_WARNING, "%s: %s", options_text(options, "path"), figure->notes[n]);
        }
        composer_add_figure(composer, part->definition, figure,
                            i == 0 ? options_text(options, "title") : NULL,
                            i == 0 ? options_text(options, "note") : NULL);
    }
}

static void release(Part *part)
{
    fig_list_release(part->state);
}

const BlockType FIGURE_BLOCK = {
    .section = {.kind = "figure", .options = OPTIONS},
    .state_size = sizeof(FigList),
    .start = start,
    .compose = compose,
    .release = release,
};
