/* [section] and [text]. */
#include "base/buffer.h"
#include "base/intern.h"
#include "input/input.h"
#include "report/blocks/block.h"
#include "text/text.h"

enum { MOST_TEXT_BYTES = 1 << 20 };

static const PrOption SECTION_OPTIONS[] = {{.name = "title"}, {0}};
static const PrOption TEXT_OPTIONS[] = {
    {.name = "text"},
    {.name = "file", .type = PR_OPTION_PATH},
    {0},
};

static void compose_section(Part *part, Composer *composer)
{
    const SourcePlan *source = part->definition->scope;
    const char *title = options_text(&part->definition->options, "title");
    title = title != NULL ? title : part->definition->local_name;
    if (source != NULL && composer->plan->source_count > 1 && strstr(title, source->name) == NULL) {
        title = intern_format("%s: %s", title, source->name);
    }
    composer_start_section(composer, title, source == NULL);
}

const BlockType SECTION_BLOCK = {.section = {.kind = "section", .options = SECTION_OPTIONS},
                                 .compose = compose_section};

static bool start_text(Part *part, Wiring *wiring, PrError *error)
{
    (void)wiring;
    const Options *options = &part->definition->options;
    const char **text = part->state;
    const char *path = options_text(options, "file");
    *text = options_text(options, "text");
    if (path == NULL) {
        return true;
    }
    if (*text != NULL || part->definition->scope != NULL) {
        return error_at(error, options_place(options, "file"), "%s",
                        *text != NULL ? "a [text] takes 'text' or 'file', not both"
                                      : "a default report cannot read files");
    }
    PrBuffer content = {0};
    bool ok = input_api.read_file(path, PR_READ_TEXT, MOST_TEXT_BYTES, &content, error);
    *text = buffer_intern(&content);
    return ok || error_locate(error, options_place(options, "file"));
}

static void compose_text(Part *part, Composer *composer)
{
    const char *text = *(const char **)part->state;
    bool has_rows = part->record == NULL ||
                    (part->record->health.failure == NULL && part->record->nothing_found == NULL);
    if (has_rows && pr_text_trim(pr_text_of(text)).size > 0) {
        composer_add_text(composer, part->definition, text);
    }
}

const BlockType TEXT_BLOCK = {.section = {.kind = "text", .options = TEXT_OPTIONS},
                              .state_size = sizeof(char *),
                              .start = start_text,
                              .compose = compose_text};
