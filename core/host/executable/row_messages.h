/* Rows from an executable plugin. A cell that does not fit its column is the data's fault, and
 * skips its row. A column that was not described is the plugin's, and fails the source. */
#ifndef HOST_EXECUTABLE_ROW_MESSAGES_H
#define HOST_EXECUTABLE_ROW_MESSAGES_H

#include "host/executable/message.h"

extern const MessageType ROW_MESSAGE;
extern const MessageType CSV_MESSAGE;

void rows_open_tables(Receiver *receiver);
/* For a line that follows a `csv` message. */
bool row_take_csv(Receiver *receiver, const PrCsvRow *row, PrError *error);

/* A date and time in any spelling with one reading, or a number since 1970. */
bool cell_parse_time(PrText text, const PrZone *zone, PrTime *time);

#endif
