/* A stored run, followed, restated, folded and indexed; and a mute's entities. */
#include "findings/folding.h"
#include "findings/follow.h"
#include "findings/mute.h"
#include "findings/ranking.h"
#include "findings/run_file.h"
#include "render/output/history_index.h"
#include "targets.h"

static void follow(PastRun *run, Document *document)
{
    Examined examined;
    examined_init(&examined);
    for (size_t i = 0; i < run->finding_count; i += 2) {
        examined_add(&examined, (Judgement){identity_of(&run->findings[i]), 1, run->generated});
    }
    SourceHealth source = {.name = run->finding_count > 0 ? run->findings[0].source : NULL};
    document->sources = &source;
    document->source_count = 1;
    findings_follow(document, &examined, run, true);
    findings_rank(document);
    findings_fold(document);
    document->sources = NULL;
    examined_release(&examined);
}

void fuzz_history(PrText input)
{
    Document document = {0};
    PastRun run;
    PrError error;
    const char *path = fuzz_file(0, input);
    run_file_read_head(path, &document.arena, &run, &error);
    if (run_file_read(path, &document.arena, &run, &error) == RUN_FILE_READ) {
        follow(&run, &document);
        PastRun next = {.findings = run.findings, .finding_count = run.finding_count / 2};
        findings_restate(&next, &run, &document.arena);
        PrBuffer page = {0};
        history_index_write(&page, &run, 1, NULL);
        free(page.data);
    }
    const PrEntity *about = NULL;
    mute_parse_about(arena_copy(&document.arena, input), &document.arena, &about, &error);
    arena_release(&document.arena);
}
