#include "entities/relations.h"

#include "tests/support/unit.h"

#include <stdlib.h>

static const PrEntity ANN = {"user", "ann"};
static const PrEntity NODE_1 = {"node", "n1"};
static const PrEntity NODE_2 = {"node", "n2"};

/* Ann's job runs on both nodes from 10 to 20, and Bo's on the second from 30 to 40. */
static Relations example(void)
{
    const Relation all[] = {
        {{"job", "1"}, ANN, {10, 20}},    {{"job", "1"}, NODE_1, {10, 20}},
        {{"job", "1"}, NODE_2, {10, 20}}, {{"job", "2"}, {"user", "bo"}, {30, 40}},
        {{"job", "2"}, NODE_2, {30, 40}}, {{"job", "2"}, {"account", NULL}, {30, 40}}};
    Relations relations = {0};
    for (size_t i = 0; i < PR_COUNT(all); i++) {
        relations_add(&relations, all[i]);
    }
    return relations;
}

static void assert_found(const Relations *relations, PrEntity entity, const char *kind,
                         Interval when, const char *expected)
{
    size_t count = 0;
    const char **names = relations_find(relations, entity, kind, when, &count);
    PrText rest = pr_text_of(expected);
    for (size_t i = 0; i < count; i++) {
        assert_true(pr_text_is(pr_text_cut(&rest, ' '), names[i]));
    }
    assert_int_equal(rest.size, 0);
    free(names);
}

TEST(entities_are_related_directly_and_through_jobs)
{
    Relations relations = example();
    assert_found(&relations, (PrEntity){"job", "1"}, "node", (Interval){0}, "n1 n2");
    assert_found(&relations, NODE_2, "job", (Interval){0}, "1 2");
    assert_found(&relations, NODE_2, "user", (Interval){0}, "ann bo");
    assert_found(&relations, NODE_2, "user", (Interval){25, 0}, "bo");
    assert_found(&relations, NODE_2, "user", (Interval){21, 29}, "");
    assert_found(&relations, NODE_2, "node", (Interval){0}, "");
    assert_found(&relations, NODE_2, "account", (Interval){0}, "");
    assert_true(relations_tie(&relations, ANN, NODE_2, (Interval){20, 20}));
    assert_false(relations_tie(&relations, ANN, NODE_2, (Interval){21, 50}));
    assert_true(relations_tie(&relations, NODE_1, NODE_1, (Interval){99, 99}));
    relations_release(&relations);
}

TEST(one_nodes_part_has_no_other_node)
{
    Relations relations = example();
    Relations part = {0};
    relations_narrow(&relations, NODE_1, &part);
    assert_found(&part, ANN, "node", (Interval){0}, "n1");
    assert_found(&part, (PrEntity){"job", "2"}, "user", (Interval){0}, "");
    relations_release(&part);
    relations_release(&relations);
}

TEST(a_span_ends_where_a_relation_begins_or_ends)
{
    static const PrTime CASES[][3] = {{5, 0, 9},    {10, 10, 20}, {20, 10, 20},
                                      {21, 21, 29}, {35, 30, 40}, {41, 41, 99}};
    Relations relations = example();
    for (size_t i = 0; i < PR_COUNT(CASES); i++) {
        PrTime first = 0;
        PrTime last = 99;
        relations_narrow_span(&relations, NODE_2, CASES[i][0], &first, &last);
        assert_int_equal(first, CASES[i][1]);
        assert_int_equal(last, CASES[i][2]);
    }
    relations_release(&relations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entities_are_related_directly_and_through_jobs),
        cmocka_unit_test(one_nodes_part_has_no_other_node),
        cmocka_unit_test(a_span_ends_where_a_relation_begins_or_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
