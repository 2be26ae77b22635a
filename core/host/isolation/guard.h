/* The process that stands between perfreport and another program, and sees to it that nothing the
 * program starts outlives it or the run, even if perfreport is killed. */
#ifndef HOST_ISOLATION_GUARD_H
#define HOST_ISOLATION_GUARD_H

/* The first argument of a guard. Then come perfreport's process number and the program's words. */
#define GUARD_ARGUMENT "--guard-program"

/* Runs the program and ends as it does. SIGTERM, or the end of `parent`, kills the program. */
_Noreturn void guard_program(int parent, char *const *words);

#endif
