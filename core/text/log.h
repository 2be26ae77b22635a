/* Messages and progress on standard error. Control codes are made visible, and secrets hidden.
 * Any thread may call. */
#ifndef TEXT_LOG_H
#define TEXT_LOG_H

#include <perfreport/types.h>

typedef enum LogLevel { LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG } LogLevel;

/* The most detailed level shown: LOG_ERROR for -q, LOG_DEBUG for -v. */
void log_set_level(LogLevel level);
LogLevel log_level(void);
bool log_shows(LogLevel level);
/* One line; the newline is added. */
void log_line(LogLevel level, const char *format, ...) PR_PRINTF(2, 3);

/* Messages go to standard error unless another descriptor is set. */
void log_set_descriptor(int descriptor);
int log_descriptor(void);

/* Whole lines for standard output. The program checks for a failed write before it ends. */
void log_print(PrText lines);

/* For timing: it never steps, and its zero means nothing. */
PrTime steady_clock(void);

/* From now on `secret` is hidden in messages. */
void log_add_secret(const char *secret);
/* `text` with secrets replaced by "***". Interned. */
const char *log_redact(const char *text);

/* A status line, drawn only on a terminal and only once the work has taken a while. */
void progress_begin(const char *activity, int64_t total_bytes);
/* Readers call this with the bytes they took from disk. */
void progress_add_bytes(int64_t bytes);
void progress_count(const char *activity, int64_t done, int64_t total);
/* Erases the line, before something is written to standard output. */
void progress_clear(void);
void progress_end(void);

#endif
