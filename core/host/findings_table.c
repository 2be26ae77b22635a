#include "host/findings_table.h"

enum {
    SEVERITY,
    ID,
    SUBJECT,
    MESSAGE,
    ADVICE,
    CHART,
    URL,
    WEIGHT,
    ABOUT,
    CONCERNS,
    START,
    END,
    VALUE,
    BASELINE,
    UNIT,
    GPU_HOURS,
    MONEY,
    CURRENCY,
    SECONDS_PER_RUN,
    SHARE,
    COLUMN_COUNT
};

static const PrColumn COLUMNS[COLUMN_COUNT] = {
    [SEVERITY] = {.name = "severity", .type = PR_TEXT, .label = "Severity"},
    [ID] = {.name = "id", .type = PR_TEXT, .label = "Id", .role = PR_ROLE_KEY},
    [SUBJECT] = {.name = "subject", .type = PR_TEXT, .label = "Subject"},
    [MESSAGE] = {.name = "message", .type = PR_TEXT, .label = "Message"},
    [ADVICE] = {.name = "advice", .type = PR_TEXT, .label = "Advice"},
    [CHART] = {.name = "chart", .type = PR_TEXT, .label = "Chart"},
    [URL] = {.name = "url", .type = PR_TEXT, .label = "Link"},
    [WEIGHT] = {.name = "weight", .type = PR_REAL, .label = "Weight"},
    [ABOUT] = {.name = "about", .type = PR_TEXT, .label = "About", .role = PR_ROLE_KEY},
    [CONCERNS] = {.name = "concerns", .type = PR_TEXT, .label = "Concerns"},
    [START] = {.name = "start", .type = PR_TIME, .label = "From"},
    [END] = {.name = "end", .type = PR_TIME, .label = "To"},
    [VALUE] = {.name = "value", .type = PR_REAL, .label = "Value"},
    [BASELINE] = {.name = "baseline", .type = PR_REAL, .label = "Baseline"},
    [UNIT] = {.name = "unit", .type = PR_TEXT, .label = "Unit"},
    [GPU_HOURS] = {.name = "gpu_hours", .type = PR_REAL, .label = "GPU-hours"},
    [MONEY] = {.name = "money", .type = PR_REAL, .label = "Cost"},
    [CURRENCY] = {.name = "currency", .type = PR_TEXT, .label = "Currency"},
    [SECONDS_PER_RUN] = {.name = "seconds_per_run",
                         .type = PR_REAL,
                         .label = "Time a run",
                         .unit = "s"},
    [SHARE] = {.name = "share", .type = PR_REAL, .label = "Share", .unit = "ratio"},
};

const PrTableSpec FINDINGS_TABLE = {.name = "findings",
                                    .summary = "What the reader should know or do",
                                    .columns = COLUMNS,
                                    .column_count = COLUMN_COUNT};

static size_t locate(const Schema *schema, size_t field)
{
    size_t column = schema_find(schema, COLUMNS[field].name);
    bool fits = column != PR_NOT_FOUND && schema->columns[column].type == COLUMNS[field].type;
    return fits ? column : PR_NOT_FOUND;
}

static PrValue amount(double number)
{
    return pr_real(number > 0 ? number : (double)NAN);
}

void finding_to_row(const Finding *finding, const Schema *schema, PrValue *row)
{
    const PrFinding *what = &finding->what;
    const PrValue fields[COLUMN_COUNT] = {
        [SEVERITY] = pr_text(severity_name(what->severity)),
        [ID] = pr_text(what->id),
        [SUBJECT] = pr_text(what->subject),
        [MESSAGE] = pr_text(what->message),
        [ADVICE] = pr_text(what->advice),
        [CHART] = pr_text(what->chart),
        [URL] = pr_text(what->url),
        [WEIGHT] = pr_real(what->weight),
        [ABOUT] = pr_text(entities_text(finding->about)),
        [CONCERNS] = pr_text(entities_text(finding->concerns)),
        [START] = pr_int(finding->start),
        [END] = pr_int(finding->end),
        [VALUE] = pr_real(finding->figures.value),
        [BASELINE] = pr_real(finding->figures.baseline),
        [UNIT] = pr_text(finding->figures.unit),
        [GPU_HOURS] = amount(finding->impact.gpu_hours),
        [MONEY] = amount(finding->impact.money),
        [CURRENCY] = pr_text(finding->impact.currency),
        [SECONDS_PER_RUN] = amount(finding->impact.seconds_per_run),
        [SHARE] = amount(finding->impact.share),
    };
    for (size_t i = 0; i < schema->count; i++) {
        row[i] = pr_null(schema->columns[i].type);
    }
    for (size_t field = 0; field < COLUMN_COUNT; field++) {
        size_t column = locate(schema, field);
        if (column != PR_NOT_FOUND) {
            row[column] = fields[field];
        }
    }
}

Finding finding_from_row(const Table *table, size_t row)
{
    PrValue fields[COLUMN_COUNT];
    for (size_t field = 0; field < COLUMN_COUNT; field++) {
        size_t column = locate(&table->schema, field);
        fields[field] =
            column != PR_NOT_FOUND ? table->columns[column][row] : pr_null(COLUMNS[field].type);
    }
    PrFinding finding = {.severity = PR_WARNING,
                         .id = fields[ID].text,
                         .subject = fields[SUBJECT].text,
                         .message = fields[MESSAGE].text,
                         .advice = fields[ADVICE].text,
                         .chart = fields[CHART].text,
                         .url = fields[URL].text,
                         .weight = fields[WEIGHT].real};
    severity_parse(fields[SEVERITY].text, &finding.severity);
    return finding_plain(finding);
}
