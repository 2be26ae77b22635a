#include "cli/run/summary.h"

#include "base/buffer.h"
#include "render/wording/page_one.h"
#include "table/unit.h"
#include "text/log.h"
#include "text/quote.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <stdio.h>

enum { MOST_SKIPS = 3, MOST_WARNINGS = 5, MOST_STORIES = 5, MOST_LISTED_FILES = 6 };

static const char *count_text(int64_t count)
{
    return unit_figure((double)count, NULL);
}

static void show_remarks(const SourceHealth *source, bool are_skips, size_t most)
{
    size_t seen = 0;
    for (size_t i = 0; i < source->remark_count; i++) {
        const Remark *remark = &source->remarks[i];
        if ((remark->rows > 0) == are_skips) {
            bool is_loud = remark->severity >= PR_WARNING && ++seen <= most;
            log_line(is_loud ? LOG_WARNING : LOG_DEBUG, "%s", remark_text(remark));
        }
    }
    if (seen > most && !log_shows(LOG_DEBUG)) {
        log_line(LOG_WARNING, "%s: -v and the report's data health list more", source->name);
    }
}

void summary_of_remarks(const SourceHealth *source)
{
    show_remarks(source, false, MOST_WARNINGS);
    show_remarks(source, true, MOST_SKIPS);
}

void summary_of_source(const SourceHealth *source, const PrZone *zone)
{
    if (source->failure != NULL) {
        summary_of_remarks(source);
        log_line(LOG_ERROR, "%s: %s", source->name, source->failure);
        return;
    }
    PrBuffer line = {0};
    buffer_format(&line, "Read %s: %s", source->name, health_amount(source));
    if (source->file_count > 0) {
        buffer_format(&line, " from %s file%s (%s)", count_text((int64_t)source->file_count),
                      pr_plural((int64_t)source->file_count),
                      unit_figure((double)source->bytes, "B"));
    }
    if (source->first != PR_NULL_INT) {
        buffer_format(&line, ", %s", time_range_text(source->first, source->last, zone));
    }
    if (source->skipped_rows > 0) {
        buffer_format(&line, "; %s skipped", count_text(source->skipped_rows));
    }
    log_line(LOG_INFO, "%s", line.data);
    buffer_release(&line);
    summary_of_remarks(source);
}

static void show_story(const Story *story)
{
    PrBuffer line = {0};
    buffer_format(&line, "  %s", severity_name(story->severity));
    buffer_add(&line, story->status == FINDING_NEW ? ", new" : "");
    buffer_add(&line, story->status == FINDING_UNCHECKED ? ", not checked again" : "");
    log_line(LOG_INFO, "%s: %s", line.data, caption_story_headline(story));
    buffer_release(&line);
    const char *details[] = {caption_story_body(story), caption_story_facts(story)};
    for (size_t i = 0; i < PR_COUNT(details); i++) {
        if (details[i] != NULL) {
            log_line(LOG_INFO, "    %s", details[i]);
        }
    }
}

static void show_aside(const char *label, const Aside *aside)
{
    if (aside->text != NULL) {
        log_line(LOG_INFO, "  %s: %s", label, aside->text);
    }
}

void summary_of_findings(const Document *document)
{
    const PageOne *page = &document->page_one;
    size_t leading = leading_story_count(page);
    size_t shown = leading < MOST_STORIES ? leading : MOST_STORIES;
    log_line(LOG_INFO, "%s", document_verdict(document));
    for (size_t i = 0; i < shown; i++) {
        show_story(&page->stories[i]);
    }
    if (shown < leading) {
        log_line(LOG_INFO, "  not shown here: %s", caption_unshown(page, shown));
    }
    show_aside("better", &page->better);
    show_aside("muted", &page->muted);
    show_aside("not checked", &page->unchecked);
}

/* The single charts and tables, which lie one folder deeper, are only counted. */
void summary_of_files(const char *const *paths, size_t count)
{
    const char *deepest = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *folder = pr_path_folder(paths[i]);
        deepest = pr_text_of(folder).size > pr_text_of(deepest).size ? folder : deepest;
    }
    size_t deep_count = 0;
    for (size_t i = 0; deepest != NULL && i < count; i++) {
        deep_count += text_equal(pr_path_folder(paths[i]), deepest);
    }
    bool counts_them = deep_count > 1 && (deep_count < count || count > MOST_LISTED_FILES);
    PrBuffer list = {0};
    for (size_t i = 0; i < count; i++) {
        if (!counts_them || !text_equal(pr_path_folder(paths[i]), deepest)) {
            buffer_format(&list, "%s%s", list.size > 0 ? ", " : "", paths[i]);
        }
    }
    if (counts_them) {
        buffer_format(&list, "%s%zu files in %s/", list.size > 0 ? " and " : "", deep_count,
                      deepest);
    }
    log_line(LOG_INFO, "Wrote %s",
             count > 0 ? list.data : "no files: there was nothing for these formats");
    buffer_release(&list);
}

void summary_announce(const char *line, const char *path)
{
    static const char MARK[] = "{path}";
    if (line == NULL) {
        return;
    }
    PrBuffer text = {0};
    for (const char *mark; (mark = strstr(line, MARK)) != NULL; line = mark + strlen(MARK)) {
        quote_append(&text, (PrText){line, (size_t)(mark - line)}, PR_QUOTE_TERMINAL);
        quote_add(&text, path, PR_QUOTE_TERMINAL);
    }
    quote_add(&text, line, PR_QUOTE_TERMINAL);
    puts(buffer_text(&text).data);
    buffer_release(&text);
}
