/* Some sites write a file for each GPU, such as gpu1.csv. Others call a node gpu1. */
#include "ascii.h"
#include "naming.h"

/* What holds for the logs whose paths have such a number. */
typedef struct Signs {
    bool have_one_gpu;
    bool match_indexes; /* each log's rows have the number as their index */
    bool are_padded;    /* gpu01 is how nodes are numbered */
    bool are_no_nodes;
    bool differ;
} Signs;

static const char *index_in_rows(const Log *log)
{
    return log->first_gpu_count > 0 ? log->first_gpus[0].index : NULL;
}

static PrText without_zeros(PrText number)
{
    while (number.size > 1 && number.data[0] == '0') {
        number = pr_text_after(number, 1);
    }
    return number;
}

static Signs find_signs(const Naming *naming)
{
    Signs signs = {.have_one_gpu = true, .match_indexes = true};
    PrText first = {0};
    for (const LogPath *path = naming->paths; path < naming->paths + naming->count; path++) {
        if (naming_find(naming, SEEK_GPU, path->rest).size == 0) {
            continue;
        }
        PrText written = naming_group(naming, SEEK_GPU, "number");
        PrText number = without_zeros(written);
        const char *index = index_in_rows(path->log);
        first = first.size > 0 ? first : number;
        signs.differ |= !pr_text_equal(first, number);
        signs.have_one_gpu &= path->log->first_gpu_count == 1;
        signs.match_indexes &= index != NULL && pr_text_is(number, index);
        signs.are_padded |= number.size < written.size;
        signs.are_no_nodes |= index == NULL || pr_text_is(number, "0") ||
                              !is_one_of(naming_group(naming, SEEK_GPU, "word"), "gpu") ||
                              path->log->node != NULL ||
                              naming_find(naming, SEEK_NODE, path->rest).size > 0;
    }
    return signs;
}

static bool any_lone_gpu_is_numbered(const Naming *naming)
{
    for (const LogPath *path = naming->paths; path < naming->paths + naming->count; path++) {
        if (path->log->first_gpu_count == 1 && naming_find(naming, SEEK_GPU, path->rest).size > 0) {
            return true;
        }
    }
    return false;
}

void cut_gpu_numbers(Naming *naming)
{
    Signs signs = any_lone_gpu_is_numbered(naming) ? find_signs(naming) : (Signs){0};
    if (!signs.have_one_gpu ||
        !(signs.match_indexes || (signs.differ && signs.are_no_nodes && !signs.are_padded))) {
        return;
    }
    for (LogPath *path = naming->paths; path < naming->paths + naming->count; path++) {
        if (naming_find(naming, SEEK_GPU, path->rest).size > 0) {
            path->log->gpu_number =
                pr_intern(without_zeros(naming_group(naming, SEEK_GPU, "number")));
            naming_cut(naming, path, naming_group(naming, SEEK_GPU, "gpu"));
        }
    }
}
