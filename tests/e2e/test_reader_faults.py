"""Kinds of misreading, each in the readers that are open to it."""

import json

import pytest

from support import dotnet
from support.made_up import statuses
from support.program import FIXTURES
from support.results import failures, read_with_warnings, row_of, values

RATE = " x 1,000 ops/sec ±1.00% (50 runs sampled)\n"
TIME = "     time:   [1.0000 ns 2.0000 ns 3.0000 ns]\n"
BENCH = " ... bench: 2.00 ns/iter (+/- 0.10)\n"


def read(benchgate, text):
    return benchgate.read("-", stdin=text)


def names(benchgate, text):
    return list(dict.fromkeys(row["name"] for row in read(benchgate, text)))


@pytest.mark.parametrize(
    "lines, expected",
    [
        (["# a", "f", "# b", "f"], ["a/f", "b/f"]),
        (["# a", "## x", "f", "## y", "f", "# b", "f"], ["a/x/f", "a/y/f", "b/f"]),
        (["a", "  f", "  g"], ["a/f", "a/g"]),
        (["=== a ===", "f", "Fastest is f", "", "b:", "", "f"], ["a/f", "b/f"]),
        (["Started at 1735787045", "f", "seeded in 31 ms", "g"], ["f", "g"]),
        (["> node suite.js", "  f"], ["f"]),
        (["f", "Fastest is f", "f"], ["f", "f #2"]),
        (["f", "Large input: the fastest is f", "f", "Slowest: f"], ["f", "f #2"]),
        (["a", "```js", "f", "```", "b", "```js", "f", "```"], ["a/f", "b/f"]),
    ],
)
def test_benchmarkjs_headings(benchgate, lines, expected):
    text = "".join(line + (RATE if line.strip() in ("f", "g") else "\n") for line in lines)
    assert names(benchgate, text) == expected


UNTITLED_REPORTS = ["tinybench/table.txt", "mitata/console.txt", "mitata/console-0.1.14.txt",
                    "mitata/results.md", "benchmarkdotnet/Shop.Text-report-github.md"]


@pytest.mark.parametrize("name", UNTITLED_REPORTS)
def test_suites_under_two_titles_are_no_repeats(benchgate, name):
    report = (FIXTURES / name).read_text()
    plain = names(benchgate, report)
    suites = f"## small\n\n{report}\nlarge:\n======\n{report}"
    expected = [f"{title}/{each}" for title in ("small", "large") for each in plain]
    assert names(benchgate, suites) == names(benchgate, suites * 2) == expected
    assert read(benchgate, suites)[0]["meta"]["formerly"]["name"] == plain[0]


@pytest.mark.parametrize("name", UNTITLED_REPORTS)
@pytest.mark.parametrize("layout", ["small\n{0}", "small\n{0}small\n{0}", "$ ./thrice\n{0}{0}{0}",
                                    "{0}took 3 s\n{0}took 4 s\n{0}"])
def test_a_title_that_tells_nothing_apart_is_no_part_of_a_name(benchgate, name, layout):
    report = (FIXTURES / name).read_text()
    assert names(benchgate, layout.format(report)) == names(benchgate, report)


def test_benchmarkdotnet_categories_tell_rows_apart_in_any_order(benchgate):
    rows = ["Json | Read | 10.0 ns", "Json | Write | 30.0 ns"]
    benchgate.write("a.md", dotnet.table("Method | Categories | Mean", *rows))
    benchgate.write("b.md", dotnet.table("Method | Categories | Mean", *reversed(rows)))
    assert values(benchgate.read("a.md"), "mean_ns") == {"Json [Read]": 10, "Json [Write]": 30}
    assert statuses(benchgate("compare", "a.md", "b.md", "--format", "json").json) == {}


@pytest.mark.parametrize(
    "job, label, runtime",
    [
        ("Job-ABCDEF(Runtime=.NET 9.0, Toolchain=net90)", "", "net9.0"),
        ("Job-ABCDEF(Toolchain=net100)", "", "net10.0"),
        ("Job-ABCDEF(Runtime=.NET 10.0, Toolchain=net10_0)", "", "net10.0"),
        ("Job-ABCDEF(Runtime=.NET Core 3.1, Toolchain=netcoreapp31)", "", "netcoreapp3.1"),
        ("Job-ABCDEF(Runtime=.NET Framework 4.8.1, Toolchain=net481)", "", "net481"),
        ("Job-ABCDEF(Runtime=.NET Framework 4.8, Toolchain=net48)", "", "net48"),
        ("net90(Runtime=.NET 9.0)", "", "net9.0"),
        ("Job-ABCDEF(Runtime=.NET 9.0, Toolchain=CoreRun)", " [Toolchain=CoreRun]", "net9.0"),
    ],
)
def test_a_framework_is_the_runtime_however_it_is_spelled(benchgate, job, label, runtime):
    rows = read(benchgate, json.dumps(dotnet.report(dotnet.benchmark(job=job))))
    assert {(row["name"], row["runtime"]) for row in rows} == {("Shop.Text.Parse" + label, runtime)}


@pytest.mark.parametrize(
    "before",
    [
        "warm\r",
        "\rwarm\x1b[G",
        "a long line of progress, " * 4 + "\r\x1b[K",
        "wärm" * 30 + "\x1b[2K\x1b[1G",
        "|\b/\b-\b",
        "warm\x1b[4D",
        "one\ntwo\n\x1b[2A\x1b[J",
        "{0}\r",
        "{0}\n\x1b[1A\x1b[2K",
    ],
)
@pytest.mark.parametrize(
    "result, name",
    [
        ("parse" + RATE, "parse"),
        ("parse" + TIME, "parse"),
        ("test parse" + BENCH, "parse"),
        ("BenchmarkParse \t 9\t 2 ns/op\n", "BenchmarkParse"),
    ],
)
def test_a_redrawn_line_reads_as_a_terminal_shows_it(benchgate, before, result, name):
    rows = read(benchgate, before.format(result.replace("2", "7").rstrip()) + result)
    assert [(row["name"], row["value"]) for row in rows] == [
        (name, row["value"]) for row in read(benchgate, result)
    ]


def test_a_redrawn_line_in_a_log_and_beside_json(benchgate):
    report = json.dumps({"results": [{"command": "ls", "mean": 1, "times": [1]}]})
    text = f"2025-01-02T03:04:05.1234567Z {report}\n2025-01-02T03:04:06.1234567Z warm\rparse{RATE}"
    assert names(benchgate, text) == ["ls", "parse"]


@pytest.mark.parametrize("text", [f"a{RATE}b{RATE}", "name,metric,value\na,t_ns,1\nb,t_ns,2\n"])
def test_returns_that_end_every_line_redraw_nothing(benchgate, text):
    assert names(benchgate, text.replace("\n", "\r")) == ["a", "b"]


@pytest.mark.parametrize(
    "name", ["09:30:00 replay", "2025-01-02T03:04:05.1234567Z replay", "[09:30:00] replay"]
)
def test_a_time_in_a_tables_names_stays(benchgate, name):
    table = "scenario,metric,value\n" + "".join(f"{name} {i},t_ns,1\n" for i in range(9))
    expected = [f"{name} {i}" for i in range(9)]
    assert names(benchgate, table) == expected
    assert (
        names(benchgate, "".join(f"12:00:00 {line}\n" for line in table.splitlines())) == expected
    )


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"09:30:00 a{RATE}16:00:00 a{RATE}", ["09:30:00 a", "16:00:00 a"]),
        (f"09:30:00 a{RATE}b{RATE}", ["09:30:00 a", "b"]),
        (f"23:59:59 a{RATE}00:00:07 b{RATE}", ["a", "b"]),
        (f"[Pipeline] sh\n09:30:00  a{RATE}[Pipeline] End\nFinished: SUCCESS\n", ["a"]),
        (f"npm run\n\n[09:30:00] a{RATE}done\n", ["a"]),
    ],
)
def test_only_a_logs_times_are_stripped_from_console_lines(benchgate, text, expected):
    assert names(benchgate, text) == expected


PANIC = "thread 'main' (77) panicked at benches/all.rs:3:5:"
FAILED = "error: bench failed, to rerun pass `--bench all`"
WARMING = "Benchmarking b: Warming up for 3.0000 s\n"


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"a{TIME}\n{PANIC}\nno fixture\n{FAILED}\n", {"cargo bench --bench all": PANIC}),
        (f"a{TIME}{PANIC}\n", {"cargo bench": PANIC}),
        (f"a{TIME}{WARMING}{PANIC}\n{FAILED}\n", {"b": PANIC}),
        (f"{WARMING}{PANIC}\n{FAILED}\n", {"b": PANIC}),
        (f"a{TIME}{WARMING}{FAILED}\n", {"b": FAILED}),
        (f"a{TIME}{FAILED}\nc{TIME}", {"cargo bench --bench all": FAILED}),
        (f"{WARMING}{WARMING.replace(' b:', ' c:')}c{TIME}", {"b": "the benchmark did not finish"}),
        (f"{WARMING}{PANIC.replace('main', 'worker')}\nb{TIME}", {}),
        (f"test a{BENCH}test b ... {PANIC}\n{FAILED}\n", {"b": PANIC}),
        (
            f"running 2 tests\ntest a{BENCH}test b ... \nrunning 1 test\ntest c{BENCH}",
            {"b": "the run did not finish"},
        ),
        (
            f"running 2 tests\ntest a{BENCH}test b ... FAILED\n"
            f"{PANIC}\ntest result: FAILED\n{FAILED}\n",
            {"b": "the benchmark panicked"},
        ),
        (f"a{RATE}Killed\n", {"Benchmark.js run": "Killed"}),
        (f"a{RATE}TypeError: no\n    at f (a.js:1:1)\n", {"Benchmark.js run": "TypeError: no"}),
        (f"a{RATE}TypeError: no\n    at f (a.js:1:1)\nb{RATE}", {}),
        ("pkg: m\nBenchmarkA 1 2 ns/op\npanic: no\n\ngoroutine 1 [running]:\n", {"m": "panic: no"}),
        (
            "pkg: m\nBenchmarkA \t1\t2 ns/op\nBenchmarkB \tsignal: killed\n",
            {"m.BenchmarkB": "signal: killed"},
        ),
        ("pkg: m\npanic: recovered\nBenchmarkA 1 2 ns/op\nPASS\n", {}),
        (
            dotnet.table("Method | Mean", "a | 1 ns")
            + "\nUnhandled exception. System.Exception: no\n",
            {"BenchmarkDotNet run": "Unhandled exception. System.Exception: no"},
        ),
        (
            "Unhandled exception. System.Exception: no\n"
            + dotnet.table("Method | Mean", "a | 1 ns"),
            {},
        ),
    ],
)
def test_how_a_console_ends_when_its_harness_dies(benchgate, text, expected):
    assert failures(read(benchgate, text)) == expected


@pytest.mark.parametrize(
    "name, failed, measured",
    [
        (
            "libtest/crash.txt",
            "cargo bench --bench first",
            ["first_a", "second_a", "second_b", "second_c"],
        ),
        (
            "go/crash.txt",
            "example.com/demo.BenchmarkDies-2",
            ["example.com/demo.BenchmarkPrints-2", "example.com/demo.BenchmarkTabs-2"],
        ),
        ("benchmarkjs/crash.txt", "Benchmark.js run", ["star/mylib", "braces/mylib"]),
        ("catch2/crash.txt", "Sums", ["Sums/fine"]),
        ("catch2/crash.xml", "Sums/dies", ["Sums/fine"]),
    ],
)
def test_real_crashes(benchgate, name, failed, measured):
    rows = benchgate.read(FIXTURES / name)
    assert list(failures(rows)) == [failed]
    for ending in "\r", "  \n":
        saved = (FIXTURES / name).read_text().replace("\n", ending)
        assert list(failures(read(benchgate, saved))) == [failed]
    assert list(dict.fromkeys(row["name"] for row in rows if row["name"] != failed)) == measured


def test_a_crash_after_the_last_result_fails_the_comparison(benchgate):
    benchgate.write("a.txt", f"a{TIME}")
    benchgate.write("b.txt", f"a{TIME}{PANIC}\n{FAILED}\n")
    report = benchgate("compare", "a.txt", "b.txt", "--format", "json", status=1).json
    assert statuses(report) == {"cargo bench --bench all": "failed"}


@pytest.mark.parametrize(
    "report, base, head",
    [
        ("BenchmarkA 1 %s blocks/s\n", "120.0", "12.00"),
        ("BenchmarkA 1 %s MB/s\n", "120.00", "12.00"),
        ("a time:   [1.0000 cycles %s cycles 900.00 cycles]\n", "12.000", "120.00"),
        ('{"a": {"requests-per-second": {"value": %s}}}', "120", "12"),
        ("scenario,metric,value\na,blocks/s,%s\n", "120", "12"),
    ],
)
def test_a_benchmark_without_a_time_is_gated_on_what_it_has(benchgate, report, base, head):
    benchgate.write("a", report % base)
    benchgate.write("b", report % head)
    verdict = benchgate("compare", "a", "b", "--format", "json", status=1).json
    assert list(statuses(verdict).values()) == ["regressed"]


def test_a_rate_has_a_baseline_and_the_rest_is_named(benchgate, git, db):
    for rate in "120.0", "121.0", "119.0", "120.5", "12.00":
        git.commit()
        benchgate(
            "ingest",
            "-",
            stdin=f"BenchmarkA 1 {rate} blocks/s\nBenchmarkB 1 7 hits\n"
            "BenchmarkC 1 100.0 ns/op 9 blocks/s\n",
        )
    verdict = benchgate("gate", "--format", "json", status=1).json
    assert [
        (result["name"], result["metric"], result["base_runs"]) for result in verdict["results"]
    ] == [("BenchmarkA", "blocks/s", 4), ("BenchmarkC", "median_ns", 4)]
    assert verdict["nothing_to_gate"] == ["BenchmarkB"]


def google(time, name="A", executable="./bench", **entry):
    return (
        json.dumps(
            {
                "context": {"num_cpus": 1, "executable": executable},
                "benchmarks": [{"name": name, "run_type": "iteration", "real_time": time, **entry}],
            },
            indent=1,
        )
        + "\n"
    )


def test_appended_google_benchmark_runs_are_launches_of_one_benchmark(benchgate):
    benchgate.write("out.json", google(100) + google(5, "B") + google(104) + google(99))
    rows, warnings = read_with_warnings(benchgate, "out.json")
    row = row_of(rows, "A", "median_ns")
    assert (row["value"], row["n"], row["samples"], row["launch_sizes"]) == (
        100,
        3,
        [100, 104, 99],
        [1, 1, 1],
    )
    assert [
        values(rows, metric)["A"] for metric in ("mean_ns", "min_ns", "max_ns", "stddev_ns")
    ] == [101, 99, 104, pytest.approx(7**0.5)]
    assert values(rows, "median_ns") == {"A": 100, "B": 5} and warnings == []
    assert names(benchgate, google(1) + google(9, executable="./other")) == ["A", "A #2"]
    assert failures(
        read(benchgate, google(1) + google(0, error_occurred=True, error_message="no"))
    ) == {"A": "no"}


@pytest.mark.parametrize(
    "name",
    [
        "hyperfine/results.json",
        "jmh/results.json",
        "pytest-benchmark/results.json",
        "mitata/1.0.34.json",
        "catch2/results.xml",
        "catch2/no-analysis.txt",
        "criterion/console.txt",
        "criterion/messages.jsonl",
        "libtest/crash.txt",
        "github-action-benchmark/custom.json",
    ],
)
def test_a_report_that_is_appended_to_itself_has_the_same_benchmarks(benchgate, name):
    text = (FIXTURES / name).read_text() + "\n"
    once, twice = read(benchgate, text), read(benchgate, text * 2)
    assert {row["name"] for row in twice} == {row["name"] for row in once}
    assert values(twice, "median_ns") == pytest.approx(values(once, "median_ns"), rel=0.1)


@pytest.mark.parametrize(
    "printed",
    [
        "20 5000 events/sec",
        "20 5000",
        "20\t5000 events/sec",
        "20 5000 ns/op",
        "1 2 3 4",
        "Benchmark 1 2 things",
    ],
)
def test_a_go_benchmark_may_print_numbers(benchgate, printed):
    text = (
        f"{printed}\ngoos: linux\nBenchmarkA-2 \t{printed}\n{printed}\n"
        f"     100\t      1264 ns/op\n{printed}\n"
        f"BenchmarkB-2 \t{printed}\n       1\t       120.0 blocks/s\n{printed}\nPASS\n"
    )
    rows = read(benchgate, text)
    assert {
        (row["name"], row["metric"], row["value"])
        for row in rows
        if row["n"] and row["metric"] != "mean_ns"
    } == {("BenchmarkA-2", "median_ns", 1264), ("BenchmarkB-2", "blocks/s", 120)}


@pytest.mark.parametrize(
    "text",
    [
        "running 1 test\ntest a ... running 5 tests now\nloadingbench: 2.00 ns/iter (+/- 0.10)\n",
        f"a{RATE}that is 3 x faster, at 1,000 ops/sec\n",
    ],
)
def test_other_benchmarks_may_print_too(benchgate, text):
    assert names(benchgate, text) == ["a"]


@pytest.mark.parametrize(
    "other",
    [
        {"benchmarks": [{"name": "a", "runs": [{"seconds": 1}]}]},
        {"benchmarks": [{"alias": "a"}]},
        {"machine_info": {"cores": 2}},
        {"context": {"executable": "ls"}},
        {"results": [{"command": "ls", "ok": True}]},
        {"lastUpdate": "today"},
        [{"name": "PATH", "value": "/bin"}],
        {"theme": {"colour": {"value": "red"}}},
        {"reason": "build-finished", "success": True},
        {"reason": "build-cancelled"},
        {"Action": "s3:GetObject", "Time": 1},
        {"results": {"unit": {"passes": 3}}},
        [{"benchmark": "a", "mode": "fast"}],
        {"run_id": 7, "run_attempt": 1},
        "| Method | Mean | Accuracy |\n|---|---|---|\n| ours | 0.93 | high |\n",
        "a x 1,234 ops/sec (10 runs sampled) min..max=(1ns...2ns)\n",
    ],
    ids=str,
)
def test_a_file_that_only_resembles_a_report_fails_no_folder(benchgate, other):
    benchgate.write("out/other.txt" if isinstance(other, str) else "out/other.json", other)
    benchgate.write("out/results.txt", f"a{TIME}")
    assert {row["source"] for row in benchgate.read("out")} == {"criterion"}
