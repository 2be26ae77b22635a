/* A source's `command`: a program whose output stands for a file. */
#ifndef PLAN_SOURCE_COMMAND_H
#define PLAN_SOURCE_COMMAND_H

#include "plan/plan.h"

/* `entry` is the line of the user's config. It and `plan` are borrowed. */
SourceCommand *source_command_create(const Plan *plan, const ConfigEntry *entry);
/* Accepts NULL. */
void source_command_destroy(SourceCommand *command);

/* Fails if the line cannot be split into words for the plan's period. Runs nothing. */
bool source_command_check(const SourceCommand *command, const PrZone *zone, PrError *error);
/* The path of its output, or NULL if it failed. Only the first call runs it. */
const char *source_command_run(SourceCommand *command, const PrZone *zone, double timeout_s,
                               PrError *error);
/* If it succeeded but printed to standard error, a sentence that says what; else NULL. */
const char *source_command_warning(const SourceCommand *command);

#endif
