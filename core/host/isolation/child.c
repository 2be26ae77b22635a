#include "host/isolation/child.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "table/unit.h"
#include "text/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOCKET, OUTPUT, ERRORS, STREAM_COUNT };
enum {
    READ_SIZE = 256 << 10,
    MOST_MESSAGE_BYTES = 1 << 30,
    MOST_PRINTED_BYTES = 300,
    /* A process that the child started can keep the socket open, so its end is also polled for. */
    POLL_MS = 100,
};

struct Child {
    const char *plugin;
    pid_t process;
    double timeout_s;
    PrTime deadline;
    int streams[STREAM_COUNT]; /* -1 once closed */
    PrBuffer received[STREAM_COUNT];
    size_t consumed; /* of the socket's bytes */
    bool is_flooding;
};

static void close_stream(int *stream)
{
    if (*stream >= 0) {
        close(*stream);
        *stream = -1;
    }
}

static bool open_streams(Child *child, int far_ends[STREAM_COUNT])
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        int pair[2];
        if ((i == SOCKET ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair)
                         : pipe2(pair, O_CLOEXEC)) != 0) {
            return false;
        }
        child->streams[i] = pair[0];
        far_ends[i] = pair[1];
    }
    return true;
}

/* In a process group of its own, so that whatever it starts can be killed with it. */
static bool spawn(Child *child, const int far_ends[STREAM_COUNT], int log)
{
    char *arguments[] = {"perfreport", CHILD_ARGUMENT, mem_format("%d", far_ends[SOCKET]),
                         mem_format("%d", log), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, far_ends[SOCKET], far_ends[SOCKET]);
    if (log >= 0) {
        posix_spawn_file_actions_adddup2(&actions, log, log);
    }
    posix_spawn_file_actions_adddup2(&actions, far_ends[OUTPUT], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, far_ends[ERRORS], STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure =
        posix_spawn(&child->process, "/proc/self/exe", &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments[2]);
    free(arguments[3]);
    errno = failure;
    return failure == 0;
}

Child *child_start(const char *plugin, Wire *request, MessageKind kind, double timeout_s,
                   PrError *error)
{
    Child *child = mem_allocate(1, sizeof *child);
    *child = (Child){plugin, .timeout_s = timeout_s, .streams = {-1, -1, -1}};
    int far_ends[STREAM_COUNT] = {-1, -1, -1};
    int log = fcntl(log_descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    bool ok = (open_streams(child, far_ends) && spawn(child, far_ends, log)) ||
              error_errno(error, "start a process for the plugin", plugin);
    close_stream(&log);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close_stream(&far_ends[i]);
    }
    if (ok) {
        /* It reads this before it loads the plugin. If it is gone, the next receive says why. */
        wire_send(request, kind, child->streams[SOCKET]);
        child_renew_timeout(child);
    } else {
        child_destroy(child);
    }
    buffer_release(&request->out);
    return ok ? child : NULL;
}

void child_destroy(Child *child)
{
    if (child == NULL) {
        return;
    }
    if (child->process > 0) {
        kill(-child->process, SIGKILL);
        kill(child->process, SIGKILL);
        while (waitpid(child->process, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close_stream(&child->streams[i]);
        buffer_release(&child->received[i]);
    }
    free(child);
}

void child_renew_timeout(Child *child)
{
    child->deadline = steady_clock() + (PrTime)(child->timeout_s * (double)PR_SECOND);
}

static void read_stream(Child *child, size_t stream)
{
    PrBuffer *received = &child->received[stream];
    ssize_t size = read(child->streams[stream], buffer_room(received, READ_SIZE), READ_SIZE);
    if (size == 0 || (size < 0 && errno != EINTR)) {
        close_stream(&child->streams[stream]);
    }
    buffer_advance(received, size > 0 ? (size_t)size : 0);
    if (stream != SOCKET && received->size > MOST_PRINTED_BYTES) {
        received->size = MOST_PRINTED_BYTES;
        child->is_flooding = child->is_flooding || stream == OUTPUT;
    }
}

/* Returns whether the socket had something. */
static bool read_streams(Child *child, int wait_ms)
{
    struct pollfd polled[STREAM_COUNT];
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        polled[i] = (struct pollfd){child->streams[i], .events = POLLIN};
    }
    poll(polled, STREAM_COUNT, child->streams[SOCKET] < 0 && wait_ms > 0 ? 1 : wait_ms);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (polled[i].revents != 0) {
            read_stream(child, i);
        }
    }
    return polled[SOCKET].revents != 0;
}

static const char *printed(Child *child, size_t stream)
{
    read_streams(child, 0);
    if (child->received[stream].size == 0) {
        return NULL;
    }
    PrBuffer line = {0};
    for (PrText rest = pr_text_trim(buffer_text(&child->received[stream])); rest.size > 0;) {
        buffer_add(&line, line.size > 0 ? " " : "");
        buffer_append(&line, pr_text_trim(pr_text_cut(&rest, '\n')));
    }
    return buffer_intern(&line);
}

const char *child_printed(Child *child)
{
    return printed(child, OUTPUT);
}

const char *child_printed_errors(Child *child)
{
    return printed(child, ERRORS);
}

/* The process is left for child_destroy to reap, so that its number is not reused before that. */
static bool has_ended(Child *child, PrError *error)
{
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)child->process, &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return !error_errno(error, "follow the process of the plugin", child->plugin);
    }
    if (end.si_pid == 0 || read_streams(child, 0)) {
        return false;
    }
    const char *last_words = child_printed_errors(child);
    last_words = last_words != NULL ? intern_format(", after printing \"%s\"", last_words) : "";
    if (end.si_code == CLD_EXITED) {
        error_set(error, "the plugin %s exited with status %d instead of returning%s",
                  child->plugin, end.si_status, last_words);
    } else {
        error_set(error, "the plugin %s crashed with signal %d (%s)%s", child->plugin,
                  end.si_status, strsignal(end.si_status), last_words);
    }
    return true;
}

bool child_refuse_message(const Child *child, PrError *error)
{
    return error_set(error, "the plugin %s damaged its process, which sent nonsense",
                     child->plugin);
}

static bool wait_for_bytes(Child *child, PrError *error)
{
    PrBuffer *received = &child->received[SOCKET];
    if (child->consumed > 0) {
        received->size -= child->consumed;
        memmove(received->data, received->data + child->consumed, received->size);
        child->consumed = 0;
    }
    if (steady_clock() >= child->deadline) {
        return error_set(error, "the plugin %s timed out, and was stopped after %s", child->plugin,
                         unit_figure(child->timeout_s, "s"));
    }
    if (child->is_flooding) {
        return error_set(error, "the plugin %s kept printing to standard output: \"%s\"",
                         child->plugin, child_printed(child));
    }
    return read_streams(child, POLL_MS) || !has_ended(child, error);
}

MessageKind child_receive(Child *child, Wire *message, PrError *error)
{
    do {
        PrText waiting = pr_text_after(buffer_text(&child->received[SOCKET]), child->consumed);
        MessageHead head;
        if (waiting.size < sizeof head) {
            continue;
        }
        memcpy(&head, waiting.data, sizeof head);
        if (head.kind < MESSAGE_CLAIM || head.kind >= MESSAGE_KIND_COUNT ||
            head.size > MOST_MESSAGE_BYTES) {
            child_refuse_message(child, error);
            break;
        }
        if (waiting.size - sizeof head >= head.size) {
            message->in = (PrText){waiting.data + sizeof head, head.size};
            child->consumed += sizeof head + head.size;
            return (MessageKind)head.kind;
        }
    } while (wait_for_bytes(child, error));
    return MESSAGE_NONE;
}
