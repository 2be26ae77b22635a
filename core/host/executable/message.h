/* The messages that an executable plugin prints while it reads. */
#ifndef HOST_EXECUTABLE_MESSAGE_H
#define HOST_EXECUTABLE_MESSAGE_H

#include "base/error.h"
#include "host/executable/members.h"

#include <perfreport/plugin.h>

typedef struct OpenTable {
    const PrTableSpec *spec;
    PrTable *table;
    PrValue *row;
} OpenTable;

/* What the last `csv` message said. */
typedef struct CsvLayout {
    const OpenTable *table; /* NULL before the first */
    size_t *columns;        /* the table's column for each cell */
    size_t count;
    const char *file;
} CsvLayout;

typedef struct Receiver {
    PrSource *source;
    const PrFile *files;
    size_t file_count;
    OpenTable *tables; /* as the descriptor lists them; a NULL `spec` ends them */
    CsvLayout csv;
    Place place;     /* in the input, as the present message gives it */
    PrArena scratch; /* lasts for one message */
    bool has_given_up;
} Receiver;

/* The first member is the one that tells a message's type. `take` gets only messages that fit. */
typedef struct MessageType {
    const Member *members;
    bool (*take)(Receiver *receiver, const PrJson *message, PrError *error);
} MessageType;

/* clang-format off */
#define PLACE_MEMBERS {"file", IS_TEXT | IS_NUMBER}, {"line", IS_NUMBER}
/* clang-format on */
/* In the order of PrSeverity. */
#define SEVERITIES "info, warning, critical"

#endif
