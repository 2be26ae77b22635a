#include "host/isolation/messages.h"

#include "host/isolation/carry_facts.h"
#include "time/calendar.h"

void carry_errand(Wire *wire, Errand *errand)
{
    wire_text(wire, &errand->plugin);
    wire_texts(wire, &errand->folders, &errand->folder_count);
    Spool *spools = wire_list(wire, &errand->spools, &errand->spool_count, sizeof *spools);
    for (size_t i = 0; i < errand->spool_count; i++) {
        wire_text(wire, &spools[i].origin);
        wire_text(wire, &spools[i].failure);
        wire_text(wire, &spools[i].file.path);
        wire_text(wire, &spools[i].file.name);
        WIRE_PLAIN(wire, spools[i].file.size);
        wire_flag(wire, &spools[i].file.named);
    }
    WIRE_PLAIN(wire, errand->workers);
    WIRE_PLAIN(wire, errand->log_level);
    WIRE_PLAIN(wire, errand->depth);
}

/* For an array that may be NULL, of structs that start with a name, which is NULL in the last. */
static void *carry_named_list(Wire *wire, void *member, size_t *count, size_t size)
{
    const char *items = NULL;
    memcpy(&items, member, sizeof items);
    bool is_set = items != NULL;
    *count = 0;
    while (is_set && *(const char *const *)(const void *)(items + *count * size) != NULL) {
        ++*count;
    }
    wire_flag(wire, &is_set);
    return is_set ? wire_list(wire, member, count, size) : NULL;
}

static void carry_option_rows(Wire *wire, const PrOption **member)
{
    size_t count = 0;
    PrOption *options = carry_named_list(wire, member, &count, sizeof *options);
    for (size_t i = 0; options != NULL && i < count; i++) {
        PrOption *option = &options[i];
        wire_text(wire, &option->name);
        WIRE_PLAIN(wire, option->type);
        wire_text(wire, &option->help);
        wire_text(wire, &option->fallback);
        wire_text(wire, &option->choices);
        wire_text(wire, &option->environment);
        WIRE_PLAIN(wire, option->min);
        WIRE_PLAIN(wire, option->max);
        wire_flag(wire, &option->required);
        wire_flag(wire, &option->secret);
    }
}

void carry_columns(Wire *wire, void *member, size_t *count)
{
    PrColumn *columns = wire_list(wire, member, count, sizeof *columns);
    for (size_t i = 0; i < *count; i++) {
        wire_text(wire, &columns[i].name);
        WIRE_PLAIN(wire, columns[i].type);
        wire_text(wire, &columns[i].label);
        wire_text(wire, &columns[i].unit);
        WIRE_PLAIN(wire, columns[i].better);
        WIRE_PLAIN(wire, columns[i].role);
    }
}

static void carry_table_specs(Wire *wire, const PrTableSpec **member)
{
    size_t count = 0;
    PrTableSpec *tables = carry_named_list(wire, member, &count, sizeof *tables);
    for (size_t i = 0; tables != NULL && i < count; i++) {
        bool has_columns = tables[i].columns != NULL;
        wire_text(wire, &tables[i].name);
        wire_text(wire, &tables[i].summary);
        wire_flag(wire, &tables[i].bulk);
        wire_flag(wire, &has_columns);
        if (has_columns) {
            carry_columns(wire, &tables[i].columns, &tables[i].column_count);
        }
    }
}

static void carry_commands(Wire *wire, const PrCommand **member)
{
    size_t count = 0;
    PrCommand *commands = carry_named_list(wire, member, &count, sizeof *commands);
    for (size_t i = 0; commands != NULL && i < count; i++) {
        wire_text(wire, &commands[i].name);
        wire_text(wire, &commands[i].arguments);
        wire_text(wire, &commands[i].summary);
        carry_option_rows(wire, &commands[i].options);
    }
}

void carry_descriptor(Wire *wire, PrPlugin *descriptor)
{
    wire_text(wire, &descriptor->name);
    wire_text(wire, &descriptor->summary);
    wire_text(wire, &descriptor->report);
    carry_option_rows(wire, &descriptor->options);
    carry_table_specs(wire, &descriptor->tables);
    carry_commands(wire, &descriptor->commands);
}

/* A value needs only its row's name and secrecy, since it is validated already. */
static void carry_option_values(Wire *wire, Options *options)
{
    OptionValue *values = wire_list(wire, &options->values, &options->count, sizeof *values);
    for (size_t i = 0; i < options->count; i++) {
        size_t one = 1;
        PrOption *row = wire_list(wire, &values[i].option, &one, sizeof *row);
        wire_text(wire, &row->name);
        wire_flag(wire, &row->secret);
        wire_text(wire, &values[i].text);
        WIRE_PLAIN(wire, values[i].number);
        wire_texts(wire, &values[i].items, &values[i].count);
    }
}

void carry_setup(Wire *wire, SourceSetup *setup, Options *options)
{
    wire_texts(wire, &setup->paths, &setup->path_count);
    wire_text(wire, &setup->settings.source_name);
    wire_text(wire, &setup->settings.out_dir);
    wire_flag(wire, &setup->settings.offline);
    wire_flag(wire, &setup->settings.verbose);
    wire_flag(wire, &setup->settings.no_files);
    WIRE_PLAIN(wire, setup->period);
    const char *zone = zone_name(setup->zone);
    wire_text(wire, &zone);
    PrError ignored;
    if (wire_is_reading(wire) && (zone == NULL || !zone_find(zone, &setup->zone, &ignored))) {
        wire->is_broken = true;
    }
    carry_option_values(wire, options);
}

static void carry_remarks(Wire *wire, SourceHealth *health)
{
    Remark *remarks = wire_list(wire, &health->remarks, &health->remark_count, sizeof *remarks);
    for (size_t i = 0; i < health->remark_count; i++) {
        Remark *remark = &remarks[i];
        WIRE_PLAIN(wire, remark->severity);
        wire_text(wire, &remark->file);
        WIRE_PLAIN(wire, remark->line);
        WIRE_PLAIN(wire, remark->rows);
        wire_text(wire, &remark->message);
        wire->is_broken = wire->is_broken || (unsigned)remark->severity > PR_CRITICAL ||
                          remark->message == NULL || remark->rows < 0;
    }
    WIRE_PLAIN(wire, health->remarks_left_out);
    WIRE_PLAIN(wire, health->skipped_rows);
}

void carry_record(Wire *wire, SourceRecord *record)
{
    SourceHealth *health = &record->health;
    size_t path_count = health->file_count;
    wire_texts(wire, &health->files, &health->file_count);
    wire_texts(wire, &record->paths, &path_count);
    wire->is_broken = wire->is_broken || path_count != health->file_count;
    WIRE_PLAIN(wire, health->bytes);
    carry_remarks(wire, health);
    Provenance *origins =
        wire_list(wire, &health->provenance, &health->provenance_count, sizeof *origins);
    for (size_t i = 0; i < health->provenance_count; i++) {
        wire_text(wire, &origins[i].table);
        wire_text(wire, &origins[i].key);
        wire_text(wire, &origins[i].value);
    }
    carry_facts(wire, &record->facts);
    wire_text(wire, &record->nothing_found);
    wire_flag(wire, &record->has_misbehaved);
    wire_flag(wire, &record->facts.offers_review);
}
