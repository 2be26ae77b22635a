#include "table/read/truncated_row.h"

/* Plenty of whole files lack their last line end, so a row is dropped only on good evidence. */
enum { MOST_CELLS = 32, MANY_CELLS = 8, FEW_CELLS = 2 };

/* What the nearest cells above have in common. */
typedef struct Habit {
    size_t count;
    size_t shortest;
    size_t longest;
    size_t tail; /* what each has from its decimal mark on; 0 if they differ */
    bool has_longer_twin;
    bool has_twin;
} Habit;

static bool starts_as_number(PrText cell)
{
    size_t sign = pr_text_starts(cell, "-");
    return cell.size > sign && pr_is_digit(cell.data[sign]);
}

static size_t tail_size(PrText cell)
{
    size_t tail = cell.size;
    for (const char *at = cell.data; tail > 0 && (pr_is_digit(*at) || *at == '-'); at++) {
        tail--;
    }
    return tail > 0 && strchr(".,", cell.data[cell.size - tail]) != NULL ? tail : 0;
}

static Habit habit_of(const BlockColumn *column, PrText last)
{
    Habit habit = {.shortest = SIZE_MAX};
    for (size_t i = column->count; i-- > 0 && column->count - i <= MOST_CELLS;) {
        PrText cell = column->cells[i];
        habit.has_twin |= pr_text_equal(cell, last);
        if (cell.size == 0) {
            continue;
        }
        habit.has_longer_twin |=
            cell.size > last.size && memcmp(cell.data, last.data, last.size) == 0;
        habit.shortest = cell.size < habit.shortest ? cell.size : habit.shortest;
        habit.longest = cell.size > habit.longest ? cell.size : habit.longest;
        habit.tail = habit.count++ == 0 || tail_size(cell) == habit.tail ? tail_size(cell) : 0;
    }
    return habit;
}

static bool breaks_habit(const Habit *habit, PrText last)
{
    bool is_many = habit->count >= MANY_CELLS;
    bool has_fixed_decimals =
        is_many || (habit->count >= FEW_CELLS && habit->tail >= strlen(".00"));
    return (has_fixed_decimals && tail_size(last) < habit->tail) ||
           (is_many && habit->shortest == habit->longest && last.size + 1 < habit->shortest);
}

bool truncated_row_skip(Block *block, int64_t line, size_t column, PrText cell)
{
    Habit habit = habit_of(&block->columns[column], cell);
    bool is_number = starts_as_number(cell);
    if (habit.has_twin || !(is_number || habit.has_longer_twin)) {
        return false;
    }
    if (is_number && breaks_habit(&habit, cell)) {
        block_skip(block, line, "the last line has no line end, and seems cut short at '%.*s'",
                   (int)cell.size, cell.data);
        return true;
    }
    if (habit.count == 0 || cell.size < habit.longest) {
        oddity_count(&block->maybe_cut, line);
        block->is_likely_cut = habit.count >= FEW_CELLS && cell.size < habit.shortest;
    }
    return false;
}
