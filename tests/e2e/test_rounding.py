"""A printed figure is as precise as its digits: rounding never fails, and a real change does."""

import pytest

from support.dotnet import table
from support.made_up import by_name, json_lines
from support.results import row_of


def allocating(size):
    return table("Method | Mean | Allocated", f"Load | 90.00 ns | {size}")


def status_of(report, metric="allocated_bytes"):
    [status] = [result["status"] for result in report["results"] if result["metric"] == metric]
    return status


SIZES = [
    ("1600 B", "2 KB", "unchanged"),
    ("1 KB", "1400 B", "unchanged"),
    ("2 KB", "3 KB", "unchanged"),
    ("2 KB", "1600 B", "unchanged"),
    ("1400 KB", "1 MB", "unchanged"),
    ("1000 B", "2 KB", "regressed"),
    ("1 KB", "1700 B", "regressed"),
    ("2 KB", "4 KB", "regressed"),
    ("1600 B", "2.00 KB", "regressed"),
    ("1600 B", "2048 B", "regressed"),
    ("-", "1 KB", "regressed"),
    ("-", "24 B", "regressed"),
]


@pytest.mark.parametrize(
    "text, name, metric, step",
    [
        (allocating("2 KB"), "Load", "allocated_bytes", 1024),
        (allocating("1.50 MB"), "Load", "allocated_bytes", 0.01 * 2**20),
        (table("Method | Mean", "Load | 1,234.5 us"), "Load", "mean_ns", 100),
        (table("Method | Mean", "Load | 1.234,5 us"), "Load", "mean_ns", 100),
        (table("Method | Mean [ms]", "Load | 0.000"), "Load", "mean_ns", 1000),
        ("BenchmarkA 1 2 ns/op 0.02 MB/s\n", "BenchmarkA", "median_ns", 1),
        ("BenchmarkA 1 2 ns/op 0.02 MB/s\n", "BenchmarkA", "bytes_per_second", 10000),
        ("BenchmarkA 1 2 ns/op 1 allocs/op\n", "BenchmarkA", "allocations", None),
        ("test a ... bench: 2.50 ns/iter (+/- 0.01) = 3 MB/s\n", "a", "median_ns", 0.01),
        ("test a ... bench: 2.50 ns/iter (+/- 0.01) = 3 MB/s\n", "a", "bytes_per_second", 1e6),
        ("a time:   [999.99 ns 1.0001 us 1.0002 us]\n", "a", "mean_ns", 0.1),
        ("a x 0.07 ops/sec ±1.00% (5 runs sampled)\n", "a", "ops_per_second", 0.01),
        ("a x 1,000 ops/sec ±1.00% (5 runs sampled)\n", "a", "ops_per_second", 1),
        ("scenario,metric,value,unit\na,size,2,KiB\n", "a", "size", None),
    ],
)
def test_what_the_last_digit_stands_for(benchgate, text, name, metric, step):
    meta = row_of(benchgate.read("-", stdin=text), name, metric)["meta"]
    assert meta.get("rounded_to") == (step and pytest.approx(step))


@pytest.mark.parametrize("base, head, status", SIZES)
@pytest.mark.parametrize(
    "command", [("compare", "a.md", "b.md"), ("ab", "--base", "cat a.md", "--head", "cat b.md")]
)
def test_two_sides(benchgate, command, base, head, status):
    benchgate.write("a.md", allocating(base))
    benchgate.write("b.md", allocating(head))
    report = benchgate(*command, "--format", "json", status=int(status == "regressed")).json
    assert status_of(report) == status


@pytest.mark.parametrize("head, status", [("0.02", "unchanged"), ("0.01", "regressed")])
def test_paired_rounds_of_a_rate_with_few_digits(benchgate, head, status):
    for name, rate in ("a", "0.03"), ("b", head):
        benchgate.write(name, f"slow x {rate} ops/sec ±0.10% (5 runs sampled)\n")
    report = benchgate(
        "ab", "--base", "cat a", "--head", "cat b", "--format", "json", status=(0, 1)
    ).json
    assert by_name(report)["slow"]["status"] == status


def test_a_history_keeps_its_precision_through_export_and_import(benchgate, git, db):
    for run in range(5):
        git.commit()
        benchgate(
            "ingest", "-", "--repo", "first", "--run-id", run, stdin=allocating("1 KB") + "\n" * run
        )
    benchgate.write("saved.jsonl", benchgate("export", "--repo", "first").stdout)
    benchgate("import", "saved.jsonl", "--repo", "second")
    for size, status in ("1400 B", "unchanged"), ("1700 B", "regressed"):
        git("checkout", "-q", "-b", status, "main")
        git.commit()
        for repo in "first", "second":
            benchgate("ingest", "-", "--repo", repo, "--pr", 1, stdin=allocating(size))
            report = benchgate("gate", "--repo", repo, "--format", "json", status=(0, 1)).json
            assert status_of(report) == status


@pytest.mark.parametrize("budget, status", [("1800 B", 0), ("1500 B", 1)])
def test_a_budget_is_broken_only_beyond_the_rounding(benchgate, budget, status):
    rule = f"[rule size]\nmetric = allocated_bytes\nbudget_max = {budget}\n"
    benchgate.write("benchgate.ini", rule)
    benchgate.write("a.md", allocating("1490 B"))
    benchgate.write("b.md", allocating("2 KB"))
    benchgate("compare", "a.md", "b.md", status=status)


@pytest.mark.parametrize("before, count", [("1600 B", 0), ("1000 B", 1)])
def test_a_coarser_unit_is_no_step_in_a_history(benchgate, before, count):
    rows = {size: benchgate.read("-", stdin=allocating(size)) for size in (before, "2 KB")}
    made = [
        {**row, "run_id": str(run), "sha": f"{run + 1:040x}", "run_at": f"2024-03-{run + 1:02}"}
        for run in range(20)
        for row in rows[before if run < 12 else "2 KB"]
    ]
    benchgate.write("rows.jsonl", json_lines(made))
    assert len(benchgate("changes", "rows.jsonl", "--format", "json").json["changes"]) == count


@pytest.mark.parametrize("head, status", [("1400 B", "unchanged"), ("1700 B", "regressed")])
def test_whole_kilobytes_that_were_stored_without_their_digits(benchgate, head, status):
    rows = benchgate.read("-", stdin=allocating("1 KB"))
    for row in rows:
        del row["meta"]["rounded_to"]
    benchgate.write("a.jsonl", json_lines(rows))
    benchgate.write("b.md", allocating(head))
    report = benchgate("compare", "a.jsonl", "b.md", "--format", "json", status=(0, 1)).json
    assert status_of(report) == status
