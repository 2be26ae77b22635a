#include "hfbench/load.h"

#include "hfbench/formats/format.h"

#include <stdlib.h>

enum {
    /* Records are so small that handing them out one by one costs more than reading them. */
    MOST_FILES_PER_ITEM = 32,
    LEAST_ITEMS = 32,
    MOST_NOTES = 10
};

typedef struct Worker {
    Reader reader;
    PrBuffer content;
} Worker;

typedef struct Loader {
    PrSource *source;
    const PrFile *files;
    size_t file_count;
    size_t files_per_item;
    bool *is_foreign; /* per file: sound JSON, but no benchmark result */
    Worker *workers;
    History *history;
    size_t note_count;
    size_t skip_count;
    PrError first_skip;
} Loader;

bool has_result_name(const char *path)
{
    static const char *const ENDINGS[] = {".json", ".jsonl", ".ndjson", "data.js"};
    PrText name = pr_text_of(path);
    name.size -= pr_text_ends(name, ".gz") ? strlen(".gz") : 0;
    name.size -= pr_text_ends(name, ".zst") ? strlen(".zst") : 0;
    for (size_t i = 0; i < PR_COUNT(ENDINGS); i++) {
        if (pr_text_ends_any_case(name, pr_text_of(ENDINGS[i]))) {
            return true;
        }
    }
    return false;
}

static void describe_remark(const Remark *remark, PrError *error)
{
    if (remark->line > 0) {
        pr_fail(error, "%s:%lld: %s", remark->file, (long long)remark->line, remark->message);
    } else {
        pr_fail(error, "%s: %s", remark->file, remark->message);
    }
}

static void read_file(Loader *loader, size_t index, Worker *worker)
{
    const PrFile *file = &loader->files[index];
    Reader *reader = &worker->reader;
    reader->file = keep_text(file->name);
    reader->line = 0;
    worker->content.size = 0;
    PrError cause;
    if (!pr_read_file(file->path, PR_READ_TEXT, MAX_FILE_BYTES, &worker->content, &cause)) {
        reader_skip(reader, pr_copy(pr_text_of(cause.message)));
        return;
    }
    PrText content = {worker->content.data, worker->content.size};
    if (pr_text_trim(content).size == 0) {
        reader_skip(reader, pr_format("the file is empty"));
        return;
    }
    loader->is_foreign[index] = !format_read(reader, content);
}

/* A file with an unusual name is read if it starts like a result. */
static bool is_wanted(const PrFile *file)
{
    if (file->named || has_result_name(file->name)) {
        return true;
    }
    enum { HEAD_BYTES = 64 << 10 };
    PrError ignored;
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, &ignored);
    char *head = pr_allocate(HEAD_BYTES + 1, 1);
    size_t size = stream != NULL ? pr_stream_read(stream, head, HEAD_BYTES) : 0;
    PrSample sample = {file->name, {head, size}, .is_whole = size < HEAD_BYTES};
    bool is_result = format_probe(pr_host, &sample) != PR_CLAIM_NO;
    pr_stream_close(stream, NULL);
    free(head);
    return is_result;
}

static size_t item_end(const Loader *loader, size_t item)
{
    size_t end = (item + 1) * loader->files_per_item;
    return end < loader->file_count ? end : loader->file_count;
}

static bool read_item(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Loader *loader = context;
    for (size_t i = item * loader->files_per_item; i < item_end(loader, item); i++) {
        if (is_wanted(&loader->files[i])) {
            read_file(loader, i, &loader->workers[worker]);
        }
    }
    return true;
}

static void tell(Loader *loader, const Remark *remark)
{
    if (remark->is_skip) {
        pr_skip(loader->source, remark->file, remark->line, 1, "%s", remark->message);
        if (loader->skip_count++ == 0) {
            describe_remark(remark, &loader->first_skip);
        }
    } else if (loader->note_count++ < MOST_NOTES) {
        pr_note(loader->source, PR_WARNING, remark->file, remark->line, "%s", remark->message);
    }
}

/* A file that another plugin knows is that plugin's business. */
static void tell_foreign(Loader *loader, const PrFile *file)
{
    static const char *const GENERAL[] = {"table", "hfbench"};
    const char *claimant = pr_claimant(loader->source, file->path);
    bool is_unclaimed = claimant == NULL || file->named;
    for (size_t i = 0; i < PR_COUNT(GENERAL); i++) {
        is_unclaimed |= pr_text_is(pr_text_of(claimant), GENERAL[i]);
    }
    if (is_unclaimed) {
        char message[] = "not a benchmark record, nor a result of Google Benchmark, "
                         "pytest-benchmark, hyperfine, vLLM, SGLang or github-action-benchmark";
        tell(loader, &(Remark){.file = file->name, .is_skip = true, .message = message});
    }
}

static bool deliver_item(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Loader *loader = context;
    Reader *reader = &loader->workers[worker].reader;
    history_take(loader->history, &reader->history);
    for (size_t i = 0; i < reader->remark_count; i++) {
        tell(loader, &reader->remarks[i]);
        free(reader->remarks[i].message);
    }
    free(reader->remarks);
    reader->remarks = NULL;
    reader->remark_count = 0;
    for (size_t i = item * loader->files_per_item; i < item_end(loader, item); i++) {
        if (loader->is_foreign[i]) {
            tell_foreign(loader, &loader->files[i]);
        }
    }
    return true;
}

static bool run_workers(Loader *loader, PrError *error)
{
    size_t worker_count = pr_worker_count();
    loader->workers = pr_allocate(worker_count, sizeof *loader->workers);
    for (size_t i = 0; i < worker_count; i++) {
        loader->workers[i].reader.zone = pr_zone(loader->source);
    }
    size_t items = (loader->file_count + loader->files_per_item - 1) / loader->files_per_item;
    bool ok = pr_workers_run(items, read_item, deliver_item, loader, error);
    for (size_t i = 0; i < worker_count; i++) {
        history_release(&loader->workers[i].reader.history);
        free(loader->workers[i].content.data);
    }
    free(loader->workers);
    return ok;
}

bool load_files(PrSource *source, const PrFile *files, size_t count, History *history,
                PrError *error)
{
    size_t share = count / LEAST_ITEMS + 1;
    Loader loader = {
        .source = source,
        .files = files,
        .file_count = count,
        .files_per_item = share < MOST_FILES_PER_ITEM ? share : MOST_FILES_PER_ITEM,
        .is_foreign = pr_allocate(count, sizeof(bool)),
        .history = history,
    };
    bool ok = run_workers(&loader, error);
    free(loader.is_foreign);
    if (loader.note_count > MOST_NOTES) {
        pr_note(source, PR_WARNING, NULL, 0, "%zu more values could not be read",
                loader.note_count - MOST_NOTES);
    }
    if (ok && history->run_count == 0 && loader.skip_count > 0) {
        *error = loader.first_skip;
        return false;
    }
    return ok;
}
