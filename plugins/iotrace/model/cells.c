#include "iotrace/model/cells.h"

Cell *cells_find(Cells *cells, CellKey key)
{
    if (cells->count > 0 && memcmp(&cells->items[cells->latest].key, &key, sizeof key) == 0) {
        return &cells->items[cells->latest];
    }
    if (cells->keys == NULL) {
        cells->keys = cells->host->dict->create();
    }
    cells->latest = cells->host->dict->add(cells->keys, (PrText){(const char *)&key, sizeof key});
    if (cells->latest == cells->count) {
        cells->items = cells->host->memory->append(cells->items, cells->count, sizeof(Cell));
        cells->items[cells->count++].key = key;
    }
    return &cells->items[cells->latest];
}

void cells_merge(Cells *cells, const Cell *cell)
{
    Cell *sum = cells_find(cells, cell->key);
    measures_add(&sum->measures, &cell->measures);
    sum->slowest_time += cell->slowest_time;
}

void cells_seal(Cells *cells)
{
    cells->host->dict->destroy(cells->keys);
    cells->keys = NULL;
}

void cells_release(Cells *cells)
{
    cells_seal(cells);
    free(cells->items);
    *cells = (Cells){.host = cells->host};
}
