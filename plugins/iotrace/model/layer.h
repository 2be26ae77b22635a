/* The totals of one I/O interface. */
#ifndef IOTRACE_MODEL_LAYER_H
#define IOTRACE_MODEL_LAYER_H

#include "iotrace/model/cells.h"

/* The traffic of MPI-IO, HDF5 and PnetCDF reappears in the layers beneath them, and so does that of
 * DFS in DAOS. Each DXT layer repeats its namesake. So layers are never added up: LAYER_STORAGE has
 * each call that reaches storage, once. */
typedef enum LayerId {
    LAYER_POSIX,
    LAYER_MPIIO,
    LAYER_STDIO,
    LAYER_DFS,
    LAYER_DAOS,
    LAYER_HDF5,
    LAYER_PNETCDF,
    LAYER_DXT_POSIX,
    LAYER_DXT_MPIIO,
    LAYER_STORAGE,
    LAYER_APPLICATION, /* only times: those of MPI-IO where a file has it, and else of storage */
    LAYER_COUNT,
    INTERFACE_COUNT = LAYER_DXT_POSIX,
} LayerId;

static inline bool layer_is_library(LayerId layer)
{
    return layer == LAYER_MPIIO || layer == LAYER_HDF5 || layer == LAYER_PNETCDF;
}

/* Darshan's counters come in its own bins, which cannot be converted into ours. */
typedef enum Binning { BINS_NONE, BINS_OWN, BINS_DARSHAN } Binning;

enum { OWN_SIZE_BINS = 9, DARSHAN_SIZE_BINS = 10, SMALL_REQUEST_SIZE = 1 << 20 };

typedef struct Traffic {
    double requests;
    double bytes;
    double time;
    double small;       /* requests under SMALL_REQUEST_SIZE, other than... */
    double empty;       /* ...reads that returned no data */
    double placed;      /* requests whose place in the file is known; of those... */
    double sequential;  /* ...the ones past the previous request; of those... */
    double consecutive; /* ...the ones right behind it */
    double opening;     /* placed, and not sequential only because nothing came before */
    double collective;
    double sizes[DARSHAN_SIZE_BINS];
} Traffic;

typedef struct Layer {
    bool is_present;
    Binning binning;
    Traffic traffic[DIRECTION_COUNT];
    double files;
    double records;
    double shared_records;
    double metadata_calls;
    double metadata_time;
    double opens;
    double seeks;
    double stats;
    double misaligned_in_file;
    double misaligned_in_memory;
    double slowest_time; /* of the process that spent longest here */
    double time_beneath; /* of a library: the part of that which lower layers took */
} Layer;

const char *layer_name(LayerId layer);
size_t binning_count(Binning binning);
const char *binning_label(Binning binning, size_t bin);

void layer_merge(Layer *sum, const Layer *part);

/* The first of our bins ends at 4 KiB, and each other at four times the one before. A size on an
 * edge is in the lower bin. */
static inline size_t own_bin(double size)
{
    enum { FIRST_EDGE_BITS = 12, PAST_LAST_EDGE = 1 << 27 };
    int32_t whole = size < PAST_LAST_EDGE ? (int32_t)size : PAST_LAST_EDGE;
    uint32_t below = (uint32_t)whole - ((whole == size) & (whole > 0));
    size_t bits = 32 - (size_t)__builtin_clz(below | ((1U << FIRST_EDGE_BITS) - 1));
    return (bits - FIRST_EDGE_BITS + 1) / 2;
}

/* The share of a request's time that is put down to its size: all at 0 bytes, none from 1 MiB. */
static inline double smallness(double size)
{
    double rest = 1 - size / SMALL_REQUEST_SIZE;
    return (rest + fabs(rest)) / 2; /* without a branch, since sizes are as good as random */
}

static inline double traffic_random(const Traffic *traffic)
{
    return fmax(traffic->placed - traffic->sequential - traffic->opening, 0);
}

static inline double layer_bytes(const Layer *layer)
{
    return layer->traffic[READ].bytes + layer->traffic[WRITE].bytes;
}

static inline double layer_requests(const Layer *layer)
{
    return layer->traffic[READ].requests + layer->traffic[WRITE].requests;
}

static inline double layer_time(const Layer *layer)
{
    return layer->traffic[READ].time + layer->traffic[WRITE].time + layer->metadata_time;
}

#endif
