#include "gpu_names.h"

enum { UUID_TAIL = 8, UTF8_KIND_MASK = 0xC0, UTF8_CONTINUATION = 0x80 };

/* dcgmi's "GPU-I 49" needs no second "GPU". */
static const char *prefix_of(const char *label)
{
    return pr_text_starts(pr_text_of(label), "GPU") ? "" : "GPU ";
}

static const char *full_name(const Gpu *gpu, const char *label)
{
    const char *place = gpu->node != NULL ? gpu->node : gpu->run;
    if (place != NULL) {
        return pr_intern_format("%s %s%s", place, prefix_of(label), label);
    }
    return gpu->job != NULL ? pr_intern_format("job %s %s%s", gpu->job, prefix_of(label), label)
                            : label;
}

const char *gpu_title(const Gpu *gpu)
{
    return gpu->name != gpu->label ? gpu->name
                                   : pr_intern_format("%s%s", prefix_of(gpu->label), gpu->label);
}

const char *uuid_tail(const char *uuid)
{
    size_t start = strlen(uuid) > UUID_TAIL ? strlen(uuid) - UUID_TAIL : 0;
    while (start > 0 && (uuid[start] & UTF8_KIND_MASK) == UTF8_CONTINUATION) {
        start--;
    }
    return pr_intern_string(uuid + start);
}

static bool claim_label(Cluster *cluster, Gpu *gpu, const char *label)
{
    size_t taken = pr_dict_count(cluster->gpu_names);
    gpu->label = label;
    gpu->name = full_name(gpu, label);
    return pr_dict_add(cluster->gpu_names, pr_text_of(gpu->name)) == taken;
}

/* By its index if its node is known, else by the end of its UUID, unless another GPU has the same.
 */
static void name_gpu(Cluster *cluster, Gpu *gpu)
{
    if (gpu->uuid == NULL) {
        claim_label(cluster, gpu, gpu->label);
    } else if ((gpu->node == NULL || gpu->index == NULL ||
                !claim_label(cluster, gpu, gpu->index)) &&
               !claim_label(cluster, gpu, uuid_tail(gpu->uuid))) {
        claim_label(cluster, gpu, gpu->uuid);
    }
}

static Gpu *enter_gpu(Cluster *cluster, const Log *log, const GpuId *id)
{
    bool has_uuid = id->field == FIELD_UUID;
    const char *node = id->node != NULL ? id->node : log->node;
    bool is_jobs_own =
        !has_uuid && node == NULL && cluster->has_many_jobs && !cluster->options->one_node;
    const char *index = log->gpu_number != NULL ? log->gpu_number : id->index;
    const char *label = log->gpu_number != NULL && !has_uuid ? log->gpu_number : id->id;
    if (log->suffix != NULL && !has_uuid) {
        label = pr_intern_format("%s (%s)", label, log->suffix);
    }
    const char *key[] = {label, has_uuid ? NULL : node, is_jobs_own ? log->job : NULL,
                         has_uuid || node != NULL || log->job != NULL ? NULL : log->run};
    size_t number = pr_dict_add(cluster->gpu_keys, (PrText){(const char *)key, sizeof key});
    if (number == cluster->gpu_count) {
        PrArena *arena = pr_arena(cluster->options->source);
        Gpu *gpu = pr_arena_allocate(arena, 1, sizeof *gpu);
        gpu->label = label;
        gpu->job = key[2];
        gpu->run = key[3];
        gpu->is_of_one_log = log->suffix != NULL && !has_uuid;
        gpu->uuid = has_uuid ? id->id : NULL;
        gpu->index = has_uuid ? index : NULL;
        gpu->span = EMPTY_SPAN;
        gpu->memory_errors =
            (MemoryErrors){{NAN, PR_NULL_INT}, .span = EMPTY_SPAN, .lowest = NAN, .highest = NAN};
        gpu->tally = tally_empty();
        cluster->gpus = pr_arena_append(arena, cluster->gpus, number, sizeof(Gpu *));
        cluster->gpus[cluster->gpu_count++] = gpu;
    }
    Gpu *gpu = cluster->gpus[number];
    gpu->node = gpu->node == NULL && gpu->name == NULL ? node : gpu->node;
    gpu->model = gpu->model != NULL ? gpu->model : id->model;
    gpu->is_partitioned |= id->is_partitioned;
    return gpu;
}

Gpu *find_gpu(Cluster *cluster, const Log *log, const GpuId *id)
{
    Gpu *gpu = enter_gpu(cluster, log, id);
    if (gpu->name == NULL) {
        name_gpu(cluster, gpu);
    }
    return gpu;
}

static int compare_authority(const void *a, const void *b)
{
    const Log *left = *(const Log *const *)a;
    const Log *right = *(const Log *const *)b;
    if (left->first_gpu_count != right->first_gpu_count) {
        return left->first_gpu_count > right->first_gpu_count ? -1 : 1;
    }
    if (left->surveyed.first != right->surveyed.first) {
        return left->surveyed.first > right->surveyed.first ? -1 : 1;
    }
    return (left > right) - (left < right);
}

/* Inside a job the GPUs are numbered from 0, whichever they are. So a GPU takes its index from the
 * log that has the most GPUs, and of those from the newest. */
void name_surveyed_gpus(Cluster *cluster)
{
    const Logs *logs = cluster->logs;
    const Log **order = pr_allocate(logs->count, sizeof(Log *));
    for (size_t i = 0; i < logs->count; i++) {
        order[i] = &logs->items[i];
    }
    qsort(order, logs->count, sizeof(Log *), compare_authority);
    for (size_t i = 0; i < logs->count; i++) {
        for (size_t gpu = 0; gpu < order[i]->first_gpu_count; gpu++) {
            enter_gpu(cluster, order[i], &order[i]->first_gpus[gpu]);
        }
    }
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        name_gpu(cluster, cluster->gpus[i]);
    }
    free(order);
}
