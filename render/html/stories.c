#include "render/html/stories.h"

#include "render/chart/evidence_plot.h"
#include "render/html/links.h"
#include "render/html/markup.h"
#include "render/wording/page_one.h"

static const Rect PLOT_BOX = {0, 0, 230, 72};

/* Further stories are folded away, as the reader has two minutes. */
enum { MOST_UNFOLDED = 7, MOST_NOTES = 3 };

/* Each stretch starts with a line of no length, which shows a lone value as a dot. */
static void add_series(PrBuffer *page, const char *class, const Spot *spots, size_t count)
{
    buffer_format(page, "<path class=\"%s\" d=\"", class);
    for (size_t i = 0; i < count; i++) {
        if (!isnan(spots[i].y)) {
            bool starts = i == 0 || isnan(spots[i - 1].y);
            buffer_format(page, "%c%.1f %.1f%s", starts ? 'M' : 'L', spots[i].x, spots[i].y,
                          starts ? "h0" : "");
        }
    }
    buffer_add(page, "\"/>");
}

static void add_guides(PrBuffer *page, const EvidencePlot *plot)
{
    Rect area = plot->area;
    if (plot->trouble.height > 0) {
        buffer_format(page, "<rect x=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>", plot->trouble.x,
                      plot->trouble.width, plot->trouble.height);
    }
    buffer_format(page, "<path class=\"axis\" d=\"M0 %.1fh%.1f\"/>", area.height, area.width);
    if (!isnan(plot->baseline_y)) {
        buffer_format(page, "<path class=\"baseline\" d=\"M0 %.1fh%.1f\"/>", plot->baseline_y,
                      area.width);
    }
    if (!isnan(plot->event_x)) {
        buffer_format(page, "<path class=\"event\" d=\"M%.1f 0v%.1f\"/>", plot->event_x,
                      area.height + 2);
    }
}

static void add_plot(PrBuffer *page, const Document *document, const Story *story)
{
    PrArena arena = {0};
    const EvidencePlot *plot = evidence_place(&arena, document, story, PLOT_BOX);
    buffer_format(page, "<svg viewBox=\"0 0 %g %g\" role=\"img\"", PLOT_BOX.width, PLOT_BOX.height);
    html_add(page, " aria-label=\"{}\">", caption_evidence_course(story));
    add_guides(page, plot);
    size_t troubled = plot->end_troubled - plot->first_troubled;
    if (troubled < plot->spot_count) {
        add_series(page, "calm", plot->spots, plot->spot_count);
    }
    add_series(page, "troubled", plot->spots + plot->first_troubled, troubled);
    if (!isnan(plot->marked.y)) {
        buffer_format(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.4\"/>", plot->marked.x,
                      plot->marked.y);
    }
    for (size_t i = 0; i < plot->label_count; i++) {
        const EvidenceLabel *label = &plot->labels[i];
        buffer_format(page, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\"%s>", label->box.x,
                      label->box.y + font_baseline(label->font), label->font.size,
                      label->is_stressed ? " class=\"stressed\"" : "");
        html_add(page, "{}</text>", label->text);
    }
    buffer_add(page, "</svg>");
    arena_release(&arena);
}

static void add_evidence(PrBuffer *page, const Document *document, const Story *story, bool plotted)
{
    buffer_add(page, "<div class=\"evidence\"><p>");
    html_add(page, "<span>{}</span>", plotted ? caption_evidence(story) : NULL);
    html_add_if(page, "<a href=\"{}\" rel=\"noreferrer\">Open ↗</a>", story->url);
    html_link_to_story(page, document, story);
    buffer_add(page, "</p>");
    if (plotted) {
        add_plot(page, document, story);
    }
    buffer_add(page, "</div>");
}

static void add_story(PrBuffer *page, const Document *document, const Story *story, bool in_full)
{
    html_add(page, "<li class=\"{}{}\"><div><h2 class=\"marked\">{}",
             html_tone_class(tone_of_severity(story->severity)), in_full ? "" : " brief",
             caption_story_headline(story));
    html_add_if(page,
                story->status == FINDING_NEW ? " <span class=\"badge new\">{}</span>"
                                             : " <span class=\"badge\">{}</span>",
                caption_story_badge(story));
    buffer_add(page, "</h2>");
    if (in_full) {
        html_add(page, "<ul class=\"runs\"><li class=\"severity\">{}</li>",
                 caption_severity(story->severity));
        html_add_if(page, "<li class=\"cost\">{}</li>", caption_story_cost(story));
        html_add_if(page, "<li>{}</li>", story->whom);
        html_add_if(page, "<li>{}</li>", story->since_text);
        buffer_add(page, "</ul>");
        html_add_if(page, "<p>{}</p>", caption_story_body(story));
        html_add_if(page, "<p class=\"advice\">{}</p>", story->advice);
    }
    buffer_add(page, "</div>");
    add_evidence(page, document, story, in_full && story_has_plot(story));
    buffer_add(page, "</li>\n");
}

static void add_stories(PrBuffer *page, const Document *document, size_t first, size_t end)
{
    size_t leading = leading_story_count(&document->page_one);
    buffer_add(page, "<ol class=\"stories\">\n");
    for (size_t i = first; i < end; i++) {
        add_story(page, document, &document->page_one.stories[i], i < leading);
    }
    buffer_add(page, "</ol>\n");
}

static void add_closing(PrBuffer *page, const Document *document, size_t told)
{
    ClosingLine lines[MOST_CLOSING_LINES];
    size_t count = closing_lines(document, told, document->page_one.story_count, lines);
    buffer_add(page, count > 0 ? "<dl class=\"closing\">\n" : "");
    for (const ClosingLine *line = lines; line < lines + count; line++) {
        html_add(page, "<dt class=\"{}{}\">{}</dt>", html_tone_class(line->tone),
                 line->is_marked ? " marked" : "", line->label);
        html_add(page, "<dd><span>{}</span>", line->text);
        html_add_if(page, " <a href=\"#{}\">Show</a>", line->anchor);
        buffer_add(page, "</dd>\n");
    }
    buffer_add(page, count > 0 ? "</dl>\n" : "");
}

void html_stories(PrBuffer *page, const Document *document)
{
    size_t count = document->page_one.story_count;
    size_t leading = leading_story_count(&document->page_one);
    size_t shown = leading > MOST_UNFOLDED ? MOST_UNFOLDED : leading + MOST_NOTES;
    shown = count <= shown + 1 ? count : shown;
    if (shown > 0) {
        add_stories(page, document, 0, shown);
    }
    if (shown < count) {
        html_add(page, "<details class=\"more\"><summary>{}</summary>\n",
                 caption_unshown(&document->page_one, shown));
        add_stories(page, document, shown, count);
        buffer_add(page, "</details>\n");
    }
    add_closing(page, document, leading);
}
