#include "graph/spoilt_column.h"

#include "number/scan.h"
#include "time/scan.h"

static bool is_spoilt(const PrValue *cells, size_t count)
{
    bool is_blank = true;
    for (size_t i = 0; i < count; i++) {
        PrText text = pr_text_of(cells[i].text);
        double number = 0;
        PrTime time = 0;
        if (text.size > 0 && (scan_number(text, &number) || scan_time(text, NULL, &time))) {
            return true;
        }
        is_blank = is_blank && text.size == 0;
    }
    return is_blank;
}

bool batch_has_spoilt_column(const Schema *schema, const Batch *batch)
{
    enum { SAMPLE_ROWS = 64 };
    size_t rows = batch->rows < SAMPLE_ROWS ? batch->rows : SAMPLE_ROWS;
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->columns[i].type == PR_TEXT && is_spoilt(batch->columns[i], rows)) {
            return true;
        }
    }
    return false;
}
