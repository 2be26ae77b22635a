#include "host/source_calls.h"

#include "base/buffer.h"
#include "host/finding_calls.h"
#include "host/source.h"
#include "text/log.h"

static const char *option_text(const PrSource *source, const char *name)
{
    return options_text(source->setup->options, name);
}

static double option_number(const PrSource *source, const char *name)
{
    return options_number(source->setup->options, name);
}

static bool option_flag(const PrSource *source, const char *name)
{
    return options_flag(source->setup->options, name);
}

static const char *const *option_list(const PrSource *source, const char *name, size_t *count)
{
    return options_list(source->setup->options, name, count);
}

static const PrSettings *settings(const PrSource *source)
{
    return &source->setup->settings;
}

static const PrPeriod *period(const PrSource *source)
{
    return &source->setup->period;
}

static const PrZone *zone(const PrSource *source)
{
    return source->setup->zone;
}

static const char *const *paths(const PrSource *source, size_t *count)
{
    *count = source->setup->path_count;
    return source->setup->paths;
}

static void count_file(PrSource *source, const char *path, int64_t size)
{
    if (path != NULL) {
        record_add_file(source->record, &(PrFile){.path = path, .name = path, .size = size});
    }
}

PR_PRINTF(3, 0)
static void add_remark(PrSource *source, Remark remark, const char *format, va_list arguments)
{
    PrBuffer message = {0};
    buffer_vformat(&message, format, arguments);
    remark.message = message.data;
    record_add_remark(source->record, remark);
    buffer_release(&message);
}

PR_PRINTF(5, 6)
static void skip(PrSource *source, const char *file, int64_t line, int64_t rows, const char *format,
                 ...)
{
    Remark remark = {
        .severity = PR_WARNING, .file = file, .line = line, .rows = rows > 0 ? rows : 0};
    va_list arguments;
    va_start(arguments, format);
    add_remark(source, remark, format, arguments);
    va_end(arguments);
}

PR_PRINTF(5, 6)
static void note(PrSource *source, PrSeverity severity, const char *file, int64_t line,
                 const char *format, ...)
{
    Remark remark = {.severity = (unsigned)severity > PR_CRITICAL ? PR_CRITICAL : severity,
                     .file = file,
                     .line = line};
    va_list arguments;
    va_start(arguments, format);
    add_remark(source, remark, format, arguments);
    va_end(arguments);
}

static void print(PrSource *source, PrText text)
{
    source_print(source->setup, text);
}

static bool is_quiet(const PrSource *source)
{
    (void)source;
    return !log_shows(LOG_INFO);
}

static void progress(PrSource *source, const char *activity, int64_t done, int64_t total)
{
    (void)source;
    progress_count(activity != NULL ? activity : "Working", done, total);
}

static void nothing_found(PrSource *source, const char *message)
{
    if (source->depth == 0) {
        source->record->nothing_found = log_redact(message != NULL ? message : "No data found");
    }
}

static void provenance(PrSource *source, const char *table, const char *key, const char *value)
{
    /* What a plugin counts in one delegated file is not what the source read. */
    if (source->depth == 0 || strcmp(key, PROVENANCE_READ) != 0) {
        record_add_provenance(source->record, (Provenance){table, key, value});
    }
}

static PrArena *arena(PrSource *source)
{
    return &source->arena;
}

static uint64_t stamp(const PrSource *source, const PrFile *file)
{
    return stamps_find(&source->found.stamps, file->path);
}

const PrSourceApi source_api = {
    .option_text = option_text,
    .option_number = option_number,
    .option_flag = option_flag,
    .option_list = option_list,
    .settings = settings,
    .period = period,
    .zone = zone,
    .paths = paths,
    .files = source_list_files,
    .count_file = count_file,
    .skip = skip,
    .note = note,
    .finding = findings_add_plain,
    .print = print,
    .progress = progress,
    .nothing_found = nothing_found,
    .read_with = source_read_with,
    .claimant = source_claimant,
    .provenance = provenance,
    .arena = arena,
    .is_quiet = is_quiet,
    .stamp = stamp,
};
