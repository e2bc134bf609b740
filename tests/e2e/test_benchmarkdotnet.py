"""BenchmarkDotNet's JSON and Markdown."""
import json
import statistics

import pytest

from support.dotnet import benchmark, brief, report
from support.program import FIXTURES
from support.results import failures, read_with_warnings, refusal, row_of, values

TABLE = (FIXTURES / "benchmarkdotnet/Shop.Text-report-github.md").read_text()
GEN0 = "gen0_collections_per_1000_ops"


def read(benchgate, *benchmarks, **host):
    return benchgate.read(benchgate.write("report.json", report(*benchmarks, **host)))


def identities(rows):
    return list(dict.fromkeys((row["name"], row["runtime"]) for row in rows))


def table(*lines):
    return "| Method | Mean | Allocated |\n|--- |---:|---:|\n" + "".join(
        f"| {line} |\n" for line in lines)


def test_samples_are_the_result_stage_by_launch(benchgate):
    rows = read(benchgate, benchmark(launches=((10.0, 12.0), (17.0,))))
    for metric, value in (("median_ns", 12), ("mean_ns", 13)):
        row = row_of(rows, "Shop.Text.Parse", metric)
        assert (row["value"], row["n"], row["unit"], row["better"]) == (value, 3, "ns", "lower")
        assert (row["samples"], row["launch_sizes"]) == ([10, 12, 17], [2, 1])
        assert row["stddev"] == statistics.stdev([10, 12, 17])
    assert {row["metric"]: row["value"] for row in rows[3:]} == {
        "min_ns": 10, "max_ns": 17, "margin_ns": 2.5, "p95_ns": 17, "allocated_bytes": 96,
        GEN0: 1.5, "gen1_collections_per_1000_ops": 0, "gen2_collections_per_1000_ops": 0}


def test_the_host_is_the_reports_own(benchgate):
    row = read(benchgate, benchmark())[0]
    assert [row[key] for key in ("os_platform", "os_arch", "cpu_model", "cpu_logical_cores",
                                 "total_memory_bytes", "runtime", "runtime_version")] == [
        "win32", "x64", "Example CPU 3000", 8, None, "net8.0", "8.0.11"]


@pytest.mark.parametrize("described, runtime", [
    (".NET Core 3.1.2 (CoreCLR 4.700.20.6602)", "netcoreapp3.1"), (".NET Core 5.0.5", "net5.0"),
    (".NET 10.0.0-rc.1", "net10.0"), (".NET Framework 4.8.1 (4.8.9290.0)", "net481"),
    (".NET Framework 4.8 (4.8.4515.0)", "net48"), ("Mono 6.12.0 (tarball)", "mono"),
    ("Clr 4.0.30319.42000", "clr"), ("NativeAOT 9.0", "nativeaot9.0")])
def test_runtimes(benchgate, described, runtime):
    assert read(benchgate, benchmark(), RuntimeVersion=described)[0]["runtime"] == runtime


JOBS = {
    "DefaultJob": ("", "net8.0"),
    ".NET 9.0(Runtime=.NET 9.0)": ("", "net9.0"),
    "Job-ABCDEF(Toolchain=net6.0)": ("", "net6.0"),
    "Job-GHIJKL(Server=True, IterationCount=5)": (" [IterationCount=5, Server=True]", "net8.0"),
    "Job-MNOPQR(Arguments=/p:a=1,/p:b=(2))": (" [Arguments=/p:a=1,/p:b=(2)]", "net8.0"),
    "ShortRun(IterationCount=3, LaunchCount=1, WarmupCount=3)": (" [ShortRun]", "net8.0"),
    "Dry-.NET 9.0(Runtime=.NET 9.0, IterationCount=2)": (" [Dry, IterationCount=2]", "net9.0"),
    "old (v1)": (" [old (v1)]", "net8.0"),
}


def test_a_job_is_named_by_its_own_settings_alone(benchgate):
    cases = [benchmark(job=job, title="'a: b [c=d]'", Kind="x: [y]") for job in JOBS]
    expected = [(f'Shop.Text.Parse(Kind: "x: [y]"){label}', runtime)
                for label, runtime in JOBS.values()]
    assert identities(read(benchgate, *cases)) == expected
    assert identities(read(benchgate, cases[3])) == [expected[3]]


def test_parameters_may_hold_separators_and_be_cut(benchgate):
    entry = benchmark(Query="a=1&b=2", Scale="0,5", Script="a-rather-long-script-name")
    for key in ("Parameters", "DisplayInfo"):
        entry[key] = entry[key].replace("a-rather-long-script-name", "a-rat(...)-name [25]")
    assert read(benchgate, entry)[0]["meta"]["params"] == {
        "Query": "a=1&b=2", "Scale": "0,5", "Script": "a-rather-long-script-name"}


def test_entries_equal_in_every_name_are_numbered(benchgate):
    path = benchgate.write("r.json", report(benchmark(), benchmark(launches=()), benchmark()))
    rows, warnings = read_with_warnings(benchgate, path)
    assert list(values(rows, "mean_ns")) == ["Shop.Text.Parse", "Shop.Text.Parse #3"]
    assert list(failures(rows)) == ["Shop.Text.Parse #2"]
    assert warnings == [
        '"Shop.Text.Parse" comes more than once in a run; the later ones are numbered from #2']


def test_old_versions(benchgate):
    entry = benchmark(N=5)
    del entry["FullName"], entry["Statistics"]["OriginalValues"]
    entry["Measurements"] = [
        {"IterationMode": mode, "LaunchIndex": 1, "Operations": 2, "Nanoseconds": total}
        for mode, total in (("MainTarget", 99), ("Result", 20), ("IdleTarget", 1), ("Result", 24))]
    text = json.dumps(report(entry, ProcessorName={"IsValueCreated": True, "Value": "Old CPU"}))
    text = text.replace('"Skewness": ""', '"Skewness": NaN').replace("2.5", "-Infinity")
    rows = benchgate.read(benchgate.write("old.json", text))
    assert (rows[0]["name"], rows[0]["samples"], rows[0]["cpu_model"]) == (
        "Shop.Text.Parse(N: 5)", [10, 12], "Old CPU")
    assert values(rows, "margin_ns") == {}


def test_diagnosers(benchgate):
    def metric(name, value, **descriptor):
        return {"Value": value, "Descriptor": {"Id": name, "Unit": "Count", **descriptor}}

    unknown, listed = benchmark("Unknown"), benchmark("Listed")
    unknown["Memory"]["BytesAllocatedPerOperation"] = None
    unknown["Metrics"] = [metric("Allocated Memory", 0), metric("LockContentionCount", "")]
    del listed["Memory"]["BytesAllocatedPerOperation"]
    listed["Metrics"] = [metric("Allocated Memory", 40), metric("Gen0Collects", 1.5),
                         metric("LockContentionCount", 2),
                         metric("CacheHits", 7, TheGreaterTheBetter=True)]
    rows = read(benchgate, unknown, listed)
    assert values(rows, "allocated_bytes") == {"Shop.Text.Listed": 40}
    assert values(rows, "lock_contentions") == {"Shop.Text.Listed": 2}
    assert values(rows, GEN0) == {"Shop.Text.Unknown": 1.5, "Shop.Text.Listed": 1.5}
    assert row_of(rows, "Shop.Text.Listed", "cache_hits")["better"] == "higher"


def test_a_doubtful_setup_is_flagged(benchgate):
    benchgate.write("r.json", report(benchmark(job="Job-ABCDEF(LaunchCount=2)"),
                                     Configuration="DEBUG", HasAttachedDebugger=True))
    rows, warnings = read_with_warnings(benchgate, "r.json")
    assert rows[0]["meta"]["debug_build"] and rows[0]["meta"]["debugger_attached"]
    assert warnings == ["r.json: measured in a debug build; run with -c Release",
                        "r.json: measured with a debugger attached",
                        'r.json: "Shop.Text.Parse" has results from only 1 of its 2 launches']


def test_a_results_folder_counts_each_run_once(benchgate):
    full = report(benchmark(launches=((10.0,), (12.0,))))
    for name, content in {
        "Shop.Text-report-brief.json": brief(full), "Shop.Text-report-full.json": full,
        "Shop.Text-report-full-compressed.json": json.dumps(full, separators=(",", ":")),
        "renamed.json": json.dumps(brief(full), indent=1), "Shop.Text-report-github.md": TABLE,
        "Shop.Other-report-github.md": table("Only | 1 ns | -"), "Shop.Text-report.html": "<p>",
        "Shop.Text-report.csv": "Method;Job;Mean\nParse;Dry;1 ns\n", "run.log": TABLE,
    }.items():
        benchgate.write(f"results/{name}", content)
    for paths in (["results"], sorted(benchgate.folder.glob("results/*.[jm]*"))):
        rows = benchgate.read(*paths)
        assert values(rows, "mean_ns") == {"Shop.Other.Only": 1, "Shop.Text.Parse": 11}
        assert row_of(rows, "Shop.Text.Parse", "mean_ns")["launch_sizes"] == [1, 1]


def test_reports_with_similar_names_are_separate_runs(benchgate):
    for name in ("a", "b"):
        benchgate.write(f"results/perf-report-{name}.json", report(benchmark(name)))
    assert list(values(benchgate.read("results"), "mean_ns")) == ["Shop.Text.a", "Shop.Text.b"]


def test_the_table(benchgate):
    rows = benchgate.read(benchgate.write("Shop.Text-report-github.md", TABLE))
    first, second = "Shop.Text.Parse(N: 10) [ShortRun]", "Shop.Text.'a < b'(N: 10) [ShortRun]"
    assert values(rows, "mean_ns") == {first: 1234500, second: 2500}
    assert values(rows, "allocated_bytes") == {first: 1536, second: 0}
    assert values(rows, GEN0) == {first: 1.5, second: 0}
    assert values(rows, "margin_ns") == {first: 20000}
    assert list(failures(rows)) == ["Shop.Text.Parse(N: 20) [ShortRun]"]
    assert [rows[0][key] for key in ("stddev", "runtime", "runtime_version", "cpu_model")] == [
        4000, "net8.0", "8.0.11", "Example CPU 3000"]

    job = "ShortRun(IterationCount=3, LaunchCount=1, WarmupCount=3)"
    same = read(benchgate, benchmark(job=job, N=10))[0]
    assert (same["name"], same["host"]) == (first, rows[0]["host"])


def test_units_in_the_heading_and_hoisted_figures(benchgate):
    rows = benchgate.read("-", stdin="BenchmarkDotNet=v0.10.1, OS=OSX\nAllocated=2 KB  \n\n"
                          " Method | Mean [us] | P95 [us] |\n------- |---:|---:|\n Run | 3 | 4 |\n")
    assert [(row["metric"], row["value"]) for row in rows] == [
        ("mean_ns", 3000), ("p95_ns", 4000), ("allocated_bytes", 2048)]


@pytest.mark.parametrize("cell", ["a|b", "a\\|b", "a&#124;b"])
def test_a_bar_in_a_cell(benchgate, cell):
    assert values(benchgate.read("-", stdin=table(f"{cell} | 1 ns | -")), "mean_ns") == {"a|b": 1}


@pytest.mark.parametrize("other, first, second", [
    ("1.234,5 ns", 1.25, 1234.5), ("1 234,5 ns", 1.25, 1234.5), ("0,125 ns", 1.25, 0.125),
    ("1,234.5 ns", 1250, 1234.5), ("7 ns", 1250, 7),
])
def test_the_whole_table_says_what_a_comma_means(benchgate, other, first, second):
    rows = benchgate.read("-", stdin=table("a | 1,250 ns | 730,51 B", f"b | {other} | 1.5 KB"))
    assert values(rows, "mean_ns") == {"a": first, "b": second}
    assert values(rows, "allocated_bytes") == {"a": 730.51, "b": 1536}


@pytest.mark.parametrize("content, message", [
    (table("a | b | 1 ns | -"), "line 3, column 4: the row has 4 cells and the heading 3"),
    (table("a | 1 ns | -") + "| b | 2 n", "line 4, column 2: the row has 1 cell and the heading 3"),
    (table("a | 1.5 ns | -", "b | 1,5 ns | -"),
     "line 4, column 2: the times have both decimal commas and decimal points"),
    (table("a | 12 | -"), 'line 3, column 2: "12" is not a time'),
    (TABLE[:200], "line 6, column 1: the text ends before a table with a Mean or Median column"),
])
def test_damaged_tables(benchgate, content, message):
    assert refusal(benchgate, "-", stdin=content) == (
        f'could not ingest "stdin" as BenchmarkDotNet Markdown: {message}')


def test_a_missing_field_is_named(benchgate):
    entry = benchmark()
    del entry["Measurements"][-1]["Operations"]
    assert refusal(benchgate, "-", stdin=json.dumps(report(entry))) == (
        'could not ingest "stdin" as BenchmarkDotNet JSON: benchmark "Shop.Text.Parse": '
        'sample 3: field "Operations" is missing')
