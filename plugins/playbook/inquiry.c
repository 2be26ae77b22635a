#include "playbook/inquiry.h"

#include "playbook/tracks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const unsigned char RUNS_SQL[] = {
#include "plugins/playbook/queries/runs.sql.inc"
};

static const unsigned char SIGNALS_SQL[] = {
#include "plugins/playbook/queries/signals.sql.inc"
};

enum { RUNS_ID, RUNS_START, RUNS_CASE, RUNS_WORKLOAD, RUNS_POOL, RUNS_AFFINITY, RUNS_MANIFEST };
enum { LONGEST_TEXT = 2048 };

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

bool inquiry_fetch(const Inquiry *inquiry, SessionQuery query, Rows *rows, PrError *error)
{
    const char *ids[ROLE_COUNT];
    for (Role role = RUN; role < ROLE_COUNT && inquiry->runs[role].id != NULL; role++) {
        ids[query.run_count++] = inquiry->runs[role].id;
    }
    query.runs = ids;
    query.is_published = true;
    Fetch fetch = {rows};
    return session_query(inquiry->session, &query, &(PrReceiver){&fetch, take_columns, take_rows},
                         error);
}

static bool name_runs(Inquiry *inquiry, PrError *error)
{
    for (Role role = RUN; role < ROLE_COUNT; role++) {
        const char *id = pr_option_text(inquiry->source, role_name(role));
        inquiry->runs[role].id = id != NULL ? pr_intern(pr_text_of(id)) : NULL;
        for (Role other = RUN; other < role; other++) {
            if (inquiry->runs[other].id == inquiry->runs[role].id) {
                return pr_fail(error, "the %s and the %s are both '%s'", role_name(other),
                               role_name(role), id);
            }
        }
    }
    return true;
}

static bool describe_runs(Inquiry *inquiry, PrError *error)
{
    Rows rows = {0};
    bool ok =
        inquiry_fetch(inquiry, (SessionQuery){"runs", .sql = (const char *)RUNS_SQL}, &rows, error);
    PrTable *table = pr_table_open(inquiry->source, "runs", NULL, 0);
    for (Role role = RUN; ok && role < ROLE_COUNT; role++) {
        for (size_t i = 0; i < rows.count; i++) {
            const PrValue *row = rows_at(&rows, i);
            if (row_is_of(inquiry, row, role)) {
                inquiry->runs[role] = (RunFacts){row[RUNS_ID].text, row[RUNS_WORKLOAD].text,
                                                 row[RUNS_POOL].text, row[RUNS_AFFINITY].text};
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

static bool fetch_signals(Inquiry *inquiry, PrError *error)
{
    PrBuffer metrics = {0};
    for (size_t i = 0; i < inquiry->playbook->signal_count; i++) {
        const Signal *signal = &inquiry->signals[i];
        if (signal->metrics != NULL) {
            pr_append_format(&metrics, " %s %s ", signal->metrics,
                             signal->per != NULL ? signal->per : "");
        }
    }
    EngineParameter parameters[] = {{"metrics", PR_TEXT, pr_text(metrics.data)},
                                    {"bins", PR_INT, pr_int(BIN_COUNT)}};
    SessionQuery query = {"signals", (const char *)SIGNALS_SQL, parameters,
                          .parameter_count = PR_COUNT(parameters)};
    bool ok = inquiry_fetch(inquiry, query, &inquiry->slices, error);
    free(metrics.data);
    return ok;
}

bool inquiry_open(Inquiry *inquiry, PrError *error)
{
    const Playbook *playbook = inquiry->playbook;
    inquiry->signals = pr_allocate(playbook->signal_count, sizeof(Signal));
    memcpy(inquiry->signals, playbook->signals, playbook->signal_count * sizeof(Signal));
    if (!signals_adjust(inquiry->source, inquiry->signals, playbook->signal_count, error) ||
        !name_runs(inquiry, error)) {
        return false;
    }
    inquiry->session = session_open(inquiry->source, error);
    return inquiry->session != NULL && describe_runs(inquiry, error) &&
           fetch_signals(inquiry, error);
}

void inquiry_close(Inquiry *inquiry)
{
    session_close(inquiry->session);
    free(inquiry->signals);
    free(inquiry->slices.cells);
    free(inquiry->checks);
}

const Signal *inquiry_signal(const Inquiry *inquiry, const char *name)
{
    return signals_find(inquiry->signals, inquiry->playbook->signal_count, pr_text_of(name));
}

double inquiry_threshold(const Inquiry *inquiry, const char *name)
{
    return inquiry_signal(inquiry, name)->threshold;
}
