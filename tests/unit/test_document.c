#include "tests/unit/support/unit.h"

#include <string.h>

#include "report/document/document.h"

enum { LIMIT = 20000 };

static const char *as_text(const struct node *root)
{
    struct buf out = { 0 };

    write_text(root, (struct terminal){ false, 100 }, &out);
    return buf_finish(&out, root->document->arena);
}

static const char *as_markdown(const struct node *root, size_t limit)
{
    struct buf out = { 0 };

    write_markdown(root, limit, &out);
    return buf_finish(&out, root->document->arena);
}

static const char *as_html(const struct node *root)
{
    struct buf out = { 0 };

    write_html(root, &out);
    return buf_finish(&out, root->document->arena);
}

static struct node *add_two_columns(struct node *parent)
{
    static const struct table_column columns[] = { { "name", .names_row = true },
                                                   { "n", .is_number = true } };

    return add_table(parent, columns, COUNT_OF(columns));
}

static struct node *sample_document(struct arena *arena)
{
    struct node *root = document_new(arena, NULL);

    add_headline(root, "fail", TONE_BAD, "it is slower");
    add_fact(root, "next", "measure again")->ends_text = true;
    add_fact(root, "absent", NULL);

    struct node *table = add_two_columns(root);
    struct node *section = add_section(root, "Rules");

    table->layout->row_noun = "series";
    add_sentence(add_pair(table, "µs", "1"), "a remark");

    struct node *minor = add_pair(table, "minor", "200");

    minor->is_folded = true;
    minor->detail = DETAIL_FULL;
    add_sentence(add_list(section), "an item");
    add_code(section, "[rule]\n\tx = 1\n");
    add_sentence(root, "on the page only")->detail = DETAIL_PAGE;
    return root;
}

static void text_aligns_by_columns_and_says_what_it_left_out(void **state)
{
    assert_string_equal(as_text(sample_document(*state)), "fail: it is slower\n\n"
                                                          "name  n\n"
                                                          "µs    1\n"
                                                          "    a remark\n"
                                                          "and 1 more series; --all shows it\n\n"
                                                          "Rules\n"
                                                          "  an item\n"
                                                          "  [rule]\n"
                                                          "      x = 1\n\n"
                                                          "next: measure again\n");
}

static void markdown_folds_rows_and_lists_remarks(void **state)
{
    assert_string_equal(as_markdown(sample_document(*state), SIZE_MAX),
                        "**Fail:** it is slower.\n\n"
                        "Next: measure again\n\n"
                        "| name | n |\n|---|--:|\n| µs | 1 |\n\n"
                        "- **µs**: a remark\n\n"
                        "<details><summary>1 more series</summary>\n\n"
                        "| name | n |\n|---|--:|\n| minor | 200 |\n\n"
                        "</details>\n\n"
                        "### Rules\n\n"
                        "- an item\n\n"
                        "```\n[rule]\n    x = 1\n```\n");
}

static void a_page_holds_every_detail(void **state)
{
    const char *page = as_html(sample_document(*state));

    assert_non_null(strstr(page, "<p>on the page only</p>"));
    assert_non_null(strstr(page, "<td class=\"name\">minor</td><td class=\"number\">200</td>"));
    assert_non_null(strstr(page, "<pre>\n[rule]\n    x = 1</pre>"));
}

static void text_stays_text_in_each_format(void **state)
{
    struct node *root = document_new(*state, NULL);

    add_sentence(root, "a_b _c_ | <i x='\"'> @d\033");
    add_code(root, "```\n::error::<b>");
    assert_string_equal(as_text(root), "a_b _c_ | <i x='\"'> @d\\x1b\n\n```\n\\::error::<b>\n");
    assert_string_equal(as_markdown(root, SIZE_MAX),
                        "a_b \\_c\\_ \\| &lt;i x='\"'&gt; @&#8288;d\\x1b\n\n"
                        "````\n```\n\\::error::<b>\n````\n");
    assert_non_null(strstr(as_html(root), "<p>a_b _c_ | &lt;i x=&#39;&quot;&#39;&gt; @d\\x1b</p>\n"
                                          "<pre>\n```\n::error::&lt;b&gt;</pre>"));
}

static void only_web_and_relative_addresses_are_links(void **state)
{
    static const char *const urls[] = { "https://example.org/a", "series/1.html",  "javascript:x",
                                        "//example.org",         " //example.org", "" };

    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct node *root = document_new(*state, NULL);

        add_sentence(root, "here")->url = urls[i];
        assert_string_equal(as_markdown(root, SIZE_MAX),
                            i < 2 ? arena_printf(*state, "[here](%s)\n", urls[i]) : "here\n");
        assert_int_equal(strstr(as_html(root), ">here</a>") != NULL, i < 2);
    }
}

static void markdown_keeps_its_limit_with_the_first_rows_and_notes(void **state)
{
    struct node *root = document_new(*state, NULL);
    struct node *table = add_two_columns(root);
    struct node *notes = add_list(root);

    for (size_t i = 0; i < 1000; i++) {
        add_sentence(add_pair(table, arena_printf(*state, "row%zu", i), "1"), "remark %zu", i);
        add_sentence(notes, "note %zu %0*d", i, i ? 50 : 50000, 0);
    }

    const char *text = as_markdown(root, LIMIT);

    assert_in_range(strlen(text), LIMIT - 100, LIMIT);
    assert_non_null(strstr(text, "| row200 | 1 |\n"));
    assert_non_null(strstr(text, "- **row200**: remark 200\n"));
    assert_non_null(strstr(text, "- note 100 "));
    assert_null(strstr(text, "999"));
    assert_non_null(strstr(text, " more rows were left out to fit"));
    assert_true(text_ends_with(text, "The rest was left out to fit; the JSON report has all.\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(text_aligns_by_columns_and_says_what_it_left_out),
        ARENA_TEST(markdown_folds_rows_and_lists_remarks),
        ARENA_TEST(a_page_holds_every_detail),
        ARENA_TEST(text_stays_text_in_each_format),
        ARENA_TEST(only_web_and_relative_addresses_are_links),
        ARENA_TEST(markdown_keeps_its_limit_with_the_first_rows_and_notes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
