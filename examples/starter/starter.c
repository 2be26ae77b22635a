/* A perfreport plugin that reads lines of "TIME HOST VALUE". Change it to read your own format. */
#include <perfreport/kit.h>

static const PrOption OPTIONS[] = {
    {.name = "factor", .type = PR_OPTION_NUMBER, .fallback = "1", .help = "Scales each value."},
    {0},
};

static const PrColumn COLUMNS[] = {
    {.name = "time", .type = PR_TIME, .role = PR_ROLE_TIME},
    {.name = "host", .type = PR_TEXT, .role = PR_ROLE_KEY},
    {.name = "latency",
     .type = PR_REAL,
     .label = "Latency",
     .unit = "ms",
     .better = PR_BETTER_LOWER},
};

static const PrTableSpec TABLES[] = {
    {"samples", "A row for each line.", COLUMNS, PR_COUNT(COLUMNS), .bulk = true},
    {0},
};

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    return pr_text_starts(sample->head, "# starter") ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static const char *take_line(PrSource *source, PrText line, void *table)
{
    if (pr_text_starts(line, "#")) {
        return NULL;
    }
    PrTime time = 0;
    double value = 0;
    PrText when = pr_text_cut(&line, ' ');
    PrText name = pr_text_cut(&line, ' ');
    if (!pr_parse_time(when, NULL, pr_zone(source), &time) ||
        !pr_parse_number(pr_text_trim(line), &value)) {
        return "not TIME HOST VALUE";
    }
    value *= pr_option_number(source, "factor");
    PrValue row[] = {pr_int(time), pr_text(pr_intern(name)), pr_real(value)};
    pr_add_row((PrTable *)table, row);
    return NULL;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    return pr_each_line(source, take_line, pr_table_open(source, "samples", NULL, 0), error);
}

const PrPlugin perfreport_plugin = {PR_PLUGIN_HEAD,
                                    .name = "starter",
                                    .summary = "Latency by host, from lines of TIME HOST VALUE.",
                                    .options = OPTIONS,
                                    .tables = TABLES,
                                    .probe = probe,
                                    .read = read_source,
                                    .report =
#include "report.inc"
};
