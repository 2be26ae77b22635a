#include "render/output/markdown_page_one.h"

#include "base/buffer.h"
#include "render/chart/evidence_plot.h"
#include "render/output/markdown_blocks.h"
#include "render/wording/page_one.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

enum { MOST_EVENTS = 30 };

static void add_opening(PrBuffer *out, const PageOne *page)
{
    const char *rest = caption_opening_rest(page);
    buffer_add(out, "**");
    markdown_add_text(out, page->opening[0]);
    buffer_add(out, rest != NULL ? "** " : "**");
    markdown_add_text(out, rest);
    buffer_add(out, "\n\n");
}

/* `lead` is Markdown. */
static void add_led(PrBuffer *out, const char *lead, const char *text)
{
    if (text != NULL) {
        buffer_add(out, lead);
        markdown_add_text(out, text);
    }
}

static void add_story(PrBuffer *out, const Story *story)
{
    buffer_add(out, "### ");
    markdown_add_link(out, caption_story_headline(story), story->url);
    buffer_format(out, "\n\n**%s**", caption_severity(story->severity));
    if (caption_story_badge(story) != NULL) {
        buffer_format(out, " · **%s**", caption_story_badge(story));
    }
    add_led(out, " · ", caption_story_facts(story));
    add_led(out, "  \n", caption_story_body(story));
    if (story_has_plot(story)) {
        add_led(out, "  \n", caption_evidence_course(story));
        buffer_add(out, ": ");
        const PrEvidence *series = &story->evidence.series;
        EvidenceRange range = evidence_range(&story->evidence);
        markdown_add_scaled_sparkline(out, series->values, series->count, range.low, range.high);
    }
    add_led(out, "  \n**What to do:** ", story->advice);
    buffer_add(out, "\n\n");
}

void markdown_add_page_one(PrBuffer *out, const Document *document)
{
    const PageOne *page = &document->page_one;
    add_opening(out, page);
    markdown_add_tiles(out, document->tiles, document->tile_count);
    size_t told = leading_story_count(page);
    if (told > 0) {
        markdown_add_heading(out, 2,
                             pressing_story_count(page) > 0 ? "What needs attention" : "Notes");
    }
    for (size_t i = 0; i < told; i++) {
        add_story(out, &page->stories[i]);
    }
    ClosingLine lines[MOST_CLOSING_LINES];
    size_t count = closing_lines(document, told, told, lines);
    buffer_add(out, count > 0 ? "---\n\n" : "");
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "**%s:** ", lines[i].label);
        markdown_add_text(out, lines[i].text);
        buffer_add(out, i + 1 < count ? "  \n" : "\n\n");
    }
}

void markdown_add_events(PrBuffer *out, const Document *document)
{
    size_t count = 0;
    const Event *events = events_in_view(document, &count);
    if (count == 0) {
        return;
    }
    markdown_add_heading(out, 2, "Events");
    if (count > MOST_EVENTS) {
        buffer_format(out, "The last %d of %s:\n\n", MOST_EVENTS,
                      pr_counted((int64_t)count, "event"));
    }
    for (size_t i = count > MOST_EVENTS ? count - MOST_EVENTS : 0; i < count; i++) {
        time_append(out, events[i].time, document->zone, "- %Y-%m-%d %H:%M");
        add_led(out, " · ", events[i].text);
        buffer_add(out, i + 1 < count ? "\n" : "\n\n");
    }
}
