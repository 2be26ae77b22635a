/* One file for each source. It holds FORMAT, the settings that bear on how its logs are read, a
 * checksum of the rest, and what log_outline.c writes. Its name is the checksum of the first two.
 */
#include "log_cache.h"

#include "log_outline.h"

#include <unistd.h>
#include <zlib.h>

static const char FORMAT[] = "perfreport gpustats cache 2\n";

enum { LARGEST_CACHE = 1 << 30, PATH_SIZE = 4096, FIRST_YEAR = 2015, LAST_YEAR = 2045 };

struct LogCache {
    const Options *options;
    PrBuffer heading; /* FORMAT and the settings */
    char *path;
    PrBuffer content;
    Outlines outlines;
};

static const char *checksum_of(PrText bytes)
{
    return pr_intern_format("%08lx", crc32_z(0, (const Bytef *)bytes.data, bytes.size));
}

static void describe_list(PrBuffer *words, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pr_append_format(words, "%zu:%s", strlen(items[i]), items[i]);
    }
    pr_append_string(words, "\n");
}

/* A zone has no name here, but its offsets in winter and summer tell it from others. */
static void describe_zone(PrBuffer *words, const PrZone *zone)
{
    const PrTime month = 30 * PR_DAY;
    for (PrTime time = (FIRST_YEAR - 1970) * (12 * month); time < (LAST_YEAR - 1970) * (12 * month);
         time += month) {
        pr_append_format(words, "%d ", (int)(pr_zone_offset(zone, time) / PR_MINUTE));
    }
}

static PrBuffer write_heading(const Options *options)
{
    char folder[PATH_SIZE];
    PrBuffer words = {0};
    pr_append_string(&words, FORMAT);
    pr_append_format(&words, "%s\n%s\n%s\n%zu %d\n", pr_host->version,
                     getcwd(folder, sizeof folder) != NULL ? folder : "",
                     options->time_format != NULL ? options->time_format : "", options->gpu_count,
                     options->sample_demand != PR_DEMAND_NONE);
    size_t count;
    const char *const *paths = pr_paths(options->source, &count);
    describe_list(&words, paths, count);
    const char *const *columns = pr_option_list(options->source, "columns", &count);
    describe_list(&words, columns, count);
    describe_zone(&words, options->zone);
    pr_append_string(&words, "\n");
    return words;
}

static void load(LogCache *cache)
{
    PrError unused;
    if (!pr_read_file(cache->path, PR_READ_BINARY, LARGEST_CACHE, &cache->content, &unused)) {
        return;
    }
    PrText rest = pr_buffer_text(&cache->content);
    if (pr_text_starts(rest, cache->heading.data)) {
        rest = pr_text_after(rest, cache->heading.size);
        PrText checksum = pr_text_cut(&rest, '\n');
        if (pr_text_is(checksum, checksum_of(rest))) {
            outlines_open(&cache->outlines, rest);
        }
    }
}

LogCache *log_cache_open(const Options *options)
{
    PrError unused;
    bool is_of_use = options->period.is_set && options->sample_demand != PR_DEMAND_ALL_TIME;
    char *folder = is_of_use ? pr_cache_folder("gpustats", &unused) : NULL;
    if (folder == NULL) {
        return NULL;
    }
    LogCache *cache = pr_allocate(1, sizeof *cache);
    cache->options = options;
    cache->heading = write_heading(options);
    cache->path = pr_format("%s/%s", folder, checksum_of(pr_buffer_text(&cache->heading)));
    free(folder);
    load(cache);
    return cache;
}

void log_cache_recall(const LogCache *cache, Log *log, PrArena *arena)
{
    if (cache == NULL) {
        return;
    }
    log->stamp = pr_file_stamp(cache->options->source, &log->file);
    Log recalled = *log;
    log->is_in_cache = log->stamp != 0 && outlines_find(&cache->outlines, &recalled, arena);
    if (log->is_in_cache && !log_matters(&recalled, cache->options, recalled.span)) {
        *log = recalled;
        log->is_in_cache = true;
        log->is_passed_over = true;
    }
}

/* Only what a file says by itself can be remembered, and it must say when it was written. */
static bool can_be_remembered(const Options *options, const Log *log)
{
    bool may_tell_others = log->time_format != options->time_format &&
                           pr_text_ends(pr_text_of(log->time_format), "-first");
    return log->stamp != 0 && log->clock == CLOCK_STAMP && !log->needs_others && !may_tell_others &&
           log->remark_count <= MOST_KEPT_REMARKS;
}

static void write_cache(const LogCache *cache, const Log *const *logs, size_t count)
{
    PrBuffer outlines = {0};
    outlines_write(&outlines, logs, count);
    PrBuffer content = {0};
    pr_append_format(&content, "%s%s\n", cache->heading.data,
                     checksum_of(pr_buffer_text(&outlines)));
    pr_append(&content, pr_buffer_text(&outlines));
    PrError unused;
    pr_write_file(cache->path, pr_buffer_text(&content), PR_WRITE_FAST, &unused);
    free(content.data);
    free(outlines.data);
}

void log_cache_save(const LogCache *cache, const Logs *logs)
{
    if (cache == NULL || pr_settings(cache->options->source)->no_files) {
        return;
    }
    const Log **kept = pr_allocate(logs->count, sizeof(Log *));
    size_t count = 0;
    bool has_news = false;
    for (size_t i = 0; i < logs->count; i++) {
        if (can_be_remembered(cache->options, &logs->items[i])) {
            kept[count++] = &logs->items[i];
            has_news |= !logs->items[i].is_in_cache;
        }
    }
    /* A single log is one that grows, or is looked at once. */
    if (has_news && logs->count > 1) {
        write_cache(cache, kept, count);
    }
    free(kept);
}

void log_cache_close(LogCache *cache)
{
    if (cache != NULL) {
        outlines_release(&cache->outlines);
        free(cache->content.data);
        free(cache->heading.data);
        free(cache->path);
        free(cache);
    }
}
