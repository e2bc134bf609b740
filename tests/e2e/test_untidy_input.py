"""Logs, folders and sheets as they are left behind, and what is passed by mistake."""
import json
import os
import time

import pytest

from support import dotnet
from support.program import FIXTURES
from support.results import read_with_warnings, refusal, series, values

GO = "pkg: kv\nBenchmarkScan-8 100 12.5 ns/op\nPASS\n"
HYPERFINE = json.dumps({"results": [{"command": "ls", "mean": 1, "times": [1]}]}, indent=1) + "\n"
BANNER = "BenchmarkDotNet v0.14.0, Ubuntu 24.04\n\n"
TABLE = BANNER + "| Method | Mean |\n|---|---:|\n| Run | %d ns |\n\n"


def test_a_log_with_json_and_console_results_gives_both(benchgate):
    assert values(benchgate.read("-", stdin=GO + HYPERFINE + TABLE % 7), "mean_ns") == {
        "kv.BenchmarkScan-8": 12.5, "ls": 1e9, "Run": 7}
    assert refusal(benchgate, "-", stdin=HYPERFINE + "fib time:   [1 ns 2") == (
        'could not ingest "stdin" as criterion.rs console output: line 12, column 20: '
        "expected a unit, but the file is cut short")


def test_console_lines_do_not_repeat_their_own_json(benchgate):
    messages = (FIXTURES / "criterion/messages.jsonl").read_text()
    assert series(benchgate.read("-", stdin="sum time:   [1 ns 2 ns 3 ns]\n" + messages)) == series(
        benchgate.read("-", stdin=messages))


def test_a_console_log_of_several_classes(benchgate):
    log = "".join(f"// * Export *\n  {path}-report-github.md\n\n// * Summary *\n\n" + TABLE % mean
                  for path, mean in (("results/Shop.Text", 1), ("results\\Shop.Sort", 2)))
    assert values(benchgate.read("-", stdin=log), "mean_ns") == {
        "Shop.Text.Run": 1, "Shop.Sort.Run": 2}


def test_a_class_with_no_benchmarks_spoils_no_folder(benchgate):
    benchgate.write("out/A-report-github.md", TABLE % 1)
    benchgate.write("out/B-report-github.md", BANNER + "There are no benchmarks found\n")
    rows, warnings = read_with_warnings(benchgate, "out")
    assert values(rows, "mean_ns") == {"A.Run": 1}
    assert warnings == ["out/B-report-github.md: line 3: BenchmarkDotNet found no benchmarks"]


def test_a_report_left_from_an_earlier_run_is_named(benchgate):
    old = benchgate.write("out/Shop.Text-report-full.json", dotnet.report(dotnet.benchmark()))
    benchgate.write("out/Shop.Text-report-github.md", TABLE % 99)
    assert read_with_warnings(benchgate, "out")[1] == []
    os.utime(old, (time.time() - 73 * 3600,) * 2)
    assert read_with_warnings(benchgate, "out")[1] == [
        "out: 1 of 2 reports may be stale, being at least 3 days older than the newest: "
        '"Shop.Text-report-full.json"; empty the folder before each run']


def test_logs_are_read_only_where_there_is_no_report(benchgate):
    benchgate.write("out/bench.log", GO)
    benchgate.write("out/build.log", "compiling\n")
    assert {row["source"] for row in benchgate.read("out")} == {"go"}
    benchgate.write("out/results.json", HYPERFINE)
    assert {row["source"] for row in benchgate.read("out")} == {"hyperfine"}


@pytest.mark.parametrize("name, content, hint", [
    ("out.txt", "  Time (mean ± σ): 1.0 s ± 0.1 s\n",
     "this is hyperfine's console output; use --export-json results.json"),
    ("book.xlsx", b"PK\3\4\0\0\0\0abc", "save the sheet as CSV"),
    ("tree/a/main/estimates.json", "{}",
     "only criterion's new/ folders are read; for a saved baseline, use critcmp --export NAME"),
])
def test_a_lookalike_is_told_what_to_pass(benchgate, name, content, hint):
    benchgate.write(name, content)
    outcome = benchgate("ingest", "--dry-run", name.split("/")[0], status=2)
    assert outcome.stderr.endswith(f"\nhint: {hint}\n")


def test_dates_as_spreadsheets_and_shells_write_them(benchgate):
    dates = ["2/13/24 12:00", "13-Feb-24 12:00", "13.02.24 12:00", "45335.5",
             "Tue Feb 13 12:00:00 UTC 2024", "Tue Feb 13 13:00:00 2024 +0100"]
    sheet = "scenario,metric,value,run_at\n" + "".join(
        f"{i},t_ns,1,{date}\n" for i, date in enumerate(dates))
    assert [row["run_at"] for row in benchgate.read("-", stdin=sheet)] == [
        "2024-02-13T12:00:00Z"] * len(dates)


@pytest.mark.parametrize("document, expected", [
    ([{"name": "free", "unit": "MB", "value": 1},
      {"name": "used", "unit": "MB", "value": 1, "better": "lower"}], ["higher", "lower"]),
    ({"a": {"file-size": {"value": 1}, "x": {"value": 1, "better": "lower"}},
      "b_bencher_ignore": {"x": {"value": 1}}}, ["higher", "lower", None]),
    ([{"scenario": "a", "metric": "x", "value": 1}, {"scenario": "a", "metric": "t_ns", "value": 1},
      {"scenario": "a", "metric": "y", "value": 1, "better": None}], ["higher", "lower", None]),
], ids=["action", "bmf", "rows"])
def test_what_the_better_flag_overrules(benchgate, document, expected):
    rows = benchgate.read("-", "--better", "higher", stdin=json.dumps(document))
    assert [row["better"] for row in rows] == expected


def test_a_bencher_measure_has_only_its_own_bounds(benchgate):
    rows = benchgate.read("-", stdin=json.dumps(
        {"a": {"latency": {"value": 2, "lower_value": 1}, "throughput": {"value": 5}}}))
    assert [row["meta"].get("lower_value") for row in rows] == [1, None]


def test_a_custom_tool_of_a_history_overrules_the_unit(benchgate):
    entry = {"commit": {"id": "a" * 40}, "date": 1, "tool": "customBiggerIsBetter",
             "benches": [{"name": "free", "unit": "MB", "value": 1}]}
    (row,) = benchgate.read("-", stdin=json.dumps({"lastUpdate": 1, "entries": {"s": [entry]}}))
    assert row["better"] == "higher"
