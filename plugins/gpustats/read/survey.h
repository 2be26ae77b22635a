/* A first look at each file, to settle how it is written, when it starts and which GPUs it has. */
#ifndef GPUSTATS_READ_SURVEY_H
#define GPUSTATS_READ_SURVEY_H

#include "block.h"

typedef enum Verdict {
    VERDICT_READABLE,
    VERDICT_AMBIGUOUS_DATES, /* readable, if another file shows the order of day and month */
    VERDICT_NO_HEADER,       /* readable, if an earlier part of the same log has the header */
    VERDICT_NO_SAMPLES,
    VERDICT_UNREADABLE
} Verdict;

typedef struct Outcome {
    Verdict verdict;
    bool is_claimed; /* it looks like a GPU log */
    bool is_empty;
    bool starts_headerless; /* it has samples before any header */
    const char *message;    /* why it is not readable; interned */
} Outcome;

/* What one thread keeps from file to file. Start from zeros, with `options` and `arena` set. */
typedef struct Surveyor {
    const Options *options;
    PrArena *arena;
    Block block;
    PrBuffer head;
    PrBuffer plain_header; /* the last first line that proved to be a tool's own header */
    const Layout *layout;  /* the last one kept, which most logs share */
} Surveyor;

/* Fills `log`, whose `file` and `opening` are set. A file of up to `budget` bytes is searched to
 * its end for headers, and a larger one only at its start. */
Outcome survey_file(Surveyor *surveyor, Log *log, int64_t budget);
/* Sets what follows from the rows of the file's head, once their spelling is known. Returns what
 * study_timing does. */
size_t survey_rows(Surveyor *surveyor, Log *log, PrText head);
/* A lasting copy. */
const Layout *survey_keep_layout(Surveyor *surveyor, const Layout *layout);
/* The whole survey from a few rows, for a log just as nvidia-smi writes it. False for any other. */
bool survey_quickly(Surveyor *surveyor, Log *log);
void surveyor_release(Surveyor *surveyor);

#endif
