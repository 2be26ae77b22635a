#include "slurm/read/layout.h"

#include "slurm/read/cells.h"

bool layout_has(const Layout *layout, Field field)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->columns[i]->field == field) {
            return true;
        }
    }
    return false;
}

bool layout_equal(const Layout *a, const Layout *b)
{
    return a->separator == b->separator && a->has_quotes == b->has_quotes &&
           a->is_closed == b->is_closed && memcmp(a->columns, b->columns, sizeof a->columns) == 0 &&
           memcmp(a->ends, b->ends, sizeof a->ends) == 0;
}

static bool adopt(Layout *layout, const Layout *found)
{
    bool has_id = layout_has(found, FIELD_JOB_ID) || layout_has(found, FIELD_RAW_ID);
    if (has_id) {
        *layout = *found;
    }
    return has_id;
}

char separator_of(PrText line)
{
    static const char SEPARATORS[] = "|\t;,";
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        if (line.size > 0 && memchr(line.data, *separator, line.size) != NULL) {
            return *separator;
        }
    }
    return '\0';
}

bool layout_from_header(Layout *layout, PrText line)
{
    Layout found = {.separator = separator_of(line), .has_quotes = true};
    PrText cells[MOST_CELLS];
    found.is_closed = pr_text_ends(line, "|");
    line.size -= found.is_closed;
    found.count = found.separator != '\0' ? cells_split(&found, line, cells) : 0;
    if (found.count > MOST_COLUMNS) {
        return false;
    }
    for (size_t i = 0; i < found.count; i++) {
        found.columns[i] = field_named(cell_content(&found, cells[i]), false);
    }
    found.has_quotes = found.separator != '|' || pr_text_starts(line, "\"");
    return adopt(layout, &found);
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* As "NNodes" and "QOSRAW" are, but not "COMPLETED", "Unknown" or "vision". */
static bool may_be_field_name(PrText cell)
{
    size_t letters = 0;
    while (letters < cell.size && is_capital((char)(cell.data[letters] & ~' '))) {
        letters++;
    }
    return letters > 0 && letters == cell.size && is_capital(cell.data[0]) &&
           state_named(cell) == NULL && !value_is_null(cell);
}

/* Of the longest name of a field that the cell ends in; 0 if there is none. */
static size_t ending_name_size(PrText cell)
{
    enum { LONGEST_NAME = 24 };
    size_t size = cell.size < LONGEST_NAME ? cell.size : LONGEST_NAME;
    while (size > 0 &&
           (!is_capital(cell.data[cell.size - size]) ||
            field_named(pr_text_after(cell, cell.size - size), false) == &OTHER_FIELD)) {
        size--;
    }
    return size;
}

size_t appended_header_start(PrText line)
{
    Layout plain = {.separator = separator_of(line)};
    if (plain.separator == '\0' || !pr_text_holds(line, "JobID")) {
        return 0;
    }
    PrText cells[MOST_CELLS];
    line.size -= pr_text_ends(line, "|");
    size_t count = cells_split(&plain, line, cells);
    size_t first = count <= MOST_CELLS ? count : 0;
    while (first > 0 && may_be_field_name(cells[first - 1])) {
        first--;
    }
    if (first == 0) {
        return 0;
    }
    /* The first name may hang on to the cut cell, which may then look like a name itself. */
    first -= ending_name_size(cells[first - 1]) > 0;
    if (first == count) {
        return 0;
    }
    size_t size = ending_name_size(cells[first]);
    return (size_t)(cells[first].data - line.data) + (size > 0 ? cells[first].size - size : 0);
}

bool layout_from_ruler(Layout *layout, PrText names, PrText ruler)
{
    Layout found = {0};
    ruler = (PrText){ruler.data, pr_text_trim(ruler).size};
    for (size_t start = 0; ruler.size > 0; start = found.ends[found.count++] + 1) {
        PrText dashes = pr_text_cut(&ruler, ' ');
        bool is_dashes = dashes.size > 0 && dashes.data[0] == '-' &&
                         memcmp(dashes.data, dashes.data + 1, dashes.size - 1) == 0;
        if (!is_dashes || found.count == MOST_COLUMNS) {
            return false;
        }
        found.ends[found.count] = start + dashes.size;
        PrText name = cell_at(&found, names, found.count);
        bool may_be_cut = name.size == dashes.size;
        name.size -= pr_text_ends(name, "+");
        found.columns[found.count] = field_named(name, may_be_cut);
    }
    return adopt(layout, &found);
}

bool layout_from_format(Layout *layout, const char *const *names, size_t count, PrText row)
{
    Layout found = {.separator = separator_of(row), .count = count};
    for (size_t i = 0; i < count && count <= MOST_COLUMNS; i++) {
        PrText rest = pr_text_of(names[i]);
        found.columns[i] = field_named(pr_text_cut(&rest, '%'), false);
        int64_t width = 0;
        bool has_width = pr_parse_integer(rest, &width) && width != 0;
        found.ends[i] =
            (i > 0 ? found.ends[i - 1] + 1 : 0) +
            (has_width ? (size_t)llabs(width % PR_LINE_LIMIT) : found.columns[i]->width);
    }
    /* Rows of fixed width hold commas too. */
    if (found.separator == ',' && pr_text_holds(row, "  ")) {
        found.separator = '\0';
    }
    found.has_quotes = found.separator != '|';
    found.is_closed =
        pr_text_ends(row, "|") && cells_split(&found, row, (PrText[MOST_CELLS]){0}) > count;
    return count <= MOST_COLUMNS && adopt(layout, &found);
}
