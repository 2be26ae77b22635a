#include "host/isolation/process.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 256 << 10,
    /* Something that the process started can keep a stream open, so its end is also polled for. */
    POLL_MS = 100,
};

static void close_stream(int *stream)
{
    if (*stream >= 0) {
        close(*stream);
        *stream = -1;
    }
}

void process_init(Process *process, const char *what, double timeout_s)
{
    *process =
        (Process){what, .timeout_s = timeout_s, .streams = {-1, -1, -1}, .far_ends = {-1, -1, -1}};
}

bool process_open_stream(Process *process, Stream stream, bool is_socket, PrError *error)
{
    int pair[2];
    if ((is_socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair)
                   : pipe2(pair, O_CLOEXEC)) != 0) {
        return error_errno(error, "start a process for", process->what);
    }
    process->streams[stream] = pair[0];
    process->far_ends[stream] = pair[1];
    return true;
}

bool process_start(Process *process, char *const *arguments, char *const *environment,
                   const posix_spawn_file_actions_t *actions, PrError *error)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure =
        posix_spawn(&process->id, "/proc/self/exe", actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close_stream(&process->far_ends[i]);
    }
    process_renew_timeout(process);
    errno = failure;
    return failure == 0 || error_errno(error, "start a process for", process->what);
}

void process_release(Process *process, int signal)
{
    if (process->id > 0) {
        kill(-process->id, signal);
        kill(process->id, signal);
        while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close_stream(&process->streams[i]);
        close_stream(&process->far_ends[i]);
        buffer_release(&process->received[i]);
    }
}

void process_renew_timeout(Process *process)
{
    process->deadline = steady_clock() + (PrTime)(process->timeout_s * (double)PR_SECOND);
}

bool process_is_in_time(const Process *process, PrError *error)
{
    return steady_clock() < process->deadline ||
           error_set(error, "%s timed out, and was stopped after %s", process->what,
                     pr_figure(process->timeout_s, "s"));
}

static void read_stream(Process *process, size_t stream)
{
    PrBuffer *received = &process->received[stream];
    ssize_t size = read(process->streams[stream], buffer_room(received, READ_SIZE), READ_SIZE);
    if (size == 0 || (size < 0 && errno != EINTR)) {
        close_stream(&process->streams[stream]);
    }
    buffer_advance(received, size > 0 ? (size_t)size : 0);
}

bool process_read(Process *process, bool may_wait)
{
    struct pollfd polled[STREAM_COUNT];
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        polled[i] = (struct pollfd){process->streams[i], .events = POLLIN};
    }
    int wait_ms = process->streams[STREAM_DATA] < 0 ? 1 : POLL_MS;
    poll(polled, STREAM_COUNT, may_wait ? wait_ms : 0);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (polled[i].revents != 0) {
            read_stream(process, i);
        }
    }
    return polled[STREAM_DATA].revents != 0;
}

/* The process is left for process_release to reap, so that its number is not reused before that. */
bool process_has_ended(Process *process, siginfo_t *end)
{
    *end = (siginfo_t){0};
    waitid(P_PID, (id_t)process->id, end, WEXITED | WNOHANG | WNOWAIT);
    return end->si_pid != 0 && !process_read(process, false);
}

const char *process_describe_end(const siginfo_t *end)
{
    if (end->si_code == CLD_EXITED) {
        return intern_format("exited with status %d", end->si_status);
    }
    return intern_format("crashed with signal %d (%s)", end->si_status, strsignal(end->si_status));
}

const char *process_join_lines(PrText text)
{
    PrBuffer line = {0};
    for (PrText rest = pr_text_trim(text); rest.size > 0;) {
        buffer_add(&line, line.size > 0 ? " " : "");
        buffer_append(&line, pr_text_trim(pr_text_cut(&rest, '\n')));
    }
    return line.size > 0 ? buffer_intern(&line) : NULL;
}
