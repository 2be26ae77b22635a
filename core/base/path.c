#include "base/path.h"

#include "base/intern.h"
#include "base/memory.h"

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash == NULL) {
        return NULL;
    }
    return slash == path ? "/" : intern_path((PrText){path, (size_t)(slash - path)});
}

static PrText without_extension(PrText name)
{
    const char *dot = memrchr(name.data, '.', name.size);
    return dot != NULL && dot != name.data ? (PrText){name.data, (size_t)(dot - name.data)} : name;
}

const char *path_stem(const char *path)
{
    PrText name = pr_text_of(path);
    while (pr_text_ends(name, "/")) {
        name.size--;
    }
    const char *slash = memrchr(name.data, '/', name.size);
    if (slash != NULL) {
        name = pr_text_after(name, (size_t)(slash - name.data) + 1);
    }
    if (pr_text_ends(name, ".gz") || pr_text_ends(name, ".zst")) {
        name = without_extension(name);
    }
    return intern_path(without_extension(name));
}

const char *path_resolve(const char *folder, const char *path)
{
    if (pr_text_starts(pr_text_of(path), "~/") && getenv("HOME") != NULL) {
        folder = getenv("HOME");
        path += strlen("~/");
    }
    if (folder == NULL || path[0] == '/' || strcmp(path, "-") == 0 || strstr(path, "://") != NULL) {
        return intern_path(pr_text_of(path));
    }
    const char *slash = pr_text_ends(pr_text_of(folder), "/") ? "" : "/";
    char *joined = mem_format("%s%s%s", folder, slash, path);
    const char *kept = intern_path(pr_text_of(joined));
    free(joined);
    return kept;
}

const char *path_of_program(void)
{
    char *found = realpath("/proc/self/exe", NULL);
    const char *kept = found != NULL ? intern_path(pr_text_of(found)) : NULL;
    free(found);
    return kept;
}
