#include "host/isolation/rows.h"

#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"

void rows_release(RowCodec *codec)
{
    dict_destroy(codec->numbers);
    free(codec->texts);
    free(codec->values);
    free(codec->columns);
}

/* Writes the text if it is new. -1 if it is not interned. */
static int64_t number_text(RowCodec *codec, Wire *wire, const char *text)
{
    size_t known = dict_count(codec->numbers);
    size_t number = dict_add(codec->numbers, (PrText){(const char *)&text, sizeof text});
    if (number == known) {
        if (intern_string(text) != text) {
            return -1;
        }
        wire_text(wire, &text);
    }
    return (int64_t)number;
}

/* Writes the texts that are new, an empty marker, and then every row's number, or -1 for null. */
static bool write_texts(RowCodec *codec, Wire *wire, const PrValue *column, size_t rows)
{
    int64_t numbers[BATCH_ROWS];
    /* Logs go round their series, so a text is usually that of `round` rows before. */
    size_t round = 1;
    while (round < rows && column[round].text != column[0].text) {
        round++;
    }
    for (size_t row = 0; row < rows; row++) {
        const char *text = column[row].text;
        if (row >= round && text == column[row - round].text) {
            numbers[row] = numbers[row - round];
        } else if (row > 0 && text == column[row - 1].text) {
            numbers[row] = numbers[row - 1];
        } else if (text == NULL) {
            numbers[row] = -1;
        } else if ((numbers[row] = number_text(codec, wire, text)) < 0) {
            return false;
        }
    }
    wire_text(wire, &(const char *){NULL});
    wire_bytes(wire, numbers, rows * sizeof *numbers);
    return true;
}

bool rows_write(RowCodec *codec, Wire *wire, const Schema *schema, const Batch *batch,
                PrError *error)
{
    size_t rows = batch->rows;
    codec->numbers = codec->numbers != NULL ? codec->numbers : dict_create();
    WIRE_PLAIN(wire, rows);
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->columns[i].type != PR_TEXT) {
            wire_bytes(wire, (void *)batch->columns[i], rows * sizeof(PrValue));
        } else if (!write_texts(codec, wire, batch->columns[i], rows)) {
            return error_set(error,
                             "add_batch was given text for '%s' that does not come from intern",
                             schema->columns[i].name);
        }
    }
    return true;
}

static void read_texts(RowCodec *codec, Wire *wire, PrValue *column, size_t rows)
{
    const char *text = NULL;
    for (wire_text(wire, &text); text != NULL; wire_text(wire, &text)) {
        codec->texts = mem_append(codec->texts, codec->text_count, sizeof text);
        codec->texts[codec->text_count++] = intern_string(text);
    }
    wire_bytes(wire, column, rows * sizeof *column);
    for (size_t row = 0; row < rows; row++) {
        int64_t number = column[row].integer;
        bool is_known = number >= 0 && (size_t)number < codec->text_count;
        wire->is_broken = wire->is_broken || (!is_known && number != -1);
        column[row] = pr_text(is_known ? codec->texts[number] : NULL);
    }
}

Batch rows_read(RowCodec *codec, Wire *wire, const Schema *schema)
{
    size_t rows = 0;
    WIRE_PLAIN(wire, rows);
    if (rows == 0 || rows > BATCH_ROWS) {
        wire->is_broken = true;
        return (Batch){0};
    }
    codec->values =
        mem_reserve(codec->values, &codec->value_capacity, schema->count * rows, sizeof(PrValue));
    codec->columns =
        mem_reserve(codec->columns, &codec->column_capacity, schema->count, sizeof(PrValue *));
    for (size_t i = 0; i < schema->count; i++) {
        PrValue *column = codec->values + i * rows;
        codec->columns[i] = column;
        if (schema->columns[i].type == PR_TEXT) {
            read_texts(codec, wire, column, rows);
        } else {
            wire_bytes(wire, column, rows * sizeof *column);
        }
    }
    return (Batch){codec->columns, rows};
}
