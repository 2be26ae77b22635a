#include "table/read/fixed_width.h"

enum { LAST_RULER_LINE = 12, WIDEST_LINE = 4096, SAMPLE_LINES = 200, SHORTEST_RULER = 3 };

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static bool is_ruler(PrText line)
{
    line = pr_text_trim(line);
    size_t dashes = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] != ' ' && line.data[i] != '-' && line.data[i] != '=') {
            return false;
        }
        dashes += line.data[i] != ' ';
    }
    return dashes >= SHORTEST_RULER;
}

static void mark_ink(PrText line, bool *is_inked)
{
    size_t place = 0;
    for (size_t i = 0; i < line.size && place < WIDEST_LINE; i++) {
        if (starts_character(line.data[i])) {
            is_inked[place++] |= !pr_is_blank(line.data[i]);
        }
    }
}

/* Keeps the last place of each run of at least `least` blanks that has ink on both sides. */
static void find_gaps(const bool *is_inked, size_t least, FixedWidths *widths)
{
    size_t blanks = 0;
    for (size_t place = 0; place < WIDEST_LINE; place++) {
        if (is_inked[place] && blanks >= least && blanks < place &&
            widths->count < PR_COUNT(widths->gaps)) {
            widths->gaps[widths->count++] = (uint16_t)(place - 1);
        }
        blanks = is_inked[place] ? 0 : blanks + 1;
    }
}

static size_t count_words(PrText line)
{
    size_t count = 0;
    for (size_t i = 0; i < line.size; i++) {
        count += !pr_is_blank(line.data[i]) && (i == 0 || pr_is_blank(line.data[i - 1]));
    }
    return count;
}

/* Under an unbroken ruler, columns part where the names and all the rows are blank. That is only
 * needed if a name or a cell holds a blank of its own. */
static void find_gaps_in_rows(PrText names, PrText rows, FixedWidths *widths)
{
    bool is_inked[WIDEST_LINE] = {false};
    bool is_irregular = false;
    mark_ink(names, is_inked);
    for (size_t i = 0; i < SAMPLE_LINES && rows.size > 0; i++) {
        PrText line = pr_text_cut(&rows, '\n');
        if (is_ruler(line) || pr_text_trim(line).size == 0) {
            break;
        }
        is_irregular |= count_words(line) != count_words(names);
        mark_ink(line, is_inked);
    }
    if (is_irregular) {
        find_gaps(is_inked, 2, widths);
    }
}

static FixedWidths *read_ruler(PrText names, PrText ruler, PrText rows)
{
    FixedWidths *widths = pr_allocate(1, sizeof *widths);
    bool is_inked[WIDEST_LINE] = {false};
    mark_ink(ruler, is_inked);
    find_gaps(is_inked, 1, widths);
    if (widths->count == 0) {
        find_gaps_in_rows(names, rows, widths);
    }
    if (widths->count == 0 || count_words(names) < widths->count) {
        free(widths);
        return NULL;
    }
    return widths;
}

static bool has_separator(PrText line)
{
    return pr_text_holds(line, ",") || pr_text_holds(line, ";") || pr_text_holds(line, "|") ||
           pr_text_holds(line, "\t");
}

FixedWidths *fixed_width_find(PrText head)
{
    PrText above = {0};
    for (int64_t number = 1; number <= LAST_RULER_LINE && head.size > 0; number++) {
        PrText line = pr_text_cut(&head, '\n');
        bool may_be_names = count_words(above) > 1 && !is_ruler(above) && !has_separator(above);
        FixedWidths *widths = may_be_names && is_ruler(line) ? read_ruler(above, line, head) : NULL;
        if (widths != NULL) {
            widths->header_line = number - 1;
            return widths;
        }
        above = line;
    }
    return NULL;
}

/* False if something is written across a gap. */
static bool separate_at_gaps(const FixedWidths *widths, PrText line, PrBuffer *out)
{
    size_t start = out->size;
    size_t gap = 0;
    size_t place = 0;
    pr_append(out, line);
    for (size_t i = 0; i < line.size && gap < widths->count; i++) {
        if (starts_character(line.data[i]) && place++ == widths->gaps[gap]) {
            if (!pr_is_blank(line.data[i])) {
                out->size = start;
                return false;
            }
            out->data[start + i] = FIXED_WIDTH_SEPARATOR;
            gap++;
        }
    }
    /* Cells that are empty at the end of a row have often lost their blanks. */
    for (; gap > 0 && gap < widths->count; gap++) {
        pr_append(out, (PrText){&(char){FIXED_WIDTH_SEPARATOR}, 1});
    }
    return true;
}

/* A value too long for its column pushes the others along. If the words are not the columns,
 * the line stays one cell, and is skipped as having no separator. */
static void separate_at_blanks(const FixedWidths *widths, PrText line, PrBuffer *out)
{
    size_t start = out->size;
    line = pr_text_trim(line);
    pr_append(out, line);
    for (size_t i = count_words(line) == widths->count + 1 ? 1 : line.size; i < line.size; i++) {
        if (pr_is_blank(line.data[i]) && !pr_is_blank(line.data[i - 1])) {
            out->data[start + i] = FIXED_WIDTH_SEPARATOR;
        }
    }
}

PrText fixed_width_separate(const FixedWidths *widths, PrText text, PrBuffer *storage)
{
    static const char PADDING[PR_CHUNK_PADDING];
    bool ends_whole = pr_text_ends(text, "\n");
    storage->size = 0;
    while (text.size > 0) {
        PrText line = pr_text_cut(&text, '\n');
        if (!is_ruler(line) && !separate_at_gaps(widths, line, storage)) {
            separate_at_blanks(widths, line, storage);
        }
        pr_append_string(storage, text.size > 0 || ends_whole ? "\n" : "");
    }
    size_t size = storage->size;
    pr_append(storage, (PrText){PADDING, sizeof PADDING});
    return (PrText){storage->data, size};
}
