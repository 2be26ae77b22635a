/* Two runs of one kind, side by side. Other plugins read the files. */
#include "compare/differences.h"

static const unsigned char REPORT[] = {
#include "plugins/compare/report.conf.inc"
};

static const PrOption OPTIONS[] = {
    {.name = "min_change_percent",
     .type = PR_OPTION_NUMBER,
     .fallback = "5",
     .min = 0,
     .max = 1000,
     .help = "A figure that differs by less is alike in both runs."},
    {.name = "reader",
     .help = "The plugin that reads both runs; by default the one that knows their files."},
    {0},
};

static bool is_generic(const char *plugin)
{
    const Recipe *recipe = recipe_for(plugin);
    return recipe->plugin != NULL && recipe->figures == NULL && !recipe->is_long;
}

/* In a folder, a plugin that knows the content wins over one that reads any table. */
static bool find_plugin(PrSource *source, Run *run, PrError *error)
{
    PrFile *files = NULL;
    size_t count = 0;
    const char *chosen = pr_option_text(source, "reader");
    run->plugin = chosen;
    bool ok = pr_expand_path(run->path, &files, &count, error);
    for (size_t i = 0; i < count; i++) {
        pr_count_file(source, files[i].path, files[i].size);
        if (chosen == NULL && (run->plugin == NULL || is_generic(run->plugin))) {
            const char *claimant = pr_claimant(source, files[i].path);
            run->plugin = claimant != NULL ? claimant : run->plugin;
        }
    }
    free(files);
    if (ok && run->plugin == NULL) {
        pr_fail(error, "%s: no plugin recognises this; name one with --reader", run->path);
    }
    return ok && run->plugin != NULL;
}

static const char *kind_of(const Run *run)
{
    const char *kind = recipe_for(run->plugin)->kind;
    return kind != NULL ? kind : pr_intern_format("a file for %s", run->plugin);
}

static bool check_kinds(const Run *a, const Run *b, PrError *error)
{
    return strcmp(kind_of(a), kind_of(b)) == 0 ||
           pr_fail(error, "%s is %s and %s is %s; only two runs of one kind can be compared",
                   a->path, kind_of(a), b->path, kind_of(b));
}

static void name_runs(Run *a, Run *b)
{
    const char *first = pr_path_stem(a->path);
    const char *second = pr_path_stem(b->path);
    bool tell_apart = first[0] != '\0' && second[0] != '\0' && strcmp(first, second) != 0;
    a->name = pr_intern_format("A (%s)", tell_apart ? first : pr_intern_path(pr_text_of(a->path)));
    b->name = pr_intern_format("B (%s)", tell_apart ? second : pr_intern_path(pr_text_of(b->path)));
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    size_t count = 0;
    const char *const *paths = pr_paths(source, &count);
    if (count != 2) {
        return pr_fail(
            error,
            "compare takes two runs, each a file, a folder or a quoted glob, and was given %zu",
            count);
    }
    Run a = {.path = paths[0]};
    Run b = {.path = paths[1]};
    name_runs(&a, &b);
    bool ok = find_plugin(source, &a, error) && find_plugin(source, &b, error) &&
              check_kinds(&a, &b, error) && run_read(source, &a, error) &&
              run_read(source, &b, error) && differences_write(source, &a, &b, error);
    pr_provenance(source, "differences", "read", "2 runs");
    pr_provenance(source, "differences", "A", a.path);
    pr_provenance(source, "differences", "B", b.path);
    run_release(&a);
    run_release(&b);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "compare",
    .summary = "Two job logs, benchmark results, traces or tables, side by side",
    .options = OPTIONS,
    .tables = COMPARE_TABLES,
    .read = read_source,
    .report = (const char *)REPORT,
};
