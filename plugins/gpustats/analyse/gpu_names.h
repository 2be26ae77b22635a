/* Which GPU an id stands for, and what people call it. */
#ifndef GPUSTATS_ANALYSE_GPU_NAMES_H
#define GPUSTATS_ANALYSE_GPU_NAMES_H

#include "cluster.h"

/* Enters and names the GPUs at the start of each log, before any is read. */
void name_surveyed_gpus(Cluster *cluster);
/* Enters and names it if it is new. */
Gpu *find_gpu(Cluster *cluster, const Log *log, const GpuId *id);
/* Its name for a sentence: "GPU 3" or "node17 GPU 3". */
const char *gpu_title(const Gpu *gpu);
/* What a GPU is called while its node is unknown. Interned. */
const char *uuid_tail(const char *uuid);

#endif
