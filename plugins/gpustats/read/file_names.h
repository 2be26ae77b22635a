/* What a file's path says: its job, node and GPU, and which log it is a rotated part of. */
#ifndef GPUSTATS_READ_FILE_NAMES_H
#define GPUSTATS_READ_FILE_NAMES_H

#include "logs.h"

/* Sets each log's `job`, `node`, `run` and `gpu_number`. The logs are surveyed, and in order of
 * time. Fails if the `name_pattern` option is wrong. */
bool name_logs(const Options *options, Logs *logs, PrError *error);

/* The numbers of the logs, with the parts of each rotated log oldest first. (*older)[log] becomes
 * the number of the part before it, or PR_NOT_FOUND. Release both with free(). */
size_t *order_rotated_parts(const Logs *logs, size_t **older);
/* The path without the suffixes that compressing and rotating add. */
PrText unrotated_path(const char *path);
PrText uncompressed_path(const char *path);

#endif
