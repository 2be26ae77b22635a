/* Running another program to its end: a source's command, or a plugin that is an executable. */
#ifndef HOST_ISOLATION_PROGRAM_H
#define HOST_ISOLATION_PROGRAM_H

#include <perfreport/source.h>

typedef struct Program {
    const char *what;         /* for messages: "the command sacct" */
    const char *const *words; /* NULL ends them. The first is looked up on PATH if it has no / */
    char **environment;       /* from program_environment; NULL for this process's */
    const char *folder;       /* to run in; NULL for the working folder */
    const char *input;        /* the file for its standard input; NULL for none */
    double timeout_s;
    const char *const *secrets; /* NULL ends them, and the list may be NULL */

    /* Takes each piece of its standard output. Failing stops the program. */
    bool (*take)(void *context, PrText bytes, PrError *error);
    void *context;

    const char *last_words; /* afterwards: the end of its standard error, or NULL. Interned */
} Program;

/* Fails unless it exits with status 0 in time, and then gives its last words in the reason. These
 * never show `secrets`, nor an environment variable whose name sounds like a secret's. */
bool program_run(Program *program, PrError *error);

/* This process's environment, with the period as PERFREPORT_START and the like. Change it with
 * g_environ_setenv, and release it with g_strfreev. */
char **program_environment(const PrPeriod *period, const PrZone *zone);

#endif
