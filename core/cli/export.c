/* perfreport export FIGURE... */
#include "render/plotly/export.h"
#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/workers.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "number/scan.h"
#include "plotly/limits.h"
#include "plotly/read.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <stdio.h>

enum { MOST_FORMATS = 8 };

typedef struct Export {
    const char *const *paths;
    const char *folder;
    const PlotlyFormat *formats[MOST_FORMATS];
    size_t format_count;
    PlotlySize size;    /* a width or height of 0 is the figure's own */
    PrBuffer *outcomes; /* by path: warnings, or the error */
    bool *failed;
    size_t failures;
} Export;

static const char USAGE[] =
    "Usage: perfreport export [OPTIONS] FIGURE...\n\n"
    "Draws Plotly figures, from JSON or from write_html pages, as DIR/STEM.png and so on.\n"
    "The figure - is read from standard input, and written to standard output.\n\n"
    "  -f, --format LIST   png (the default), jpeg, webp, svg, pdf, layout\n"
    "  -o, --out-dir DIR   where to write; the default is the current folder\n"
    "  --width N           in pixels; the default is the figure's own, or 700\n"
    "  --height N          the same, or 500\n"
    "  --scale N           multiplies the size of everything\n";

static bool add_formats(Export *export, const char *list, PrError *error)
{
    PrText rest = pr_text_of(list);
    for (PrText name; text_next_item(&rest, &name) && export->format_count < MOST_FORMATS;) {
        export->formats[export->format_count] = plotly_format(name);
        if (export->formats[export->format_count++] == NULL) {
            return error_set(error,
                             "export cannot write '%.*s'; the formats are png, jpeg, webp, "
                             "svg and pdf",
                             (int)name.size, name.data);
        }
    }
    return true;
}

static bool set_number(double *number, const ConfigEntry *flag, double least, double most,
                       PrError *error)
{
    return (scan_number(pr_text_of(flag->value), number) && *number >= least && *number <= most) ||
           error_set(error, "%s takes a number from %g to %g, not '%s'", flag->place.file, least,
                     most, flag->value);
}

static bool apply_flag(Export *export, const ConfigEntry *flag, PrError *error)
{
    if (text_equal(flag->key, "formats")) {
        return add_formats(export, flag->value, error);
    }
    if (text_equal(flag->key, "out_dir")) {
        export->folder = flag->value;
        return true;
    }
    if (text_equal(flag->key, "scale")) {
        return set_number(&export->size.scale, flag, 0.1, 100, error);
    }
    if (text_equal(flag->key, "width") || text_equal(flag->key, "height")) {
        return set_number(flag->key[0] == 'w' ? &export->size.width : &export->size.height, flag,
                          10, FIG_MAX_SIDE, error);
    }
    return error_set(error, "export has no option %s; see perfreport export --help",
                     flag->place.file);
}

static bool check_paths(const Export *export, size_t count, PrError *error)
{
    PrDict *stems = dict_create();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t first = dict_add(stems, pr_text_of(pr_path_stem(export->paths[i])));
        if (text_equal(export->paths[i], "-") && (count > 1 || export->format_count > 1)) {
            ok = error_set(error, "with -, export takes one figure and one format");
        } else if (first != i) {
            ok = error_set(error,
                           "%s and %s would be written to the same file; export them to "
                           "different folders",
                           export->paths[first], export->paths[i]);
        }
    }
    dict_destroy(stems);
    return ok;
}

static bool configure(Export *export, const Invocation *call, PrError *error)
{
    const ConfigSection *flags = &call->arguments->request.flags;
    for (size_t i = 0; i < flags->count; i++) {
        if (!apply_flag(export, &flags->entries[i], error)) {
            return false;
        }
    }
    return (export->format_count > 0 || add_formats(export, "png", error)) &&
           check_paths(export, call->count, error);
}

static bool write_file(const char *path, PrText bytes, PrError *error)
{
    AtomicFile *file = atomic_file_create(path, error);
    bool ok = file != NULL && atomic_file_write(file, bytes, error) &&
              atomic_file_close(file, false, error) && atomic_file_publish(file, error);
    atomic_file_free(file);
    return ok;
}

/* `stem` is NULL for standard output. */
static bool export_figure(const Export *export, const Fig *figure, const char *stem,
                          PrBuffer *warnings, PrError *error)
{
    PlotlySize size = export->size;
    size.width = size.width > 0 ? size.width : figure->width;
    size.height = size.height > 0 ? size.height : figure->height;
    const char *warning = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < export->format_count; i++) {
        PrBuffer file = {0};
        ok = plotly_export(figure, size, export->formats[i], &file, &warning, error);
        if (ok && stem == NULL) {
            fwrite(file.data, 1, file.size, stdout);
        } else if (ok) {
            char *path = mem_format("%s/%s%s", export->folder, stem, export->formats[i]->suffix);
            ok = write_file(path, buffer_text(&file), error);
            free(path);
        }
        buffer_release(&file);
    }
    for (size_t i = 0; i < figure->note_count + (warning != NULL); i++) {
        buffer_format(warnings, "%s\n", i < figure->note_count ? figure->notes[i] : warning);
    }
    return ok;
}

/* The figures of a page are STEM-1, STEM-2 and so on, if there are several. */
static bool export_path(const Export *export, const char *path, PrBuffer *warnings, PrError *error)
{
    FigList list = {0};
    bool is_piped = text_equal(path, "-");
    bool ok = fig_read_file(path, &list, error);
    if (ok && is_piped && list.count > 1) {
        ok = error_set(error, "the page on standard input has %zu figures; name its file instead",
                       list.count);
    }
    for (size_t i = 0; ok && i < list.count; i++) {
        char *stem = list.count > 1 ? mem_format("%s-%zu", pr_path_stem(path), i + 1)
                                    : mem_format("%s", pr_path_stem(path));
        ok = export_figure(export, list.figures[i], is_piped ? NULL : stem, warnings, error) ||
             error_locate(error, (Place){is_piped ? "standard input" : path, 0});
        free(stem);
    }
    fig_list_release(&list);
    return ok;
}

/* One figure's fault does not stop the others. */
static bool export_item(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    Export *export = context;
    export->failed[item] =
        !export_path(export, export->paths[item], &export->outcomes[item], error);
    if (export->failed[item]) {
        buffer_clear(&export->outcomes[item]);
        buffer_add(&export->outcomes[item], error->message);
    }
    return true;
}

static bool tell_outcome(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    Export *export = context;
    PrText rest = buffer_text(&export->outcomes[item]);
    const char *name =
        text_equal(export->paths[item], "-") ? "standard input" : export->paths[item];
    if (export->failed[item]) {
        export->failures++;
        log_line(LOG_ERROR, "%s", rest.data);
    }
    while (!export->failed[item] && rest.size > 0) {
        PrText line = pr_text_cut(&rest, '\n');
        log_line(LOG_WARNING, "%s: %.*s", name, (int)line.size, line.data);
    }
    buffer_release(&export->outcomes[item]);
    return true;
}

int command_export(const Invocation *call)
{
    if (call->count == 0 || call->arguments->wants_help) {
        PrBuffer out = {0};
        buffer_add(&out, USAGE);
        help_print(&out);
        return call->arguments->wants_help ? STATUS_OK : STATUS_USAGE;
    }
    Export export = {call->words, ".", .size.scale = 1};
    PrError error;
    if (!configure(&export, call, &error)) {
        return command_fail(&error, STATUS_USAGE);
    }
    export.outcomes = mem_allocate(call->count, sizeof *export.outcomes);
    export.failed = mem_allocate(call->count, sizeof *export.failed);
    workers_run(call->count, export_item, tell_outcome, &export, &error);
    free(export.outcomes);
    free(export.failed);
    return export.failures == 0            ? STATUS_OK
           : export.failures < call->count ? STATUS_PARTIAL
                                           : STATUS_NO_REPORT;
}
