"""github-action-benchmark's history, which must continue the series of our own readers."""
import json

import pytest

from support.program import FIXTURES
from support.results import read_with_warnings, row_of, series

HISTORY = FIXTURES / "github-action-benchmark/data.js"
GO_LINE = "ns/op\t 112 B/op\t 1 allocs/op"
GO_NAME = "BenchmarkFill (example.com/demo/text)"


def entry(tool, benches, url="https://github.com/example/demo/commit/a1"):
    return {"commit": {"id": "a1" * 20, "url": url}, "date": 1709294400000, "tool": tool,
            "benches": [dict(zip(("name", "value", "unit", "extra"), bench)) for bench in benches]}


def save(benchgate, **suites):
    return benchgate.write("data.json", {"lastUpdate": 1, "entries": suites})


def test_each_entry_is_a_run_with_its_own_provenance(benchgate):
    rows = benchgate.read(HISTORY)
    assert [(row["repo"], row["sha"][:4], row["run_at"], row["name"], row["value"], row["better"])
            for row in rows] == [
        ("example/demo", "1111", "2024-03-01T12:00:00Z", "sums::short", 44, "lower"),
        ("example/demo", "2222", "2024-03-02T12:00:00Z", "sums::short", 43, "lower"),
        ("example/demo", "2222", "2024-03-02T12:00:00Z", "warnings", 3, "lower")]
    assert len({row["run_id"] for row in rows}) == 3


def test_trimming_old_entries_changes_no_run_id(benchgate):
    history = json.loads(HISTORY.read_text().split("=", 1)[1])
    del history["entries"]["Rust"][0]
    assert [row["run_id"] for row in benchgate.read("-", stdin=json.dumps(history))] == [
        row["run_id"] for row in benchgate.read(HISTORY)[1:]]


@pytest.mark.parametrize("tool, benches, report, metric, value", [
    ("cargo", [("sums::short", 44, "ns/iter")], "libtest/results.txt", "median_ns", 44),
    ("go", [(GO_NAME, 90, GO_LINE, "10 times\n2 procs"), (GO_NAME + " - ns/op", 90, "ns/op"),
            (GO_NAME, 110, GO_LINE, "10 times\n2 procs"), (GO_NAME + " - B/op", 112, "B/op")],
     "go/results.txt", "median_ns", 100),
    ("benchmarkjs", [("slow", 40, "ops/sec")], "benchmarkjs/results.txt", "ops_per_second", 40),
    ("pytest", [("test_sums.py::test_sum[100]", 1e6, "iter/sec")],
     "pytest-benchmark/results.json", "mean_ns", 1000),
    ("googlecpp", [("BM_Sum/64", 1, "us/iter"), ("BM_Sum/64", 3, "us/iter"),
                   ("BM_Sum/64_median", 2, "us/iter"), ("BM_Sum/64_stddev", 1.4, "us/iter")],
     "google-benchmark/results.json", "median_ns", 2000),
    ("googlecpp", [("BM_Sum/64_median", 2, "ns/iter"), ("BM_Sum/64_stddev", 1.4, "ns/iter")],
     "google-benchmark/results.json", "median_ns", 2),
    ("jmh", [('demo.Sums.shared ( {"size":"100","kind":"int"} )', 4, "ops/ms", "threads: 4")],
     "jmh/results.json", "ops_per_second", 4000),
    ("jmh", [('demo.Sums.sum ( {"size":"100","kind":"int"} )', 4, "us/op", "threads: 1")],
     "jmh/results.json", "mean_ns", 4000),
    ("customSmallerIsBetter", [("start-up", 2, "s")], "github-action-benchmark/custom.json",
     "value", 2e9),
])
def test_a_tool_continues_the_series_of_its_report(benchgate, tool, benches, report, metric, value):
    rows = benchgate.read(save(benchgate, suite=[entry(tool, benches)]))
    assert series(rows) <= series(benchgate.read(FIXTURES / report))
    assert row_of(rows, rows[0]["name"], metric)["value"] == value


@pytest.mark.parametrize("tool, bench, report, policy", [
    ("pytest", ("test_sums.py::test_sum[100]", 4e6, "iter/sec"), "pytest-benchmark/results.json",
     ""),
    ("go", ("BenchmarkFill", 30, "ns/op", "2 procs"), "go/results.txt",
     "[alias package]\nfrom = Benchmark*\nto = example.com/demo/text.Benchmark*\n"),
])
def test_an_imported_history_is_the_first_uploads_baseline(benchgate, db, git, tool, bench, report,
                                                           policy):
    entries = []
    for day in range(8):
        entries.append(entry(tool, [(bench[0], bench[1] * (1 + day % 3 / 100), *bench[2:])]))
        entries[-1]["commit"]["id"] = git.commit()
        entries[-1]["date"] += day * 86400000
    benchgate("import", save(benchgate, suite=entries), "--host", "ci")
    git.commit("slower", {"benchgate.ini": policy})
    benchgate("ingest", FIXTURES / report, "--host", "ci")
    results = benchgate("gate", "--format", "json", status=1).json["results"]
    assert [result["base_runs"] for result in results if result["status"] == "regressed"] == [8]


def test_a_pull_requests_entry_is_marked_as_one(benchgate):
    url = "https://github.com/example/demo/pull/12/commits/a1"
    (row,) = benchgate.read(save(benchgate, suite=[entry("cargo", [("a", 1, "ns/iter")], url)]))
    assert (row["event"], row["pr"]) == ("pull_request", 12)


def test_suites_that_share_names_become_variants(benchgate):
    shared, own = (entry("cargo", [(name, 1, "ns/iter")]) for name in "ab")
    rows, warnings = read_with_warnings(
        benchgate, save(benchgate, linux=[shared], windows=[shared], other=[own]))
    assert [(row["name"], row["runtime"]) for row in rows] == [
        ("a", "default@linux"), ("a", "default@windows"), ("b", "default")]
    assert warnings[0].endswith('to continue its series, ingest with --variant "linux"')
