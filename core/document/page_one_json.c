#include "document/page_one_json.h"

#include "document/finding_json.h"

static bool open_or_null(PrJsonWriter *writer, const char *key, bool exists)
{
    if (exists) {
        pr_json_open(writer, key, '{', PR_JSON_ONE_LINE);
    } else {
        pr_json_put_text(writer, key, NULL);
    }
    return exists;
}

static void put_index(PrJsonWriter *writer, const char *key, size_t index)
{
    pr_json_put_integer(writer, key, index != PR_NOT_FOUND ? (int64_t)index : PR_NULL_INT);
}

void reference_put_json(PrJsonWriter *writer, const Reference *reference)
{
    if (open_or_null(writer, "shown_in", reference->block != NULL)) {
        pr_json_put_text(writer, "id", reference->block);
        pr_json_put_text(writer, "title", reference->title);
        put_index(writer, "panel", reference->panel);
        put_index(writer, "row", reference->row);
        pr_json_close(writer, '}');
    }
}

static void put_part(PrJsonWriter *writer, const char *name, double amount)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "name", name);
    pr_json_put_number(writer, "amount", amount);
    pr_json_close(writer, '}');
}

void breakdown_put_json(PrJsonWriter *writer, const Breakdown *split)
{
    if (!open_or_null(writer, "split", split->part_count > 0)) {
        return;
    }
    pr_json_put_text(writer, "by", split->kind);
    pr_json_put_text(writer, "sentence", split->sentence);
    pr_json_open(writer, "parts", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < split->part_count; i++) {
        put_part(writer, split->parts[i].name, split->parts[i].amount);
    }
    if (split->remainder != 0) {
        put_part(writer, NULL, split->remainder);
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

static void put_sentences(PrJsonWriter *writer, const char *key, const char *const *sentences,
                          size_t count)
{
    pr_json_open(writer, key, '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < count; i++) {
        pr_json_put_text(writer, NULL, sentences[i]);
    }
    pr_json_close(writer, ']');
}

static void put_findings(PrJsonWriter *writer, const size_t *findings, size_t count)
{
    pr_json_open(writer, "findings", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < count; i++) {
        put_index(writer, NULL, findings[i]);
    }
    pr_json_close(writer, ']');
}

static void put_evidence(PrJsonWriter *writer, const Evidence *evidence)
{
    const PrEvidence *series = &evidence->series;
    if (!open_or_null(writer, "evidence", series->count > 0)) {
        return;
    }
    pr_json_put_text(writer, "label", series->label);
    pr_json_put_text(writer, "unit", series->unit);
    pr_json_put_number(writer, "baseline", evidence->baseline);
    pr_json_put_time(writer, "onset", evidence->onset);
    pr_json_open(writer, "times", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; series->times != NULL && i < series->count; i++) {
        pr_json_put_time(writer, NULL, series->times[i]);
    }
    pr_json_close(writer, ']');
    pr_json_open(writer, "values", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < series->count; i++) {
        pr_json_put_number(writer, NULL, series->values[i]);
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

static void put_story(PrJsonWriter *writer, const Story *story)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "headline", story->headline);
    pr_json_put_text(writer, "severity", severity_name(story->severity));
    pr_json_put_text(writer, "status", finding_status_name(story->status));
    pr_json_put_text(writer, "summary", story->summary);
    put_sentences(writer, "context", story->context, story->context_count);
    pr_json_put_text(writer, "advice", story->advice);
    pr_json_put_text(writer, "whom", story->whom);
    concerns_put_json(writer, story->concerns);
    pr_json_put_time(writer, "since", story->since);
    pr_json_put_text(writer, "when", story->since_text);
    pr_json_put_text(writer, "cost", story->cost);
    impact_put_json(writer, &story->impact);
    put_evidence(writer, &story->evidence);
    reference_put_json(writer, &story->reference);
    pr_json_put_text(writer, "url", story->url);
    put_findings(writer, story->findings, story->finding_count);
    pr_json_close(writer, '}');
}

static void put_aside(PrJsonWriter *writer, const char *key, const Aside *aside)
{
    if (open_or_null(writer, key, aside->text != NULL)) {
        pr_json_put_text(writer, "text", aside->text);
        put_findings(writer, aside->findings, aside->finding_count);
        pr_json_close(writer, '}');
    }
}

void page_one_put_json(PrJsonWriter *writer, const PageOne *page)
{
    pr_json_open(writer, "page_one", '{', PR_JSON_LINE_EACH);
    put_sentences(writer, "opening", page->opening, page->opening_count);
    pr_json_open(writer, "stories", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < page->story_count; i++) {
        put_story(writer, &page->stories[i]);
    }
    pr_json_close(writer, ']');
    put_aside(writer, "better", &page->better);
    put_aside(writer, "muted", &page->muted);
    put_aside(writer, "unchecked", &page->unchecked);
    pr_json_close(writer, '}');
}
