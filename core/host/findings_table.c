#include "host/findings_table.h"

#include "document/document.h"
#include "text/log.h"

enum { SEVERITY, ID, SUBJECT, MESSAGE, ADVICE, CHART, URL, WEIGHT, COLUMN_COUNT };

static const PrColumn COLUMNS[COLUMN_COUNT] = {
    [SEVERITY] = {.name = "severity", .type = PR_TEXT, .label = "Severity"},
    [ID] = {.name = "id", .type = PR_TEXT, .label = "Id", .role = PR_ROLE_KEY},
    [SUBJECT] = {.name = "subject", .type = PR_TEXT, .label = "Subject"},
    [MESSAGE] = {.name = "message", .type = PR_TEXT, .label = "Message"},
    [ADVICE] = {.name = "advice", .type = PR_TEXT, .label = "Advice"},
    [CHART] = {.name = "chart", .type = PR_TEXT, .label = "Chart"},
    [URL] = {.name = "url", .type = PR_TEXT, .label = "Link"},
    [WEIGHT] = {.name = "weight", .type = PR_REAL, .label = "Weight"},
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

void finding_to_row(const PrFinding *finding, const Schema *schema, PrValue *row)
{
    PrSeverity severity =
        (unsigned)finding->severity > PR_CRITICAL ? PR_CRITICAL : finding->severity;
    const PrValue fields[COLUMN_COUNT] = {
        [SEVERITY] = pr_text(severity_name(severity)),
        [ID] = pr_text(log_redact(finding->id)),
        [SUBJECT] = pr_text(log_redact(finding->subject)),
        [MESSAGE] = pr_text(log_redact(finding->message)),
        [ADVICE] = pr_text(log_redact(finding->advice)),
        [CHART] = pr_text(finding->chart),
        [URL] = pr_text(log_redact(finding->url)),
        [WEIGHT] = pr_real(finding->weight),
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

PrFinding finding_from_row(const Table *table, size_t row)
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
                         .weight = isnan(fields[WEIGHT].real) ? 0 : fields[WEIGHT].real};
    severity_parse(fields[SEVERITY].text, &finding.severity);
    return finding;
}
