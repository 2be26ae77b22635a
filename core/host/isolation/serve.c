#include "host/isolation/serve.h"

#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/workers.h"
#include "host/descriptor.h"
#include "host/isolation/child.h"
#include "host/isolation/guard.h"
#include "host/isolation/messages.h"
#include "host/isolation/rows.h"
#include "host/isolation/sharing.h"
#include "host/probe.h"
#include "number/scan.h"
#include "text/log.h"
#include "text/text.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* Nothing here is released: the process ends with its errand. */
typedef struct Server {
    int socket;
    PrArena arena;
    Wire request;
    Wire reply;
    Errand errand;
    Catalog *catalog;
    const Plugin *plugin;
    bool *is_wanted; /* for each of the plugin's tables */
    RowCodec codec;
    size_t table_count;
    Relations relations;
    size_t given_relations; /* the first of them, which the parent has */
} Server;

typedef struct Outlet {
    Server *server;
    size_t number;
    const Schema *schema;
} Outlet;

static void reply(Server *server, MessageKind kind)
{
    if (!wire_send(&server->reply, kind, server->socket)) {
        _exit(EXIT_FAILURE);
    }
}

static void put_outcome(Server *server, bool ok, const PrError *error)
{
    buffer_clear(&server->reply.out);
    wire_text(&server->reply, &(const char *){ok ? NULL : error->message});
}

static MessageKind receive_request(Server *server)
{
    MessageHead head = {0};
    if (recv(server->socket, &head, sizeof head, MSG_WAITALL) != sizeof head) {
        _exit(EXIT_FAILURE);
    }
    char *bytes = arena_allocate(&server->arena, head.size, 1);
    if (recv(server->socket, bytes, head.size, MSG_WAITALL) != (ssize_t)head.size) {
        _exit(EXIT_FAILURE);
    }
    server->request = (Wire){.in = {bytes, head.size}, .arena = &server->arena};
    return (MessageKind)head.kind;
}

static bool load(Server *server, PrError *error)
{
    Errand *errand = &server->errand;
    carry_errand(&server->request, errand);
    workers_set_count(errand->workers);
    for (size_t i = 0; i < errand->spool_count; i++) {
        spool_adopt(&errand->spools[i]);
    }
    log_set_level(LOG_ERROR); /* the parent has said what there is to say about loading */
    server->catalog = catalog_create(errand->folders, errand->folder_count, error);
    if (server->catalog != NULL) {
        server->plugin = catalog_load_here(server->catalog, errand->plugin, error);
    }
    log_set_level((LogLevel)errand->log_level);
    return server->plugin != NULL;
}

static void serve_probe(Server *server)
{
    size_t count = 0;
    WIRE_PLAIN(&server->request, count);
    for (size_t i = 0; i < count; i++) {
        PrFile file = {0};
        wire_text(&server->request, &file.path);
        file.name = file.path;
        Claim *claim = probe_files(server->plugin, 1, &file, 1);
        WIRE_PLAIN(&server->reply, claim->strength);
        reply(server, MESSAGE_CLAIM);
        free(claim);
    }
}

static bool wants(void *context, const char *table)
{
    const Server *server = context;
    const PrTableSpec *spec = NULL;
    for (size_t i = 0; (spec = descriptor_table(server->plugin->descriptor, i)) != NULL; i++) {
        if (text_equal(spec->name, table)) {
            return server->is_wanted[i];
        }
    }
    return false;
}

static bool send_rows(void *context, const Batch *batch, PrError *error)
{
    Outlet *outlet = context;
    Server *server = outlet->server;
    WIRE_PLAIN(&server->reply, outlet->number);
    if (!rows_write(&server->codec, &server->reply, outlet->schema, batch, error)) {
        buffer_clear(&server->reply.out);
        return false;
    }
    reply(server, MESSAGE_ROWS);
    return true;
}

static bool open_table(void *context, const char *table, const Schema *schema, Sink *sink,
                       PrError *error)
{
    (void)error;
    Server *server = context;
    Schema copy = *schema;
    wire_text(&server->reply, &table);
    carry_columns(&server->reply, &copy.columns, &copy.count);
    reply(server, MESSAGE_TABLE);
    Outlet *outlet = arena_allocate(&server->arena, 1, sizeof *outlet);
    *outlet = (Outlet){server, server->table_count++, schema};
    *sink = (Sink){outlet, send_rows};
    return true;
}

static void send_print(void *context, PrText text)
{
    Server *server = context;
    wire_view(&server->reply, &text);
    reply(server, MESSAGE_PRINT);
}

static void serve_read(Server *server, SourceRecord *record)
{
    Options options = {0};
    SourceSetup setup = {server->catalog, server->plugin, &options,
                         .listener = {server, wants, open_table, send_print},
                         .relations = &server->relations};
    carry_setup(&server->request, &setup, &options);
    carry_relations(&server->request, setup.relations, 0);
    server->given_relations = server->relations.count;
    carry_review(&server->request, &setup.review);
    for (size_t i = 0; i < options.count; i++) {
        log_add_secret(options.values[i].option->secret ? options.values[i].text : NULL);
    }
    for (size_t i = 0; descriptor_table(server->plugin->descriptor, i) != NULL; i++) {
        server->is_wanted = mem_append(server->is_wanted, i, sizeof(bool));
        wire_flag(&server->request, &server->is_wanted[i]);
    }
    PrError error;
    bool ok = source_read_at_depth(&setup, server->errand.depth, record, &error);
    progress_end();
    put_outcome(server, ok, &error);
}

static _Noreturn void serve(int socket)
{
    Server server = {.socket = socket};
    SourceRecord record;
    PrError error;
    record_init(&record, NULL, NULL);
    MessageKind kind = receive_request(&server);
    if (!load(&server, &error)) {
        put_outcome(&server, false, &error);
    } else if (kind == MESSAGE_DESCRIBE) {
        PrPlugin descriptor = *server.plugin->descriptor;
        put_outcome(&server, true, NULL);
        carry_descriptor(&server.reply, &descriptor);
    } else if (kind == MESSAGE_PROBE) {
        serve_probe(&server);
    } else {
        serve_read(&server, &record);
    }
    carry_relations(&server.reply, &server.relations, server.given_relations);
    carry_record(&server.reply, &record);
    fflush(NULL);
    atomic_file_abandon_all();
    reply(&server, MESSAGE_DONE);
    _exit(EXIT_SUCCESS);
}

void serve_if_child(int argc, char **argv)
{
    int64_t socket = 0;
    int64_t log = 0;
    int64_t parent = 0;
    if (argc > 3 && text_equal(argv[1], GUARD_ARGUMENT) &&
        scan_integer(pr_text_of(argv[2]), &parent)) {
        guard_program((int)parent, argv + 3);
    }
    if (argc == 4 && text_equal(argv[1], CHILD_ARGUMENT) &&
        scan_integer(pr_text_of(argv[2]), &socket) && scan_integer(pr_text_of(argv[3]), &log)) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGTTOU, SIG_IGN);
        log_set_descriptor((int)log);
        serve((int)socket);
    }
}
