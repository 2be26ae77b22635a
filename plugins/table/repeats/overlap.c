#include "table/repeats/overlap.h"

#include "lib/rows/profile.h"
#include "table/read/hash.h"

#include <perfreport/kit/file_names.h>

/* Bounds the work where many files begin alike and then part, as the logs of idle hosts may. */
enum { MOST_ATTEMPTS = 256, ROWS_AT_ONCE = 256, FILTER_SIZE = 1 << 16, MOST_TELLING_ROWS = 256 };

enum { SEVERAL = 6, FEWEST_TO_MENTION = 3 };

typedef struct Candidate {
    Input *input;
    const char *series; /* interned */
    size_t start;       /* its first row among those of all the inputs */
    uint64_t first_hash;
    size_t attempts;
    const Input *original;
} Candidate;

typedef struct Search {
    const Spool *hashes;
    Candidate *files; /* by their first hash, then the longest first */
    size_t count;
    bool *may_start; /* by the low bits of a hash */
    RowKind kind;
    PrError *error;
    bool has_failed;
} Search;

static size_t fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many of its first cells it takes for a measured column to fall, and to show several values.
 */
static size_t telling_cells(const Scanned *scanned, size_t count, const Heading *heading)
{
    if ((scanned->form != FORM_INTEGERS && scanned->form != FORM_REALS) || heading->is_member ||
        heading->is_code || heading->is_step || heading->is_setting) {
        return SIZE_MAX;
    }
    PrType type = scanned->form == FORM_REALS ? PR_REAL : PR_INT;
    double seen[SEVERAL];
    size_t distinct = 0;
    bool falls = false;
    for (size_t i = 0; i < count && i < MOST_TELLING_ROWS; i++) {
        double number = value_as_number(type, scanned->values[i]);
        bool is_new = distinct < SEVERAL && !isnan(number);
        for (size_t k = 0; k < distinct; k++) {
            is_new = is_new && number != seen[k];
            falls = falls || number < seen[k];
        }
        if (is_new) {
            seen[distinct++] = number;
        }
        if (falls && distinct == SEVERAL) {
            return i + 1;
        }
    }
    return SIZE_MAX;
}

void overlap_weigh_column(const Block *block, size_t index, const Scanned *scanned,
                          const Heading *heading)
{
    Input *input = block->input;
    const BlockColumn *column = &block->columns[index];
    if (column->count == block->row_count) {
        input->telling_rows =
            fewer(input->telling_rows, telling_cells(scanned, column->count, heading));
    }
    for (size_t i = 0; i < column->count && block_row(block, column, i) < SEVERAL; i++) {
        for (size_t at = 0; at < column->cells[i].size; at++) {
            input->spelling = hash_mix(input->spelling, (unsigned char)column->cells[i].data[at]);
        }
    }
}

static void read_hashes(Search *search, size_t row, size_t count, uint64_t *hashes)
{
    search->has_failed |= !spool_read(search->hashes, row * sizeof *hashes, hashes,
                                      count * sizeof *hashes, search->error);
}

static bool rows_agree(Search *search, size_t one, size_t other, size_t count)
{
    uint64_t hashes[2][ROWS_AT_ONCE] = {0};
    for (size_t done = 0; done < count && !search->has_failed; done += ROWS_AT_ONCE) {
        size_t part = fewer(count - done, ROWS_AT_ONCE);
        read_hashes(search, one + done, part, hashes[0]);
        read_hashes(search, other + done, part, hashes[1]);
        if (memcmp(hashes[0], hashes[1], part * sizeof(uint64_t)) != 0) {
            return false;
        }
    }
    return true;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->first_hash != b->first_hash) {
        return a->first_hash < b->first_hash ? -1 : 1;
    }
    if (a->input->row_count != b->input->row_count) {
        return a->input->row_count > b->input->row_count ? -1 : 1;
    }
    return a->input < b->input ? -1 : 1;
}

static Candidate *first_starting_with(const Search *search, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = search->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (search->files[middle].first_hash < hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return search->files + low;
}

/* Whether so many rows, from `row` of the original on, would be the same events if they agreed.
 * Ranks of one job log the same figures side by side, and a rerun may give them all again.
 * But they write them alike, as a program that converts a file does not. */
static bool is_beyond_chance(const Search *search, const Candidate *file, const Candidate *original,
                             size_t row, size_t shared)
{
    bool is_telling = shared >= file->input->telling_rows;
    bool is_dated = search->kind != ROWS_UNDATED;
    if (file->series != original->series) {
        return is_telling && is_dated &&
               (row > 0 || file->input->spelling != original->input->spelling);
    }
    return search->kind == ROWS_DATED_LINES || (is_telling && (is_dated || row > 0));
}

/* A copy of a growing log may end in the middle of a row, which the other file has whole. */
static void try_file(Search *search, Candidate *file, const Candidate *original, size_t row)
{
    size_t shared = fewer(file->input->row_count, original->input->row_count - row);
    bool is_proved = is_beyond_chance(search, file, original, row, shared);
    bool is_suspect = file->series == original->series && row > 0 && shared >= FEWEST_TO_MENTION;
    if (file->input->is_settled || shared <= file->input->repeated_rows ||
        !(is_proved || is_suspect) || file->attempts++ >= MOST_ATTEMPTS ||
        !rows_agree(search, file->start, original->start + row, shared - is_proved)) {
        return;
    }
    if (!is_proved) {
        file->input->lookalike = original->input;
        return;
    }
    if (!rows_agree(search, file->start + shared - 1, original->start + row + shared - 1, 1)) {
        bool is_cut = file->input->lacks_line_end && shared == file->input->row_count;
        bool is_original_cut =
            original->input->lacks_line_end && row + shared == original->input->row_count;
        if (!(is_cut || is_original_cut) || shared <= 2 ||
            !is_beyond_chance(search, file, original, row, shared - 1)) {
            return;
        }
        original->input->repeats_last_row |= !is_cut && !original->input->is_settled;
        shared -= !is_cut;
    }
    file->input->repeated_rows = shared;
    file->original = original->input;
    file->input->lookalike = NULL;
}

/* Of files that begin alike, the longer keeps its rows, so no row is ever dropped from both. */
static void try_files_at(Search *search, Candidate *original, size_t row, uint64_t hash)
{
    Candidate *file = row == 0 ? original + 1 : first_starting_with(search, hash);
    for (; file < search->files + search->count && file->first_hash == hash; file++) {
        if (file != original) {
            try_file(search, file, original, row);
        }
    }
}

static void search_file(Search *search, Candidate *original)
{
    uint64_t hashes[ROWS_AT_ONCE] = {0};
    size_t count = original->input->row_count;
    for (size_t done = 0; done < count && !search->has_failed; done += ROWS_AT_ONCE) {
        size_t part = fewer(count - done, ROWS_AT_ONCE);
        read_hashes(search, original->start + done, part, hashes);
        for (size_t i = 0; i < part; i++) {
            /* A first row that recurs in its own file stands for that start. */
            bool is_start_again = done + i > 0 && hashes[i] == original->first_hash;
            if (search->may_start[hashes[i] % FILTER_SIZE] && !is_start_again) {
                try_files_at(search, original, done + i, hashes[i]);
            }
        }
    }
}

static void list_candidates(Search *search, Input *inputs, size_t count)
{
    size_t start = 0;
    for (Input *input = inputs; input < inputs + count; start += input++->row_count) {
        if (input->row_count > 0) {
            Candidate *file = &search->files[search->count++];
            *file = (Candidate){input, pr_path_series(input->file->name), .start = start};
            read_hashes(search, start, 1, &file->first_hash);
            search->may_start[file->first_hash % FILTER_SIZE] = true;
        }
    }
    qsort(search->files, search->count, sizeof(Candidate), compare_candidates);
}

static void report(PrSource *source, Candidate *const *files, const Input *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (files[i] != NULL && files[i]->original != NULL) {
            pr_skip(source, inputs[i].file->name, inputs[i].data_line,
                    (int64_t)inputs[i].repeated_rows, "it begins with %s that %s has too",
                    pr_counted((int64_t)inputs[i].repeated_rows, "row"),
                    files[i]->original->short_name);
        }
        if (inputs[i].repeats_last_row && inputs[i].repeated_rows < inputs[i].row_count) {
            pr_skip(source, inputs[i].file->name, 0, 1,
                    "its last row is cut short, and another file has it whole");
        }
    }
}

bool overlaps_find(PrSource *source, Input *inputs, size_t count, const Spool *hashes, RowKind kind,
                   PrError *error)
{
    Search search = {.hashes = hashes,
                     .files = pr_allocate(count, sizeof(Candidate)),
                     .may_start = pr_allocate(FILTER_SIZE, sizeof(bool)),
                     .kind = kind,
                     .error = error};
    list_candidates(&search, inputs, count);
    /* The order of the hashes differs from run to run. */
    Candidate **files = pr_allocate(count, sizeof(Candidate *));
    for (size_t i = 0; i < search.count; i++) {
        files[search.files[i].input - inputs] = &search.files[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (files[i] != NULL) {
            search_file(&search, files[i]);
        }
    }
    report(source, files, inputs, count);
    free(files);
    free(search.files);
    free(search.may_start);
    return !search.has_failed;
}
