#include "render/page/header_footer.h"

#include "base/dict.h"
#include "base/intern.h"
#include "render/wording/captions.h"
#include "text/text.h"

static const Font MARGIN_FONT = {.size = 11};

enum {
    BANNER_HEIGHT = 9,
    HEADER_TOP = 36,
    FOOTER_RISE = 46,
    SHEET_FOOTER_RISE = 30,
    CLEARANCE = 30
};

void page_add(Layout *layout, Page *page, Item item)
{
    page->items = arena_append(&layout->arena, page->items, page->item_count, sizeof item);
    page->items[page->item_count++] = item;
}

/* The page of each anchor. */
typedef struct Index {
    PrDict *anchors;
    size_t *pages;
} Index;

static Index index_anchors(const Layout *layout)
{
    Index index = {.anchors = dict_create()};
    for (size_t i = 0; i < layout->page_count; i++) {
        const Page *page = &layout->pages[i];
        for (size_t j = 0; j < page->item_count; j++) {
            size_t count = dict_count(index.anchors);
            if (page->items[j].kind == ITEM_ANCHOR &&
                dict_add(index.anchors, pr_text_of(page->items[j].target)) == count) {
                index.pages = mem_append(index.pages, count, sizeof *index.pages);
                index.pages[count] = i;
            }
        }
    }
    return index;
}

/* False if the item refers to a place that is not there. */
static bool resolve(const Index *index, Item *item)
{
    if (item->kind != ITEM_LINK && item->kind != ITEM_PAGE_NUMBER) {
        return true;
    }
    size_t anchor = dict_find(index->anchors, pr_text_of(item->target));
    if (anchor == PR_NOT_FOUND || index->pages == NULL) {
        return false;
    }
    if (item->kind == ITEM_PAGE_NUMBER) {
        item->kind = ITEM_TEXT;
        item->text = intern_format("%s%zu", item->text, index->pages[anchor] + 1);
        double width = font_width(item->font, item->text);
        item->box.x = rect_right(item->box) - width;
        item->box.width = width;
    }
    return true;
}

static void resolve_references(Layout *layout)
{
    Index index = index_anchors(layout);
    for (size_t i = 0; i < layout->page_count; i++) {
        Page *page = &layout->pages[i];
        size_t kept = 0;
        for (size_t j = 0; j < page->item_count; j++) {
            if (resolve(&index, &page->items[j])) {
                page->items[kept++] = page->items[j];
            }
        }
        page->item_count = kept;
    }
    dict_destroy(index.anchors);
    free(index.pages);
}

/* A line in the margin. The right part, which may be NULL, takes at most half of it. */
static void add_margin_line(Layout *layout, Page *page, double y, const char *left,
                            const char *right)
{
    Rect body = layout->body;
    Item item = {.kind = ITEM_TEXT, .color = layout->theme.faint_text, .font = MARGIN_FONT};
    double height = font_line_height(MARGIN_FONT);
    right = font_fit(MARGIN_FONT, right != NULL ? right : "", body.width / 2, ELLIPSIS_END);
    double right_width = font_width(MARGIN_FONT, right);
    item.text = font_fit(MARGIN_FONT, left, body.width - right_width - CLEARANCE, ELLIPSIS_END);
    item.box = (Rect){body.x, y, font_width(MARGIN_FONT, item.text), height};
    page_add(layout, page, item);
    if (right_width > 0) {
        item.text = right;
        item.box = (Rect){rect_right(body) - right_width, y, right_width, height};
        page_add(layout, page, item);
    }
}

/* Returns the section at the top of the page, and moves *section on to that at its foot. */
static const char *follow_sections(const Layout *layout, const Page *page, const char **section)
{
    const char *at_top = *section;
    for (size_t i = 0; i < page->item_count; i++) {
        const Item *item = &page->items[i];
        if (item->kind == ITEM_ANCHOR && item->is_section) {
            /* A page that opens with the heading need not say it twice. */
            at_top = item->box.y <= layout->body.y ? NULL : at_top;
            *section = text_equal(item->target, ANCHOR_SUMMARY) ? NULL : item->text;
        }
    }
    return at_top;
}

void furnish_paper(Layout *layout, const Document *document)
{
    resolve_references(layout);
    const char *title = caption_title(document);
    if (document->period_text != NULL) {
        title = intern_format("%s · %s", title, document->period_text);
    }
    const char *colophon = caption_colophon(document);
    const char *section = NULL;
    for (size_t i = 0; i < layout->page_count; i++) {
        Page *page = &layout->pages[i];
        const char *at_top = follow_sections(layout, page, &section);
        if (i == 0) {
            Rect banner = {0, 0, layout->width, BANNER_HEIGHT};
            page_add(layout, page,
                     (Item){.kind = ITEM_BOX, .box = banner, .color = layout->theme.accent});
        } else {
            add_margin_line(layout, page, HEADER_TOP, title, at_top);
        }
        add_margin_line(layout, page, page->height - FOOTER_RISE, colophon,
                        intern_format("Page %zu of %zu", i + 1, layout->page_count));
    }
}

void furnish_sheets(Layout *layout, const Document *document)
{
    resolve_references(layout);
    for (size_t i = 0; i < layout->page_count; i++) {
        Page *page = &layout->pages[i];
        const char *part = intern_format("Part %zu of %zu", i + 1, layout->page_count);
        add_margin_line(layout, page, page->height - SHEET_FOOTER_RISE, caption_colophon(document),
                        layout->page_count > 1 ? part : NULL);
    }
}
