#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

static void write_summary(const Context *context, const Summary *summary)
{
    PrRow *row = table_open(context, "summary");
    if (row == NULL) {
        return;
    }
    Layer io = summary->layers[LAYER_STORAGE];
    pr_row_number(row, "runtime", summary->runtime);
    pr_row_number(row, "processes", summary->processes);
    pr_row_number(row, "files", summary->files);
    pr_row_number(row, "io_time", summary->io_time);
    pr_row_number(row, "ops", layer_requests(&io) + io.metadata_calls);
    pr_row_number(row, "io_size", layer_bytes(&io));
    pr_row_number(row, "io_share", summary_share(summary, summary->io_time));
    pr_row_number(row, "bandwidth", share_of(layer_bytes(&io), summary->io_time));
    pr_row_number(row, "read_time", summary->slowest.of[READ_TIME]);
    pr_row_number(row, "write_time", summary->slowest.of[WRITE_TIME]);
    pr_row_number(row, "meta_time", summary->slowest.of[METADATA_TIME]);
    pr_row_number(row, "compute_time", summary->compute_time);
    pr_row_number(row, "bytes_read", io.traffic[READ].bytes);
    pr_row_number(row, "bytes_written", io.traffic[WRITE].bytes);
    pr_row_number(row, "shared_files", summary->shared_files);
    pr_row_number(row, "nodes", summary->nodes);
    pr_row_number(row, "apps", summary->apps);
    pr_row_number(row, "time_periods", summary->periods);
    pr_row_number(row, "calls", summary->traced_calls);
    pr_row_number(row, "jobs", summary->jobs);
    pr_row_number(row, "partial", summary->is_partial);
    pr_row_text(row, "tracer", tracer_name(summary->tracer));
    pr_row_text(row, "job", summary->job);
    pr_row_text(row, "user", summary->user);
    pr_row_time(row, "start", summary->start);
    pr_row_text(row, "command", summary->command);
    pr_row_number(row, "storage_time", io.slowest_time);
    pr_row_end(row);
}

static void write_layer(PrRow *row, const Summary *summary, LayerId id)
{
    const Layer *layer = &summary->layers[id];
    pr_row_text(row, "layer", layer_name(id));
    pr_row_number(row, "files", layer->files);
    pr_row_number(row, "reads", layer->traffic[READ].requests);
    pr_row_number(row, "writes", layer->traffic[WRITE].requests);
    pr_row_number(row, "bytes_read", layer->traffic[READ].bytes);
    pr_row_number(row, "bytes_written", layer->traffic[WRITE].bytes);
    pr_row_number(row, "read_time", layer->traffic[READ].time);
    pr_row_number(row, "write_time", layer->traffic[WRITE].time);
    pr_row_number(row, "time_by_slowest", layer->slowest_time);
    pr_row_number(row, "bandwidth", share_of(layer_bytes(layer), layer->slowest_time));
    pr_row_number(row, "processes", summary->processes);
    if (id < INTERFACE_COUNT) {
        pr_row_number(row, "meta_time", layer->metadata_time);
        pr_row_number(row, "meta_ops", layer->metadata_calls);
        pr_row_number(row, "opens", layer->opens);
        pr_row_number(row, "seeks", layer->seeks);
        pr_row_number(row, "stats", layer->stats);
    }
    if (layer_is_library(id)) {
        pr_row_number(row, "time_beneath", layer->time_beneath);
    }
    if (id == LAYER_MPIIO || id == LAYER_PNETCDF) {
        pr_row_number(row, "coll_reads", layer->traffic[READ].collective);
        pr_row_number(row, "coll_writes", layer->traffic[WRITE].collective);
    }
    if (summary->tracer == TRACER_DARSHAN) {
        pr_row_number(row, "records", layer->records);
        pr_row_number(row, "shared_records", layer->shared_records);
    }
    pr_row_end(row);
}

static void write_layers(const Context *context, const Summary *summary, const char *table,
                         LayerId first, LayerId end)
{
    PrRow *row = table_open(context, table);
    if (row == NULL) {
        return;
    }
    for (LayerId id = first; id < end; id++) {
        if (summary->layers[id].is_present) {
            write_layer(row, summary, id);
        }
    }
}

static void write_sizes(const Context *context, const Summary *summary)
{
    PrRow *row = table_open(context, "sizes");
    if (row == NULL) {
        return;
    }
    for (LayerId id = 0; id < LAYER_STORAGE; id++) {
        const Layer *layer = &summary->layers[id];
        for (size_t bin = 0; layer_requests(layer) > 0 && bin < binning_count(layer->binning);
             bin++) {
            pr_row_text(row, "layer", layer_name(id));
            pr_row_text(row, "size", binning_label(layer->binning, bin));
            pr_row_number(row, "reads", layer->traffic[READ].sizes[bin]);
            pr_row_number(row, "writes", layer->traffic[WRITE].sizes[bin]);
            pr_row_end(row);
        }
    }
}

static void write_access(const Context *context, const Summary *summary)
{
    PrRow *row = table_open(context, "access");
    if (row == NULL) {
        return;
    }
    for (LayerId id = 0; id < LAYER_STORAGE; id++) {
        for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
            const Traffic *traffic = &summary->layers[id].traffic[direction];
            if (traffic->placed == 0) {
                continue;
            }
            pr_row_text(row, "layer", layer_name(id));
            pr_row_text(row, "operation", direction_noun(direction));
            pr_row_number(row, "consecutive", traffic->consecutive);
            pr_row_number(row, "forward", traffic->sequential - traffic->consecutive);
            pr_row_number(row, "first", traffic->opening);
            pr_row_number(row, "random", traffic_random(traffic));
            pr_row_number(row, "unknown", traffic->requests - traffic->placed);
            pr_row_end(row);
        }
    }
}

void tables_write_totals(const Context *context, const Summary *summary)
{
    write_summary(context, summary);
    write_layers(context, summary, "layers", LAYER_POSIX, INTERFACE_COUNT);
    write_layers(context, summary, "dxt", INTERFACE_COUNT, LAYER_STORAGE);
    write_sizes(context, summary);
    write_access(context, summary);
}
