#include "render/output/output.h"

#include "base/atomic_file.h"
#include "base/dict.h"
#include "base/error.h"
#include "text/text.h"

#include <pthread.h>
#include <sys/stat.h>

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
    Album *album;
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
    album_destroy(output->album);
    dict_destroy(output->protected_files);
    free(output->files);
    free(output->paths);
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

static bool is_protected(Output *output, const char *path)
{
    Identity identity = {0};
    PrText key = {(const char *)&identity, sizeof identity};
    pthread_mutex_lock(&output->lock);
    if (output->protected_files == NULL) {
        output->protected_files = dict_create();
        for (size_t i = 0; i < output->protected_count; i++) {
            if (identify(output->protected_paths[i], &identity)) {
                dict_add(output->protected_files, key);
            }
        }
    }
    pthread_mutex_unlock(&output->lock);
    return identify(path, &identity) && dict_find(output->protected_files, key) != PR_NOT_FOUND;
}

static AtomicFile *start_file(Output *output, const char *path, PrError *error)
{
    if (is_protected(output, path)) {
        error_set(error, "will not overwrite the input %s; give another --name or --out-dir", path);
        return NULL;
    }
    AtomicFile *file = atomic_file_create(path, error);
    if (file != NULL) {
        pthread_mutex_lock(&output->lock);
        output->files = mem_append(output->files, output->count, sizeof(AtomicFile *));
        output->files[output->count++] = file;
        pthread_mutex_unlock(&output->lock);
    }
    return file;
}

bool output_add(Output *output, const char *suffix, PrText bytes, PrError *error)
{
    char *path = mem_format("%s%s", output->prefix, suffix);
    AtomicFile *file = start_file(output, path, error);
    free(path);
    return file != NULL && atomic_file_write(file, bytes, error) &&
           atomic_file_close(file, false, error);
}

Album *output_album(Output *output, const Document *document)
{
    pthread_mutex_lock(&output->lock);
    if (output->album == NULL) {
        output->album = album_create(document);
    }
    pthread_mutex_unlock(&output->lock);
    return output->album;
}

static int compare_files(const void *a, const void *b)
{
    return text_compare_natural(atomic_file_path(*(AtomicFile *const *)a),
                                atomic_file_path(*(AtomicFile *const *)b));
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
    return atomic_files_publish(output->folder, output->files, output->count, error);
}

const char *const *output_paths(const Output *output, size_t *count)
{
    *count = output->paths != NULL ? output->count : 0;
    return output->paths;
}
