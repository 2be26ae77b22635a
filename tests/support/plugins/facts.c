/* States the facts that its file lists, one to a line: WORD RULE NODE GPU NUMBER, with - for none.
 */
#include <perfreport/kit.h>

static const PrColumn COLUMNS[] = {{.name = "word", .type = PR_TEXT}};
static const PrTableSpec TABLES[] = {
    {.name = "lines", .columns = COLUMNS, .column_count = PR_COUNT(COLUMNS)}, {0}};

enum { GOOD_LEVEL = 100, POINTS = 1000 };

static const char *next_word(PrText *line)
{
    PrText word = pr_text_cut(line, ' ');
    return word.size > 0 && !pr_text_is(word, "-") ? pr_intern(word) : NULL;
}

static void report(PrSource *source, PrText word, const char *rule, const PrEntity *about,
                   double number)
{
    static const double series[POINTS] = {1};
    PrFact fact = {.says = {PR_WARNING, rule, .message = pr_intern_format("It is at %g.", number)},
                   .trouble = "ran too hot",
                   .about = about,
                   .concerns = PR_ABOUT({"user", "u1"}),
                   .start = 20000 * PR_DAY,
                   .has_ended = pr_text_is(word, "ended"),
                   .is_good_news = pr_text_is(word, "good"),
                   .figures = &(PrFigures){number, GOOD_LEVEL, "ms"},
                   .impact = {.gpu_hours = number},
                   .coincidences = (const PrCoincidence[]){{"driver", "550", "560"}, {0}},
                   .evidence = {"Level", "ms", NULL, series, POINTS}};
    pr_report(source, &fact);
}

static const char *take_line(PrSource *source, PrText line, void *row)
{
    PrText word = pr_text_cut(&line, ' ');
    const char *rule = next_word(&line);
    const char *node = next_word(&line);
    const char *gpu = next_word(&line);
    const char *digits = next_word(&line);
    double number = digits != NULL ? strtod(digits, NULL) : 1;
    const PrEntity *about = PR_ABOUT({"node", node}, {"gpu", gpu});
    if (pr_text_is(word, "examined")) {
        pr_examined(source, rule, about);
    } else if (pr_text_is(word, "measured")) {
        pr_measured(source, rule, about, number);
    } else if (pr_text_is(word, "blind")) {
        pr_could_not_examine(source, rule, about, "The log stops.");
    } else if (pr_text_is(word, "plain")) {
        pr_finding(source, &(PrFinding){PR_WARNING, rule, .message = "A sentence."});
    } else if (!pr_text_is(word, "row")) {
        report(source, word, rule, about, number);
    }
    pr_row_text(row, "word", pr_intern(word));
    pr_row_end(row);
    return NULL;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    return pr_each_line(source, take_line, pr_row_open(source, &TABLES[0]), error);
}

const PrPlugin perfreport_plugin = {PR_PLUGIN_HEAD, .name = "facts", .summary = "For tests",
                                    .tables = TABLES, .read = read_source};
