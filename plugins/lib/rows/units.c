#include "lib/rows/units.h"

static const Unit UNITS[] = {
    /* The first of each dimension is its base. */
    {"s", DIMENSION_DURATION, 1e9, "sec secs second seconds", "s sec secs seconds"},
    {"ms", DIMENSION_DURATION, 1e6, "msec millis milliseconds", "ms msec millis milliseconds"},
    {"us", DIMENSION_DURATION, 1e3, "µs μs usec microseconds", "us usec micros microseconds"},
    {"ns", DIMENSION_DURATION, 1, "nsec nanoseconds", "ns nsec nanos nanoseconds"},
    {"min", DIMENSION_DURATION, 60e9, "mins minute minutes", "mins minutes"},
    {"h", DIMENSION_DURATION, 3600e9, "hr hrs hour hours", "hrs hours"},
    {"d", DIMENSION_DURATION, 86400e9, "day days", "days"},
    {"B", DIMENSION_BYTES, 1, "byte bytes Bytes", "bytes"},
    {"kB", DIMENSION_BYTES, 1e3, "KB", "kb"},
    {"MB", DIMENSION_BYTES, 1e6, "", "mb"},
    {"GB", DIMENSION_BYTES, 1e9, "", "gb"},
    {"TB", DIMENSION_BYTES, 1e12, "", "tb"},
    {"KiB", DIMENSION_BYTES, 0x1p10, "kiB Ki", "kib"},
    {"MiB", DIMENSION_BYTES, 0x1p20, "Mi", "mib"},
    {"GiB", DIMENSION_BYTES, 0x1p30, "Gi", "gib"},
    {"TiB", DIMENSION_BYTES, 0x1p40, "Ti", "tib"},
    {"B/s", DIMENSION_BYTE_RATE, 1, "bytes/s", ""},
    {"kB/s", DIMENSION_BYTE_RATE, 1e3, "KB/s", ""},
    {"MB/s", DIMENSION_BYTE_RATE, 1e6, "", ""},
    {"GB/s", DIMENSION_BYTE_RATE, 1e9, "", ""},
    {"TB/s", DIMENSION_BYTE_RATE, 1e12, "", ""},
    {"KiB/s", DIMENSION_BYTE_RATE, 0x1p10, "", ""},
    {"MiB/s", DIMENSION_BYTE_RATE, 0x1p20, "", ""},
    {"GiB/s", DIMENSION_BYTE_RATE, 0x1p30, "", ""},
    {"W", DIMENSION_POWER, 1e3, "watts Watts", "watt watts"},
    {"mW", DIMENSION_POWER, 1, "", ""},
    {"kW", DIMENSION_POWER, 1e6, "", "kw"},
    {"J", DIMENSION_ENERGY, 1, "joules", "joules"},
    {"kJ", DIMENSION_ENERGY, 1e3, "", "kj"},
    {"Wh", DIMENSION_ENERGY, 3600, "", "wh"},
    {"kWh", DIMENSION_ENERGY, 3600e3, "", "kwh"},
    {"Hz", DIMENSION_FREQUENCY, 1, "", "hz"},
    {"kHz", DIMENSION_FREQUENCY, 1e3, "", "khz"},
    {"MHz", DIMENSION_FREQUENCY, 1e6, "", "mhz"},
    {"GHz", DIMENSION_FREQUENCY, 1e9, "", "ghz"},
    {"%", DIMENSION_OTHER, 1, "pct percent", "pct percent percentage %"},
    {"°C", DIMENSION_OTHER, 1, "degC ℃", "celsius degc"},
    {"tokens/s", DIMENSION_OTHER, 1, "tok/s", ""},
    {"samples/s", DIMENSION_OTHER, 1, "", ""},
    {"req/s", DIMENSION_OTHER, 1, "requests/s", ""},
    {"ops/s", DIMENSION_OTHER, 1, "op/s", ""},
    {"it/s", DIMENSION_OTHER, 1, "", ""},
    {"Mbit/s", DIMENSION_OTHER, 1, "Mbps Mb/s", ""},
    {"Gbit/s", DIMENSION_OTHER, 1, "Gbps Gb/s", ""},
    {"GFLOP/s", DIMENSION_OTHER, 1, "GFLOPS", ""},
    {"TFLOP/s", DIMENSION_OTHER, 1, "TFLOPS", ""},
    {"rpm", DIMENSION_OTHER, 1, "RPM", ""},
    {"$", DIMENSION_OTHER, 1, "", ""},
    {"USD", DIMENSION_OTHER, 1, "", "usd"},
    {"€", DIMENSION_OTHER, 1, "EUR", "eur"},
    {"£", DIMENSION_OTHER, 1, "GBP", "gbp"},
};

bool list_has(const char *list, PrText word)
{
    PrText rest = pr_text_of(list);
    while (word.size > 0 && rest.size > 0) {
        PrText listed = pr_text_cut(&rest, ' ');
        if (listed.size == word.size && memcmp(listed.data, word.data, word.size) == 0) {
            return true;
        }
    }
    return false;
}

const Unit *unit_spelled(PrText text)
{
    for (size_t i = 0; i < PR_COUNT(UNITS); i++) {
        if (pr_text_is(text, UNITS[i].name) || list_has(UNITS[i].spellings, text)) {
            return &UNITS[i];
        }
    }
    return NULL;
}

const Unit *unit_ending_name(PrText word)
{
    for (size_t i = 0; i < PR_COUNT(UNITS); i++) {
        if (list_has(UNITS[i].words, word)) {
            return &UNITS[i];
        }
    }
    return NULL;
}

bool units_convert(const Unit *from, const Unit *to)
{
    return from == to || (from->dimension == to->dimension && from->dimension != DIMENSION_OTHER);
}

const Unit *unit_base(const Unit *unit)
{
    const Unit *base = UNITS;
    while (!units_convert(unit, base)) {
        base++;
    }
    return base;
}

/* Whole ratios keep 250 ms at exactly 0.25 s. */
double unit_convert(double value, const Unit *from, const Unit *to)
{
    return from->size >= to->size ? value * (from->size / to->size)
                                  : value / (to->size / from->size);
}
