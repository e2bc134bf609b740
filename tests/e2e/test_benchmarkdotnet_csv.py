"""BenchmarkDotNet's CSV export."""
import csv
import io

import pytest

from support.program import FIXTURES
from support.results import series, values

FOLDER = FIXTURES / "benchmarkdotnet"
REPORT = FOLDER / "Shop.Text-report.csv"


def read(benchgate, *changes, delimiter=",", without=()):
    """The fixture's first row, once with each change."""
    first = next(csv.DictReader(REPORT.open()))
    text = io.StringIO()
    writer = csv.DictWriter(text, [key for key in first if key not in without],
                            delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({**first, **change} for change in changes)
    return benchgate.read("-", stdin=text.getvalue())


def test_it_has_the_series_and_values_of_the_markdown_table(benchgate):
    sheet, table = benchgate.read(REPORT), benchgate.read(FOLDER / "Shop.Text-report-github.md")
    assert series(sheet) == series(table)
    assert [row["value"] for row in sheet] == [row["value"] for row in table]
    assert values(sheet, "mean_ns")["Shop.Text.Parse(N: 10) [ShortRun]"] == 1234500


def test_in_a_folder_it_yields_to_the_other_exports(benchgate):
    assert benchgate.read(FOLDER)[0]["meta"]["report_file"].endswith("-full.json")
    assert len(benchgate.read(FOLDER)) == len(benchgate.read(FOLDER / "Shop.Text-report-full.json"))


def test_only_what_a_job_sets_is_in_the_name(benchgate):
    rows = read(benchgate, {"Server": "True"}, {"Job": "DefaultJob", "Affinity": "0011"},
                {"InvocationCount": "1", "N": "20"})
    assert list(values(rows, "mean_ns")) == [
        "Parse(N: 10) [ShortRun, Server=True]", "Parse(N: 10)", "Parse(N: 20) [ShortRun]"]


def test_semicolons_decimal_commas_and_several_runtimes(benchgate):
    figures = {"Mean": "1.234,50 μs", "Error": "NA", "StdDev": "4,00 μs", "Gen0": "1,5000",
               "Allocated": "1,5 KB"}
    rows = read(benchgate, figures, {**figures, "Runtime": ".NET 9.0"}, delimiter=";",
                without=("Toolchain",))
    assert [(row["runtime"], row["value"]) for row in rows if row["metric"] == "mean_ns"] == [
        ("net8.0", 1234500), ("net9.0", 1234500)]


@pytest.mark.parametrize("mean", ["1\u00a0234,5 ns", "1\u202f234,5\u00a0ns", "1\u2019234.5 ns"])
def test_digits_grouped_as_in_any_culture(benchgate, mean):
    rows = benchgate.read("-", stdin=f"Method;LaunchCount;Mean;Allocated\n"
                                     f"Parse;Default;{mean};1\u00a0024 B\n")
    assert [row["value"] for row in rows] == [1234.5, 1024]
    rows = benchgate.read("-", stdin=f"| Method | Mean |\n|---|---|\n| Parse | {mean} |\n")
    assert values(rows, "mean_ns") == {"Parse": 1234.5}


def test_the_machines_mask_and_newer_settings_are_not_in_the_name(benchgate):
    assert list(values(read(benchgate, {"Affinity": "00000000"}), "mean_ns")) == [
        "Parse(N: 10) [ShortRun]"]
    sheet = ("Method,Job,ConsumeTasksSynchronously,JitTieringMode,LaunchCount,Mean\n"
             "Parse,Job-ABCDEF,False,Default,Default,5 ns\n")
    assert values(benchgate.read("-", stdin=sheet), "mean_ns") == {"Parse": 5}
