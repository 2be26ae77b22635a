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
    double left = traffic->small;
    for (size_t bin = 0; bin < PR_COUNT(TOPS); bin++) {
        bytes += fmin(traffic->sizes[bin], left) * TOPS[bin];
        left = fmax(left - traffic->sizes[bin], 0);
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
    measures.of[EMPTY_READ_TIME] = totals->traffic[READ].empty > 0 ? measures.of[READ_TIME] : 0;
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
        uneven->fair_share = 1 / (double)reader->log->ranks;
        uneven->rank_byte_share =
            share_of(record->slowest_rank_bytes, layer_bytes(&record->totals));
    }
}

/* A shared record gives the slowest rank's time, but not what it went to. A rank that moves most of
 * the bytes has most of the reading and writing, however long the others took to open the file. */
static void take_slowest_rank(const Record *record, double ranks, Cell *cell)
{
    const double *of = cell->measures.of;
    double transfer = of[READ_TIME] + of[WRITE_TIME];
    cell->slowest_time =
        fmin(fmax(record->slowest_rank_time, of[TOTAL_TIME] / ranks), of[TOTAL_TIME]);
    double share = fmax(share_of(cell->slowest_time, of[TOTAL_TIME]),
                        share_of(record->slowest_rank_bytes, measures_bytes(&cell->measures)));
    cell->slowest_transfer_time = fmin(transfer * fmin(share, 1), cell->slowest_time);
}

static void remark_on_faults(LogReader *reader, const Record *record)
{
    const Layer *totals = &record->totals;
    const char *file = reader->log->file->name;
    if (totals->traffic[READ].time < 0 || totals->traffic[WRITE].time < 0 ||
        totals->metadata_time < 0) {
        char *text = pr_format(
            "some %s times are negative, a fault of old Darshan releases; the layer's totals keep "
            "them as stored, and the analysis takes them as zero",
            layer_name(record->layer));
        run_remark(reader->run, PR_WARNING, file, text);
    }
    if (record->has_overflowed) {
        char *text =
            pr_format("some %s counts of bytes or calls are negative, as after an overflow; "
                      "they count as zero, so the totals are lower bounds",
                      layer_name(record->layer));
        run_remark(reader->run, PR_WARNING, file, text);
    }
}

static void add_time(LogReader *reader, LayerId layer, uint32_t process, const Record *record)
{
    double time = layer_time(&record->totals);
    if (process != NO_ID) {
        reader->run->processes[process].layer_time[layer] += time;
    } else {
        double slowest = record->slowest_rank_time;
        reader->shared_time[layer] += isnan(slowest) ? time / (double)reader->log->ranks : slowest;
    }
}

/* Whether no other record that counts as storage has these calls too. DFS works through DAOS
 * objects. An interception library turns POSIX calls into those of DFS, which names the file from
 * its container's root. */
static bool is_storage(LogReader *reader, const Record *record, uint32_t file)
{
    const Run *run = reader->run;
    if (record->layer == LAYER_DAOS) {
        return !run->layers[LAYER_DFS].is_present;
    }
    if (layer_is_library(record->layer)) {
        return false;
    }
    PrText name = pr_text_of(pr_path_name(run_file_name(run, file).data));
    if (record->layer == LAYER_DFS) {
        return pr_dict_find(reader->posix_names, name) == PR_NOT_FOUND;
    }
    if (layer_bytes(&record->totals) > 0) {
        pr_dict_add(reader->posix_names, name);
    }
    return true;
}

static void add_to_storage(LogReader *reader, CellKey key, Record *record)
{
    Run *run = reader->run;
    Layer *totals = &record->totals;
    if (totals->seeks == 0 &&
        run_is_pipe(run, key.id[BY_FILE], layer_requests(totals), layer_bytes(totals))) {
        run->pipe_time += layer_time(totals);
        totals->traffic[READ].time = totals->traffic[WRITE].time = totals->metadata_time = 0;
        record->slowest_rank_time = 0;
    }
    layer_merge(&run->layers[LAYER_STORAGE], totals);
    add_time(reader, LAYER_STORAGE, key.id[BY_PROCESS], record);
    TracedFile *traced = &run->files[key.id[BY_FILE]];
    traced->read_extent = fmax(traced->read_extent, record->read_extent);
    Cell cell = {.key = key, .measures = measures_of(totals)};
    if (key.id[BY_PROCESS] == NO_ID) {
        take_slowest_rank(record, (double)reader->log->ranks, &cell);
    }
    cells_merge(record->layer == LAYER_POSIX ? &reader->counted : &run->cells, &cell);
}

static void add_record(LogReader *reader, const char *bytes, Record *record)
{
    Run *run = reader->run;
    uint32_t file = record->file_id != NULL ? reader_file(reader, record->file_id) : NO_ID;
    uint32_t process = reader_process(reader, bytes);
    bool is_shared = log_integer(reader->log, bytes, RECORD_RANK) == SHARED_RANK;
    record->totals.shared_records = is_shared;
    run_touch(run, record->layer, file);
    layer_merge(&run->layers[record->layer], &record->totals);
    add_time(reader, record->layer, process, record);
    remark_on_faults(reader, record);

    bool is_outermost = record->layer == LAYER_MPIIO;
    if (is_storage(reader, record, file)) {
        add_to_storage(reader, (CellKey){{file, process, NO_ID}}, record);
        is_outermost = (run->files[file].layers & 1U << LAYER_MPIIO) == 0;
    }
    /* Below MPI-IO, a few ranks do the others' I/O by design. */
    if (is_outermost) {
        add_time(reader, LAYER_APPLICATION, process, record);
    }
    if (is_outermost && process == NO_ID) {
        watch_evenness(reader, file, record);
    }
}

bool counters_read(LogReader *reader, const char *module, uint32_t version)
{
    const RecordLayout *layout = record_layout(module, version);
    if (layout == NULL) {
        return false;
    }
    char bytes[LARGEST_RECORD];
    Region *region = reader->region;
    while (region_has_more(region) && region_read(region, bytes, record_size(layout)) &&
           reader_check_rank(reader, bytes)) {
        Record record = record_decode(layout, reader->log, bytes);
        if (!record.is_stream) {
            add_record(reader, bytes, &record);
        }
    }
    return true;
}
