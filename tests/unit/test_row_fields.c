/* These walk the table, so that a new field is covered as soon as it is listed. */
#include "tests/unit/support/unit.h"

#include <string.h>

#include "base/row_draft.h"
#include "base/row_exact.h"
#include "base/row_json.h"

static const cJSON *parsed(struct arena *arena, const char *text)
{
    struct error err = { 0 };
    const cJSON *root = NULL;

    assert_true(json_parse(arena, text, strlen(text), &root, &err));
    return root;
}

/* A line in which every field but `left_out` has a value, and no two texts or counts agree. */
static const char *full_line(struct arena *arena, const struct row_field *left_out)
{
    static const char *const values[] = {
        [FIELD_FLAG] = "true",
        [FIELD_TIME] = "\"2024-05-01T12:00:00Z\"",
        [FIELD_BETTER] = "\"higher\"",
        [FIELD_SAMPLES] = "[1.5,2,3]",
        [FIELD_LAUNCH_SIZES] = "[2,1]",
        [FIELD_META] = "{\"report_file\":\"a.json\",\"report_sha256\":\"ab\",\"own\":1}",
    };
    struct buf line = { 0 };
    struct json_writer json = { .out = &line };

    json_open_object(&json, NULL);
    ROW_EACH_FIELD (field) {
        if (field == left_out)
            continue;
        if (field->type == FIELD_TEXT)
            json_put_string(&json, field->name, field->name);
        else if (values[field->type])
            json_put_encoded(&json, field->name, values[field->type]);
        else
            json_put_integer(&json, field->name, field - row_fields + 1);
    }
    json_close_object(&json);
    buf_add_char(&line, '\n');
    return buf_finish(&line, arena);
}

static struct row full_row(struct arena *arena)
{
    struct rows rows = { 0 };
    struct error err = { 0 };

    assert_true(rows_add_exact(arena, &rows, parsed(arena, full_line(arena, NULL)), &err));
    return rows.items[0];
}

static void assert_full(struct arena *arena, const struct row *row)
{
    struct buf line = { 0 };

    row_json_add(&line, row);
    assert_string_equal(buf_finish(&line, arena), full_line(arena, NULL));
}

static void every_field_is_written_as_it_was_read(void **state)
{
    struct row row = full_row(*state);

    assert_full(*state, &row);
}

static void runs_and_hosts_survive_the_stores_records(void **state)
{
    struct row row = full_row(*state);
    struct row_draft draft = { 0 };

    for (enum field_owner owner = IN_RUN; owner <= IN_HOST; owner++) {
        struct buf text = { 0 };
        struct json_writer json = { .out = &text };

        json_open_object(&json, NULL);
        row_put_record(&json, &row, owner);
        json_close_object(&json);
        assert_true(row_draft_set_record(&draft, owner, parsed(*state, buf_finish(&text, *state))));
    }
    row.run = &draft.run;
    row.host = &draft.host;
    assert_full(*state, &row);
}

static void a_missing_required_field_is_named(void **state)
{
    size_t refused = 0;

    ROW_EACH_FIELD (field) {
        struct rows rows = { 0 };
        struct error err = { 0 };

        if (!field->is_required)
            continue;
        assert_false(rows_add_exact(*state, &rows, parsed(*state, full_line(*state, field)), &err));
        assert_error(&err, arena_printf(*state, "field \"%s\" is missing", field->name));
        refused++;
    }
    assert_int_equal(refused, 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_field_is_written_as_it_was_read),
        ARENA_TEST(runs_and_hosts_survive_the_stores_records),
        ARENA_TEST(a_missing_required_field_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
