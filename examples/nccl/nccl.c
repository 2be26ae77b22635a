/* Reads what the programs of nccl-tests print. docs/writing-plugins.md walks through this file. */
#include <perfreport/kit.h>

enum { MAX_WORDS = 24, PLACEMENTS = 2 };

static const PrOption OPTIONS[] = {
    {.name = "expected",
     .type = PR_OPTION_NUMBER,
     .min = 0,
     .max = 1e6,
     .help = "The peak bus bandwidth, in GB/s, below which a run is reported."},
    {0},
};

enum { RUN, PLACEMENT, SIZE, DURATION, BANDWIDTH, COLUMN_COUNT };

static const PrColumn COLUMNS[COLUMN_COUNT] = {
    [RUN] = {"run", PR_TEXT, "Run", .role = PR_ROLE_KEY},
    [PLACEMENT] = {"placement", PR_TEXT, "Placement", .role = PR_ROLE_KEY},
    [SIZE] = {"size", PR_INT, "Message size", "B", .role = PR_ROLE_KEY},
    [DURATION] = {"duration", PR_REAL, "Time", "us", .better = PR_BETTER_LOWER},
    [BANDWIDTH] = {"bus_bandwidth", PR_REAL, "Bus bandwidth", "GB/s", .better = PR_BETTER_HIGHER},
};

static const PrTableSpec TABLES[] = {
    {.name = "results",
     .summary = "A row for each message size, out of place and in place.",
     .columns = COLUMNS,
     .column_count = COLUMN_COUNT},
    {0},
};

/* One file being read. Versions differ in their columns, so the header says where things are. */
typedef struct Run {
    PrSource *source;
    PrTable *table;
    const char *name;
    size_t word_count; /* 0 until the header is seen */
    size_t time_at[PLACEMENTS];
    double peak;
} Run;

static size_t split(PrText line, PrText words[MAX_WORDS])
{
    size_t count = 0;
    for (line = pr_text_trim(line); line.size > 0 && count < MAX_WORDS; line = pr_text_trim(line)) {
        words[count++] = pr_text_cut(&line, ' ');
    }
    return count;
}

/* "# size ... time algbw busbw ... time algbw busbw ..." */
static bool take_header(Run *run, PrText line)
{
    PrText words[MAX_WORDS];
    size_t count = pr_text_starts(line, "#") ? split(pr_text_after(line, 1), words) : 0;
    size_t found = 0;
    size_t time_at[PLACEMENTS];
    for (size_t i = 0; i + 2 < count && found < PLACEMENTS; i++) {
        if (pr_text_is(words[i + 1], "algbw") && pr_text_is(words[i + 2], "busbw")) {
            time_at[found++] = i;
        }
    }
    if (found < PLACEMENTS || !pr_text_is(words[0], "size")) {
        return false;
    }
    run->word_count = count;
    memcpy(run->time_at, time_at, sizeof time_at);
    return true;
}

static bool take_row(Run *run, const PrText *words, int64_t size)
{
    static const char *const placements[PLACEMENTS] = {"out of place", "in place"};
    PrValue rows[PLACEMENTS][COLUMN_COUNT];
    for (size_t i = 0; i < PLACEMENTS; i++) {
        rows[i][RUN] = pr_text(run->name);
        rows[i][PLACEMENT] = pr_text(placements[i]);
        rows[i][SIZE] = pr_int(size);
        if (!pr_parse_number(words[run->time_at[i]], &rows[i][DURATION].real) ||
            !pr_parse_number(words[run->time_at[i] + 2], &rows[i][BANDWIDTH].real)) {
            return false;
        }
    }
    for (size_t i = 0; i < PLACEMENTS; i++) {
        pr_add_row(run->table, rows[i]);
        run->peak = fmax(run->peak, rows[i][BANDWIDTH].real);
    }
    return true;
}

/* Lines that do not start with a size are comments, or NCCL's own logging. */
static void take_line(Run *run, const PrLine *line)
{
    PrText words[MAX_WORDS];
    size_t count = split(line->text, words);
    int64_t size = 0;
    if (take_header(run, line->text) || count == 0 || !pr_parse_integer(words[0], &size)) {
        return;
    }
    if (line->lacks_end || count != run->word_count || !take_row(run, words, size)) {
        pr_skip(run->source, run->name, line->number, 1,
                "the row is cut, or does not match the header");
    }
}

static void judge(const Run *run)
{
    static const char RULE[] = "low-bandwidth";
    const PrEntity *about = PR_ABOUT({"run", run->name});
    double expected = pr_option_number(run->source, "expected");
    if (isnan(expected)) {
        return;
    }
    if (isnan(run->peak)) {
        pr_could_not_examine(run->source, RULE, about,
                             pr_keep_format(run->source, "%s has no results.", run->name));
    } else if (run->peak >= expected) {
        pr_examined(run->source, RULE, about);
    } else {
        const char *message =
            pr_keep_format(run->source, "%s peaked at %s, and %s was expected.", run->name,
                           pr_figure(run->peak, "GB/s"), pr_figure(expected, "GB/s"));
        PrFact fact = {
            .says = {.severity = PR_WARNING,
                     .id = RULE,
                     .subject = run->name,
                     .message = message,
                     .advice = "Run it with NCCL_DEBUG=INFO to see which links are used.",
                     .chart = "bandwidth"},
            .trouble = "fell short of the expected bandwidth",
            .about = about,
            .has_ended = true,
            .figures = &(PrFigures){run->peak, expected, "GB/s"},
            .impact.share = 1 - run->peak / expected};
        pr_report(run->source, &fact);
    }
}

static bool read_run(Run *run, const PrFile *file, PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    for (PrLine line; pr_stream_next_line(stream, &line);) {
        take_line(run, &line);
    }
    if (!pr_stream_close(stream, error)) {
        return false;
    }
    if (run->word_count == 0) {
        return pr_fail(error, "%s: no header of nccl-tests was found", file->name);
    }
    judge(run);
    return true;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    const PrFile *files = NULL;
    size_t count = 0;
    bool ok = pr_files(source, PR_FILES_CLAIMED, &files, &count, error);
    PrTable *table = pr_table_open(source, "results", NULL, 0);
    for (size_t i = 0; ok && i < count; i++) {
        Run run = {source, table, files[i].name, .peak = NAN};
        ok = read_run(&run, &files[i], error);
    }
    return ok;
}

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    Run run = {0};
    for (PrText rest = sample->head; rest.size > 0;) {
        if (take_header(&run, pr_text_cut(&rest, '\n'))) {
            return PR_CLAIM_SURE;
        }
    }
    return PR_CLAIM_NO;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "nccl",
    .summary = "Bandwidth and latency of collectives, from the output of nccl-tests.",
    .options = OPTIONS,
    .tables = TABLES,
    .probe = probe,
    .read = read_source,
    .report =
#include "report.inc"
};
