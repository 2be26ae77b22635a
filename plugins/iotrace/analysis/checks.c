#include "iotrace/analysis/checks.h"

static const Check CHECKS[] = {
    {.name = "metadata",
     .title = "Metadata calls",
     .run = check_metadata,
     .chart = "hotspot_list",
     .advice = "Open each file once and keep it open, put small files together in one, and let one "
               "process stat or list and share the result."},
    {.name = "small_reads",
     .title = "Small reads",
     .run = check_small,
     .direction = READ,
     .chart = "request_sizes",
     .advice = "Read 1 MiB or more at a time and take it apart in memory. If every process needs "
               "the same data, read it once and broadcast it."},
    {.name = "small_writes",
     .title = "Small writes",
     .run = check_small,
     .direction = WRITE,
     .chart = "request_sizes",
     .advice =
         "Gather the data into writes of 1 MiB or more: enlarge the buffer, flush less often, "
         "or write collectively."},
    {.name = "random_access",
     .title = "Random access",
     .run = check_random,
     .chart = "access_pattern",
     .advice = "Go through files in order of offset, or copy them to memory or a local SSD first."},
    {.name = "stragglers",
     .title = "Imbalance between processes",
     .run = check_stragglers,
     .chart = "slowest_processes",
     .advice = "Spread the I/O evenly over the processes: the others wait for the slowest."},
    {.name = "shared_file_imbalance",
     .title = "Imbalance on shared files",
     .run = check_shared_files,
     .chart = "top_files",
     .advice = "Give each rank an equal part of the file, aligned to its stripes."},
    {.name = "slow_storage_target",
     .title = "Slow storage target",
     .run = check_targets,
     .chart = "top_files",
     .advice = "Tell the file system's administrators. Until it is mended, keep files off that "
               "target with lfs setstripe --ost-list."},
    {.name = "narrow_striping",
     .title = "Shared files on one stripe",
     .run = check_striping,
     .chart = "top_files",
     .advice = "Stripe the folder more widely before the files are created, as with "
               "lfs setstripe -c 16 FOLDER."},
    {.name = "no_collective_reads",
     .title = "Collective reads",
     .run = check_collectives,
     .direction = READ,
     .chart = "layer_totals",
     .advice = "Use MPI_File_read_all, or the collective mode of HDF5 or PnetCDF, so that MPI-IO "
               "can merge the ranks' requests."},
    {.name = "no_collective_writes",
     .title = "Collective writes",
     .run = check_collectives,
     .direction = WRITE,
     .chart = "layer_totals",
     .advice = "Use MPI_File_write_all, or the collective mode of HDF5 or PnetCDF, so that MPI-IO "
               "can merge the ranks' requests."},
    {.name = "no_mpiio",
     .title = "Shared writes without MPI-IO",
     .run = check_mpiio_use,
     .chart = "top_files",
     .advice = "Write shared files through MPI-IO, HDF5 or PnetCDF, which keep ranks from "
               "contending for locks."},
    {.name = "mpiio_overhead",
     .title = "Time inside MPI-IO",
     .run = check_mpiio_overhead,
     .chart = "layer_cost",
     .advice =
         "Ranks wait for each other or for too few aggregators. Make fewer, larger calls, and "
         "try other values of the hints cb_nodes and cb_buffer_size."},
    {.name = "stdio",
     .title = "Data through STDIO",
     .run = check_stdio,
     .chart = "layer_totals",
     .advice = "Move bulk data with POSIX, MPI-IO or HDF5 calls, or give the streams buffers of "
               "1 MiB or more with setvbuf."},
    {.name = "repeated_reads",
     .title = "Repeated reads",
     .run = check_rereading,
     .chart = "top_files",
     .advice = "Read the data once, and broadcast it or keep it in memory or on a local disk."},
    {.name = "misaligned_in_file",
     .title = "Alignment in the file",
     .run = check_file_alignment,
     .advice = "Start requests at multiples of the block or stripe size; in HDF5, call "
               "H5Pset_alignment."},
    {.name = "misaligned_in_memory",
     .title = "Alignment in memory",
     .run = check_memory_alignment,
     .advice = "Allocate I/O buffers with posix_memalign."},
    {.name = "bulk_reads",
     .title = "Volume read",
     .run = check_bulk,
     .direction = READ,
     .is_necessary = true,
     .chart = "hotspot_list",
     .advice = "Read ahead while computing, read with more processes, or stage the data on faster "
               "storage."},
    {.name = "bulk_writes",
     .title = "Volume written",
     .run = check_bulk,
     .direction = WRITE,
     .is_necessary = true,
     .chart = "hotspot_list",
     .advice = "Write in the background while computing, write less often, compress, or stripe the "
               "files more widely."},
};

const char *files_phrase(const char *label, double count)
{
    const char *slash = strrchr(label, '/');
    const char *name = slash != NULL && slash[1] != '\0' ? slash + 1 : label;
    /* Anonymised logs name files by numbers. */
    bool is_number = name[strspn(name, DIGITS "*")] == '\0';
    if (count == 1) {
        return pr_intern_format("%s%s", is_number ? "file " : "", name);
    }
    return pr_intern_format("the %s %s", pr_counted(count, "file"),
                            is_number ? "that are named by numbers" : name);
}

/* A fault outranks necessary work unless that takes this many times as long. */
#define NECESSARY_WORK_DISCOUNT 4

static double importance(const Outcome *outcome)
{
    if (!outcome->is_flagged) {
        return -1;
    }
    double time = fmax(outcome->time_lost, 0);
    return outcome->check->is_necessary ? time / NECESSARY_WORK_DISCOUNT : time;
}

static int compare_outcomes(const void *first, const void *second)
{
    const Outcome *a = first;
    const Outcome *b = second;
    int order = compare_reals(importance(b), importance(a));
    return order != 0 ? order : (int)(a->check - b->check);
}

Outcomes checks_run(Analysis *analysis)
{
    Outcomes outcomes = {.items = pr_allocate(PR_COUNT(CHECKS), sizeof(Outcome))};
    for (const Check *check = CHECKS; check < CHECKS + PR_COUNT(CHECKS); check++) {
        Outcome outcome = check->run(analysis, check->direction);
        if (outcome.detail == NULL) {
            continue;
        }
        outcome.check = check;
        outcome.advice = outcome.advice != NULL ? outcome.advice : check->advice;
        if (outcome.time_lost > analysis->summary.runtime) {
            outcome.time_lost = analysis->summary.runtime;
        }
        outcomes.items[outcomes.count++] = outcome;
    }
    qsort(outcomes.items, outcomes.count, sizeof(Outcome), compare_outcomes);
    return outcomes;
}
