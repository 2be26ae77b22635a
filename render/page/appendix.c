/* The closing sections: data health and provenance. */
#include "render/wording/appendix.h"
#include "base/buffer.h"
#include "render/page/blocks.h"

static const Font NAME_FONT = {.size = 12, .face = FACE_BOLD};
static const Font DETAIL_FONT = {.size = 11.5};

enum {
    NAME_WIDTH = 104,
    NAME_CLEARANCE = 12,
    SYMBOL_SIZE = 9,
    SYMBOL_INDENT = 15,
    GAP_SOURCE = 9,
    GAP_LINE = 2,
    DETAIL_MOST_LINES = 14
};

/* The lines about one source, of which the first carries its name. */
typedef struct Details {
    Flow *flow;
    const char *name; /* NULL once it is set */
} Details;

static Strip *add_detail(Details *details, double indent, Color color, const char *text)
{
    Flow *flow = details->flow;
    Strip *strip = flow_add(flow, details->name != NULL ? GAP_SOURCE : GAP_LINE);
    strip_lines(flow, strip, (Rect){.width = NAME_WIDTH - NAME_CLEARANCE},
                (TextStyle){NAME_FONT, flow->theme->text}, details->name, 1);
    details->name = NULL;
    Rect area = {NAME_WIDTH + indent, font_baseline(NAME_FONT) - font_baseline(DETAIL_FONT),
                 flow->width - NAME_WIDTH - indent, 0};
    strip->height =
        strip_lines(flow, strip, area, (TextStyle){DETAIL_FONT, color}, text, DETAIL_MOST_LINES);
    strip->break_cost = BREAK_IN_CHART;
    return strip;
}

static void add_remark(Details *details, PrSeverity severity, const char *text)
{
    Strip *strip = add_detail(details, SYMBOL_INDENT, details->flow->theme->text, text);
    Spot center = {NAME_WIDTH + SYMBOL_SIZE / 2.0, font_line_height(NAME_FONT) / 2};
    strip_tone_symbol(details->flow, strip, center, SYMBOL_SIZE, tone_of_severity(severity));
}

static const char *list_files(const SourceHealth *source, double width)
{
    PrBuffer list = {0};
    for (size_t i = 0; i < source->file_count && i < APPENDIX_NAMED_FILES; i++) {
        buffer_format(&list, "%s%s", i > 0 ? ", " : "",
                      font_fit(DETAIL_FONT, source->files[i], width, ELLIPSIS_MIDDLE));
    }
    const char *more = appendix_more_files(source);
    if (more != NULL) {
        buffer_format(&list, " %s", more);
    }
    return buffer_intern(&list);
}

static void set_details(Flow *flow, const SourceHealth *source)
{
    Details details = {flow, source->name};
    Color soft = flow->theme->soft_text;
    if (source->failure != NULL) {
        add_remark(&details, PR_CRITICAL, source->failure);
    }
    if (source->file_count > 0) {
        double width = flow->width - NAME_WIDTH - NAME_CLEARANCE;
        add_detail(&details, 0, soft, list_files(source, width));
    }
    for (size_t i = 0; i < source->remark_count; i++) {
        add_remark(&details, source->remarks[i].severity, remark_text(&source->remarks[i]));
    }
    const char *more = appendix_more_remarks(source);
    if (more != NULL) {
        add_detail(&details, SYMBOL_INDENT, soft, more);
    }
}

void flow_health(Flow *flow)
{
    const Document *document = flow->document;
    if (document->source_count == 0) {
        return;
    }
    flow_section_heading(flow, ANCHOR_HEALTH, TITLE_HEALTH);
    AppendixTable table = appendix_health(document);
    flow_table(flow, &table.view);
    appendix_release(&table);
    flow->strips[flow->strip_count - 1]->break_cost = BREAK_IN_CHART;
    for (size_t i = 0; i < document->source_count; i++) {
        set_details(flow, &document->sources[i]);
    }
}

void flow_provenance(Flow *flow)
{
    AppendixTable table = appendix_provenance(flow->document);
    if (table.view.shown_rows > 0) {
        flow_section_heading(flow, ANCHOR_PROVENANCE, TITLE_PROVENANCE);
        flow_table(flow, &table.view);
    }
    appendix_release(&table);
}
