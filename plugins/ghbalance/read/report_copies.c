#include "ghbalance/read/report_copies.h"

#include <stdlib.h>

/* So many different fractions of a second do not recur by chance. */
enum { TELLING_TIMES = 2 };
/* Without a limit, a thousand equal reports would be compared in a million pairs. */
enum { MOST_CANDIDATES = 64 };

/* Keys are without padding, for a dictionary. */
typedef struct CaseKey {
    const char *name;
    double elapsed;
    PrTime stamp;
    size_t outcome;
    size_t occurrence; /* among equal cases of its report */
} CaseKey;

typedef struct Holding {
    size_t key;
    size_t report;
} Holding;

/* An attempt's place among those with its key. */
typedef struct Case {
    Holding holding;
    size_t earlier; /* PR_NOT_FOUND for the first */
} Case;

typedef struct Holders {
    size_t count;
    size_t last;
} Holders;

typedef struct Search {
    const Attempt *attempts;
    const Report *reports;
    size_t report_count;
    bool *is_copy; /* by attempt, as is the next */
    Case *cases;
    Holders *holders; /* by key */
    PrDict *holdings; /* of the keys that recur; numbers `held` */
    size_t *held;
} Search;

#define BYTES_OF(key) ((PrText){(const char *)&(key), sizeof(key)})

/* TestNG writes two sets of reports, each in a folder of its own, and Maven a third above them.
 * Their clocks differ, so a class is taken from the first of these reporters that has it. */
static void mark_testng_copies(Search *search, size_t attempt_count)
{
    PrDict *classes = pr_dict_create();
    unsigned *reporters = pr_allocate(attempt_count, sizeof *reporters); /* a bit for each */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < search->report_count; i++) {
            const Report *report = &search->reports[i];
            unsigned own = 1U << report->reporter;
            const char *home = report->folder;
            if (report->reporter != REPORTER_OTHER && home != NULL) {
                home = pr_intern_string(pr_path_folder(home));
            }
            for (size_t k = report->first; k < report->first + report->count; k++) {
                const char *key[] = {home, search->attempts[k].group};
                unsigned *all = &reporters[pr_dict_add(classes, BYTES_OF(key))];
                *all |= own;
                search->is_copy[k] = (*all & (own - 1)) != 0;
            }
        }
    }
    free(reporters);
    pr_dict_destroy(classes);
}

static void list_cases(Search *search, size_t attempt_count)
{
    PrDict *keys = pr_dict_create();
    size_t *repeats = pr_allocate(attempt_count, sizeof *repeats);
    for (size_t i = 0; i < search->report_count; i++) {
        const Report *report = &search->reports[i];
        for (size_t k = report->first; k < report->first + report->count; k++) {
            const Attempt *attempt = &search->attempts[k];
            CaseKey key = {attempt->written, attempt->elapsed, attempt->stamp, attempt->outcome, 0};
            size_t number = pr_dict_add(keys, BYTES_OF(key));
            const Holders *first = &search->holders[number];
            key.occurrence =
                first->count > 0 && first->last >= report->first ? repeats[number] + 1 : 0;
            repeats[number] = key.occurrence;
            number = key.occurrence > 0 ? pr_dict_add(keys, BYTES_OF(key)) : number;
            Holders *holders = &search->holders[number];
            search->cases[k] = (Case){{number, i}, holders->count ? holders->last : PR_NOT_FOUND};
            *holders = (Holders){holders->count + 1, k};
        }
    }
    free(repeats);
    pr_dict_destroy(keys);
}

static void index_holdings(Search *search)
{
    for (size_t i = 0; i < search->report_count; i++) {
        const Report *report = &search->reports[i];
        for (size_t k = report->first; k < report->first + report->count; k++) {
            if (search->holders[search->cases[k].holding.key].count > 1) {
                search->held[pr_dict_add(search->holdings, BYTES_OF(search->cases[k].holding))] = k;
            }
        }
    }
}

/* The attempt of that report which equals this one, or PR_NOT_FOUND. */
static size_t counterpart(const Search *search, size_t attempt, size_t report)
{
    Holding holding = {search->cases[attempt].holding.key, report};
    size_t number = pr_dict_find(search->holdings, BYTES_OF(holding));
    return number != PR_NOT_FOUND ? search->held[number] : PR_NOT_FOUND;
}

static bool lies_within(const char *folder, const char *outer)
{
    return outer == NULL || folder == outer ||
           (pr_text_starts(pr_text_of(folder), outer) && folder[strlen(outer)] == '/');
}

static bool has_telling_times(const Attempt *attempts, size_t count)
{
    size_t telling = 0;
    for (size_t i = 0; i < count && telling < TELLING_TIMES; i++) {
        double elapsed = attempts[i].elapsed;
        telling += elapsed > 0.01 && elapsed != round(elapsed) &&
                   (i == 0 || elapsed != attempts[i - 1].elapsed);
    }
    return telling >= TELLING_TIMES;
}

/* Two runs of quick tests may agree by chance, so it takes two of three signs: a time stamp that
 * they share, one's folder within the other's, and times that tell. */
static bool repeats(const Search *search, const Report *part, size_t other, bool is_telling)
{
    const Report *whole = &search->reports[other];
    bool is_stamped = search->attempts[part->first].stamp != PR_NULL_INT;
    bool is_near =
        lies_within(part->folder, whole->folder) || lies_within(whole->folder, part->folder);
    bool is_repeat = whole != part && (whole->count > part->count || part->is_of_a_class) &&
                     is_stamped + is_near + is_telling >= 2;
    for (size_t i = part->first; is_repeat && i < part->first + part->count; i++) {
        is_repeat = counterpart(search, i, other) != PR_NOT_FOUND;
    }
    return is_repeat;
}

static const Holders *fewest_holders(const Search *search, const Report *part)
{
    const Holders *fewest = &search->holders[search->cases[part->first].holding.key];
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const Holders *holders = &search->holders[search->cases[i].holding.key];
        fewest = holders->count < fewest->count ? holders : fewest;
    }
    return fewest;
}

/* The part is kept, since its name tells its shard or module. */
static void mark_repeats_of(Search *search, const Report *part)
{
    bool is_telling = has_telling_times(&search->attempts[part->first], part->count);
    size_t at = fewest_holders(search, part)->last;
    for (int tries = 0; at != PR_NOT_FOUND && tries < MOST_CANDIDATES; tries++) {
        size_t other = search->cases[at].holding.report;
        if (repeats(search, part, other, is_telling)) {
            for (size_t i = part->first; i < part->first + part->count; i++) {
                search->is_copy[counterpart(search, i, other)] |= !search->is_copy[i];
            }
        }
        at = search->cases[at].earlier;
    }
}

static void drop_emptied_jobs(History *history, const bool *is_emptied)
{
    size_t *indexes = pr_allocate(history->job_count, sizeof *indexes);
    size_t kept = 0;
    for (size_t i = 0; i < history->job_count; i++) {
        indexes[i] = kept;
        history->jobs[kept] = history->jobs[i];
        kept += !is_emptied[i];
    }
    history->job_count = kept;
    for (size_t i = 0; i < history->attempt_count; i++) {
        history->attempts[i].job = indexes[history->attempts[i].job];
    }
    for (size_t i = 0; i < history->part_count; i++) {
        history->parts[i].job = indexes[history->parts[i].job];
    }
    free(indexes);
}

static void drop_copies(History *history, const bool *is_copy)
{
    bool *is_emptied = pr_allocate(history->job_count, sizeof *is_emptied);
    size_t kept = 0;
    for (size_t i = 0; i < history->attempt_count; i++) {
        is_emptied[history->attempts[i].job] |= is_copy[i];
        history->attempts[kept] = history->attempts[i];
        kept += !is_copy[i];
    }
    if (kept < history->attempt_count) {
        pr_note(history->source, PR_INFO, NULL, 0, "reports overlap: %s counted once",
                pr_counted((int64_t)(history->attempt_count - kept), "repeated result"));
    }
    history->attempt_count = kept;
    for (size_t i = 0; i < kept; i++) {
        is_emptied[history->attempts[i].job] = false;
    }
    for (size_t i = 0; i < history->part_count; i++) {
        is_emptied[history->parts[i].job] = false;
    }
    drop_emptied_jobs(history, is_emptied);
    free(is_emptied);
}

void report_copies_drop(History *history, const Report *reports, size_t count)
{
    if (count < 2) {
        return;
    }
    size_t attempt_count = history->attempt_count;
    Search search = {history->attempts,
                     reports,
                     count,
                     .is_copy = pr_allocate(attempt_count, sizeof(bool)),
                     .cases = pr_allocate(attempt_count, sizeof(Case)),
                     .holders = pr_allocate(attempt_count, sizeof(Holders)),
                     .holdings = pr_dict_create(),
                     .held = pr_allocate(attempt_count, sizeof(size_t))};
    mark_testng_copies(&search, attempt_count);
    list_cases(&search, attempt_count);
    index_holdings(&search);
    for (size_t i = 0; i < count; i++) {
        mark_repeats_of(&search, &reports[i]);
    }
    drop_copies(history, search.is_copy);
    free(search.held);
    pr_dict_destroy(search.holdings);
    free(search.holders);
    free(search.cases);
    free(search.is_copy);
}
