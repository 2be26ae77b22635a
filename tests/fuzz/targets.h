/* The fuzz targets. Each fails by crashing, or by an assertion. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <perfreport/types.h>

void fuzz_config(PrText input);
void fuzz_stages(PrText input);
void fuzz_blocks(PrText input);
void fuzz_events(PrText input);
void fuzz_history(PrText input);
void fuzz_log_outlines(PrText input);
void fuzz_plotly(PrText input);
void fuzz_promql(PrText input);
void fuzz_csv(PrText input);
void fuzz_trace_lines(PrText input);
void fuzz_scalars(PrText input);
void fuzz_protocol(PrText input);
void fuzz_command(PrText input);
void fuzz_plugin(const char *name, PrText input);
/* The plugin's subcommand `check`. */
void fuzz_check_command(const char *name, PrText input);
/* Ingests a run that has the input as its metadata, its own manifest or a file of results or
 * events. */
void fuzz_warehouse_run(PrText input);

/* The path of a file in memory that now holds `content`. There are two such files. */
const char *fuzz_file(size_t which, PrText content);

/* Runs the target that FUZZ_TARGET names. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
