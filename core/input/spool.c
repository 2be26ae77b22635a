#include "input/spool.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/archive.h"
#include "text/log.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { COPY_BLOCK_SIZE = 256 << 10 };

/* Opening this prefix and a descriptor's number gives the file afresh, even once it is unlinked. */
#define DESCRIPTOR_FOLDER "/proc/self/fd/"

static pthread_mutex_t spools_lock = PTHREAD_MUTEX_INITIALIZER;
static Spool *spools;
static size_t spool_count;

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

char *spool_template(void)
{
    return mem_format("%s/perfreport-XXXXXX", temporary_folder());
}

static int create_unlinked(void)
{
    char *path = spool_template();
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
    }
    free(path);
    return descriptor;
}

bool spool_fail_to_keep(const char *name, PrError *error)
{
    return error_set(error, "cannot keep a copy of %s in %s: %s; set TMPDIR to a folder with room",
                     name, temporary_folder(), strerror(errno));
}

bool spool_draft_open(SpoolDraft *draft, const char *name, PrError *error)
{
    *draft = (SpoolDraft){create_unlinked(), {.name = name, .named = true}};
    draft->file.path = intern_format(DESCRIPTOR_FOLDER "%d", draft->descriptor);
    return draft->descriptor >= 0 || spool_fail_to_keep(name, error);
}

bool spool_draft_write(SpoolDraft *draft, PrText bytes, PrError *error)
{
    draft->file.size += (int64_t)bytes.size;
    return write_whole(draft->descriptor, bytes) || spool_fail_to_keep(draft->file.name, error);
}

const char *spool_draft_close(SpoolDraft *draft, bool is_whole)
{
    if (!is_whole) {
        close(draft->descriptor);
        return NULL;
    }
    pthread_mutex_lock(&spools_lock);
    spool_adopt(&(Spool){draft->file.path, .file = draft->file});
    pthread_mutex_unlock(&spools_lock);
    return draft->file.path;
}

static bool copy_all(int from, SpoolDraft *draft, PrError *error)
{
    char *block = mem_resize(NULL, COPY_BLOCK_SIZE, 1);
    bool ok = true;
    ssize_t size = 0;
    while (ok && (size = read(from, block, COPY_BLOCK_SIZE)) != 0) {
        ok = size < 0 ? errno == EINTR || error_errno(error, "read", draft->file.name)
                      : spool_draft_write(draft, (PrText){block, (size_t)size}, error);
    }
    free(block);
    return ok;
}

static bool copy_descriptor(int from, PrFile *file, PrError *error)
{
    if (isatty(from)) {
        log_line(LOG_INFO, "reading %s from the terminal; end it with Ctrl-D", file->name);
    }
    SpoolDraft draft;
    if (!spool_draft_open(&draft, file->name, error)) {
        return false;
    }
    if (!copy_all(from, &draft, error)) {
        spool_draft_close(&draft, false);
        return false;
    }
    *file = draft.file;
    return true;
}

static bool make_copy(const char *path, PrFile *file, PrError *error)
{
    if (strcmp(path, "-") == 0) {
        *file = (PrFile){.name = "standard input", .named = true};
        return copy_descriptor(STDIN_FILENO, file, error);
    }
    *file = (PrFile){.name = intern_string(path), .named = true};
    int from = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (from < 0) {
        return error_errno(error, "open", path);
    }
    bool ok = copy_descriptor(from, file, error);
    close(from);
    return ok;
}

bool spool_find(const char *path, PrFile *file, PrError *error)
{
    const char *origin = intern_string(path);
    pthread_mutex_lock(&spools_lock);
    size_t index = 0;
    while (index < spool_count && spools[index].origin != origin) {
        index++;
    }
    if (index == spool_count) {
        const char *failure = make_copy(path, file, error) ? NULL : intern_string(error->message);
        spools = mem_append(spools, spool_count, sizeof *spools);
        spools[spool_count++] = (Spool){origin, *file, failure};
    }
    *file = spools[index].file;
    bool ok = spools[index].failure == NULL || error_set(error, "%s", spools[index].failure);
    pthread_mutex_unlock(&spools_lock);
    return ok;
}

const Spool *spool_list(size_t *count)
{
    *count = spool_count;
    return spools;
}

void spool_adopt(const Spool *spool)
{
    spools = mem_append(spools, spool_count, sizeof *spools);
    spools[spool_count++] = (Spool){intern_string(spool->origin), spool->file, spool->failure};
}

const char *spool_display_name(const char *path)
{
    if (!pr_text_starts(pr_text_of(path), DESCRIPTOR_FOLDER)) {
        const char *member = archive_member_name(path);
        return member != NULL ? member : path;
    }
    const char *name = path;
    pthread_mutex_lock(&spools_lock);
    for (size_t i = 0; i < spool_count; i++) {
        if (spools[i].failure == NULL && strcmp(spools[i].file.path, path) == 0) {
            name = spools[i].file.name;
        }
    }
    pthread_mutex_unlock(&spools_lock);
    return name;
}
