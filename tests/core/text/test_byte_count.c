#include "text/byte_count.h"

#include "tests/support/unit.h"

TEST(counts_equal_a_plain_loop_at_every_alignment)
{
    static char text[70000];
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        size_t rarity = 1 + (size_t)round % 5 * 20;
        size_t start = random_below(&seed, 64);
        size_t size = random_below(&seed, round % 2 == 0 ? 400 : sizeof text - start);
        int64_t expected = 0;
        for (size_t i = start; i < start + size; i++) {
            text[i] = random_below(&seed, rarity) == 0 ? '\n' : '\x8a';
            expected += text[i] == '\n';
        }
        assert_int_equal(text_count_lines((PrText){text + start, size}), expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_equal_a_plain_loop_at_every_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
