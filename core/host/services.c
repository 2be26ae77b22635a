#include "host/services.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/workers.h"
#include "host/entity_calls.h"
#include "host/finding_calls.h"
#include "host/source_calls.h"
#include "host/table_calls.h"
#include "http/http.h"
#include "input/input.h"
#include "input/json.h"
#include "input/pattern.h"
#include "input/splitter.h"
#include "number/scan.h"
#include "stats/stats.h"
#include "store/store.h"
#include "table/unit.h"
#include "text/byte_count.h"
#include "text/quote.h"
#include "text/text.h"
#include "time/calendar.h"
#include "time/scan.h"
#include <perfreport/kit.h>

static const PrMemoryApi memory_api = {
    .allocate = mem_allocate,
    .append = mem_append,
    .reserve = mem_reserve,
    .copy = mem_copy,
    .format = mem_format,
    .arena_allocate = arena_allocate,
    .arena_append = arena_append,
    .arena_copy = arena_copy,
    .arena_release = arena_release,
};

static const PrDictApi dict_api = {
    .create = dict_create,
    .destroy = dict_destroy,
    .add = dict_add,
    .find = dict_find,
    .key = dict_key,
    .count = dict_count,
};

static const PrTextApi text_api = {
    .intern = intern,
    .append = buffer_append,
    .append_format = buffer_format,
    .append_quoted = quote_append,
    .figure = unit_figure,
    .fail = error_set,
    .intern_string = intern_string,
    .intern_format = intern_format,
    .count_lines = text_count_lines,
    .append_vformat = buffer_vformat,
    .intern_path = intern_path,
};

static const PrWorkersApi workers_api = {
    .count = workers_count,
    .run = workers_run,
};

static void append_time(PrBuffer *buffer, PrTime time, const PrZone *zone, const char *pattern)
{
    if (pattern == NULL) {
        time_append_iso(buffer, time, zone);
    } else {
        time_append(buffer, time, zone, pattern);
    }
}

static const PrParseApi parse_api = {
    .number = scan_number,
    .local_number = scan_local_number,
    .integer = scan_integer,
    .duration = scan_duration,
    .flag = scan_flag,
    .time = scan_time_as,
    .check_time_format = scan_check_time_format,
    .date_order = scan_date_order,
    .numbers = scan_numbers,
    .times = scan_times,
    .find_zone = zone_find,
    .zone_offset = zone_offset,
    .append_time = append_time,
    .append_number = number_append_exact,
    .numbers_within = scan_numbers_within,
};

const PrHost HOST_SERVICES = {
    .abi = PR_ABI,
    .revision = PR_ABI_REVISION,
    .version = PERFREPORT_VERSION,
    .source = &source_api,
    .table = &table_api,
    .memory = &memory_api,
    .dict = &dict_api,
    .text = &text_api,
    .workers = &workers_api,
    .input = &input_api,
    .parse = &parse_api,
    .csv = &csv_api,
    .json = &json_api,
    .pattern = &pattern_api,
    .http = &http_api,
    .store = &store_api,
    .stats = &stats_api,
    .findings = &findings_api,
    .entities = &entities_api,
};

/* For the parts of the kit that the core uses too. */
const PrHost *pr_host = &HOST_SERVICES;
