/* A log may stand twice in a source: under another name and compression, or as a part of the log
 * that darshan-merge made of it. Its records tell, since no other process has their time stamps. */
#include "iotrace/darshan/darshan.h"

#include "iotrace/darshan/records.h"
#include "iotrace/model/fingerprint.h"

/* The fingerprints of a log's records. */
typedef struct Prints {
    Log *log;
    uint64_t *items;
    size_t count;
    size_t first_count; /* those of its first module that has counters */
} Prints;

static void add_module(Prints *prints, Region *region, const Slot *slot, size_t record_size)
{
    region_enter(region, slot->module, slot->extent, prints->log->compression);
    char record[LARGEST_RECORD];
    while (region_has_more(region) && region_read(region, record, record_size)) {
        prints->items = pr_array_append(prints->items, prints->count, sizeof *prints->items);
        prints->items[prints->count++] = fingerprint_add(0, (PrText){record, record_size});
    }
}

/* None for a damaged log, which is for its reader to report. */
static Prints prints_of(Log *log)
{
    Prints prints = {.log = log};
    PrError ignored;
    Region *region = region_open(log->file, &ignored);
    for (const Slot *slot = log->slots; slot < log->slots + log->slot_count; slot++) {
        const RecordLayout *layout =
            slot->module != NULL ? record_layout(slot->module, slot->version) : NULL;
        if (layout != NULL && slot->extent.size > 0) {
            add_module(&prints, region, slot, record_size(layout));
            prints.first_count = prints.first_count > 0 ? prints.first_count : prints.count;
        }
    }
    if (region_has_failed(region)) {
        prints.count = prints.first_count = 0;
    }
    region_close(region);
    return prints;
}

static int compare_counts(const void *first, const void *second)
{
    const Prints *a = first;
    const Prints *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->log > b->log) - (a->log < b->log);
}

static PrText print_at(const Prints *prints, size_t index)
{
    return (PrText){(const char *)&prints->items[index], sizeof *prints->items};
}

/* Later modules are no evidence: every process has the same unused <STDIN>. */
static bool is_repeated(const Prints *prints, const PrDict *seen)
{
    size_t known = 0;
    while (known < prints->first_count &&
           pr_dict_find(seen, print_at(prints, known)) != PR_NOT_FOUND) {
        known++;
    }
    return known > 0 && known == prints->first_count;
}

/* Those with most records are kept. Leaves `file` NULL in the others. */
static void drop_among(const Context *context, Log *logs, size_t count)
{
    Prints *all = pr_allocate(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = prints_of(&logs[i]);
    }
    qsort(all, count, sizeof *all, compare_counts);
    PrDict *seen = pr_dict_create();
    for (Prints *prints = all; prints < all + count; prints++) {
        if (is_repeated(prints, seen)) {
            pr_note(context->source, PR_INFO, prints->log->file->name, 0,
                    "its records are in another log, so it was left out");
            log_release(prints->log);
            prints->log->file = NULL;
        }
        for (size_t i = 0; prints->log->file != NULL && i < prints->count; i++) {
            pr_dict_add(seen, print_at(prints, i));
        }
        free(prints->items);
    }
    pr_dict_destroy(seen);
    free(all);
}

/* The ranks of one program start within a moment of each other, and their logs give the number of
 * them all. */
static bool may_be_one_program(const Log *first, const Log *log)
{
    double delay = (double)(log->start - first->start) / (double)PR_SECOND;
    return log->job == first->job && log->user == first->user &&
           (delay == 0 ||
            (log->ranks > 1 && log->ranks == first->ranks && delay < first->runtime - 1));
}

void jobs_drop_repeated_logs(const Context *context, JobList *list)
{
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < list->log_count; first = end) {
        for (end = first + 1; end < list->log_count; end++) {
            if (!may_be_one_program(&list->logs[first], &list->logs[end])) {
                break;
            }
        }
        if (end - first > 1) {
            drop_among(context, list->logs + first, end - first);
        }
        for (size_t i = first; i < end; i++) {
            if (list->logs[i].file != NULL) {
                list->logs[kept++] = list->logs[i];
            }
        }
    }
    list->log_count = kept;
}
