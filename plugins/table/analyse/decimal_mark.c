#include "table/analyse/decimal_mark.h"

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
        if (numbers <= others || found->columns[i].is_code) {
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

bool decimal_mark_settle(FirstPass *found, Input *input, PrError *error)
{
    if (!settle_decimal_mark(found, input, error)) {
        return false;
    }
    for (FoundColumn *column = found->columns; column < found->columns + found->count; column++) {
        const Sighting *shapes = column->in_file.shapes;
        bool has_points = shapes[SHAPE_POINT].count + shapes[SHAPE_POINT_OR_GROUP].count > 0;
        found->has_misread_marks |=
            input->decimal_mark == ',' && has_points && column->has_form[FORM_REALS];
        apply_decimal_mark(&column->in_file, input->decimal_mark);
    }
    return true;
}
