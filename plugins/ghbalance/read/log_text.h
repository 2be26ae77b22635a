/* What the Actions runner adds to a log: time stamps, colours, and echoes of each step's script. */
#ifndef GHBALANCE_READ_LOG_TEXT_H
#define GHBALANCE_READ_LOG_TEXT_H

#include "ghbalance/jobs.h"

/* The line of `text` that holds `at`, without its line end. */
PrText log_line_around(PrText text, const char *at);

/* Removes the time stamp that starts *line and returns it; it is empty if there is none. */
PrText log_take_stamp(PrText *line);
/* Whether the line only announces a command, which may hold the very text it will print. */
bool log_line_is_echo(PrText line);

/* `text` without colour codes, and with echoed scripts blanked. It may lie in `scratch`. */
PrText log_plain_text(PrText text, PrBuffer *scratch);

#endif
