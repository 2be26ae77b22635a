/* The LUSTRE module: how each file is striped over storage targets. */
#include "iotrace/darshan/reader.h"

enum { V1_STRIPE_SIZE = RECORD_HEAD_WORDS + 3, V1_STRIPE_COUNT, V1_WORDS };
enum { V2_COMPONENTS = RECORD_HEAD_WORDS, V2_TARGETS, V2_WORDS };
enum { COMPONENT_STRIPE_SIZE, COMPONENT_STRIPE_COUNT, COMPONENT_WORDS = 9 };
enum { UNUSED_COMPONENT = -1 };

typedef struct Striping {
    int64_t count;
    int64_t size;
    int64_t first_target;
} Striping;

static bool read_targets(LogReader *reader, int64_t count, Striping *striping)
{
    if (count < 0) {
        return region_fail(reader->region, "a number of stripes is negative");
    }
    for (int64_t i = 0; i < count; i++) {
        char word[WORD_SIZE];
        if (!region_read(reader->region, word, sizeof word)) {
            return false;
        }
        striping->first_target =
            i == 0 ? log_integer(reader->log, word, 0) : striping->first_target;
    }
    return true;
}

static bool read_plain_layout(LogReader *reader, const char *head, Striping *striping)
{
    striping->count = log_integer(reader->log, head, V1_STRIPE_COUNT);
    striping->size = log_integer(reader->log, head, V1_STRIPE_SIZE);
    return read_targets(reader, striping->count, striping);
}

/* A composite layout stripes a file more widely as it grows; its widest part stands for it. */
static bool read_composite_layout(LogReader *reader, const char *head, Striping *striping)
{
    const Log *log = reader->log;
    int64_t components = log_integer(log, head, V2_COMPONENTS);
    bool is_in_use = true;
    for (int64_t i = 0; i < components; i++) {
        char component[COMPONENT_WORDS * WORD_SIZE];
        if (!region_read(reader->region, component, sizeof component)) {
            return false;
        }
        int64_t size = log_integer(log, component, COMPONENT_STRIPE_SIZE);
        int64_t count = log_integer(log, component, COMPONENT_STRIPE_COUNT);
        is_in_use = is_in_use && size != UNUSED_COMPONENT;
        if (is_in_use && count > striping->count) {
            striping->count = count;
            striping->size = size;
        }
    }
    return components <= 0 || read_targets(reader, log_integer(log, head, V2_TARGETS), striping);
}

static bool read_record(LogReader *reader, uint32_t version)
{
    char head[V1_WORDS * WORD_SIZE];
    Striping striping = {0};
    bool ok = region_read(reader->region, head, (version == 1 ? V1_WORDS : V2_WORDS) * WORD_SIZE) &&
              (version == 1 ? read_plain_layout(reader, head, &striping)
                            : read_composite_layout(reader, head, &striping));
    if (ok && striping.count > 0 && striping.count <= INT32_MAX) {
        uint32_t number = reader_file(reader, head);
        TracedFile *file = &reader->run->files[number];
        file->stripe_count = (int32_t)striping.count;
        file->stripe_size = striping.size;
        file->first_target = striping.first_target;
    }
    return ok;
}

bool lustre_read(LogReader *reader, uint32_t version)
{
    bool is_known = version == 1 || version == 2;
    bool goes_on = is_known;
    while (goes_on && region_has_more(reader->region)) {
        goes_on = read_record(reader, version);
    }
    return is_known;
}
