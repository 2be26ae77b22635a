/* The finished report. Every output format is a function of this, and only reads it.
 * Text is interned, and NULL where there is none. Arrays live in `arena`. */
#ifndef DOCUMENT_DOCUMENT_H
#define DOCUMENT_DOCUMENT_H

#include "base/memory.h"
#include "config/config.h"
#include "document/chart.h"
#include "document/finding.h"
#include "document/page_one.h"
#include "document/publishing.h"
#include "table/table.h"

#include <perfreport/source.h>

typedef enum Verdict { VERDICT_NEUTRAL, VERDICT_BETTER, VERDICT_WORSE } Verdict;

enum { TILE_PERIODS = 8 };

/* A tile's claim to page one: none, a default report's offer, or the user's wish. */
typedef enum TileClaim { CLAIM_NONE, CLAIM_OFFERED, CLAIM_ASKED } TileClaim;

/* The rows behind a figure that counts them, or that is the share of them for which a flag holds.
 */
typedef struct RowCounts {
    double counted;
    double among; /* 0 unless the figure is a share */
} RowCounts;

/* A headline figure. */
typedef struct Tile {
    const char *id;
    const char *source; /* the source it comes from */
    const char *label;
    const char *text; /* the figure as printed */
    double value;     /* NaN if it is no number */
    const char *unit;
    double previous;    /* NaN if there is none */
    const char *change; /* against the previous period, as printed: "+4.2%", "−3.0 pts" */
    Verdict verdict;
    const char *note;
    double *trend; /* for a sparkline: evenly spaced, NaN for a gap */
    size_t trend_count;
    PrBetter better;
    bool has_namesake;  /* on page one: another source has a tile with this label */
    bool is_partial;    /* it is a total, and the data covers only part of the period */
    const char *caveat; /* on the comparison with the period before; `note` ends with it */
    double *periods;    /* from the history: up to TILE_PERIODS figures that end with this one */
    size_t period_count;
    TileClaim claim;
    const char *measure; /* the label of the column that it sums up */
    RowCounts rows;      /* all 0 for any other kind of figure, or if the rows are unknown */
    RowCounts previous_rows;
    Breakdown split;     /* of the change against `previous` */
    Reference reference; /* a chart of the same figure */
} Tile;

/* Something that was done or happened, from an [events] section. */
typedef struct Event {
    PrTime time;
    const char *text;
    const char *origin; /* the section's name */
} Event;

/* How one column of a table is shown. Other columns are named by index, or PR_NOT_FOUND. */
typedef struct ViewColumn {
    size_t column;
    const char *heading; /* NULL shows the column's label */
    size_t link;         /* holds the cell's URL */
    size_t unit_from;    /* holds the cell's unit */
    size_t verdict;      /* holds "better" or "worse", which colours the cell */
    bool bar;            /* an in-cell bar, scaled to the largest magnitude shown */
    bool sparkline;      /* the text is numbers between spaces, to be drawn as a small line */
} ViewColumn;

/* A table as shown. See document/view.h for its cells. */
typedef struct TableView {
    const char *id;
    const char *title;
    const char *note;
    const Table *table;
    ViewColumn *columns;
    size_t column_count;
    size_t shown_rows; /* the first so many rows of `table` */
    size_t total_rows; /* if more, the output says that the table was cut */
    const PrZone *zone;
    const bool *highlights; /* NULL, or for each shown row whether a finding is about it */
    size_t added_rows;      /* the last so many are shown for that reason alone */
} TableView;

typedef enum BlockKind {
    BLOCK_TEXT,   /* `text` is paragraphs with **bold**, `code`, - lists and [links](url) */
    BLOCK_NOTICE, /* a box with `title` and plain `text`, as for a failed source */
    BLOCK_TILES,
    BLOCK_CHART,
    BLOCK_TABLE,
    BLOCK_FIGURE /* a Plotly figure, perhaps under a `title` and a note in `text` */
} BlockKind;

typedef struct Block {
    BlockKind kind;
    const char *title;
    const char *text;
    PrSeverity severity; /* of a notice */
    Tile *tiles;
    size_t tile_count;
    Chart *chart;
    TableView *view;
    const struct Fig *figure;
    const char *figure_id; /* like a chart's */
} Block;

/* Never empty. */
typedef struct Section {
    const char *id; /* like a chart's */
    const char *title;
    Block *blocks;
    size_t block_count;
} Section;

/* A remark about the input, or a place where rows were skipped. */
typedef struct Remark {
    PrSeverity severity;
    const char *file;
    int64_t line; /* 0 if none */
    int64_t rows; /* skipped here; 0 for a plain remark */
    const char *message;
} Remark;

typedef struct Provenance {
    const char *table;
    const char *key;
    const char *value;
} Provenance;

typedef struct SourceHealth {
    const char *name;
    const char *plugin;
    const char *failure; /* why the source failed; NULL if it did not */
    bool is_silent;      /* it failed, is stale, or has no data in the period */
    const char **files;
    size_t file_count;
    int64_t bytes;
    int64_t rows;
    int64_t skipped_rows;
    PrTime first; /* PR_NULL_INT if the rows carry no time */
    PrTime last;
    Remark *remarks; /* the first few dozen */
    size_t remark_count;
    size_t remarks_left_out;
    Provenance *provenance;
    size_t provenance_count;
} SourceHealth;

/* A whole table, for the data formats. */
typedef struct DataTable {
    const char *name; /* "train.gpus", "hourly"; like a chart's id */
    const Table *table;
    bool bulk;         /* for CSV only */
    bool is_published; /* as metrics */
} DataTable;

/* What a tile, chart, table or check is made from. */
typedef struct FigureOrigin {
    const char *kind;
    const char *id;
    const char **reads; /* each as "SOURCE.TABLE" */
    size_t read_count;
} FigureOrigin;

typedef struct Style {
    bool dark; /* pictures and the page's first look; a PDF follows too */
    bool letter;
    bool landscape;
    const char *accent;      /* "#rrggbb" */
    const char *logo;        /* the path of a PNG file */
    double width;            /* of pictures, in CSS pixels */
    double scale;            /* device pixels per CSS pixel in PNG files */
    bool png_sheet;          /* NAME.png is the whole report */
    bool png_charts;         /* NAME/ID.png for each chart */
    const Chart *png_figure; /* NAME.png is this chart alone, under the report's title */
} Style;

typedef struct Document {
    PrArena arena;
    const char *title;
    const char *subtitle;
    const char *author;
    const char *version; /* of perfreport */
    const PrZone *zone;
    PrPeriod period;
    const char *period_text; /* the period, or else the time the data covers, as printed */
    Style style;
    const Publishing *publishing; /* filled in if the prom format is wanted */
    Tile *tiles;                  /* for page one */
    size_t tile_count;
    PageOne page_one;
    Finding *findings; /* all, in the order of findings_rank; for counting and for machines */
    size_t finding_count;
    Event *events; /* oldest first, and of all time */
    size_t event_count;
    Finding *listed; /* the same but for the muted ones, folded into lines for people */
    size_t listed_count;
    Finding *muted; /* lines too */
    size_t muted_count;
    bool has_skipped_check; /* an optional one lacked its columns */
    Section *sections;
    size_t section_count;
    SourceHealth *sources;
    size_t source_count;
    DataTable *tables;
    size_t table_count;
    Config recipe; /* in the arena: see report/compose/recipe.h */
    FigureOrigin *figures;
    size_t figure_count;
} Document;

/* Every chart in reading order. The caller frees the array. */
const Chart **document_charts(const Document *document, size_t *count);

/* How many findings are open at each severity, and how many have each status. */
typedef struct FindingCounts {
    int64_t open[PR_CRITICAL + 1];
    int64_t with_status[FINDING_MUTED + 1];
    bool knows_all; /* nothing is unchecked, skipped or silent, even if that is muted */
    int64_t failed_checks;
} FindingCounts;

FindingCounts document_count_findings(const Document *document);

/* "Is it bad?" in a line: "1 critical finding and 3 warnings", "Nothing needs attention". */
const char *document_verdict(const Document *document);
/* A plugin whose rows are not what a reader would count gives its own words under this key. */
#define PROVENANCE_READ "read"

/* How much was read: "2,000 runs", or else "48 rows". Interned. */
const char *health_amount(const SourceHealth *source);
/* "Is the data complete?" in a line, and how much that should worry the reader. */
const char *document_completeness(const Document *document, PrSeverity *severity);

/* "2026-03-02 08:00 to 11:30". */
const char *time_range_text(PrTime first, PrTime last, const PrZone *zone);
/* Parts of a source's health as printed; the first two are NULL without times. */
const char *health_coverage(const Document *document, const SourceHealth *source);
const char *health_staleness(const Document *document, const SourceHealth *source);
/* "FILE:LINE: message (3 rows skipped)". */
const char *remark_text(const Remark *remark);

#endif
