#include <perfreport/kit.h>

const char *pr_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *pr_path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash == NULL) {
        return NULL;
    }
    return slash == path ? "/" : pr_intern_path((PrText){path, (size_t)(slash - path)});
}

static PrText without_extension(PrText name)
{
    const char *dot = memrchr(name.data, '.', name.size);
    return dot != NULL && dot != name.data ? (PrText){name.data, (size_t)(dot - name.data)} : name;
}

const char *pr_path_stem(const char *path)
{
    PrText name = pr_text_of(path);
    while (pr_text_ends(name, "/")) {
        name.size--;
    }
    const char *slash = memrchr(name.data, '/', name.size);
    if (slash != NULL) {
        name = pr_text_after(name, (size_t)(slash - name.data) + 1);
    }
    if (pr_text_ends(name, ".gz") || pr_text_ends(name, ".zst") || pr_text_ends(name, ".xz") ||
        pr_text_ends(name, ".bz2") || pr_text_ends(name, ".lz4")) {
        name = without_extension(name);
    }
    return pr_intern_path(without_extension(name));
}

const char *pr_path_join(const char *folder, const char *name)
{
    char *joined =
        pr_format("%s%s%s", folder, pr_text_ends(pr_text_of(folder), "/") ? "" : "/", name);
    const char *kept = pr_intern_path(pr_text_of(joined));
    free(joined);
    return kept;
}
