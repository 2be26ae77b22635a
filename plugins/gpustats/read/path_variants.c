/* A node's log goes by several names: archive/node1.csv, node1.bak/gpu.csv, node1-restart.csv. */
#include "ascii.h"
#include "naming.h"
#include <perfreport/kit/file_names.h>

enum { SHORTEST_REMARK = 3 /* node1-a may be a host */, HEAD_BYTES = 2 << 10 };

static PrText read_head(const Log *log, char *bytes)
{
    PrError unused;
    PrStream *stream = pr_stream_open(log->file.path, PR_READ_TEXT, &unused);
    size_t size = stream != NULL ? pr_stream_read(stream, bytes, HEAD_BYTES) : 0;
    pr_stream_close(stream, NULL);
    return (PrText){bytes, size};
}

bool logs_start_as_one(const Log *one, const Log *other)
{
    PrTime start = log_start(one).first;
    if (start == PR_NULL_INT || start != log_start(other).first || start % PR_SECOND == 0) {
        return false;
    }
    char bytes[2][HEAD_BYTES];
    PrText first = read_head(one, bytes[0]);
    PrText second = read_head(other, bytes[1]);
    size_t size = first.size < second.size ? first.size : second.size;
    return size > 0 && memcmp(first.data, second.data, size) == 0;
}

/* Numbers are left aside, since gpu.log.1 may be another rank's than gpu.log. */
static size_t count_words(PrText text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += is_letter(text.data[i]) && (i == 0 || !is_letter(text.data[i - 1]));
    }
    return count;
}

void drop_copy_marks(PrText *paths, size_t count)
{
    PrDict *distinct = pr_dict_create();
    PrDict *series = pr_dict_create();
    size_t *series_of_distinct = pr_allocate(count, sizeof(size_t));
    size_t *series_of = pr_allocate(count, sizeof(size_t));
    PrText *plainest = pr_allocate(count, sizeof(PrText)); /* of each series */
    for (size_t i = 0; i < count; i++) {
        size_t known = pr_dict_count(distinct);
        size_t number = pr_dict_add(distinct, paths[i]);
        if (number == known) {
            size_t own = pr_dict_add(series, pr_text_of(pr_path_series(pr_intern(paths[i]))));
            if (plainest[own].data == NULL || count_words(paths[i]) < count_words(plainest[own])) {
                plainest[own] = paths[i];
            }
            series_of_distinct[number] = own;
        }
        series_of[i] = series_of_distinct[number];
    }
    for (size_t i = 0; pr_dict_count(series) < pr_dict_count(distinct) && i < count; i++) {
        PrText plain = plainest[series_of[i]];
        paths[i] = count_words(plain) < count_words(paths[i]) ? plain : paths[i];
    }
    free(plainest);
    free(series_of);
    free(series_of_distinct);
    pr_dict_destroy(series);
    pr_dict_destroy(distinct);
}

/* "node1" of "node1-gpu-restart". */
static PrText stem_of(PrText host)
{
    size_t size = host.size;
    while (size > 0 && !pr_is_digit(host.data[size - 1])) {
        size--;
    }
    bool has_remark = size > 0 && host.size - size > SHORTEST_REMARK && !is_letter(host.data[size]);
    return has_remark ? (PrText){host.data, size} : host;
}

/* a100-east and a100-west are two hosts, unless there is one called a100. */
static bool is_host(const Naming *naming, const PrDict *names, PrText stem)
{
    return pr_dict_find(names, stem) != PR_NOT_FOUND ||
           naming_find(naming, SEEK_NODE, stem).size == stem.size;
}

void drop_words_after_hosts(const Naming *naming, PrText *hosts, size_t count)
{
    PrDict *names = pr_dict_create();
    PrDict *stems = pr_dict_create();
    for (size_t i = 0; i < count; i++) {
        pr_dict_add(names, hosts[i]);
    }
    for (size_t i = 0; i < pr_dict_count(names); i++) {
        PrText name = pr_dict_key(names, i);
        pr_dict_add(stems, is_host(naming, names, stem_of(name)) ? stem_of(name) : name);
    }
    for (size_t i = 0; pr_dict_count(stems) < pr_dict_count(names) && i < count; i++) {
        PrText stem = stem_of(hosts[i]);
        hosts[i] = pr_dict_find(stems, stem) != PR_NOT_FOUND ? stem : hosts[i];
    }
    pr_dict_destroy(stems);
    pr_dict_destroy(names);
}
