#include "hfbench/inputs.h"

#include "hfbench/hub/sync.h"
#include "hfbench/load.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A store that nothing has been put in yet is empty, and that is no fault. */
static bool load_store(PrSource *source, const char *store, History *history, PrError *error)
{
    if (access(store, F_OK) != 0 && errno == ENOENT) {
        return true;
    }
    PrFile *files = NULL;
    size_t count = 0;
    bool ok = pr_expand_path(store, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        pr_count_file(source, files[i].name, files[i].size);
    }
    ok = ok && load_files(source, files, count, history, error);
    free(files);
    return ok;
}

static bool load_dataset(PrSource *source, const char *repo, History *history, PrError *error)
{
    const char *store = pr_option_text(source, "store");
    Dataset dataset;
    bool ok = false;
    switch (dataset_open(source, repo, &dataset, error)) {
    case DATASET_READY:
        ok = load_files(source, dataset.files, dataset.file_count, history, error);
        break;
    case DATASET_OUT_OF_REACH:
        if (store != NULL) {
            pr_note(source, PR_WARNING, NULL, 0, "%s; going on with what is in %s", error->message,
                    store);
            ok = load_store(source, store, history, error);
        }
        break;
    case DATASET_REFUSED:
        break;
    }
    dataset_close(&dataset);
    return ok;
}

/* What is given beside a store is the caller's own: paths beside a dataset, whose runs are the
 * first `stored`, and single files beside a folder. */
static void mark_own_runs(History *history, size_t stored, const PrFile *files, size_t count)
{
    PrDict *named = pr_dict_create();
    bool has_folder = false;
    for (size_t i = 0; i < count; i++) {
        has_folder |= !files[i].named;
        if (files[i].named) {
            pr_dict_add(named, pr_text_of(files[i].name));
        }
    }
    bool is_mixed = has_folder && pr_dict_count(named) > 0;
    for (size_t i = stored; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        run->is_own |=
            stored > 0 || (is_mixed && pr_dict_find(named, pr_text_of(run->file)) != PR_NOT_FOUND);
    }
    pr_dict_destroy(named);
}

bool inputs_load(PrSource *source, History *history, PrError *error)
{
    const char *repo = pr_option_text(source, "repo");
    const char *store = pr_option_text(source, "store");
    size_t path_count = 0;
    pr_paths(source, &path_count);
    if (repo == NULL && path_count == 0) {
        repo = keep_text(getenv("HF_REPO_ID"));
    }
    if (repo == NULL && store == NULL && path_count == 0) {
        return pr_fail(error, "hfbench has nothing to read; give it a path or a repo");
    }
    bool ok = true;
    if (repo != NULL) {
        ok = load_dataset(source, repo, history, error);
    } else if (store != NULL) {
        ok = load_store(source, store, history, error);
    }
    if (!ok || path_count == 0) {
        return ok;
    }
    const PrFile *files = NULL;
    size_t count = 0;
    size_t stored = history->run_count;
    if (!pr_files(source, PR_FILES_ALL, &files, &count, error) ||
        !load_files(source, files, count, history, error)) {
        return false;
    }
    mark_own_runs(history, stored, files, count);
    return true;
}
