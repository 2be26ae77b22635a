/* Showing, in the chart or table that a finding links to, what the finding is about.
 *
 * A series, category or row matches a finding if it has a column named as one of the finding's
 * entities, and agrees with it in all such columns; or if its name is the finding's subject.
 * A name may also spell the entities out: "node17 GPU 3" is about node=node17, and about that with
 * gpu=3. */
#ifndef DOCUMENT_HIGHLIGHTS_H
#define DOCUMENT_HIGHLIGHTS_H

#include "document/document.h"

/* These need the findings linked, and the most important first. */

/* `x_column` is the name of the column that the categories come from, or NULL. */
void highlight_chart(Document *document, Chart *chart, const char *x_column);
/* Matching rows of the view's table that it had no room for move up, and are shown too. */
void highlight_view(Document *document, TableView *view);

/* Whether the series is one that the finding is about. */
bool highlight_is_series_of(const Finding *finding, const Series *series);
bool highlight_is_category_of(const Finding *finding, const char *category);
/* For each of the first `count` rows, whether the finding is about it. The caller frees the array.
 */
bool *highlight_rows_of(const Finding *finding, const TableView *view, size_t count);
/* The first shown row that the finding is about, or PR_NOT_FOUND. */
size_t highlight_row_of(const Finding *finding, const TableView *view);

#endif
