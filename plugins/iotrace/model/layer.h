/* The totals of one I/O interface. */
#ifndef IOTRACE_MODEL_LAYER_H
#define IOTRACE_MODEL_LAYER_H

#include "iotrace/model/cells.h"

/* MPI-IO's traffic reappears in POSIX, and each DXT layer repeats its namesake. Only POSIX and
 * STDIO may be added together. */
typedef enum LayerId {
    LAYER_POSIX,
    LAYER_MPIIO,
    LAYER_STDIO,
    LAYER_DXT_POSIX,
    LAYER_DXT_MPIIO,
    LAYER_COUNT,
    INTERFACE_COUNT = LAYER_DXT_POSIX,
} LayerId;

/* Darshan's counters come in its own bins, which cannot be converted into ours. */
typedef enum Binning { BINS_NONE, BINS_OWN, BINS_DARSHAN } Binning;

enum { OWN_SIZE_BINS = 9, DARSHAN_SIZE_BINS = 10, SMALL_REQUEST_SIZE = 1 << 20 };

typedef struct Traffic {
    double requests;
    double bytes;
    double time;
    double small;       /* requests of up to SMALL_REQUEST_SIZE */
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
} Layer;

const char *layer_name(LayerId layer);
size_t binning_count(Binning binning);
const char *binning_label(Binning binning, size_t bin);

/* Counts `requests` of equal size that together moved `bytes`. */
void layer_add_requests(Layer *layer, Direction direction, double requests, double bytes,
                        double time);
void layer_merge(Layer *sum, const Layer *part);

/* The share of a request's time that is put down to its size: all at 0 bytes, none from 1 MiB. */
static inline double smallness(double size)
{
    return size < SMALL_REQUEST_SIZE ? 1 - size / SMALL_REQUEST_SIZE : 0;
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
