/* Bringing the local copy of a dataset up to date, or doing without. */
#ifndef HFBENCH_HUB_SYNC_H
#define HFBENCH_HUB_SYNC_H

#include <perfreport/kit.h>

/* While it is open, other runs leave its files alone. */
typedef struct Dataset {
    PrFile *files; /* named by their paths in the dataset, and in the order of those */
    size_t file_count;
    PrLock *lock;
} Dataset;

typedef enum DatasetState {
    DATASET_READY,        /* synced; or an earlier copy, and the user has been told its age */
    DATASET_OUT_OF_REACH, /* the sync failed, and there is no copy */
    DATASET_REFUSED       /* its name is wrong */
} DatasetState;

/* Unless it is ready, `error` says why not. Close it whatever the result. */
DatasetState dataset_open(PrSource *source, const char *repo, Dataset *dataset, PrError *error);
void dataset_close(Dataset *dataset);

#endif
