#include "table/repeats/entries.h"

enum { PAGE_ENTRIES = 128, ENTRIES_PER_SHARE = 1 << 16 };

/* A share's newest page is in memory, and leads back through its full ones in the spool. */
typedef struct Page {
    size_t previous_end; /* 0 for the first */
    size_t count;
    Entry entries[PAGE_ENTRIES];
} Page;

struct Entries {
    Spool spool;
    Page *shares;
    size_t share_count;
};

Entries *entries_create(size_t most)
{
    Entries *entries = pr_allocate(1, sizeof *entries);
    entries->share_count = most / ENTRIES_PER_SHARE + 1;
    entries->shares = pr_allocate(entries->share_count, sizeof(Page));
    return entries;
}

void entries_destroy(Entries *entries)
{
    spool_release(&entries->spool);
    free(entries->shares);
    free(entries);
}

void entries_add(Entries *entries, Entry entry)
{
    Page *page = &entries->shares[entry.subject % entries->share_count];
    page->entries[page->count++] = entry;
    if (page->count == PAGE_ENTRIES) {
        spool_append(&entries->spool, page, sizeof *page);
        page->previous_end = entries->spool.size;
        page->count = 0;
    }
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    if (a->subject != b->subject) {
        return a->subject < b->subject ? -1 : 1;
    }
    if (a->content != b->content) {
        return a->content < b->content ? -1 : 1;
    }
    if (a->file != b->file) {
        return a->file > b->file ? -1 : 1;
    }
    return a->row > b->row ? -1 : 1;
}

static bool load_share(const Spool *spool, Page page, PrBuffer *share, PrError *error)
{
    share->size = 0;
    pr_append(share, (PrText){(const char *)page.entries, page.count * sizeof(Entry)});
    while (page.previous_end > 0) {
        if (!spool_read(spool, page.previous_end - sizeof page, &page, sizeof page, error)) {
            return false;
        }
        pr_append(share, (PrText){(const char *)page.entries, sizeof page.entries});
    }
    return true;
}

static void take_subjects(Entry *entries, size_t count, SubjectTaker *take, void *context)
{
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end == count || entries[end].subject != entries[start].subject) {
            take(context, entries + start, end - start);
            start = end;
        }
    }
}

bool entries_each_subject(const Entries *entries, SubjectTaker *take, void *context, PrError *error)
{
    if (entries->spool.has_failed) {
        return pr_fail(error,
                       "there is no room for the temporary file that tells which rows the files "
                       "share; set TMPDIR to a folder with %zu free bytes a row",
                       sizeof(Entry) + sizeof(uint64_t));
    }
    PrBuffer share = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < entries->share_count; i++) {
        ok = load_share(&entries->spool, entries->shares[i], &share, error);
        if (ok && share.size > 0) {
            take_subjects((Entry *)share.data, share.size / sizeof(Entry), take, context);
        }
    }
    free(share.data);
    return ok;
}
