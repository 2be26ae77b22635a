#include "findings/ranking.h"

#include "base/dict.h"

/* Impacts of different kinds count as equal at these sizes. The amounts are those of a week. */
static const PrImpact NOTABLE = {
    .gpu_hours = 50, .money = 100, .seconds_per_run = 1800, .share = 0.1};
static const double NOTABLE_SCORE = 0.5;

typedef enum Shelf { SHELF_OPEN, SHELF_GOOD_NEWS, SHELF_RECOVERED, SHELF_MUTED } Shelf;

typedef struct Rank {
    const Finding *finding;
    Shelf shelf;
    double score;
} Rank;

static Shelf shelf_of(const Finding *finding)
{
    if (finding_is_open(finding)) {
        return finding->is_good_news ? SHELF_GOOD_NEWS : SHELF_OPEN;
    }
    return finding->status == FINDING_MUTED ? SHELF_MUTED : SHELF_RECOVERED;
}

/* How much of a week the report covers, from an hour to all of it. */
static double share_of_week(const Document *document)
{
    double length = 0;
    for (size_t i = 0; i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        if (source->first != PR_NULL_INT) {
            length = fmax(length, (double)source->last - (double)source->first);
        }
    }
    if (document->period.is_set) {
        length = (double)document->period.end - (double)document->period.start;
    }
    return length > 0 ? fmin(fmax(length, (double)PR_HOUR) / (double)(7 * PR_DAY), 1) : 1;
}

double impact_score(const Document *document, const PrImpact *impact)
{
    double amount = fmax(impact->gpu_hours / NOTABLE.gpu_hours, impact->money / NOTABLE.money);
    double rate =
        fmax(impact->seconds_per_run / NOTABLE.seconds_per_run, impact->share / NOTABLE.share);
    return 1 - 1 / (fmax(amount / share_of_week(document), rate) + 1);
}

/* Weights mean most within a source, so without an impact the sources take turns. The first of
 * each comes just after a notable impact, and the second after a third of one. */
static double turn_score(double weight, size_t turn)
{
    return (0.4 + 0.1 * fmin(fmax(weight, 0), 1)) / (double)(turn + 1);
}

static int compare_ranks(const void *a, const void *b)
{
    const Rank *first = a;
    const Rank *second = b;
    if (first->shelf != second->shelf) {
        return first->shelf < second->shelf ? -1 : 1;
    }
    if (first->finding->what.severity != second->finding->what.severity) {
        return first->finding->what.severity > second->finding->what.severity ? -1 : 1;
    }
    if (first->score != second->score) {
        return first->score > second->score ? -1 : 1;
    }
    if (first->finding->what.weight != second->finding->what.weight) {
        return first->finding->what.weight > second->finding->what.weight ? -1 : 1;
    }
    return (first->finding > second->finding) - (first->finding < second->finding);
}

/* The ranks are in order of weight. */
static void give_scores(const Document *document, Rank *ranks, size_t count)
{
    PrDict *sources = dict_create();
    size_t(*turns)[PR_CRITICAL + 1] = mem_allocate(count, sizeof *turns);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = ranks[i].finding;
        size_t source = dict_add(sources, pr_text_of(finding->source));
        ranks[i].score = impact_score(document, &finding->impact);
        /* It will harm whatever runs there next, however little ran there so far. */
        if (finding_is_machine_fault(finding)) {
            ranks[i].score = fmax(ranks[i].score, NOTABLE_SCORE + ranks[i].score / 10);
        }
        if (ranks[i].score == 0) {
            ranks[i].score =
                turn_score(finding->what.weight, turns[source][finding->what.severity]++);
        }
    }
    dict_destroy(sources);
    free(turns);
}

void findings_rank(Document *document)
{
    size_t count = document->finding_count;
    Rank *ranks = mem_allocate(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &document->findings[i];
        ranks[i] = (Rank){finding, shelf_of(finding), finding->what.weight};
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    give_scores(document, ranks, count);
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    Finding *ranked = arena_allocate(&document->arena, count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        ranked[i] = *ranks[i].finding;
        ranked[i].score = ranks[i].score;
    }
    document->findings = ranked;
    free(ranks);
}
