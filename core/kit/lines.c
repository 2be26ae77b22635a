#include <perfreport/kit.h>

static bool read_file(PrSource *source, const PrFile *file, PrLineStep take, void *context,
                      PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    for (PrLine line; pr_stream_next_line(stream, &line);) {
        if (pr_text_trim(line.text).size == 0) {
            continue;
        }
        const char *fault = line.lacks_end ? "the last line has no end, so it may be half written"
                                           : take(source, line.text, context);
        if (fault != NULL) {
            pr_skip(source, file->name, line.number, 1, "%s", fault);
        }
    }
    if (pr_stream_is_cut(stream)) {
        pr_note(source, PR_WARNING, file->name, 0, "the file is cut short");
    }
    return pr_stream_close(stream, error);
}

bool pr_each_line(PrSource *source, PrLineStep take, void *context, PrError *error)
{
    const PrFile *files = NULL;
    size_t count = 0;
    bool ok = pr_files(source, PR_FILES_CLAIMED, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_file(source, &files[i], take, context, error);
    }
    return ok;
}
