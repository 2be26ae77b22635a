#include "render/page/breaks.h"

/* Each but the first is multiplied by the square of a share: of the page left empty, or of the
 * stretch or shrink used. */
static const double PAGE_COST = 60;
static const double EMPTY_COST = 2200;
static const double EMPTY_LAST_PAGE_COST = 160;
static const double STRETCH_COST = 18;
static const double SHRINK_COST = 45;

typedef struct Extent {
    double height;
    double shrink;
    double stretch;
} Extent;

/* The best way found to fill pages up to some strip. */
typedef struct Route {
    double cost;
    PageFill last_page;
    size_t page_count;
} Route;

double strip_opening_height(const Strip *strip)
{
    return strip->reopening + (strip->lead_in != NULL ? strip->lead_in->height : 0);
}

static double fill_cost(Extent extent, double page_height, bool is_last, double *give)
{
    double room = page_height - extent.height;
    if (room < 0) {
        *give = -room < extent.shrink ? room / extent.shrink : -1;
        return SHRINK_COST * *give * *give;
    }
    *give = is_last || extent.stretch == 0 ? 0 : fmin(1, room / extent.stretch);
    double empty = (room - *give * extent.stretch) / page_height;
    return STRETCH_COST * *give * *give +
           (is_last ? EMPTY_LAST_PAGE_COST : EMPTY_COST) * empty * empty;
}

/* Tries every page that starts at strip `first`. */
static void try_pages_from(Strip *const *strips, size_t count, double page_height, size_t first,
                           Route *routes)
{
    Extent extent = {.height = strip_opening_height(strips[first]) - strips[first]->gap};
    for (size_t end = first + 1; end <= count; end++) {
        const Strip *last = strips[end - 1];
        extent.height += last->gap + last->height;
        extent.shrink += last->shrink;
        extent.stretch += last->stretch;
        if (extent.height - extent.shrink > page_height && end > first + 1) {
            return;
        }
        PageFill page = {first, end, 0};
        double cost = routes[first].cost + PAGE_COST + (end < count ? last->break_cost : 0) +
                      fill_cost(extent, page_height, end == count, &page.give);
        /* Of equal routes, the one whose earlier pages are fuller. */
        if (routes[end].page_count == 0 || cost <= routes[end].cost) {
            routes[end] = (Route){cost, page, routes[first].page_count + 1};
        }
    }
}

PageFill *breaks_choose(Strip *const *strips, size_t count, double page_height, size_t *page_count)
{
    Route *routes = mem_allocate(count + 1, sizeof *routes);
    for (size_t first = 0; first < count; first++) {
        try_pages_from(strips, count, page_height, first, routes);
    }
    *page_count = routes[count].page_count;
    PageFill *pages = mem_allocate(*page_count, sizeof *pages);
    for (size_t end = count; end > 0; end = routes[end].last_page.first) {
        pages[routes[end].page_count - 1] = routes[end].last_page;
    }
    free(routes);
    return pages;
}
