#include "report/compose/composer.h"

#include "base/dict.h"
#include "base/intern.h"
#include "config/period.h"
#include "report/compose/figures.h"
#include "report/compose/front_page.h"
#include "report/compose/tile_past.h"
#include "text/log.h"
#include "text/quote.h"
#include "text/text.h"

static const char *report_title(const Plan *plan)
{
    const char *title = options_text(&plan->settings.options, "title");
    if (title == NULL && plan->source_count == 1 && plan->request->config_path != NULL) {
        title = options_text(&plan->sources[0]->options, "title");
    }
    if (title == NULL && !text_equal(plan->settings.name, "report")) {
        title = plan->settings.name;
    }
    return intern_string(title != NULL ? title : "Performance report");
}

/* Without a config, the plugin's title alone would not say which input this is. */
static const char *report_subtitle(const Plan *plan, const char *title)
{
    const char *subtitle = options_text(&plan->settings.options, "subtitle");
    bool is_one_input = plan->request->config_path == NULL && plan->request->path_count == 1;
    if (subtitle == NULL && is_one_input && !text_equal(plan->settings.name, "report") &&
        strstr(title, plan->settings.name) == NULL &&
        !options_find(&plan->settings.options, "name")->given) {
        subtitle = plan->settings.name;
    }
    return intern_string(subtitle);
}

void composer_init(Composer *composer, const Plan *plan, Document *document)
{
    const Settings *settings = &plan->settings;
    *composer = (Composer){.plan = plan,
                           .document = document,
                           .tile_ids = dict_create(),
                           .table_names = dict_create()};
    names_init(&composer->names);
    examined_init(&composer->examined);
    document->title = report_title(plan);
    document->subtitle = report_subtitle(plan, document->title);
    document->author = intern_string(options_text(&settings->options, "author"));
    document->version = PERFREPORT_VERSION;
    document->zone = settings->zone;
    document->period = settings->period;
    document->style = settings->style;
    document->publishing = &settings->publishing;
}

void composer_release(Composer *composer)
{
    names_release(&composer->names);
    examined_release(&composer->examined);
    free(composer->mutes);
    palette_release(&composer->palette);
    dict_destroy(composer->tile_ids);
    dict_destroy(composer->table_names);
}

void composer_start_section(Composer *composer, const char *title, bool is_users)
{
    composer->pending_title = intern_string(title);
    composer->is_users_section = is_users;
}

/* Among several sources, the user's blocks would seem to belong to whichever came last. */
static Section *section_for(Composer *composer, const Definition *definition)
{
    Document *document = composer->document;
    if (document->section_count == 0 && composer->pending_title == NULL) {
        composer_start_section(composer, "Overview", true);
    } else if (definition->scope == NULL && !composer->is_users_section &&
               composer->plan->source_count > 1) {
        composer_start_section(composer, "Further analysis", true);
    }
    if (composer->pending_title != NULL) {
        document->sections = arena_append(&document->arena, document->sections,
                                          document->section_count, sizeof(Section));
        const char *wish = intern_format("section-%s", composer->pending_title);
        document->sections[document->section_count++] =
            (Section){names_make_id(composer->names.ids, wish), .title = composer->pending_title};
        composer->pending_title = NULL;
    }
    return &document->sections[document->section_count - 1];
}

static Block *add_block(Composer *composer, const Definition *definition, Block block)
{
    Section *section = section_for(composer, definition);
    section->blocks = arena_append(&composer->document->arena, section->blocks,
                                   section->block_count, sizeof block);
    section->blocks[section->block_count] = block;
    return &section->blocks[section->block_count++];
}

void composer_add_text(Composer *composer, const Definition *definition, const char *text)
{
    add_block(composer, definition, (Block){BLOCK_TEXT, .text = intern_string(text)});
}

void composer_add_notice(Composer *composer, const Definition *definition, PrSeverity severity,
                         const char *title, const char *text)
{
    add_block(composer, definition,
              (Block){BLOCK_NOTICE, intern_string(title), log_redact(text), .severity = severity});
}

void composer_add_tile(Composer *composer, const Definition *definition, Tile tile)
{
    Section *section = section_for(composer, definition);
    Block *block = section->block_count > 0 ? &section->blocks[section->block_count - 1] : NULL;
    if (block == NULL || block->kind != BLOCK_TILES) {
        block = add_block(composer, definition, (Block){.kind = BLOCK_TILES});
    }
    tile.id = names_make_id(composer->tile_ids, definition->name);
    figures_add(composer->document, definition, "tile", tile.id);
    if (composer->history != NULL) {
        tile_recall(&tile, composer->history, composer->document);
    }
    if (tile.caveat != NULL) {
        tile.note =
            tile.note != NULL ? intern_format("%s · %s", tile.note, tile.caveat) : tile.caveat;
    }
    block->tiles =
        arena_append(&composer->document->arena, block->tiles, block->tile_count, sizeof tile);
    block->tiles[block->tile_count++] = tile;
}

/* With one source, its name would only lengthen every file's. */
static const char *short_name(const Composer *composer, const Definition *definition)
{
    return composer->plan->source_count == 1 ? definition->local_name : definition->name;
}

void composer_add_chart(Composer *composer, const Definition *definition, Chart *chart,
                        const char *part)
{
    const char *wish = short_name(composer, definition);
    chart->id = names_make_id(composer->names.ids,
                              part != NULL ? intern_format("%s/%s", wish, part) : wish);
    names_add_target(&composer->names, definition->name, part, chart->id, true);
    figures_add(composer->document, definition, "chart", chart->id);

    add_block(composer, definition, (Block){BLOCK_CHART, .chart = chart});

    Style *style = &composer->document->style;
    if (style->png_figure == NULL && plan_is_figure(composer->plan, definition)) {
        style->png_figure = chart;
    }
}

void composer_add_figure(Composer *composer, const Definition *definition, const struct Fig *figure,
                         const char *title, const char *note)
{
    const char *id = names_make_id(composer->names.ids, definition->local_name);
    names_add_target(&composer->names, definition->name, NULL, id, true);
    add_block(composer, definition,
              (Block){BLOCK_FIGURE, intern_string(title), intern_string(note), .figure = figure,
                      .figure_id = id});
}

void composer_add_view(Composer *composer, const Definition *definition, TableView *view)
{
    view->id = names_make_id(composer->names.ids, short_name(composer, definition));
    names_add_target(&composer->names, definition->name, NULL, view->id, false);
    figures_add(composer->document, definition, "table", view->id);
    add_block(composer, definition, (Block){BLOCK_TABLE, .view = view});
}

void composer_add_finding(Composer *composer, const char *source, Finding finding)
{
    Document *document = composer->document;
    PrFinding *what = &finding.what;
    what->message = what->message != NULL ? what->message : intern_string("");
    what->id = what->id != NULL ? what->id : what->message;
    what->url = url_is_safe(what->url) ? what->url : NULL;
    finding.source = source;
    finding.since = finding.start;
    document->findings =
        arena_append(&document->arena, document->findings, document->finding_count, sizeof finding);
    document->findings[document->finding_count++] = finding;
}

void composer_add_mute(Composer *composer, Mute mute)
{
    composer->mutes = mem_append(composer->mutes, composer->mute_count, sizeof mute);
    composer->mutes[composer->mute_count++] = mute;
}

DataTable *composer_add_data(Composer *composer, const char *name, const Table *table, bool is_bulk)
{
    Document *document = composer->document;
    document->tables =
        arena_append(&document->arena, document->tables, document->table_count, sizeof(DataTable));
    document->tables[document->table_count] =
        (DataTable){names_make_id(composer->table_names, name), table, .bulk = is_bulk};
    return &document->tables[document->table_count++];
}

static const char *period_text(const Document *document)
{
    if (document->period.is_set) {
        return period_describe(&document->period, document->zone);
    }
    PrTime first = INT64_MAX;
    PrTime last = PR_NULL_INT;
    for (size_t i = 0; i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        if (source->first != PR_NULL_INT) {
            first = source->first < first ? source->first : first;
            last = source->last > last ? source->last : last;
        }
    }
    return last != PR_NULL_INT ? time_range_text(first, last, document->zone) : NULL;
}

void composer_finish(Composer *composer)
{
    Document *document = composer->document;
    document->period_text = period_text(document);
    for (size_t i = 0; i < document->finding_count; i++) {
        Finding *finding = &document->findings[i];
        const char *panel = finding->what.chart != NULL ? strrchr(finding->what.chart, '/') : NULL;
        if (panel != NULL && finding->measure == NULL) {
            finding->measure = intern_string(panel + 1);
        }
        finding->what.chart =
            names_find_target(&composer->names, finding->source, finding->what.chart);
    }
    front_page_take_tiles(document);
    /* NAME.png must exist even if the chart meant for it had nothing to show. */
    if (composer->plan->settings.figure != NULL && document->style.png_figure == NULL) {
        document->style.png_sheet = true;
    }
}
