/* The samples of one chunk of a log, as columns, and the other lines between them. Making a block
 * needs nothing of earlier chunks but the layout, so workers make several at once. */
#ifndef GPUSTATS_BLOCK_H
#define GPUSTATS_BLOCK_H

#include "lines.h"

enum { EXCERPT_SIZE = 100, ID_MISSING = -1 };

typedef enum EventKind {
    EVENT_HEADER,
    EVENT_DATE,
    EVENT_DRIVER_FAULT,
    EVENT_LATE_FIELD, /* a header has a field that `samples` lacks */
    EVENT_SKIP
} EventKind;

/* A line that is no sample. */
typedef struct Event {
    EventKind kind;
    size_t row;      /* how many of the block's samples precede it */
    int64_t line;    /* from 0 within the chunk */
    int64_t count;   /* EVENT_SKIP: lines in a row with the same fault */
    PrTime time;     /* EVENT_DATE */
    Field field;     /* EVENT_LATE_FIELD */
    size_t words_at; /* in the block's `words`: the driver's message, or why it was skipped */
} Event;

/* A GPU as rows of this block name it. The text is interned, and NULL where the rows have none. */
typedef struct Identity {
    Field field; /* which gave `id`; NO_FIELD if none did */
    const char *id;
    const char *node;
    const char *index;
    const char *model;
    bool is_partitioned; /* by MIG */
    PrText key;
    struct Gpu *gpu;   /* NULL until the roster has looked it up */
    int32_t successor; /* the identity of the row after this one's last */
} Identity;

typedef enum Fault { FAULT_NONE, FAULT_ERROR, FAULT_LOST } Fault;

/* What a sample has besides its values. */
typedef struct RowInfo {
    int32_t identity; /* or ID_MISSING */
    int32_t line;
    Fault fault;
    struct Gpu *gpu;     /* set by the roster */
    struct Tally *tally; /* the GPU's, if the sample lies in the report's period */
} RowInfo;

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
    const FieldSet *wanted;
    Layout first_layout; /* as assumed for the start of the text */
    LineSorter sorter;
    PrCsv *csv;
    PrText text; /* while it is parsed */
    PrBuffer scratch;

    size_t row_count;
    size_t row_capacity;
    PrValue *columns[SAMPLE_FIELDS]; /* NULL for those not wanted */
    RowInfo *rows;

    PrDict *identity_keys;
    Identity *identities;
    size_t identity_capacity;
    int32_t last_identity;

    Event *events;
    size_t event_count;
    size_t event_capacity;
    PrBuffer words;
    UnreadableCells unreadable;
} Block;

/* `wanted` always has the time and the GPU, and is the same for the block's whole life. */
void block_prepare(Block *block, const Options *options, const FieldSet *wanted);
/* Afterwards block->sorter.layout is the layout in force at the end of the text. */
void block_parse(Block *block, const Log *log, const Layout *layout, PrText text);
void block_release(Block *block);

static inline const char *block_words(const Block *block, const Event *event)
{
    return block->words.data + event->words_at;
}

/* Sets `identity` for `count` samples that are about to be added. */
void block_identify(Block *block, const PrCsvRow *rows, size_t count);
/* A row's time as text: one cell, or a date and a time joined in `scratch`. */
PrText block_time_text(const Layout *layout, const PrCsvRow *row, PrBuffer *scratch);

#endif
