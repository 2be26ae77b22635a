#include "lib/warehouse/contract/rules.h"

enum { MAX_FAULTS = 1000, MAX_NAMES = 200, MAX_NAME_LENGTH = 64 };

static const double MAX_WHOLE = 1e15;

static void add_fault(Checker *checker, const Node *at, bool is_warning, const char *message)
{
    Context *context = checker->context;
    const char *line =
        at->line > 0 ? pr_keep_format(context->source, ":%lld", (long long)at->line) : "";
    Fault fault = {at->line, is_warning,
                   pr_keep_format(context->source, "%s%s: %s%s", checker->file, line,
                                  is_warning ? "warning: " : "", message)};
    for (size_t i = 0; i < checker->count; i++) {
        if (checker->faults[i].message == fault.message) {
            return;
        }
    }
    if (checker->count >= MAX_FAULTS && (is_warning || checker->error_count > 0)) {
        return;
    }
    checker->faults = pr_array_append(checker->faults, checker->count, sizeof fault);
    size_t place = checker->count++;
    for (; place > 0 && checker->faults[place - 1].line > fault.line; place--) {
        checker->faults[place] = checker->faults[place - 1];
    }
    checker->faults[place] = fault;
    checker->error_count += !is_warning;
}

void checker_fault(Checker *checker, const Node *at, const char *message)
{
    add_fault(checker, at, false, message);
}

void checker_warning(Checker *checker, const Node *at, const char *message)
{
    add_fault(checker, at, true, message);
}

/* A missing section is one fault, at its parent, however many rules lie below it. */
static const Node *locate(Checker *checker, const char *path)
{
    const Node *node = checker->root;
    int parent_length = 0;
    for (PrText rest = pr_text_of(path); rest.size > 0;) {
        PrText key = pr_text_cut(&rest, '.');
        int length = (int)(key.data + key.size - path);
        const Node *member = node_member(node, key);
        if (member == NULL) {
            bool is_mapping = node->kind == NODE_MAPPING;
            checker_fault(checker, node,
                          pr_keep_format(checker->context->source, "%.*s %s",
                                         is_mapping ? length : parent_length, path,
                                         is_mapping ? "is missing" : "must be a mapping"));
            return NULL;
        }
        node = member;
        parent_length = length;
    }
    return node;
}

bool list_has(const Node *list, const char *word)
{
    const Node *item = list != NULL && list->kind == NODE_LIST ? list->child : NULL;
    while (item != NULL && !same(item->text, word)) {
        item = item->next;
    }
    return item != NULL;
}

static bool is_sql_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return name[0] >= 'a' && name[length] == '\0' && length <= MAX_NAME_LENGTH;
}

/* What is wrong with one item of a list of names, or NULL. */
static const char *item_fault(Context *context, Rule rule, const Node *list, const Node *item)
{
    if (item->kind != NODE_TEXT || item->text[0] == '\0') {
        return "each item must be a name";
    }
    for (const Node *earlier = list->child; earlier != item; earlier = earlier->next) {
        if (same(earlier->text, item->text)) {
            return pr_keep_format(context->source, "'%s' is listed twice", item->text);
        }
    }
    bool is_closed = rule.kind == RULE_NAMES_OF || rule.kind == RULE_EXACTLY;
    if (is_closed && !words_have(rule.words, item->text)) {
        return pr_keep_format(context->source, "'%s' is not one of %s", item->text, rule.words);
    }
    if (rule.kind == RULE_SQL_NAMES && !is_sql_name(item->text)) {
        return pr_keep_format(context->source,
                              "'%s' must be up to %d lower-case letters, digits and underscores, "
                              "starting with a letter",
                              item->text, MAX_NAME_LENGTH);
    }
    return NULL;
}

static void check_items(Checker *checker, Rule rule, const Node *list)
{
    Context *context = checker->context;
    size_t count = 0;
    for (const Node *item = list->child; item != NULL && rule.kind != RULE_LIST;
         item = item->next) {
        if (++count > MAX_NAMES) {
            checker_fault(checker, item,
                          pr_keep_format(context->source, "%s has more than the limit of %d items",
                                         rule.path, MAX_NAMES));
            return;
        }
        const char *fault = item_fault(context, rule, list, item);
        if (fault != NULL) {
            checker_fault(checker, item,
                          pr_keep_format(context->source, "%s: %s", rule.path, fault));
        }
    }
    for (PrText rest = pr_text_of(rule.words); rest.size > 0 && rule.kind != RULE_NAMES_OF;) {
        const char *word = pr_keep(context->source, pr_text_trim(pr_text_cut(&rest, ',')));
        if (!list_has(list, word)) {
            checker_fault(checker, list,
                          pr_keep_format(context->source, "%s lacks %s", rule.path, word));
        }
    }
}

/* What the node should have been, or NULL if it is that. */
static const char *expectation(Context *context, Rule rule, const Node *node)
{
    bool has_text = node->text != NULL && node->text[0] != '\0';
    bool is_whole = node->kind == NODE_NUMBER && node->number == floor(node->number);
    switch (rule.kind) {
    case RULE_PRESENT:
        return has_text || node->child != NULL ? NULL : "filled in";
    case RULE_TEXT:
        return has_text && node->kind == NODE_TEXT ? NULL : "text";
    case RULE_CHOICE:
    case RULE_BACKEND:
        return words_have(rule.words, node->text)
                   ? NULL
                   : pr_keep_format(context->source, "one of %s", rule.words);
    case RULE_FLAG:
        return node->kind == NODE_FLAG ? NULL : "true or false";
    case RULE_TRUE:
        return node_is_true(node, "") ? NULL : "true";
    case RULE_POSITIVE:
        return is_whole && node->number > 0 && node->number < MAX_WHOLE ? NULL
                                                                        : "a whole number above 0";
    case RULE_MAPPING:
        return node->kind == NODE_MAPPING ? NULL : "a mapping";
    default:
        return node->kind == NODE_LIST ? NULL : "a list";
    }
}

const Node *check_rule(Checker *checker, Rule rule)
{
    Context *context = checker->context;
    const Node *node = locate(checker, rule.path);
    const char *expected = node != NULL ? expectation(context, rule, node) : NULL;
    if (expected == NULL) {
        if (node != NULL && rule.kind >= RULE_LIST) {
            check_items(checker, rule, node);
        }
        return node;
    }
    const char *message = pr_keep_format(context->source, "%s must be %s", rule.path, expected);
    if (node->text != NULL && rule.kind == RULE_BACKEND) {
        message = pr_keep_format(context->source, "%s: perfreport has no backend '%s'; it has %s",
                                 rule.path, node->text, rule.words);
    } else if (node->text != NULL && node->text[0] != '\0') {
        message = pr_keep_format(context->source, "%s, not '%.60s'", message, node->text);
    }
    checker_fault(checker, node, message);
    return NULL;
}

void check_rules(Checker *checker, const Rule *rules, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        check_rule(checker, rules[i]);
    }
}

void check_tier_order(Checker *checker, const char *hot, const char *warm, const char *cold)
{
    const char *const paths[] = {hot, warm, cold};
    for (size_t i = 1; i < PR_COUNT(paths); i++) {
        const Node *shorter = node_at(checker->root, paths[i - 1]);
        const Node *longer = node_at(checker->root, paths[i]);
        if (shorter != NULL && longer != NULL && longer->number > 0 &&
            longer->number < shorter->number) {
            checker_fault(checker, longer,
                          pr_keep_format(checker->context->source,
                                         "%s (%s) must not be below %s (%s)", paths[i],
                                         longer->text, paths[i - 1], shorter->text));
        }
    }
}
