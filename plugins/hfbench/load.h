/* Reading many result files at once. */
#ifndef HFBENCH_LOAD_H
#define HFBENCH_LOAD_H

#include "hfbench/history.h"

enum { MAX_FILE_BYTES = 256 << 20 };

/* Whether a file is worth opening: its name is that of JSON, perhaps compressed. */
bool has_result_name(const char *path);

/* Adds the runs of `files` to `history`, in order, passing over found files whose names are not
 * those of JSON. What cannot be read counts as skipped. Fails, with the first cause, if
 * something was skipped and the history is still empty. */
bool load_files(PrSource *source, const PrFile *files, size_t count, History *history,
                PrError *error);

#endif
