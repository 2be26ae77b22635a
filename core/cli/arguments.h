/* The command line, parsed. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "plan/request.h"
#include "text/log.h"

/* Start from all zeros. The words of a subcommand are the first of request.paths. */
typedef struct Arguments {
    Request request;
    size_t workers; /* 0 if not given */
    bool is_quiet;
    bool wants_help;
    bool wants_version;
} Arguments;

/* Borrows `words`. Release the arguments even after a failure. */
bool arguments_parse(Arguments *arguments, char **words, size_t count, PrError *error);
void arguments_release(Arguments *arguments);

#endif
