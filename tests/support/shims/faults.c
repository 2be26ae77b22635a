/* Preloaded by tests. From the FAULT_AT-th call of the kind FAULT_CALL on, each fails; or, if there
 * is a FAULT_COMMAND, a shell runs that once and the calls go on. */
#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static atomic_long calls;
static const char *kind;
static char *command;
static long first_faulty;

__attribute__((constructor)) static void start(void)
{
    const char *at = getenv("FAULT_AT");
    first_faulty = at != NULL ? atol(at) : 0;
    kind = getenv("FAULT_CALL");
    command = getenv("FAULT_COMMAND");
    unsetenv("LD_PRELOAD");
}

/* Unlike system(), this leaves SIGINT to the program. */
static void run_command(void)
{
    char *arguments[] = {"sh", "-c", command, NULL};
    pid_t shell = 0;
    if (posix_spawnp(&shell, "sh", NULL, NULL, arguments, environ) != 0) {
        abort();
    }
    waitpid(shell, NULL, 0);
}

static bool fails(const char *call, int cause)
{
    if (kind == NULL || strcmp(call, kind) != 0) {
        return false;
    }
    long number = ++calls;
    if (command != NULL && number == first_faulty) {
        run_command();
    }
    if (command != NULL || number < first_faulty) {
        return false;
    }
    errno = cause;
    return true;
}

static bool is_file(int descriptor)
{
    struct stat status;
    return descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
ssize_t write(int descriptor, const void *bytes, size_t size)
{
    return is_file(descriptor) && fails("write", ENOSPC) ? -1
                                                         : NEXT(write)(descriptor, bytes, size);
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    return fails("read", EIO) ? -1 : NEXT(pread)(descriptor, bytes, size, offset);
}

int rename(const char *from, const char *to)
{
    return fails("rename", ENOSPC) ? -1 : NEXT(rename)(from, to);
}

/* A sanitizer would not know this memory. */
#ifndef WITHOUT_MALLOC
void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
    return fails("malloc", ENOMEM) ? NULL : __libc_malloc(size);
}
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
