#include "slurm/read/last_row.h"

/* How a cell compares with those above it. */
typedef struct Likeness {
    bool has_equal;
    bool starts_longer;
    size_t longest; /* of those that are no list of nodes */
} Likeness;

/* Of a list of resources, only the last item can have been cut. */
static PrText ending_of(const FieldSpec *spec, PrText cell)
{
    size_t start = spec->shape == SHAPE_TRES ? cell.size : 0;
    while (start > 0 && cell.data[start - 1] != ',') {
        start--;
    }
    return pr_text_after(cell, start);
}

static Likeness compare_with(const Fitting *fitting, const FieldSpec *spec, PrText own, PrText head)
{
    Likeness likeness = {0};
    Fitting other = {.layout = fitting->layout, .clock = fitting->clock};
    while (pr_text_holds(head, "\n")) {
        PrText line = pr_text_cut(&head, '\n');
        line.size -= pr_text_ends(line, "\r");
        if (cells_fit(&other, line) != FIT_WHOLE) {
            continue;
        }
        PrText cell = ending_of(spec, other.record.text[spec->field]);
        bool starts_so = cell.size >= own.size && memcmp(cell.data, own.data, own.size) == 0;
        likeness.has_equal |= starts_so && cell.size == own.size;
        likeness.starts_longer |= starts_so && cell.size > own.size;
        if (cell.size > likeness.longest && !pr_text_holds(cell, "[")) {
            likeness.longest = cell.size;
        }
    }
    return likeness;
}

static bool ends_like(PrText cell, const char *form)
{
    size_t size = strlen(form);
    for (size_t i = 0; cell.size >= size && i < size; i++) {
        char c = cell.data[cell.size - size + i];
        if (form[i] == '9' ? !pr_is_digit(c) : c != form[i]) {
            return false;
        }
    }
    return cell.size >= size;
}

static bool has_whole_form(Shape shape, PrText cell)
{
    bool ends_in_word = !pr_is_digit(cell.data[cell.size - 1]);
    switch (shape) {
    case SHAPE_FREE: /* no figure depends on a name, and Jobstats' data has a checksum */
        return true;
    case SHAPE_STATE:
        return state_named(cell) != NULL;
    case SHAPE_EXIT_CODE:
        return pr_text_ends(cell, ":0");
    case SHAPE_HOSTS:
        return pr_text_ends(cell, "]") || pr_text_starts(cell, "None");
    case SHAPE_TIME:
        return ends_in_word || ends_like(cell, "99:99:99") || ends_like(cell, "9999999999");
    case SHAPE_DURATION:
        return ends_in_word || ends_like(cell, "9:99:99") || ends_like(cell, ".999");
    case SHAPE_COUNT:
    case SHAPE_ENERGY:
    case SHAPE_SIZE:
        return pr_text_is(cell, "0") || (ends_in_word && !pr_text_ends(cell, "."));
    default:
        return false;
    }
}

static bool is_closed_off(const Layout *layout, PrText row)
{
    return layout->separator == '\0'
               ? row.size >= layout->ends[layout->count - 1]
               : layout->is_closed || (layout->has_quotes && pr_text_ends(row, "\""));
}

static bool is_like_others(Shape shape, PrText ending, Likeness likeness)
{
    bool is_name = shape == SHAPE_WORD || shape == SHAPE_TRES || shape == SHAPE_HOSTS;
    bool has_usual_size = shape == SHAPE_HOSTS || shape == SHAPE_TIME || shape == SHAPE_JOB_ID;
    return (is_name && likeness.has_equal && !likeness.starts_longer) ||
           (has_usual_size && likeness.longest > 0 && ending.size >= likeness.longest);
}

const FieldSpec *last_row_drop_doubt(Fitting *fitting, PrText row, PrText head)
{
    const Layout *layout = fitting->layout;
    const FieldSpec *spec = layout->columns[layout->count - 1];
    PrText *cell = &fitting->record.text[spec->field];
    PrText ending = ending_of(spec, *cell);
    if (spec->field == FIELD_OTHER || cell->size == 0 || is_closed_off(layout, row) ||
        has_whole_form(spec->shape, *cell) ||
        (ending.size > 0 &&
         is_like_others(spec->shape, ending, compare_with(fitting, spec, ending, head)))) {
        return NULL;
    }
    /* sacct sorts the list, so whether it has GPUs is known once `node` has begun. */
    PrText before = {cell->data, cell->size - ending.size};
    bool tells_of_gpus = pr_text_starts(ending, "node=") || pr_text_holds(before, "gres/gpu=");
    *cell = spec->shape == SHAPE_TRES && tells_of_gpus ? before : pr_text_of("");
    fitting->record.value[spec->field] = pr_null(spec->shape == SHAPE_TIME ? PR_TIME : PR_REAL);
    return spec;
}
