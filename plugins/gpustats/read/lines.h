/* Telling a log's samples from its headers and from whatever else got into the file. */
#ifndef GPUSTATS_READ_LINES_H
#define GPUSTATS_READ_LINES_H

#include "ascii.h"
#include "log.h"

typedef enum LineKind {
    LINE_SAMPLE,
    LINE_HEADER,
    LINE_HEADER_AFTER_CUT, /* a logger was killed in mid-row, and the next one appended to that */
    LINE_DATE,
    LINE_COMMENT, /* also titles, prompts before the header, and lines of units */
    LINE_DRIVER_FAULT,
    LINE_BEFORE_HEADER, /* a sample, it seems, but nothing has named its cells */
    LINE_WRONG_WIDTH,
    LINE_NOT_A_SAMPLE
} LineKind;

/* Start from zeros, with `options`, `separator` and `layout` set. */
typedef struct LineSorter {
    const Options *options;
    char separator;
    Layout layout; /* of the latest header */
    bool header_overruled;
    bool has_header; /* since the start of the text */
    PrBuffer
        header;   /* its text: a shell loop repeats it for every sweep, and the next file has it */
    Layout named; /* what that text says */
    PrCsvRow mended;
    PrText *mended_cells;
    size_t mended_capacity;
} LineSorter;

/* A header changes sorter->layout. For a sample, *row may be pointed at a mended copy, which lasts
 * until the next call. */
LineKind line_sort(LineSorter *sorter, const PrCsvRow **row);
/* Sets the layout at the start of a text. */
void line_sorter_start(LineSorter *sorter, char separator, const Layout *layout);
void line_sorter_release(LineSorter *sorter);

/* The text of a line without the empty cells that a spreadsheet pads it with. */
PrText line_text(const PrCsvRow *row);
/* Whether it is what nvidia-smi prints in place of samples when it cannot reach a GPU. */
bool line_is_driver_fault(PrText line);

/* True of nearly every sample and of nothing else but a row of totals without a time. */
static inline bool line_is_plain_sample(const Layout *layout, const PrCsvRow *row)
{
    Field telling = layout->cell[FIELD_TIME] != NO_CELL ? FIELD_TIME : layout->first_reading;
    if (row->count != layout->width || row->open_quote) {
        return false;
    }
    /* A header that was appended to the start of a time has a name there. */
    char reading = first_of(row->cells[layout->cell[layout->first_reading]]);
    return pr_is_digit(first_of(row->cells[layout->cell[telling]])) &&
           first_of(row->cells[0]) != '#' && (reading < 'a' || reading > 'z');
}

#endif
