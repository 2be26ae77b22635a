#include "host/isolation/guard.h"

#include "text/log.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_STARTED = 127, STAT_SIZE = 512, DECIMAL = 10 };

/* For helpers that end just after their program, such as the `tee` of a script's output. */
static const PrTime GRACE = PR_SECOND;

/* In a session of its own, so that asking for a password fails at once instead of hanging. */
static pid_t start(char *const *words)
{
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    pid_t program = 0;
    int failure = posix_spawnp(&program, words[0], NULL, &attributes, words, environ);
    if (failure != 0) {
        bool lacks_interpreter =
            failure == ENOEXEC ||
            (failure == ENOENT && strchr(words[0], '/') != NULL && access(words[0], F_OK) == 0);
        fprintf(stderr, "cannot run %s: %s\n", words[0],
                lacks_interpreter ? "its first line must be #! and an installed interpreter"
                                  : strerror(failure));
        _exit(STATUS_NOT_STARTED);
    }
    return program;
}

/* `text` has STAT_SIZE bytes. It is left empty if the process has gone. */
static void read_entry(const char *number, const char *name, char *text)
{
    snprintf(text, STAT_SIZE, "/proc/%s/%s", number, name);
    FILE *file = fopen(text, "r");
    text[0] = '\0';
    if (file != NULL) {
        text[fread(text, 1, STAT_SIZE - 1, file)] = '\0';
        fclose(file);
    }
}

/* The entry of /proc is "PID (NAME) STATE PARENT ...", and NAME may hold anything. */
static bool is_own_child(const char *number)
{
    char text[STAT_SIZE];
    read_entry(number, "stat", text);
    const char *rest = strrchr(text, ')');
    return rest != NULL && strlen(rest) > strlen(") S ") &&
           strtol(rest + strlen(") S "), NULL, DECIMAL) == getpid();
}

/* Whether it has the program's output open, and has written anything. A watchdog that sleeps has
 * not, and a daemon has closed it. */
static bool is_writing(const char *number)
{
    char text[STAT_SIZE];
    struct stat ours;
    struct stat its;
    snprintf(text, sizeof text, "/proc/%s/fd/1", number);
    if (fstat(STDOUT_FILENO, &ours) != 0 || stat(text, &its) != 0 || ours.st_dev != its.st_dev ||
        ours.st_ino != its.st_ino) {
        return false;
    }
    read_entry(number, "io", text);
    return strstr(text, "wchar: ") != NULL && strstr(text, "wchar: 0\n") == NULL;
}

/* Returns whether there was one to kill. */
static bool kill_children(bool *has_cut_output)
{
    bool has_killed = false;
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes != NULL && (entry = readdir(processes)) != NULL;) {
        if (pr_is_digit(entry->d_name[0]) && is_own_child(entry->d_name)) {
            *has_cut_output |= is_writing(entry->d_name);
            has_killed |= kill((pid_t)strtol(entry->d_name, NULL, DECIMAL), SIGKILL) == 0;
        }
    }
    if (processes != NULL) {
        closedir(processes);
    }
    return has_killed;
}

/* Reaps those that have ended, and keeps the status of `program`. Returns whether any is left. */
static bool reap(pid_t *program, int *status)
{
    int ending = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &ending, WNOHANG)) > 0) {
        if (ended == *program) {
            *program = 0;
            *status = ending;
        }
    }
    return ended == 0;
}

static _Noreturn void end_alike(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t none;
        sigemptyset(&none);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

/* The guard is a subreaper: orphans become its children, wherever they have moved. So killing its
 * children until none is left kills all that the program started. */
void guard_program(int parent, char *const *words)
{
    static const struct timespec STEP = {.tv_nsec = 50 * PR_MILLISECOND};
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    pid_t program = start(words);
    int status = SIGKILL;
    bool is_stopped = false;
    while (reap(&program, &status) && program != 0 && !is_stopped) {
        is_stopped = sigwaitinfo(&awaited, NULL) == SIGTERM;
    }
    for (PrTime end = steady_clock() + GRACE;
         reap(&program, &status) && !is_stopped && steady_clock() < end;) {
        is_stopped = sigtimedwait(&awaited, NULL, &STEP) == SIGTERM;
    }
    bool has_leftovers = reap(&program, &status) && !is_stopped;
    bool has_cut_output = false;
    while (reap(&program, &status) && kill_children(&has_cut_output)) {
        sigtimedwait(&awaited, NULL, &STEP);
    }
    if (has_leftovers && has_cut_output && status == 0) {
        fputs("\n(a process that it left running was still writing; it must wait for that)\n",
              stderr);
        _exit(EXIT_FAILURE);
    }
    if (has_leftovers) {
        fputs("\n(it left processes running, which perfreport stopped)\n", stderr);
    }
    end_alike(status);
}
