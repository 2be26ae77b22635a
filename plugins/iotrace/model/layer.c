#include "iotrace/model/layer.h"

static const char *const OWN_LABELS[OWN_SIZE_BINS] = {
    "<4 kiB",  "4-16 kiB", "16-64 kiB", "64-256 kiB", "256 kiB-1 MiB",
    "1-4 MiB", "4-16 MiB", "16-64 MiB", ">64 MiB",
};

static const char *const DARSHAN_LABELS[DARSHAN_SIZE_BINS] = {
    "0-100", "100-1K", "1K-10K",   "10K-100K", "100K-1M",
    "1M-4M", "4M-10M", "10M-100M", "100M-1G",  "1G+",
};

const char *layer_name(LayerId layer)
{
    static const char *const NAMES[LAYER_COUNT] = {
        "POSIX", "MPI-IO", "STDIO", "DFS", "DAOS", "HDF5", "PnetCDF", "DXT_POSIX", "DXT_MPIIO"};
    return NAMES[layer];
}

size_t binning_count(Binning binning)
{
    static const size_t COUNTS[] = {[BINS_OWN] = OWN_SIZE_BINS, [BINS_DARSHAN] = DARSHAN_SIZE_BINS};
    return COUNTS[binning];
}

const char *binning_label(Binning binning, size_t bin)
{
    return binning == BINS_OWN ? OWN_LABELS[bin] : DARSHAN_LABELS[bin];
}

static void traffic_merge(Traffic *sum, const Traffic *part)
{
    sum->requests += part->requests;
    sum->bytes += part->bytes;
    sum->time += part->time;
    sum->small += part->small;
    sum->empty += part->empty;
    sum->placed += part->placed;
    sum->sequential += part->sequential;
    sum->consecutive += part->consecutive;
    sum->opening += part->opening;
    sum->collective += part->collective;
    for (size_t bin = 0; bin < PR_COUNT(sum->sizes); bin++) {
        sum->sizes[bin] += part->sizes[bin];
    }
}

void layer_merge(Layer *sum, const Layer *part)
{
    sum->is_present |= part->is_present;
    sum->binning = part->binning != BINS_NONE ? part->binning : sum->binning;
    traffic_merge(&sum->traffic[READ], &part->traffic[READ]);
    traffic_merge(&sum->traffic[WRITE], &part->traffic[WRITE]);
    sum->files += part->files;
    sum->records += part->records;
    sum->shared_records += part->shared_records;
    sum->metadata_calls += part->metadata_calls;
    sum->metadata_time += part->metadata_time;
    sum->opens += part->opens;
    sum->seeks += part->seeks;
    sum->stats += part->stats;
    sum->misaligned_in_file += part->misaligned_in_file;
    sum->misaligned_in_memory += part->misaligned_in_memory;
    sum->slowest_time += part->slowest_time;
    sum->time_beneath += part->time_beneath;
}
