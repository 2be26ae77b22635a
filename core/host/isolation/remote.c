#include "host/isolation/remote.h"

#include "base/intern.h"
#include "base/workers.h"
#include "host/descriptor.h"
#include "host/isolation/child.h"
#include "host/isolation/messages.h"
#include "host/isolation/rows.h"
#include "host/isolation/sharing.h"
#include "text/log.h"
#include "text/text.h"

/* For loading a plugin, and for each call of its probe. */
static const double QUESTION_TIMEOUT_S = 5;

static Wire start_request(const Catalog *catalog, const char *plugin, size_t depth)
{
    Wire request = {0};
    Errand errand = {plugin, .workers = workers_count(), .log_level = (int)log_level(),
                     .depth = depth};
    errand.folders = catalog_folders(catalog, &errand.folder_count);
    errand.spools = spool_list(&errand.spool_count);
    carry_errand(&request, &errand);
    return request;
}

/* The first field of MESSAGE_DONE is why the child failed, or NULL. */
static bool take_outcome(const Child *child, Wire *message, PrError *error)
{
    const char *failure = NULL;
    wire_text(message, &failure);
    if (message->is_broken) {
        return child_refuse_message(child, error);
    }
    return failure == NULL || error_set(error, "%s", failure);
}

const PrPlugin *remote_describe(const Catalog *catalog, const char *name, PrArena *arena,
                                PrError *error)
{
    Wire request = start_request(catalog, name, 0);
    Child *child = child_start(name, &request, MESSAGE_DESCRIBE, QUESTION_TIMEOUT_S, error);
    Wire message = {.arena = arena};
    MessageKind kind = child != NULL ? child_receive(child, &message, error) : MESSAGE_NONE;
    message.is_broken = kind != MESSAGE_DONE;
    PrPlugin *descriptor = arena_allocate(arena, 1, sizeof *descriptor);
    bool ok = kind != MESSAGE_NONE && take_outcome(child, &message, error);
    if (!ok && !message.is_broken) {
        error_mark(error, PR_ERROR_NOT_LOADED);
    }
    if (ok) {
        carry_descriptor(&message, descriptor);
        ok = message.is_broken ? child_refuse_message(child, error)
                               : descriptor_validate_content(descriptor, name, error);
    }
    child_destroy(child);
    return ok ? descriptor : NULL;
}

bool remote_probe(const Plugin *plugin, const PrFile *files, size_t count, PrClaim *claims,
                  PrError *error)
{
    Wire request = start_request(plugin->catalog, plugin->name, 0);
    WIRE_PLAIN(&request, count);
    for (size_t i = 0; i < count; i++) {
        wire_text(&request, &(const char *){files[i].path});
    }
    Child *child = child_start(plugin->name, &request, MESSAGE_PROBE, QUESTION_TIMEOUT_S, error);
    PrArena unused = {0};
    bool ok = child != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        Wire message = {.arena = &unused};
        MessageKind kind = child_receive(child, &message, error);
        if (kind == MESSAGE_CLAIM) {
            WIRE_PLAIN(&message, claims[i]);
            claims[i] = (unsigned)claims[i] > PR_CLAIM_SURE ? PR_CLAIM_SURE : claims[i];
            child_renew_timeout(child);
            continue;
        }
        if (kind != MESSAGE_NONE && take_outcome(child, &message, error)) {
            child_refuse_message(child, error);
        }
        ok = error_set(error, "%s, while asked whether it reads %s", error->message, files[i].name);
    }
    child_destroy(child);
    return ok;
}

typedef struct RemoteTable {
    const char *name;
    Schema schema;
    Sink sink;
} RemoteTable;

typedef struct Conversation {
    const SourceSetup *setup;
    SourceRecord *record;
    Child *child;
    PrArena arena;
    RowCodec codec;
    RemoteTable **tables;
    size_t table_count;
    bool is_done;
} Conversation;

static bool misbehaved(Conversation *conversation)
{
    conversation->record->has_misbehaved = true;
    return false;
}

static bool refuse(Conversation *conversation, PrError *error)
{
    child_refuse_message(conversation->child, error);
    return misbehaved(conversation);
}

static bool take_table(Conversation *conversation, Wire *message, PrError *error)
{
    const Listener *listener = &conversation->setup->listener;
    const char *name = NULL;
    const PrColumn *columns = NULL;
    size_t count = 0;
    wire_text(message, &name);
    carry_columns(message, &columns, &count);
    bool is_new = true;
    for (size_t i = 0; i < conversation->table_count; i++) {
        is_new = is_new && !text_equal(conversation->tables[i]->name, name);
    }
    if (message->is_broken || !is_new || !columns_validate(columns, count, error) ||
        descriptor_find_table(conversation->setup->plugin->descriptor, name) == NULL) {
        return refuse(conversation, error);
    }
    RemoteTable *table = arena_allocate(&conversation->arena, 1, sizeof *table);
    table->name = intern_string(name);
    for (size_t i = 0; i < count; i++) {
        schema_add(&table->schema, &columns[i]);
    }
    conversation->tables =
        mem_append(conversation->tables, conversation->table_count, sizeof(RemoteTable *));
    conversation->tables[conversation->table_count++] = table;
    return listener->open == NULL ||
           listener->open(listener->context, table->name, &table->schema, &table->sink, error);
}

static bool take_rows(Conversation *conversation, Wire *message, PrError *error)
{
    size_t number = 0;
    WIRE_PLAIN(message, number);
    if (number >= conversation->table_count) {
        return refuse(conversation, error);
    }
    const RemoteTable *table = conversation->tables[number];
    Batch batch = rows_read(&conversation->codec, message, &table->schema);
    if (message->is_broken) {
        return refuse(conversation, error);
    }
    return table->sink.push == NULL || table->sink.push(table->sink.context, &batch, error);
}

static bool take_print(const Conversation *conversation, Wire *message)
{
    PrText text = {0};
    wire_view(message, &text);
    source_print(conversation->setup, text);
    return true;
}

/* Standard output belongs to --dump, so a plugin that prints there would garble it in-process. */
static bool review_printing(Conversation *conversation, PrError *error)
{
    const char *name = conversation->setup->plugin->name;
    const char *errors = child_printed_errors(conversation->child);
    const char *output = child_printed(conversation->child);
    if (errors != NULL) {
        const char *text = intern_format("the plugin %s printed \"%s\"", name, errors);
        record_add_remark(conversation->record, (Remark){PR_WARNING, .message = text});
    }
    if (output != NULL) {
        error_set(error,
                  "the plugin %s printed \"%s\" to standard output, instead of calling print "
                  "or note",
                  name, output);
        return misbehaved(conversation);
    }
    return true;
}

static bool take_end(Conversation *conversation, Wire *message, PrError *error)
{
    conversation->is_done = true;
    bool ok = take_outcome(conversation->child, message, error);
    carry_relations(message, conversation->setup->relations, 0);
    SourceRecord record = {0};
    carry_record(message, &record);
    if (message->is_broken) {
        return refuse(conversation, error);
    }
    record_merge(conversation->record, &record);
    PrError second;
    return review_printing(conversation, ok ? error : &second) && ok;
}

static bool take_message(Conversation *conversation, PrError *error)
{
    Wire message = {.arena = &conversation->arena};
    switch (child_receive(conversation->child, &message, error)) {
    case MESSAGE_NONE:
        return misbehaved(conversation);
    case MESSAGE_TABLE:
        return take_table(conversation, &message, error);
    case MESSAGE_ROWS:
        return take_rows(conversation, &message, error);
    case MESSAGE_PRINT:
        return take_print(conversation, &message);
    case MESSAGE_DONE:
        return take_end(conversation, &message, error);
    default:
        return refuse(conversation, error);
    }
}

static Wire read_request(const SourceSetup *setup, size_t depth)
{
    /* The child may not read a terminal, and a later source may want the same input. */
    for (size_t i = 0; i < setup->path_count; i++) {
        PrFile file;
        PrError ignored; /* the child meets the same fault */
        if (text_equal(setup->paths[i], "-")) {
            spool_find("-", &file, &ignored);
        }
    }
    Wire request = start_request(setup->catalog, setup->plugin->name, depth);
    SourceSetup copy = *setup;
    Options options = *setup->options;
    carry_setup(&request, &copy, &options);
    carry_relations(&request, copy.relations, 0);
    carry_review(&request, &copy.review);
    const PrTableSpec *table = NULL;
    for (size_t i = 0; (table = descriptor_table(setup->plugin->descriptor, i)) != NULL; i++) {
        const Listener *listener = &setup->listener;
        bool is_wanted = listener->wants != NULL && listener->wants(listener->context, table->name);
        wire_flag(&request, &is_wanted);
    }
    return request;
}

bool remote_read(const SourceSetup *setup, size_t depth, SourceRecord *record, PrError *error)
{
    Wire request = read_request(setup, depth);
    Conversation conversation = {
        setup, record,
        .child = child_start(setup->plugin->name, &request, MESSAGE_READ, setup->timeout_s, error)};
    bool ok = conversation.child != NULL;
    while (ok && !conversation.is_done) {
        ok = take_message(&conversation, error);
    }
    child_destroy(conversation.child);
    for (size_t i = 0; i < conversation.table_count; i++) {
        schema_release(&conversation.tables[i]->schema);
    }
    free(conversation.tables);
    rows_release(&conversation.codec);
    arena_release(&conversation.arena);
    return ok;
}
