#include "table/census.h"

#include "table/pass.h"

#include <stdlib.h>

typedef struct Gathered {
    Evidence *columns; /* of one block */
    size_t capacity;
} Gathered;

typedef struct Taker {
    Census *census;
    Gathered *workers;
} Taker;

size_t census_find(const Census *census, const char *name)
{
    size_t spelling = pr_dict_find(census->spellings, pr_text_of(name));
    return spelling != PR_NOT_FOUND ? census->column_of[spelling] : PR_NOT_FOUND;
}

static void gather(void *context, Block *block, size_t worker)
{
    Taker *taker = context;
    Gathered *mine = &taker->workers[worker];
    mine->columns =
        pr_array_reserve(mine->columns, &mine->capacity, block_width(block), sizeof(Evidence));
    for (size_t i = 0; i < block_width(block); i++) {
        evidence_gather(block, i, &mine->columns[i]);
    }
}

/* An earlier file's column that this file's header spells in another case. */
static size_t find_namesake(const Census *census, const Block *block, const char *name)
{
    for (size_t i = 0; block->input->format == FORMAT_CSV && i < census->count; i++) {
        const char *known = census->columns[i].name;
        if (strcasecmp(known, name) == 0 &&
            pr_dict_find(block->names, pr_text_of(known)) == PR_NOT_FOUND) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

static size_t enrol(Census *census, const Block *block, const char *name)
{
    size_t column = find_namesake(census, block, name);
    if (column == PR_NOT_FOUND) {
        column = census->count;
        census->columns = pr_array_append(census->columns, census->count++, sizeof(CensusColumn));
        census->columns[column].name = pr_intern(pr_text_of(name));
    }
    size_t spelling = pr_dict_add(census->spellings, pr_text_of(name));
    census->column_of = pr_array_append(census->column_of, spelling, sizeof(size_t));
    census->column_of[spelling] = column;
    return column;
}

static bool absorb_block(Census *census, const Block *block, Evidence *gathered, PrError *error)
{
    bool is_filled[MOST_COLUMNS] = {false};
    for (size_t i = 0; i < block_width(block); i++) {
        const char *name = block_name(block, i);
        size_t column = census_find(census, name);
        column = column != PR_NOT_FOUND ? column : enrol(census, block, name);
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
        evidence_settle(block, &gathered[i]);
        evidence_absorb(&census->columns[column].in_file, &gathered[i]);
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

static MarkVotes count_votes(const Census *census, char separator)
{
    MarkVotes votes = {0};
    for (size_t i = 0; i < census->count; i++) {
        const Evidence *evidence = &census->columns[i].in_file;
        const Sighting *shapes = evidence->shapes;
        int64_t numbers = evidence_of(evidence, SHAPE_INTEGER, SHAPE_COMMA_OR_GROUP).count;
        int64_t others = evidence_of(evidence, SHAPE_TIME, SHAPE_TEXT).count;
        if (numbers <= others || heading_read(census->columns[i].name).is_code) {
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
static bool settle_decimal_mark(const Census *census, Input *input, PrError *error)
{
    const Settings *settings = census->settings;
    bool is_typed = input->format != FORMAT_CSV && input->format != FORMAT_LOG;
    input->decimal_mark = is_typed || settings->decimal_mark == '\0' ? '.' : settings->decimal_mark;
    if (is_typed || settings->decimal_mark != '\0') {
        return true;
    }
    MarkVotes votes = count_votes(census, input->separator);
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

static void apply_decimal_mark(Evidence *evidence, char mark)
{
    Shape misfit = mark == '.' ? SHAPE_COMMA : SHAPE_POINT;
    for (Shape shape = SHAPE_POINT; shape <= SHAPE_COMMA_OR_GROUP; shape++) {
        sighting_add(&evidence->shapes[shape == misfit ? SHAPE_TEXT : SHAPE_NUMBER],
                     &evidence->shapes[shape]);
        evidence->shapes[shape] = (Sighting){0};
    }
}

static bool end_file(Census *census, Input *input, PrError *error)
{
    if (!settle_decimal_mark(census, input, error)) {
        return false;
    }
    for (CensusColumn *column = census->columns; column < census->columns + census->count;
         column++) {
        apply_decimal_mark(&column->in_file, input->decimal_mark);
        evidence_absorb(&column->evidence, &column->in_file);
    }
    return true;
}

static bool deliver(void *context, const Block *block, size_t worker, PrError *error)
{
    Taker *taker = context;
    Census *census = taker->census;
    census->rows += (int64_t)block->row_count;
    census->unmatched += block->unmatched.count;
    if (census->skipped.count == 0 && block->skip_count > 0) {
        const Oddity *skip = &block->skips[0];
        census->skipped = (Sighting){1, block->input->file->name, block_line(block, skip->line),
                                     pr_text_of(pr_intern(pr_text_of(skip->message)))};
    }
    return absorb_block(census, block, taker->workers[worker].columns, error) &&
           (!block->ends_file || census->count == 0 || end_file(census, block->input, error));
}

static bool check_something_was_read(const Census *census, const Input *first, PrError *error)
{
    if (census->rows == 0 && census->skipped.count > 0) {
        return pr_fail(error, "%s: no row could be read: %s", sighting_place(&census->skipped),
                       census->skipped.example.data);
    }
    if (census->rows == 0 && census->unmatched > 0) {
        return pr_fail(error, "%s: no line matches the pattern", first->file->name);
    }
    return census->count > 0 ||
           pr_fail(error, "%s holds no table: it has no rows and no column names",
                   first->file->name);
}

bool census_take(const Settings *settings, Input *inputs, size_t count, Census *census,
                 PrError *error)
{
    *census = (Census){.settings = settings, .spellings = pr_dict_create()};
    size_t worker_count = pr_worker_count();
    Taker taker = {census, pr_allocate(worker_count, sizeof(Gathered))};
    Pass pass = {.context = &taker, .work = gather, .deliver = deliver};
    bool ok = pass_run(settings, inputs, count, &pass, error) &&
              check_something_was_read(census, inputs, error);
    for (Gathered *worker = taker.workers; worker < taker.workers + worker_count; worker++) {
        for (size_t i = 0; i < worker->capacity; i++) {
            evidence_release(&worker->columns[i]);
        }
        free(worker->columns);
    }
    free(taker.workers);
    return ok;
}

void census_release(Census *census)
{
    if (census->settings == NULL) {
        return;
    }
    for (size_t i = 0; i < census->count; i++) {
        evidence_release(&census->columns[i].evidence);
        evidence_release(&census->columns[i].in_file);
    }
    pr_dict_destroy(census->spellings);
    free(census->columns);
    free(census->column_of);
}
