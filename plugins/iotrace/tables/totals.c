#include "iotrace/tables/tables.h"
#include "iotrace/tables/writer.h"

static void write_summary(const Context *context, const Summary *summary)
{
    Writer writer;
    if (!writer_open(&writer, context, "summary")) {
        return;
    }
    Layer io = summary_io(summary);
    writer_put(&writer, "runtime", summary->runtime);
    writer_put(&writer, "processes", summary->processes);
    writer_put(&writer, "files", summary->files);
    writer_put(&writer, "io_time", summary->io_time);
    writer_put(&writer, "ops", layer_requests(&io) + io.metadata_calls);
    writer_put(&writer, "io_size", layer_bytes(&io));
    writer_put(&writer, "io_share", share_of(summary->io_time, summary->runtime));
    writer_put(&writer, "bandwidth", share_of(layer_bytes(&io), summary->io_time));
    writer_put(&writer, "read_time", summary->slowest.of[READ_TIME]);
    writer_put(&writer, "write_time", summary->slowest.of[WRITE_TIME]);
    writer_put(&writer, "meta_time", summary->slowest.of[METADATA_TIME]);
    writer_put(&writer, "compute_time", summary->compute_time);
    writer_put(&writer, "bytes_read", io.traffic[READ].bytes);
    writer_put(&writer, "bytes_written", io.traffic[WRITE].bytes);
    writer_put(&writer, "shared_files", summary->shared_files);
    writer_put(&writer, "nodes", summary->nodes);
    writer_put(&writer, "apps", summary->apps);
    writer_put(&writer, "time_periods", summary->periods);
    writer_put(&writer, "calls", summary->traced_calls);
    writer_put(&writer, "jobs", summary->jobs);
    writer_put(&writer, "partial", summary->is_partial);
    writer_put_text(&writer, "tracer", tracer_name(summary->tracer));
    writer_put_text(&writer, "job", summary->job);
    writer_put_text(&writer, "user", summary->user);
    writer_put_time(&writer, "start", summary->start);
    writer_put_text(&writer, "command", summary->command);
    writer_end_row(&writer);
}

static void write_layer(Writer *writer, const Summary *summary, LayerId id)
{
    const Layer *layer = &summary->layers[id];
    writer_put_text(writer, "layer", layer_name(id));
    writer_put(writer, "files", layer->files);
    writer_put(writer, "reads", layer->traffic[READ].requests);
    writer_put(writer, "writes", layer->traffic[WRITE].requests);
    writer_put(writer, "bytes_read", layer->traffic[READ].bytes);
    writer_put(writer, "bytes_written", layer->traffic[WRITE].bytes);
    writer_put(writer, "read_time", layer->traffic[READ].time);
    writer_put(writer, "write_time", layer->traffic[WRITE].time);
    writer_put(writer, "time_by_slowest", layer->slowest_time);
    writer_put(writer, "bandwidth", share_of(layer_bytes(layer), layer->slowest_time));
    writer_put(writer, "processes", summary->processes);
    if (id < INTERFACE_COUNT) {
        writer_put(writer, "meta_time", layer->metadata_time);
        writer_put(writer, "meta_ops", layer->metadata_calls);
        writer_put(writer, "opens", layer->opens);
        writer_put(writer, "seeks", layer->seeks);
        writer_put(writer, "stats", layer->stats);
    }
    if (id == LAYER_MPIIO) {
        writer_put(writer, "coll_reads", layer->traffic[READ].collective);
        writer_put(writer, "coll_writes", layer->traffic[WRITE].collective);
    }
    if (summary->tracer == TRACER_DARSHAN) {
        writer_put(writer, "records", layer->records);
        writer_put(writer, "shared_records", layer->shared_records);
    }
    writer_end_row(writer);
}

static void write_layers(const Context *context, const Summary *summary, const char *table,
                         LayerId first, LayerId end)
{
    Writer writer;
    if (!writer_open(&writer, context, table)) {
        return;
    }
    for (LayerId id = first; id < end; id++) {
        if (summary->layers[id].is_present) {
            write_layer(&writer, summary, id);
        }
    }
}

static void write_sizes(const Context *context, const Summary *summary)
{
    Writer writer;
    if (!writer_open(&writer, context, "sizes")) {
        return;
    }
    for (LayerId id = 0; id < LAYER_COUNT; id++) {
        const Layer *layer = &summary->layers[id];
        for (size_t bin = 0; layer_requests(layer) > 0 && bin < binning_count(layer->binning);
             bin++) {
            writer_put_text(&writer, "layer", layer_name(id));
            writer_put_text(&writer, "size", binning_label(layer->binning, bin));
            writer_put(&writer, "reads", layer->traffic[READ].sizes[bin]);
            writer_put(&writer, "writes", layer->traffic[WRITE].sizes[bin]);
            writer_end_row(&writer);
        }
    }
}

static void write_access(const Context *context, const Summary *summary)
{
    Writer writer;
    if (!writer_open(&writer, context, "access")) {
        return;
    }
    for (LayerId id = 0; id < LAYER_COUNT; id++) {
        for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
            const Traffic *traffic = &summary->layers[id].traffic[direction];
            if (traffic->placed == 0) {
                continue;
            }
            writer_put_text(&writer, "layer", layer_name(id));
            writer_put_text(&writer, "operation", direction_noun(direction));
            writer_put(&writer, "consecutive", traffic->consecutive);
            writer_put(&writer, "forward", traffic->sequential - traffic->consecutive);
            writer_put(&writer, "first", traffic->opening);
            writer_put(&writer, "random", traffic_random(traffic));
            writer_put(&writer, "unknown", traffic->requests - traffic->placed);
            writer_end_row(&writer);
        }
    }
}

void tables_write_totals(const Context *context, const Summary *summary)
{
    write_summary(context, summary);
    write_layers(context, summary, "layers", LAYER_POSIX, INTERFACE_COUNT);
    write_layers(context, summary, "dxt", INTERFACE_COUNT, LAYER_COUNT);
    write_sizes(context, summary);
    write_access(context, summary);
}
