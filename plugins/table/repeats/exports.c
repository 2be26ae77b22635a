#include "table/repeats/exports.h"

#include "table/read/hash.h"
#include "table/repeats/entries.h"
#include "table/repeats/row_identity.h"

#include <limits.h>
#include <perfreport/kit/file_names.h>
#include <sys/stat.h>

enum { FEWEST_TELLING = 3, READING_BITS = 1 << 16 };

/* These may as well name two systems that run side by side. */
static const char AMBIGUOUS_WORDS[] = "old new backup";

/* Some of a file's rows from the time that later files cover. */
typedef struct Tally {
    size_t rows;
    size_t equal; /* to one of a later file */
} Tally;

typedef struct Export {
    Input *input;
    const char *series; /* interned */
    const char *date;   /* in its name */
    double modified;
    Span span;
    Span shared; /* earlier files reach to its `last`, and later ones back to its `first` */
    PrTime first_covered; /* the time of the first row that later files cover */
    const Input *twin;    /* a later file with one of its rows */
    Tally all;
    Tally telling;
    size_t revised;
    size_t timeless;     /* rows that a later file has too, but which prove nothing */
    bool is_crowded;     /* several rows share a subject */
    bool may_be_cut;     /* its last row is like no other */
    size_t subject_rows; /* of the subject being judged */
} Export;

typedef struct Comparison {
    const Plan *plan;
    RowIdentity identity;
    const Input *inputs;
    Export *files; /* by series, the oldest first */
    size_t count;
    Export **file_of; /* per input */
    Entries *entries;
    RowHashes hashes;
    uint8_t seen[READING_BITS / CHAR_BIT]; /* the readings of the file being entered */
} Comparison;

static int compare_ages(const void *left, const void *right)
{
    const Export *a = left;
    const Export *b = right;
    if (a->series != b->series) {
        return strcmp(a->series, b->series);
    }
    if (a->span.last != b->span.last) {
        return a->span.last < b->span.last ? -1 : 1;
    }
    if (strcmp(a->date, b->date) != 0) {
        return strcmp(a->date, b->date);
    }
    if (a->input->row_count != b->input->row_count) {
        return a->input->row_count < b->input->row_count ? -1 : 1;
    }
    if (a->modified != b->modified) {
        return a->modified < b->modified ? -1 : 1;
    }
    return a->input < b->input ? -1 : 1;
}

static Export describe(Input *input, Span span)
{
    /* A name without a date is that of the current file. */
    Export file = {input,        pr_path_series(input->file->name), .date = "~",
                   .span = span, .shared = {INT64_MAX, INT64_MIN},  .first_covered = PR_NULL_INT};
    pr_name_without_times(input->file->name, &file.date);
    struct stat status;
    if (stat(input->file->path, &status) == 0) {
        file.modified = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
    }
    return file;
}

static bool is_covered(const Export *file)
{
    return file->shared.first <= file->span.last;
}

/* Returns whether any two files of a series have a time in common. */
static bool find_shared_times(Export *files, size_t count)
{
    bool is_any_shared = false;
    for (size_t i = count; i-- > 1;) {
        Export *earlier = &files[i - 1];
        Export *later = &files[i];
        if (earlier->series == later->series) {
            later->shared.last = earlier->span.last;
            earlier->shared.first =
                later->span.first < later->shared.first ? later->span.first : later->shared.first;
            is_any_shared |= is_covered(earlier);
        }
    }
    return is_any_shared;
}

/* Readings tell once they change to something new. Quotas and sizes show at the first time, and
 * then only recur. */
static bool note_readings(Comparison *comparison, Export *file, PrTime time, uint64_t readings)
{
    if (file->first_covered == PR_NULL_INT) {
        file->first_covered = time;
        memset(comparison->seen, 0, sizeof comparison->seen);
    }
    uint8_t *byte = &comparison->seen[readings % READING_BITS / CHAR_BIT];
    unsigned bit = 1U << readings % CHAR_BIT;
    bool is_new = (*byte & bit) == 0;
    *byte |= bit;
    return is_new && readings != 0 && time != file->first_covered;
}

static bool enter_slice(void *context, const Slice *slice)
{
    Comparison *comparison = context;
    Export *file = comparison->file_of[slice->input - comparison->inputs];
    if (!is_covered(file) && file->shared.last < file->span.first) {
        return true;
    }
    RowIdentity identity = comparison->identity;
    RowHashes *hashes = &comparison->hashes;
    row_identity_hash(identity, comparison->plan, slice, hashes);
    for (size_t i = 0; i < slice->count && slice->first + i < file->input->row_count; i++) {
        PrTime time = identity.time != PR_NOT_FOUND ? slice->columns[identity.time][i].integer : 0;
        bool lacks_time = time == PR_NULL_INT;
        bool is_telling = !lacks_time && time >= file->shared.first &&
                          note_readings(comparison, file, time, hashes->readings[i]);
        if (lacks_time || time >= file->shared.first || time <= file->shared.last) {
            entries_add(
                comparison->entries,
                (Entry){.subject = hash_mix(hashes->subject[i], (uintptr_t)file->series),
                        .content = hashes->content[i],
                        .row = slice->first + i,
                        .file = (uint32_t)(file - comparison->files),
                        .lacks_time = lacks_time,
                        .is_covered = lacks_time ? is_covered(file) : time >= file->shared.first,
                        .is_telling = is_telling});
        }
    }
    return true;
}

/* `latest` is the last file with a row about the same subject. */
static void judge_row(const Comparison *comparison, const Entry *entry, const Export *latest,
                      bool is_equal)
{
    Export *file = &comparison->files[entry->file];
    Input *input = file->input;
    bool is_alone = file->subject_rows == 1 && latest->subject_rows == 1;
    bool is_revised = !is_equal && is_alone && latest != file && !entry->lacks_time;
    file->twin = is_equal ? latest->input : file->twin;
    if (is_equal || is_revised) {
        input->superseded[entry->row / CHAR_BIT] |= 1U << entry->row % CHAR_BIT;
    } else if (input->lacks_line_end && entry->row + 1 == input->row_count && !entry->lacks_time) {
        file->may_be_cut = true;
        return;
    }
    /* One long job makes an export cover times from which it has no other. */
    bool has_dated_ids =
        comparison->identity.id != PR_NOT_FOUND && comparison->identity.time != PR_NOT_FOUND;
    if (entry->lacks_time || (has_dated_ids && latest == file)) {
        file->timeless += is_equal;
        return;
    }
    file->is_crowded |= !is_alone;
    file->revised += is_revised;
    file->all.rows++;
    file->all.equal += is_equal;
    file->telling.rows += entry->is_telling;
    file->telling.equal += entry->is_telling && is_equal;
}

/* A row that one file has twice happened twice, so each later copy accounts for just one. */
static void judge_subject(void *context, const Entry *entries, size_t count)
{
    Comparison *comparison = context;
    Export *latest = comparison->files;
    for (size_t i = 0; i < count; i++) {
        Export *file = &comparison->files[entries[i].file];
        file->subject_rows++;
        latest = file > latest ? file : latest;
    }
    for (size_t i = 0, copies = 0, later_copies = 0; i < count; i++, copies++) {
        if (i > 0 && entries[i].content != entries[i - 1].content) {
            copies = later_copies = 0;
        } else if (i > 0 && entries[i].file != entries[i - 1].file) {
            later_copies = copies > later_copies ? copies : later_copies;
            copies = 0;
        }
        if (entries[i].is_covered) {
            judge_row(comparison, &entries[i], latest, copies < later_copies);
        }
    }
    for (size_t i = 0; i < count; i++) {
        comparison->files[entries[i].file].subject_rows = 0;
    }
}

/* A log may be rotated between equal events of one second or day, which is no overlap. */
static bool shares_rows(const Export *file, bool has_times)
{
    bool only_touches = has_times && file->shared.first == file->span.last;
    return file->all.equal > 0 && !(file->is_crowded && only_touches);
}

static bool gives_way(const Export *file)
{
    bool is_ambiguous = pr_name_has_word(file->input->short_name, AMBIGUOUS_WORDS) ||
                        pr_name_has_word(file->twin->short_name, AMBIGUOUS_WORDS);
    return (file->all.equal == file->all.rows && !is_ambiguous) ||
           (file->telling.equal >= FEWEST_TELLING && 2 * file->telling.equal > file->telling.rows);
}

static void settle(PrSource *source, Comparison *comparison)
{
    const char *settled_series = NULL;
    bool has_times = comparison->identity.time != PR_NOT_FOUND;
    for (Export *file = comparison->files; file < comparison->files + comparison->count; file++) {
        Input *input = file->input;
        if (has_times && shares_rows(file, has_times) && gives_way(file)) {
            settled_series = file->series;
            input->repeats_last_row = file->may_be_cut;
            pr_skip(source, input->file->name, 0, (int64_t)(file->all.equal + file->timeless),
                    "later files repeat some of its rows");
            if (file->revised > 0) {
                pr_skip(source, input->file->name, 0, (int64_t)file->revised,
                        "later files revise some of its rows");
            }
        } else {
            if (shares_rows(file, has_times) && 2 * file->all.equal > file->all.rows) {
                input->lookalike = file->twin;
            }
            free(input->superseded);
            input->superseded = NULL;
        }
        input->is_settled = file->series == settled_series;
    }
}

static bool compare_rows(const FirstPass *found, Comparison *comparison, Input *inputs,
                         PrError *error)
{
    comparison->file_of = pr_allocate(comparison->count, sizeof(Export *));
    for (Export *file = comparison->files; file < comparison->files + comparison->count; file++) {
        comparison->file_of[file->input - inputs] = file;
        if (is_covered(file)) {
            file->input->superseded = pr_allocate(file->input->row_count / CHAR_BIT + 1, 1);
        }
    }
    comparison->entries = entries_create((size_t)found->rows);
    SliceTaker taker = {.context = comparison, .take = enter_slice};
    bool ok = slices_walk(found, comparison->plan, inputs, comparison->count, &taker, error) &&
              entries_each_subject(comparison->entries, judge_subject, comparison, error);
    if (ok) {
        settle(found->settings->source, comparison);
    }
    entries_destroy(comparison->entries);
    free(comparison->file_of);
    return ok;
}

bool exports_compare(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                     const Span *spans, PrError *error)
{
    Comparison comparison = {plan, row_identity(found, plan), inputs, .count = count};
    bool has_times = comparison.identity.time != PR_NOT_FOUND;
    if (!has_times && comparison.identity.id == PR_NOT_FOUND) {
        return true;
    }
    comparison.files = pr_allocate(count, sizeof(Export));
    for (size_t i = 0; i < count; i++) {
        comparison.files[i] = describe(&inputs[i], has_times ? spans[i] : (Span){0, 0});
    }
    qsort(comparison.files, count, sizeof(Export), compare_ages);
    bool ok = !find_shared_times(comparison.files, count) ||
              compare_rows(found, &comparison, inputs, error);
    free(comparison.files);
    return ok;
}
