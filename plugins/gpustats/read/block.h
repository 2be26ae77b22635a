/* The samples of one chunk of a log, as columns, and the other lines between them. Making a block
 * needs nothing of earlier chunks but the layout, so workers make several at once. */
#ifndef GPUSTATS_READ_BLOCK_H
#define GPUSTATS_READ_BLOCK_H

#include "lines.h"

enum { EXCERPT_SIZE = 100, ID_MISSING = -1 };

typedef enum EventKind { EVENT_HEADER, EVENT_DATE, EVENT_DRIVER_FAULT, EVENT_SKIP } EventKind;

/* A line that is no sample. */
typedef struct Event {
    EventKind kind;
    size_t row;      /* how many of the block's samples precede it */
    int64_t line;    /* from 0 within the chunk */
    int64_t count;   /* EVENT_SKIP: lines in a row with the same fault */
    PrTime time;     /* EVENT_DATE */
    size_t words_at; /* in the block's `words`: the driver's message, or why it was skipped */
} Event;

/* A GPU that rows of this block name. */
typedef struct Identity {
    GpuId id;
    PrText key;
    Member *member;    /* NULL until the roster has looked it up */
    int32_t successor; /* the identity of the row after this one's last */
} Identity;

typedef enum Fault { FAULT_NONE, FAULT_ERROR, FAULT_LOST } Fault;

/* What a sample has besides its values. */
typedef struct RowInfo {
    int32_t identity; /* or ID_MISSING */
    int32_t line;
    Fault fault;
    bool lacks_step; /* its weight is not the time since the sample before; set by steps_follow */
    bool holds_no_time; /* nor a time at all */
    Member *member;     /* set by the roster */
} RowInfo;

/* Whole sweeps of the same GPUs in the same order; see steady_runs.h. */
typedef struct SteadyRun {
    size_t first;
    size_t end;
    size_t sweep_size;
} SteadyRun;

typedef struct UnreadableCells {
    int64_t count;
    int64_t line; /* this and the rest describe the first */
    Field field;
    char text[EXCERPT_SIZE];
} UnreadableCells;

/* Start from zeros; it keeps its memory from chunk to chunk. */
typedef struct Block {
    const Options *options;
    const Log *log;
    FieldSet fields; /* those that have a column */
    bool takes_readings;
    Layout first_layout; /* as assumed for the start of the text */
    LineSorter sorter;
    PrCsv *csv;
    PrText text; /* while it is parsed */
    PrBuffer scratch;

    size_t row_count;
    size_t row_capacity;
    PrValue *columns[BLOCK_FIELDS]; /* NULL for those not in `fields` */
    Span span;                      /* of the rows' times, once they are final */
    RowInfo *rows;
    SteadyRun *runs; /* found by steps_follow */
    size_t run_count;
    size_t run_capacity;

    PrDict *identity_keys;
    Identity *identities;
    size_t identity_capacity;
    int32_t last_identity;

    Event *events;
    size_t event_count;
    size_t event_capacity;
    PrBuffer words;
    UnreadableCells unreadable;
    FieldSet named_fields; /* by the headers in the text */
    Layout last_header;    /* the latest of those */
    bool may_be_cut;       /* its last cell, which lacks a line end, was left empty */
} Block;

/* `fields` has the time, and gets a column each. If the block takes readings, so does whatever else
 * a header names. */
void block_prepare(Block *block, const Options *options, const FieldSet *fields,
                   bool takes_readings);
/* Afterwards block->sorter.layout is the layout in force at the end of the text. */
void block_parse(Block *block, const Log *log, const Layout *layout, PrText text);
/* Takes out the rows whose `member` is NULL. */
void block_compact(Block *block);
void block_release(Block *block);

static inline const char *block_words(const Block *block, const Event *event)
{
    return block->words.data + event->words_at;
}

/* The times of a block's samples that count for the period. Those without a time count too. */
static inline Span counted_times(const Block *block)
{
    const PrPeriod *period = &block->options->period;
    return period->is_set && log_is_dated(block->log, block->options)
               ? (Span){period->start, period->end - 1}
               : (Span){INT64_MIN, INT64_MAX};
}

static inline bool is_among(Span counted, PrTime time)
{
    return (time >= counted.first && time <= counted.last) || time == PR_NULL_INT;
}

/* Starts the RowInfo of `count` samples that are about to be added. */
void block_identify(Block *block, const PrCsvRow *rows, size_t count);
/* A row's time as text: one cell, or a date and a time joined in `scratch`. */
PrText block_time_text(const Layout *layout, const PrCsvRow *row, PrBuffer *scratch);

#endif
