/* NAME.md, and the same text for the summary of a GitHub Actions step. */
#include "base/buffer.h"
#include "base/error.h"
#include "render/output/markdown_blocks.h"
#include "render/output/markdown_page_one.h"
#include "render/output/output.h"
#include "render/wording/page_one.h"
#include "table/unit.h"
#include "text/log.h"
#include "time/calendar.h"

#include <stdio.h>
#include <sys/stat.h>

/* GitHub drops a step's whole summary once it reaches 1 MiB. */
enum { SIZE_LIMIT = (1 << 20) - 1 };

static const char CUT_NOTICE[] =
    "\n*The report was cut here to stay under 1 MiB. The other formats have all of it.*\n";

static void add_head(PrBuffer *out, const Document *document)
{
    markdown_add_heading(out, 1, document->title);
    markdown_add_paragraph(out, document->subtitle);
    if (document->period_text != NULL) {
        markdown_add_text(out, document->period_text);
        buffer_add(out, " · ");
        markdown_add_paragraph(out, zone_name(document->zone));
    }
    markdown_add_page_one(out, document);
}

static void add_standing(PrBuffer *out, const Document *document, const Finding *finding)
{
    static const char *const severities[] = {
        [PR_INFO] = "Info", [PR_WARNING] = "Warning", [PR_CRITICAL] = "Critical"};
    bool is_open = finding_is_open(finding);
    buffer_format(out, "- **%s",
                  is_open ? severities[finding->what.severity] : caption_finding_tone(finding));
    if (is_open && finding->status != FINDING_UNTRACKED) {
        buffer_format(out, ", %s", finding_status_name(finding->status));
    }
    buffer_add(out, "** · ");
    const char *age = caption_finding_age(document, finding);
    if (finding->status == FINDING_ONGOING && age != NULL) {
        buffer_format(out, "for %s · ", age);
    }
}

static void add_finding(PrBuffer *out, const Document *document, const Finding *finding)
{
    const PrFinding *what = &finding->what;
    add_standing(out, document, finding);
    if (what->subject != NULL || what->url != NULL) {
        markdown_add_link(out, what->subject != NULL ? what->subject : "Details", what->url);
        buffer_add(out, " · ");
    }
    buffer_add(out, finding->status == FINDING_RECOVERED ? "Last time: " : "");
    markdown_add_text(out, what->message);
    const char *advice = caption_advice(document, finding, NULL);
    if (advice != NULL) {
        buffer_add(out, "  \n  ");
        markdown_add_text(out, advice);
    }
    buffer_add_char(out, '\n');
}

static void add_findings(PrBuffer *out, const Document *document, const char *title,
                         const Finding *list, size_t count)
{
    if (count == 0) {
        return;
    }
    markdown_add_heading(out, 2, title);
    for (size_t i = 0; i < count; i++) {
        add_finding(out, document, &list[i]);
    }
    buffer_add_char(out, '\n');
}

/* A section of charts alone may come to nothing, and then has no heading either. */
static void add_section(PrBuffer *out, const Section *section)
{
    PrBuffer body = {0};
    for (size_t i = 0; i < section->block_count; i++) {
        markdown_add_block(&body, &section->blocks[i]);
    }
    if (body.size > 0) {
        markdown_add_heading(out, 2, section->title);
        buffer_append(out, buffer_text(&body));
    }
    buffer_release(&body);
}

static void add_health_row(PrBuffer *out, const Document *document, const SourceHealth *source)
{
    const char *cells[] = {
        source->name,
        source->failure != NULL ? "failed" : "read",
        unit_figure((double)source->file_count, NULL),
        health_amount(source),
        unit_figure((double)source->skipped_rows, NULL),
        health_coverage(document, source),
        health_staleness(document, source),
    };
    for (size_t i = 0; i < PR_COUNT(cells); i++) {
        buffer_add(out, "| ");
        markdown_add_text(out, cells[i] != NULL ? cells[i] : "–");
        buffer_add_char(out, ' ');
    }
    buffer_add(out, "|\n");
}

static void add_source_item(PrBuffer *out, const SourceHealth *source, const char *text)
{
    buffer_add(out, "- ");
    markdown_add_text(out, source->name);
    buffer_add(out, ": ");
    markdown_add_text(out, text);
    buffer_add_char(out, '\n');
}

static void add_remarks(PrBuffer *out, const SourceHealth *source)
{
    if (source->failure != NULL) {
        add_source_item(out, source, source->failure);
    }
    for (size_t i = 0; i < source->remark_count; i++) {
        add_source_item(out, source, remark_text(&source->remarks[i]));
    }
    if (source->remarks_left_out > 0) {
        char *more = mem_format("and %zu more", source->remarks_left_out);
        add_source_item(out, source, more);
        free(more);
    }
}

static void add_health(PrBuffer *out, const Document *document)
{
    markdown_add_heading(out, 2, "Data health");
    buffer_add(out, "| Source | Status | Files | Read | Skipped | Covers | Newest row |\n"
                    "|:--|:--|--:|--:|--:|:--|:--|\n");
    for (size_t i = 0; i < document->source_count; i++) {
        add_health_row(out, document, &document->sources[i]);
    }
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < document->source_count; i++) {
        add_remarks(out, &document->sources[i]);
    }
}

/* Removes and returns the last line of *text, which ends with a newline. */
static PrText take_last_line(PrText *text)
{
    const char *before = memrchr(text->data, '\n', text->size - 1);
    size_t kept = before != NULL ? (size_t)(before - text->data) + 1 : 0;
    PrText line = pr_text_after(*text, kept);
    text->size = kept;
    return line;
}

/* The whole lines within `size`, less any heading or table head that would be left dangling. */
static PrText clean_start(PrText text, size_t size)
{
    const char *end = memrchr(text.data, '\n', size);
    text.size = end != NULL ? (size_t)(end - text.data) + 1 : 0;
    while (text.size > 0) {
        PrText rest = text;
        PrText line = take_last_line(&rest);
        if (pr_text_starts(line, "|:") || pr_text_starts(line, "|-")) {
            take_last_line(&rest);
        } else if (line.data[0] != '#' && line.data[0] != '\n' &&
                   !(line.data[0] == '|' && pr_text_ends(rest, "\n\n"))) {
            break;
        }
        text = rest;
    }
    return text;
}

/* Appends as much of `text` as fits in `room` bytes; false if not even the notice does. */
static bool add_fitted(PrBuffer *out, PrText text, size_t room)
{
    if (text.size <= room) {
        buffer_append(out, text);
        return true;
    }
    if (room < strlen(CUT_NOTICE)) {
        return false;
    }
    buffer_append(out, clean_start(text, room - strlen(CUT_NOTICE)));
    buffer_add(out, CUT_NOTICE);
    return true;
}

static bool append_to_summary(const char *path, PrText text, PrError *error)
{
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        return error_errno(error, "append to", path);
    }
    struct stat status;
    size_t used = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    PrBuffer addition = {0};
    buffer_add(&addition, used > 0 ? "\n\n" : "");
    used += addition.size;
    bool ok = (used < SIZE_LIMIT && add_fitted(&addition, text, SIZE_LIMIT - used)) ||
              error_set(error, "%s is already at GitHub's limit of 1 MiB", path);
    if (ok && fwrite(addition.data, 1, addition.size, file) != addition.size) {
        ok = error_errno(error, "append to", path);
    }
    if (fclose(file) != 0 && ok) {
        ok = error_errno(error, "append to", path);
    }
    buffer_release(&addition);
    return ok;
}

bool markdown_write(const Document *document, Output *output, PrError *error)
{
    PrBuffer whole = {0};
    add_head(&whole, document);
    for (size_t i = 0; i < document->section_count; i++) {
        add_section(&whole, &document->sections[i]);
    }
    markdown_add_events(&whole, document);
    if (needs_finding_list(document, leading_story_count(&document->page_one))) {
        add_findings(&whole, document, TITLE_FINDINGS, document->listed, document->listed_count);
    }
    add_findings(&whole, document, TITLE_MUTED, document->muted, document->muted_count);
    add_health(&whole, document);

    PrBuffer fitted = {0};
    add_fitted(&fitted, buffer_text(&whole), SIZE_LIMIT);
    bool ok = output_add(output, ".md", buffer_text(&fitted), error);
    /* The summary is a courtesy: losing it is no reason to lose the report. */
    const char *summary = getenv("GITHUB_STEP_SUMMARY");
    PrError fault;
    if (ok && summary != NULL && summary[0] != '\0' &&
        !append_to_summary(summary, buffer_text(&whole), &fault)) {
        log_line(LOG_WARNING, "no step summary was written: %s", fault.message);
    }
    buffer_release(&fitted);
    buffer_release(&whole);
    return ok;
}
