#include "ghbalance/read/file_names.h"

static PrText without_last(PrText name, const char *characters)
{
    while (name.size > 0 && strchr(characters, name.data[name.size - 1]) != NULL) {
        name.size--;
    }
    return name;
}

/* Each may have a rotation's number or date after it, as in unit.log.1.gz. */
static PrText without_extensions(PrText name)
{
    static const char *const EXTENSIONS[] = {".gz",  ".zst", ".xz",   ".bz2",   ".txt",   ".log",
                                             ".out", ".xml", ".json", ".jsonl", ".ndjson"};
    for (size_t i = 0; i < PR_COUNT(EXTENSIONS); i++) {
        PrText extension = pr_text_of(EXTENSIONS[i]);
        PrText rest =
            pr_text_ends_any_case(name, extension) ? name : without_last(name, "0123456789.-");
        if (pr_text_ends_any_case(rest, extension) && rest.size > extension.size) {
            name.size = rest.size - extension.size;
        }
    }
    return name;
}

/* "unit" for "unit (1)", which is a second download as likely as a shard. */
static PrText without_count(PrText name)
{
    PrText rest = pr_text_ends(name, ")") ? without_last(name, "0123456789)") : name;
    return pr_text_ends(rest, "(") ? without_last(rest, " (") : name;
}

/* The NAME of "3_NAME.txt"; empty for any other. */
static PrText numbered_name(PrText name)
{
    size_t digits = 0;
    while (digits < name.size && name.data[digits] >= '0' && name.data[digits] <= '9') {
        digits++;
    }
    PrText rest = pr_text_after(name, digits);
    if (digits == 0 || !pr_text_starts(rest, "_") || !pr_text_ends(rest, ".txt")) {
        return (PrText){name.data, 0};
    }
    return without_extensions(pr_text_after(rest, 1));
}

void file_names_note(PrDict *whole_logs, const char *path)
{
    PrText name = pr_text_of(pr_path_name(path));
    PrText job = numbered_name(name);
    if (job.size > 0) {
        const char *steps_folder =
            pr_intern_format("%.*s%.*s", (int)(name.data - path), path, (int)job.size, job.data);
        pr_dict_add(whole_logs, pr_text_of(steps_folder));
    }
}

FileRole file_names_role(const PrDict *whole_logs, const char *path)
{
    PrText name = pr_text_of(pr_path_name(path));
    const char *folder = pr_path_folder(path);
    PrText numbered = numbered_name(name);
    bool is_nested = pr_text_holds(pr_text_of(folder), ".zip/");
    /* Maven and Gradle write a report for each class. */
    bool is_class_report = pr_text_starts(name, "TEST-") && pr_text_ends(name, ".xml");
    FileRole role = {
        .is_part = is_class_report || (numbered.size > 0 && is_nested),
        .is_copy = numbered.size > 0 && folder != NULL &&
                   pr_dict_find(whole_logs, pr_text_of(folder)) != PR_NOT_FOUND,
    };
    PrText job = numbered.size > 0 ? numbered : without_extensions(name);
    if (role.is_part) {
        job = pr_text_of(folder != NULL ? pr_path_name(folder) : "tests");
        folder = folder != NULL ? pr_path_folder(folder) : NULL;
    }
    role.job = pr_intern(job);
    role.run = pr_intern_string(folder != NULL ? folder : ".");
    job = without_count(job);
    role.kin = pr_intern_format("%s/%.*s", role.run, (int)job.size, job.data);
    return role;
}
