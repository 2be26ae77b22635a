/* Adding the counter modules' records to the run. */
#include "iotrace/darshan/reader.h"
#include "iotrace/darshan/records.h"

/* A shared file is uneven if its slowest rank took this many times the mean. */
#define UNEVEN_RATIO 1.5

/* At most: each small request is taken to reach the top of its bin. */
static double small_bytes(const Traffic *traffic)
{
    static const double TOPS[] = {100, 1 << 10, 10 << 10, 100 << 10, SMALL_REQUEST_SIZE};
    double bytes = 0;
    for (size_t bin = 0; bin < PR_COUNT(TOPS); bin++) {
        bytes += traffic->sizes[bin] * TOPS[bin];
    }
    return traffic->small < traffic->requests ? fmin(bytes, traffic->bytes) : traffic->bytes;
}

/* Counters do not say how time divides by size. This takes a request to cost as much as moving a
 * further SMALL_REQUEST_SIZE bytes, so that a few huge requests outweigh many small ones. */
static double small_time_share(const Traffic *traffic)
{
    if (traffic->small == 0 || traffic->requests == 0) {
        return 0;
    }
    double bytes = small_bytes(traffic);
    double small_cost = traffic->small * SMALL_REQUEST_SIZE + bytes;
    double cost = traffic->requests * SMALL_REQUEST_SIZE + traffic->bytes;
    return fmin(small_cost / cost, 1) * smallness(bytes / traffic->small);
}

/* Negative times, which old releases wrote, count as none here. */
static Measures measures_of(const Layer *totals)
{
    Measures measures = {0};
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        const Traffic *traffic = &totals->traffic[direction];
        double time = fmax(traffic->time, 0);
        double random = traffic_random(traffic);
        measures.of[READS + direction] = traffic->requests;
        measures.of[BYTES_READ + direction] = traffic->bytes;
        measures.of[READ_TIME + direction] = time;
        measures.of[SMALL_READ_TIME + direction] = time * small_time_share(traffic);
        measures.of[RANDOM_REQUESTS] += random;
        measures.of[RANDOM_TIME] += random > 0 ? time * random / traffic->placed : 0;
    }
    measures.of[METADATA_CALLS] = totals->metadata_calls;
    measures.of[METADATA_TIME] = fmax(totals->metadata_time, 0);
    measures.of[TOTAL_TIME] =
        measures.of[READ_TIME] + measures.of[WRITE_TIME] + measures.of[METADATA_TIME];
    return measures;
}

static void watch_evenness(LogReader *reader, uint32_t file, const Record *record)
{
    Unevenness *uneven = &reader->run->unevenness;
    double mean = layer_time(&record->totals) / (double)reader->log->ranks;
    double excess = record->slowest_rank_time - mean;
    if (mean <= 0 || record->slowest_rank_time < UNEVEN_RATIO * mean || record->slowest_rank < 0 ||
        record->slowest_rank >= reader->log->ranks) {
        return;
    }
    uneven->excess += excess;
    uneven->file_count++;
    if (excess > uneven->rank_time - uneven->mean_time) {
        uneven->file = file;
        uneven->rank = reader->first_rank + record->slowest_rank;
        uneven->rank_time = record->slowest_rank_time;
        uneven->mean_time = mean;
        uneven->rank_byte_share =
            share_of(record->slowest_rank_bytes, layer_bytes(&record->totals));
    }
}

static void add_cell(LogReader *reader, LayerId layer, CellKey key, const Record *record)
{
    Run *run = reader->run;
    Cell cell = {.key = key, .measures = measures_of(&record->totals)};
    double total = cell.measures.of[TOTAL_TIME];
    if (key.id[BY_PROCESS] == NO_ID) {
        double mean = total / (double)reader->log->ranks;
        cell.slowest_time = fmin(fmax(record->slowest_rank_time, mean), total);
    }
    cells_merge(layer == LAYER_POSIX ? &reader->counted : &run->cells, &cell);
}

static void remark_on_negative_time(LogReader *reader, LayerId layer, const Layer *totals)
{
    if (totals->traffic[READ].time < 0 || totals->traffic[WRITE].time < 0 ||
        totals->metadata_time < 0) {
        char *text = pr_format(
            "some %s times are negative, a fault of old Darshan releases; the layer's totals keep "
            "them as stored, and the analysis takes them as zero",
            layer_name(layer));
        run_remark(reader->run, PR_WARNING, reader->log->file->name, text);
    }
}

static void add_record(LogReader *reader, LayerId layer, const char *bytes, Record *record)
{
    Run *run = reader->run;
    uint32_t file = reader_file(reader, bytes);
    uint32_t process = reader_process(reader, bytes);
    TracedFile *traced = &run->files[file];
    if (log_integer(reader->log, bytes, RECORD_RANK) == SHARED_RANK) {
        record->totals.shared_records = 1;
        reader->shared_time[layer] += record->slowest_rank_time;
        /* Below MPI-IO, a few ranks do the others' I/O by design. */
        if (process == NO_ID && (traced->layers & 1U << LAYER_MPIIO) == 0) {
            watch_evenness(reader, file, record);
        }
    } else {
        run->processes[process].layer_time[layer] += layer_time(&record->totals);
    }
    run_touch(run, layer, file);
    layer_merge(&run->layers[layer], &record->totals);
    remark_on_negative_time(reader, layer, &record->totals);
    if (layer == LAYER_MPIIO) {
        const Traffic *traffic = record->totals.traffic;
        traced->is_collective |= traffic[READ].collective + traffic[WRITE].collective > 0;
    } else {
        traced->read_extent = fmax(traced->read_extent, record->read_extent);
        add_cell(reader, layer, (CellKey){{file, process, NO_ID}}, record);
    }
}

bool counters_read(LogReader *reader, LayerId layer, uint32_t version)
{
    const RecordLayout *layout = record_layout(layer, version);
    if (layout == NULL) {
        return false;
    }
    char bytes[LARGEST_RECORD];
    Region *region = reader->region;
    while (region_has_more(region) && region_read(region, bytes, record_size(layout)) &&
           reader_check_rank(reader, bytes)) {
        Record record = record_decode(layout, reader->log, bytes);
        if (!record.is_stream) {
            add_record(reader, layer, bytes, &record);
        }
    }
    return true;
}
