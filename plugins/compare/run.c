#include "compare/run.h"

enum { MOST_LINES = 200 };

/* A table of the other plugin's, as it streams past. */
typedef struct Feed {
    const char *table;
    PrColumn *columns;
    size_t count;
} Feed;

typedef struct Reader {
    PrSource *source;
    Run *run;
    const Recipe *recipe;
    Feed lines;
    Feed figures;
    Feed findings;
    size_t x;      /* a column of `lines`, or PR_NOT_FOUND */
    PrTime origin; /* the first time seen */
    PrDict *series;
} Reader;

static PrText key_of(const char *benchmark, const char *name)
{
    return pr_text_of(benchmark != NULL ? pr_intern_format("%s\n%s", benchmark, name) : name);
}

const Measure *measures_find(const Measures *measures, const char *benchmark, const char *name)
{
    size_t number = pr_dict_find(measures->keys, key_of(benchmark, name));
    return number != PR_NOT_FOUND ? &measures->items[number] : NULL;
}

static Measure *find_or_add(Measures *measures, Measure blank)
{
    size_t number = pr_dict_add(measures->keys, key_of(blank.benchmark, blank.name));
    if (number == measures->count) {
        measures->items = pr_array_append(measures->items, number, sizeof blank);
        measures->items[measures->count++] = blank;
    }
    return &measures->items[number];
}

double measure_value(const Measure *measure)
{
    if (measure == NULL || measure->count == 0) {
        return NAN;
    }
    return measure->summary == SUMMARY_SUM   ? measure->sum
           : measure->summary == SUMMARY_MAX ? measure->max
                                             : measure->mean;
}

static void add_value(Measure *measure, double value, double weight)
{
    if (!isfinite(value)) {
        measure->missing++;
        return;
    }
    weight = weight > 0 ? weight : 1;
    double distance = value - measure->mean;
    measure->weight += weight;
    measure->mean += distance * (weight / measure->weight);
    measure->squares += weight * distance * (value - measure->mean);
    measure->sum += value;
    measure->max = measure->count++ == 0 ? value : fmax(measure->max, value);
}

/* NULL past the limit, or without an x. */
static Line *line_of(const Reader *reader, Measure blank)
{
    Measures *lines = &reader->run->lines;
    if (reader->x == PR_NOT_FOUND ||
        (lines->count == MOST_LINES && measures_find(lines, blank.benchmark, blank.name) == NULL)) {
        return NULL;
    }
    Measure *measure = find_or_add(lines, blank);
    if (measure->line == NULL) {
        measure->line = pr_arena_allocate(pr_arena(reader->source), 1, sizeof(Line));
    }
    return measure->line;
}

static size_t column_of(const Feed *feed, const char *name)
{
    for (size_t i = 0; name != NULL && i < feed->count; i++) {
        if (pr_text_equal_any_case(pr_text_of(feed->columns[i].name), pr_text_of(name))) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

static bool is_number(const PrColumn *column)
{
    return column->type == PR_REAL || column->type == PR_INT;
}

static double number_at(const Feed *feed, const PrValue *const *values, size_t column, size_t row)
{
    if (column == PR_NOT_FOUND || pr_is_null(feed->columns[column].type, values[column][row])) {
        return NAN;
    }
    return feed->columns[column].type == PR_REAL ? values[column][row].real
                                                 : (double)values[column][row].integer;
}

static const char *text_at(const Feed *feed, const PrValue *const *values, const char *name,
                           size_t row)
{
    size_t column = column_of(feed, name);
    return column != PR_NOT_FOUND && feed->columns[column].type == PR_TEXT
               ? values[column][row].text
               : NULL;
}

#define CLOCK_NAMES "elapsed start time"
#define COUNTER_NAMES "step iteration sample epoch"

static void choose_x(Reader *reader)
{
    const Feed *feed = &reader->lines;
    int best = 0;
    for (size_t i = 0; i < feed->count; i++) {
        const PrColumn *column = &feed->columns[i];
        PrText name = pr_text_of(column->name);
        int fitness =
            column->type == PR_TIME ? 3 + (column->role == PR_ROLE_TIME)
            : !is_number(column)    ? 0
            : pr_word_is_among(name, CLOCK_NAMES) && pr_unit_seconds(pr_text_of(column->unit)) > 0
                ? 2
                : pr_word_is_among(name, COUNTER_NAMES);
        if (fitness > best) {
            best = fitness;
            reader->x = i;
        }
    }
    reader->run->is_in_steps = best == 1;
}

static double x_at(Reader *reader, const PrValue *const *values, size_t row)
{
    double x = number_at(&reader->lines, values, reader->x, row);
    if (isnan(x)) {
        return x;
    }
    const PrColumn *column = &reader->lines.columns[reader->x];
    if (column->type == PR_TIME) {
        reader->origin =
            reader->origin != PR_NULL_INT ? reader->origin : values[reader->x][row].integer;
        x = (x - (double)reader->origin) / PR_SECOND;
    } else if (!reader->run->is_in_steps) {
        x *= pr_unit_seconds(pr_text_of(column->unit));
    }
    reader->run->start = fmin(reader->run->start, x);
    return x;
}

static Feed *feed_of(Reader *reader, const char *table)
{
    Feed *const feeds[] = {&reader->lines, &reader->figures, &reader->findings};
    for (size_t i = 0; i < PR_COUNT(feeds); i++) {
        if (pr_text_is(pr_text_of(feeds[i]->table), table)) {
            return feeds[i];
        }
    }
    return NULL;
}

static bool open_table(void *context, const char *table, const PrColumn *columns, size_t count,
                       PrError *error)
{
    (void)error;
    Reader *reader = context;
    if (reader->lines.table == NULL && feed_of(reader, table) == NULL) {
        reader->lines.table = pr_intern_string(table);
    }
    Feed *feed = feed_of(reader, table);
    if (feed == NULL) {
        return true;
    }
    feed->columns = pr_arena_allocate(pr_arena(reader->source), count, sizeof *columns);
    feed->count = count;
    for (size_t i = 0; i < count; i++) {
        PrColumn column = columns[i];
        column.name = pr_intern_string(column.name);
        column.label = pr_intern_string(column.label != NULL ? column.label : column.name);
        column.unit = pr_intern_string(column.unit);
        column.better =
            column.better != PR_BETTER_NEITHER ? column.better : pr_better_of_name(column.name);
        feed->columns[i] = column;
    }
    if (feed == &reader->lines) {
        choose_x(reader);
    }
    return true;
}

static bool is_drawn(const Reader *reader, size_t number)
{
    const PrColumn *column = &reader->lines.columns[number];
    PrText name = pr_text_of(column->name);
    if (reader->recipe->line_columns != NULL) {
        return is_number(column) && pr_word_is_among(name, reader->recipe->line_columns);
    }
    return is_number(column) && column->role == PR_ROLE_VALUE && number != reader->x &&
           !pr_word_is_among(name, COUNTER_NAMES);
}

/* Texts are interned, so their addresses tell series apart. */
static void count_series(Reader *reader, const PrValue *const *values, size_t row_count)
{
    const Feed *feed = &reader->lines;
    PrBuffer key = {0};
    for (size_t row = 0; reader->recipe->line_part == NULL && row < row_count; row++) {
        key.size = 0;
        for (size_t i = 0; i < feed->count; i++) {
            if (feed->columns[i].role == PR_ROLE_KEY && i != reader->x) {
                pr_append(&key, (PrText){(const char *)&values[i][row], sizeof(PrValue)});
            }
        }
        pr_dict_add(reader->series, pr_buffer_text(&key));
    }
    free(key.data);
}

static void take_column(Reader *reader, const PrValue *const *values, size_t row_count,
                        size_t number)
{
    const Feed *feed = &reader->lines;
    const PrColumn *column = &feed->columns[number];
    Measure blank = {
        .name = column->label, .unit = column->unit, .better = column->better, .is_repeated = true};
    Measure *figure =
        reader->recipe->figures == NULL ? find_or_add(&reader->run->figures, blank) : NULL;
    Line *line = NULL;
    for (size_t row = 0; row < row_count; row++) {
        const char *part = text_at(feed, values, reader->recipe->line_part, row);
        if (row == 0 || part != blank.benchmark) {
            blank.benchmark = part;
            line = line_of(reader, blank);
        }
        double value = number_at(feed, values, number, row);
        if (line != NULL) {
            line_add(line, x_at(reader, values, row), value);
        }
        if (figure != NULL) {
            add_value(figure, value, 1);
        }
    }
}

/* A column for each measure. */
static void take_wide_rows(Reader *reader, const PrValue *const *values, size_t row_count)
{
    count_series(reader, values, row_count);
    for (size_t i = 0; i < reader->lines.count; i++) {
        if (is_drawn(reader, i)) {
            take_column(reader, values, row_count, i);
        }
    }
}

static const char *benchmark_at(const Feed *feed, const PrValue *const *values, size_t row)
{
    PrBuffer name = {0};
    for (size_t i = 0; i < feed->count; i++) {
        const PrColumn *column = &feed->columns[i];
        if (column->role == PR_ROLE_KEY && column->type == PR_TEXT && values[i][row].text != NULL &&
            strcmp(column->name, "metric") != 0) {
            pr_append_format(&name, "%s%s", name.size > 0 ? ", " : "", values[i][row].text);
        }
    }
    return pr_buffer_intern(&name);
}

/* A row for each measure. */
static void take_long_row(Reader *reader, const PrValue *const *values, size_t row)
{
    const Feed *feed = &reader->lines;
    PrText better = pr_text_of(text_at(feed, values, "better", row));
    Measure blank = {benchmark_at(feed, values, row), text_at(feed, values, "metric", row),
                     text_at(feed, values, "unit", row),
                     pr_text_is(better, "higher")  ? PR_BETTER_HIGHER
                     : pr_text_is(better, "lower") ? PR_BETTER_LOWER
                                                   : PR_BETTER_NEITHER,
                     .is_repeated = true};
    double value = number_at(feed, values, column_of(feed, "value"), row);
    add_value(find_or_add(&reader->run->figures, blank), value, 1);
    Line *line = line_of(reader, blank);
    if (line != NULL) {
        line_add(line, x_at(reader, values, row), value);
    }
}

static void take_figures(Reader *reader, const PrValue *const *values, size_t row_count)
{
    const Feed *feed = &reader->figures;
    size_t weight = column_of(feed, reader->recipe->weight);
    for (const FigureRecipe *recipe = reader->recipe->figures; recipe->column != NULL; recipe++) {
        size_t column = column_of(feed, recipe->column);
        if (column == PR_NOT_FOUND) {
            continue;
        }
        Measure *figure =
            find_or_add(&reader->run->figures,
                        (Measure){NULL, pr_intern_string(recipe->label), feed->columns[column].unit,
                                  recipe->better, .summary = recipe->summary});
        for (size_t row = 0; row < row_count; row++) {
            add_value(figure, number_at(feed, values, column, row),
                      number_at(feed, values, weight, row));
        }
    }
}

bool run_has_trouble(const Run *run, const char *rule)
{
    bool found = false;
    for (size_t i = 0; i < run->trouble_count; i++) {
        found |= run->troubles[i].rule == rule;
    }
    return found;
}

static void take_finding(Reader *reader, const PrValue *const *values, size_t row)
{
    Run *run = reader->run;
    PrText severity = pr_text_of(text_at(&reader->findings, values, "severity", row));
    Trouble trouble = {text_at(&reader->findings, values, "id", row),
                       text_at(&reader->findings, values, "subject", row),
                       text_at(&reader->findings, values, "message", row),
                       text_at(&reader->findings, values, "advice", row),
                       pr_text_is(severity, "critical")};
    if (!pr_text_is(severity, "info") && trouble.rule != NULL && trouble.message != NULL &&
        !run_has_trouble(run, trouble.rule)) {
        run->troubles = pr_arena_append(pr_arena(reader->source), run->troubles, run->trouble_count,
                                        sizeof trouble);
        run->troubles[run->trouble_count++] = trouble;
    }
}

static bool take_rows(void *context, const char *table, const PrValue *const *values,
                      size_t row_count, PrError *error)
{
    (void)error;
    Reader *reader = context;
    const Feed *feed = feed_of(reader, table);
    if (feed == &reader->figures) {
        take_figures(reader, values, row_count);
    } else if (feed == &reader->lines && !reader->recipe->is_long) {
        take_wide_rows(reader, values, row_count);
    } else {
        for (size_t row = 0; feed != NULL && row < row_count; row++) {
            (feed == &reader->findings ? take_finding : take_long_row)(reader, values, row);
        }
    }
    return true;
}

bool run_read(PrSource *source, Run *run, PrError *error)
{
    const Recipe *recipe = recipe_for(run->plugin);
    Reader reader = {source,
                     run,
                     recipe,
                     .lines.table = recipe->line_table,
                     .figures.table = recipe->figure_table,
                     .findings.table = "findings",
                     .x = PR_NOT_FOUND,
                     .origin = PR_NULL_INT,
                     .series = pr_dict_create()};
    run->figures.keys = pr_dict_create();
    run->lines.keys = pr_dict_create();
    run->start = INFINITY;
    bool ok = pr_read_with(source, run->plugin, run->path, recipe->options,
                           &(PrReceiver){&reader, open_table, take_rows}, error);
    run->series_count = pr_dict_count(reader.series);
    pr_dict_destroy(reader.series);
    return ok;
}

static void measures_release(Measures *measures)
{
    free(measures->items);
    if (measures->keys != NULL) {
        pr_dict_destroy(measures->keys);
    }
}

void run_release(Run *run)
{
    measures_release(&run->figures);
    measures_release(&run->lines);
}
