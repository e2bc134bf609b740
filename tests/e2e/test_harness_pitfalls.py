"""Faults that users have reported against other tools' readers, each on an input of our own."""
import json

import pytest

from support.program import FIXTURES
from support.results import failures, read_with_warnings, refusal, row_of, values


def read(benchgate, text):
    return benchgate.read("-", stdin=text)


def dotnet_report(old="", new=""):
    text = (FIXTURES / "benchmarkdotnet/Shop.Text-report-full.json").read_text()
    assert old in text
    return text.replace(old, new)


def test_benchmarkdotnet_allocations_are_kept_and_null_is_not_zero(benchgate):
    assert list(values(read(benchgate, dotnet_report()), "allocated_bytes").values()) == [96]
    rows = read(benchgate, dotnet_report('PerOperation": 96', 'PerOperation": null'))
    assert values(rows, "allocated_bytes") == {} and values(rows, "median_ns")


def test_benchmarkdotnet_bare_nan_costs_only_its_field(benchgate):
    rows = read(benchgate, dotnet_report('"Margin": 2.5', '"Margin": NaN'))
    assert list(values(rows, "median_ns").values()) == [12]


def test_benchmarkdotnet_parameter_with_a_decimal_comma_stays_whole(benchgate):
    report = dotnet_report("N=10", "N=1,5").replace("N: 10", "N: 1,5")
    row = row_of(read(benchgate, report), "Shop.Text.Parse(N: 1,5)", "median_ns")
    assert (row["value"], row["meta"]["params"]) == (12, {"N": "1,5"})


def test_catch2_times_are_converted_whatever_unit_each_has(benchgate):
    console = (FIXTURES / "catch2/no-analysis.txt").read_text()
    for time, expected in ("999.9 us", 999900), ("1.001 ms", 1001000), ("1.5 m", 90e9):
        rows = read(benchgate, console.replace("168.046 ns", time))
        assert values(rows, "mean_ns")["Sums/to 100"] == pytest.approx(expected)


def test_catch2_wrapped_names_are_joined(benchgate):
    console = (FIXTURES / "catch2/no-analysis.txt").read_text().replace(
        "a name so long that the console has", "x" * 34 + "-").replace("to wrap it", "y and")
    assert f"Sums/long <ranges>/{'x' * 34}y and over more than a line" in values(
        read(benchgate, console), "mean_ns")


def test_jmh_modes_are_separate_series_with_their_own_direction(benchgate):
    rows = benchgate.read(FIXTURES / "jmh/results.json")
    assert {row["name"].split("mode=")[1]: row["better"] for row in rows
            if row["metric"].startswith("median")} == {
        "avgt": "lower", "sample": "lower", "thrpt/threads=4": "higher"}


def test_go_names_have_their_package_even_when_there_is_one(benchgate):
    one = "pkg: m/a\nBenchmarkX-2 1 5 ns/op\nPASS\n"
    two = one + "pkg: m/b\nBenchmarkX-2 1 7 ns/op\nPASS\n"
    assert values(read(benchgate, one), "median_ns") == {"m/a.BenchmarkX-2": 5}
    assert values(read(benchgate, two), "median_ns") == {
        "m/a.BenchmarkX-2": 5, "m/b.BenchmarkX-2": 7}


def test_go_names_are_kept_whole(benchgate):
    names = ["BenchmarkX", "BenchmarkX-2", "BenchmarkX/span-10", "BenchmarkX/span-10-2",
             "BenchmarkX/a=1,b=[é]-2"]
    rows = read(benchgate, "".join(f"{name}\t1\t5 ns/op\n" for name in names))
    assert list(values(rows, "median_ns")) == names


def test_go_line_that_does_not_parse_is_reported(benchgate):
    assert refusal(benchgate, "-", stdin="BenchmarkA 1 5 ns/op\nBenchmarkB 1 5,0 ns/op\n") == (
        'could not ingest "stdin" as Go benchmark output: line 2, column 14: expected a number')


def test_go_repeats_are_samples_and_each_pair_is_a_metric(benchgate):
    rows = read(benchgate, "".join(f"BenchmarkX 1 3 allocs/op {time} ns/op 64 B/op 2 hits/op\n"
                                   for time in (9, 1, 5)))
    assert row_of(rows, "BenchmarkX", "median_ns")["samples"] == [9, 1, 5]
    assert {row["metric"]: row["value"] for row in rows if not row["metric"].endswith("_ns")} == {
        "allocations": 3, "allocated_bytes": 64, "hits/op": 2}


def test_go_large_output_is_read_whole(benchgate):
    text = "x " * 200000 + "\n" + "BenchmarkX 1 5 ns/op\n" * 20000
    assert row_of(read(benchgate, text), "BenchmarkX", "median_ns")["n"] == 20000


def test_criterion_names_come_from_the_full_id_not_the_folder(benchgate):
    names = ["n" * 70 + ending for ending in ("first", "second")]
    for number, name in enumerate(names):
        folder = f"tree/{'n' * 62}_{number}/new"
        benchgate.write(f"{folder}/benchmark.json", {"group_id": name, "full_id": name})
        benchgate.write(f"{folder}/estimates.json", {})
        benchgate.write(f"{folder}/sample.json", {"iters": [1], "times": [number + 1]})
    assert values(benchgate.read("tree"), "median_ns") == dict(zip(names, (1, 2)))


def test_duplicate_names_are_both_kept_and_named(benchgate):
    benchgate.write("out.txt", "".join(f"test a ... bench: {time} ns/iter (+/- 1)\n"
                                       for time in (100, 1)))
    rows, warnings = read_with_warnings(benchgate, "out.txt")
    assert values(rows, "median_ns") == {"a": 100, "a #2": 1}
    assert len(warnings) == 1 and '"a"' in warnings[0]


def test_names_do_not_depend_on_labels_or_positions(benchgate):
    report = json.loads((FIXTURES / "google-benchmark/results.json").read_text())
    before = values(read(benchgate, json.dumps(report)), "median_ns")
    for entry in report["benchmarks"]:
        entry.update(label="a description that was edited", family_index=9)
    assert values(read(benchgate, json.dumps(report)), "median_ns") == before


def test_libtest_groups_digits_and_has_decimals(benchgate):
    line = "test a ... bench:  21,345,678.90 ns/iter (+/- 1,002.50)\n"
    assert values(read(benchgate, line), "median_ns") == {"a": 21345678.9}
    assert refusal(benchgate, "-", stdin=line + line.replace("345,", "34,")) == (
        'could not ingest "stdin" as Rust libtest output: line 2, column 20: expected a number')


def test_benchmarkjs_takes_any_decimal_form(benchgate):
    forms = {"0.07": 0.07, "81": 81, "1,234.5": 1234.5, "1.5e3": 1500}
    text = "".join(f"{form} x {form} ops/sec ±0.00% (1 run sampled)\n" for form in forms)
    assert values(read(benchgate, text), "ops_per_second") == forms
    assert refusal(benchgate, "-", stdin=text + "a x ? ops/sec ±1% (5 runs sampled)\n") == (
        'could not ingest "stdin" as Benchmark.js output: '
        'line 5, column 5: expected a number and "ops/sec"')


def test_nameless_results_are_refused(benchgate):
    assert refusal(benchgate, "-", stdin="bench:  871 ns/iter (+/- 26)\n") == (
        'could not ingest "stdin" as Rust libtest output: '
        'line 1, column 9: expected "test NAME ..." before the result')


@pytest.mark.parametrize("token", ["nan", "-nan", "inf", "-inf", "NaN", "Infinity", "-Infinity"])
def test_a_counter_that_is_not_finite_is_left_out(benchgate, token):
    report = (FIXTURES / "google-benchmark/results.json").read_text().replace(
        '"lanes": 4.0000000000000000e+00', f'"lanes": {token}')
    rows = read(benchgate, report)
    assert len(values(rows, "median_ns")) == 2 and values(rows, "lanes") == {}


@pytest.mark.parametrize("text", ["", "[]", "running 0 tests\n", "goos: linux\nPASS\n",
                                  "error: could not compile `demo`\n"])
def test_a_crashed_run_behind_tee_is_an_error(benchgate, text):
    assert "expected" in refusal(benchgate, benchgate.write("output.txt", text))


def google_report(*entries):
    return json.dumps({"context": {"num_cpus": 1}, "benchmarks": [
        {"name": "A", "run_name": "A", "run_type": "iteration", **entry} for entry in entries]})


@pytest.mark.parametrize("index", ["family_index", "per_family_instance_index", "none"])
@pytest.mark.parametrize("entries", [
    [{"repetition_index": 0}, {"repetition_index": 1}],
    [{"run_type": "aggregate", "aggregate_name": name} for name in ("mean", "median")],
])
def test_google_benchmarks_of_one_name_stay_apart(benchgate, index, entries):
    report = google_report(*({**entry, "real_time": time, index: number}
                             for number, time in enumerate((3, 900)) for entry in entries))
    assert values(read(benchgate, report), "median_ns") == {"A": 3, "A #2": 900}


def test_a_counter_does_not_take_the_name_of_the_harnesss_own_figure(benchgate):
    rows = read(benchgate, google_report({"real_time": 9, "cpu_time": 8, "min_ns": 5, "cpu_ns": 1}))
    assert [values(rows, metric) for metric in (
        "min_ns", "cpu_ns", "custom_min_ns", "custom_cpu_ns")] == [{"A": v} for v in (9, 8, 5, 1)]


def test_go_seconds_beside_nanoseconds_are_the_benchmarks_own_figure(benchgate):
    rows = read(benchgate, "BenchmarkA 1 4 sec/op 7 ns/op\nBenchmarkB 1 2 sec/op\n")
    assert values(rows, "median_ns") == {"BenchmarkA": 7, "BenchmarkB": 2e9}
    assert values(rows, "sec/op") == {"BenchmarkA": 4}


@pytest.mark.parametrize("result", [
    "..BenchmarkA-2 \t  50\t 7 ns/op", ".BenchmarkA-2 \t.  50\t 7 ns/op",
    "loading BenchmarkA-2 \tloading 100000000\t 7 ns/op",
    "one\ntwoBenchmarkA-2 \tone\ntwo  50\t 7 ns/op",
])
def test_go_benchmark_that_prints_without_a_newline(benchgate, result):
    log = "    a_test.go:3: BenchmarkB-2 \t 1\t 9 ns/op"
    assert values(read(benchgate, f"goos: linux\n{result}\n{log}\nPASS\n"), "median_ns") == {
        "BenchmarkA-2": 7}


@pytest.mark.parametrize("frame, name", [
    ("m.BenchmarkB(0xc000?)", "m.BenchmarkB"), ("m.BenchmarkB.func1(0xc000)", "m.BenchmarkB"),
    ("m.worker()", "m"),
])
def test_go_panic_after_another_failure_is_kept(benchgate, frame, name):
    rows = read(benchgate, "pkg: m\n--- FAIL: BenchmarkA\npanic: x\n\ngoroutine 6 [running]:\n"
                f"{frame}\n\ta_test.go:12 +0x27\nexit status 2\nFAIL\tm\t0.009s\n")
    assert failures(rows) == {"m.BenchmarkA": "the benchmark failed", name: "panic: x"}


@pytest.mark.parametrize("line", [
    "Benchmarking g/f: Collecting 50 samples in estimated 5.0001 s (18M iterg/f\n",
    "Benchmarking g/fBenchmarking g/f: Warming up for 3.0000 sBenchmarking g/f: Analyzingg/f",
    "Benchmarking g/f: Analyzing\n",
])
def test_criterion_progress_is_not_part_of_the_name(benchgate, line):
    rows = read(benchgate, f"{line}     time:   [1.0 ns 2.0 ns 3.0 ns]\n")
    assert values(rows, "mean_ns") == {"g/f": 2}


def test_catch2_steps_of_a_scenario_are_sections(benchgate):
    rule = "-" * 79
    rows = read(benchgate, "\n".join([
        rule, "Scenario: s", "      Given: a long", "             one", "       When: w", rule,
        "." * 79, "benchmark name      samples    iterations    mean", rule,
        "run                 100        1             5 ns", ""]))
    assert values(rows, "mean_ns") == {"Scenario: s/Given: a long one/When: w/run": 5}


def test_jmh_allocation_rate_is_in_binary_megabytes(benchgate):
    rows = read(benchgate, json.dumps([{
        "benchmark": "a", "mode": "avgt", "primaryMetric": {"score": 1, "scoreUnit": "ns/op"},
        "secondaryMetrics": {"gc.alloc.rate": {"score": 2, "scoreUnit": "MB/sec"}}}]))
    assert values(rows, "gc.alloc.rate") == {"a/mode=avgt": 2 << 20}
