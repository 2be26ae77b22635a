#include "input/input.h"

#include "base/memory.h"
#include "input/copies.h"
#include "input/folder.h"
#include "input/paths.h"

static bool expand(const char *pattern, PrFile **files, size_t *count, PrError *error)
{
    PathList list = {0};
    bool ok = paths_expand(pattern, &list, error);
    *files = list.files;
    *count = list.count;
    list.files = NULL;
    paths_release(&list);
    return ok;
}

static size_t drop_copies(PrFile *files, size_t count)
{
    PathList list = {.files = files, .count = count};
    free(copies_drop(&list, false).items);
    free(list.passed_over);
    return list.count;
}

const PrInputApi input_api = {
    .open = input_open,
    .close = input_close,
    .read = input_read,
    .next_line = input_next_line,
    .next_chunk = input_next_chunk,
    .is_cut = input_is_cut,
    .read_file = input_read_file,
    .read_chunks = input_read_chunks,
    .expand = expand,
    .list_folder = folder_list,
    .drop_copies = drop_copies,
};
