#include "document/document.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "table/unit.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

#include <inttypes.h>

const Chart **document_charts(const Document *document, size_t *count)
{
    const Chart **charts = NULL;
    *count = 0;
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (size_t b = 0; b < section->block_count; b++) {
            if (section->blocks[b].kind == BLOCK_CHART) {
                charts = mem_append(charts, *count, sizeof(Chart *));
                charts[(*count)++] = section->blocks[b].chart;
            }
        }
    }
    return charts;
}

static int64_t count_failed_sources(const Document *document)
{
    int64_t failed = 0;
    for (size_t i = 0; i < document->source_count; i++) {
        failed += document->sources[i].failure != NULL;
    }
    return failed;
}

/* How many Plotly figures a report has that reads no source. */
static int64_t count_lone_figures(const Document *document)
{
    int64_t count = 0;
    for (size_t s = 0; document->source_count == 0 && s < document->section_count; s++) {
        for (size_t b = 0; b < document->sections[s].block_count; b++) {
            count += document->sections[s].blocks[b].kind == BLOCK_FIGURE;
        }
    }
    return count;
}

FindingCounts document_count_findings(const Document *document)
{
    FindingCounts counts = {.knows_all = !document->has_skipped_check};
    for (size_t i = 0; i < document->finding_count; i++) {
        const Finding *finding = &document->findings[i];
        counts.open[finding->what.severity] += finding_is_open(finding);
        counts.with_status[finding->status]++;
        counts.knows_all &= !finding_is_blind_spot(finding) && finding->status != FINDING_UNCHECKED;
        counts.failed_checks +=
            finding_is_blind_spot(finding) && finding->is_from_check && finding_is_open(finding);
    }
    counts.knows_all &= count_lone_figures(document) == 0;
    return counts;
}

static const char *count_troubles(const FindingCounts *counts)
{
    const char *critical = pr_counted(counts->open[PR_CRITICAL], "critical finding");
    const char *warnings = pr_counted(counts->open[PR_WARNING], "warning");
    if (counts->open[PR_CRITICAL] == 0) {
        return warnings;
    }
    return counts->open[PR_WARNING] > 0 ? intern_format("%s and %s", critical, warnings) : critical;
}

const char *document_verdict(const Document *document)
{
    if (count_lone_figures(document) > 0) {
        return pr_counted(count_lone_figures(document), "figure");
    }
    FindingCounts counts = document_count_findings(document);
    if (counts.open[PR_CRITICAL] + counts.open[PR_WARNING] == 0) {
        return counts.knows_all ? "Nothing needs attention"
                                : "Nothing found in what could be checked";
    }
    if (counts.failed_checks > 0) {
        return intern_format("%s; %s could not run", count_troubles(&counts),
                             pr_counted(counts.failed_checks, "check"));
    }
    return count_troubles(&counts);
}

static bool has_warning(const SourceHealth *source)
{
    for (size_t i = 0; i < source->remark_count; i++) {
        if (source->remarks[i].severity >= PR_WARNING && source->remarks[i].rows == 0) {
            return true;
        }
    }
    return false;
}

static void add_clause(PrBuffer *line, int64_t count, const char *noun, const char *predicate)
{
    if (count > 0) {
        buffer_format(line, "%s%s %s", line->size > 0 ? ", " : "", pr_counted(count, noun),
                      predicate);
    }
}

static const char *own_amount(const SourceHealth *source)
{
    for (size_t i = 0; i < source->provenance_count; i++) {
        if (strcmp(source->provenance[i].key, PROVENANCE_READ) == 0) {
            return source->provenance[i].value;
        }
    }
    return NULL;
}

const char *health_amount(const SourceHealth *source)
{
    return own_amount(source) != NULL ? own_amount(source) : pr_counted(source->rows, "row");
}

/* "48 rows and 2,000 runs". */
static const char *total_amount(const Document *document)
{
    enum { MOST_NAMED = 3 };
    const char **amounts = mem_allocate(document->source_count + 1, sizeof *amounts);
    size_t count = 1;
    int64_t rows = 0;
    for (size_t i = 0; i < document->source_count; i++) {
        amounts[count] = own_amount(&document->sources[i]);
        rows += amounts[count] == NULL ? document->sources[i].rows : 0;
        count += amounts[count] != NULL;
    }
    amounts[0] = pr_counted(rows, "row");
    size_t first = rows == 0 && count > 1;
    if (count - first > MOST_NAMED) {
        count = first + MOST_NAMED + 1;
        amounts[count - 1] = "more";
    }
    const char *total = pr_listed(amounts + first, count - first, count);
    free(amounts);
    return total;
}

const char *document_completeness(const Document *document, PrSeverity *severity)
{
    if (count_lone_figures(document) > 0) {
        *severity = PR_INFO;
        return "Shown as they were given; nothing in them was checked";
    }
    int64_t skipped = 0;
    int64_t doubtful = 0;
    for (size_t i = 0; i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        skipped += source->skipped_rows;
        doubtful += source->failure == NULL && has_warning(source);
    }
    int64_t failed = count_failed_sources(document);
    if (failed + skipped + doubtful == 0) {
        *severity = PR_INFO;
        return intern_format("%s read from %s, none skipped", total_amount(document),
                             pr_counted((int64_t)document->source_count, "source"));
    }
    *severity = failed > 0 ? PR_CRITICAL : PR_WARNING;
    PrBuffer line = {0};
    add_clause(&line, failed, "source", "failed");
    add_clause(&line, skipped, "row", "skipped");
    add_clause(&line, doubtful, "source", "with warnings");
    return buffer_intern(&line);
}

const char *time_range_text(PrTime first, PrTime last, const PrZone *zone)
{
    Civil from = civil_from_time(first, zone);
    Civil to = civil_from_time(last, zone);
    bool same_day = from.year == to.year && from.month == to.month && from.day == to.day;
    PrBuffer text = {0};
    time_append(&text, first, zone, "%Y-%m-%d %H:%M");
    if (!same_day || from.hour != to.hour || from.minute != to.minute) {
        time_append(&text, last, zone, same_day ? " to %H:%M" : " to %Y-%m-%d %H:%M");
    }
    return buffer_intern(&text);
}

const char *health_coverage(const Document *document, const SourceHealth *source)
{
    if (source->first == PR_NULL_INT) {
        return NULL;
    }
    return time_range_text(source->first, source->last, document->zone);
}

const char *health_staleness(const Document *document, const SourceHealth *source)
{
    if (source->last == PR_NULL_INT) {
        return NULL;
    }
    double age = ((double)document->period.now - (double)source->last) / (double)PR_SECOND;
    return intern_format(age >= 0 ? "%s old" : "%s ahead of the clock",
                         unit_figure(round(fabs(age)), "s"));
}

const char *remark_text(const Remark *remark)
{
    PrBuffer text = {0};
    if (remark->file != NULL && remark->line > 0) {
        buffer_format(&text, "%s:%" PRId64 ": ", remark->file, remark->line);
    } else if (remark->file != NULL) {
        buffer_format(&text, "%s: ", remark->file);
    }
    buffer_add(&text, remark->message);
    if (remark->rows > 0) {
        buffer_format(&text, " (%s skipped)", pr_counted(remark->rows, "row"));
    }
    return buffer_intern(&text);
}
