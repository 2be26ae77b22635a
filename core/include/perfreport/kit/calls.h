/* The host's calls as plain functions. Each has the contract of the call that it makes. Part of
 * <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_CALLS_H
#define PERFREPORT_KIT_CALLS_H

#include "../plugin.h"

/* A process has one host, which never changes. pr_kit_start sets it. */
extern const PrHost *pr_host;

/* Call this first in `probe`, `read` and each command. Any thread may call. */
void pr_kit_start(const PrHost *host);

/* Memory, text and threads: "basics.h". */

static inline void *pr_allocate(size_t count, size_t size)
{
    return pr_host->memory->allocate(count, size);
}

static inline void *pr_array_append(void *items, size_t count, size_t size)
{
    return pr_host->memory->append(items, count, size);
}

static inline void *pr_array_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    return pr_host->memory->reserve(items, capacity, needed, size);
}

static inline char *pr_copy(PrText text)
{
    return pr_host->memory->copy(text);
}

char *pr_format(const char *format, ...) PR_PRINTF(1, 2);

static inline void *pr_arena_allocate(PrArena *arena, size_t count, size_t size)
{
    return pr_host->memory->arena_allocate(arena, count, size);
}

static inline void *pr_arena_append(PrArena *arena, void *items, size_t count, size_t size)
{
    return pr_host->memory->arena_append(arena, items, count, size);
}

static inline char *pr_arena_copy(PrArena *arena, PrText text)
{
    return pr_host->memory->arena_copy(arena, text);
}

static inline void pr_arena_release(PrArena *arena)
{
    pr_host->memory->arena_release(arena);
}

static inline PrDict *pr_dict_create(void)
{
    return pr_host->dict->create();
}

static inline void pr_dict_destroy(PrDict *dict)
{
    pr_host->dict->destroy(dict);
}

static inline size_t pr_dict_add(PrDict *dict, PrText key)
{
    return pr_host->dict->add(dict, key);
}

static inline size_t pr_dict_find(const PrDict *dict, PrText key)
{
    return pr_host->dict->find(dict, key);
}

static inline PrText pr_dict_key(const PrDict *dict, size_t number)
{
    return pr_host->dict->key(dict, number);
}

static inline size_t pr_dict_count(const PrDict *dict)
{
    return pr_host->dict->count(dict);
}

static inline const char *pr_intern(PrText text)
{
    return pr_host->text->intern(text);
}

static inline void pr_append(PrBuffer *buffer, PrText text)
{
    pr_host->text->append(buffer, text);
}

void pr_append_format(PrBuffer *buffer, const char *format, ...) PR_PRINTF(2, 3);

static inline void pr_append_quoted(PrBuffer *buffer, PrText text, PrQuoting quoting)
{
    pr_host->text->append_quoted(buffer, text, quoting);
}

static inline const char *pr_figure(double value, const char *unit)
{
    return pr_host->text->figure(value, unit);
}

bool pr_fail(PrError *error, const char *format, ...) PR_PRINTF(2, 3);

static inline const char *pr_intern_string(const char *text)
{
    return pr_host->text->intern_string(text);
}

const char *pr_intern_format(const char *format, ...) PR_PRINTF(1, 2);

static inline int64_t pr_count_lines(PrText text)
{
    return pr_host->text->count_lines(text);
}

PR_PRINTF(2, 0)
static inline void pr_append_vformat(PrBuffer *buffer, const char *format, va_list arguments)
{
    pr_host->text->append_vformat(buffer, format, arguments);
}

static inline const char *pr_intern_path(PrText path)
{
    return pr_host->text->intern_path(path);
}

static inline size_t pr_worker_count(void)
{
    return pr_host->workers->count();
}

static inline bool pr_workers_run(size_t count, PrStep work, PrStep deliver, void *context,
                                  PrError *error)
{
    return pr_host->workers->run(count, work, deliver, context, error);
}

/* A source and its tables: "source.h". */

static inline const char *pr_option_text(const PrSource *source, const char *name)
{
    return pr_host->source->option_text(source, name);
}

static inline double pr_option_number(const PrSource *source, const char *name)
{
    return pr_host->source->option_number(source, name);
}

static inline bool pr_option_flag(const PrSource *source, const char *name)
{
    return pr_host->source->option_flag(source, name);
}

static inline const char *const *pr_option_list(const PrSource *source, const char *name,
                                                size_t *count)
{
    return pr_host->source->option_list(source, name, count);
}

static inline const PrSettings *pr_settings(const PrSource *source)
{
    return pr_host->source->settings(source);
}

static inline const PrPeriod *pr_period(const PrSource *source)
{
    return pr_host->source->period(source);
}

static inline const PrZone *pr_zone(const PrSource *source)
{
    return pr_host->source->zone(source);
}

static inline const char *const *pr_paths(const PrSource *source, size_t *count)
{
    return pr_host->source->paths(source, count);
}

static inline bool pr_files(PrSource *source, PrFileChoice choice, const PrFile **files,
                            size_t *count, PrError *error)
{
    return pr_host->source->files(source, choice, files, count, error);
}

static inline void pr_count_file(PrSource *source, const char *path, int64_t size)
{
    pr_host->source->count_file(source, path, size);
}

void pr_skip(PrSource *source, const char *file, int64_t line, int64_t rows, const char *format,
             ...) PR_PRINTF(5, 6);

void pr_note(PrSource *source, PrSeverity severity, const char *file, int64_t line,
             const char *format, ...) PR_PRINTF(5, 6);

static inline void pr_finding(PrSource *source, const PrFinding *finding)
{
    pr_host->source->finding(source, finding);
}

static inline void pr_print(PrSource *source, PrText text)
{
    pr_host->source->print(source, text);
}

static inline bool pr_is_quiet(const PrSource *source)
{
    return pr_host->source->is_quiet(source);
}

static inline uint64_t pr_file_stamp(const PrSource *source, const PrFile *file)
{
    return pr_host->source->stamp(source, file);
}

static inline void pr_progress(PrSource *source, const char *activity, int64_t done, int64_t total)
{
    pr_host->source->progress(source, activity, done, total);
}

static inline void pr_nothing_found(PrSource *source, const char *message)
{
    pr_host->source->nothing_found(source, message);
}

static inline bool pr_read_with(PrSource *source, const char *plugin, const char *path,
                                const char *const *options, const PrReceiver *receiver,
                                PrError *error)
{
    return pr_host->source->read_with(source, plugin, path, options, receiver, error);
}

static inline const char *pr_claimant(PrSource *source, const char *path)
{
    return pr_host->source->claimant(source, path);
}

static inline void pr_provenance(PrSource *source, const char *table, const char *key,
                                 const char *value)
{
    pr_host->source->provenance(source, table, key, value);
}

static inline PrArena *pr_arena(PrSource *source)
{
    return pr_host->source->arena(source);
}

static inline PrTable *pr_table_open(PrSource *source, const char *name, const PrColumn *columns,
                                     size_t count)
{
    return pr_host->table->open(source, name, columns, count);
}

static inline bool pr_table_is_wanted(const PrSource *source, const char *name)
{
    return pr_host->table->is_wanted(source, name);
}

static inline PrDemand pr_table_demand(const PrSource *source, const char *name)
{
    return pr_host->table->demand(source, name);
}

static inline void pr_count_rows(PrSource *source, const PrRowCount *count)
{
    pr_host->table->count_rows(source, count);
}

static inline bool pr_add_row(PrTable *table, const PrValue *row)
{
    return pr_host->table->add_row(table, row);
}

static inline bool pr_add_batch(PrTable *table, const PrValue *const *values, size_t row_count)
{
    return pr_host->table->add_batch(table, values, row_count);
}

/* Findings as facts: "findings.h". */

/* A list of entities: PR_ABOUT({"node", node}, {"gpu", index}). */
#define PR_ABOUT(...) ((const PrEntity[]){__VA_ARGS__, {NULL, NULL}})

static inline void pr_report(PrSource *source, const PrFact *fact)
{
    pr_host->findings->report(source, fact);
}

static inline void pr_measured(PrSource *source, const char *rule, const PrEntity *about,
                               double level)
{
    pr_host->findings->measured(source, rule, about, level);
}

static inline void pr_examined(PrSource *source, const char *rule, const PrEntity *about)
{
    pr_host->findings->examined(source, rule, about);
}

static inline void pr_could_not_examine(PrSource *source, const char *rule, const PrEntity *about,
                                        const char *reason)
{
    pr_host->findings->could_not_examine(source, rule, about, reason);
}

static inline void pr_relate(PrSource *source, PrEntity entity, const PrEntity *others,
                             PrTime start, PrTime end)
{
    pr_host->findings->relate(source, entity, others, start, end);
}

/* What other sources say: "entities.h". */

static inline const char *const *pr_related(PrSource *source, PrEntity entity, const char *kind,
                                            PrTime start, PrTime end, size_t *count)
{
    return pr_host->entities->related(source, entity, kind, start, end, count);
}

static inline const PrReview *pr_review(const PrSource *source)
{
    return pr_host->entities->review(source);
}

static inline void pr_offer_review(PrSource *source)
{
    pr_host->entities->offer_review(source);
}

static inline void pr_unchanged_span(PrSource *source, PrEntity entity, PrTime time, PrTime *first,
                                     PrTime *last)
{
    pr_host->entities->unchanged_span(source, entity, time, first, last);
}

/* Reading files: "input.h". */

static inline PrStream *pr_stream_open(const char *path, PrReadMode mode, PrError *error)
{
    return pr_host->input->open(path, mode, error);
}

static inline bool pr_stream_close(PrStream *stream, PrError *error)
{
    return pr_host->input->close(stream, error);
}

static inline size_t pr_stream_read(PrStream *stream, void *bytes, size_t size)
{
    return pr_host->input->read(stream, bytes, size);
}

static inline bool pr_stream_next_line(PrStream *stream, PrLine *line)
{
    return pr_host->input->next_line(stream, line);
}

static inline bool pr_stream_next_chunk(PrStream *stream, PrChunk *chunk)
{
    return pr_host->input->next_chunk(stream, chunk);
}

static inline bool pr_stream_is_cut(const PrStream *stream)
{
    return pr_host->input->is_cut(stream);
}

static inline bool pr_read_file(const char *path, PrReadMode mode, size_t limit, PrBuffer *content,
                                PrError *error)
{
    return pr_host->input->read_file(path, mode, limit, content, error);
}

static inline bool pr_read_chunks(const PrChunkJob *job, PrError *error)
{
    return pr_host->input->read_chunks(job, error);
}

static inline bool pr_expand_path(const char *pattern, PrFile **files, size_t *count,
                                  PrError *error)
{
    return pr_host->input->expand(pattern, files, count, error);
}

static inline size_t pr_drop_copies(PrFile *files, size_t count)
{
    return pr_host->input->drop_copies(files, count);
}

static inline bool pr_list_folder(const char *folder, PrEntry **entries, size_t *count,
                                  PrError *error)
{
    return pr_host->input->list_folder(folder, entries, count, error);
}

/* Numbers and times: "parse.h". */

static inline bool pr_parse_number(PrText text, double *number)
{
    return pr_host->parse->number(text, number);
}

static inline bool pr_parse_local_number(PrText text, char decimal_mark, double *number)
{
    return pr_host->parse->local_number(text, decimal_mark, number);
}

static inline bool pr_parse_integer(PrText text, int64_t *integer)
{
    return pr_host->parse->integer(text, integer);
}

static inline bool pr_parse_duration(PrText text, double *seconds)
{
    return pr_host->parse->duration(text, seconds);
}

static inline bool pr_parse_flag(PrText text, bool *flag)
{
    return pr_host->parse->flag(text, flag);
}

static inline bool pr_parse_time(PrText text, const char *format, const PrZone *zone, PrTime *time)
{
    return pr_host->parse->time(text, format, zone, time);
}

static inline bool pr_check_time_format(const char *format, PrError *error)
{
    return pr_host->parse->check_time_format(format, error);
}

static inline PrDateOrder pr_date_order(PrText text)
{
    return pr_host->parse->date_order(text);
}

static inline size_t pr_parse_numbers(PrCells cells, const char *suffix, PrValue *values)
{
    return pr_host->parse->numbers(cells, suffix, values);
}

static inline size_t pr_parse_times(PrCells cells, const char *format, const PrZone *zone,
                                    PrValue *values)
{
    return pr_host->parse->times(cells, format, zone, values);
}

static inline bool pr_find_zone(const char *name, const PrZone **zone, PrError *error)
{
    return pr_host->parse->find_zone(name, zone, error);
}

static inline PrTime pr_zone_offset(const PrZone *zone, PrTime time)
{
    return pr_host->parse->zone_offset(zone, time);
}

static inline void pr_append_time(PrBuffer *buffer, PrTime time, const PrZone *zone,
                                  const char *pattern)
{
    pr_host->parse->append_time(buffer, time, zone, pattern);
}

static inline void pr_append_number(PrBuffer *buffer, double number)
{
    pr_host->parse->append_number(buffer, number);
}

static inline size_t pr_parse_numbers_within(PrText text, PrCells cells, const char *suffix,
                                             PrValue *values)
{
    return pr_host->parse->numbers_within(text, cells, suffix, values);
}

/* Delimited text: "csv.h". */

static inline PrCsv *pr_csv_create(char separator, PrCsvQuotes quotes)
{
    return pr_host->csv->create(separator, quotes);
}

static inline void pr_csv_destroy(PrCsv *csv)
{
    pr_host->csv->destroy(csv);
}

static inline void pr_csv_start(PrCsv *csv, PrText text, int64_t first_line)
{
    pr_host->csv->start(csv, text, first_line);
}

static inline size_t pr_csv_next(PrCsv *csv, const PrCsvRow **rows)
{
    return pr_host->csv->next(csv, rows);
}

static inline char pr_csv_guess_separator(PrText head)
{
    return pr_host->csv->guess_separator(head);
}

/* Reading JSON: "json.h". */

static inline PrJson *pr_json_parse(PrText text, const char *file, PrError *error)
{
    return pr_host->json->parse(text, file, error);
}

static inline bool pr_json_has_next(PrJsonCursor *cursor)
{
    return pr_host->json->has_next(cursor);
}

static inline PrJson *pr_json_next(PrJsonCursor *cursor, PrError *error)
{
    return pr_host->json->next(cursor, error);
}

static inline PrJson *pr_json_next_or_why(PrJsonCursor *cursor, PrJsonFault *fault)
{
    return pr_host->json->next_or_why(cursor, fault);
}

static inline void pr_json_release(PrJson *root)
{
    pr_host->json->release(root);
}

static inline const PrJson *pr_json_member(const PrJson *object, const char *key)
{
    return pr_host->json->member(object, key);
}

static inline const char *pr_json_text(const PrJson *object, const char *key)
{
    return pr_host->json->text(object, key);
}

static inline double pr_json_number(const PrJson *object, const char *key)
{
    return pr_host->json->number(object, key);
}

static inline int64_t pr_json_integer(const PrJson *object, const char *key)
{
    return pr_host->json->integer(object, key);
}

static inline bool pr_json_flag(const PrJson *object, const char *key, bool fallback)
{
    return pr_host->json->flag(object, key, fallback);
}

static inline const PrJson *pr_json_first(const PrJson *object, const char *key)
{
    return pr_host->json->first(object, key);
}

/* Regular expressions: "pattern.h". */

static inline PrPattern *pr_pattern_compile(const char *expression, unsigned flags, PrError *error)
{
    return pr_host->pattern->compile(expression, flags, error);
}

static inline void pr_pattern_destroy(PrPattern *pattern)
{
    pr_host->pattern->destroy(pattern);
}

static inline size_t pr_pattern_group_count(const PrPattern *pattern)
{
    return pr_host->pattern->group_count(pattern);
}

static inline const char *pr_pattern_group_name(const PrPattern *pattern, size_t group)
{
    return pr_host->pattern->group_name(pattern, group);
}

static inline size_t pr_pattern_group_number(const PrPattern *pattern, const char *name)
{
    return pr_host->pattern->group_number(pattern, name);
}

static inline PrMatcher *pr_matcher_create(const PrPattern *pattern)
{
    return pr_host->pattern->matcher_create(pattern);
}

static inline void pr_matcher_destroy(PrMatcher *matcher)
{
    pr_host->pattern->matcher_destroy(matcher);
}

static inline PrMatch pr_matcher_find(PrMatcher *matcher, PrText subject, size_t *offset,
                                      PrError *error)
{
    return pr_host->pattern->find(matcher, subject, offset, error);
}

static inline PrText pr_matcher_group(const PrMatcher *matcher, size_t group)
{
    return pr_host->pattern->group(matcher, group);
}

/* HTTP requests: "http.h". */

static inline PrHttpClient *pr_http_open(const PrSettings *settings, const PrHttpService *service,
                                         PrError *error)
{
    return pr_host->http->open(settings, service, error);
}

static inline void pr_http_close(PrHttpClient *client)
{
    pr_host->http->close(client);
}

static inline PrHttpReply *pr_http_send(PrHttpClient *client, const PrHttpRequest *request,
                                        PrError *error)
{
    return pr_host->http->send(client, request, error);
}

static inline void pr_http_release(PrHttpReply *reply)
{
    pr_host->http->release(reply);
}

static inline const char *pr_http_header(const PrHttpReply *reply, const char *name)
{
    return pr_host->http->header(reply, name);
}

static inline const char *pr_http_next_link(const PrHttpReply *reply)
{
    return pr_host->http->next_link(reply);
}

static inline bool pr_http_overlap(size_t threads, size_t count, PrStep work, PrStep deliver,
                                   void *context, PrError *error)
{
    return pr_host->http->overlap(threads, count, work, deliver, context, error);
}

/* Keeping files: "store.h". */

static inline char *pr_cache_folder(const char *name, PrError *error)
{
    return pr_host->store->cache_folder(name, error);
}

static inline bool pr_make_folders(const char *path, PrError *error)
{
    return pr_host->store->make_folders(path, error);
}

static inline bool pr_remove_tree(const char *path, PrError *error)
{
    return pr_host->store->remove_tree(path, error);
}

static inline bool pr_stays_inside(PrText path)
{
    return pr_host->store->stays_inside(path);
}

static inline bool pr_write_file(const char *path, PrText bytes, PrDurability durability,
                                 PrError *error)
{
    return pr_host->store->write(path, bytes, durability, error);
}

static inline bool pr_append_file(const char *path, PrText bytes, PrError *error)
{
    return pr_host->store->append(path, bytes, error);
}

static inline PrDraft *pr_draft_open(const char *path, PrError *error)
{
    return pr_host->store->draft_open(path, error);
}

static inline bool pr_draft_write(PrDraft *draft, PrText bytes, PrError *error)
{
    return pr_host->store->draft_write(draft, bytes, error);
}

static inline bool pr_draft_publish(PrDraft *draft, PrDurability durability, bool *taken,
                                    PrError *error)
{
    return pr_host->store->draft_publish(draft, durability, taken, error);
}

static inline void pr_draft_close(PrDraft *draft)
{
    pr_host->store->draft_close(draft);
}

static inline PrLock *pr_lock(const char *path, double wait_seconds, PrError *error)
{
    return pr_host->store->lock(path, wait_seconds, error);
}

static inline void pr_unlock(PrLock *lock)
{
    pr_host->store->unlock(lock);
}

static inline PrDigest *pr_digest_open(PrDigestKind kind, PrError *error)
{
    return pr_host->store->digest_open(kind, error);
}

static inline void pr_digest_add(PrDigest *digest, PrText bytes)
{
    pr_host->store->digest_add(digest, bytes);
}

static inline PrDigestText pr_digest_close(PrDigest *digest)
{
    return pr_host->store->digest_close(digest);
}

/* Statistics: "stats.h". */

static inline double pr_quantile(const double *values, size_t count, double fraction)
{
    return pr_host->stats->quantile(values, count, fraction);
}

static inline PrChange *pr_changes(const double *values, size_t count, size_t *change_count)
{
    return pr_host->stats->changes(values, count, change_count);
}

static inline PrShift *pr_shifts(const double *values, size_t count, size_t *shift_count)
{
    return pr_host->stats->shifts(values, count, shift_count);
}

static inline double pr_noise(const double *values, size_t count)
{
    return pr_host->stats->noise(values, count);
}

#endif
