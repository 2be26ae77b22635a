/* Rows reduced to hashes, and brought together by what they are about. They wait in a temporary
 * file, and only a share of them is in memory at a time. */
#ifndef TABLE_REPEATS_ENTRIES_H
#define TABLE_REPEATS_ENTRIES_H

#include "table/read/spool.h"

typedef struct Entry {
    uint64_t subject; /* its time, and its keys or its id */
    uint64_t content;
    size_t row;
    uint32_t file;
    bool lacks_time;
    bool is_covered; /* a later file covers its time */
    bool is_telling; /* two idle or steady systems would not agree on it */
} Entry;

typedef struct Entries Entries;

/* Gets all the entries of one subject: by their content, and then the last file first. */
typedef void SubjectTaker(void *context, const Entry *entries, size_t count);

/* For at most about so many. */
Entries *entries_create(size_t most);
void entries_destroy(Entries *entries);

void entries_add(Entries *entries, Entry entry);
bool entries_each_subject(const Entries *entries, SubjectTaker *take, void *context,
                          PrError *error);

#endif
