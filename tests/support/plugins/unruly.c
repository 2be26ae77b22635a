/* A plugin that gives one row, and does wrong as its `fault` option or its input says. */
#include <perfreport/plugin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const PrOption OPTIONS[] = {{.name = "fault", .help = "What to do wrong."}, {0}};
static const PrColumn COLUMNS[] = {{.name = "process", .type = PR_INT},
                                   {.name = "word", .type = PR_TEXT}};
static const PrTableSpec TABLES[] = {
    {.name = "rows", .columns = COLUMNS, .column_count = PR_COUNT(COLUMNS)}, {0}};

static void misbehave(PrText fault)
{
    if (pr_text_starts(fault, "crash")) {
        signal(SIGSEGV, SIG_DFL); /* in place of a sanitizer's handler */
        raise(SIGSEGV);
    } else if (pr_text_is(fault, "abort")) {
        fputs("last words\n", stderr);
        abort();
    } else if (pr_text_is(fault, "exit")) {
        exit(0);
    } else if (pr_text_is(fault, "print")) {
        puts("stray");
    } else if (pr_text_is(fault, "grumble")) {
        fputs("a library's warning\n", stderr);
    }
    while (pr_text_is(fault, "hang")) {
        pause();
    }
    while (pr_text_is(fault, "flood")) {
        puts("more");
    }
}

static void misuse(const PrHost *host, PrSource *source, PrTable *table, PrText fault)
{
    PrValue numbers[] = {pr_int(1)};
    PrValue words[] = {pr_text("not interned")};
    if (pr_text_is(fault, "undeclared")) {
        host->table->add_row(host->table->open(source, "other", NULL, 0), numbers);
    } else if (pr_text_is(fault, "twice")) {
        host->table->open(source, "rows", NULL, 0);
    } else if (pr_text_is(fault, "loose_text")) {
        host->table->add_batch(table, (const PrValue *[]){numbers, words}, 1);
    }
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    PrText fault = pr_text_of(host->source->option_text(source, "fault"));
    PrTable *table = host->table->open(source, "rows", NULL, 0);
    host->table->add_row(table, (PrValue[]){pr_int(getppid()), pr_text("fine")});
    misbehave(fault);
    misuse(host, source, table, fault);
    (void)error;
    return !pr_text_is(fault, "silent");
}

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    (void)host;
    if (pr_text_starts(sample->head, "crash")) {
        misbehave(sample->head);
    }
    return PR_CLAIM_NO;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "unruly",
    .summary = "Misbehaves on request.",
    .options = OPTIONS,
    .tables = TABLES,
    .probe = probe,
    .read = read_source,
    .report = "[table shown]\nfrom = rows\n",
};
