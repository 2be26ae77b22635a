#include "cli/switches.h"

const Switch SWITCHES[SWITCH_COUNT] = {
    {SWITCH_CONFIG, 'c', "config", "FILE", "The config to run."},
    {SWITCH_PLUGIN, 'p', "plugin", "NAME", "Read the paths with this plugin."},
    {SWITCH_OUT_DIR, 'o', "out-dir", "DIR", "Where files go."},
    {SWITCH_FORMAT, 'f', "format", "LIST", "Of pdf, html, png, svg, md, json, csv, prom."},
    {SWITCH_DEFINE, 'D', "define", "NAME=VALUE", "Set ${NAME} for the config."},
    {SWITCH_NOW, 0, "now", "TIME", "The time of the run; also SOURCE_DATE_EPOCH."},
    {SWITCH_JOBS, 'j', "jobs", "N", "Threads; by default the CPUs this process may use."},
    {SWITCH_DUMP, 0, "dump", "TABLE", "Print one table as CSV, and write nothing else."},
    {SWITCH_CHECK, 0, "check", NULL, "Validate the config without reading data."},
    {SWITCH_STRICT, 0, "strict", NULL, "Write no report if a source fails."},
    {SWITCH_FAIL_ON, 0, "fail-on", "SEVERITY",
     "Exit 4 on a finding of at least info, warning or critical."},
    {SWITCH_OFFLINE, 0, "offline", NULL, "Use caches, and no network."},
    {SWITCH_PLUGIN_DIR, 0, "plugin-dir", "DIR", "Look for plugins here first."},
    {SWITCH_QUIET, 'q', "quiet", NULL, "Print only errors."},
    {SWITCH_VERBOSE, 'v', "verbose", NULL, "Print more."},
    {SWITCH_HELP, 'h', "help", NULL, "Print this; with -p, the plugin's options."},
    {SWITCH_VERSION, 'V', "version", NULL, "Print the version."},
};

const Switch *switch_by_letter(char letter)
{
    for (size_t i = 0; i < SWITCH_COUNT; i++) {
        if (SWITCHES[i].letter == letter) {
            return &SWITCHES[i];
        }
    }
    return NULL;
}

const Switch *switch_by_name(PrText name)
{
    for (size_t i = 0; i < SWITCH_COUNT; i++) {
        if (pr_text_is(name, SWITCHES[i].name)) {
            return &SWITCHES[i];
        }
    }
    return NULL;
}
