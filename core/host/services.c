#include "host/services.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/quote.h"
#include "base/scan.h"
#include "base/stats.h"
#include "base/text.h"
#include "base/workers.h"
#include "host/source_calls.h"
#include "host/table_calls.h"
#include "input/http/http.h"
#include "input/input.h"
#include "input/json.h"
#include "input/pattern.h"
#include "input/splitter.h"
#include "input/store/store.h"
#include "table/unit.h"

static const PrMemoryApi memory_api = {
    .allocate = mem_allocate,
    .append = mem_append,
    .reserve = mem_reserve,
    .copy = mem_copy,
    .format = mem_format,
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
};

static const PrWorkersApi workers_api = {
    .count = workers_count,
    .run = workers_run,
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
};
