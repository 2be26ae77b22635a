#include "render/plotly/traces/symbols.h"

#include <perfreport/types.h>
#include <stdlib.h>

/* Lengths are radii. A body is a circle, a star, or a list of corners. */
typedef struct SymbolShape {
    const char *name;
    int turn;   /* degrees, clockwise */
    int points; /* of a star that points up; 1 is a circle */
    double outer;
    double inner; /* 0 makes a regular polygon */
    const char *corners;
    const char *strokes; /* x and y of the two ends of each */
} SymbolShape;

#define CROSS \
    "1.2 .4 .4 .4 .4 1.2 -.4 1.2 -.4 .4 -1.2 .4 -1.2 -.4 -.4 -.4 -.4 -1.2 .4 -1.2 .4 -.4 1.2 -.4"
#define TRIANGLE "-1.155 .5 1.155 .5 0 -1"
#define WEDGE "-1.2 -.6 .6 -.6 .6 1.2"
#define ARROW "0 0 -1 2 1 2"
#define PLUS "0 1 0 -1 1 0 -1 0"
#define SALTIRE "1 1 -1 -1 1 -1 -1 1"
#define FORK "-1.2 .8 0 0 1.2 .8 0 0 0 -1.6 0 0"
#define DASH "1.4 0 -1.4 0"
#define BAR "-1 0 1 0"

/* In the order of Plotly's numbers. */
static const SymbolShape SHAPES[] = {
    {"circle", .points = 1},
    {"square", 45, 4, .outer = M_SQRT2},
    {"diamond", 0, 4, .outer = 1.3},
    {"cross", .corners = CROSS},
    {"x", 45, .corners = CROSS},
    {"triangle-up", .corners = TRIANGLE},
    {"triangle-down", 180, .corners = TRIANGLE},
    {"triangle-left", 270, .corners = TRIANGLE},
    {"triangle-right", 90, .corners = TRIANGLE},
    {"triangle-ne", .corners = WEDGE},
    {"triangle-se", 90, .corners = WEDGE},
    {"triangle-sw", 180, .corners = WEDGE},
    {"triangle-nw", 270, .corners = WEDGE},
    {"pentagon", 0, 5, .outer = 1},
    {"hexagon", 0, 6, .outer = 1},
    {"hexagon2", 90, 6, .outer = 1},
    {"octagon", 22, 8, .outer = 1},
    {"star", 0, 5, 1.4, .inner = 0.535},
    {"hexagram", 0, 6, 1.32, .inner = 0.76},
    {"star-triangle-up", 0, 3, 1.6, .inner = 0.55},
    {"star-triangle-down", 180, 3, 1.6, .inner = 0.55},
    {"star-square", 45, 4, 1.55, .inner = 0.8},
    {"star-diamond", 0, 4, 1.4, .inner = 0.7},
    {"diamond-tall", .corners = "0 1.4 .7 0 0 -1.4 -.7 0"},
    {"diamond-wide", .corners = "0 .7 1.4 0 0 -.7 -1.4 0"},
    {"hourglass", .corners = "1 1 -1 1 1 -1 -1 -1"},
    {"bowtie", .corners = "1 1 1 -1 -1 1 -1 -1"},
    {"circle-cross", .points = 1, .strokes = PLUS},
    {"circle-x", 45, .points = 1, .strokes = PLUS},
    {"square-cross", .corners = "1 1 -1 1 -1 -1 1 -1", .strokes = PLUS},
    {"square-x", .corners = "1 1 -1 1 -1 -1 1 -1", .strokes = SALTIRE},
    {"diamond-cross", 0, 4, 1.3, .strokes = "0 1.3 0 -1.3 1.3 0 -1.3 0"},
    {"diamond-x", 0, 4, 1.3, .strokes = ".65 .65 -.65 -.65 .65 -.65 -.65 .65"},
    {"cross-thin", .strokes = DASH " 0 1.4 0 -1.4"},
    {"x-thin", .strokes = SALTIRE},
    {"asterisk", .strokes = "0 1.2 0 -1.2 1.2 0 -1.2 0 .85 .85 -.85 -.85 .85 -.85 -.85 .85"},
    {"hash", .strokes = ".5 1 .5 -1 -.5 1 -.5 -1 1 .5 -1 .5 1 -.5 -1 -.5"},
    {"y-up", .strokes = FORK},
    {"y-down", 180, .strokes = FORK},
    {"y-left", 270, .strokes = FORK},
    {"y-right", 90, .strokes = FORK},
    {"line-ew", .strokes = DASH},
    {"line-ns", 90, .strokes = DASH},
    {"line-ne", 135, .strokes = DASH},
    {"line-nw", 45, .strokes = DASH},
    {"arrow-up", .corners = ARROW},
    {"arrow-down", 180, .corners = ARROW},
    {"arrow-left", 270, .corners = ARROW},
    {"arrow-right", 90, .corners = ARROW},
    {"arrow-bar-up", .corners = ARROW, .strokes = BAR},
    {"arrow-bar-down", 180, .corners = ARROW, .strokes = BAR},
    {"arrow-bar-left", 270, .corners = ARROW, .strokes = BAR},
    {"arrow-bar-right", 90, .corners = ARROW, .strokes = BAR},
    {"arrow", .corners = "0 0 -.62 1.9 .62 1.9"},
    {"arrow-wide", .corners = "0 0 -1.41 1.41 0 .8 1.41 1.41"},
};

static bool take_suffix(PrText *name, const char *suffix)
{
    bool has = pr_text_ends(*name, suffix);
    name->size -= has ? strlen(suffix) : 0;
    return has;
}

Symbol symbol_named(const char *name)
{
    if (pr_is_digit(name[0])) {
        size_t code = strtoul(name, NULL, 10);
        return (Symbol){code % 100 < PR_COUNT(SHAPES) ? code % 100 : 0, code / 100 % 2 == 1,
                        code >= 200};
    }
    PrText rest = pr_text_of(name);
    Symbol symbol = {.dotted = take_suffix(&rest, "-dot")};
    symbol.open = take_suffix(&rest, "-open");
    while (symbol.number < PR_COUNT(SHAPES) && !pr_text_is(rest, SHAPES[symbol.number].name)) {
        symbol.number++;
    }
    symbol.number %= PR_COUNT(SHAPES);
    return symbol;
}

/* Starts afresh after every `run` points. */
static void trace_listed(Path *path, const char *numbers, double radius, size_t run)
{
    for (size_t i = 0; numbers != NULL && *numbers != '\0'; i++) {
        char *end = NULL;
        double x = strtod(numbers, &end);
        double y = strtod(end, &end);
        numbers = end;
        (i % run == 0 ? path_move : path_line)(path, (Spot){x * radius, y * radius});
    }
}

Path symbol_path(Symbol symbol, double radius)
{
    const SymbolShape *shape = &SHAPES[symbol.number];
    Path path = {0};
    if (shape->points == 1) {
        path_ellipse(&path, (Spot){0, 0}, (Spot){radius, radius});
    }
    for (int i = 0; shape->points > 1 && i<2 * shape->points; i += shape->inner> 0 ? 1 : 2) {
        double reach = radius * (i % 2 == 0 ? shape->outer : shape->inner);
        path_line(&path, spot_turned((Spot){0, -reach}, M_PI * i / shape->points));
    }
    trace_listed(&path, shape->corners, radius, SIZE_MAX);
    path_close(&path);
    trace_listed(&path, shape->strokes, radius, 2);
    if (symbol.dotted) {
        path_rect(&path, (Rect){-0.35, -0.35, 0.7, 0.7});
    }
    path_place(&path, shape->turn * M_PI / 180, (Spot){0, 0});
    return path;
}
