/* Wording that the PDF, the sheet and the HTML page share. Results are interned. */
#ifndef RENDER_WORDING_CAPTIONS_H
#define RENDER_WORDING_CAPTIONS_H

#include "document/document.h"

/* Names of places to link to. They cannot equal a section's or a block's. */
#define ANCHOR_SUMMARY "summary"
#define ANCHOR_MORE_STORIES "more-stories"
#define ANCHOR_FINDINGS "all-findings"
#define ANCHOR_MUTED "muted"
#define ANCHOR_HEALTH "data-health"
#define ANCHOR_PROVENANCE "provenance"

#define TITLE_SUMMARY "Summary"
#define TITLE_MORE_STORIES "More that needs attention"
#define TITLE_FINDINGS "All findings"
#define TITLE_MUTED "Muted"
#define TITLE_HEALTH "Data health"
#define TITLE_PROVENANCE "Provenance"

const char *anchor_of_section(const Section *section);
const char *anchor_of_block(const char *id);
/* That of the row or panel, or else of the block; NULL if it refers to nothing. */
const char *anchor_of_reference(const Reference *reference);

/* Never NULL. */
const char *caption_title(const Document *document);
/* The period, its zone and the author; "" if there is none of them. */
const char *caption_byline(const Document *document);
/* "perfreport 1.2.0 · 2026-03-16 08:00 UTC". */
const char *caption_colophon(const Document *document);

/* "3 Mar". */
const char *caption_day(PrTime time, const PrZone *zone);

/* How a line or a finding is marked: by a severity, or as good news. */
typedef enum Tone { TONE_INFO, TONE_WARNING, TONE_CRITICAL, TONE_GOOD } Tone;

Tone tone_of_severity(PrSeverity severity);
Tone tone_of_finding(const Finding *finding);
/* That of document_verdict and of document_completeness. */
Tone tone_of_verdict(const Document *document);
Tone tone_of_completeness(const Document *document);
/* The verdict's, unless all is well but for the data. */
Tone tone_of_report(const Document *document);
/* "Note", "Warning", "Critical", "Recovered", "Better", "Muted". */
const char *caption_finding_tone(const Finding *finding);
/* How long it has held, as "9 days"; NULL if that is unknown, or it is about something past. */
const char *caption_finding_age(const Document *document, const Finding *finding);
/* "New · train": its status if it is tracked, and its source if there are several. */
const char *caption_finding_origin(const Document *document, const Finding *finding);
/* The message, led by the subject unless it names that already. */
const char *caption_finding(const Finding *finding);
/* What stands under the message: why it is muted or unchecked, or else the advice. NULL if it has
 * recovered, or if the finding listed `above` it, if any, has the same advice. */
const char *caption_advice(const Document *document, const Finding *finding, const Finding *above);

/* What stands under a table that is empty or cut; NULL under a whole one. */
const char *caption_table_foot(const TableView *view);
/* Whether this block and the next are small charts, to be set side by side. */
bool section_has_pair_at(const Section *section, size_t block);

/* 1 if the tile's figure rose, -1 if it fell, else 0. */
int tile_direction(const Tile *tile);
/* "from 81.2%", or NULL if the tile shows no change. */
const char *caption_tile_previous(const Tile *tile);
/* Its course within the period, or else over the last periods; NULL if neither is known. */
const double *tile_trend(const Tile *tile, size_t *count);
/* "u10 −6 pts", "others +1 pt". */
const char *caption_contribution(const Breakdown *split, size_t index);

#endif
