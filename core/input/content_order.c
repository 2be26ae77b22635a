#include "input/content_order.h"

#include "base/memory.h"
#include "base/workers.h"
#include "input/unpack.h"

/* Most files differ within their heads, and are not opened again. */
enum { HEAD_SIZE = 2 << 10, BLOCK_SIZE = 64 << 10 };

static Likeness compare_bytes(PrText a, PrText b)
{
    size_t least = a.size < b.size ? a.size : b.size;
    int order = memcmp(a.data, b.data, least);
    if (order == 0) {
        return (Likeness){(a.size > b.size) - (a.size < b.size), (int64_t)least, true};
    }
    size_t shared = 0;
    while (a.data[shared] == b.data[shared]) {
        shared++;
    }
    return (Likeness){order, (int64_t)shared, false};
}

static Likeness compare_streams(Unpacker *first, Unpacker *second)
{
    char *room = mem_resize(NULL, 2, BLOCK_SIZE);
    Likeness block;
    int64_t shared = 0;
    do {
        block = compare_bytes(
            (PrText){room, unpack_read(first, room, BLOCK_SIZE)},
            (PrText){room + BLOCK_SIZE, unpack_read(second, room + BLOCK_SIZE, BLOCK_SIZE)});
        shared += block.shared;
    } while (block.shared == BLOCK_SIZE);
    free(room);
    return (Likeness){block.order, shared,
                      block.is_start && !first->has_failed && !second->has_failed};
}

static Likeness compare_files(const PrFile *a, const PrFile *b)
{
    Unpacker first;
    Unpacker second;
    bool is_open = unpack_open(&first, a->path, &first.error);
    is_open = unpack_open(&second, b->path, &second.error) && is_open;
    first.counts_progress = second.counts_progress = false;
    Likeness likeness = is_open ? compare_streams(&first, &second) : (Likeness){0};
    unpack_close(&first);
    unpack_close(&second);
    return likeness;
}

static Likeness compare(Content *a, Content *b)
{
    Likeness likeness = compare_bytes(a->head, b->head);
    if (likeness.shared == HEAD_SIZE) {
        likeness = a->compared_with == b ? a->likeness : compare_files(a->file, b->file);
    }
    Content *first = likeness.order <= 0 ? a : b;
    first->compared_with = first == a ? b : a;
    first->likeness = likeness;
    first->likeness.order = -abs(likeness.order);
    return likeness;
}

static int compare_for_sorting(const void *a, const void *b)
{
    return compare(*(Content *const *)a, *(Content *const *)b).order;
}

static bool read_head(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    Content *content = ((Content **)context)[item];
    char bytes[HEAD_SIZE];
    PrText head = {bytes, unpack_peek(content->file->path, bytes, sizeof bytes)};
    content->head = (PrText){mem_copy(head), head.size};
    return true;
}

void contents_sort(Content **contents, size_t count)
{
    PrError unused;
    workers_run(count, read_head, NULL, contents, &unused);
    qsort(contents, count, sizeof(Content *), compare_for_sorting);
    for (size_t i = 0; i < count; i++) {
        Likeness likeness = i + 1 < count ? compare(contents[i], contents[i + 1]) : (Likeness){0};
        /* A file that changed meanwhile may be out of order. */
        contents[i]->likeness = likeness.order <= 0 ? likeness : (Likeness){0};
        contents[i]->compared_with = NULL;
    }
}

void content_release(Content *content)
{
    free((char *)content->head.data);
}
