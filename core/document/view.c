#include "document/view.h"

#include "base/intern.h"
#include "number/scan.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/quote.h"
#include "text/text.h"

static const PrColumn *stored_column(const TableView *view, size_t column)
{
    return &view->table->schema.columns[view->columns[column].column];
}

/* The text in a helper column, if there is such a column. */
static const char *text_at(const TableView *view, size_t stored, size_t row)
{
    if (stored == PR_NOT_FOUND || view->table->schema.columns[stored].type != PR_TEXT) {
        return NULL;
    }
    return view->table->columns[stored][row].text;
}

const char *view_heading(const TableView *view, size_t column)
{
    const char *heading = view->columns[column].heading;
    return heading != NULL ? heading : column_label(stored_column(view, column));
}

bool view_is_figure(const TableView *view, size_t column)
{
    PrType type = stored_column(view, column)->type;
    return type == PR_REAL || type == PR_INT;
}

PrValue view_value(const TableView *view, size_t column, size_t row, PrType *type)
{
    *type = stored_column(view, column)->type;
    return view->table->columns[view->columns[column].column][row];
}

void view_append_cell(PrBuffer *buffer, const TableView *view, size_t column, size_t row)
{
    PrColumn shown = *stored_column(view, column);
    PrValue value = view_value(view, column, row, &shown.type);
    if (view->columns[column].unit_from != PR_NOT_FOUND) {
        const char *unit = text_at(view, view->columns[column].unit_from, row);
        shown.unit = unit != NULL && unit[0] != '\0' ? unit : NULL;
    }
    value_append_figure(buffer, &shown, value, view->zone);
}

const char *view_link(const TableView *view, size_t column, size_t row)
{
    const char *url = text_at(view, view->columns[column].link, row);
    return url_is_safe(url) ? url : NULL;
}

Verdict view_verdict(const TableView *view, size_t column, size_t row)
{
    const char *verdict = text_at(view, view->columns[column].verdict, row);
    if (text_equal(verdict, "better")) {
        return VERDICT_BETTER;
    }
    return text_equal(verdict, "worse") ? VERDICT_WORSE : VERDICT_NEUTRAL;
}

bool view_is_highlighted(const TableView *view, size_t row)
{
    return view->highlights != NULL && view->highlights[row];
}

double view_bar_scale(const TableView *view, size_t column)
{
    double largest = 0;
    if (!view->columns[column].bar || !view_is_figure(view, column)) {
        return largest;
    }
    for (size_t row = 0; row < view->shown_rows; row++) {
        PrType type;
        PrValue value = view_value(view, column, row, &type);
        double magnitude = fabs(value_number(type, value));
        if (isfinite(magnitude) && magnitude > largest) {
            largest = magnitude;
        }
    }
    return largest;
}

size_t view_sparkline(const TableView *view, size_t column, size_t row,
                      double values[SPARKLINE_MAX_POINTS])
{
    PrText rest = pr_text_of(text_at(view, view->columns[column].column, row));
    size_t count = 0;
    while (rest.size > 0) {
        PrText word = pr_text_cut(&rest, ' ');
        if (word.size == 0) {
            continue;
        }
        if (count == SPARKLINE_MAX_POINTS) { /* the newest points matter most */
            memmove(values, values + 1, --count * sizeof *values);
        }
        if (!scan_number(word, &values[count]) || !isfinite(values[count])) {
            values[count] = (double)NAN;
        }
        count++;
    }
    return count;
}

const char *view_cut_text(const TableView *view)
{
    if (view->total_rows <= view->shown_rows) {
        return NULL;
    }
    const char *added = view->added_rows > 0
                            ? intern_format(", and %zu more that findings name", view->added_rows)
                            : "";
    return intern_format("First %s of %s rows%s",
                         unit_figure((double)(view->shown_rows - view->added_rows), NULL),
                         unit_figure((double)view->total_rows, NULL), added);
}
