#include "render/paint/shaper.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "text/log.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <pthread.h>

/* Contextual alternates would turn the "x" of "8x7B" into a times sign. */
#define FEATURES "calt=0,liga=0"
#define TABULAR ",tnum=1"
/* These find nothing to do in ASCII, but take a third of the time to shape it. */
#define NO_ACCENTS ",ccmp=0,locl=0,mark=0,mkmk=0"

/* In Pango's units: small enough that a line of the widest glyphs stays within an int. */
enum { EM = 128 * PANGO_SCALE, FACE_COUNT = FACE_MONO + 1 };

/* Fonts take milliseconds to load into a font map, so all threads share one, under the lock. */
static struct {
    pthread_mutex_t lock;
    PangoContext *context;
    PangoFontDescription *faces[FACE_COUNT];
    PangoAttrList *features[2][2]; /* by whether the text is ASCII, and Font.tabular */
    cairo_font_options_t *options;
    PrDict *keys;
    const ShapedLine **lines; /* by key */
    PrBuffer key;
    PrArena arena;
} shaper = {.lock = PTHREAD_MUTEX_INITIALIZER};

static PangoFontDescription *describe(const char *families, PangoWeight weight)
{
    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family(description, families);
    pango_font_description_set_weight(description, weight);
    pango_font_description_set_absolute_size(description, EM);
    return description;
}

static PangoAttrList *list_features(const char *features)
{
    PangoAttrList *list = pango_attr_list_new();
    pango_attr_list_insert(list, pango_attr_font_features_new(features));
    return list;
}

/* GLib would abort, as it does when Pango cannot start a thread. */
static void give_up(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    (void)level;
    (void)unused;
    log_line(LOG_ERROR, "%s: %s", domain, message);
    mem_exhausted();
}

static void start(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);
    FcInit();
    shaper.options = cairo_font_options_create();
    cairo_font_options_set_hint_style(shaper.options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(shaper.options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(shaper.options, CAIRO_ANTIALIAS_GRAY);

    PangoFontMap *map = pango_cairo_font_map_new();
    shaper.context = pango_font_map_create_context(map);
    pango_cairo_context_set_font_options(shaper.context, shaper.options);
    pango_context_set_round_glyph_positions(shaper.context, FALSE);
    pango_context_set_language(shaper.context, pango_language_from_string("en"));
    g_object_unref(map);

    shaper.faces[FACE_REGULAR] = describe("Inter,sans-serif", PANGO_WEIGHT_NORMAL);
    shaper.faces[FACE_MEDIUM] = describe("Inter,sans-serif", PANGO_WEIGHT_MEDIUM);
    shaper.faces[FACE_BOLD] = describe("Inter,sans-serif", PANGO_WEIGHT_SEMIBOLD);
    shaper.faces[FACE_MONO] = describe("DejaVu Sans Mono,monospace", PANGO_WEIGHT_NORMAL);
    shaper.features[false][false] = list_features(FEATURES);
    shaper.features[false][true] = list_features(FEATURES TABULAR);
    shaper.features[true][false] = list_features(FEATURES NO_ACCENTS);
    shaper.features[true][true] = list_features(FEATURES NO_ACCENTS TABULAR);
    shaper.keys = dict_create();
}

static void lock(void)
{
    pthread_mutex_lock(&shaper.lock);
    if (shaper.context == NULL) {
        start();
    }
}

static void unlock(void)
{
    pthread_mutex_unlock(&shaper.lock);
}

/* Valid, bounded and on one line. */
static PrText printable_copy(PrText text)
{
    PrBuffer clean = {0};
    while (text.size > 0) {
        uint32_t code = utf8_next(&text);
        bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
        bool separator = code == 0x2028 || code == 0x2029;
        utf8_append(&clean, control || separator ? ' ' : code);
    }
    PrText copy = {arena_copy(&shaper.arena, buffer_text(&clean)), clean.size};
    buffer_release(&clean);
    return copy;
}

static void add_glyph(GlyphRun *run, const PangoGlyphInfo *info, double pen)
{
    /* Glyph 0 is the font's own box for a character that it lacks. */
    bool unknown = (info->glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0;
    run->glyphs[run->glyph_count++] = (cairo_glyph_t){
        .index = unknown ? 0 : info->glyph,
        .x = (pen + info->geometry.x_offset) / EM,
        .y = (double)info->geometry.y_offset / EM,
    };
}

static void list_clusters(GlyphRun *run, PangoGlyphItem *item, const char *text)
{
    run->clusters = arena_allocate(&shaper.arena, run->text.size, sizeof *run->clusters);
    PangoGlyphItemIter cluster;
    bool more = pango_glyph_item_iter_init_start(&cluster, item, text);
    for (; more; more = pango_glyph_item_iter_next_cluster(&cluster)) {
        int shown = 0;
        for (int i = cluster.start_glyph; i != cluster.end_glyph; i += run->backward ? -1 : 1) {
            shown += item->glyphs->glyphs[i].glyph != PANGO_GLYPH_EMPTY;
        }
        run->clusters[run->cluster_count++] =
            (cairo_text_cluster_t){cluster.end_index - cluster.start_index, shown};
    }
}

/* Returns where the pen is afterwards. */
static double add_run(ShapedLine *line, PangoGlyphItem *item, const char *text, double pen)
{
    PangoFont *font = item->item->analysis.font;
    cairo_scaled_font_t *scaled =
        font != NULL ? pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font)) : NULL;
    if (scaled == NULL || cairo_scaled_font_status(scaled) != CAIRO_STATUS_SUCCESS) {
        return pen;
    }
    GlyphRun *run = &line->runs[line->run_count++];
    run->face = cairo_font_face_reference(cairo_scaled_font_get_font_face(scaled));
    run->text = (PrText){text + item->item->offset, (size_t)item->item->length};
    run->first_character = utf8_length((PrText){text, (size_t)item->item->offset});
    run->backward = item->item->analysis.level % 2 != 0;
    run->glyphs =
        arena_allocate(&shaper.arena, (size_t)item->glyphs->num_glyphs, sizeof *run->glyphs);
    for (int i = 0; i < item->glyphs->num_glyphs; i++) {
        const PangoGlyphInfo *info = &item->glyphs->glyphs[i];
        if (info->glyph != PANGO_GLYPH_EMPTY) {
            add_glyph(run, info, pen);
        }
        pen += info->geometry.width;
    }
    list_clusters(run, item, text);
    return pen;
}

static void choose_face(Font font)
{
    if (font.families == NULL) {
        pango_context_set_font_description(shaper.context, shaper.faces[font.face]);
        return;
    }
    PangoFontDescription *face = describe(font.families, (PangoWeight)font.weight);
    pango_font_description_set_style(face, font.italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
    pango_context_set_font_description(shaper.context, face);
    pango_font_description_free(face);
}

/* Stretches of one font and direction, from left to right. A PangoLayout would also look for line
 * breaks and measure ink, which takes as long as shaping. */
static GList *itemize(Font font, PrText text)
{
    choose_face(font);
    /* Its successor is a call into FriBidi, which would be one more library to link. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    bool is_backward = pango_find_base_dir(text.data, (int)text.size) == PANGO_DIRECTION_RTL;
    G_GNUC_END_IGNORE_DEPRECATIONS
    GList *as_read = pango_itemize_with_base_dir(
        shaper.context, is_backward ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR, text.data, 0,
        (int)text.size, shaper.features[g_str_is_ascii(text.data)][font.tabular], NULL);
    GList *as_shown = pango_reorder_items(as_read);
    g_list_free(as_read);
    return as_shown;
}

static const ShapedLine *shape(Font font, PrText raw)
{
    PrText text = printable_copy(raw);
    GList *items = itemize(font, text);
    ShapedLine *line = arena_allocate(&shaper.arena, 1, sizeof *line);
    line->runs = arena_allocate(&shaper.arena, g_list_length(items), sizeof *line->runs);
    PangoGlyphString *glyphs = pango_glyph_string_new();
    double pen = 0;
    for (const GList *at = items; at != NULL; at = at->next) {
        PangoItem *item = at->data;
        pango_shape_full(text.data + item->offset, item->length, text.data, (int)text.size,
                         &item->analysis, glyphs);
        pen = add_run(line, &(PangoGlyphItem){.item = item, .glyphs = glyphs}, text.data, pen);
        pango_item_free(item);
    }
    pango_glyph_string_free(glyphs);
    g_list_free(items);
    line->width = pen / EM;
    return line;
}

const ShapedLine *shaper_line(Font font, const char *text)
{
    static const ShapedLine EMPTY = {0};
    if (text == NULL || text[0] == '\0') {
        return &EMPTY;
    }
    PrText line = {text, strnlen(text, SHAPER_MAX_LINE_BYTES)};
    lock();
    buffer_clear(&shaper.key);
    buffer_add_char(&shaper.key, (char)('A' + font.face * 2 + font.tabular));
    if (font.families != NULL) {
        buffer_format(&shaper.key, "%s %d %d", font.families, font.weight, font.italic);
    }
    buffer_add_char(&shaper.key, '\0');
    buffer_append(&shaper.key, line);
    size_t known = dict_count(shaper.keys);
    size_t number = dict_add(shaper.keys, buffer_text(&shaper.key));
    if (number == known) {
        shaper.lines = mem_append(shaper.lines, known, sizeof(ShapedLine *));
        shaper.lines[number] = shape(font, line);
    }
    const ShapedLine *shaped = shaper.lines[number];
    unlock();
    return shaped;
}

static const FcFontSet *installed_fonts(void)
{
    lock();
    const FcFontSet *installed = FcConfigGetFonts(NULL, FcSetSystem);
    unlock();
    return installed;
}

bool shaper_has_family(const char *family)
{
    const FcFontSet *installed = installed_fonts();
    for (int i = 0; installed != NULL && i < installed->nfont; i++) {
        FcChar8 *name = NULL;
        for (int n = 0;
             FcPatternGetString(installed->fonts[i], FC_FAMILY, n, &name) == FcResultMatch; n++) {
            if (FcStrCmpIgnoreCase(name, (const FcChar8 *)family) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool shaper_has_fonts(void)
{
    const FcFontSet *installed = installed_fonts();
    if (installed == NULL || installed->nfont == 0) {
        return false;
    }
    const ShapedLine *line = shaper_line((Font){0}, "0");
    return line->run_count == 1 && line->runs[0].glyph_count == 1 &&
           line->runs[0].glyphs[0].index != 0;
}

const cairo_font_options_t *shaper_font_options(void)
{
    lock();
    unlock();
    return shaper.options;
}
