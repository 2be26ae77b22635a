#include "render/wording/page_one.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "table/unit.h"

#include <glib.h>

enum { MOST_LEADING_NOTES = 3, MOST_NAMED_EVENTS = 3, LONGEST_NAME = 64, KEPT_AT_EACH_END = 20 };

/* NULL if every part is. */
static const char *join(const char *const *parts, size_t count, const char *separator)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < count; i++) {
        if (parts[i] != NULL) {
            buffer_format(&text, "%s%s", text.size > 0 ? separator : "", parts[i]);
        }
    }
    const char *joined = buffer_intern(&text);
    return joined[0] != '\0' ? joined : NULL;
}

/* A path or the like that would fill whole lines loses its middle. */
static const char *shorten_names(const char *text)
{
    PrBuffer out = {0};
    for (const char *word = text; word != NULL && *word != '\0';) {
        const char *end = word + strcspn(word, " ");
        if (g_utf8_strlen(word, end - word) > LONGEST_NAME &&
            !g_unichar_iswide(g_utf8_get_char(word))) {
            const char *head_end = g_utf8_offset_to_pointer(word, KEPT_AT_EACH_END);
            buffer_format(&out, "%.*s…", (int)(head_end - word), word);
            word = g_utf8_offset_to_pointer(end, -KEPT_AT_EACH_END);
        }
        end += strspn(end, " ");
        buffer_append(&out, (PrText){word, (size_t)(end - word)});
        word = end;
    }
    return text != NULL ? buffer_intern(&out) : NULL;
}

const char *caption_opening_rest(const PageOne *page)
{
    size_t count = page->opening_count > 0 ? page->opening_count - 1 : 0;
    return shorten_names(join(page->opening + 1, count, " "));
}

const char *caption_story_headline(const Story *story)
{
    return shorten_names(story->headline);
}

size_t pressing_story_count(const PageOne *page)
{
    size_t count = 0;
    while (count < page->story_count && page->stories[count].severity > PR_INFO) {
        count++;
    }
    return count;
}

size_t leading_story_count(const PageOne *page)
{
    size_t pressing = pressing_story_count(page);
    return pressing > 0 ? pressing : MIN(page->story_count, MOST_LEADING_NOTES);
}

const char *caption_severity(PrSeverity severity)
{
    static const char *const NAMES[] = {
        [PR_INFO] = "Note", [PR_WARNING] = "Warning", [PR_CRITICAL] = "Critical"};
    return NAMES[severity];
}

const char *caption_story_badge(const Story *story)
{
    if (story->status == FINDING_UNCHECKED) {
        return "Unchecked";
    }
    return story->status == FINDING_NEW ? "New" : NULL;
}

const char *caption_story_body(const Story *story)
{
    const char *parts[] = {story->summary, join(story->context, story->context_count, " ")};
    const char *body = join(parts, PR_COUNT(parts), " ");
    /* The list of all findings has those names in full. */
    return story->trouble_count > 1 ? shorten_names(body) : body;
}

const char *caption_story_cost(const Story *story)
{
    return story->cost != NULL ? intern_format("Cost: %s", story->cost) : NULL;
}

const char *caption_story_facts(const Story *story)
{
    const char *parts[] = {caption_story_cost(story), story->whom, story->since_text};
    return join(parts, PR_COUNT(parts), " · ");
}

const char *caption_evidence(const Story *story)
{
    const char *label = story->evidence.series.label;
    if (label == NULL || label[0] == '\0') {
        return "Value";
    }
    /* A name from the data, such as p99_ms, stays as it is written. */
    bool is_words = label[strspn(label, "abcdefghijklmnopqrstuvwxyz ")] == '\0';
    return is_words ? intern_format("%c%s", g_ascii_toupper(label[0]), label + 1) : label;
}

const char *caption_evidence_course(const Story *story)
{
    const PrEvidence *series = &story->evidence.series;
    double first = NAN;
    double last = NAN;
    for (size_t i = 0; i < series->count; i++) {
        last = isfinite(series->values[i]) ? series->values[i] : last;
        first = isnan(first) ? last : first;
    }
    return intern_format("%s, from %s to %s", caption_evidence(story),
                         unit_figure(first, series->unit), unit_figure(last, series->unit));
}

bool needs_finding_list(const Document *document, size_t told)
{
    size_t alone = 0;
    for (size_t i = 0; i < told; i++) {
        const Story *story = &document->page_one.stories[i];
        alone += story->finding_count == 1 &&
                 strcmp(caption_story_headline(story), story->headline) == 0;
    }
    return alone < document->finding_count && document->listed_count > 0;
}

const char *caption_unshown(const PageOne *page, size_t shown)
{
    size_t pressing = pressing_story_count(page);
    int64_t counts[2] = {0};
    for (size_t i = shown; i < page->story_count; i++) {
        counts[i >= pressing] += (int64_t)MAX(1, page->stories[i].trouble_count);
    }
    const char *parts[] = {
        counts[0] == 0
            ? NULL
            : intern_format("%s that need%s attention", pr_counted(counts[0], "more thing"),
                            counts[0] == 1 ? "s" : ""),
        counts[1] == 0 ? NULL : pr_counted(counts[1], shown > pressing ? "more note" : "note")};
    return join(parts, PR_COUNT(parts), " and ");
}

/* The opening counts things and the verdict counts findings, so the verdict is repeated only where
 * each thing is one finding. */
static const char *word_grouping(const Document *document)
{
    const PageOne *page = &document->page_one;
    size_t pressing = pressing_story_count(page);
    int64_t things = 0;
    int64_t findings = 0;
    for (size_t i = 0; i < pressing; i++) {
        const Story *story = &page->stories[i];
        things += (int64_t)story->trouble_count;
        for (size_t j = 0; j < story->finding_count; j++) {
            findings += document->findings[story->findings[j]].what.severity > PR_INFO;
        }
    }
    if (findings <= things) {
        return things > 0 ? intern_format("The full list has %s.", document_verdict(document))
                          : NULL;
    }
    return intern_format(
        "The %s up %s.",
        things == 1 ? "one thing that needs attention sums"
                    : intern_format("%s that need attention sum", pr_counted(things, "thing")),
        pr_counted(findings, "finding"));
}

static const char *word_findings(const Document *document, size_t told, size_t shown)
{
    const PageOne *page = &document->page_one;
    size_t pressing = pressing_story_count(page);
    const char *unshown = caption_unshown(page, shown);
    const char *parts[] = {word_grouping(document),
                           unshown != NULL ? intern_format("Not shown here: %s.", unshown) : NULL,
                           told < MIN(shown, pressing) && unshown == NULL
                               ? "The one-line stories are told in full later."
                               : NULL};
    return join(parts, PR_COUNT(parts), " ");
}

/* Without a period: the time from which every source has rows, or the first rule on a chart. */
static PrTime report_start(const Document *document)
{
    if (document->period.is_set) {
        return document->period.start;
    }
    PrTime start = PR_NULL_INT;
    for (size_t i = 0; i < document->source_count; i++) {
        start = MAX(start, document->sources[i].first);
    }
    size_t count = 0;
    const Chart **charts = document_charts(document, &count);
    for (size_t i = 0; i < count; i++) {
        const Panel *panel = charts[i]->panels;
        for (size_t j = 0;
             charts[i]->panel_count > 0 && panel->has_events && j < panel->annotation_count; j++) {
            double time = (panel->annotations[j].at - 1) * (double)PR_SECOND;
            start = time < (double)start && time > (double)PR_NULL_INT ? (PrTime)time : start;
        }
    }
    free(charts);
    return start;
}

const Event *events_in_view(const Document *document, size_t *count)
{
    PrTime earliest = report_start(document);
    size_t first = 0;
    size_t end = document->event_count;
    while (end > 0 && document->events[end - 1].time >= document->period.end) {
        end--;
    }
    while (first < end && document->events[first].time < earliest) {
        first++;
    }
    *count = end - first;
    return *count > 0 ? &document->events[first] : NULL;
}

/* Newest first. */
static const char *word_events(const Document *document)
{
    size_t count = 0;
    const Event *events = events_in_view(document, &count);
    size_t named = MIN(count, MOST_NAMED_EVENTS);
    PrBuffer text = {0};
    for (size_t i = 0; i < named; i++) {
        const Event *event = &events[count - 1 - i];
        buffer_format(&text, "%s%s (%s)", i > 0 ? ", " : "", event->text,
                      caption_day(event->time, document->zone));
    }
    if (named < count) {
        buffer_format(&text, ", and %s", pr_counted((int64_t)(count - named), "earlier one"));
    }
    return count > 0 ? intern_format("%s.", buffer_intern(&text)) : NULL;
}

/* A quiet report's opening has said it already. */
static const char *word_data(const Document *document)
{
    PrSeverity severity = PR_INFO;
    const char *text = intern_format("%s.", document_completeness(document, &severity));
    const char *said = caption_opening_rest(&document->page_one);
    return severity == PR_INFO && said != NULL && strstr(said, text) != NULL ? NULL : text;
}

size_t closing_lines(const Document *document, size_t told, size_t shown,
                     ClosingLine lines[MOST_CLOSING_LINES])
{
    const PageOne *page = &document->page_one;
    const char *list = needs_finding_list(document, told) ? ANCHOR_FINDINGS : NULL;
    Tone completeness = tone_of_completeness(document);
    const ClosingLine all[MOST_CLOSING_LINES] = {
        {"Better", page->better.text, TONE_GOOD, true, list},
        {"Muted", page->muted.text, .anchor = ANCHOR_MUTED},
        {"Not checked", page->unchecked.text, TONE_WARNING, true, list},
        {"Events", word_events(document), .anchor = NULL},
        {"Findings", list != NULL ? word_findings(document, told, shown) : NULL,
         .anchor = told < pressing_story_count(page) ? ANCHOR_MORE_STORIES : list},
        {"Data", word_data(document), completeness, completeness != TONE_GOOD, ANCHOR_HEALTH},
    };
    size_t count = 0;
    for (size_t i = 0; i < MOST_CLOSING_LINES; i++) {
        if (all[i].text != NULL) {
            lines[count++] = all[i];
        }
    }
    return count;
}
