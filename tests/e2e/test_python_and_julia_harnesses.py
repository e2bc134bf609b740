"""pyperf, asv and BenchmarkTools.jl."""
import json
import shutil
import statistics

import pytest

from support.program import FIXTURES
from support.results import failures, refusal, row_of, series, values

SAMPLED = "asv/ci/4473a7f8-existing-py_usr_bin_python3.json"
JOIN = "shop.Text.time_join"


def fixture(name):
    return json.loads((FIXTURES / name).read_text())


def test_pyperf_processes_are_launches_and_warmups_are_not_samples(benchgate):
    runs = fixture("pyperf/results.json")["benchmarks"][0]["runs"]
    row = row_of(benchgate.read(FIXTURES / "pyperf/results.json"), "join", "median_ns")
    assert row["samples"] == pytest.approx([time * 1e9 for run in runs[1:]
                                            for time in run["values"]])
    assert [row[key] for key in ("launch_sizes", "runtime", "runtime_version", "cpu_model")] == [
        [3, 3], "cpython", "3.11.7", "AMD EPYC"]


def test_pyperf_memory_is_not_time_and_is_gated(benchgate):
    report = fixture("pyperf/memory.json")
    rows = benchgate.read(FIXTURES / "pyperf/memory.json")
    assert [(row["metric"], row["value"]) for row in rows] == [
        ("peak_memory_bytes", 218081), ("peak_memory_bytes", 218146)]
    for run in report["benchmarks"][0]["runs"][1:]:
        run["values"][0] *= 2
    benchgate("compare", FIXTURES / "pyperf/memory.json", benchgate.write("head.json", report),
              status=1)


def test_asv_has_a_benchmark_for_each_combination(benchgate):
    stated = fixture(SAMPLED)
    entry = dict(zip(stated["result_columns"], stated["results"][JOIN]))
    rows = benchgate.read(FIXTURES / SAMPLED)
    row = row_of(rows, f"{JOIN}(8, 'b')", "median_ns")
    assert row["value"] == pytest.approx(entry["result"][1] * 1e9)
    assert row["samples"] == pytest.approx([time * 1e9 for time in entry["samples"][1]])
    assert (row["sha"], row["benchmark_version"], row["meta"]["params"]) == (
        stated["commit_hash"], entry["version"], {"count": "8", "letter": "'b'"})
    assert list(values(rows, "skipped")) == [f"{JOIN}(64, 'a')"]
    assert list(failures(rows)) == [f"{JOIN}(64, 'b')"]
    assert row_of(rows, "shop.peakmem_list", "peak_memory_bytes")["unit"] == "bytes"
    assert row_of(rows, "shop.track_rows", "value")["better"] == "higher"


def test_asv_version_1_and_environments(benchgate):
    rows = benchgate.read("-", stdin=json.dumps({
        "commit_hash": "a" * 40, "date": 1386688801000, "version": 1,
        "params": {"machine": "old", "python": "2.7", "cpu": "Example CPU 3000", "num_cpu": "8"},
        "requirements": {"numpy": "1.8", "Cython": None},
        "results": {"a.time_one": 2e-6, "a.mem_one": 344, "a.time_none": None,
                    "a.time_two": {"params": [["<f at 0x7f00>"]], "result": [3e-6],
                                   "stats": [{"repeat": 10}]}}}))
    assert values(rows, "median_ns") == pytest.approx({"a.time_one": 2000, "a.time_two(<f>)": 3000})
    assert (values(rows, "memory_bytes"), list(failures(rows))) == (
        {"a.mem_one": 344}, ["a.time_none"])
    assert [rows[-1][key] for key in ("runtime", "cpu_logical_cores", "n")] == [
        "py2.7-numpy1.8", 8, 10]


def test_asv_results_must_match_their_parameters(benchgate):
    report = fixture(SAMPLED)
    report["results"][JOIN][0].pop()
    assert refusal(benchgate, "-", stdin=json.dumps(report)).endswith(
        "it does not have one result for each of its 4 combinations of parameters")


def test_an_imported_asv_folder_is_the_next_commits_baseline(benchgate, db, git, tmp_path):
    folder = tmp_path / "asv"
    shutil.copytree(FIXTURES / "asv", folder, ignore=shutil.ignore_patterns("*-existing-*"))

    def measure(day, seconds):
        sha = git.commit()
        path = folder / "ci" / f"{sha[:8]}-py3.11.json"
        path.write_text(json.dumps({**fixture(SAMPLED), "commit_hash": sha,
                                    "date": 1700000000000 + day * 86400000,
                                    "results": {"shop.time_sum": [[seconds], []]}}))
        return path

    for day in range(7):
        measure(day, 1 + day % 3 / 100)
    assert benchgate("import", folder).stdout == "imported 7 rows\n"
    measure(7, 1)
    assert benchgate("import", folder).stdout == "imported 1 row\nalready stored: 7 rows\n"
    benchgate("ingest", measure(8, 2))
    (result,) = benchgate("gate", "--format", "json", status=1).json["results"]
    assert (result["status"], result["base_runs"]) == ("regressed", 8)


def test_benchmarktools_trials_and_estimates_are_one_series(benchgate):
    trial = fixture("benchmarktools/results.json")[1][0][1]["data"]["text"][1]["data"]["64"][1]
    rows = benchgate.read(FIXTURES / "benchmarktools/results.json")
    medians = benchgate.read(FIXTURES / "benchmarktools/median.json")
    assert set(values(rows, "median_ns")) == {"sum", "text/64", 'text/("join", 8)'}
    row = row_of(rows, "text/64", "median_ns")
    assert (row["value"], row["samples"], row["runtime_version"]) == (
        statistics.median(trial["times"]), trial["times"], "1.12.5")
    assert values(rows, "allocated_bytes")["text/64"] == trial["memory"]
    assert values(rows, "allocations")["text/64"] == trial["allocs"]
    assert series(medians) < series(rows)
    assert values(medians, "median_ns") == values(rows, "median_ns")


def test_benchmarktools_parameters_are_not_results(benchgate):
    saved = [fixture("benchmarktools/results.json")[0],
             [["BenchmarkGroup", {"data": {"sum": ["Parameters", {"evals": 1}]}, "tags": []}]]]
    assert "it holds no trials" in refusal(benchgate, benchgate.write("out/params.json", saved))
    benchgate.write("out/results.json", fixture("benchmarktools/results.json"))
    assert len(values(benchgate.read("out"), "median_ns")) == 3
