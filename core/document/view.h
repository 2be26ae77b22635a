/* The cells of a shown table, the same for every format. `column` indexes view->columns. */
#ifndef DOCUMENT_VIEW_H
#define DOCUMENT_VIEW_H

#include "document/document.h"

enum { SPARKLINE_MAX_POINTS = 256 };

const char *view_heading(const TableView *view, size_t column);
/* Whether the column holds figures, which align right. */
bool view_is_figure(const TableView *view, size_t column);

void view_append_cell(PrBuffer *buffer, const TableView *view, size_t column, size_t row);
/* The cell as stored, for sorting and downloading. */
PrValue view_value(const TableView *view, size_t column, size_t row, PrType *type);
/* A safe URL, or NULL. */
const char *view_link(const TableView *view, size_t column, size_t row);
Verdict view_verdict(const TableView *view, size_t column, size_t row);
/* Whether a finding is about the row. */
bool view_is_highlighted(const TableView *view, size_t row);
/* What a full in-cell bar stands for; 0 if there is none to draw. Visits every shown row. */
double view_bar_scale(const TableView *view, size_t column);
/* Fills `values` from a sparkline cell and returns how many. */
size_t view_sparkline(const TableView *view, size_t column, size_t row,
                      double values[SPARKLINE_MAX_POINTS]);

/* "First 20 of 1,652 rows", or NULL if the table is whole. */
const char *view_cut_text(const TableView *view);

#endif
