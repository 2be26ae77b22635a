#include "iotrace/model/repeats.h"

static const Interval NEVER = {INFINITY, -INFINITY};

static Interval hull_of(Interval a, Interval b)
{
    return (Interval){fmin(a.start, b.start), fmax(a.end, b.end)};
}

Repeats repeats_create(void)
{
    return (Repeats){.overlap = NEVER};
}

void repeats_release(Repeats *repeats)
{
    pr_dict_destroy(repeats->fingerprints);
    free(repeats->files);
    free(repeats->threads);
}

void repeats_cover(Repeats *repeats, size_t file, uint32_t thread, Interval ends)
{
    if (repeats->fingerprints != NULL) {
        return;
    }
    repeats->threads = pr_array_reserve(repeats->threads, &repeats->capacity, (size_t)thread + 1,
                                        sizeof(Coverage));
    Coverage *own = &repeats->threads[thread];
    if (!own->is_set || own->file != file) {
        *own = (Coverage){true, file, own->is_set ? hull_of(own->earlier, own->current) : NEVER,
                          NEVER};
    }
    own->current = hull_of(own->current, ends);
    Interval both = {fmax(ends.start, own->earlier.start), fmin(ends.end, own->earlier.end)};
    if (both.start <= both.end) {
        repeats->overlap = hull_of(repeats->overlap, both);
    }
}

void repeats_start_comparing(Repeats *repeats)
{
    repeats->fingerprints = pr_dict_create();
}

bool repeats_include(Repeats *repeats, size_t file, uint64_t fingerprint)
{
    size_t known = pr_dict_count(repeats->fingerprints);
    size_t number = pr_dict_add(repeats->fingerprints,
                                (PrText){(const char *)&fingerprint, sizeof fingerprint});
    if (number == known) {
        repeats->files = pr_array_append(repeats->files, known, sizeof *repeats->files);
        repeats->files[number] = (uint32_t)file;
    }
    bool is_repeat = repeats->files[number] != file;
    repeats->count += is_repeat;
    return is_repeat;
}

void repeats_report(const Repeats *repeats, PrSource *source)
{
    if (repeats->count > 0) {
        pr_note(source, PR_INFO, NULL, 0, "%s stood in more than one trace, and counted once",
                pr_counted(repeats->count, "event"));
    }
}
