#include "iotrace/analysis/checks.h"

static const Check CHECKS[] = {
    {.name = "metadata",
     .title = "Metadata calls",
     .trouble = "lost time to metadata calls",
     .run = check_metadata,
     .advice = "Open each file once and keep it open, put small files together in one, and let one "
               "process stat or list and share the result."},
    {.name = "small_reads",
     .title = "Small reads",
     .trouble = "lost time to small reads",
     .run = check_small,
     .direction = READ,
     .advice = "Read 1 MiB or more at a time and take it apart in memory. If every process needs "
               "the same data, read it once and broadcast it."},
    {.name = "small_writes",
     .title = "Small writes",
     .trouble = "lost time to small writes",
     .run = check_small,
     .direction = WRITE,
     .advice =
         "Gather the data into writes of 1 MiB or more: enlarge the buffer, flush less often, "
         "or write collectively."},
    {.name = "empty_reads",
     .title = "Reads that return nothing",
     .trouble = "lost time to reads that return nothing",
     .run = check_empty_reads,
     .advice = "Do not read past the end of a file, or poll one for new data."},
    {.name = "random_access",
     .title = "Random access",
     .trouble = "lost time to random access",
     .run = check_random,
     .advice = "Go through files in order of offset, or copy them to memory or a local SSD first."},
    {.name = "stragglers",
     .title = "Imbalance between processes",
     .trouble = "waited for the slowest process",
     .run = check_stragglers,
     .chart = "slowest_processes",
     .advice = "Spread the I/O evenly over the processes: the others wait for the slowest."},
    {.name = "shared_file_imbalance",
     .title = "Imbalance on shared files",
     .trouble = "waited for one rank on a shared file",
     .run = check_shared_files,
     .chart = "top_files",
     .advice = "Give each rank an equal part of the file, aligned to its stripes."},
    {.name = "slow_storage_target",
     .title = "Slow storage target",
     .trouble = "waited for a slow storage target",
     .symptoms = "stragglers shared_file_imbalance bulk_reads bulk_writes",
     .run = check_targets,
     .chart = "target_speeds",
     .advice = "Tell the file system's administrators. Until it is mended, keep files off that "
               "target with lfs setstripe --ost-list."},
    {.name = "narrow_striping",
     .title = "Shared files on one stripe",
     .trouble = "shared a large file on one stripe",
     .symptoms = "mpiio_overhead shared_file_imbalance bulk_reads bulk_writes",
     .run = check_striping,
     .chart = "top_files",
     .advice = "Stripe the folder more widely before the files are created, as with "
               "lfs setstripe -c 16 FOLDER."},
    {.name = "no_collective_reads",
     .title = "Lack of collective reads",
     .trouble = "made no collective reads",
     .run = check_collectives,
     .direction = READ,
     .advice = "Use MPI_File_read_all, or the collective mode of HDF5 or PnetCDF, so that MPI-IO "
               "can merge the ranks' requests."},
    {.name = "no_collective_writes",
     .title = "Lack of collective writes",
     .trouble = "made no collective writes",
     .run = check_collectives,
     .direction = WRITE,
     .advice = "Use MPI_File_write_all, or the collective mode of HDF5 or PnetCDF, so that MPI-IO "
               "can merge the ranks' requests."},
    {.name = "no_mpiio",
     .title = "Shared writes without MPI-IO",
     .trouble = "wrote a shared file without MPI-IO",
     .run = check_mpiio_use,
     .chart = "top_files",
     .advice = "Write shared files through MPI-IO, HDF5 or PnetCDF, which keep ranks from "
               "contending for locks."},
    {.name = "mpiio_overhead",
     .title = "Time inside MPI-IO",
     .trouble = "lost time inside MPI-IO",
     .run = check_mpiio_overhead,
     .chart = "layer_waits",
     .advice =
         "Ranks wait for each other or for too few aggregators. Make fewer, larger calls, and "
         "try other values of the hints cb_nodes and cb_buffer_size."},
    {.name = "library_overhead",
     .title = "Time inside HDF5 or PnetCDF",
     .trouble = "lost time inside an I/O library",
     .run = check_library_overhead,
     .chart = "layer_waits",
     .advice = "Make fewer, larger calls. Match the chunks to the way the data is read, and check "
               "what compression and type conversion cost."},
    {.name = "stdio",
     .title = "Data through STDIO",
     .trouble = "moved much data through STDIO",
     .run = check_stdio,
     .chart = "layer_totals",
     .advice = "Move bulk data with POSIX, MPI-IO or HDF5 calls, or give the streams buffers of "
               "1 MiB or more with setvbuf."},
    {.name = "repeated_reads",
     .title = "Repeated reads",
     .trouble = "read the same data again",
     .run = check_rereading,
     .advice = "Read the data once, and broadcast it or keep it in memory or on a local disk."},
    {.name = "misaligned_in_file",
     .title = "Alignment in the file",
     .trouble = "made requests that straddle blocks",
     .run = check_file_alignment,
     .advice = "Start requests at multiples of the block or stripe size; in HDF5, call "
               "H5Pset_alignment."},
    {.name = "misaligned_in_memory",
     .title = "Alignment in memory",
     .trouble = "used misaligned buffers",
     .run = check_memory_alignment,
     .advice = "Allocate I/O buffers with posix_memalign."},
    {.name = "bulk_reads",
     .title = "Volume read",
     .trouble = "spent much time reading",
     .run = check_bulk,
     .direction = READ,
     .is_necessary = true,
     .advice = "Read ahead while computing, read with more processes, or stage the data on faster "
               "storage."},
    {.name = "bulk_writes",
     .title = "Volume written",
     .trouble = "spent much time writing",
     .run = check_bulk,
     .direction = WRITE,
     .is_necessary = true,
     .advice = "Write in the background while computing, write less often, compress, or stripe the "
               "files more widely."},
};

bool is_anonymous(const char *label)
{
    const char *name = pr_path_name(label);
    return name[0] != '\0' && name[strspn(name, DIGITS "*")] == '\0';
}

const char *files_phrase(const char *label, double count)
{
    const char *name = pr_path_name(label)[0] != '\0' ? pr_path_name(label) : label;
    bool is_number = is_anonymous(label);
    if (count == 1) {
        return pr_intern_format("%s%s", is_number ? "file " : "", name);
    }
    return pr_intern_format("the %s %s", pr_counted(count, "file"),
                            is_number ? "that are named by numbers" : name);
}

/* A fault outranks necessary work unless that takes this many times as long. */
#define NECESSARY_WORK_DISCOUNT 4

/* A cause explains a symptom if it accounts for this much of the symptom's time. */
#define EXPLAINED_SHARE (1.0 / 3)

static double importance_of(const Outcome *outcome)
{
    if (!outcome->is_flagged) {
        return -1;
    }
    double time = fmax(outcome->time_lost, 0);
    return outcome->check->is_necessary ? time / NECESSARY_WORK_DISCOUNT : time;
}

/* The cause takes the place of its worst symptom, if that is higher than its own. */
static void claim_symptoms(Outcome *cause, Outcomes outcomes)
{
    for (Outcome *other = outcomes.items; other < outcomes.items + outcomes.count; other++) {
        if (other->is_flagged && other->cause == NULL &&
            pr_word_is_among(pr_text_of(other->check->name), cause->check->symptoms) &&
            cause->time_lost >= EXPLAINED_SHARE * other->time_lost) {
            other->cause = cause->check;
            cause->importance = fmax(cause->importance, other->importance);
        }
    }
}

static int compare_outcomes(const void *first, const void *second)
{
    const Outcome *a = first;
    const Outcome *b = second;
    int order = compare_reals(b->importance, a->importance);
    order = order != 0 ? order : (a->cause != NULL) - (b->cause != NULL);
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
        outcome.chart = outcome.chart != NULL ? outcome.chart : check->chart;
        double most = fmin(analysis->summary.io_time, analysis->summary.runtime);
        outcome.time_lost = outcome.time_lost > most ? most : outcome.time_lost;
        outcome.importance = importance_of(&outcome);
        outcomes.items[outcomes.count++] = outcome;
    }
    for (size_t i = 0; i < outcomes.count; i++) {
        if (outcomes.items[i].is_flagged) {
            claim_symptoms(&outcomes.items[i], outcomes);
        }
    }
    qsort(outcomes.items, outcomes.count, sizeof(Outcome), compare_outcomes);
    return outcomes;
}
