#include "host/isolation/child.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "host/isolation/process.h"
#include "text/log.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_MESSAGE_BYTES = 1 << 30, MOST_PRINTED_BYTES = 300 };

struct Child {
    Process process; /* its STREAM_DATA is the socket */
    size_t consumed; /* of the socket's bytes */
    bool is_flooding;
};

static bool spawn(Process *process, PrError *error)
{
    int socket = process->far_ends[STREAM_DATA];
    int log = fcntl(log_descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    char *arguments[] = {"perfreport", CHILD_ARGUMENT, mem_format("%d", socket),
                         mem_format("%d", log), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, socket);
    if (log >= 0) {
        posix_spawn_file_actions_adddup2(&actions, log, log);
    }
    posix_spawn_file_actions_adddup2(&actions, process->far_ends[STREAM_OUTPUT], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->far_ends[STREAM_ERRORS], STDERR_FILENO);
    bool ok = process_start(process, arguments, environ, &actions, error);
    posix_spawn_file_actions_destroy(&actions);
    if (log >= 0) {
        close(log);
    }
    free(arguments[2]);
    free(arguments[3]);
    return ok;
}

Child *child_start(const char *plugin, Wire *request, MessageKind kind, double timeout_s,
                   PrError *error)
{
    Child *child = mem_allocate(1, sizeof *child);
    Process *process = &child->process;
    process_init(process, intern_format("the plugin %s", plugin), timeout_s);
    bool ok = process_open_stream(process, STREAM_DATA, true, error) &&
              process_open_stream(process, STREAM_OUTPUT, false, error) &&
              process_open_stream(process, STREAM_ERRORS, false, error) && spawn(process, error);
    if (ok) {
        /* It reads this before it loads the plugin. If it is gone, the next receive says why. */
        wire_send(request, kind, process->streams[STREAM_DATA]);
        child_renew_timeout(child);
    } else {
        child_destroy(child);
    }
    buffer_release(&request->out);
    return ok ? child : NULL;
}

void child_destroy(Child *child)
{
    if (child != NULL) {
        process_release(&child->process, SIGKILL);
        free(child);
    }
}

void child_renew_timeout(Child *child)
{
    process_renew_timeout(&child->process);
}

/* Keeps only the start of what it printed. Returns whether the socket had something. */
static bool read_streams(Child *child, bool may_wait)
{
    bool has_data = process_read(&child->process, may_wait);
    for (size_t stream = STREAM_OUTPUT; stream < STREAM_COUNT; stream++) {
        PrBuffer *received = &child->process.received[stream];
        if (received->size > MOST_PRINTED_BYTES) {
            received->size = MOST_PRINTED_BYTES;
            child->is_flooding = child->is_flooding || stream == STREAM_OUTPUT;
        }
    }
    return has_data;
}

static const char *printed(Child *child, Stream stream)
{
    read_streams(child, false);
    return process_join_lines(buffer_text(&child->process.received[stream]));
}

const char *child_printed(Child *child)
{
    return printed(child, STREAM_OUTPUT);
}

const char *child_printed_errors(Child *child)
{
    return printed(child, STREAM_ERRORS);
}

static bool is_running(Child *child, PrError *error)
{
    siginfo_t end;
    if (!process_has_ended(&child->process, &end)) {
        return true;
    }
    const char *last_words = child_printed_errors(child);
    return error_set(error, "%s %s%s%s", child->process.what, process_describe_end(&end),
                     end.si_code == CLD_EXITED ? " instead of returning" : "",
                     last_words != NULL ? intern_format(", after printing \"%s\"", last_words)
                                        : "");
}

bool child_refuse_message(const Child *child, PrError *error)
{
    return error_set(error, "%s damaged its process, which sent nonsense", child->process.what);
}

static bool wait_for_bytes(Child *child, PrError *error)
{
    PrBuffer *received = &child->process.received[STREAM_DATA];
    if (child->consumed > 0) {
        received->size -= child->consumed;
        memmove(received->data, received->data + child->consumed, received->size);
        child->consumed = 0;
    }
    if (!process_is_in_time(&child->process, error)) {
        return false;
    }
    if (child->is_flooding) {
        return error_set(error, "%s kept printing to standard output: \"%s\"", child->process.what,
                         child_printed(child));
    }
    return read_streams(child, true) || is_running(child, error);
}

MessageKind child_receive(Child *child, Wire *message, PrError *error)
{
    do {
        PrText waiting =
            pr_text_after(buffer_text(&child->process.received[STREAM_DATA]), child->consumed);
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
