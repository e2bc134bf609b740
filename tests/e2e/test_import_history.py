"""Histories from other tools must be the baseline of the very next gate."""
import json

import pytest

from support.archive import contents
from support.made_up import json_lines
from support.program import ROOT
from support.results import series

JS2IL_CONFIG = ROOT / "ci/examples/js2il/benchgate.ini"
HOST_COLUMNS = "os_type text, os_platform text, os_arch text, cpu_model text, cpu_logical_cores int"
RUNNER = {"os_type": "Linux", "os_platform": "linux", "os_arch": "x64",
          "cpu_model": "AMD EPYC 7763 64-Core Processor", "cpu_logical_cores": 4}


def benches(value):
    return [{"name": "parse", "unit": "ms", "value": value}]


def data_js(shas):
    return "window.BENCHMARK_DATA = " + json.dumps({
        "lastUpdate": 1, "repoUrl": "https://github.com/acme/upstream", "entries": {"Suite": [
            {"commit": {"id": sha}, "date": 1709294400000 + day * 86400000,
             "tool": "customSmallerIsBetter", "benches": benches(100 + day % 3)}
            for day, sha in enumerate(shas)]}})


def gate_on(benchgate, report, *flags, **options):
    benchgate("ingest", benchgate.write("report.json", report), *flags, **options)
    return benchgate("gate", "--format", "json", status=(0, 1), **options).json


def test_a_data_js_is_the_next_gates_baseline(benchgate, db, git):
    shas = [git.commit() for _ in range(12)]
    git("checkout", "-q", "-b", "feature")
    git.commit()
    outcome = benchgate("import", "-", stdin=data_js(shas))
    assert outcome.stdout == "imported 12 rows\n"
    assert "no machine is named for 12 rows, so this one's class is assumed" in outcome.stderr
    assert db.query("SELECT DISTINCT branch, in_baseline FROM perf_results") == [
        {"branch": "main", "in_baseline": True}]
    assert db.value("SELECT parents FROM benchgate.perf_commits WHERE sha = %s",
                    shas[5]) == [shas[4]]

    report = gate_on(benchgate, benches(150), "--better", "lower")
    assert (report["verdict"], report["results"][0]["base_runs"]) == ("fail", 12)


def test_importing_again_adds_only_new_entries_even_on_another_machine(benchgate, db):
    shas = [digit * 40 for digit in "123"]
    first = benchgate("import", "-", "--host", "runner", "--branch", "trunk",
                      stdin=data_js(shas[:2]))
    assert 'warning: the history is of repository "acme/upstream"' in first.stderr
    before = contents(db)
    assert benchgate("import", "-", stdin=data_js(shas[:2])).stdout == (
        "imported nothing\nalready stored: 2 rows\n")
    assert contents(db) == before
    benchgate("import", "-", "--host", "runner", "--branch", "trunk", stdin=data_js(shas))
    assert db.query("SELECT repo, host, branch, count(*) FROM perf_results GROUP BY 1, 2, 3") == [
        {"repo": "acme/upstream", "host": "runner", "branch": "trunk", "count": 3}]


def test_results_that_are_no_history_are_refused(benchgate, db):
    outcome = benchgate("import", "-", status=2,
                        stdin=json_lines([{"scenario": "parse", "metric": "time", "value": 1}]))
    assert outcome.stderr.splitlines()[-2:] == [
        'error: the input is no history: "parse" has no commit or run',
        'hint: "benchgate ingest" stores results as those of this commit']


def old_row(run_id, metric="mean_ns", value=1000, unit="ns", **fields):
    return {"run_id": run_id, "run_attempt": 1, "repo": "acme/js", "workflow": "bench",
            "branch": "main", "sha": "a" * 40, "source": "benchmarkdotnet", "scenario": "cube-3d",
            "runtime": "jint", "metric": metric, "value": value, "unit": unit,
            "run_at": f"2024-03-{run_id or 1:02}T12:00:00Z", **RUNNER,
            "meta": {"report_file": "old.json", "host": RUNNER}, **fields}


@pytest.fixture
def legacy(db):
    """Puts js2il's table in the view's place, with these rows."""
    def create(rows, host_columns=True):
        db.query(f"""DROP VIEW public.perf_results;
            CREATE TABLE public.perf_results (
                run_id bigint, run_attempt int, repo text, workflow text, branch text, sha text,
                source text, scenario text, runtime text, metric text, value numeric, unit text,
                run_at timestamptz, meta jsonb {"," + HOST_COLUMNS if host_columns else ""},
                UNIQUE (run_id, run_attempt, source, scenario, runtime, metric));
            INSERT INTO public.perf_results
            SELECT * FROM json_populate_recordset(NULL::public.perf_results, %s)""",
                 json.dumps(rows))
    return create


def benchmarkdotnet_report(mean):
    return {"Title": "Engines", "HostEnvironmentInfo": {
        "BenchmarkDotNetVersion": "0.15.8", "OsVersion": "Linux Ubuntu 24.04.3 LTS",
        "ProcessorName": "AMD EPYC 7763 2.45GHz", "LogicalCoreCount": 4, "Architecture": "X64"},
        "Benchmarks": [{
            "Type": "Engines", "Method": "Jint", "MethodTitle": "Jint",
            "Parameters": "ScriptName=Cube_3D", "FullName": 'Engines.Jint(ScriptName: "Cube_3D")',
            "Statistics": {"N": 1, "Mean": mean, "Median": mean, "StandardDeviation": 0}}]}


@pytest.mark.parametrize("host_columns", [True, False])
def test_js2ils_table_continues_as_the_same_series(benchgate, db, git, legacy, host_columns):
    legacy([old_row(run, "median_ns", 1000 + run, sha=git.commit()) for run in range(1, 13)],
           host_columns)
    table = db.query("TABLE public.perf_results")
    assert benchgate("import", "--legacy-table").stdout == "imported 12 rows\n"
    assert db.query("TABLE public.perf_results") == table

    git.commit()
    flags = ("--repo", "acme/js", "--config", JS2IL_CONFIG)
    benchgate("ingest", benchgate.write("report.json", benchmarkdotnet_report(2000)), *flags)
    (result,) = benchgate("gate", "--format", "json", *flags, status=1).json["results"]
    assert (result["name"], result["status"], result["base_runs"]) == ("cube-3d", "regressed", 12)


def test_the_other_sources_get_the_series_of_a_fresh_ingest(benchgate, db, legacy):
    prime = {"source": "prime-script", "scenario": "prime-javascript", "runtime": "jroc"}
    mitata = {"source": "mitata", "scenario": "numeric-loop", "runtime": "node"}
    legacy([old_row(1, "passes", 9, "count", **prime), old_row(1, "avg_ns", **mitata),
            old_row(1, "passes_per_second", 1.8, "count_per_sec", **prime),
            old_row(1, "compile_duration_ms", 70, "ms", **prime), old_row(1, "total_ns", **mitata),
            old_row(1, "iterations", 1, "count", **mitata)])
    benchgate("import", "--legacy-table")
    benchgate.write("new/prime.json", {"results": {
        "jroc": {"passes": 9, "passesPerSecond": 1.8, "compileDuration": 70}}})
    benchgate.write("new/mitata.json", {"runs": [{
        "runtime": "node", "iterations": 1,
        "benchmarks": [{"name": "numeric loop", "avgNs": 5, "totalNs": 5}]}]})
    assert series(db.query("TABLE benchgate.perf_results")) == series(
        benchgate.read("new", "--config", JS2IL_CONFIG))


def test_what_js2il_got_wrong_is_marked_or_left_out(benchgate, db, legacy):
    collections = ("gen0_collections_per_1000_ops", 192, "collections_per_1000_ops")
    legacy([old_row(1, *collections), old_row(1, "avg_ns", 0), old_row(1, "stddev_ns", 0),
            old_row(2, *collections, meta={"source_format": "benchmarkdotnet-markdown"}),
            old_row(3, branch="17/merge"), old_row(4, branch="v0.9.1"), old_row(5, value=None),
            old_row(None, value=1), old_row(None, value=2)])
    outcome = benchgate("import", "--legacy-table")
    assert outcome.stderr.splitlines()[1:4] == [
        "note: 1 row left out: a time of zero is below the clock's resolution",
        "note: 1 row left out: no metric or no finite value",
        'note: 1 row marked with meta.unscaled and the unit "collections": js2il did not scale '
        "GC counts to 1000 operations"]
    assert [tuple(row.values()) for row in db.query(
        """SELECT left(run_id, 8), value, unit, meta -> 'unscaled', pr, event, in_baseline
           FROM benchgate.perf_results ORDER BY run_id, metric""")] == [
        ("1", 192, "collections", True, None, None, True),
        ("1", 0, "ns", None, None, None, True),
        ("2", 192, "collections_per_1000_ops", None, None, None, True),
        ("3", 1000, "ns", None, 17, "pull_request", False),
        ("4", 1000, "ns", None, None, "release", True),
        ("legacy-a", 1, "ns", None, None, None, True),
        ("legacy-a", 2, "ns", None, None, None, True)]
    before = contents(db)
    assert benchgate("import", "--legacy-table").stdout == (
        "imported nothing\nalready stored: 7 rows\n")
    assert contents(db) == before


def test_on_request_the_view_takes_the_tables_name(benchgate, db, legacy):
    legacy([old_row(1), old_row(2)])
    # While both ingesters ran, benchgate stored run 2 with more detail, which is kept.
    benchgate("ingest", "-", stdin=json_lines([old_row(2, n=15, host="ci")]))
    benchgate("import", "--legacy-table", "--rename-table")
    assert db.query("SELECT run_id, n FROM public.perf_results ORDER BY 1") == [
        {"run_id": "1", "n": None}, {"run_id": "2", "n": 15}]
    assert db.value("SELECT count(*) FROM public.perf_results_legacy") == 2
    assert benchgate("import", "--legacy-table", status=2).stderr.splitlines()[-2:] == [
        "error: could not import js2il's table: the database has no table public.perf_results of "
        "js2il's", "hint: it has been imported and renamed to perf_results_legacy"]


@pytest.mark.parametrize("unit", ["MB", "points"])
def test_the_imported_direction_outranks_a_guess(benchgate, db, git, unit):
    def benches(value):
        return [{"name": "handled", "unit": unit, "value": value}]

    entries = [{"commit": {"id": git.commit()}, "date": 1709294400000 + run,
                "tool": "customBiggerIsBetter", "benches": benches(500 + run)} for run in range(4)]
    benchgate("import", benchgate.write(
        "data.js", "window.BENCHMARK_DATA = " + json.dumps({"entries": {"B": entries}})))
    git.commit()
    benchgate("ingest", benchgate.write("custom.json", benches(250)))
    report = benchgate("gate", "--format", "json", status=1).json
    assert (report["results"][0]["better"], report["results"][0]["base_runs"]) == ("higher", 4)


def history_of(*entries):
    return json.dumps({"lastUpdate": 1, "entries": {"Suite": [
        {"commit": {"id": "a" * 40, "url": "https://forge.example/o/r/commit/" + "a" * 40},
         "date": 1709294400000, "tool": "customSmallerIsBetter", "benches": benches(5), **entry}
        for entry in entries]}})


def test_only_the_class_of_this_machine_is_assumed(benchgate, db, legacy):
    legacy([old_row(1, meta={})], host_columns=False)
    benchgate("import", "--legacy-table")
    benchgate("import", "-", stdin=history_of({}))
    (here,) = benchgate.read("-", stdin=json.dumps(benches(1)))
    facts = ("os_type os_platform os_release os_version os_arch cpu_model cpu_logical_cores "
             "total_memory_bytes").split()
    assert db.query(f"SELECT host, {', '.join(facts)} FROM benchgate.perf_results") == [
        {"host": here["host"], **dict.fromkeys(facts)}] * 2


def test_an_import_on_a_hosted_runner_serves_its_other_processors(benchgate, db, git):
    hosted = {"RUNNER_ENVIRONMENT": "github-hosted"}
    benchgate("import", "-", stdin=data_js([git.commit() for _ in range(12)]), env=hosted)
    git.commit()
    (row,) = benchgate.read("-", "--better", "lower", stdin=json.dumps(benches(100)), env=hosted)
    report = gate_on(benchgate, [{**row, "host": "another-cpu", "cpu_model": "Another CPU"}],
                     env=hosted)
    assert report["results"][0]["base_runs"] == 12


def test_a_host_that_is_partly_stated_gains_nothing(benchgate, db):
    benchgate("import", "-", stdin=json_lines([
        {"scenario": "parse", "metric": "time", "value": 1, "sha": "a" * 40, "os_type": "Linux"}]))
    assert db.query("SELECT os_type, os_release, total_memory_bytes FROM perf_results") == [
        {"os_type": "Linux", "os_release": None, "total_memory_bytes": None}]


def test_better_overrules_the_file(benchgate, db):
    rate = {"tool": "pytest", "date": 5, "benches": [{"name": "t", "unit": "iter/sec", "value": 4}]}
    outcome = benchgate("import", "-", "--better", "higher", stdin=history_of({}, rate))
    assert "--better leaves the results of pytest-benchmark alone" in outcome.stderr
    assert db.value("SELECT json_object_agg(metric, better) FROM perf_results") == {
        "value": "higher", "ops_per_second": "higher", "mean_ns": "lower"}


@pytest.mark.parametrize("entry, reason", [
    ({"commit": {"id": "b" * 40, "url": "https://forge.example/o/r/pull/3/commits/b"}},
     "all are of pull requests or of uncommitted changes"),
    ({"tool": "other", "benches": [{"name": "score", "unit": "points", "value": 1}]},
     "no metric has a direction, which --better gives")])
def test_it_says_when_nothing_can_enter_a_baseline(benchgate, entry, reason):
    assert f"warning: none of these rows can enter a baseline: {reason}\n" in benchgate(
        "import", "-", "--dry-run", stdin=history_of(entry)).stderr
    assert "baseline" not in benchgate("import", "-", "--dry-run",
                                       stdin=history_of(entry, {"date": 5})).stderr


def test_rounds_deviation_and_the_commits_url_are_kept(benchgate, db):
    benchgate("import", "-", stdin=history_of({"tool": "pytest", "benches": [
        {"name": "t", "unit": "iter/sec", "value": 4, "range": "stddev: 0.002",
         "extra": "mean: 250 msec\nrounds: 17"}]}))
    assert db.query("SELECT n, stddev, run_url FROM perf_results WHERE metric = 'mean_ns'") == [
        {"n": 17, "stddev": 2e6, "run_url": "https://forge.example/o/r/commit/" + "a" * 40}]


@pytest.mark.parametrize("tool, unit, spread, extra, n, stddev", [
    ("benchmarkjs", "ops/sec", "±2.776%", "5 samples", 5, pytest.approx(5 ** 0.5, rel=1e-3)),
    ("benchmarkdotnet", "ns", "± 7.5", "", None, 7.5),
    ("catch2", "us", "± 900", "100 samples\n3 iterations", 100, None),
    ("jmh", "us/op", None, "iterations: 5\nforks: 2\nthreads: 1", 10, None),
    ("customSmallerIsBetter", "ms", "stddev: 2", "rounds: 3", 3, 2e6),
    ("customSmallerIsBetter", "ms", "± 2", "3 cats", None, None)])
def test_a_range_is_a_deviation_only_where_that_is_known(benchgate, tool, unit, spread, extra, n,
                                                         stddev):
    (row,) = benchgate.read("-", stdin=history_of({"tool": tool, "benches": [
        {"name": "t", "unit": unit, "value": 100, "range": spread, "extra": extra}]}))
    assert (row["n"], row["stddev"], row["meta"].get("range")) == (n, stddev, spread)


def test_a_history_that_was_stored_without_rounds_imports_again(benchgate, db):
    text = history_of({"benches": [{**benches(5)[0], "range": "stddev: 1", "extra": "rounds: 3"}]})
    benchgate("import", "-", stdin=text)
    db.query("UPDATE benchgate.measurements SET n = NULL, stddev = NULL")
    assert "already stored: 1 row" in benchgate("import", "-", stdin=text).stdout
    benchgate("import", "-", "--replace", stdin=text)
    assert db.query("SELECT n, stddev FROM perf_results") == [{"n": 3, "stddev": 1e6}]


def test_a_repeated_entry_counts_once(benchgate, db):
    measured_again = {"date": 9, "benches": benches(6)}
    outcome = benchgate("import", "-", stdin=history_of({}, {}, {"date": 7}, measured_again))
    assert "left out 2 repeats of an earlier entry" in outcome.stderr
    assert db.query("SELECT name, value FROM perf_results ORDER BY value") == [
        {"name": "parse", "value": 5e6}, {"name": "parse", "value": 6e6}]
