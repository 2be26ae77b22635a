/* Rows picked out of a text log by a pattern. */
#include "table/read/formats.h"

#include "table/read/cell_outline.h"
#include "table/read/truncated_row.h"

static void add_match(Block *block, const PrMatcher *matcher, const size_t *columns,
                      size_t group_count)
{
    for (size_t group = 1; group <= group_count; group++) {
        PrText cell = pr_matcher_group(matcher, group);
        if (columns[group] != PR_NOT_FOUND && cell.data != NULL) {
            block_put(block, columns[group], cell);
        }
    }
}

/* A group that runs to the very end of the file may be cut short. */
static void check_last_group(Block *block, const PrMatcher *matcher, const size_t *columns,
                             size_t group_count)
{
    for (size_t group = 1; group <= group_count; group++) {
        PrText cell = pr_matcher_group(matcher, group);
        if (columns[group] != PR_NOT_FOUND && cell.size > 0 &&
            cell.data + cell.size == block->text.data + block->text.size) {
            truncated_row_check(block, columns[group]);
        }
    }
}

void log_split(Block *block, PrText text)
{
    block->text = text;
    const PrPattern *pattern = block->settings->pattern;
    size_t group_count = pr_pattern_group_count(pattern);
    size_t *columns = pr_allocate(group_count + 1, sizeof *columns);
    for (size_t group = 1; group <= group_count; group++) {
        const char *name = pr_pattern_group_name(pattern, group);
        columns[group] = name != NULL ? block_column(block, pr_text_of(name)) : PR_NOT_FOUND;
    }
    PrMatcher *matcher = pr_matcher_create(pattern);
    for (int64_t number = 0; text.size > 0 && block->fault.count == 0; number++) {
        PrText line = pr_text_cut(&text, '\n');
        line.size -= pr_text_ends(line, "\r");
        PrError error;
        PrMatch match = pr_matcher_find(matcher, line, NULL, &error);
        if (match == PR_MATCH_FOUND) {
            if (block->starts_file && block->row_count == 0) {
                block->input->has_clock = outline_has_clock(line);
            }
            block_add_row(block, number);
            block_identify(block, line);
            add_match(block, matcher, columns, group_count);
            if (text.size == 0) {
                check_last_group(block, matcher, columns, group_count);
            }
        } else if (match == PR_MATCH_FAILED) {
            block_fail(block, number, error.message);
        } else if (pr_text_trim(line).size > 0) {
            oddity_count(&block->unmatched, number);
        }
    }
    pr_matcher_destroy(matcher);
    free(columns);
}
