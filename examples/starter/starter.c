/* A perfreport plugin that reads lines of "TIME HOST VALUE". Change it to read your own format. */
#include <perfreport/plugin.h>

static const PrOption OPTIONS[] = {
    {.name = "scale", .type = PR_OPTION_NUMBER, .fallback = "1", .help = "Multiplies each value."},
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
    (void)host;
    return pr_text_starts(sample->head, "# starter") ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static bool add_line(const PrHost *host, PrSource *source, PrTable *table, PrText line)
{
    PrTime time = 0;
    double value = 0;
    PrText when = pr_text_cut(&line, ' ');
    PrText name = pr_text_cut(&line, ' ');
    if (!host->parse->time(when, NULL, host->source->zone(source), &time) ||
        !host->parse->number(pr_text_trim(line), &value)) {
        return false;
    }
    value *= host->source->option_number(source, "scale");
    PrValue row[] = {pr_int(time), pr_text(host->text->intern(name)), pr_real(value)};
    host->table->add_row(table, row);
    return true;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    const PrFile *files = NULL;
    size_t count = 0;
    bool ok = host->source->files(source, PR_FILES_CLAIMED, &files, &count, error);
    PrTable *table = host->table->open(source, "samples", NULL, 0);
    for (size_t i = 0; ok && i < count; i++) {
        PrStream *stream = host->input->open(files[i].path, PR_READ_TEXT, error);
        for (PrLine line; stream != NULL && host->input->next_line(stream, &line);) {
            PrText text = pr_text_trim(line.text);
            if (text.size > 0 && text.data[0] != '#' && !add_line(host, source, table, text)) {
                host->source->skip(source, files[i].name, line.number, 1, "not TIME HOST VALUE");
            }
        }
        ok = stream != NULL && host->input->close(stream, error);
    }
    return ok;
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
