/* From a record's id and rank to a file and a process of the run. */
#include "iotrace/darshan/reader.h"

#include <inttypes.h>
#include <stdio.h>

enum { NAME_LIMIT = 64 << 10, NUMBER_SIZE = 24 };

/* Format 3.00 gives a name's length first; the later ones end it with NUL. */
static bool read_name(LogReader *reader, PrBuffer *name)
{
    if (reader->log->format != FORMAT_3_00) {
        return region_read_string(reader->region, name, NAME_LIMIT);
    }
    char bytes[NAME_LIMIT];
    if (!region_read(reader->region, bytes, sizeof(uint32_t))) {
        return false;
    }
    uint32_t size = log_half_word(reader->log, bytes);
    if (size > NAME_LIMIT) {
        return region_fail(reader->region, "a name is longer than the limit of 64 KiB");
    }
    if (!region_read(reader->region, bytes, size)) {
        return false;
    }
    name->size = 0;
    pr_append(name, (PrText){bytes, strnlen(bytes, size)});
    return true;
}

/* Keeps the first name that an id is given. */
static uint32_t bind_name(LogReader *reader, const void *id, PrText name)
{
    size_t count = pr_dict_count(reader->name_ids);
    size_t number = pr_dict_add(reader->name_ids, (PrText){id, WORD_SIZE});
    if (number == count) {
        reader->named_files = pr_array_append(reader->named_files, count, sizeof(uint32_t));
        reader->named_files[number] = run_file(reader->run, name);
    }
    return reader->named_files[number];
}

void reader_take_names(LogReader *reader)
{
    Region *region = reader->region;
    if (reader->log->names.size == 0) {
        return;
    }
    region_enter(region, "name", reader->log->names, reader->log->compression);
    PrBuffer name = {0};
    char id[WORD_SIZE];
    while (region_has_more(region) && region_read(region, id, sizeof id) &&
           read_name(reader, &name)) {
        if (name.size > 0) {
            bind_name(reader, id, (PrText){name.data, name.size});
        }
    }
    free(name.data);
}

uint32_t reader_file(LogReader *reader, const void *record)
{
    size_t number = pr_dict_find(reader->name_ids, (PrText){record, WORD_SIZE});
    if (number != PR_NOT_FOUND) {
        return reader->named_files[number];
    }
    char name[NUMBER_SIZE];
    snprintf(name, sizeof name, "%" PRIu64, (uint64_t)log_integer(reader->log, record, RECORD_ID));
    return bind_name(reader, record, pr_text_of(name));
}

bool reader_check_rank(LogReader *reader, const void *record)
{
    int64_t rank = log_integer(reader->log, record, RECORD_RANK);
    return (rank >= SHARED_RANK && rank < reader->log->ranks) ||
           region_fail(reader->region, "a record is of a rank that the job does not have");
}

/* The record's rank among all the job's logs, or SHARED_RANK. */
static int64_t job_rank(const LogReader *reader, const void *record)
{
    int64_t rank = reader->log->ranks == 1 ? 0 : log_integer(reader->log, record, RECORD_RANK);
    return rank == SHARED_RANK ? rank : reader->first_rank + rank;
}

uint32_t reader_process(LogReader *reader, const void *record)
{
    Run *run = reader->run;
    int64_t rank = job_rank(reader, record);
    if (rank == SHARED_RANK) {
        return NO_ID;
    }
    uint32_t number = run_process(run, (PrText){(const char *)&rank, sizeof rank});
    if (run->processes[number].app == NULL) {
        char digits[NUMBER_SIZE];
        snprintf(digits, sizeof digits, "%" PRId64, rank);
        run->processes[number] = (Process){.app = run->application,
                                           .host = pr_intern_string(UNKNOWN_HOST),
                                           .rank = pr_intern_string(digits),
                                           .thread = pr_intern_string("0")};
    }
    return number;
}

uint32_t reader_row(const LogReader *reader, const void *record)
{
    int64_t rank = job_rank(reader, record);
    return rank == SHARED_RANK ? NO_ID : (uint32_t)((uint64_t)rank / reader->run->ranks_per_row);
}
