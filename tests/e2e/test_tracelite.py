"""tracelite's artifacts and benchprof's results, on constructed files."""
import json
import shutil

import pytest

from support.program import FIXTURES
from support.results import (essence, failures, read_with_warnings, refusal, row_of, series,
                             values)

TRACELITE = FIXTURES / "tracelite"


def test_operations_have_their_own_samples_floor_and_work(benchgate):
    rows = benchgate.read(TRACELITE / "workloads.json")
    median = row_of(rows, "insert/execute", "median_ns")
    assert (median["value"], median["samples"]) == (30000, [30000, 25000, 50000])
    assert median["meta"]["tick_ns"] == 1000
    assert values(rows, "work_median_ns") == {"insert/execute": 20000}
    assert values(rows, "dispatch_floor_ns") == {"insert/execute": 10000}
    assert row_of(rows, "noop/execute", "median_ns")["n"] == 3


def test_memory_and_fanout_belong_to_the_workload(benchgate):
    rows = benchgate.read(TRACELITE / "workloads.json")
    assert {row["metric"]: row["value"] for row in rows if row["name"] == "insert"} == {
        "rss_before_bytes": 100 * 2**20, "rss_after_bytes": 98.5 * 2**20,
        "rss_delta_bytes": -1.5 * 2**20, "wal_bytes_before": 0, "wal_bytes_after": 4096,
        "wal_bytes_delta": 4096, "rows_decoded": 3, "cells_decoded": 12, "invalidate_ns": 6000,
        "fanout_writer_median_ns": 21000, "fanout_writer_max_ns": 40000}


def test_an_unhealthy_trace_fails_every_operation(benchgate):
    summary = json.loads((TRACELITE / "workloads.json").read_text())
    summary["trace"]["diagnostics"]["dropped_events"] = 7
    rows = benchgate.read(benchgate.write("summary.json", summary))
    assert len(rows) == 3
    assert set(failures(rows).values()) == {"the trace is unhealthy: dropped_events is 7"}


def test_peers_are_runtimes(benchgate):
    rows = benchgate.read(TRACELITE / "suite/lookup.json")
    row = row_of(rows, "lookup/rows=50", "measured_elapsed_ns")
    assert (row["runtime"], row["value"], row["samples"]) == ("sqlite3", 2.1e6, [2e6, 2.2e6, 2.1e6])
    assert (row["runtime_version"], row["os_arch"], row["cpu_logical_cores"]) == (
        "3.5.0", "arm64", 4)
    assert failures(rows) == {
        "lookup/rows=50": 'the peer\'s status is "failed": database is locked'}


@pytest.mark.parametrize("paths", [["suite"], ["suite/manifest.json"],
                                   ["suite/manifest.json", "suite/lookup.json"]])
def test_a_manifest_and_its_files_count_once(benchgate, paths):
    assert essence(benchgate.read(*(TRACELITE / path for path in paths))) == essence(
        benchgate.read(TRACELITE / "suite/lookup.json"))


@pytest.mark.parametrize("path", ["history", "history/history.json"])
def test_the_runs_of_a_history_are_separate_runs(benchgate, tmp_path, path):
    runs = [{"name": f"a-{day}", "status": "ok", "started_at": f"2024-03-0{day}T00:00:00Z"}
            for day in (1, 2)]
    for run in runs:
        shutil.copytree(TRACELITE / "suite", tmp_path / "history" / run["name"])
    benchgate.write("history/history.json", {"schema": "tracelite.suite_history.v1",
                                             "runs": runs + [{"name": "b", "status": "timed_out"}]})
    rows, warnings = read_with_warnings(benchgate, path)
    central = [row for row in rows if row["metric"] == "measured_elapsed_ns"]
    assert [(row["name"], row["run_at"]) for row in central] == [
        ("lookup/rows=50", run["started_at"]) for run in runs]
    assert len({row["run_id"] for row in central}) == 2
    assert warnings[0].endswith('run "b" has no results: its status is "timed_out"')


def test_graph_data_continues_the_series_of_its_sources(benchgate):
    exported = benchgate.read(TRACELITE / "graph")
    originals = benchgate.read(TRACELITE / "workloads.json", TRACELITE / "suite")
    assert series(exported) < series(originals)
    for row in exported:
        assert row["value"] == row_of(originals, row["name"], row["metric"])["value"]


def test_graph_data_gives_way_only_to_the_sources_that_are_there(benchgate):
    rows = benchgate.read(TRACELITE / "graph", TRACELITE / "workloads.json")
    assert values(rows, "work_median_ns") == {"insert/execute": 20000}
    assert row_of(rows, "insert/execute", "median_ns")["samples"]
    assert values(rows, "measured_elapsed_ns") == {"lookup/rows=50": 2.1e6}


def test_conclusions_are_refused_but_passed_over_in_a_folder(benchgate, tmp_path):
    shutil.copytree(TRACELITE / "suite", tmp_path / "suite")
    benchgate.write("suite/decision.json", {"schema": "tracelite.decision.v1"})
    assert refusal(benchgate, "suite/decision.json") == (
        'could not ingest "suite/decision.json": '
        '"tracelite.decision.v1" holds conclusions, not measurements')
    assert values(benchgate.read("suite"), "measured_elapsed_ns") == {"lookup/rows=50": 2.1e6}


def test_benchprof_cells_checkpoints_and_counters(benchgate):
    rows = benchgate.read(FIXTURES / "benchprof/benchprof_results.json")
    scan = row_of(rows, "full_scan/keys=1000/profile=fast", "ops_per_second")
    assert (scan["runtime"], scan["value"], scan["better"]) == ("TreeDB", 250000.5, "higher")
    assert (scan["meta"]["test"], scan["meta"]["engine"]) == ("full_scan", "TreeDB")
    assert values(rows, "perf.mmap.hits") == {scan["name"]: 990}
    assert values(rows, "duration_ns") == {"checkpoint/post-run/keys=1000/profile=fast": 0.25e9}
    assert row_of(rows, "engine_stats/keys=1000/profile=fast",
                  "stats.flushes")["meta"]["stats.codec"] == "lz4"
    assert row_of(rows, "collection_storage/keys=1000/profile=fast", "ops_per_second",
                  "documents")["better"] is None


def test_benchprof_doubts_become_a_caveat(benchgate):
    report = json.loads((FIXTURES / "benchprof/benchprof_results.json").read_text())
    report["runs"][0]["collection_workloads"][0]["correctness_validated"] = False
    rows = benchgate.read(benchgate.write("benchprof_results.json", report))
    assert {row["runtime"]: row["meta"].get("caveat") for row in rows} == {
        "TreeDB": None,
        "documents": 'Mode "documents" was not validated for correctness.',
        "columns": 'Mode "columns" is not semantically equivalent to the others '
                   '(skips null values).'}
