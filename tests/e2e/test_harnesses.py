"""What each harness's report means: names, units, direction, samples, host and failures."""
import json
import statistics

import pytest

from support.program import FIXTURES, ROOT
from support.results import (failures, read_with_warnings, refusal, row_of, series, values)


def fixture(name):
    return json.loads((FIXTURES / name).read_text())


def test_formats_lists_what_the_manual_describes(benchgate):
    listed = benchgate("formats", "--format", "json").json
    text = benchgate("formats").stdout
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("formats.md", "harnesses.md"))
    assert len({entry["name"] for entry in listed}) == len(listed) > 20
    for entry in listed:
        assert entry["title"] in text and entry["command"] in text
        assert entry["source"] is None or f"`{entry['source']}`" in manual


def test_a_saved_console_includes_the_stream_that_reports_a_crash(benchgate):
    commands = [entry["command"] for entry in benchgate("formats", "--format", "json").json
                if "results.txt" in entry["command"]]
    assert commands and all(command.endswith("2>&1") for command in commands)


def test_jmh_keeps_forks_apart_and_converts_units(benchgate):
    rows = benchgate.read(FIXTURES / "jmh/results.json")
    shared, average, pause = fixture("jmh/results.json")
    name = "demo.Sums.{}/kind=int/size=100/mode={}".format
    row = row_of(rows, name("sum", "avgt"), "median_ns")
    assert row["samples"] == pytest.approx(
        [time * 1000 for fork in average["primaryMetric"]["rawData"] for time in fork])
    assert (row["launch_sizes"], row["runtime_version"]) == ([3, 3], "17.0.15")
    assert values(rows, "allocated_bytes")[name("sum", "avgt")] == pytest.approx(170.3057589)
    assert values(rows, "ops_per_second") == {
        name("shared", "thrpt/threads=4"): pytest.approx(shared["primaryMetric"]["score"] * 1000)}
    assert row_of(rows, name("pause", "sample"), "mean_ns")["samples"] == pytest.approx(
        [1e6 * statistics.mean(time for time, _ in iteration)
         for iteration in pause["primaryMetric"]["rawDataHistogram"][0]])
    assert values(rows, "p99_ns") == {name("pause", "sample"): pytest.approx(45023232)}


def test_jmh_old_names_and_absent_raw_data(benchgate):
    report = fixture("jmh/results.json")[1:2]
    report[0]["primaryMetric"]["rawData"] = []
    old = json.dumps(report).replace('"gc.', '"·gc.')
    rows = benchgate.read("-", stdin=old)
    stated = report[0]["primaryMetric"]
    assert {row["metric"]: row["value"] for row in rows} == pytest.approx({
        "allocated_bytes": 170.3057589, "gc.alloc.rate": 1.30858895 * 2**20, "gc.count": 0,
        "median_ns": stated["scorePercentiles"]["50.0"] * 1000, "mean_ns": stated["score"] * 1000,
        "score_error": stated["scoreError"] * 1000})


def test_google_benchmark_repetitions_are_samples_and_aggregates_are_not(benchgate):
    report = fixture("google-benchmark/results.json")
    rows = benchgate.read(FIXTURES / "google-benchmark/results.json")
    microseconds = [entry["real_time"] for entry in report["benchmarks"]
                    if entry["name"] == "BM_Sum/4096"]
    assert row_of(rows, "BM_Sum/4096", "median_ns")["samples"] == pytest.approx(
        [time * 1000 for time in microseconds])
    assert failures(rows) == {"BM_Broken": "no input"}
    assert row_of(rows, "BM_Sum/64", "lanes")["better"] is None
    assert row_of(rows, "BM_Sum/64", "bytes_per_second")["better"] == "higher"

    report["benchmarks"] = [entry for entry in report["benchmarks"] if "aggregate_name" in entry]
    aggregates = benchgate.read("-", stdin=json.dumps(report))
    assert values(aggregates, "median_ns") == pytest.approx(values(rows, "median_ns"))


def test_google_benchmark_old_aggregates_skips_and_a_counter_called_error(benchgate):
    entries = [{"name": "a", "real_time": 1, "error": 0.5}, {"name": "a", "real_time": 3},
               {"name": "a_mean", "real_time": 2}, {"name": "a_stddev", "real_time": 1.4},
               {"name": "running_mean", "real_time": 7},
               {"name": "b", "real_time": 0, "skipped": True, "skip_message": "needs a GPU"}]
    rows = benchgate.read("-", stdin=json.dumps({"context": {"num_cpus": 2},
                                                 "benchmarks": entries}))
    assert values(rows, "median_ns") == {"a": 2, "running_mean": 7}
    assert values(rows, "custom_error") == {"a": 0.5}
    assert values(rows, "skipped") == {"b": 1} and failures(rows) == {}


def test_pytest_benchmark_with_and_without_data(benchgate):
    report = fixture("pytest-benchmark/results.json")
    first = report["benchmarks"][0]
    median = statistics.median(first["stats"]["data"]) * 1e9
    report["machine_info"].update(system="Darwin", machine="arm64", cpu={"brand_raw": "Apple M2"})
    for samples in 5, 0:
        row = row_of(benchgate.read("-", stdin=json.dumps(report)), first["fullname"], "median_ns")
        assert (row["value"], row["n"]) == (pytest.approx(median), 5)
        assert len(row["samples"] or []) == samples
        assert (row["os_platform"], row["cpu_model"]) == ("darwin", "Apple M2")
        first["stats"].pop("data", None)


def test_hyperfine(benchgate):
    report = fixture("hyperfine/results.json")
    rows = benchgate.read(FIXTURES / "hyperfine/results.json")
    assert values(rows, "median_ns") == {
        result["command"]: pytest.approx(result["median"] * 1e9)
        for result in report["results"][:2]}
    assert failures(rows) == {"fails": "5 of 5 runs failed, the first with exit status 1"}

    for level, result in enumerate(report["results"][:2]):
        result.update(command="pack", parameters={"level": str(level)})
    assert list(values(benchgate.read("-", stdin=json.dumps(report)), "median_ns")) == [
        "pack/level=0", "pack/level=1"]


@pytest.mark.parametrize("name, mean", [("results.xml", 129.618), ("console.txt", 164.881),
                                        ("no-analysis.txt", 168.046)])
def test_catch2_forms_agree_on_names(benchgate, name, mean):
    rows = benchgate.read(FIXTURES / "catch2" / name)
    assert list(values(rows, "mean_ns")) == [
        "Sums/to 100", "Sums/long <ranges>/to 10000",
        "Sums/long <ranges>/a name so long that the console has to wrap it over more than a line"]
    assert values(rows, "mean_ns")["Sums/to 100"] == mean
    assert bool(values(rows, "stddev_ns")) == (name != "no-analysis.txt")
    assert failures(rows) == {"Broken/throws": "no input"}


def test_go_text_and_events_agree_on_series(benchgate):
    rows = benchgate.read(FIXTURES / "go/results.txt")
    assert series(rows) == series(benchgate.read(FIXTURES / "go/events.jsonl"))
    assert row_of(rows, "example.com/demo/sums.BenchmarkPrints-2", "median_ns")["samples"] == [
        43.79, 28.84, 45.41]
    assert failures(rows) == {"example.com/demo/text.BenchmarkBroken-2": "t_test.go:5: no input"}


@pytest.mark.parametrize("ending, expected", [
    ("FAIL\tb [build failed]\n", {"b": "the package could not be built"}),
    ("panic: no input\nexit status 2\nFAIL\tb\t0.1s\n", {"b": "panic: no input"}),
    ("pkg: b\nBenchmarkB-4 \tpanic: no input\nFAIL\tb\t0.1s\n",
     {"b.BenchmarkB-4": "panic: no input"}),
    ("--- FAIL: BenchmarkB/small\n--- FAIL: BenchmarkB\nFAIL\nFAIL\tb\t0.1s\n",
     {"b.BenchmarkB/small-4": "the benchmark failed"}),
])
def test_go_failures_belong_to_their_package(benchgate, ending, expected):
    text = "pkg: a\nBenchmarkA-4 \t10\t5 ns/op\nPASS\nok  \ta\t0.1s\n" + ending
    assert failures(benchgate.read("-", stdin=text)) == expected


def test_go_output_that_stops_between_lines_draws_a_warning(benchgate):
    benchgate.write("go.txt", "pkg: a\nBenchmarkA-4 \t10\t5 ns/op\n")
    assert read_with_warnings(benchgate, "go.txt")[1] == [
        'go.txt: package "a" ends without "PASS" or "FAIL", so results may be missing']


def test_libtest(benchgate):
    rows = benchgate.read(FIXTURES / "libtest/results.txt")
    assert values(rows, "median_ns") == {"sums::long": 7391.92, "sums::short": 43.37}
    assert values(rows, "bytes_per_second") == {"sums::long": 10823e6}
    assert failures(rows) == {"sums::panics": "the benchmark panicked"}
    assert values(benchgate.read(FIXTURES / "libtest/from-criterion.txt"), "median_ns") == {
        "sum": 871, "fill a Vec<u8> with zeroes/macro/4096": 166}


def test_libtest_result_after_the_benchmarks_own_print(benchgate):
    text = "test a ... opening\nbench:  12 ns/iter (+/- 1)\n"
    assert values(benchgate.read("-", stdin=text), "median_ns") == {"a": 12}


def test_vitest(benchgate):
    rows = benchgate.read(FIXTURES / "vitest/results.json")
    assert values(rows, "median_ns") == pytest.approx({
        "sort.bench.js > reverse": 5650.5, "sort.bench.js > sort > numbers": 136015,
        "sort.bench.js > sort > as text > numbers": 175754})
    assert failures(rows) == {"sort.bench.js > throws": "the benchmark threw an error"}


def test_benchmarkjs(benchgate):
    rows = benchgate.read(FIXTURES / "benchmarkjs/results.txt")
    assert values(rows, "ops_per_second") == {
        "RegExp#test": 33164650, "sum 1 x 1000": 258384, "slow": 40.22}
    # A margin of 0.12% at 4 degrees of freedom, where Student's t is 2.776.
    assert row_of(rows, "slow", "ops_per_second")["stddev"] == pytest.approx(
        40.22 * 0.0012 * 5**0.5 / 2.776, rel=1e-3)
    assert failures(rows) == {"throws": "the benchmark threw an error"}


def test_benchmarkjs_tells_thrown_errors_from_log_lines(benchgate):
    result = "ok{} x 100 ops/sec ±1.00% (50 runs sampled)\n".format
    path = benchgate.write("out.txt", result(1) + "a: b: errno: -2,code: ENOENT\n" + result(2)
                           + "warning: slow: see below\n" + result(3))
    outcome = benchgate("ingest", "--dry-run", "--format", "jsonl", path)
    assert failures(outcome.rows) == {"a: b": "errno: -2,code: ENOENT"}
    assert '"warning: slow: see below" may be a benchmark that threw' in outcome.stderr


def test_bmf_built_in_measures(benchgate):
    rows = benchgate.read(FIXTURES / "bmf/results.json")
    assert [(row["metric"], row["value"], row["unit"], row["better"]) for row in rows] == [
        ("latency", 1500, "ns", "lower"), ("throughput", 650000, "ops/s", "higher"),
        ("build-time", 42.5e9, "ns", "lower"), ("file-size", 1048576, "bytes", "lower")]


def test_bmf_ignored_benchmark_keeps_its_series_and_loses_its_direction(benchgate):
    (row,) = benchgate.read("-", "--better", "lower",
                            stdin='{"parse_bencher_ignore": {"latency": {"value": 1}}}')
    assert (row["name"], row["better"]) == ("parse", None)


def test_custom_direction_is_the_flags_else_the_units_else_warned_of(benchgate):
    benchgate.write("custom.json", [{"name": "start", "unit": "ms", "value": "1.5"},
                                    {"name": "score", "unit": "points", "value": 7}])
    rows, warnings = read_with_warnings(benchgate, "custom.json")
    assert [(row["value"], row["better"]) for row in rows] == [(1.5e6, "lower"), (7, None)]
    assert len(warnings) == 1 and "will not be gated" in warnings[0]
    rows, warnings = read_with_warnings(benchgate, "custom.json", "--better", "higher")
    assert ([row["better"] for row in rows], warnings) == (["higher", "higher"], [])


@pytest.mark.parametrize("name, old, new, message", [
    ("jmh/results.json", '"us/op"', '"laps"',
     'JMH JSON: benchmark "demo.Sums.sum": "laps" is neither a time nor a rate'),
    ("jmh/results.json", "1002.7786666666667,", '"slow",',
     'JMH JSON: benchmark "demo.Sums.sum": field "rawData" has a value that is not a number'),
    ("google-benchmark/results.json", '"real_time"', '"wall_time"',
     'Google Benchmark JSON: benchmark "BM_Sum/64": field "real_time" is missing'),
    ("pytest-benchmark/results.json", '"fullname"', '"title"',
     'pytest-benchmark JSON: benchmark 1: field "fullname" is missing'),
    ("catch2/results.xml", "<mean ", "<average ",
     "Catch2 XML: line 10, column 26: a benchmark has neither a mean nor a failure"),
])
def test_a_missing_figure_is_named(benchgate, name, old, new, message):
    text = (FIXTURES / name).read_text().replace(old, new)
    assert refusal(benchgate, "-", stdin=text) == f'could not ingest "stdin" as {message}'


@pytest.mark.parametrize("name, old, left", [
    ("bmf/results.json", "1500.0", 3), ("github-action-benchmark/custom.json", "12.5", 1)])
@pytest.mark.parametrize("token", ["NaN", "null"])
def test_a_value_that_was_not_measured_costs_only_its_own_row(benchgate, name, old, left, token):
    path = benchgate.write("out.json", (FIXTURES / name).read_text().replace(old, token))
    rows, (warning,) = read_with_warnings(benchgate, path)
    assert len(rows) == left
    assert warning.endswith('"value" is not a finite number, and is left out')


def test_catch2_console_is_not_misled_by_another_programs_rule(benchgate):
    console = (FIXTURES / "catch2/console.txt").read_text()
    assert values(benchgate.read("-", stdin="-" * 79 + "\n" + console), "mean_ns") == values(
        benchgate.read("-", stdin=console), "mean_ns")


def test_go_output_whose_tabs_became_spaces(benchgate):
    text = (FIXTURES / "go/results.txt").read_text()
    assert values(benchgate.read("-", stdin=text.expandtabs()), "median_ns") == values(
        benchgate.read("-", stdin=text), "median_ns")


def test_go_numbers_that_lost_their_name_are_refused(benchgate):
    assert refusal(benchgate, "-", stdin="BenchmarkA 1 5 ns/op\n  1 7 ns/op\n").endswith(
        "line 2, column 3: expected a benchmark's name before its numbers")
