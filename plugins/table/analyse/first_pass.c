#include "table/analyse/first_pass.h"

#include "table/read/pass.h"

#include <stdlib.h>

typedef struct Gathered {
    CellCounts *columns; /* of one block */
    size_t capacity;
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
    mine->columns =
        pr_array_reserve(mine->columns, &mine->capacity, block_width(block), sizeof(CellCounts));
    for (size_t i = 0; i < block_width(block); i++) {
        cell_counts_gather(block, i, &mine->columns[i]);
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
    }
    size_t spelling = pr_dict_add(found->spellings, pr_text_of(name));
    found->column_of = pr_array_append(found->column_of, spelling, sizeof(size_t));
    found->column_of[spelling] = column;
    return column;
}

static bool absorb_block(FirstPass *found, const Block *block, CellCounts *gathered, PrError *error)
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
        cell_counts_settle(block, &gathered[i]);
        cell_counts_absorb(&found->columns[column].in_file, &gathered[i]);
    }
    return true;
}

/* What a file's columns of numbers say about its decimal mark. */
typedef struct MarkVotes {
    Sighting point;
    Sighting comma;
    Sighting point_or_group;
    Sighting comma_or_group;
} MarkVotes;

static MarkVotes count_votes(const FirstPass *found, char separator)
{
    MarkVotes votes = {0};
    for (size_t i = 0; i < found->count; i++) {
        const CellCounts *counts = &found->columns[i].in_file;
        const Sighting *shapes = counts->shapes;
        int64_t numbers = cell_counts_of(counts, SHAPE_INTEGER, SHAPE_COMMA_OR_GROUP).count;
        int64_t others = cell_counts_of(counts, SHAPE_TIME, SHAPE_TEXT).count;
        if (numbers <= others || heading_read(found->columns[i].name).is_code) {
            continue;
        }
        if (shapes[SHAPE_COMMA].count == 0) {
            sighting_add(&votes.point, &shapes[SHAPE_POINT]);
        } else if (shapes[SHAPE_POINT].count == 0 && (others == 0 || separator == ';')) {
            /* Among other text, "0,1" is more likely a list. */
            sighting_add(&votes.comma, &shapes[SHAPE_COMMA]);
        }
        sighting_add(&votes.point_or_group, &shapes[SHAPE_POINT_OR_GROUP]);
        sighting_add(&votes.comma_or_group, &shapes[SHAPE_COMMA_OR_GROUP]);
    }
    return votes;
}

/* A file whose numbers all have two readings is refused, unless its separator leaves little
 * doubt: only those who write decimal commas avoid commas, and semicolons are their choice. */
static bool settle_decimal_mark(const FirstPass *found, Input *input, PrError *error)
{
    const Settings *settings = found->settings;
    bool is_typed = input->format != FORMAT_CSV && input->format != FORMAT_LOG;
    input->decimal_mark = is_typed || settings->decimal_mark == '\0' ? '.' : settings->decimal_mark;
    if (is_typed || settings->decimal_mark != '\0') {
        return true;
    }
    MarkVotes votes = count_votes(found, input->separator);
    if (votes.comma.count > 0 && (votes.point.count == 0 || input->separator == ';')) {
        input->decimal_mark = ',';
        if (input->separator == ',') {
            pr_note(settings->source, PR_INFO, votes.comma.file, votes.comma.line,
                    "'%s' and the like were read with a decimal comma; set "
                    "decimal = point if they are text",
                    votes.comma.example.data);
        }
        return true;
    }
    const Sighting *unclear = &votes.comma_or_group;
    if (input->separator == ';' && unclear->count == 0) {
        unclear = &votes.point_or_group;
    }
    return votes.point.count > 0 || unclear->count == 0 || input->separator == ',' ||
           pr_fail(
               error,
               "%s: '%s' may have decimals or thousands, and no other number in the file tells; "
               "set decimal = point or decimal = comma",
               sighting_place(unclear), unclear->example.data);
}

static void apply_decimal_mark(CellCounts *counts, char mark)
{
    Shape misfit = mark == '.' ? SHAPE_COMMA : SHAPE_POINT;
    for (Shape shape = SHAPE_POINT; shape <= SHAPE_COMMA_OR_GROUP; shape++) {
        sighting_add(&counts->shapes[shape == misfit ? SHAPE_TEXT : SHAPE_NUMBER],
                     &counts->shapes[shape]);
        counts->shapes[shape] = (Sighting){0};
    }
}

static bool end_file(FirstPass *found, Input *input, PrError *error)
{
    if (!settle_decimal_mark(found, input, error)) {
        return false;
    }
    for (FoundColumn *column = found->columns; column < found->columns + found->count; column++) {
        apply_decimal_mark(&column->in_file, input->decimal_mark);
        cell_counts_absorb(&column->counts, &column->in_file);
    }
    return true;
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
    return absorb_block(found, block, taker->workers[worker].columns, error) &&
           (!block->ends_file || found->count == 0 || end_file(found, block->input, error));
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
    Pass pass = {.context = &taker, .work = gather, .deliver = deliver};
    bool ok = pass_run(settings, inputs, count, &pass, error) &&
              check_something_was_read(found, inputs, error);
    for (Gathered *worker = taker.workers; worker < taker.workers + worker_count; worker++) {
        for (size_t i = 0; i < worker->capacity; i++) {
            cell_counts_release(&worker->columns[i]);
        }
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
    free(found->columns);
    free(found->column_of);
}
