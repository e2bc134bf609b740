"""Inputs that were once misread, from ../shared/cases/readers, each with its right result."""

import pytest

from support.made_up import statuses
from support.results import failures, refusal, row_of, values


@pytest.fixture
def cases(shared):
    return shared / "cases" / "readers"


def compare(benchgate, cases, name, status=(0, 1)):
    return benchgate(
        "compare",
        cases / name.format("a"),
        cases / name.format("b"),
        "--format",
        "json",
        status=status,
    ).json


@pytest.mark.parametrize(
    "name, metric, expected",
    [
        ("criterion-panic.txt", "mean_ns", {"sum": 11}),
        ("gbench-appended.json", "median_ns", {"BM_Get": 100}),
        (
            "go-printed-numbers.txt",
            "median_ns",
            {"example.com/kv.BenchmarkGet-2": 1264, "example.com/kv.BenchmarkPut-2": 19.73},
        ),
        ("benchmarkjs-redrawn.txt", "ops_per_second", {"parse": 1000}),
        ("rows-clock-names.csv", "time", {"09:30:00 replay": 12e6, "16:00:00 replay": 15e6}),
    ],
)
def test_values(benchgate, cases, name, metric, expected):
    assert values(benchgate.read(cases / name), metric) == expected


def test_the_crashed_target_is_a_failure(benchgate, cases):
    assert len(failures(benchgate.read(cases / "criterion-panic.txt"))) == 1


def test_appended_runs_are_samples(benchgate, cases):
    row = row_of(benchgate.read(cases / "gbench-appended.json"), "BM_Get", "median_ns")
    assert row["samples"] == [100, 101, 99]


@pytest.mark.parametrize(
    "name, verdict, changed",
    [
        ("bdn-categories-{}.md", "pass", {}),
        ("benchmarkjs-suites-{}.txt", "pass", {"extglob/mylib": "new"}),
        ("go-rate-only-{}.txt", "fail", {"example.com/kv.BenchmarkReplay-4": "regressed"}),
        ("go-first-allocation-{}.txt", "fail", {"shop.BenchmarkGet-4": "regressed"}),
    ],
)
def test_verdicts(benchgate, cases, name, verdict, changed):
    report = compare(benchgate, cases, name)
    assert (report["verdict"], statuses(report)) == (verdict, changed)


def test_two_kilobytes_cover_1600_bytes(benchgate, cases):
    report = compare(benchgate, cases, "bdn-rounded-{}.md", status=0)
    assert statuses(report) == {"Small": "missing"}


def test_runtimes_of_one_report(benchgate, cases):
    report = benchgate(
        "compare",
        cases / "bdn-toolchain-net90.json",
        "--runtimes",
        "net8.0,net9.0",
        "--format",
        "json",
    ).json
    assert [result["ratio"] for result in report["results"] if result["metric"] == "median_ns"] == [
        pytest.approx(2)
    ]


def test_pyperf_is_not_mitata_and_fails_no_folder(benchgate, cases):
    for name in "pyperf.json", "go-rate-only-a.txt":
        benchgate.write(f"out/{name}", (cases / name).read_bytes())
    assert {row["source"] for row in benchgate.read("out")} - {"pyperf"} == {"go"}


def test_an_encoding_and_a_date_are_not_guessed(benchgate, cases):
    assert (
        "--encoding" in benchgate("ingest", "--dry-run", cases / "rows-cp1251.csv", status=2).stderr
    )
    assert list(
        values(benchgate.read(cases / "rows-cp1251.csv", "--encoding", "cp1251"), "time")
    ) == ["Сортировка"]
    assert "12345" in refusal(benchgate, cases / "rows-not-a-date.csv")
