/* What a file's name says of its data, apart from when it was written. Any thread may call. This
 * header is included on its own, after <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_FILE_NAMES_H
#define PERFREPORT_KIT_FILE_NAMES_H

#include "calls.h"

/* "junit-gpu" for "junit-2026-03-31T0200-gpu". Unless NULL, *time becomes the last date or time
 * that was taken out, if there is one. Both are interned. */
const char *pr_name_without_times(const char *name, const char **time);

/* Interned text that is the same for the rotations, copies and dated exports of one file, such as
 * gpu.csv, gpu.csv.1.gz, "gpu (2).csv", old/gpu.csv and gpu-2026-03-01.csv. It differs for
 * node1.csv and node2.csv, and for gpu.csv and gpu-west.csv. */
const char *pr_path_series(const char *path);

#endif
