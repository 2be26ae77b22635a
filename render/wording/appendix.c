#include "render/wording/appendix.h"

#include "base/intern.h"
#include "table/unit.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { MOST_FACTS_ALIKE = 12 };

static bool column_is_empty(const Table *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++) {
        if (!pr_is_null(table->schema.columns[column].type, table->columns[column][row])) {
            return false;
        }
    }
    return true;
}

static Table *create_rows(const PrColumn *columns, size_t count)
{
    Schema schema = {0};
    for (size_t i = 0; i < count; i++) {
        schema_add(&schema, &columns[i]);
    }
    Table *table = table_create(&schema);
    schema_release(&schema);
    return table;
}

/* Shows every row, and those of the first `column_count` columns that have a value. */
static AppendixTable show_rows(Table *rows, size_t column_count, const char *id)
{
    TableView view = {.id = intern_string(id),
                      .table = rows,
                      .columns = mem_allocate(column_count, sizeof(ViewColumn)),
                      .shown_rows = rows->rows,
                      .total_rows = rows->rows};
    for (size_t i = 0; i < column_count; i++) {
        if (!column_is_empty(rows, i)) {
            view.columns[view.column_count++] = (ViewColumn){.column = i,
                                                             .link = PR_NOT_FOUND,
                                                             .unit_from = PR_NOT_FOUND,
                                                             .verdict = PR_NOT_FOUND};
        }
    }
    return (AppendixTable){view, rows};
}

AppendixTable appendix_health(const Document *document)
{
    static const PrColumn COLUMNS[] = {
        {.name = "Source", .type = PR_TEXT},       {.name = "Plugin", .type = PR_TEXT},
        {.name = "Files", .type = PR_INT},         {.name = "Size", .type = PR_INT, .unit = "B"},
        {.name = "Read", .type = PR_TEXT},         {.name = "Skipped", .type = PR_INT},
        {.name = "Time covered", .type = PR_TEXT}, {.name = "Newest row", .type = PR_TEXT},
        {.name = "verdict", .type = PR_TEXT},
    };
    enum { VERDICT_COLUMN = PR_COUNT(COLUMNS) - 1 };
    Table *rows = create_rows(COLUMNS, PR_COUNT(COLUMNS));
    for (size_t i = 0; i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        bool failed = source->failure != NULL;
        const PrValue row[PR_COUNT(COLUMNS)] = {
            pr_text(failed ? intern_format("%s (failed)", source->name) : source->name),
            pr_text(source->plugin),
            pr_int((int64_t)source->file_count),
            pr_int(source->bytes),
            pr_text(health_amount(source)),
            pr_int(source->skipped_rows),
            pr_text(health_coverage(document, source)),
            pr_text(health_staleness(document, source)),
            pr_text(failed ? intern_string("worse") : NULL),
        };
        table_append_row(rows, row);
    }
    AppendixTable table = show_rows(rows, VERDICT_COLUMN, "data-health");
    table.view.columns[0].verdict = VERDICT_COLUMN;
    return table;
}

/* How many facts from `first` on have its table and key. */
static size_t count_alike(const SourceHealth *source, size_t first)
{
    const Provenance *facts = source->provenance;
    size_t end = first;
    while (end < source->provenance_count && text_equal(facts[end].table, facts[first].table) &&
           text_equal(facts[end].key, facts[first].key)) {
        end++;
    }
    return end - first;
}

static void add_facts(Table *rows, const SourceHealth *source)
{
    for (size_t first = 0, count = 0; first < source->provenance_count; first += count) {
        count = count_alike(source, first);
        if (text_equal(source->provenance[first].key, PROVENANCE_READ)) {
            continue; /* data health has it */
        }
        for (size_t i = 0; i < count && i < MOST_FACTS_ALIKE; i++) {
            const Provenance *fact = &source->provenance[first + i];
            bool sums_up = i + 1 == MOST_FACTS_ALIKE && count > MOST_FACTS_ALIKE;
            const char *value = sums_up ? intern_format("and %s more, which the JSON report lists",
                                                        unit_figure((double)(count - i), NULL))
                                        : fact->value;
            const PrValue row[] = {pr_text(source->name), pr_text(fact->table), pr_text(fact->key),
                                   pr_text(value)};
            table_append_row(rows, row);
        }
    }
}

AppendixTable appendix_provenance(const Document *document)
{
    static const PrColumn COLUMNS[] = {
        {.name = "Source", .type = PR_TEXT},
        {.name = "Table", .type = PR_TEXT},
        {.name = "Fact", .type = PR_TEXT},
        {.name = "Value", .type = PR_TEXT},
    };
    Table *rows = create_rows(COLUMNS, PR_COUNT(COLUMNS));
    for (size_t i = 0; i < document->source_count; i++) {
        add_facts(rows, &document->sources[i]);
    }
    return show_rows(rows, PR_COUNT(COLUMNS), "provenance");
}

void appendix_release(AppendixTable *table)
{
    free(table->view.columns);
    table_destroy(table->rows);
    *table = (AppendixTable){0};
}

static const char *and_more(size_t count, const char *noun)
{
    return intern_format("and %s more %s%s", unit_figure((double)count, NULL), noun,
                         pr_plural((int64_t)count));
}

const char *appendix_more_files(const SourceHealth *source)
{
    if (source->file_count <= APPENDIX_NAMED_FILES) {
        return NULL;
    }
    return and_more(source->file_count - APPENDIX_NAMED_FILES, "file");
}

const char *appendix_more_remarks(const SourceHealth *source)
{
    return source->remarks_left_out > 0 ? and_more(source->remarks_left_out, "remark") : NULL;
}
