/* The program's own options. Any other --name is a key of [report] or of a source. */
#ifndef CLI_SWITCHES_H
#define CLI_SWITCHES_H

#include <perfreport/types.h>

typedef enum SwitchId {
    SWITCH_CONFIG,
    SWITCH_PLUGIN,
    SWITCH_OUT_DIR,
    SWITCH_FORMAT,
    SWITCH_DEFINE,
    SWITCH_NOW,
    SWITCH_JOBS,
    SWITCH_DUMP,
    SWITCH_CHECK,
    SWITCH_STRICT,
    SWITCH_FAIL_ON,
    SWITCH_OFFLINE,
    SWITCH_PLUGIN_DIR,
    SWITCH_QUIET,
    SWITCH_VERBOSE,
    SWITCH_HELP,
    SWITCH_VERSION,
    SWITCH_COUNT
} SwitchId;

typedef struct Switch {
    SwitchId id;
    char letter; /* 0 if it has none */
    const char *name;
    const char *value; /* for the help; NULL if it takes none */
    const char *help;
} Switch;

extern const Switch SWITCHES[SWITCH_COUNT];

/* NULL if there is none. */
const Switch *switch_by_letter(char letter);
const Switch *switch_by_name(PrText name);

#endif
