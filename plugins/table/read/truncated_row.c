/* Plenty of whole files lack their last line end, and an odd last value is just what their reader
 * wants to see. So a cell is left out only for how it is written, and never for its size. */
#include "table/read/truncated_row.h"

#include "lib/rows/heading.h"
#include "table/read/cell_outline.h"

enum { BASE = 10, ROWS_SEARCHED = 1024, MOST_PEERS = 32, FEW_PEERS = 2 };

/* Programs write their output in pieces of a multiple of this, wherever the lines end. */
enum { WRITE_BUFFER = 4096 };

/* How far outside the range of its peers an ordinary value may lie. */
static const double USUAL_SPREAD = 1.25;

/* The nearest cells above the doubted one, and what they have in common. */
typedef struct Peers {
    size_t count;
    size_t twins;
    size_t continuations; /* that start with the doubted cell */
    size_t longest;
    double least;
    double most;
    size_t fraction;    /* the size that each one's has; else 0 */
    bool pads_fraction; /* one ends in a zero, so the decimals are fixed */
    PrText ending;      /* that each has; else empty */
} Peers;

static PrText cell_at(const Block *block, size_t column, size_t row)
{
    const BlockColumn *cells = &block->columns[column];
    size_t next = row < cells->count ? row + 1 : cells->count;
    while (next > 0 && block_row(block, cells, next - 1) > row) {
        next--;
    }
    bool is_there = next > 0 && block_row(block, cells, next - 1) == row;
    return is_there ? cells->cells[next - 1] : pr_text_of("");
}

static void add_peer(Peers *peers, PrText peer, PrText doubted)
{
    CellOutline outline = cell_outline(peer);
    peers->twins += pr_text_equal(peer, doubted);
    peers->continuations +=
        peer.size > doubted.size && memcmp(peer.data, doubted.data, doubted.size) == 0;
    if (isnan(outline.size) != isnan(cell_outline(doubted).size)) {
        return;
    }
    if (peers->count++ == 0) {
        peers->least = peers->most = outline.size;
        peers->fraction = outline.fraction.size;
        peers->ending = outline.ending;
    }
    peers->longest = peer.size > peers->longest ? peer.size : peers->longest;
    peers->least = fmin(peers->least, outline.size);
    peers->most = fmax(peers->most, outline.size);
    peers->fraction = outline.fraction.size == peers->fraction ? peers->fraction : 0;
    peers->pads_fraction |= pr_text_ends(outline.fraction, "0");
    if (outline.ending.size != peers->ending.size ||
        !outline_starts(outline.ending, peers->ending)) {
        peers->ending.size = 0;
    }
}

/* Rows belong to one series if they agree in the columns before the doubted one that name things.
 */
static void keep_own_series(const Block *block, size_t column, size_t first, bool *is_other)
{
    size_t last = block->row_count - 1;
    for (size_t key = 0; key < column; key++) {
        PrText name = cell_at(block, key, last);
        if (isnan(cell_outline(name).size) || heading_read(block_name(block, key)).is_member) {
            for (size_t row = first; row < last; row++) {
                is_other[row - first] |= !pr_text_equal(cell_at(block, key, row), name);
            }
        }
    }
}

static Peers find_peers(const Block *block, size_t column, bool of_own_series)
{
    size_t last = block->row_count - 1;
    size_t first = last > ROWS_SEARCHED ? last - ROWS_SEARCHED : 0;
    bool is_other[ROWS_SEARCHED] = {false};
    if (of_own_series) {
        keep_own_series(block, column, first, is_other);
    }
    Peers peers = {0};
    for (size_t row = last; row-- > first && peers.count < MOST_PEERS;) {
        PrText peer = cell_at(block, column, row);
        if (peer.size > 0 && !is_other[row - first]) {
            add_peer(&peers, peer, cell_at(block, column, last));
        }
    }
    return peers;
}

/* Whether a program added its rows as they happened. A daily table or a short one is saved whole.
 */
static bool is_log(const Block *block, const Peers *peers)
{
    const double earliest_epoch_s = 1e9;
    bool has_clock = false;
    for (size_t i = 0; i < block_width(block); i++) {
        PrText cell = cell_at(block, i, 0);
        has_clock |= outline_has_clock(cell) || (heading_read(block_name(block, i)).is_time &&
                                                 cell_outline(cell).size > earliest_epoch_s);
    }
    return has_clock || peers->count == MOST_PEERS || block->input->format == FORMAT_LOG;
}

static bool has_steps(const Block *block)
{
    bool has_step = false;
    for (size_t i = 0; i < block_width(block); i++) {
        has_step |= heading_read(block_name(block, i)).is_step;
    }
    return has_step;
}

/* It is far below its peers, and further digits would put it among them. */
static bool lacks_digits(const Peers *peers, CellOutline doubted)
{
    double low = peers->least / USUAL_SPREAD;
    double high = peers->most * USUAL_SPREAD;
    if (!(doubted.size < peers->least / 2) || isinf(high) || doubted.ending.size > 0) {
        return false;
    }
    if (doubted.fraction.size > 0 || doubted.size == 0) {
        double decimals = fmax((double)doubted.fraction.size - 1, 0);
        return doubted.size + pow(BASE, -decimals) > low;
    }
    double scale = BASE;
    while ((doubted.size + 1) * scale <= low) {
        scale *= BASE;
    }
    return doubted.size * scale <= high;
}

/* One number in ten ends in a zero, which most programs leave off. */
static bool lacks_decimals(const Block *block, const Peers *peers, CellOutline doubted)
{
    if (doubted.fraction.size >= peers->fraction || doubted.ending.size > 0) {
        return false;
    }
    size_t lacking = peers->fraction - doubted.fraction.size;
    return is_log(block, peers) ? peers->pads_fraction || lacking >= strlen(".00")
                                : has_steps(block) && doubted.size > 0 && lacking >= strlen(".000");
}

static bool seems_cut(const Block *block, const Peers *peers, PrText cell)
{
    CellOutline doubted = cell_outline(cell);
    if (peers->twins > 0 || cell.size >= peers->longest) {
        return false;
    }
    if (block->input->file->size % WRITE_BUFFER == 0) {
        return !isnan(doubted.size) || peers->continuations >= FEW_PEERS;
    }
    bool lacks_ending =
        doubted.ending.size < peers->ending.size && outline_starts(peers->ending, doubted.ending);
    return !isnan(doubted.size) &&
           ((lacks_ending && is_log(block, peers)) || lacks_decimals(block, peers, doubted));
}

void truncated_row_check(Block *block, size_t column)
{
    PrText cell = cell_at(block, column, block->row_count - 1);
    if (cell.size == 0) {
        return;
    }
    Peers peers = find_peers(block, column, true);
    if (peers.count < FEW_PEERS) {
        peers = find_peers(block, column, false);
    }
    if (peers.count < FEW_PEERS) {
        return;
    }
    int64_t line = block->lines[block->row_count - 1];
    if (!seems_cut(block, &peers, cell)) {
        if (is_log(block, &peers) && lacks_digits(&peers, cell_outline(cell))) {
            oddity_count(&block->maybe_cut, line);
        }
        return;
    }
    if (block->cut.count == 0) {
        block->cut.message = pr_format("the line seems cut short at '%.*s', so its '%s' counts as "
                                       "missing",
                                       (int)cell.size, cell.data, block_name(block, column));
    }
    oddity_count(&block->cut, line);
    block->columns[column].cells[block->columns[column].count - 1].size = 0;
}
