#include "input/stamps.h"

#include "base/dict.h"
#include "base/memory.h"

#include <time.h>

/* A file could change again within one tick of its file system's clock, and keep its times. */
static const double FINE_TICK_S = 0.02;
static const double COARSE_TICK_S = 2;

static bool has_settled(struct timespec changed)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age_s =
        difftime(now.tv_sec, changed.tv_sec) + (double)(now.tv_nsec - changed.tv_nsec) / PR_SECOND;
    return age_s > (changed.tv_nsec != 0 ? FINE_TICK_S : COARSE_TICK_S);
}

void stamps_add(Stamps *stamps, const char *path, const struct stat *status)
{
    if (stamps->paths == NULL) {
        stamps->paths = dict_create();
    }
    size_t known = dict_count(stamps->paths);
    if (!has_settled(status->st_ctim) || dict_add(stamps->paths, pr_text_of(path)) < known) {
        return;
    }
    const int64_t signs[] = {(int64_t)status->st_ino, status->st_size,
                             status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
                             status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    stamps->values = mem_append(stamps->values, known, sizeof *stamps->values);
    stamps->values[known] = hash_bytes((PrText){(const char *)signs, sizeof signs});
}

uint64_t stamps_find(const Stamps *stamps, const char *path)
{
    size_t number =
        stamps->paths != NULL ? dict_find(stamps->paths, pr_text_of(path)) : PR_NOT_FOUND;
    return number != PR_NOT_FOUND ? stamps->values[number] : 0;
}

void stamps_release(Stamps *stamps)
{
    dict_destroy(stamps->paths);
    free(stamps->values);
}
