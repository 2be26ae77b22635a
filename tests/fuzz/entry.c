#include "base/intern.h"
#include "base/workers.h"
#include "targets.h"
#include "text/log.h"
#include "text/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void fuzz_contract(PrText input)
{
    fuzz_check_command("warehouse", input);
}

/* Any other name is a plugin's, with perhaps "-FORMAT" after it. */
static const struct {
    const char *name;
    void (*run)(PrText input);
} TARGETS[] = {{"config", fuzz_config},
               {"log_outlines", fuzz_log_outlines},
               {"stages", fuzz_stages},
               {"blocks", fuzz_blocks},
               {"csv", fuzz_csv},
               {"plotly", fuzz_plotly},
               {"history", fuzz_history},
               {"events", fuzz_events},
               {"scalars", fuzz_scalars},
               {"promql", fuzz_promql},
               {"contract", fuzz_contract},
               {"warehouse_run", fuzz_warehouse_run},
               {"trace_lines", fuzz_trace_lines},
               {"protocol", fuzz_protocol},
               {"command", fuzz_command}};

const char *fuzz_file(size_t which, PrText content)
{
    static int files[2];
    if (files[which] == 0) {
        files[which] = memfd_create("input", 0);
    }
    if (ftruncate(files[which], (off_t)content.size) != 0 ||
        pwrite(files[which], content.data, content.size, 0) != (ssize_t)content.size) {
        abort();
    }
    return intern_format("/dev/fd/%d", files[which]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    PrText input = {(const char *)data, size};
    workers_set_count(1);
    log_set_level(LOG_ERROR);
    for (size_t i = 0; i < PR_COUNT(TARGETS); i++) {
        if (text_equal(name, TARGETS[i].name)) {
            TARGETS[i].run(input);
            return 0;
        }
    }
    PrText rest = pr_text_of(name);
    fuzz_plugin(intern(pr_text_cut(&rest, '-')), input);
    return 0;
}
