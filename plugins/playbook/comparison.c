#include "playbook/comparison.h"

#include "playbook/labels.h"
#include "playbook/telemetry.h"

static const unsigned char RUNS_SQL[] = {
#include "plugins/playbook/queries/runs.sql.inc"
};

static const unsigned char SIGNALS_SQL[] = {
#include "plugins/playbook/queries/signals.sql.inc"
};

enum {
    RUNS_ID,
    RUNS_START,
    RUNS_CASE,
    RUNS_WORKLOAD,
    RUNS_POOL,
    RUNS_AFFINITY,
    RUNS_MANIFEST,
    RUNS_END
};

const char *role_name(Role role)
{
    static const char *const NAMES[] = {"run", "baseline", "experiment"};
    return NAMES[role];
}

typedef struct Fetch {
    Rows *rows;
} Fetch;

static bool take_columns(void *context, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    (void)table, (void)columns, (void)error;
    ((Fetch *)context)->rows->width = count;
    return true;
}

static bool take_rows(void *context, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    (void)table, (void)error;
    const Fetch *fetch = context;
    Rows *rows = fetch->rows;
    rows->cells = pr_array_reserve(rows->cells, &rows->capacity,
                                   (rows->count + count) * rows->width, sizeof(PrValue));
    for (size_t row = 0; row < count; row++, rows->count++) {
        for (size_t column = 0; column < rows->width; column++) {
            rows->cells[rows->count * rows->width + column] = values[column][row];
        }
    }
    return true;
}

bool comparison_fetch(const Comparison *comparison, SessionQuery query, Rows *rows, PrError *error)
{
    const char *ids[ROLE_COUNT];
    for (Role role = RUN; role < ROLE_COUNT && comparison->runs[role].id != NULL; role++) {
        ids[query.run_count++] = comparison->runs[role].id;
    }
    query.runs = ids;
    query.is_published = true;
    Fetch fetch = {rows};
    return session_query(comparison->session, &query,
                         &(PrReceiver){&fetch, take_columns, take_rows}, error);
}

static bool name_runs(Comparison *comparison, PrError *error)
{
    for (Role role = RUN; role < ROLE_COUNT; role++) {
        const char *id = pr_option_text(comparison->source, role_name(role));
        comparison->runs[role].id = id != NULL ? pr_intern(pr_text_of(id)) : NULL;
        for (Role other = RUN; other < role; other++) {
            if (comparison->runs[other].id == comparison->runs[role].id) {
                return pr_fail(error, "the %s and the %s are both '%s'", role_name(other),
                               role_name(role), id);
            }
        }
    }
    return true;
}

static bool describe_runs(Comparison *comparison, PrError *error)
{
    Rows rows = {0};
    bool ok = comparison_fetch(comparison, (SessionQuery){"runs", .sql = (const char *)RUNS_SQL},
                               &rows, error);
    PrTable *table = pr_table_open(comparison->source, "runs", NULL, 0);
    for (Role role = RUN; ok && role < ROLE_COUNT; role++) {
        for (size_t i = 0; i < rows.count; i++) {
            const PrValue *row = rows_at(&rows, i);
            if (row_is_of(comparison, row, role)) {
                comparison->runs[role] = (RunFacts){row[RUNS_ID].text,    row[RUNS_WORKLOAD].text,
                                                    row[RUNS_POOL].text,  row[RUNS_AFFINITY].text,
                                                    row[RUNS_CASE].text,  row[RUNS_START].integer,
                                                    row[RUNS_END].integer};
                PrValue shown[] = {pr_text(role_name(role)), row[RUNS_ID],   row[RUNS_START],
                                   row[RUNS_CASE],           row[RUNS_POOL], row[RUNS_WORKLOAD],
                                   row[RUNS_MANIFEST]};
                pr_add_row(table, shown);
            }
        }
    }
    free(rows.cells);
    return ok;
}

static bool fetch_signals(Comparison *comparison, PrError *error)
{
    PrBuffer metrics = {0};
    pr_append_format(&metrics, " node_uname_info %s %s ", TOKEN_TIMELINE.metrics,
                     STEP_TIMELINE.metrics);
    for (size_t i = 0; i < comparison->playbook->signal_count; i++) {
        const Signal *signal = &comparison->signals[i];
        if (signal->metrics != NULL) {
            pr_append_format(&metrics, " %s %s ", signal->metrics,
                             signal->per != NULL ? signal->per : "");
        }
    }
    EngineParameter parameters[] = {{"metrics", PR_TEXT, pr_text(metrics.data)},
                                    {"bins", PR_INT, pr_int(BIN_COUNT)}};
    SessionQuery query = {"signals", (const char *)SIGNALS_SQL, parameters,
                          .parameter_count = PR_COUNT(parameters)};
    bool ok = comparison_fetch(comparison, query, &comparison->slices, error);
    free(metrics.data);
    labels_name_nodes(&comparison->slices);
    comparison->windows = (Windows){PR_NULL_INT, NAN};
    for (size_t i = 0; i < comparison->slices.count; i++) {
        const PrValue *slice = rows_at(&comparison->slices, i);
        if (row_is_of(comparison, slice, RUN)) {
            comparison->windows =
                (Windows){slice[SLICE_ORIGIN].integer, slice[SLICE_BIN_SECONDS].real};
        }
    }
    return ok;
}

bool comparison_open(Comparison *comparison, PrError *error)
{
    const Playbook *playbook = comparison->playbook;
    comparison->activity = playbook->activity;
    comparison->signals = pr_allocate(playbook->signal_count, sizeof(Signal));
    memcpy(comparison->signals, playbook->signals, playbook->signal_count * sizeof(Signal));
    if (!signals_adjust(comparison->source, comparison->signals, playbook->signal_count, error) ||
        !name_runs(comparison, error)) {
        return false;
    }
    comparison->session = session_open(comparison->source, error);
    return comparison->session != NULL && describe_runs(comparison, error) &&
           fetch_signals(comparison, error);
}

void comparison_close(Comparison *comparison)
{
    session_close(comparison->session);
    free(comparison->signals);
    free(comparison->slices.cells);
    for (size_t i = 0; i < ACTIVITY_COUNT; i++) {
        free(comparison->points[i].cells);
    }
    free(comparison->checks);
}

const Signal *comparison_signal(const Comparison *comparison, const char *name)
{
    return signals_find(comparison->signals, comparison->playbook->signal_count, pr_text_of(name));
}

const char *comparison_rule(const Comparison *comparison, const char *check)
{
    return pr_intern_format("%s/%s", comparison->playbook->name, check);
}

void comparison_examined(const Comparison *comparison, const char *check)
{
    pr_examined(comparison->source, comparison_rule(comparison, check),
                PR_ABOUT({"run", comparison->runs[RUN].id}));
}

size_t window_at(Windows windows, PrTime time)
{
    double bin = ((double)time - (double)windows.origin) / (double)PR_SECOND / windows.seconds;
    return time != PR_NULL_INT && bin >= 0 && bin < BIN_COUNT ? (size_t)bin : PR_NOT_FOUND;
}

double comparison_threshold(const Comparison *comparison, const char *name)
{
    return comparison_signal(comparison, name)->threshold;
}
