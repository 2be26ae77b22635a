#include "plan/budget.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/input.h"
#include "input/lazy_library.h"
#include "number/scan.h"
#include "text/text.h"

#include <yaml.h>

enum { MAX_CONTRACT_BYTES = 64 << 10, SERIES_WITHOUT_CONTRACT = 100000 };

typedef struct Contract {
    __typeof__(yaml_parser_initialize) *initialize;
    __typeof__(yaml_parser_set_input_string) *set_input;
    __typeof__(yaml_parser_load) *load;
    __typeof__(yaml_parser_delete) *delete_parser;
    __typeof__(yaml_document_get_node) *node;
    __typeof__(yaml_document_delete) *delete_document;
    const char *path;
    yaml_document_t document;
} Contract;

static bool load_yaml(Contract *contract, PrError *error)
{
    static const char *const FILES[] = {"libyaml-0.so.2", NULL};
    const LazySymbol symbols[] = {
        {"yaml_parser_initialize", &contract->initialize},
        {"yaml_parser_set_input_string", &contract->set_input},
        {"yaml_parser_load", &contract->load},
        {"yaml_parser_delete", &contract->delete_parser},
        {"yaml_document_get_node", &contract->node},
        {"yaml_document_delete", &contract->delete_document},
        {NULL, NULL},
    };
    return lazy_library_load(FILES, symbols, "libyaml (libyaml-0-2)", error);
}

static Place place_of(const Contract *contract, const yaml_node_t *node)
{
    return (Place){contract->path, node != NULL ? (int64_t)node->start_mark.line + 1 : 0};
}

static PrText scalar_of(const yaml_node_t *node)
{
    if (node == NULL || node->type != YAML_SCALAR_NODE) {
        return pr_text_of("");
    }
    return (PrText){(const char *)node->data.scalar.value, node->data.scalar.length};
}

/* NULL unless `mapping` is one, and has that key. */
static yaml_node_t *member_of(Contract *contract, const yaml_node_t *mapping, const char *key)
{
    if (mapping == NULL || mapping->type != YAML_MAPPING_NODE) {
        return NULL;
    }
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        if (pr_text_is(scalar_of(contract->node(&contract->document, pair->key)), key)) {
            return contract->node(&contract->document, pair->value);
        }
    }
    return NULL;
}

static bool read_labels(Contract *contract, const yaml_node_t *budget, const char *key,
                        PrDict **labels, PrError *error)
{
    const yaml_node_t *list = member_of(contract, budget, key);
    if (list == NULL || list->type != YAML_SEQUENCE_NODE) {
        return error_at(error, place_of(contract, list != NULL ? list : budget),
                        "cardinality_budget needs a list '%s'", key);
    }
    *labels = dict_create();
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        const yaml_node_t *label = contract->node(&contract->document, *item);
        if (scalar_of(label).size == 0) {
            return error_at(error, place_of(contract, label), "'%s' takes labels' names", key);
        }
        dict_add(*labels, scalar_of(label));
    }
    return true;
}

static bool read_budget(Contract *contract, Publishing *publishing, PrError *error)
{
    const yaml_node_t *hot =
        member_of(contract, contract->node(&contract->document, 1), "hot_metrics");
    const yaml_node_t *budget = member_of(contract, hot, "cardinality_budget");
    if (budget == NULL) {
        return error_at(error, place_of(contract, hot),
                        "the contract has no hot_metrics.cardinality_budget");
    }
    const yaml_node_t *most = member_of(contract, budget, "max_active_series");
    if (!scan_integer(scalar_of(most), &publishing->max_series) || publishing->max_series < 1) {
        return error_at(error, place_of(contract, most != NULL ? most : budget),
                        "max_active_series must be a positive whole number");
    }
    return read_labels(contract, budget, "allowed_labels", &publishing->allowed, error) &&
           read_labels(contract, budget, "forbidden_labels", &publishing->forbidden, error);
}

static bool parse_contract(Contract *contract, PrText text, Publishing *publishing, PrError *error)
{
    yaml_parser_t parser;
    if (!contract->initialize(&parser)) {
        return error_set(error, "libyaml failed to start");
    }
    contract->set_input(&parser, (const unsigned char *)text.data, text.size);
    bool ok = contract->load(&parser, &contract->document) != 0;
    if (ok) {
        ok = read_budget(contract, publishing, error);
        contract->delete_document(&contract->document);
    } else {
        error_at(error, (Place){contract->path, (int64_t)parser.problem_mark.line + 1},
                 "not valid YAML: %s", parser.problem != NULL ? parser.problem : "unknown fault");
    }
    contract->delete_parser(&parser);
    return ok;
}

static bool read_contract(Publishing *publishing, PrError *error)
{
    Contract contract = {.path = publishing->contract};
    PrBuffer text = {0};
    bool ok = load_yaml(&contract, error) &&
              input_read_file(contract.path, PR_READ_TEXT, MAX_CONTRACT_BYTES, &text, error) &&
              parse_contract(&contract, buffer_text(&text), publishing, error);
    buffer_release(&text);
    return ok;
}

static bool add_label(Publishing *publishing, const char *item, PrError *error)
{
    PrText value = pr_text_of(item);
    const char *name = intern(pr_text_trim(pr_text_cut(&value, ':')));
    if (strchr(item, ':') == NULL || publishing_name(name) != name) {
        return error_set(error, "write a label as 'lower_case_name: value', not '%s'", item);
    }
    if (!publishing_allows(publishing, name)) {
        return error_set(error, "%s does not allow the label '%s'", publishing->contract, name);
    }
    for (size_t i = 0; i < publishing->label_count; i++) {
        if (publishing->labels[i].name == name) {
            return error_set(error, "the label '%s' is given twice", name);
        }
    }
    publishing->labels =
        mem_append(publishing->labels, publishing->label_count, sizeof(MetricLabel));
    publishing->labels[publishing->label_count++] =
        (MetricLabel){name, intern(text_unquote(pr_text_trim(value)))};
    return true;
}

bool budget_resolve(const Options *options, const char *report_name, Publishing *publishing,
                    PrError *error)
{
    const char *prefix = options_text(options, "metric_prefix");
    publishing->prefix =
        publishing_name(prefix != NULL ? prefix : intern_format("perfreport_%s", report_name));
    publishing->max_series = SERIES_WITHOUT_CONTRACT;
    publishing->contract = options_text(options, "metric_contract");
    if (publishing->contract != NULL && !read_contract(publishing, error)) {
        return false;
    }
    size_t count = 0;
    const char *const *items = options_list(options, "metric_labels", &count);
    for (size_t i = 0; i < count; i++) {
        if (!add_label(publishing, items[i], error)) {
            return error_locate(error, options_place(options, "metric_labels"));
        }
    }
    return true;
}
