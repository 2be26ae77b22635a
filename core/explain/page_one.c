#include "explain/page_one.h"

#include "base/intern.h"
#include "table/unit.h"

static Story tell(Document *document, size_t index)
{
    const Finding *finding = &document->findings[index];
    size_t *findings = arena_allocate(&document->arena, 1, sizeof *findings);
    findings[0] = index;
    const char *subject = finding->what.subject != NULL ? finding->what.subject : finding->source;
    double hours = finding->impact.gpu_hours;
    return (Story){
        .severity = finding->what.severity,
        .status = finding->status,
        .headline =
            finding->trouble != NULL ? intern_format("%s %s", subject, finding->trouble) : subject,
        .summary = finding->what.message,
        .advice = finding->what.advice,
        .concerns = entities_keep(&document->arena, finding->concerns, (PrEntity){0}),
        .whom = entities_text(finding->concerns),
        .since = finding->since,
        .impact = finding->impact,
        .cost = hours > 0 ? intern_format("%s GPU-hours", unit_figure(hours, NULL)) : NULL,
        .evidence = {finding->evidence, (double)NAN, finding->start},
        .reference = {finding->what.chart, NULL, PR_NOT_FOUND, PR_NOT_FOUND},
        .url = finding->what.url,
        .findings = findings,
        .finding_count = 1};
}

static Aside *aside_for(PageOne *page, const Finding *finding)
{
    if (finding->status == FINDING_MUTED) {
        return &page->muted;
    }
    if (finding->status == FINDING_RECOVERED || finding->is_good_news) {
        return &page->better;
    }
    return finding_is_blind_spot(finding) ? &page->unchecked : NULL;
}

void page_one_compose(Document *document, const Relations *relations)
{
    (void)relations;
    PageOne *page = &document->page_one;
    page->opening[page->opening_count++] = intern_format("%s.", document_verdict(document));
    page->stories = arena_allocate(&document->arena, document->finding_count, sizeof(Story));
    for (size_t i = 0; i < document->finding_count; i++) {
        Aside *aside = aside_for(page, &document->findings[i]);
        if (aside == NULL) {
            page->stories[page->story_count++] = tell(document, i);
            continue;
        }
        aside->text = aside->text != NULL ? aside->text : document->findings[i].what.message;
        aside->findings =
            arena_append(&document->arena, aside->findings, aside->finding_count, sizeof i);
        aside->findings[aside->finding_count++] = i;
    }
}
