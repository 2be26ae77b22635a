#include "render/paint/font.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "render/paint/shaper.h"

#include <pango/pango.h>

#define ELLIPSIS "…"

/* In ems. They are Inter's, and fixed so that a fallback font cannot move a line. */
static const double LINE_HEIGHT = 1.3;
static const double CAP_HEIGHT = 0.727;
/* Text fits the width that was measured for it, whatever rounding that went through. */
static const double FIT_SLACK = 1e-6;

void fonts_warm_up(void)
{
    static const Font USUAL[] = {{.face = FACE_REGULAR},
                                 {.face = FACE_BOLD},
                                 {.face = FACE_MEDIUM},
                                 {.face = FACE_REGULAR, .tabular = true}};
    for (size_t i = 0; i < PR_COUNT(USUAL) && shaper_has_fonts(); i++) {
        shaper_line(USUAL[i], "0");
    }
}

bool fonts_check(PrError *error)
{
    return shaper_has_fonts() ||
           error_set(error, "no font was found to draw text with; install one (on Debian, "
                            "fonts-inter), or leave png, pdf, svg and html out of the formats");
}

double font_width(Font font, const char *text)
{
    return shaper_line(font, text)->width * font.size;
}

double font_line_height(Font font)
{
    return font.size * LINE_HEIGHT;
}

double font_baseline(Font font)
{
    return font.size * (LINE_HEIGHT + CAP_HEIGHT) / 2;
}

/* A place between characters where text may be cut. */
typedef struct Cut {
    size_t offset;
    double before; /* the width of what precedes it */
    bool line_break;
} Cut;

/* Adds to advances[i] the width, in ems, of the cluster that starts at character i of the run. */
static void add_advances(const GlyphRun *run, double run_end, double *advances)
{
    PrText rest = run->text;
    size_t done = 0;
    for (size_t i = 0; i < run->cluster_count; i++) {
        size_t count = (size_t)run->clusters[i].num_glyphs;
        size_t first = run->backward ? run->glyph_count - done - count : done;
        if (count > 0) {
            double end = first + count < run->glyph_count ? run->glyphs[first + count].x : run_end;
            *advances += end - run->glyphs[first].x;
        }
        PrText cluster = {rest.data, (size_t)run->clusters[i].num_bytes};
        advances += utf8_length(cluster);
        rest = pr_text_after(rest, cluster.size);
        done += count;
    }
}

/* The width of each character of a line, in ems and in reading order. */
static double *character_advances(const ShapedLine *line, size_t characters)
{
    double *advances = mem_allocate(characters + 1, sizeof *advances);
    double end = line->width;
    for (size_t i = line->run_count; i-- > 0;) {
        const GlyphRun *run = &line->runs[i];
        add_advances(run, end, advances + run->first_character);
        end = run->glyph_count > 0 ? run->glyphs[0].x : end;
    }
    return advances;
}

/* `text` is valid and short enough to be shaped whole. The first cut is its start, the last its
 * end, and none parts a letter from its accents. */
static Cut *list_cuts(Font font, const char *text, size_t *count)
{
    PrText rest = pr_text_of(text);
    size_t characters = utf8_length(rest);
    double *advances = character_advances(shaper_line(font, text), characters);
    PangoLogAttr *places = mem_allocate(characters + 1, sizeof *places);
    pango_default_break(text, (int)rest.size, NULL, places, (int)characters + 1);

    Cut *cuts = mem_allocate(characters + 1, sizeof *cuts);
    double before = 0;
    *count = 0;
    for (size_t i = 0; i <= characters; i++) {
        if (i == 0 || i == characters || places[i].is_cursor_position) {
            cuts[(*count)++] = (Cut){(size_t)(rest.data - text), before, places[i].is_line_break};
        }
        if (i < characters) {
            before += advances[i] * font.size;
            utf8_next(&rest);
        }
    }
    free(places);
    free(advances);
    return cuts;
}

static size_t character_start(PrText text, size_t offset)
{
    while (offset > 0 && offset < text.size && (text.data[offset] & 0xC0) == 0x80) {
        offset--;
    }
    return offset;
}

/* Valid text that can be shaped whole: of longer text, its two ends. */
static const char *shapeable(const char *text)
{
    const size_t end_size = SHAPER_MAX_LINE_BYTES / 2 - 8;
    PrText whole = pr_text_of(intern_string(text));
    if (whole.size <= SHAPER_MAX_LINE_BYTES) {
        return whole.data;
    }
    return intern_format("%.*s" ELLIPSIS "%s", (int)character_start(whole, end_size), whole.data,
                         whole.data + character_start(whole, whole.size - end_size));
}

static bool fits(Font font, const char *text, double width)
{
    return strnlen(text, SHAPER_MAX_LINE_BYTES + 1) <= SHAPER_MAX_LINE_BYTES &&
           font_width(font, text) <= width + FIT_SLACK;
}

static PrText without_trailing_blanks(PrText text)
{
    while (text.size > 0 && pr_is_blank(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

const char *font_fit(Font font, const char *text, double width, Ellipsis ellipsis)
{
    if (text == NULL || fits(font, text, width)) {
        return text != NULL ? text : "";
    }
    const char *whole = shapeable(text);
    size_t count = 0;
    Cut *cuts = list_cuts(font, whole, &count);
    double total = cuts[count - 1].before;
    double room = width - font_width(font, ELLIPSIS);
    size_t tail = count - 1;
    while (ellipsis == ELLIPSIS_MIDDLE && tail > 1 && total - cuts[tail - 1].before <= room / 2) {
        tail--;
    }
    size_t head = 0;
    while (head + 1 < tail && cuts[head + 1].before + total - cuts[tail].before <= room) {
        head++;
    }
    /* Kerning and joining change at the cut, so the estimate is checked. */
    const char *fitted = "";
    for (size_t kept = head + 1; kept-- > 0 && fitted[0] == '\0';) {
        PrText start = without_trailing_blanks((PrText){whole, cuts[kept].offset});
        const char *attempt =
            intern_format("%.*s" ELLIPSIS "%s", (int)start.size, whole, whole + cuts[tail].offset);
        fitted = fits(font, attempt, width) ? attempt : "";
    }
    free(cuts);
    return fitted;
}

static const char *line_between(const char *text, Cut from, Cut to)
{
    return intern(without_trailing_blanks((PrText){text + from.offset, to.offset - from.offset}));
}

/* Whether the cut is within a word such as --nproc-per-node, which the reader may have to type. */
static bool is_in_option(const char *text, Cut cut)
{
    const char *blank = memrchr(text, ' ', cut.offset);
    const char *word = blank != NULL ? blank + 1 : text;
    return word < text + cut.offset && word[0] == '-';
}

/* A figure stays with its unit, which is taken to be any short word after a digit. */
static bool may_break(const char *text, Cut cut)
{
    enum { LONGEST_UNIT = 3 };
    const char *next = text + cut.offset;
    bool follows_figure = cut.offset >= 2 && next[-1] == ' ' && next[-2] >= '0' && next[-2] <= '9';
    bool is_unit = (next[0] < '0' || next[0] > '9') && strcspn(next, " ,.;:)") <= LONGEST_UNIT;
    return cut.line_break && !(follows_figure && is_unit) && !is_in_option(text, cut);
}

/* The cut that ends the line which starts at cuts[first]. It takes a character at least. */
static size_t line_end(Font font, const char *text, const Cut *cuts, size_t first, size_t last,
                       double width)
{
    size_t end = first + 1;
    while (end < last && (text[cuts[end].offset] == ' ' ||
                          cuts[end + 1].before - cuts[first].before <= width + FIT_SLACK)) {
        end++;
    }
    for (;; end--) {
        size_t word_end = end;
        while (word_end > first && word_end < last && !may_break(text, cuts[word_end])) {
            word_end--;
        }
        end = word_end > first ? word_end : end;
        if (end == first + 1 || fits(font, line_between(text, cuts[first], cuts[end]), width)) {
            return end;
        }
    }
}

typedef struct Wrapping {
    Font font;
    double width;
    size_t most;
    const char **lines;
    size_t count;
} Wrapping;

static void add_line(Wrapping *wrapping, const char *line)
{
    wrapping->lines = mem_append(wrapping->lines, wrapping->count, sizeof *wrapping->lines);
    wrapping->lines[wrapping->count++] = line;
}

static bool is_on_last_line(const Wrapping *wrapping)
{
    return wrapping->count + 1 == wrapping->most;
}

/* Takes lines from the start of `rest`, to the end of a paragraph or of what can be shaped. */
static void take_lines(Wrapping *wrapping, PrText *rest)
{
    size_t size = strnlen(rest->data, SHAPER_MAX_LINE_BYTES);
    const char *newline = memchr(rest->data, '\n', size);
    size = character_start(*rest, newline != NULL ? (size_t)(newline - rest->data) : size);
    bool complete = newline != NULL || size == rest->size;
    char *text = mem_copy((PrText){rest->data, size});
    size_t count = 0;
    Cut *cuts = list_cuts(wrapping->font, text, &count);
    if (size == 0) {
        add_line(wrapping, "");
    }
    size_t first = 0;
    while (first + 1 < count && !is_on_last_line(wrapping)) {
        size_t end = line_end(wrapping->font, text, cuts, first, count - 1, wrapping->width);
        if (!complete && first > 0 && end == count - 1) {
            break;
        }
        add_line(wrapping, line_between(text, cuts[first], cuts[end]));
        first = end;
    }
    *rest = pr_text_after(*rest, cuts[first].offset + (newline != NULL && first == count - 1));
    free(cuts);
    free(text);
}

const char **font_wrap(Font font, const char *text, double width, size_t most, size_t *count)
{
    Wrapping wrapping = {.font = font, .width = width, .most = most};
    PrText rest = pr_text_of(intern_string(text));
    /* Most texts are short, and need no search for places to cut. */
    bool is_one_line = rest.size > 0 && without_trailing_blanks(rest).size == rest.size &&
                       !pr_text_holds(rest, "\n") && fits(font, rest.data, width);
    while (!is_one_line && rest.size > 0 && !is_on_last_line(&wrapping)) {
        take_lines(&wrapping, &rest);
    }
    if (rest.size > 0) {
        add_line(&wrapping, font_fit(font, intern(rest), width, ELLIPSIS_END));
    }
    *count = wrapping.count;
    return wrapping.lines;
}
