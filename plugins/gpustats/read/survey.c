#include "survey.h"

#include "cells.h"
#include "recognize.h"
#include "sample_interval.h"
#include "spelling.h"

#include <inttypes.h>

enum { SAMPLES_STUDIED = 1000 /* enough to see how a file spells things */, LONGEST_QUOTE = 200 };

static const Field ID_FIELDS[] = {FIELD_UUID, FIELD_GPU, FIELD_INDEX, FIELD_BUS, FIELD_SERIAL};

typedef struct Survey {
    const Options *options;
    Surveyor *surveyor;
    Log *log;
    Outcome outcome;
    LineSorter sorter;
    Spelling spelling;
    bool layout_is_new;
    FieldSet filled_ids;
    int64_t sample_count;
    int64_t line_count;
    PrBuffer scratch;
} Survey;

const Layout *survey_keep_layout(Surveyor *surveyor, const Layout *layout)
{
    if (surveyor->layout == NULL || !layout_equal(surveyor->layout, layout)) {
        Layout *copy = pr_arena_allocate(surveyor->arena, 1, sizeof *copy);
        *copy = *layout;
        surveyor->layout = copy;
    }
    return surveyor->layout;
}

static void add_layout(Survey *survey)
{
    const Layout *layout = &survey->sorter.layout;
    Log *log = survey->log;
    layout_add_fields(layout, &log->fields);
    for (size_t i = 0; i < PR_COUNT(ID_FIELDS); i++) {
        log->doubtful_ids.has[ID_FIELDS[i]] |= !layout_has(layout, ID_FIELDS[i]);
    }
    log->layout = survey_keep_layout(survey->surveyor, layout);
    survey->layout_is_new = false;
}

static void add_sample(Survey *survey, const PrCsvRow *row, int64_t line)
{
    const Layout *layout = &survey->sorter.layout;
    if (survey->layout_is_new) {
        add_layout(survey);
    }
    bool is_studied = survey->sample_count++ < SAMPLES_STUDIED;
    if (layout_has(layout, FIELD_TIME) && (is_studied || !spelling_is_settled(&survey->spelling))) {
        PrText time = block_time_text(layout, row, &survey->scratch);
        spelling_add_time(&survey->spelling, survey->options, time, line);
    }
    if (!is_studied) {
        return;
    }
    spelling_add_numbers(&survey->spelling, layout, row);
    for (size_t i = 0; i < PR_COUNT(ID_FIELDS); i++) {
        PrText id = layout_cell(layout, row, ID_FIELDS[i]);
        survey->filled_ids.has[ID_FIELDS[i]] |= cell_absence(id) == CELL_VALUE;
    }
}

static void add_chunk(Survey *survey, PrCsv *csv, const PrChunk *chunk)
{
    pr_csv_start(csv, chunk->text, chunk->first_line);
    const PrCsvRow *rows;
    for (size_t count; (count = pr_csv_next(csv, &rows)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            const PrCsvRow *row = &rows[i];
            LineKind kind = line_sort(&survey->sorter, &row);
            if (kind == LINE_SAMPLE) {
                add_sample(survey, row, row->line);
            } else if (kind == LINE_HEADER || kind == LINE_HEADER_AFTER_CUT) {
                survey->layout_is_new = true;
            } else if (kind == LINE_BEFORE_HEADER) {
                survey->outcome.starts_headerless = true;
            } else if (kind == LINE_DATE && !survey->log->fields.has[FIELD_TIME]) {
                spelling_add_date_line(&survey->spelling, survey->options, line_text(row),
                                       row->line);
            }
        }
        survey->line_count += (int64_t)count;
    }
}

static bool refuse(const Survey *survey, const Recognition *found, PrError *error)
{
    const char *name = survey->log->file.name;
    PrText line = pr_text_trim(found->text);
    switch (found->content) {
    case CONTENT_NO_HEADER:
        return pr_fail(error,
                       "%s:%" PRId64 ": no header names the cells of \"%.*s\"; list the fields "
                       "that were queried in `columns`, as in --columns "
                       "timestamp,utilization.gpu,memory.used",
                       name, found->line, quoted_size(line, LONGEST_QUOTE), line.data);
    case CONTENT_PROCESSES:
        return pr_fail(error,
                       "%s:%" PRId64 ": this is the output of nvidia-smi pmon, which lists "
                       "processes; log the GPUs themselves with: " LOGGING_COMMAND,
                       name, found->line);
    case CONTENT_SCREEN:
        return pr_fail(error,
                       "%s:1: this is the table that nvidia-smi draws on a screen, not a log; "
                       "log with: " LOGGING_COMMAND,
                       name);
    case CONTENT_ROCM_SCREEN:
        return pr_fail(error,
                       "%s:1: this is the table that rocm-smi draws on a screen, not a log; log "
                       "with: rocm-smi --csv --showuse --showmeminfo vram --showtemp --showpower",
                       name);
    default:
        return pr_fail(error,
                       "%s: found no header of nvidia-smi, dcgmi, amd-smi or rocm-smi; if it is "
                       "a GPU log, name its cells in `columns`, as in --columns "
                       "timestamp,utilization.gpu,memory.used",
                       name);
    }
}

/* Whether the file holds nothing but blanks and the driver's complaints. */
static bool has_no_data(PrText head)
{
    while (head.size > 0) {
        PrText line = pr_text_trim(pr_text_cut(&head, '\n'));
        if (line.size > 0 && !line_is_driver_fault(line)) {
            return false;
        }
    }
    return true;
}

static Verdict report_no_samples(const Survey *survey, PrError *error)
{
    const Options *options = survey->options;
    const char *name = survey->log->file.name;
    PrText head = pr_buffer_text(&survey->surveyor->head);
    PrText first = pr_text_trim(head);
    first = pr_text_trim(pr_text_cut(&first, '\n'));
    int size = quoted_size(first, LONGEST_QUOTE);
    if (first.size == 0) {
        pr_fail(error, "%s: the file is empty", name);
    } else if (has_no_data(head)) {
        pr_fail(error, "%s: no samples, only the message \"%.*s\"", name, size, first.data);
    } else if (options->columns.width > 0) {
        pr_fail(error,
                "%s: `columns` names %zu cells, but no row has that many; the "
                "first is \"%.*s\"",
                name, options->columns.width, size, first.data);
    } else {
        pr_fail(error, "%s: no row fits the header, which has %zu cells%s", name,
                survey->sorter.layout.width,
                survey->line_count > 1 ? "" : "; the log ends after it");
    }
    return VERDICT_NO_SAMPLES;
}

/* A report's tables of samples look like logs. The host knows them only where it wrote them. */
static bool is_report_table(const PrFile *file, PrText head)
{
    PrText name = pr_text_of(pr_path_name(file->name));
    return !file->named && pr_text_starts(head, "\"time\",\"gpu\",\"") &&
           (pr_text_holds(name, ".samples.csv") || pr_text_holds(name, ".activity.csv"));
}

static Verdict scan_file(Survey *survey, PrStream *stream, int64_t budget, PrError *error)
{
    Log *log = survey->log;
    PrChunk chunk = {0};
    pr_stream_next_chunk(stream, &chunk);
    survey->surveyor->head.size = 0;
    pr_append(&survey->surveyor->head, chunk.text);
    survey->outcome.is_empty = pr_text_trim(chunk.text).size == 0;
    if (has_no_data(chunk.text)) {
        return report_no_samples(survey, error);
    }
    Recognition found = recognize(chunk.text);
    bool is_screen = found.content == CONTENT_SCREEN || found.content == CONTENT_ROCM_SCREEN;
    survey->outcome.is_claimed =
        found.claim != PR_CLAIM_NO && !is_report_table(&log->file, chunk.text);
    if (found.content != CONTENT_LOG && (log->opening->width == 0 || is_screen)) {
        refuse(survey, &found, error);
        survey->outcome.starts_headerless = !is_screen && found.content != CONTENT_PROCESSES;
        return found.content == CONTENT_NO_HEADER ? VERDICT_NO_HEADER : VERDICT_UNREADABLE;
    }
    log->separator = found.separator;
    line_sorter_start(&survey->sorter, log->separator, log->opening);
    PrCsv *csv = pr_csv_create(log->separator, PR_CSV_QUOTES_IN_LINE);
    int64_t left = log->file.size <= budget ? budget : 0;
    do {
        add_chunk(survey, csv, &chunk);
        left -= (int64_t)chunk.text.size;
        log->is_surveyed_whole = chunk.ends_file;
    } while ((left > 0 || survey->sample_count == 0 || !spelling_is_settled(&survey->spelling)) &&
             pr_stream_next_chunk(stream, &chunk));
    pr_csv_destroy(csv);
    return survey->sample_count > 0 ? VERDICT_READABLE : report_no_samples(survey, error);
}

static void list_first_gpus(Surveyor *surveyor, Log *log)
{
    const Block *block = &surveyor->block;
    size_t count = pr_dict_count(block->identity_keys);
    bool has_ids = count == 0 || block->identities[0].id.field != NO_FIELD;
    log->first_gpu_count = has_ids ? count : log->sweeps.size;
    log->first_gpus = pr_arena_allocate(surveyor->arena, log->first_gpu_count, sizeof(GpuId));
    for (size_t i = 0; i < log->first_gpu_count; i++) {
        log->first_gpus[i] = has_ids ? block->identities[i].id
                                     : (GpuId){NO_FIELD, .id = pr_intern_format("%zu", i),
                                               .node = block->identities[0].id.node};
    }
}

size_t survey_rows(Surveyor *surveyor, Log *log, PrText head)
{
    if (surveyor->block.options == NULL) {
        const FieldSet time = {.has = {[FIELD_TIME] = true}};
        block_prepare(&surveyor->block, surveyor->options, &time, false);
    }
    block_parse(&surveyor->block, log, log->opening, head);
    size_t steps = study_timing(&surveyor->block, log);
    list_first_gpus(surveyor, log);
    return steps;
}

static Verdict conclude(Survey *survey, PrError *error)
{
    Log *log = survey->log;
    for (size_t i = 0; i < PR_COUNT(ID_FIELDS); i++) {
        Field field = ID_FIELDS[i];
        log->empty_ids.has[field] = log->fields.has[field] && !survey->filled_ids.has[field];
        log->doubtful_ids.has[field] |= log->empty_ids.has[field];
    }
    log->header_overruled = survey->sorter.header_overruled;
    Verdict verdict = spelling_conclude(&survey->spelling, survey->options, log, error);
    if (verdict != VERDICT_UNREADABLE) {
        survey_rows(survey->surveyor, log, pr_buffer_text(&survey->surveyor->head));
    }
    return verdict;
}

static Verdict survey_fully(Survey *survey, int64_t budget, PrError *error)
{
    PrStream *stream = pr_stream_open(survey->log->file.path, PR_READ_TEXT, error);
    Verdict verdict =
        stream != NULL ? scan_file(survey, stream, budget, error) : VERDICT_UNREADABLE;
    if (stream == NULL || !pr_stream_close(stream, error)) {
        survey->outcome.is_claimed = true; /* for all that can be known */
        return VERDICT_UNREADABLE;
    }
    return verdict == VERDICT_READABLE ? conclude(survey, error) : verdict;
}

Outcome survey_file(Surveyor *surveyor, Log *log, int64_t budget)
{
    if (log->file.size > budget && survey_quickly(surveyor, log)) {
        return (Outcome){VERDICT_READABLE, .is_claimed = true};
    }
    const Options *options = surveyor->options;
    Survey survey = {options, surveyor, log, .sorter = {.options = options}, .layout_is_new = true};
    PrError error;
    survey.outcome.verdict = survey_fully(&survey, budget, &error);
    if (survey.outcome.verdict != VERDICT_READABLE) {
        survey.outcome.message = pr_intern_string(error.message);
    }
    line_sorter_release(&survey.sorter);
    free(survey.scratch.data);
    return survey.outcome;
}

void surveyor_release(Surveyor *surveyor)
{
    block_release(&surveyor->block);
    free(surveyor->head.data);
    free(surveyor->plain_header.data);
}
