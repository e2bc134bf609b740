#include "ingester/hints.h"

#include <string.h>

#include "base/text.h"

struct hint_rule {
    const char *pattern;
    const char *hint;
};

#define SPREADSHEET_HINT "save the sheet as CSV"

/* Each pattern is a part of the text. */
static const struct hint_rule texts[] = {
    { "\nRun on (", "this is Google Benchmark's console output; use --benchmark_out=results.json" },
    { "Time (mean \u00B1", "this is hyperfine's console output; use --export-json results.json" },
    { "(min \u2026 max)", "this is the console output of deno bench; use --json" },
    { "Mean +- std dev: ", "this is pyperf's console output; use -o results.json" },
    { "BenchmarkTools.Trial", "this is a printed trial; use BenchmarkTools.save" },
    { "# JMH version:", "this is JMH's console output; use -rf json" },
    { "\"Benchmark\",\"Mode\",", "this is JMH's CSV; use -rf json" },
    { "Name (time in ", "this is pytest-benchmark's table; use --benchmark-json=results.json" },
    { "Measurement_Nanoseconds", "these are BenchmarkDotNet's measurements; use its reports" },
    { "\"point_estimate\"", "this is one of criterion's files; pass its folder, target/criterion" },
    { "\"catch2-version\"", "Catch2's JSON has no benchmark results; use --reporter xml" },
    { "\"type\": \"bench\"", "this is libtest's JSON; save its usual output instead" },
    { "heap profile: ", "this is a Go profile as text; save it without debug=1" },
};

/* Each pattern is a glob for the whole path. */
static const struct hint_rule paths[] = {
    { "*.xlsx", SPREADSHEET_HINT },
    { "*.xls", SPREADSHEET_HINT },
    { "*.ods", SPREADSHEET_HINT },
    { "*.zip", "unpack the archive, and pass the folder" },
    { "*/benchmark.cbor", "cargo-criterion's folder cannot be read; use --message-format=json" },
    { "*/estimates.json",
      "only criterion's new/ folders are read; for a saved baseline, use critcmp --export NAME" },
};

const char *hint_for_text(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (strstr(text, texts[i].pattern))
            return texts[i].hint;
    return NULL;
}

const char *hint_for_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (text_matches(paths[i].pattern, path))
            return paths[i].hint;
    return NULL;
}
