#include "slurm/read/jobstats.h"

#include <zlib.h>

enum { LARGEST_JSON = 16 << 20, GZIP_WINDOW = MAX_WBITS + 16 };

static bool decode_base64(PrText text, PrBuffer *bytes)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    text = pr_text_cut(&text, '=');
    bytes->data = pr_allocate(text.size + 1, 1);
    unsigned bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = memchr(DIGITS, text.data[i], sizeof DIGITS - 1);
        if (digit == NULL) {
            return false;
        }
        bits = bits << 6 | (unsigned)(digit - DIGITS);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->data[bytes->size++] = (char)(bits >> bit_count);
        }
    }
    return true;
}

static bool gunzip(const PrBuffer *packed, PrBuffer *text)
{
    z_stream stream = {.next_in = (Bytef *)packed->data, .avail_in = (uInt)packed->size};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && text->size < LARGEST_JSON) {
        char piece[4096];
        stream.next_out = (Bytef *)piece;
        stream.avail_out = sizeof piece;
        status = inflate(&stream, Z_NO_FLUSH);
        pr_append(text, (PrText){piece, sizeof piece - stream.avail_out});
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

/* NaN unless every node has the figure. */
static double sum_over_nodes(const PrJson *job, const char *key)
{
    const PrJson *node = pr_json_first(job, "nodes");
    double sum = node != NULL ? 0 : NAN;
    for (; node != NULL; node = node->next) {
        sum += pr_json_number(node, key);
    }
    return sum;
}

static void prefer(double *figure, double measured)
{
    *figure = isfinite(measured) && measured >= 0 ? measured : *figure;
}

static void take_gpu_means(const PrJson *job, Run *run)
{
    PrBuffer means = {0};
    double sum = 0;
    double count = 0;
    for (const PrJson *node = pr_json_first(job, "nodes"); node != NULL; node = node->next) {
        bool is_named = false;
        for (const PrJson *gpu = pr_json_first(node, "gpu_utilization"); gpu; gpu = gpu->next) {
            if (gpu->kind != PR_JSON_NUMBER || !(gpu->number >= 0 && gpu->number <= 100)) {
                continue;
            }
            if (!is_named) {
                pr_append_format(&means, "%s%s:", count > 0 ? "," : "",
                                 node->key != NULL ? node->key : "");
            }
            pr_append_format(&means, "%s%.15g", is_named ? " " : "", gpu->number);
            is_named = true;
            sum += gpu->number;
            count++;
        }
    }
    if (count > 0) {
        run->utilization = sum / count;
        run->gpu_means = pr_buffer_intern(&means);
    }
}

static void take_figures(const PrJson *job, Run *run)
{
    take_gpu_means(job, run);
    prefer(&run->cpu_time, sum_over_nodes(job, "total_time"));
    prefer(&run->memory, sum_over_nodes(job, "total_memory"));
    prefer(&run->memory_peak, sum_over_nodes(job, "used_memory"));
    /* What accounting says of the allocation stands. */
    if (!(run->gpus > 0)) {
        prefer(&run->gpus, pr_json_number(job, "gpus"));
    }
    if (isnan(run->cpus)) {
        prefer(&run->cpus, sum_over_nodes(job, "cpus"));
    }
    if (isnan(run->elapsed)) {
        prefer(&run->elapsed, pr_json_number(job, "total_time"));
    }
}

bool jobstats_apply(PrText comment, Run *run)
{
    if (!pr_text_starts(comment, "JS1:") || pr_text_is(comment, "JS1:Short") ||
        pr_text_is(comment, "JS1:None")) {
        return true;
    }
    PrBuffer packed = {0};
    PrBuffer text = {0};
    PrError error;
    PrJson *job = NULL;
    if (decode_base64(pr_text_after(comment, strlen("JS1:")), &packed) && gunzip(&packed, &text)) {
        job = pr_json_parse(pr_buffer_text(&text), NULL, &error);
    }
    bool ok = job != NULL;
    if (ok) {
        take_figures(job, run);
    }
    pr_json_release(job);
    free(packed.data);
    free(text.data);
    return ok;
}
