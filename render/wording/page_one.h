/* What every format says around the stories of page one. Text is interned. */
#ifndef RENDER_WORDING_PAGE_ONE_H
#define RENDER_WORDING_PAGE_ONE_H

#include "render/wording/captions.h"

/* The sentences of the opening after the first; NULL if there are none. */
const char *caption_opening_rest(const PageOne *page);

/* How many stories are warnings or worse. They come first. */
size_t pressing_story_count(const PageOne *page);
/* How many deserve to be told in full: those, or else the first few notes. */
size_t leading_story_count(const PageOne *page);

/* "Note", "Warning", "Critical". */
const char *caption_severity(PrSeverity severity);
const char *caption_story_headline(const Story *story);
/* "New", "Unchecked", or NULL. */
const char *caption_story_badge(const Story *story);
/* The summary and the context as one paragraph; NULL if there is neither. */
const char *caption_story_body(const Story *story);
/* "Cost: 467 GPU-hours", or NULL. */
const char *caption_story_cost(const Story *story);
/* The cost, whom it concerns and since when, between dots; NULL if all are unknown. */
const char *caption_story_facts(const Story *story);
/* What the small chart shows: "Latency". Never NULL. */
const char *caption_evidence(const Story *story);
/* The same for someone who cannot see it: "Latency, from 34.7 s to 38.9 s". */
const char *caption_evidence_course(const Story *story);

/* Counts those after the first `shown`: "3 more things that need attention and 4 notes", or NULL.
 */
const char *caption_unshown(const PageOne *page, size_t shown);
/* Whether the first `told` stories leave anything for the list of all findings to add. */
bool needs_finding_list(const Document *document, size_t told);

/* The events of the time that the report covers. */
const Event *events_in_view(const Document *document, size_t *count);

/* One of the lines that close page one. */
typedef struct ClosingLine {
    const char *label;
    const char *text;
    Tone tone;
    bool is_marked;     /* with the tone's symbol */
    const char *anchor; /* where there is more; may be NULL */
} ClosingLine;

enum { MOST_CLOSING_LINES = 6 };

/* For a page that tells `told` stories in full, and names `shown` in all. Returns how many. */
size_t closing_lines(const Document *document, size_t told, size_t shown,
                     ClosingLine lines[MOST_CLOSING_LINES]);

#endif
