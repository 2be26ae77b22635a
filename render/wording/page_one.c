#include "render/wording/page_one.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "table/unit.h"

#include <glib.h>

enum { MOST_LEADING_NOTES = 3 };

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

const char *caption_opening_rest(const PageOne *page)
{
    return page->opening_count > 1 ? join(page->opening + 1, page->opening_count - 1, " ") : NULL;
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
        return "Not checked again";
    }
    return story->status == FINDING_NEW ? "New" : NULL;
}

const char *caption_story_body(const Story *story)
{
    const char *parts[] = {story->summary, join(story->context, story->context_count, " ")};
    return join(parts, PR_COUNT(parts), " ");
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
        alone += document->page_one.stories[i].finding_count == 1;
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

static const char *word_findings(const Document *document, size_t shown)
{
    const PageOne *page = &document->page_one;
    const char *unshown = caption_unshown(page, shown);
    const char *parts[] = {
        unshown != NULL ? intern_format("Not shown here: %s.", unshown) : NULL,
        pressing_story_count(page) > 0
            ? intern_format("In all, the rules gave %s.", document_verdict(document))
            : NULL};
    return join(parts, PR_COUNT(parts), " ");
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
        {"Findings", list != NULL ? word_findings(document, shown) : NULL,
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
