#include "iotrace/model/cells.h"

Cell *cells_look_up(Cells *cells, const CellKey *key)
{
    if (cells->keys == NULL) {
        cells->keys = pr_dict_create();
    }
    cells->latest = pr_dict_add(cells->keys, (PrText){(const char *)key, sizeof *key});
    if (cells->latest == cells->count) {
        cells->items = pr_array_append(cells->items, cells->count, sizeof(Cell));
        cells->items[cells->count++].key = *key;
    }
    return &cells->items[cells->latest];
}

void cells_merge(Cells *cells, const Cell *cell)
{
    Cell *sum = cells_find(cells, &cell->key);
    measures_add(&sum->measures, &cell->measures);
    sum->slowest_time += cell->slowest_time;
    sum->slowest_transfer_time += cell->slowest_transfer_time;
}

void cells_seal(Cells *cells)
{
    pr_dict_destroy(cells->keys);
    cells->keys = NULL;
}

void cells_release(Cells *cells)
{
    cells_seal(cells);
    free(cells->items);
    *cells = (Cells){0};
}
