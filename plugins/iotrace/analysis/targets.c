#include "iotrace/analysis/targets.h"

#include <inttypes.h>

enum { FEWEST_TARGETS = 4 };

static Target *target_numbered(Targets *targets, PrDict *numbers, int64_t number)
{
    size_t index = pr_dict_add(numbers, (PrText){(const char *)&number, sizeof number});
    if (index >= targets->count) {
        targets->items = pr_array_append(targets->items, targets->count++, sizeof(Target));
        targets->items[index] =
            (Target){.number = number, .name = pr_intern_format("OST %" PRId64, number)};
    }
    return &targets->items[index];
}

/* Small files would tell of latency, not of speed. */
static Targets gather(const Groups *files)
{
    const Run *run = files->keys->run;
    PrDict *numbers = pr_dict_create();
    Targets targets = {0};
    for (uint32_t file = 0; file < run->file_count; file++) {
        if (run->files[file].stripe_count != 1) {
            continue;
        }
        Measures measures = selection_slowest(groups_get(files, file));
        double time = measures.of[READ_TIME] + measures.of[WRITE_TIME];
        if (measures_bytes(&measures) >= SMALL_REQUEST_SIZE && time > 0) {
            Target *target = target_numbered(&targets, numbers, run->files[file].first_target);
            target->files++;
            target->bytes += measures_bytes(&measures);
            target->time += time;
            target->longest = fmax(target->longest, time);
        }
    }
    pr_dict_destroy(numbers);
    return targets;
}

static int compare_speeds(const void *first, const void *second)
{
    const Target *a = first;
    const Target *b = second;
    int order = compare_reals(target_speed(a), target_speed(b));
    return order != 0 ? order : compare_reals((double)a->number, (double)b->number);
}

Targets targets_measure(const Groups *files)
{
    Targets targets = gather(files);
    if (targets.count < FEWEST_TARGETS) {
        targets.count = 0;
        return targets;
    }
    qsort(targets.items, targets.count, sizeof(Target), compare_speeds);
    targets.usual_speed = target_speed(&targets.items[targets.count / 2]);
    double ratio = files->keys->run->context->slow_ratio;
    for (Target *target = targets.items; target < targets.items + targets.count; target++) {
        target->is_slow = targets.usual_speed >= ratio * target_speed(target);
    }
    return targets;
}
