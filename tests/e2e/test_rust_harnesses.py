"""Gungraun, iai-callgrind and Divan."""
import json
import re

import pytest

from support.program import FIXTURES
from support.results import failures, refusal, row_of, series, values


def text(name):
    return (FIXTURES / name).read_text()


@pytest.mark.parametrize("tool, target", [("gungraun", "counted"),
                                          ("iai-callgrind", "counted_before")])
def test_console_and_json_give_the_same_counts(benchgate, tool, target):
    printed, saved = (benchgate.read(FIXTURES / f"gungraun/{tool}.{end}")
                      for end in ("txt", "jsonl"))
    counts = [int(count) for count in re.findall(r"Instructions: +(\d+)",
                                                 text(f"gungraun/{tool}.txt"))]
    names = [f"{target}::text::{name}"
             for name in ("sum", "join short", "join long_0", "join long_1")]
    assert series(printed) < series(saved)
    assert values(printed, "instructions") == values(saved, "instructions") == dict(
        zip(names, counts))


@pytest.mark.parametrize("head, status", [(100500, 0), (101500, 1)])
def test_instructions_are_gated_from_one_percent(benchgate, head, status):
    files = [benchgate.write(f"{count}.txt", f"a::b::c\n  Instructions: {count}|N/A (*********)\n"
                             f"  RAM Hits: {count - 99999}|N/A (*********)\n")
             for count in (100000, head)]
    benchgate("compare", *files, status=status)


@pytest.mark.parametrize("summary", [
    {"callgrind_summary": {"summaries": [{"events": {"Ir": {"new": 7, "old": 9}}}]},
     "tool_summaries": []},
    {"callgrind_summary": {"callgrind_run": {"total": {"summary": {
        "Ir": {"metrics": {"Both": [7, 9]}}, "Dr": {"metrics": {"Right": 9}}}}}},
     "tool_summaries": []},
    {"profiles": [{"tool": "Cachegrind", "summaries": {"total": {"summary": {"Cachegrind": {
        "Ir": {"metrics": {"Left": 7}}}}}}}]},
])
def test_earlier_schemas_give_this_runs_count(benchgate, summary):
    document = {"kind": "LibraryBenchmark", "module_path": "a::b::c", "id": None, **summary}
    rows = benchgate.read("-", stdin=json.dumps(document))
    assert [(row["name"], row["metric"], row["value"]) for row in rows] == [
        ("a::b::c", "instructions", 7)]


def test_console_takes_totals_and_not_threads_or_comparisons(benchgate):
    rows = benchgate.read("-", stdin="""\
a::b::c big:vec! [1,
2]
|======== CALLGRIND ====
| Baselines:      5|4
|-## pid: 12 thread: 1 part: 1   |N/A
| Instructions:   3|N/A  (*********)
|-## Total
| Instructions:  10|8    (+25.0000%) [+1.25000x]
|======== CACHEGRIND ====
| Instructions:  11|N/A  (*********)
|======== DHAT ====
| Total bytes:   64|64   (No change)
| Total blocks: N/A|2    (*********)
|-Comparison with d big
| Instructions:  10|99   (-89.8990%) [-9.90000x]
a::b::timed   time:   [1.0 ns 2.0 ns 3.0 ns]
""")
    assert {row["metric"]: row["value"] for row in rows if row["source"] == "gungraun"} == {
        "instructions": 10, "cachegrind_instructions": 11, "allocated_bytes": 64}


def test_a_binary_benchmark_needs_no_id_and_figures_need_a_heading(benchgate):
    printed = ("a::b::copy big:(9) -> target/release/copy 9\n  Instructions: 90|N/A (*********)\n"
               "a::b::list () -> target/release/list -l\n  Instructions: 20|N/A (*********)\n")
    assert values(benchgate.read("-", stdin=printed), "instructions") == {
        "a::b::copy big": 90, "a::b::list": 20}
    assert refusal(benchgate, "-", stdin=printed.replace("a::b::list", "list")).endswith(
        "line 4, column 3: expected a benchmark's heading above these figures")


def test_a_counted_benchmark_that_panics_has_failed(benchgate):
    printed = text("gungraun/gungraun-panic.txt")
    rows = benchgate.read("-", stdin=printed)
    assert failures(rows) == {"counted::text::join short": "out of stock"}
    assert values(rows, "instructions") == {"counted::text::sum": 9077}
    assert series(benchgate.read("-", stdin=printed.split("\nthread")[0])) == series(rows)


def test_divan_names_follow_the_tree(benchgate):
    rows = benchgate.read(FIXTURES / "divan/results.txt")
    assert values(rows, "median_ns") == pytest.approx({
        "tree::add": 1867, "tree::shared::t=1": 1676, "tree::shared::t=2": 1416,
        "tree::text::join::8": 847.6, "tree::text::join::64": 5859,
        "tree::text::make::String::two  words": 50.87,
        "tree::text::make::Vec<u8>::two  words": 35.37})
    assert values(rows, "skipped") == {"tree::ignored": 1}
    assert {row["metric"]: row["value"] for row in rows
            if row["name"] == "tree::text::join::64"} == pytest.approx({
                "median_ns": 5859, "mean_ns": 90220, "min_ns": 5609, "max_ns": 8347000,
                "bytes_per_second": 10.92e6, "items_per_second": 10.92e6, "allocations": 64,
                "allocated_bytes": 118, "peak_heap_blocks": 2, "peak_heap_bytes": 130,
                "reallocations": 5, "reallocated_bytes": 127})
    assert values(rows, "allocations")["tree::add"] == 0


HEADING = "t  fastest │ slowest │ median │ mean │ samples │ iters\n"
TIMES = "1 µs │ 3 µs │ 2 µs │ 2.5 µs │ 100 │ 400\n"


def test_divan_drops_zeros_but_not_precision_and_outlasts_printing(benchgate):
    rows = benchgate.read("-", stdin=f"{HEADING}╰─ a  loading\nloaded\n{TIMES}")
    median = row_of(rows, "t::a", "median_ns")
    assert (median["value"], median["n"], median["meta"]["rounded_to"]) == (
        2000, 100, pytest.approx(1))
    assert not values(rows, "allocations")


def test_divan_that_panics_has_failed(benchgate):
    rows = benchgate.read(FIXTURES / "divan/panic.txt")
    assert failures(rows) == {"tree::text::join::8": "out of stock"}
    without_stderr = f"{HEADING}├─ a  {HEADING.replace('t', 'u', 1)}╰─ b  {TIMES}"
    rows = benchgate.read("-", stdin=without_stderr)
    assert (list(failures(rows)), list(values(rows, "median_ns"))) == (["t::a"], ["u::b"])


def test_divan_cut_between_benchmarks_is_refused(benchgate):
    assert refusal(benchgate, "-", stdin=f"{HEADING}├─ a  {TIMES}").endswith(
        "expected the rest of the tree")


@pytest.mark.parametrize("name", ["divan/results.txt", "gungraun/gungraun.txt"])
def test_a_target_that_dies_before_it_prints_has_failed(benchgate, name):
    log = (text(name) + "     Running benches/b.rs (target/release/deps/b-0123456789abcdef)\n"
           "error: bench failed, to rerun pass `--bench b`\n")
    (failed,) = failures(benchgate.read("-", stdin=log))
    assert failed.startswith("cargo bench")
