#include "render/output/output.h"

#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "input/report_files.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    const char *folder;
    char *prefix; /* the folder and the name */
    const char *const *protected_paths;
    size_t protected_count;
    PrDict *protected_files; /* their identities, found when first needed */
    pthread_mutex_t lock;
    AtomicFile **files;
    const char **paths;
    size_t count;
    ReportFiles written;
    ChartImages *images;
};

Output *output_create(const char *folder, const char *name, const char *const *protected_paths,
                      size_t protected_count)
{
    Output *output = mem_allocate(1, sizeof *output);
    bool is_here = folder == NULL || text_equal(folder, ".") || folder[0] == '\0';
    const char *slash = is_here || pr_text_ends(pr_text_of(folder), "/") ? "" : "/";
    output->prefix = mem_format("%s%s%s", is_here ? "" : folder, slash, name);
    output->folder = is_here ? "." : folder;
    output->protected_paths = protected_paths;
    output->protected_count = protected_count;
    output->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return output;
}

void output_destroy(Output *output)
{
    if (output == NULL) {
        return;
    }
    for (size_t i = 0; i < output->count; i++) {
        atomic_file_free(output->files[i]);
    }
    chart_images_destroy(output->images);
    dict_destroy(output->protected_files);
    free(output->files);
    free(output->paths);
    free(output->written.files);
    free(output->prefix);
    free(output);
}

/* Device and inode: the same for every name of one file. */
typedef struct Identity {
    uint64_t device;
    uint64_t inode;
} Identity;

static bool identify(const char *path, Identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *identity = (Identity){status.st_dev, status.st_ino};
    return true;
}

/* The folder under which a glob matches; "" for any other path. */
static const char *root_of_glob(const char *path)
{
    const char *wildcard = strpbrk(path, "*?[{");
    const char *slash = wildcard != NULL ? memrchr(path, '/', (size_t)(wildcard - path)) : NULL;
    if (slash == NULL) {
        return wildcard != NULL ? "." : "";
    }
    return pr_intern_path((PrText){path, (size_t)(slash - path) + 1});
}

static bool is_protected(Output *output, const char *path)
{
    Identity target = {0};
    if (!identify(path, &target)) {
        return false;
    }
    Identity identity = {0};
    PrText key = {(const char *)&identity, sizeof identity};
    pthread_mutex_lock(&output->lock);
    if (output->protected_files == NULL) {
        output->protected_files = dict_create();
        for (size_t i = 0; i < output->protected_count; i++) {
            if (identify(output->protected_paths[i], &identity) ||
                identify(root_of_glob(output->protected_paths[i]), &identity)) {
                dict_add(output->protected_files, key);
            }
        }
    }
    pthread_mutex_unlock(&output->lock);
    identity = target;
    return dict_find(output->protected_files, key) != PR_NOT_FOUND;
}

static AtomicFile *start_file(Output *output, const char *path, PrText bytes, PrError *error)
{
    if (is_protected(output, path)) {
        error_set(error, "will not overwrite the input %s; give another --name or --out-dir", path);
        return NULL;
    }
    AtomicFile *file = atomic_file_create(path, error);
    if (file != NULL) {
        ReportFile listed = report_file_of(path, bytes);
        pthread_mutex_lock(&output->lock);
        output->files = mem_append(output->files, output->count, sizeof(AtomicFile *));
        output->files[output->count++] = file;
        report_files_add(&output->written, listed);
        pthread_mutex_unlock(&output->lock);
    }
    return file;
}

bool output_add(Output *output, const char *suffix, PrText bytes, PrError *error)
{
    char *path = mem_format("%s%s", output->prefix, suffix);
    AtomicFile *file = start_file(output, path, bytes, error);
    free(path);
    return file != NULL && atomic_file_write(file, bytes, error) &&
           atomic_file_close(file, true, error);
}

ChartImages *output_images(Output *output, const Document *document)
{
    pthread_mutex_lock(&output->lock);
    if (output->images == NULL) {
        output->images = chart_images_create(document);
    }
    pthread_mutex_unlock(&output->lock);
    return output->images;
}

static int compare_files(const void *a, const void *b)
{
    return text_compare_natural(atomic_file_path(*(AtomicFile *const *)a),
                                atomic_file_path(*(AtomicFile *const *)b));
}

static int compare_listed(const void *a, const void *b)
{
    return strcmp(((const ReportFile *)a)->path, ((const ReportFile *)b)->path);
}

static void sort_listed(ReportFiles *list)
{
    if (list->count > 0) {
        qsort(list->files, list->count, sizeof *list->files, compare_listed);
    }
}

static bool is_in_own_folder(const Output *output, const ReportFile *file)
{
    return file->path[strlen(output->prefix)] == '/';
}

/* Of the last run's files, those in NAME/ that this run does not write again become `stale`. Those
 * beside it, such as a PDF from a run with other formats, stay, and stay listed. */
static void inherit_files(Output *output, ReportFiles *stale)
{
    ReportFiles earlier = {0};
    report_files_read(output->prefix, &earlier);
    sort_listed(&output->written);
    for (const ReportFile *file = earlier.files; file < earlier.files + earlier.count; file++) {
        if (output->count == 0 || bsearch(file, output->written.files, output->count, sizeof *file,
                                          compare_listed) == NULL) {
            report_files_add(is_in_own_folder(output, file) ? stale : &output->written, *file);
        }
    }
    sort_listed(&output->written);
    free(earlier.files);
}

static bool lies_in_input_folder(Output *output)
{
    char *real = realpath(output->folder, NULL);
    const char *folder = real;
    while (folder != NULL && !is_protected(output, folder)) {
        folder = strcmp(folder, "/") != 0 ? pr_path_folder(folder) : NULL;
    }
    bool lies_in = folder != NULL;
    free(real);
    return lies_in;
}

/* A report that is a few files beside each other, away from its inputs, does without a list. */
static bool needs_list(Output *output)
{
    bool has_own_folder = false;
    for (size_t i = 0; i < output->written.count; i++) {
        has_own_folder = has_own_folder || is_in_own_folder(output, &output->written.files[i]);
    }
    return has_own_folder || access(report_files_path(output->prefix), F_OK) == 0 ||
           lies_in_input_folder(output);
}

/* The list comes before the files, so that a killed run leaves none that no list names. */
static bool publish_with_list(Output *output, PrError *error)
{
    PrBuffer text = {0};
    report_files_write(output->prefix, &output->written, &text);
    AtomicFile **files = mem_allocate(output->count + 1, sizeof(AtomicFile *));
    files[0] = atomic_file_create(report_files_path(output->prefix), error);
    for (size_t i = 0; i < output->count; i++) {
        files[i + 1] = output->files[i];
    }
    bool ok = files[0] != NULL && atomic_file_write(files[0], buffer_text(&text), error) &&
              atomic_file_close(files[0], true, error) &&
              atomic_files_publish(files, output->count + 1, error);
    atomic_file_free(files[0]);
    free(files);
    buffer_release(&text);
    return ok;
}

/* A file that somebody has changed since, or that this run has read, is no longer ours. */
static void remove_stale(Output *output, const ReportFiles *stale)
{
    for (const ReportFile *file = stale->files; file < stale->files + stale->count; file++) {
        if (!is_protected(output, file->path) && report_file_is_intact(file)) {
            unlink(file->path);
        }
    }
}

bool output_publish(Output *output, PrError *error)
{
    if (output->count > 0) {
        qsort(output->files, output->count, sizeof(AtomicFile *), compare_files);
    }
    output->paths = mem_allocate(output->count, sizeof *output->paths);
    for (size_t i = 0; i < output->count; i++) {
        output->paths[i] = atomic_file_path(output->files[i]);
    }
    int lock = atomic_files_lock(output->folder);
    ReportFiles stale = {0};
    inherit_files(output, &stale);
    bool ok = needs_list(output) ? publish_with_list(output, error)
                                 : atomic_files_publish(output->files, output->count, error);
    if (ok) {
        remove_stale(output, &stale);
    }
    if (lock >= 0) {
        close(lock);
    }
    free(stale.files);
    return ok;
}

const char *const *output_paths(const Output *output, size_t *count)
{
    *count = output->paths != NULL ? output->count : 0;
    return output->paths;
}
