#include "table/analyse/first_pass.h"

#include "table/analyse/decimal_mark.h"
#include "table/analyse/packed.h"
#include "table/read/pass.h"
#include "table/repeats/overlap.h"

/* One column of a worker's block. */
typedef struct GatheredColumn {
    const char *name; /* that the rules were made for; interned */
    CellRules rules;
    CellCounts counts;
    Form form;
} GatheredColumn;

typedef struct Gathered {
    GatheredColumn *columns;
    size_t capacity;
    Scanned scanned;
    Packed packed; /* starts with each column's index in the FirstPass, filled in on delivery */
} Gathered;

typedef struct Taker {
    FirstPass *found;
    Gathered *workers;
} Taker;

size_t first_pass_find(const FirstPass *found, const char *name)
{
    size_t spelling = pr_dict_find(found->spellings, pr_text_of(name));
    return spelling != PR_NOT_FOUND ? found->column_of[spelling] : PR_NOT_FOUND;
}

static void gather(void *context, Block *block, size_t worker)
{
    Taker *taker = context;
    Gathered *mine = &taker->workers[worker];
    size_t width = block_width(block);
    mine->columns = pr_array_reserve(mine->columns, &mine->capacity, width, sizeof(GatheredColumn));
    mine->packed.at = 0;
    packed_take(&mine->packed, width * sizeof(size_t));
    if (block->row_count == 0) {
        return;
    }
    pack_lines(&mine->packed, block);
    for (size_t i = 0; i < width; i++) {
        GatheredColumn *column = &mine->columns[i];
        if (column->name == NULL || strcmp(column->name, block_name(block, i)) != 0) {
            column->name = pr_intern(pr_text_of(block_name(block, i)));
            column->rules = cell_rules(block->settings, column->name);
        }
        scan_column(block, i, &column->rules, &mine->scanned, &column->counts);
        column->form = mine->scanned.form;
        if (block->starts_file && block->settings->compares_rows) {
            overlap_weigh_column(block, i, &mine->scanned, &column->rules.heading);
        }
        pack_column(&mine->packed, block, i, &mine->scanned);
    }
}

/* An earlier file's column that this file's header spells in another case. */
static size_t find_namesake(const FirstPass *found, const Block *block, const char *name)
{
    for (size_t i = 0; block->input->format == FORMAT_CSV && i < found->count; i++) {
        const char *known = found->columns[i].name;
        if (strcasecmp(known, name) == 0 &&
            pr_dict_find(block->names, pr_text_of(known)) == PR_NOT_FOUND) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

static size_t enrol(FirstPass *found, const Block *block, const char *name)
{
    size_t column = find_namesake(found, block, name);
    if (column == PR_NOT_FOUND) {
        column = found->count;
        found->columns = pr_array_append(found->columns, found->count++, sizeof(FoundColumn));
        found->columns[column].name = pr_intern(pr_text_of(name));
        found->columns[column].is_code = heading_read(name).is_code;
    }
    size_t spelling = pr_dict_add(found->spellings, pr_text_of(name));
    found->column_of = pr_array_append(found->column_of, spelling, sizeof(size_t));
    found->column_of[spelling] = column;
    return column;
}

static bool absorb_block(FirstPass *found, const Block *block, Gathered *gathered, PrError *error)
{
    bool is_filled[MOST_COLUMNS] = {false};
    for (size_t i = 0; i < block_width(block); i++) {
        const char *name = block_name(block, i);
        size_t column = first_pass_find(found, name);
        column = column != PR_NOT_FOUND ? column : enrol(found, block, name);
        if (column >= MOST_COLUMNS) {
            return pr_fail(error, "%s: the input has more columns than the limit of %d",
                           block->input->file->name, MOST_COLUMNS);
        }
        if (is_filled[column]) {
            return pr_fail(error,
                           "%s: two columns are called '%s' but for their case, and other "
                           "files have one; rename one of them",
                           block->input->file->name, name);
        }
        is_filled[column] = true;
        ((size_t *)gathered->packed.bytes)[i] = column;
        found->columns[column].has_form[gathered->columns[i].form] |= block->row_count > 0;
        cell_counts_settle(block, &gathered->columns[i].counts);
        cell_counts_absorb(&found->columns[column].in_file, &gathered->columns[i].counts);
    }
    return true;
}

static bool end_file(FirstPass *found, Input *input, PrError *error)
{
    if (!decimal_mark_settle(found, input, error)) {
        return false;
    }
    for (FoundColumn *column = found->columns; column < found->columns + found->count; column++) {
        cell_counts_absorb(&column->counts, &column->in_file);
    }
    return true;
}

static void keep_block(FirstPass *found, const Block *block, const Packed *packed)
{
    found->kept = pr_array_append(found->kept, found->kept_count, sizeof(KeptBlock));
    found->kept[found->kept_count++] = (KeptBlock){.input = block->input,
                                                   .first_line = block->first_line,
                                                   .row_count = block->row_count,
                                                   .width = block_width(block),
                                                   .offset = found->spool.size,
                                                   .size = packed->at};
    spool_append(&found->spool, packed->bytes, packed->at);
    if (found->settings->compares_rows && block->input->format == FORMAT_LOG) {
        spool_append(&found->line_hashes, block->hashes, block->row_count * sizeof *block->hashes);
    }
    block->input->row_count += block->row_count;
}

static bool deliver(void *context, const Block *block, size_t worker, PrError *error)
{
    Taker *taker = context;
    FirstPass *found = taker->found;
    found->rows += (int64_t)block->row_count;
    found->unmatched += block->unmatched.count;
    if (found->skipped.count == 0 && block->skip_count > 0) {
        const Oddity *skip = &block->skips[0];
        found->skipped = (Sighting){1, block->input->file->name, block_line(block, skip->line),
                                    pr_text_of(pr_intern(pr_text_of(skip->message)))};
    }
    if (!absorb_block(found, block, &taker->workers[worker], error)) {
        return false;
    }
    if (block->row_count > 0) {
        keep_block(found, block, &taker->workers[worker].packed);
    }
    return !block->ends_file || found->count == 0 || end_file(found, block->input, error);
}

static bool check_something_was_read(const FirstPass *found, const Input *first, PrError *error)
{
    if (found->rows == 0 && found->skipped.count > 0) {
        return pr_fail(error, "%s: no row could be read: %s", sighting_place(&found->skipped),
                       found->skipped.example.data);
    }
    if (found->rows == 0 && found->unmatched > 0) {
        return pr_fail(error, "%s: no line matches the pattern", first->file->name);
    }
    return found->count > 0 ||
           pr_fail(error, "%s holds no table: it has no rows and no column names",
                   first->file->name);
}

bool first_pass_run(const Settings *settings, Input *inputs, size_t count, FirstPass *found,
                    PrError *error)
{
    *found = (FirstPass){.settings = settings, .spellings = pr_dict_create()};
    size_t worker_count = pr_worker_count();
    Taker taker = {found, pr_allocate(worker_count, sizeof(Gathered))};
    Pass pass = {.context = &taker, .work = gather, .deliver = deliver, .reports = true};
    bool ok = pass_run(settings, inputs, count, &pass, error) &&
              check_something_was_read(found, inputs, error);
    for (Gathered *worker = taker.workers; worker < taker.workers + worker_count; worker++) {
        for (size_t i = 0; i < worker->capacity; i++) {
            cell_counts_release(&worker->columns[i].counts);
        }
        scanned_release(&worker->scanned);
        free(worker->packed.bytes);
        free(worker->columns);
    }
    free(taker.workers);
    return ok;
}

void first_pass_release(FirstPass *found)
{
    if (found->settings == NULL) {
        return;
    }
    for (size_t i = 0; i < found->count; i++) {
        cell_counts_release(&found->columns[i].counts);
        cell_counts_release(&found->columns[i].in_file);
    }
    pr_dict_destroy(found->spellings);
    spool_release(&found->spool);
    spool_release(&found->line_hashes);
    free(found->kept);
    free(found->columns);
    free(found->column_of);
}
