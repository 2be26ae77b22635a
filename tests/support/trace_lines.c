#include "trace_lines.h"

#include "unit.h"

static bool scans_once(Shapes *shapes, const PrBuffer *line, size_t size)
{
    Fields scanned;
    const char *next = shapes_scan(shapes, line->data, &scanned);
    if (next == NULL) {
        return false;
    }
    assert_ptr_equal(next, line->data + size + 1);
    Fields parsed;
    PrJson *tree = fields_parse(pr_text_trim((PrText){line->data, size}), &parsed);
    if (tree == NULL) {
        fail_msg("only the scanner takes %s", line->data);
    }
    for (Field field = 0; field < FIELD_IGNORED; field++) {
        PrText ours = fields_get(&scanned, field);
        PrText theirs = fields_get(&parsed, field);
        if ((ours.data == NULL) != (theirs.data == NULL) ||
            (theirs.data != NULL && !pr_text_is(ours, theirs.data))) {
            fail_msg("field %d differs in %s", field, line->data);
        }
    }
    pr_json_release(tree);
    return true;
}

/* The first scan may follow an earlier line's shape, and the second follows the line's own. */
bool scans_like_parser(Shapes *shapes, PrBuffer *line)
{
    size_t size = line->size;
    static const char ending[PR_CHUNK_PADDING] = "\n";
    pr_append(line, (PrText){ending, sizeof ending});
    bool is_taken = scans_once(shapes, line, size);
    assert_int_equal(scans_once(shapes, line, size), is_taken);
    return is_taken;
}
