/* A supervised process: what it writes, its deadline and its end. It is this program started
 * afresh, since forking a process that has threads is unsafe. */
#ifndef HOST_ISOLATION_PROCESS_H
#define HOST_ISOLATION_PROCESS_H

#include <perfreport/types.h>

#include <signal.h>
#include <spawn.h>

/* STREAM_DATA carries what the process is there to produce. */
typedef enum Stream { STREAM_DATA, STREAM_OUTPUT, STREAM_ERRORS, STREAM_COUNT } Stream;

typedef struct Process {
    const char *what; /* for messages: "the plugin fio" */
    pid_t id;
    double timeout_s;
    PrTime deadline;
    int streams[STREAM_COUNT];  /* -1 if closed */
    int far_ends[STREAM_COUNT]; /* until it is started */
    PrBuffer received[STREAM_COUNT];
} Process;

void process_init(Process *process, const char *what, double timeout_s);
/* Before the start. A socket also carries bytes to the process. */
bool process_open_stream(Process *process, Stream stream, bool is_socket, PrError *error);
/* `actions` must put the far ends in place. The process leads a group of its own. */
bool process_start(Process *process, char *const *arguments, char *const *environment,
                   const posix_spawn_file_actions_t *actions, PrError *error);
/* Sends `signal` to its group, and waits for its end. */
void process_release(Process *process, int signal);

/* Counts the timeout anew from now. */
void process_renew_timeout(Process *process);
/* Fails once the timeout has passed. */
bool process_is_in_time(const Process *process, PrError *error);

/* Adds to `received` what has been written, after a short wait for it if `may_wait`. Returns
 * whether STREAM_DATA had something. */
bool process_read(Process *process, bool may_wait);
/* Sets *end, and is true, if the process has ended and all of its STREAM_DATA has been read. */
bool process_has_ended(Process *process, siginfo_t *end);
/* "exited with status 1", or "crashed with signal 11 (Segmentation fault)". Interned. */
const char *process_describe_end(const siginfo_t *end);

/* `text` with blanks for its line ends; NULL if it is empty. Interned. */
const char *process_join_lines(PrText text);

#endif
