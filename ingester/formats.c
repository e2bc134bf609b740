#include "ingester/format.h"

extern const struct format benchmarkdotnet_format;
extern const struct format benchmarkdotnet_markdown_format;
extern const struct format benchmarkdotnet_csv_format;
extern const struct format pyperf_format;
extern const struct format mitata_format;
extern const struct format mitata_console_format;
extern const struct format mitata_markdown_format;
extern const struct format js2il_format;
extern const struct format prime_script_format;
extern const struct format criterion_format;
extern const struct format cargo_criterion_format;
extern const struct format critcmp_format;
extern const struct format criterion_console_format;
extern const struct format gungraun_format;
extern const struct format gungraun_console_format;
extern const struct format divan_format;
extern const struct format tracelite_format;
extern const struct format benchprof_format;
extern const struct format jmh_format;
extern const struct format google_benchmark_format;
extern const struct format pytest_benchmark_format;
extern const struct format asv_format;
extern const struct format asv_folder_format;
extern const struct format benchmarktools_format;
extern const struct format hyperfine_format;
extern const struct format catch2_xml_format;
extern const struct format catch2_console_format;
extern const struct format go_format;
extern const struct format go_json_format;
extern const struct format libtest_format;
extern const struct format vitest_format;
extern const struct format vitest_reporter_format;
extern const struct format vitest_saved_format;
extern const struct format tinybench_format;
extern const struct format tinybench_table_format;
extern const struct format deno_format;
extern const struct format benchmarkjs_format;
extern const struct format action_custom_format;
extern const struct format action_history_format;
extern const struct format bmf_format;
extern const struct format rows_csv_format;
extern const struct format rows_json_format;

/* Rows in JSON come last, because they ask the least of a document. */
const struct format *const formats[] = {
    &benchmarkdotnet_format,
    &benchmarkdotnet_markdown_format,
    &benchmarkdotnet_csv_format,
    &pyperf_format,
    &mitata_format,
    &mitata_console_format,
    &mitata_markdown_format,
    &js2il_format,
    &prime_script_format,
    &criterion_format,
    &cargo_criterion_format,
    &critcmp_format,
    &criterion_console_format,
    &gungraun_format,
    &gungraun_console_format,
    &divan_format,
    &tracelite_format,
    &benchprof_format,
    &jmh_format,
    &google_benchmark_format,
    &pytest_benchmark_format,
    &asv_format,
    &asv_folder_format,
    &benchmarktools_format,
    &hyperfine_format,
    &catch2_xml_format,
    &catch2_console_format,
    &go_format,
    &go_json_format,
    &libtest_format,
    &vitest_format,
    &vitest_reporter_format,
    &vitest_saved_format,
    &tinybench_format,
    &tinybench_table_format,
    &deno_format,
    &benchmarkjs_format,
    &action_custom_format,
    &action_history_format,
    &bmf_format,
    &rows_csv_format,
    &rows_json_format,
    NULL,
};
