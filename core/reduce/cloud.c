#include "reduce/cloud.h"

#include "base/memory.h"
#include "reduce/reducer.h"

enum { FINEST_SIDE = 512 };

void cloud_add(Cloud *cloud, Speck speck)
{
    cloud->specks = mem_reserve(cloud->specks, &cloud->capacity, cloud->count + 1, sizeof speck);
    cloud->specks[cloud->count++] = speck;
}

static double position(double value, bool is_log)
{
    return is_log ? log(value) : value;
}

/* What a log axis cannot show falls in the first cell. */
static size_t cell_of(double at, const Tally *range, size_t side)
{
    double share = (at / 2 - range->min / 2) / (range->max / 2 - range->min / 2);
    return share > 0 ? (size_t)(share * (double)(side - 1)) : 0;
}

void cloud_thin(Cloud *cloud, bool log_x, bool log_y)
{
    Tally across = EMPTY_TALLY;
    Tally up = EMPTY_TALLY;
    for (size_t i = 0; i < cloud->count; i++) {
        tally_add(&across, position(cloud->specks[i].x, log_x));
        tally_add(&up, position(cloud->specks[i].y, log_y));
    }
    size_t goal = cloud->count / 2;
    for (size_t side = FINEST_SIDE; side > 1 && cloud->count > goal; side /= 2) {
        bool *is_taken = mem_allocate(side * side, sizeof *is_taken);
        size_t kept = 0;
        for (size_t i = 0; i < cloud->count; i++) {
            Speck speck = cloud->specks[i];
            size_t cell = cell_of(position(speck.x, log_x), &across, side) * side +
                          cell_of(position(speck.y, log_y), &up, side);
            if (!is_taken[cell]) {
                is_taken[cell] = true;
                cloud->specks[kept++] = speck;
            }
        }
        cloud->count = kept;
        free(is_taken);
    }
}

static int compare_specks(const void *a, const void *b)
{
    const Speck *first = a;
    const Speck *second = b;
    if (first->x != second->x) {
        return first->x < second->x ? -1 : 1;
    }
    return (first->note > second->note) - (first->note < second->note);
}

void cloud_sort(Cloud *cloud)
{
    if (cloud->count > 1) {
        qsort(cloud->specks, cloud->count, sizeof(Speck), compare_specks);
    }
}
