/* The host reads plain numbers and times a column at once. Any other column is reduced to its
 * different texts, which are then looked at one by one. */
#include "table/analyse/scan.h"

enum {
    CACHE_BITS = 8,
    CACHE_SIZE = 1 << CACHE_BITS,
    WORD_BYTES = 8,
    LONGEST_EXACT_INTEGER = 15, /* digits that a double always holds */
    YEAR_DIGITS = 4,
    ENOUGH_TEXT = 32, /* after so many texts and nothing else, the rest count as text unseen */
};

static const uint64_t MIXER = UINT64_C(0x9E3779B97F4A7C15);
static const uint64_t LOW_BITS = UINT64_C(0x0101010101010101);
static const uint64_t FIRST_BYTES[WORD_BYTES + 1] = {
    0,         0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
    UINT64_MAX};
/* A number this large under a name like "timestamp" may be a time with exact decimals. */
static const double EARLIEST_EPOCH_S = 1e9;

typedef struct Scan {
    const Block *block;
    const BlockColumn *column;
    CellRules *rules;
    CellCounts *counts;
    PrValue *values;
    bool counts_distinct; /* until there are too many */
} Scan;

static int64_t line_of(const Scan *scan, size_t cell)
{
    return scan->block->lines[block_row(scan->block, scan->column, cell)];
}

static void sight_cell(Scan *scan, Shape shape, size_t cell)
{
    sighting_see(&scan->counts->shapes[shape], line_of(scan, cell), scan->column->cells[cell], 1);
}

/* Up to eight bytes of a cell from `at` on, and zeros after its end. Cells are padded. */
static inline uint64_t word_at(PrText cell, size_t at)
{
    uint64_t word;
    memcpy(&word, cell.data + at, sizeof word);
    size_t left = cell.size - at;
    return word & FIRST_BYTES[left < WORD_BYTES ? left : WORD_BYTES];
}

static inline size_t slot_of(uint64_t key)
{
    return (key ^ key >> 32) * MIXER >> (64 - CACHE_BITS);
}

/* Counts a cell that the host could not read, if it only says that there is no value. */
static bool take_missing(Scan *scan, size_t cell)
{
    Quantity unused;
    Shape shape = cell_shape(scan->rules, scan->column->cells[cell], &unused);
    sight_cell(scan, shape, cell);
    return shape == SHAPE_EMPTY || shape == SHAPE_NO_VALUE;
}

static bool is_declared_missing(const Scan *scan, PrText cell)
{
    return scan->block->settings->missing_count > 0 && cell_is_empty(scan->block->settings, cell);
}

/* Of a number's characters, only digits have the bit 0x10. */
static inline uint64_t without_digits(uint64_t word)
{
    return word & ~((word >> 4 & LOW_BITS) * 0x0F);
}

/* Numbers that differ only in their digits have one shape, unless the first digit is a zero. */
static inline uint64_t outline_of(PrText number)
{
    uint64_t outline = without_digits(word_at(number, 0));
    outline |= (uint64_t)(number.data[number.data[0] < '.'] == '0') << 63;
    for (size_t at = WORD_BYTES; at < number.size; at += WORD_BYTES) {
        outline = outline * MIXER + without_digits(word_at(number, at));
    }
    return outline;
}

/* SHAPE_TEXT unless the number that the host read is all that the cell says. */
static Shape plain_shape(Scan *scan, size_t index)
{
    PrText cell = scan->column->cells[index];
    const Heading *heading = &scan->rules->heading;
    Quantity quantity;
    Shape shape = cell_shape(scan->rules, cell, &quantity);
    if (shape == SHAPE_INTEGER) {
        return cell.size <= LONGEST_EXACT_INTEGER ? shape : SHAPE_TEXT;
    }
    bool may_be_time = heading->is_time && scan->values[index].real >= EARLIEST_EPOCH_S;
    return shape_is_number(shape) && !may_be_time && !heading->is_code ? shape : SHAPE_TEXT;
}

/* True if the cells are short runs of digits, none with a needless zero in front. */
static bool are_plain_integers(const BlockColumn *column)
{
    uint64_t faults = 0;
    for (const PrText *cell = column->cells; cell < column->cells + column->count; cell++) {
        if (cell->size - 1 >= WORD_BYTES || faults != 0) {
            return false;
        }
        uint64_t word;
        memcpy(&word, cell->data, sizeof word);
        faults = (~word & FIRST_BYTES[cell->size] & LOW_BITS << 4) |
                 ((uint8_t)word == '0' && cell->size > 1);
    }
    return faults == 0;
}

static bool count_number_shapes(Scan *scan)
{
    uint64_t outlines[CACHE_SIZE] = {0};
    uint8_t shapes[CACHE_SIZE] = {0};
    const PrText *cells = scan->column->cells;
    PrValue *values = scan->values;
    Sighting *sightings = scan->counts->shapes;
    for (size_t i = 0, count = scan->column->count; i < count; i++) {
        if (isnan(values[i].real) || is_declared_missing(scan, cells[i])) {
            values[i].real = NAN;
            if (!take_missing(scan, i)) {
                return false;
            }
            continue;
        }
        uint64_t outline = outline_of(cells[i]);
        size_t slot = slot_of(outline);
        if (outlines[slot] == outline) {
            sightings[shapes[slot]].count++;
            continue;
        }
        outlines[slot] = outline;
        shapes[slot] = (uint8_t)plain_shape(scan, i);
        if (shapes[slot] == SHAPE_TEXT) {
            return false;
        }
        sight_cell(scan, shapes[slot], i);
    }
    return true;
}

/* For a column whose values are in place. The size tells 3.1 from 3.10. */
static inline void count_distinct(Scan *scan, PrType type)
{
    uint64_t seen[CACHE_SIZE] = {0};
    const PrText *cells = scan->column->cells;
    const PrValue *values = scan->values;
    for (size_t i = 0, count = scan->column->count; i < count; i++) {
        uint64_t key = (uint64_t)values[i].integer + cells[i].size;
        if (seen[slot_of(key)] != key && !pr_is_null(type, values[i])) {
            seen[slot_of(key)] = key;
            if (!cell_counts_add_distinct(scan->counts, cells[i])) {
                return;
            }
        }
    }
}

/* NaN fails every comparison, and so is passed over. */
static void measure_range(CellCounts *counts, const PrValue *values, size_t count)
{
    double min = INFINITY;
    double max = -INFINITY;
    bool falls = false;
    for (size_t i = 0; i < count; i++) {
        double number = values[i].real;
        falls |= number < max;
        min = number < min ? number : min;
        max = number > max ? number : max;
    }
    if (min <= max) {
        cell_counts_widen(counts, min, max);
        counts->ever_falls = falls;
    }
}

static bool scan_numbers(Scan *scan, Form *form)
{
    const BlockColumn *column = scan->column;
    PrValue *values = scan->values;
    size_t nulls = pr_parse_numbers_within(
        scan->block->text, (PrCells){column->cells, 1, column->count}, NULL, values);
    if (nulls == 0 && scan->block->settings->missing_count == 0 && are_plain_integers(column)) {
        sighting_see(&scan->counts->shapes[SHAPE_INTEGER], line_of(scan, 0), column->cells[0],
                     (int64_t)column->count);
    } else if (!count_number_shapes(scan)) {
        return false;
    }
    count_distinct(scan, PR_REAL);
    measure_range(scan->counts, values, column->count);
    for (size_t i = 0; i < column->count && scan->counts->without_unit.count == 0; i++) {
        sighting_see(&scan->counts->without_unit, line_of(scan, i), column->cells[i],
                     fabs(values[i].real) > 0);
    }
    bool is_whole = cell_counts_of(scan->counts, SHAPE_NUMBER, SHAPE_COMMA_OR_GROUP).count == 0;
    for (size_t i = 0, count = is_whole ? column->count : 0; i < count; i++) {
        values[i].integer = isnan(values[i].real) ? PR_NULL_INT : (int64_t)values[i].real;
    }
    *form = is_whole ? FORM_INTEGERS : FORM_REALS;
    return true;
}

/* Such a time says nothing about the order of day and month. */
static bool starts_with_year(PrText cell)
{
    return cell.size > YEAR_DIGITS && pr_is_digit(cell.data[0]) && pr_is_digit(cell.data[1]) &&
           pr_is_digit(cell.data[2]) && pr_is_digit(cell.data[3]) && !pr_is_digit(cell.data[4]);
}

static bool scan_times(Scan *scan, Form *form)
{
    const BlockColumn *column = scan->column;
    pr_parse_times((PrCells){column->cells, 1, column->count}, scan->rules->time_format,
                   scan->rules->zone, scan->values);
    Sighting *times = &scan->counts->shapes[SHAPE_TIME];
    for (size_t i = 0; i < column->count; i++) {
        if (scan->values[i].integer == PR_NULL_INT || is_declared_missing(scan, column->cells[i])) {
            scan->values[i].integer = PR_NULL_INT;
            if (!take_missing(scan, i)) {
                return false;
            }
        } else if (!starts_with_year(column->cells[i])) {
            return false;
        } else if (times->count == 0) {
            sight_cell(scan, SHAPE_TIME, i);
        } else {
            times->count++;
        }
    }
    count_distinct(scan, PR_TIME);
    scan->counts->has_time_of_day = true;
    *form = FORM_TIMES;
    return true;
}

/* The first cell that holds something says what is worth trying. */
static bool scan_plainly(Scan *scan, Form *form)
{
    Kind declared = scan->rules->override.kind;
    if (declared == KIND_TEXT || declared == KIND_FLAG) {
        return false;
    }
    for (size_t i = 0; i < scan->column->count; i++) {
        PrText cell = scan->column->cells[i];
        Quantity quantity;
        Shape shape = cell_shape(scan->rules, cell, &quantity);
        if (shape_is_number(shape)) {
            return quantity.unit == NULL && scan_numbers(scan, form);
        }
        if (shape != SHAPE_EMPTY && shape != SHAPE_NO_VALUE) {
            return shape == SHAPE_TIME && starts_with_year(cell) &&
                   memchr(cell.data, ':', cell.size) != NULL && scan_times(scan, form);
        }
    }
    return false;
}

/* Most columns of text repeat a few values, which a small cache finds faster than the host. */
static void number_words(const BlockColumn *column, PrDict *words, PrValue *values)
{
    struct {
        PrText text;
        size_t number;
    } recent[CACHE_SIZE] = {0};
    for (size_t i = 0; i < column->count; i++) {
        PrText cell = column->cells[i];
        uint64_t key = cell.size == 0 ? 0 : word_at(cell, 0);
        key += cell.size > WORD_BYTES ? word_at(cell, cell.size - WORD_BYTES) * MIXER : 0;
        size_t slot = slot_of(key);
        if (recent[slot].text.data == NULL || !pr_text_equal(recent[slot].text, cell)) {
            recent[slot].text = cell;
            recent[slot].number = pr_dict_add(words, cell);
        }
        values[i].integer = (int64_t)recent[slot].number;
    }
}

typedef struct Word {
    size_t first_cell;
    int64_t count;
    double number; /* NaN if it is none */
} Word;

static Shape count_word(Scan *scan, Word *word, bool is_text)
{
    CellCounts *counts = scan->counts;
    PrText cell = scan->column->cells[word->first_cell];
    int64_t line = line_of(scan, word->first_cell);
    Quantity quantity;
    Shape shape = !is_text ? cell_shape(scan->rules, cell, &quantity)
                  : cell_is_empty(scan->block->settings, cell) ? SHAPE_EMPTY
                                                               : SHAPE_TEXT;
    sighting_see(&counts->shapes[shape], line, cell, word->count);
    if (scan->counts_distinct && shape != SHAPE_EMPTY && shape != SHAPE_NO_VALUE) {
        scan->counts_distinct = cell_counts_add_distinct(counts, cell);
    }
    word->number = NAN;
    if (shape_is_number(shape)) {
        word->number = isnan(quantity.with_point) ? quantity.with_comma : quantity.with_point;
        cell_counts_add_unit(counts, quantity.unit, word->number, line, cell);
    } else if (shape_is_time(shape) && memchr(cell.data, ':', cell.size) != NULL) {
        counts->has_time_of_day = true;
    }
    return shape;
}

static void measure_range_of_words(Scan *scan, const Word *words)
{
    PrValue *numbers = pr_allocate(scan->column->count, sizeof *numbers);
    for (size_t i = 0; i < scan->column->count; i++) {
        numbers[i].real = words[scan->values[i].integer].number;
    }
    measure_range(scan->counts, numbers, scan->column->count);
    free(numbers);
}

static void scan_words(Scan *scan, PrDict *dictionary)
{
    number_words(scan->column, dictionary, scan->values);
    size_t count = pr_dict_count(dictionary);
    Word *words = pr_allocate(count, sizeof *words);
    for (size_t i = scan->column->count; i-- > 0;) {
        Word *word = &words[scan->values[i].integer];
        word->first_cell = i;
        word->count++;
    }
    Kind declared = scan->rules->override.kind;
    bool has_only_text = declared == KIND_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        bool is_text = declared == KIND_TEXT || (has_only_text && i >= ENOUGH_TEXT);
        Shape shape = count_word(scan, &words[i], is_text);
        has_only_text &= shape == SHAPE_TEXT || shape == SHAPE_EMPTY;
    }
    if (cell_counts_of(scan->counts, SHAPE_INTEGER, SHAPE_COMMA_OR_GROUP).count > 0) {
        measure_range_of_words(scan, words);
    }
    free(words);
}

void scan_column(const Block *block, size_t column, CellRules *rules, Scanned *scanned,
                 CellCounts *counts)
{
    const BlockColumn *cells = &block->columns[column];
    scanned->values =
        pr_array_reserve(scanned->values, &scanned->capacity, cells->count, sizeof(PrValue));
    Scan scan = {block, cells, rules, counts, scanned->values, .counts_distinct = true};
    if (scan_plainly(&scan, &scanned->form)) {
        return;
    }
    cell_counts_release(counts);
    pr_dict_destroy(scanned->words);
    scanned->words = pr_dict_create();
    scanned->form = FORM_WORDS;
    scan_words(&scan, scanned->words);
}

void scanned_release(Scanned *scanned)
{
    pr_dict_destroy(scanned->words);
    free(scanned->values);
}
