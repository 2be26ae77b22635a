/* Which GPU each row of a block names. */
#include "block.h"

#include "cells.h"

/* A wrapper that adds a `gpu` column often leaves `index` at 0. */
static Field choose_id_field(const Log *log, const Layout *layout)
{
    static const Field BY_PREFERENCE[] = {FIELD_UUID, FIELD_GPU, FIELD_INDEX, FIELD_BUS,
                                          FIELD_SERIAL};
    Field fallback = NO_FIELD;
    for (size_t i = 0; i < PR_COUNT(BY_PREFERENCE); i++) {
        Field field = BY_PREFERENCE[i];
        if (layout_has(layout, field) && !log->doubtful_ids.has[field]) {
            return field;
        }
        if (layout_has(layout, field) && fallback == NO_FIELD && !log->empty_ids.has[field]) {
            fallback = field;
        }
    }
    return fallback;
}

static const char *interned_cell(const Block *block, const PrCsvRow *row, Field field)
{
    PrText cell = cell_trimmed(layout_cell(&block->sorter.layout, row, field));
    return cell_absence(cell) == CELL_VALUE ? pr_intern(cell) : NULL;
}

/* dcgmi's "GPU 0" is called 0, like any other GPU; its "GPU-I 49" keeps both words. */
static const char *entity_name(const Block *block, const PrCsvRow *row, const char *id)
{
    const char *kind = interned_cell(block, row, FIELD_ENTITY_KIND);
    if (kind == NULL || id == NULL || strcmp(kind, "GPU") == 0) {
        return id;
    }
    return pr_intern_format("%s %s", kind, id);
}

static int32_t find_identity(Block *block, const PrCsvRow *row, Field field, PrText key)
{
    const Layout *layout = &block->sorter.layout;
    if (field != NO_FIELD &&
        cell_absence(cell_trimmed(layout_cell(layout, row, field))) != CELL_VALUE) {
        return ID_MISSING;
    }
    size_t known = pr_dict_count(block->identity_keys);
    size_t number = pr_dict_add(block->identity_keys, key);
    if (number < known) {
        return (int32_t)number;
    }
    block->identities = pr_array_reserve(block->identities, &block->identity_capacity, number + 1,
                                         sizeof(Identity));
    block->identities[number] = (Identity){
        .id = {.field = field,
               .id = entity_name(block, row, interned_cell(block, row, field)),
               .node = interned_cell(block, row, FIELD_NODE),
               .index = interned_cell(block, row,
                                      layout_has(layout, FIELD_GPU) ? FIELD_GPU : FIELD_INDEX),
               .model = interned_cell(block, row, FIELD_MODEL),
               .is_partitioned = is_one_of(layout_cell(layout, row, FIELD_MIG_MODE), "Enabled")},
        .key = pr_dict_key(block->identity_keys, number),
        .successor = (int32_t)number,
    };
    return (int32_t)number;
}

/* Where the id alone does not tell GPUs apart. Rows without one may still differ in model. */
static PrText joined_key(Block *block, const PrCsvRow *row, Field field)
{
    const Field parts[] = {FIELD_NODE, FIELD_ENTITY_KIND, field != NO_FIELD ? field : FIELD_MODEL};
    block->scratch.size = 0;
    for (size_t i = 0; i < PR_COUNT(parts); i++) {
        pr_append(&block->scratch, layout_cell(&block->sorter.layout, row, parts[i]));
        pr_append(&block->scratch, pr_text_of("\n"));
    }
    return (PrText){block->scratch.data, block->scratch.size};
}

void block_identify(Block *block, const PrCsvRow *rows, size_t count)
{
    const Layout *layout = &block->sorter.layout;
    Field field = choose_id_field(block->log, layout);
    bool is_one_cell = field != NO_FIELD && !layout_has(layout, FIELD_NODE) &&
                       !layout_has(layout, FIELD_ENTITY_KIND);
    size_t cell = is_one_cell ? (size_t)layout->cell[field] : 0;
    RowInfo *infos = block->rows + block->row_count;
    int32_t last = block->last_identity;
    for (size_t i = 0; i < count; i++) {
        PrText key = is_one_cell ? rows[i].cells[cell] : joined_key(block, &rows[i], field);
        /* GPUs come round in the same order, so one comparison usually saves a look-up. */
        int32_t identity = last != ID_MISSING ? block->identities[last].successor : ID_MISSING;
        if (identity == ID_MISSING || !pr_text_equal(block->identities[identity].key, key)) {
            identity = find_identity(block, &rows[i], field, key);
            if (last != ID_MISSING) {
                block->identities[last].successor = identity;
            }
        }
        infos[i] = (RowInfo){identity, .line = (int32_t)rows[i].line};
        last = identity;
    }
    block->last_identity = last;
}
