/* The HEATMAP module: bytes per rank and stretch of time. */
#include "iotrace/darshan/reader.h"

enum { HEAD_BIN_WIDTH = RECORD_HEAD_WORDS, HEAD_BIN_COUNT, HEAD_WORDS = HEAD_BIN_COUNT + 3 };

static const char *const RECORD_NAMES[] = {[LAYER_POSIX] = "heatmap:POSIX",
                                           [LAYER_MPIIO] = "heatmap:MPIIO",
                                           [LAYER_STDIO] = "heatmap:STDIO",
                                           [LAYER_DFS] = "heatmap:DFS",
                                           [LAYER_DAOS] = "heatmap:DAOS"};

/* NULL for a layer that we do not report on. */
static Activity *activity_of(LogReader *reader, const char *head)
{
    PrText name = run_file_name(reader->run, reader_file(reader, head));
    for (size_t layer = 0; layer < PR_COUNT(RECORD_NAMES); layer++) {
        if (pr_text_is(name, RECORD_NAMES[layer])) {
            return &reader->run->transfers[layer];
        }
    }
    return NULL;
}

static bool read_bins(LogReader *reader, const char *head, Activity *activity, Direction direction)
{
    const Log *log = reader->log;
    double width = log_real(log, head, HEAD_BIN_WIDTH);
    int64_t count = log_integer(log, head, HEAD_BIN_COUNT);
    for (int64_t bin = 0; bin < count; bin++) {
        char word[WORD_SIZE];
        if (!region_read(reader->region, word, sizeof word)) {
            return false;
        }
        int64_t bytes = log_integer(log, word, 0);
        if (bytes > 0 && activity != NULL) {
            double start = reader->delay + (double)bin * width;
            activity_add(activity, reader_row(reader, head), direction,
                         (Interval){start, start + width}, (double)bytes);
        }
    }
    return true;
}

static bool read_record(LogReader *reader)
{
    char head[HEAD_WORDS * WORD_SIZE];
    if (!region_read(reader->region, head, sizeof head) || !reader_check_rank(reader, head)) {
        return false;
    }
    double width = log_real(reader->log, head, HEAD_BIN_WIDTH);
    int64_t count = log_integer(reader->log, head, HEAD_BIN_COUNT);
    if (width <= 0 || count < 0) {
        return region_fail(reader->region, "the width or number of bins is impossible");
    }
    Activity *activity = activity_of(reader, head);
    if (activity != NULL) {
        activity_cover(activity, width, reader->delay + (double)count * width);
    }
    return read_bins(reader, head, activity, WRITE) && read_bins(reader, head, activity, READ);
}

bool heat_map_read(LogReader *reader, uint32_t version)
{
    reader->has_heat_map = version == 1;
    bool goes_on = reader->has_heat_map;
    while (goes_on && region_has_more(reader->region)) {
        goes_on = read_record(reader);
    }
    return reader->has_heat_map;
}
