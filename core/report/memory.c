#include "report/memory.h"

#include "base/dict.h"
#include "base/intern.h"
#include "explain/timing.h"
#include "findings/folding.h"
#include "findings/follow.h"
#include "findings/ranking.h"
#include "findings/run_file.h"
#include "plan/history_table.h"
#include "plan/replay.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <errno.h>
#include <unistd.h>

/* The source of findings about the report itself. */
static const char OWN_SOURCE[] = "report";

static void read_previous(Memory *memory)
{
    const char *path = options_text(&memory->settings->options, "previous");
    if (path == NULL || (access(path, F_OK) != 0 && errno == ENOENT)) {
        return;
    }
    PrError error;
    if (run_file_read(path, &memory->history.arena, &memory->previous, &error) == RUN_FILE_READ) {
        memory->last = &memory->previous;
    } else {
        memory->trouble = intern_string(error.message);
    }
}

void memory_open(Memory *memory, const Plan *plan)
{
    const Settings *settings = &plan->settings;
    *memory = (Memory){settings, .user = history_user(plan)};
    if (memory->user.folder != NULL) {
        history_read(&memory->history, &memory->user, settings->period.now);
    }
    memory->last = history_last(&memory->history);
    memory->trouble = memory->history.trouble;
    if (memory->last == NULL) {
        read_previous(memory);
    }
    if (memory->trouble != NULL) {
        log_line(LOG_WARNING, "the last run's findings are not followed: %s", memory->trouble);
    }
}

void memory_release(Memory *memory)
{
    history_release(&memory->history);
}

static void add_row(Table *table, PrTime time, PastFigure figure)
{
    const PrValue row[HISTORY_COLUMN_COUNT] = {
        [HISTORY_TIME] = pr_int(time),
        [HISTORY_FIGURE] = pr_text(intern_string(figure.id)),
        [HISTORY_LABEL] = pr_text(intern_string(figure.label)),
        [HISTORY_VALUE] = pr_real(figure.value),
        [HISTORY_UNIT] = pr_text(intern_string(figure.unit)),
    };
    table_append_row(table, row);
}

static void add_present_rows(Table *table, PrTime now, const Part *parts, size_t part_count)
{
    PrDict *ids = dict_create();
    for (const Part *part = parts; part_count > 0 && part < parts + part_count; part++) {
        const BlockType *type = block_type(part->definition);
        PastFigure figure;
        if (type->figure != NULL && node_state(part->end) == NODE_DONE &&
            type->figure(part, &figure)) {
            figure.id = names_make_id(ids, part->definition->name);
            add_row(table, now, figure);
        }
    }
    dict_destroy(ids);
}

void memory_feed_table(const Memory *memory, Wiring *wiring, const Part *parts, size_t part_count)
{
    Node *root = wiring_root(wiring, &HISTORY_SOURCE, HISTORY_SOURCE.name);
    if (!node_is_used(root)) {
        return;
    }
    Schema schema = {0};
    for (size_t i = 0; i < HISTORY_COLUMN_COUNT; i++) {
        schema_add(&schema, &HISTORY_COLUMNS[i]);
    }
    Table *table = table_create(&schema);
    for (size_t r = 0; r < memory->history.count; r++) {
        const PastRun *run = &memory->history.runs[r];
        for (size_t i = 0; i < run->figure_count; i++) {
            add_row(table, run->generated, run->figures[i]);
        }
    }
    add_present_rows(table, memory->settings->period.now, parts, part_count);
    PrError unused;
    node_open(root, &schema);
    table_replay(table, root_sink(root), &unused);
    node_finish(root);
    table_destroy(table);
    schema_release(&schema);
}

/* What the last run left open may be lost, so this one cannot say that all is well. */
static void add_lost_memory(Composer *composer, const char *trouble)
{
    Finding finding = finding_plain((PrFinding){
        PR_WARNING, "memory-unreadable", .subject = "The last run",
        .message = intern_format(
            "The last run could not be read, so its findings are not followed: %s", trouble)});
    finding.about = entities_keep(&composer->document->arena, NULL, (PrEntity){0});
    finding.has_ended = true;
    composer_add_finding(composer, OWN_SOURCE, finding);
}

static void apply_mutes(Composer *composer, const Memory *memory)
{
    Document *document = composer->document;
    Finding *notes = mem_allocate(composer->mute_count, sizeof *notes);
    size_t count = 0;
    for (size_t i = 0; i < composer->mute_count; i++) {
        /* A mute that is of no use to one team may be about another. */
        count += !mute_apply(&composer->mutes[i], document, &notes[count]) &&
                 memory->settings->team.kind == NULL;
    }
    for (size_t i = 0; i < count; i++) {
        notes[i].source = OWN_SOURCE;
        if (settings_follow_findings(memory->settings)) {
            finding_follow_one(&notes[i], memory->last, document->period.now);
        }
    }
    document->findings =
        findings_join(&document->arena, document->findings, &document->finding_count, notes, count);
}

void findings_conclude(Composer *composer, const Memory *memory)
{
    Document *document = composer->document;
    if (memory->trouble != NULL) {
        add_lost_memory(composer, memory->trouble);
    }
    for (size_t i = 0; i < document->finding_count; i++) {
        document->findings[i].may_be_older = start_is_uncertain(&document->findings[i], document);
    }
    if (memory->last != NULL ||
        (settings_follow_findings(memory->settings) && memory->trouble == NULL)) {
        examined_index(&composer->examined);
        findings_follow(document, &composer->examined, memory->last,
                        composer->plan->request->config_path != NULL);
    }
    apply_mutes(composer, memory);
    findings_rank(document);
    findings_fold(document);
}

static void add_figures(PastRun *run, const Tile *tiles, size_t count)
{
    for (const Tile *tile = tiles; count > 0 && tile < tiles + count; tile++) {
        if (isfinite(tile->value)) {
            run->figures = mem_append(run->figures, run->figure_count, sizeof(PastFigure));
            run->figures[run->figure_count++] =
                (PastFigure){tile->id, tile->label, tile->unit, tile->value, tile->is_partial};
        }
    }
}

/* The report's own files, and not the single charts and tables one folder deeper. */
static void add_files(PastRun *run, const Settings *settings, const char *const *paths,
                      size_t count)
{
    const char *name = pr_path_name(settings->name);
    run->files = mem_allocate(count, sizeof *run->files);
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t size = pr_text_of(pr_path_folder(paths[i])).size;
        least = size < least ? size : least;
    }
    for (size_t i = 0; i < count; i++) {
        if (pr_text_of(pr_path_folder(paths[i])).size == least &&
            pr_text_starts(pr_text_of(pr_path_name(paths[i])), name)) {
            run->files[run->file_count++] = paths[i];
        }
    }
}

bool memory_keep(const Memory *memory, const Document *document, const char *const *paths,
                 size_t path_count, IndexWriter write_index, PrError *error)
{
    if (memory->user.folder == NULL) {
        return true;
    }
    const PrPeriod *period = &document->period;
    FindingCounts counts = document_count_findings(document);
    PastRun run = {.generated = period->now,
                   .start = period->is_set ? period->start : PR_NULL_INT,
                   .end = period->is_set ? period->end : PR_NULL_INT,
                   .title = document->title,
                   .verdict = document_verdict(document),
                   .critical_count = counts.open[PR_CRITICAL],
                   .warning_count = counts.open[PR_WARNING],
                   .findings = document->findings,
                   .finding_count = document->finding_count};
    add_files(&run, memory->settings, paths, path_count);
    add_figures(&run, document->tiles, document->tile_count);
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (size_t b = 0; b < section->block_count; b++) {
            add_figures(&run, section->blocks[b].tiles, section->blocks[b].tile_count);
        }
    }
    Keeping keeping = {&memory->user,
                       (size_t)options_number(&memory->settings->options, "history_runs"),
                       document->zone, write_index};
    bool ok = history_add(&keeping, run, error);
    free(run.files);
    free(run.figures);
    return ok;
}
