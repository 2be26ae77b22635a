#include "explain/opening.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "explain/moves.h"
#include "explain/sentences.h"
#include "table/unit.h"
#include "text/text.h"

typedef struct StoryCounts {
    int64_t pressing;
    int64_t critical;
    int64_t fresh;
} StoryCounts;

static StoryCounts count_stories(const PageOne *page)
{
    StoryCounts counts = {0};
    for (size_t i = 0; i < page->story_count && page->stories[i].severity > PR_INFO; i++) {
        const Story *story = &page->stories[i];
        int64_t troubles = (int64_t)story->trouble_count;
        counts.pressing += troubles;
        counts.critical += story->severity == PR_CRITICAL ? troubles : 0;
        counts.fresh += (int64_t)story->new_count;
    }
    return counts;
}

/* "all are new", "2 are critical". */
static const char *word_part(int64_t part, int64_t whole, const char *adjective)
{
    if (part == whole) {
        const char *all = whole == 2 ? "both are" : "all are";
        return intern_format("%s %s", whole == 1 ? "it is" : all, adjective);
    }
    return intern_format("%s %s %s", unit_figure((double)part, NULL), part == 1 ? "is" : "are",
                         adjective);
}

static const char *word_state(const Document *document, StoryCounts counts)
{
    if (counts.pressing == 0 && document->source_count == 0 && document->section_count > 0) {
        return intern_format("%s.", document_verdict(document)); /* it counts the figures */
    }
    if (counts.pressing == 0) {
        return document_count_findings(document).knows_all
                   ? "Nothing needs attention."
                   : "Nothing was found, but not everything could be checked.";
    }
    PrBuffer text = {0};
    buffer_format(&text, "%s need%s attention", pr_counted(counts.pressing, "thing"),
                  counts.pressing == 1 ? "s" : "");
    if (counts.critical > 0) {
        buffer_format(&text, counts.fresh > 0 ? ": %s" : ", and %s",
                      word_part(counts.critical, counts.pressing, "critical"));
    }
    if (counts.fresh > 0) {
        buffer_format(&text, "%s and %s", counts.critical > 0 ? "" : ",",
                      word_part(counts.fresh, counts.pressing, "new"));
    }
    buffer_add(&text, ".");
    return buffer_intern(&text);
}

static const char *word_worst(const Story *story, bool has_others)
{
    return has_others ? intern_format("Above all, %s.", as_clause(story->headline))
                      : with_full_stop(story->headline);
}

/* A clear move for the worse, above all one that can be explained; else the first tile. A move
 * that may be chance comes last. */
static const Tile *telling_tile(const Document *document)
{
    static const double CLEAR = 0.1;
    const Tile *best = NULL;
    int best_fit = -1;
    for (const Tile *tile = document->tiles; tile < document->tiles + document->tile_count;
         tile++) {
        bool is_worse = tile_has_moved(tile) && tile->verdict == VERDICT_WORSE;
        bool is_clear = fabs(tile->value - tile->previous) >= CLEAR * fabs(tile->previous);
        int fit = !is_worse ? 1 : (tile->split.sentence != NULL ? 3 : 1 + is_clear);
        fit = tile_may_have_moved_by_chance(tile) ? 0 : fit;
        if (isfinite(tile->value) && fit > best_fit) {
            best = tile;
            best_fit = fit;
        }
    }
    return best;
}

/* " over 3 h", or nothing if the tile's rows have no times. */
static const char *word_length(const Document *document, const Tile *tile)
{
    for (size_t i = 0; !document->period.is_set && i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        double seconds = round(((double)source->last - (double)source->first) / (double)PR_SECOND);
        if (text_equal(source->name, tile->source) && seconds > 0 && tile->trend_count > 0) {
            return intern_format(" over %s", unit_figure(seconds, "s"));
        }
    }
    return "";
}

static const char *word_figure(const Document *document, const Tile *tile)
{
    bool may_be_chance = tile_may_have_moved_by_chance(tile);
    if (tile->split.sentence != NULL && !may_be_chance) {
        return tile->split.sentence;
    }
    if (tile_has_moved(tile)) {
        return intern_format("%s %s from %s to %s%s.", tile->label,
                             tile->value > tile->previous ? "rose" : "fell",
                             unit_figure(tile->previous, tile->unit), tile->text,
                             may_be_chance ? ", which may be chance" : "");
    }
    if (isnan(tile->previous)) {
        return intern_format("%s came to %s%s.", tile->label, tile->text,
                             tile->is_partial ? " in the part of the period that has data"
                                              : word_length(document, tile));
    }
    return intern_format("%s stayed at %s%s.", tile->label,
                         tile->value == tile->previous ? "" : "about ", tile->text);
}

void opening_tell(Document *document)
{
    PageOne *page = &document->page_one;
    StoryCounts counts = count_stories(page);
    const Tile *tile = document->tile_count > 0 ? telling_tile(document) : NULL;
    page->opening[page->opening_count++] = word_state(document, counts);
    PrSeverity flaw = PR_INFO;
    const char *data = document_completeness(document, &flaw);
    const char *second = NULL;
    if (counts.pressing > 0) {
        second = word_worst(&page->stories[0], counts.pressing > 1);
    } else if (page->unchecked.text != NULL) {
        second = with_full_stop(first_sentence(page->unchecked.text));
    } else if (flaw > PR_INFO) {
        second = intern_format("But the data has flaws: %s.", data);
    } else if (tile == NULL) {
        second = intern_format(document->source_count > 0 ? "That is from %s." : "%s.", data);
    }
    if (second != NULL) {
        page->opening[page->opening_count++] = second;
    }
    if (tile != NULL) {
        const char *figure = word_figure(document, tile);
        page->opening[page->opening_count++] =
            tile->has_namesake ? intern_format("In %s: %s", tile->source, figure) : figure;
    }
}
