#include "base/buffer.h"
#include "document/prose.h"

#include "tests/support/unit.h"

/* A line per paragraph, with each span as <STYLE:text>. */
static void assert_prose(const char *markup, const char *expected)
{
    Prose prose = prose_parse(markup);
    PrBuffer found = {0};
    for (size_t i = 0; i < prose.paragraph_count; i++) {
        const Paragraph *paragraph = &prose.paragraphs[i];
        if (paragraph->kind == PARAGRAPH_NUMBERED) {
            buffer_format(&found, "%u", paragraph->number);
        }
        buffer_add(&found, paragraph->kind == PARAGRAPH_BULLET ? "-" : "");
        for (size_t j = 0; j < paragraph->span_count; j++) {
            const Span *span = &paragraph->spans[j];
            buffer_format(&found, "<%s%s%s:%s>", span->bold ? "b" : "", span->code ? "c" : "",
                          span->url != NULL ? span->url : "", span->text);
        }
        buffer_add_char(&found, '\n');
    }
    assert_string_equal(buffer_text(&found).data, expected);
    buffer_release(&found);
    prose_release(&prose);
}

TEST(blank_lines_separate_paragraphs)
{
    assert_prose(NULL, "");
    assert_prose("\n \n", "");
    assert_prose("one\r\n  two\r\n\r\n\r\nthree", "<:one two>\n<:three>\n");
}

TEST(items_continue_over_lines)
{
    assert_prose("To do:\n- one\n  more\n* two\n\nafter",
                 "<:To do:>\n-<:one more>\n-<:two>\n<:after>\n");
    assert_prose("1. one\n12. two", "1<:one>\n12<:two>\n");
    assert_prose("It ended in\n2026. Then\n-3 came", "<:It ended in 2026. Then -3 came>\n");
}

TEST(styles_combine)
{
    assert_prose("a **b `c`** d", "<:a ><b:b ><bc:c><: d>\n");
    assert_prose("`**x**`", "<c:**x**>\n");
    assert_prose("[see **this**](https://example.org/a_(b)).",
                 "<https://example.org/a_(b):see ><bhttps://example.org/a_(b):this><:.>\n");
}

TEST(broken_markup_stays_as_written)
{
    assert_prose("2 ** 3 ** 4, **open, a`b, x[0](y", "<:2 ** 3 ** 4, **open, a`b, x[0](y>\n");
    assert_prose("[click](javascript:alert(1))", "<:[click](javascript:alert(1))>\n");
    assert_prose("\\*\\*a\\*\\* C:\\logs", "<:**a** C:\\logs>\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blank_lines_separate_paragraphs),
        cmocka_unit_test(items_continue_over_lines),
        cmocka_unit_test(styles_combine),
        cmocka_unit_test(broken_markup_stays_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
