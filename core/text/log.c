#include "text/log.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/quote.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* Hiding anything shorter would garble ordinary words. */
enum { SHORTEST_SECRET = 4, LONGEST_ACTIVITY = 48, MEBIBYTE = 1 << 20 };

static const PrTime PROGRESS_DELAY = 400 * PR_MILLISECOND;
static const PrTime PROGRESS_INTERVAL = 100 * PR_MILLISECOND;
static const char ERASE_LINE[] = "\r\033[K";

static LogLevel shown_level = LOG_INFO;
static int log_file = STDERR_FILENO;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static const char **secrets;
static size_t secret_count;

static struct {
    atomic_bool is_active;
    bool is_drawn;
    PrTime next_draw;
    const char *activity;
    int64_t total_bytes;
    int64_t done_bytes;
} progress;

void log_set_level(LogLevel level)
{
    shown_level = level;
}

LogLevel log_level(void)
{
    return shown_level;
}

void log_set_descriptor(int descriptor)
{
    log_file = descriptor;
}

int log_descriptor(void)
{
    return log_file;
}

bool log_shows(LogLevel level)
{
    return level <= shown_level;
}

void log_add_secret(const char *secret)
{
    if (secret == NULL || strlen(secret) < SHORTEST_SECRET) {
        return;
    }
    secret = intern_string(secret);
    pthread_mutex_lock(&log_lock);
    size_t at = 0;
    while (at < secret_count && secrets[at] != secret) {
        at++;
    }
    if (at == secret_count) {
        secrets = mem_append(secrets, secret_count, sizeof *secrets);
        secrets[secret_count++] = secret;
    }
    pthread_mutex_unlock(&log_lock);
}

static const char *hide(const char *text, const char *secret)
{
    PrBuffer hidden = {0};
    for (const char *found; (found = strstr(text, secret)) != NULL;) {
        buffer_append(&hidden, (PrText){text, (size_t)(found - text)});
        buffer_add(&hidden, "***");
        text = found + strlen(secret);
    }
    buffer_add(&hidden, text);
    return buffer_intern(&hidden);
}

const char *log_redact(const char *text)
{
    text = intern_string(text);
    pthread_mutex_lock(&log_lock);
    for (size_t i = 0; text != NULL && i < secret_count; i++) {
        text = hide(text, secrets[i]);
    }
    pthread_mutex_unlock(&log_lock);
    return text;
}

static void erase_progress(void)
{
    if (progress.is_drawn) {
        dprintf(log_file, "%s", ERASE_LINE);
        progress.is_drawn = false;
    }
}

void log_line(LogLevel level, const char *format, ...)
{
    static const char *const prefixes[] = {[LOG_ERROR] = "perfreport: ",
                                           [LOG_WARNING] = "warning: ",
                                           [LOG_INFO] = "",
                                           [LOG_DEBUG] = "debug: "};
    if (!log_shows(level)) {
        return;
    }
    PrBuffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    PrBuffer line = {0};
    buffer_add(&line, prefixes[level]);
    quote_add(&line, log_redact(message.data), PR_QUOTE_TERMINAL);
    buffer_add_char(&line, '\n');
    pthread_mutex_lock(&log_lock);
    erase_progress();
    dprintf(log_file, "%s", line.data);
    pthread_mutex_unlock(&log_lock);
    buffer_release(&line);
    buffer_release(&message);
}

void log_print(PrText lines)
{
    PrBuffer safe = {0};
    while (lines.size > 0) {
        quote_append(&safe, pr_text_cut(&lines, '\n'), PR_QUOTE_TERMINAL);
        buffer_add_char(&safe, '\n');
    }
    progress_clear();
    fputs(buffer_text(&safe).data, stdout);
    fflush(stdout);
    buffer_release(&safe);
}

PrTime steady_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * PR_SECOND + now.tv_nsec;
}

void progress_begin(const char *activity, int64_t total_bytes)
{
    pthread_mutex_lock(&log_lock);
    if (!progress.is_active) {
        progress.next_draw = steady_clock() + PROGRESS_DELAY;
    }
    progress.is_active = log_shows(LOG_INFO) && isatty(log_file);
    progress.activity = intern_string(activity);
    progress.total_bytes = total_bytes;
    progress.done_bytes = 0;
    pthread_mutex_unlock(&log_lock);
}

/* Called with the lock held. */
static void draw_progress(const char *activity, int64_t done, int64_t total, const char *unit)
{
    PrTime now = steady_clock();
    if (now < progress.next_draw) {
        return;
    }
    progress.next_draw = now + PROGRESS_INTERVAL;
    PrBuffer line = {0};
    buffer_add(&line, ERASE_LINE);
    quote_append(&line, (PrText){activity, strnlen(activity, LONGEST_ACTIVITY)}, PR_QUOTE_TERMINAL);
    buffer_format(&line, ": %" PRId64 "%s", done, unit);
    if (total > 0 && done <= total) {
        buffer_format(&line, " of %" PRId64 "%s (%.0f%%)", total, unit,
                      100.0 * (double)done / (double)total);
    }
    dprintf(log_file, "%s", line.data);
    progress.is_drawn = true;
    buffer_release(&line);
}

void progress_add_bytes(int64_t bytes)
{
    if (!progress.is_active) {
        return;
    }
    pthread_mutex_lock(&log_lock);
    progress.done_bytes += bytes;
    draw_progress(progress.activity, progress.done_bytes / MEBIBYTE,
                  progress.total_bytes / MEBIBYTE, " MiB");
    pthread_mutex_unlock(&log_lock);
}

void progress_count(const char *activity, int64_t done, int64_t total)
{
    if (!progress.is_active) {
        return;
    }
    pthread_mutex_lock(&log_lock);
    draw_progress(activity, done, total, "");
    pthread_mutex_unlock(&log_lock);
}

void progress_end(void)
{
    pthread_mutex_lock(&log_lock);
    erase_progress();
    progress.is_active = false;
    pthread_mutex_unlock(&log_lock);
}

void progress_clear(void)
{
    pthread_mutex_lock(&log_lock);
    erase_progress();
    pthread_mutex_unlock(&log_lock);
}
