#include <perfreport/kit.h>

#define DURATION PR_DIMENSION_DURATION
#define BYTES PR_DIMENSION_BYTES
#define BYTE_RATE PR_DIMENSION_BYTE_RATE
#define POWER PR_DIMENSION_POWER
#define ENERGY PR_DIMENSION_ENERGY
#define FREQUENCY PR_DIMENSION_FREQUENCY
#define MONEY PR_DIMENSION_MONEY
#define OTHER PR_DIMENSION_OTHER
#define UNIT(name_, dimension_, size_, spellings_, words_)                                  \
    .name = (name_), .dimension = (dimension_), .size = (size_), .spellings = (spellings_), \
    .words = (words_)

/* The first of each dimension is its base. Sizes are whole, which keeps 250 ms at exactly 0.25 s.
 */
static const PrUnit UNITS[] = {
    {UNIT("s", DURATION, 1e9, "sec secs second seconds", "s sec secs seconds")},
    {UNIT("ms", DURATION, 1e6, "msec millis milliseconds", "ms msec millis milliseconds")},
    {UNIT("us", DURATION, 1e3, "µs μs usec microseconds", "us usec micros microseconds"),
     .symbol = "µs"},
    {UNIT("ns", DURATION, 1, "nsec nanoseconds", "ns nsec nanos nanoseconds")},
    {UNIT("min", DURATION, 60e9, "mins minute minutes", "mins minutes")},
    {UNIT("h", DURATION, 3600e9, "hr hrs hour hours", "hrs hours")},
    {UNIT("d", DURATION, 86400e9, "day days", "days")},
    {UNIT("ratio", PR_DIMENSION_SHARE, 100, "", "")},
    {UNIT("%", PR_DIMENSION_SHARE, 1, "pct percent", "pct percent percentage %")},
    {UNIT("B", BYTES, 1, "byte bytes Bytes", "bytes"), .series = PR_SERIES_BINARY},
    {UNIT("KiB", BYTES, 0x1p10, "kiB Ki", "kib"), .series = PR_SERIES_BINARY},
    {UNIT("MiB", BYTES, 0x1p20, "Mi", "mib"), .series = PR_SERIES_BINARY},
    {UNIT("GiB", BYTES, 0x1p30, "Gi", "gib"), .series = PR_SERIES_BINARY},
    {UNIT("TiB", BYTES, 0x1p40, "Ti", "tib"), .series = PR_SERIES_BINARY},
    {UNIT("PiB", BYTES, 0x1p50, "", "pib"), .series = PR_SERIES_BINARY},
    {UNIT("EiB", BYTES, 0x1p60, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("kB", BYTES, 1e3, "KB", "kb")},
    {UNIT("MB", BYTES, 1e6, "", "mb")},
    {UNIT("GB", BYTES, 1e9, "", "gb")},
    {UNIT("TB", BYTES, 1e12, "", "tb")},
    {UNIT("PB", BYTES, 1e15, "", "")},
    {UNIT("EB", BYTES, 1e18, "", "")},
    {UNIT("B/s", BYTE_RATE, 1, "bytes/s", ""), .series = PR_SERIES_BINARY},
    {UNIT("KiB/s", BYTE_RATE, 0x1p10, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("MiB/s", BYTE_RATE, 0x1p20, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("GiB/s", BYTE_RATE, 0x1p30, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("TiB/s", BYTE_RATE, 0x1p40, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("PiB/s", BYTE_RATE, 0x1p50, "", ""), .series = PR_SERIES_BINARY},
    {UNIT("kB/s", BYTE_RATE, 1e3, "KB/s", "")},
    {UNIT("MB/s", BYTE_RATE, 1e6, "", "")},
    {UNIT("GB/s", BYTE_RATE, 1e9, "", "")},
    {UNIT("TB/s", BYTE_RATE, 1e12, "", "")},
    {UNIT("PB/s", BYTE_RATE, 1e15, "", "")},
    {UNIT("W", POWER, 1e6, "watts Watts", "watt watts")},
    {UNIT("uW", POWER, 1, "µW", ""), .symbol = "µW"},
    {UNIT("mW", POWER, 1e3, "", "")},
    {UNIT("kW", POWER, 1e9, "", "kw")},
    {UNIT("MW", POWER, 1e12, "", "")},
    {UNIT("GW", POWER, 1e15, "", "")},
    {UNIT("J", ENERGY, 1e6, "joules", "joules")},
    {UNIT("uJ", ENERGY, 1, "µJ", "uj"), .symbol = "µJ"},
    {UNIT("mJ", ENERGY, 1e3, "", "")},
    {UNIT("kJ", ENERGY, 1e9, "", "kj")},
    {UNIT("MJ", ENERGY, 1e12, "", "")},
    {UNIT("GJ", ENERGY, 1e15, "", "")},
    {UNIT("Wh", ENERGY, 3.6e9, "", "wh"), .series = PR_SERIES_WATT_HOURS},
    {UNIT("kWh", ENERGY, 3.6e12, "", "kwh"), .series = PR_SERIES_WATT_HOURS},
    {UNIT("MWh", ENERGY, 3.6e15, "", ""), .series = PR_SERIES_WATT_HOURS},
    {UNIT("GWh", ENERGY, 3.6e18, "", ""), .series = PR_SERIES_WATT_HOURS},
    {UNIT("Hz", FREQUENCY, 1, "", "hz hertz")},
    {UNIT("kHz", FREQUENCY, 1e3, "", "khz")},
    {UNIT("MHz", FREQUENCY, 1e6, "", "mhz")},
    {UNIT("GHz", FREQUENCY, 1e9, "", "ghz")},
    {UNIT("$", MONEY, 1, "", "")},
    {UNIT("USD", MONEY, 1, "", "usd"), .symbol = "$"},
    {UNIT("€", MONEY, 1, "EUR", "eur")},
    {UNIT("£", MONEY, 1, "GBP", "gbp")},
    {UNIT("¥", MONEY, 1, "JPY", "jpy")},
    {UNIT("₹", MONEY, 1, "INR", "")},
    {UNIT("CAD", MONEY, 1, "CA$", ""), .symbol = "CA$"},
    {UNIT("AUD", MONEY, 1, "A$", ""), .symbol = "A$"},
    {UNIT("°C", OTHER, 1, "degC ℃", "celsius degc")},
    {UNIT("tokens/s", OTHER, 1, "tok/s", "")},
    {UNIT("samples/s", OTHER, 1, "", "")},
    {UNIT("items/s", OTHER, 1, "", "")},
    {UNIT("frames/s", OTHER, 1, "", "")},
    {UNIT("req/s", OTHER, 1, "requests/s", "")},
    {UNIT("ops/s", OTHER, 1, "op/s", "")},
    {UNIT("it/s", OTHER, 1, "", "")},
    {UNIT("Mbit/s", OTHER, 1, "Mbps Mb/s", "")},
    {UNIT("Gbit/s", OTHER, 1, "Gbps Gb/s", "")},
    {UNIT("GFLOP/s", OTHER, 1, "GFLOPS", "")},
    {UNIT("TFLOP/s", OTHER, 1, "TFLOPS", "")},
    {UNIT("rpm", OTHER, 1, "RPM", "")},
};

static const PrUnit *const UNITS_END = UNITS + PR_COUNT(UNITS);

static bool is_spelling(PrText text, const char *spellings)
{
    for (PrText rest = pr_text_of(spellings); rest.size > 0;) {
        if (pr_text_equal(pr_text_cut(&rest, ' '), text)) {
            return true;
        }
    }
    return false;
}

const PrUnit *pr_unit(PrText text)
{
    for (const PrUnit *unit = UNITS; text.size > 0 && unit < UNITS_END; unit++) {
        if (pr_text_is(text, unit->name) || is_spelling(text, unit->spellings)) {
            return unit;
        }
    }
    return NULL;
}

const PrUnit *pr_unit_of_word(PrText word)
{
    for (const PrUnit *unit = UNITS; unit < UNITS_END; unit++) {
        if (pr_word_is_among(word, unit->words)) {
            return unit;
        }
    }
    return NULL;
}

static const char *symbol_of(const PrUnit *unit)
{
    return unit->symbol != NULL ? unit->symbol : unit->name;
}

bool pr_units_convert(const PrUnit *from, const PrUnit *to)
{
    if (from->dimension == OTHER || from->dimension == MONEY) {
        return strcmp(symbol_of(from), symbol_of(to)) == 0;
    }
    return from->dimension == to->dimension;
}

double pr_unit_convert(double value, const PrUnit *from, const PrUnit *to)
{
    return from->size >= to->size ? value * (from->size / to->size)
                                  : value / (to->size / from->size);
}

const PrUnit *pr_unit_base(const PrUnit *unit)
{
    const PrUnit *base = UNITS;
    while (!pr_units_convert(unit, base)) {
        base++;
    }
    return base;
}

/* Bytes begin both of their series. */
static bool is_in_series(const PrUnit *other, const PrUnit *unit)
{
    bool is_one_byte = other->size == 1 && other->series == PR_SERIES_BINARY;
    return pr_units_convert(other, unit) && (other->series == unit->series || is_one_byte);
}

const PrUnit *pr_unit_handiest(const PrUnit *unit, double magnitude)
{
    /* What would round up to the next unit belongs to it: "1 s", not "1,000 ms". */
    const double rounds_up = 0.9995;
    const PrUnit *smallest = unit;
    const PrUnit *best = NULL;
    for (const PrUnit *other = UNITS; other < UNITS_END; other++) {
        if (!is_in_series(other, unit)) {
            continue;
        }
        smallest = other->size < smallest->size ? other : smallest;
        if (magnitude * unit->size >= other->size * rounds_up &&
            (best == NULL || other->size > best->size)) {
            best = other;
        }
    }
    return best != NULL && unit->dimension != PR_DIMENSION_SHARE ? best : smallest;
}
