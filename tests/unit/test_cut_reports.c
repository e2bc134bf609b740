/* A report that is cut anywhere is refused with a place, and never gives part of its results. */
#include <string.h>

#include "base/file.h"
#include "ingester/ingester.h"
#include "tests/unit/support/unit.h"

static void refuses_every_prefix(void **state)
{
    static const char *const reports[] = { "benchmarkdotnet/Shop.Text-report-full.json",
                                           "mitata/1.0.34.json", "mitata/0.1.14.json",
                                           "js2il/results.json", "prime-script/results.json" };
    const struct ingest_options options = { 0 };

    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        struct error err = { 0 };
        struct bytes report;

        assert_true(
            file_read(*state, path_join(*state, "tests/fixtures", reports[i]), &report, &err));
        for (size_t size = 1; size < report.size - 1; size++) {
            struct arena scratch = { 0 };
            struct ingested out = { 0 };

            assert_false(ingest_bytes(&scratch, "cut", report.data, size, &options, &out, &err));
            bool splits_character = (report.data[size] & 0xC0) == 0x80;

            assert_true(
                text_matches(splits_character ? "*: line *, column *: the UTF-8 text is cut short"
                             : size < 120     ? "*: line *, column *: the JSON is cut short"
                                              : "* as *: line *, column *: the JSON is cut short",
                             err.message));
            error_clear(&err);
            arena_release(&scratch);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { ARENA_TEST(refuses_every_prefix) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
