#include "report/compose/figures.h"

#include "base/dict.h"
#include "base/intern.h"

static void add_reads(Document *document, const Definition *definition, PrDict *seen,
                      FigureOrigin *figure)
{
    for (size_t i = 0; i < definition->input_count + definition->side_count; i++) {
        const TableName *input = i < definition->input_count
                                     ? &definition->inputs[i]
                                     : &definition->sides[i - definition->input_count];
        const char *name = input->definition != NULL
                               ? intern_format("%zu", input->definition->index)
                               : intern_format("%s.%s", input->source->name, input->table);
        size_t known = dict_count(seen);
        if (dict_add(seen, pr_text_of(name)) < known) {
            continue;
        }
        if (input->definition != NULL) {
            add_reads(document, input->definition, seen, figure);
        } else {
            figure->reads =
                arena_append(&document->arena, figure->reads, figure->read_count, sizeof name);
            figure->reads[figure->read_count++] = name;
        }
    }
}

void figures_add(Document *document, const Definition *definition, const char *kind, const char *id)
{
    FigureOrigin figure = {kind, .id = id};
    PrDict *seen = dict_create();
    add_reads(document, definition, seen, &figure);
    dict_destroy(seen);
    document->figures =
        arena_append(&document->arena, document->figures, document->figure_count, sizeof figure);
    document->figures[document->figure_count++] = figure;
}
