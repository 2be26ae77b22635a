/* Building the document, a block at a time in reading order. */
#ifndef REPORT_COMPOSE_COMPOSER_H
#define REPORT_COMPOSE_COMPOSER_H

#include "document/document.h"
#include "findings/examined.h"
#include "findings/history.h"
#include "findings/mute.h"
#include "plan/plan.h"
#include "report/compose/names.h"
#include "report/compose/palette.h"

typedef struct Composer {
    const Plan *plan;
    Document *document;
    bool has_failure; /* a source or a block is missing from the report */

    const char *pending_title; /* of a section that has no block yet */
    bool is_users_section;
    BlockNames names;
    Palette palette;
    PrDict *tile_ids;
    PrDict *table_names;
    const History *history; /* NULL if the report has none */
    Examined examined;
    Mute *mutes;
    size_t mute_count;
} Composer;

/* Fills in what the settings say. Both are borrowed. */
void composer_init(Composer *composer, const Plan *plan, Document *document);
/* Chooses the headline tiles, and links the findings. findings_conclude does the rest. */
void composer_finish(Composer *composer);
void composer_release(Composer *composer);

/* The section appears once it has a block. */
void composer_start_section(Composer *composer, const char *title, bool is_users);

/* Each of these adds a block on the definition's behalf. */
void composer_add_text(Composer *composer, const Definition *definition, const char *text);
void composer_add_notice(Composer *composer, const Definition *definition, PrSeverity severity,
                         const char *title, const char *text);
void composer_add_tile(Composer *composer, const Definition *definition, Tile tile);
/* `part` tells the charts of a split apart, as "value/value"; else it is NULL. */
void composer_add_chart(Composer *composer, const Definition *definition, Chart *chart,
                        const char *part);
/* The figure is borrowed. `title` and `note` may be NULL. */
void composer_add_figure(Composer *composer, const Definition *definition, const struct Fig *figure,
                         const char *title, const char *note);
void composer_add_view(Composer *composer, const Definition *definition, TableView *view);

/* `what.chart` is a name as the source's default report, or else the user's config, would use.
 * The finding's lists are borrowed. */
void composer_add_finding(Composer *composer, const char *source, Finding finding);
/* Its entities are borrowed. */
void composer_add_mute(Composer *composer, Mute mute);
/* For the data formats. The table is borrowed. */
DataTable *composer_add_data(Composer *composer, const char *name, const Table *table,
                             bool is_bulk);

#endif
