#include "explain/page_one.h"

#include "explain/asides.h"
#include "explain/evidence.h"
#include "explain/opening.h"
#include "explain/story.h"
#include "text/text.h"

/* What a rule could not check is told in an aside alone, but a silent source calls for action. */
static bool is_for_story(const Finding *finding)
{
    return finding_is_open(finding) && !finding->is_good_news &&
           (!text_equal(finding->what.id, RULE_COULD_NOT_CHECK) || finding->about == NULL ||
            finding->what.severity == PR_CRITICAL);
}

static void tell_stories(Document *document, const Relations *relations)
{
    PageOne *page = &document->page_one;
    PrArena arena = {0};
    size_t *indexes = arena_allocate(&arena, document->finding_count, sizeof *indexes);
    size_t count = 0;
    for (size_t i = 0; i < document->finding_count; i++) {
        if (is_for_story(&document->findings[i])) {
            indexes[count++] = i;
        }
    }
    size_t symptom_count = 0;
    const Symptom *symptoms = symptoms_gather(document, indexes, count, &arena, &symptom_count);
    const Trouble *troubles =
        troubles_find(document, symptoms, symptom_count, &arena, &page->story_count);
    page->stories = arena_allocate(&document->arena, page->story_count, sizeof(Story));
    for (size_t i = 0; i < page->story_count; i++) {
        page->stories[i] = story_tell(&troubles[i], document, relations);
    }
    arena_release(&arena);
}

void page_one_compose(Document *document, const Relations *relations)
{
    tell_stories(document, relations);
    asides_tell(document);
    for (size_t i = 0; i < document->tile_count; i++) {
        document->tiles[i].reference = evidence_for_tile(document, &document->tiles[i]);
    }
    opening_tell(document);
}
