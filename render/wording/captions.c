#include "render/wording/captions.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "document/view.h"
#include "table/unit.h"
#include "text/text.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

const char *anchor_of_section(const Section *section)
{
    return intern_format("section-%s", section->id);
}

const char *anchor_of_block(const char *id)
{
    return intern_format("block-%s", id);
}

const char *anchor_of_reference(const Reference *reference)
{
    if (reference->block == NULL) {
        return NULL;
    }
    if (reference->row != PR_NOT_FOUND) {
        return intern_format("row-%zu-%s", reference->row, reference->block);
    }
    if (reference->panel != PR_NOT_FOUND) {
        return intern_format("panel-%zu-%s", reference->panel, reference->block);
    }
    return anchor_of_block(reference->block);
}

const char *caption_title(const Document *document)
{
    return document->title != NULL ? document->title : intern_string("Report");
}

static void add_part(PrBuffer *line, const char *part)
{
    if (part != NULL) {
        buffer_format(line, "%s%s", line->size > 0 ? " · " : "", part);
    }
}

const char *caption_byline(const Document *document)
{
    PrBuffer line = {0};
    add_part(&line, document->period_text);
    const char *zone = zone_name(document->zone);
    if (document->period_text != NULL && strstr(document->period_text, zone) == NULL) {
        add_part(&line, zone);
    }
    add_part(&line, document->author);
    return buffer_intern(&line);
}

const char *caption_colophon(const Document *document)
{
    PrBuffer line = {0};
    buffer_add(&line, "perfreport ");
    buffer_append(&line, pr_text_of(document->version));
    time_append(&line, document->period.now, document->zone, " · %Y-%m-%d %H:%M ");
    buffer_add(&line, zone_name(document->zone));
    return buffer_intern(&line);
}

const char *caption_day(PrTime time, const PrZone *zone)
{
    PrBuffer text = {0};
    buffer_format(&text, "%d", civil_from_time(time, zone).day);
    time_append(&text, time, zone, " %b");
    return buffer_intern(&text);
}

Tone tone_of_severity(PrSeverity severity)
{
    static const Tone TONES[] = {
        [PR_INFO] = TONE_INFO, [PR_WARNING] = TONE_WARNING, [PR_CRITICAL] = TONE_CRITICAL};
    return TONES[severity];
}

Tone tone_of_finding(const Finding *finding)
{
    if (finding->status == FINDING_MUTED) {
        return TONE_INFO;
    }
    bool is_good = finding->status == FINDING_RECOVERED ||
                   (finding->is_good_news && finding->what.severity == PR_INFO);
    return is_good ? TONE_GOOD : tone_of_severity(finding->what.severity);
}

static Tone tone_of_concern(PrSeverity severity)
{
    return severity == PR_INFO ? TONE_GOOD : tone_of_severity(severity);
}

Tone tone_of_verdict(const Document *document)
{
    FindingCounts counts = document_count_findings(document);
    if (counts.open[PR_CRITICAL] + counts.open[PR_WARNING] > 0) {
        return counts.open[PR_CRITICAL] > 0 ? TONE_CRITICAL : TONE_WARNING;
    }
    return counts.knows_all ? TONE_GOOD : TONE_INFO;
}

Tone tone_of_completeness(const Document *document)
{
    PrSeverity severity = PR_INFO;
    document_completeness(document, &severity);
    return tone_of_concern(severity);
}

Tone tone_of_report(const Document *document)
{
    Tone verdict = tone_of_verdict(document);
    return verdict == TONE_GOOD ? tone_of_completeness(document) : verdict;
}

const char *caption_finding_tone(const Finding *finding)
{
    static const char *const NAMES[] = {[TONE_INFO] = "Note",
                                        [TONE_WARNING] = "Warning",
                                        [TONE_CRITICAL] = "Critical",
                                        [TONE_GOOD] = "Better"};
    if (!finding_is_open(finding)) {
        return intern_string(finding->status == FINDING_MUTED ? "Muted" : "Recovered");
    }
    return intern_string(NAMES[tone_of_finding(finding)]);
}

/* Runs are a day apart give or take some minutes, so days are rounded. */
const char *caption_finding_age(const Document *document, const Finding *finding)
{
    double hours = ((double)document->period.now - (double)finding->since) / (double)PR_HOUR;
    if (finding->since == PR_NULL_INT || finding->has_ended || hours < 1) {
        return NULL;
    }
    const char *age =
        hours < 23 ? pr_counted(llround(hours), "hour") : pr_counted(llround(hours / 24), "day");
    return finding->may_be_older ? intern_format("at least %s", age) : age;
}

static const char *word_status(const Document *document, const Finding *finding)
{
    const char *age = caption_finding_age(document, finding);
    if (finding->status == FINDING_ONGOING) {
        return age != NULL ? intern_format("For %s", age) : "Ongoing";
    }
    if (finding->status == FINDING_UNCHECKED) {
        return "Unchecked";
    }
    return finding->status == FINDING_NEW ? "New" : NULL;
}

const char *caption_finding_origin(const Document *document, const Finding *finding)
{
    PrBuffer line = {0};
    add_part(&line, word_status(document, finding));
    add_part(&line, document->source_count > 1 ? finding->source : NULL);
    return buffer_intern(&line);
}

static const char *lead_with_subject(const PrFinding *what)
{
    if (what->subject == NULL || what->message == NULL) {
        return what->message != NULL ? what->message : what->subject;
    }
    if (strcasestr(what->message, what->subject) != NULL) {
        return what->message;
    }
    return intern_format("%s: %s", what->subject, what->message);
}

const char *caption_finding(const Finding *finding)
{
    const char *text = lead_with_subject(&finding->what);
    return finding->status == FINDING_RECOVERED ? intern_format("Last time: %s", text) : text;
}

static const char *explain_mute(const Document *document, const Finding *finding)
{
    PrBuffer text = {0};
    if (finding->muted_until != PR_NULL_INT) {
        time_append(&text, finding->muted_until, document->zone, "Until %Y-%m-%d");
    }
    buffer_format(&text, "%s: %s", text.size > 0 ? "" : "With no end date", finding->status_reason);
    return buffer_intern(&text);
}

const char *caption_advice(const Document *document, const Finding *finding, const Finding *above)
{
    if (finding->status == FINDING_MUTED) {
        return explain_mute(document, finding);
    }
    if (finding->status == FINDING_UNCHECKED) {
        return intern_format("This is how it stood when it was last checked. %s",
                             finding->status_reason);
    }
    bool is_repeat = above != NULL && above->status == finding->status &&
                     text_equal(above->what.advice, finding->what.advice);
    return finding->status == FINDING_RECOVERED || is_repeat ? NULL : finding->what.advice;
}

const char *caption_table_foot(const TableView *view)
{
    return view->total_rows == 0 ? intern_string("No rows") : view_cut_text(view);
}

static bool is_half_chart(const Block *block)
{
    return block->kind == BLOCK_CHART && block->chart->half_width;
}

bool section_has_pair_at(const Section *section, size_t block)
{
    return block + 1 < section->block_count && is_half_chart(&section->blocks[block]) &&
           is_half_chart(&section->blocks[block + 1]);
}

int tile_direction(const Tile *tile)
{
    if (tile->change == NULL || strpbrk(tile->change, "123456789") == NULL) {
        return 0;
    }
    return (tile->value > tile->previous) - (tile->value < tile->previous);
}

const char *caption_tile_previous(const Tile *tile)
{
    if (tile->change == NULL || isnan(tile->previous)) {
        return NULL;
    }
    return intern_format("from %s", unit_figure(tile->previous, tile->unit));
}

const double *tile_trend(const Tile *tile, size_t *count)
{
    if (tile->trend_count > 1) {
        *count = tile->trend_count;
        return tile->trend;
    }
    /* Two periods would only draw the change again. */
    *count = tile->period_count;
    return *count > 2 ? tile->periods : NULL;
}

const char *caption_contribution(const Breakdown *split, size_t index)
{
    const Contribution *part = &split->parts[index];
    const char *name =
        part->name != NULL ? entities_name(&(PrEntity){split->kind, part->name}, 1) : "others";
    return intern_format("%s %s", name, part->text);
}
