#include "table/read/spool.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 8 << 20 };

static FILE *open_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    char *path = pr_format("%s/perfreport-XXXXXX", folder != NULL && *folder ? folder : "/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (file != NULL) {
        setvbuf(file, NULL, _IONBF, 0);
    }
    free(path);
    return file;
}

void spool_append(Spool *spool, const void *bytes, size_t size)
{
    if (spool->has_failed || size == 0) {
        return;
    }
    spool->size += size;
    if (spool->size <= MOST_IN_MEMORY) {
        pr_append(&spool->memory, (PrText){bytes, size});
        return;
    }
    spool->file = spool->file != NULL ? spool->file : open_temporary();
    spool->has_failed = spool->file == NULL || fwrite(bytes, 1, size, spool->file) != size;
}

bool spool_read(const Spool *spool, size_t offset, void *bytes, size_t size, PrError *error)
{
    size_t held = spool->memory.size;
    size_t done = offset >= held ? 0 : size < held - offset ? size : held - offset;
    if (done > 0) {
        memcpy(bytes, spool->memory.data + offset, done);
    }
    while (done < size) {
        ssize_t got = pread(fileno(spool->file), (char *)bytes + done, size - done,
                            (off_t)(offset + done - held));
        if (got <= 0) {
            return pr_fail_errno(error, "read", "a temporary file");
        }
        done += (size_t)got;
    }
    return true;
}

void spool_release(Spool *spool)
{
    if (spool->file != NULL) {
        fclose(spool->file);
    }
    free(spool->memory.data);
}
