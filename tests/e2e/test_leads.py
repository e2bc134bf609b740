"""Profiles go into the store with their runs, and the gate names the line that grew."""
import pytest

from support.profiles import folded, pprof
from support.program import FIXTURES

PROFILES = FIXTURES / "profiles"
BEFORE = {"main (m.c:3);sum (m.c:9)": 1000}
AFTER = {"main (m.c:3);sum (m.c:9)": 250, "main (m.c:4);audit (m.c:20);memcpy": 750}
LEAD = ("A lead, not proof of cause: main at m.c:4 is new in the cpu profile and costs "
        "300 ns/op, 100% of all growth, spent in audit at m.c:20, "
        "by way of memcpy (allocation and copying).")


def results(time, allocated=64, **fields):
    return [{"scenario": "ledger", "metric": "median_ns", "value": time, "unit": "ns", **fields},
            {"scenario": "ledger", "metric": "allocated_bytes", "value": allocated,
             "unit": "bytes", **fields}]


def measure(benchgate, git, rows, profile=None):
    git.commit()
    options = ["--profile", f"ledger={benchgate.write('profile', profile)}"] if profile else []
    return benchgate("ingest", benchgate.write("results.json", rows), *options)


def leads(outcome, metric="median_ns"):
    return next(result["leads"] for result in outcome.json["results"] if result["metric"] == metric)


def test_every_report_of_the_gate_names_the_planted_line(benchgate, git, db):
    measure(benchgate, git, results(100), (PROFILES / "baseline.perf.gz").read_bytes())
    measure(benchgate, git, results(400, 512), (PROFILES / "planted.perf.gz").read_bytes())
    outcome = benchgate("gate", "--format", "json", status=1)
    assert leads(outcome)[0].startswith("A lead, not proof of cause: note at planted.c:21 ")
    assert [lead.split(":")[0] for metric in ("median_ns", "allocated_bytes")
            for lead in leads(outcome, metric)].count("Allocations moved with the time") == 1
    for layout in ("text", "markdown"):
        report = benchgate("gate", "--format", layout, status=1).stdout.replace("\\", "")
        assert "not proof of cause: note at planted.c:21" in report
    for arguments in ([], ["--html", "-"]):
        assert "not proof of cause: note at planted.c:21" in benchgate("report", *arguments).stdout
    assert "note at planted.c:21" in benchgate("explain").stdout.splitlines()[0]


def test_a_lead_is_about_the_metric_that_got_worse(benchgate):
    for side, time, allocated, stacks in (("base", 100, 64, BEFORE), ("head", 400, 512, AFTER)):
        benchgate.write(f"{side}/results.json", results(time, allocated))
        benchgate.write(f"{side}/cpu_ledger.folded", folded(stacks))
    outcome = benchgate("compare", "base", "head", "--format", "json", status=1)
    assert (leads(outcome)[0], leads(outcome, "allocated_bytes")) == (LEAD, [])
    for side in ("base", "head"):
        (benchgate.folder / side / "cpu_ledger.folded").rename(
            benchgate.folder / side / "mem_ledger.folded")
    outcome = benchgate("compare", "base", "head", "--format", "json", status=1)
    assert not [lead for lead in leads(outcome) if "m.c" in lead]
    assert "main at m.c:4 is new in the allocs profile" in leads(outcome, "allocated_bytes")[0]


def test_the_gate_marks_and_prefers_the_line_that_the_commit_changed(benchgate, git, db):
    lines = [f"line {number}\n" for number in range(1, 30)]
    for time, stacks in ((100, BEFORE), (400, AFTER)):
        benchgate.write("m.c", "".join(lines))
        git("add", "m.c")
        measure(benchgate, git, results(time), folded(stacks))
        lines[19] = "audit(everything);\n"
    assert leads(benchgate("gate", "--format", "json", status=1))[1] == (
        "Path: main at m.c:4 100% → audit at m.c:20 (changed) 100% → memcpy 100%")
    assert "audit at m.c:20 (changed) is new" in benchgate("explain").stdout.splitlines()[0]


def test_explain_takes_git_refs(benchgate, git, db):
    measure(benchgate, git, results(100))
    git("checkout", "-q", "-b", "feature")
    measure(benchgate, git, results(200))
    explanation = benchgate("explain", "main", "HEAD", "--format", "json").json
    assert [explanation[side] for side in ("base", "head")] == git(
        "rev-parse", "main", "HEAD").split()


def test_the_nearest_profiled_run_is_the_base(benchgate, git, db):
    measure(benchgate, git, results(100), folded(AFTER))
    measure(benchgate, git, results(100), folded(BEFORE))
    measure(benchgate, git, results(100))
    measure(benchgate, git, results(400), folded(AFTER))
    assert leads(benchgate("gate", "--format", "json", status=1)) == [
        LEAD, "Path: main at m.c:4 100% → audit at m.c:20 100% → memcpy 100%"]


@pytest.mark.parametrize("base, expected", [
    (None, []), (folded(AFTER), ["No line of the cpu profile grew beyond sampling noise."]),
], ids=["one side", "the same shape"])
def test_no_line_is_named_without_growth(benchgate, git, db, base, expected):
    measure(benchgate, git, results(100), base)
    measure(benchgate, git, results(400), folded(AFTER))
    assert leads(benchgate("gate", "--format", "json", status=1)) == expected


def test_storing_is_repeatable_and_other_content_needs_replace(benchgate, git, db):
    first = measure(benchgate, git, results(100), folded(BEFORE))
    assert first.stdout.endswith("stored 1 profile\n")
    again = ("ingest", "results.json", "--profile", "ledger=profile")
    assert "profile" not in benchgate(*again).stdout
    benchgate.write("profile", folded(AFTER))
    run = db.value("SELECT run_id FROM benchgate.perf_profiles")
    benchgate.write("more.json", [{"scenario": "other", "metric": "t_ns", "value": 1}])
    assert benchgate(*again, "more.json", "--run-id", run, status=2).stderr.endswith(
        f'run "{run}" already has another cpu profile of benchmark "ledger"\n'
        "hint: pass --replace to overwrite it\n")
    assert db.value("SELECT count(*) FROM perf_results") == 2
    benchgate(*again, "--replace")
    assert db.query("SELECT scenario, kind, jsonb_array_length(content -> 'stacks') AS stacks "
                    "FROM benchgate.perf_profiles") == [
        {"scenario": "ledger", "kind": "cpu", "stacks": 2}]


def test_an_outage_keeps_the_profiles(benchgate, git, db):
    git.commit()
    arguments = ("ingest", benchgate.write("r.json", results(100)), "--variant", "arm",
                 "--profile", f"ledger={PROFILES / 'planted.perf.gz'}")
    failed = benchgate(*arguments, "--unsent", "kept.jsonl",
                       "--db", f"postgresql:///none?host={benchgate.folder}", status=3)
    assert 'saved the rows and profiles to "kept.jsonl"' in failed.stderr
    assert benchgate("ingest", "kept.jsonl").stdout.endswith("stored 1 profile\n")
    assert "profile" not in benchgate(*arguments).stdout
    assert db.value("SELECT runtime FROM benchgate.perf_profiles") == "default@arm"


@pytest.mark.parametrize("assignment, message", [
    ("ledger@node=bad", 'could not read profile "bad": it is not pprof, folded stacks, '),
    ("ledgr=good", 'the results have no scenario "ledgr" for the profile\n'
                   'hint: did you mean "ledger"?\n'),
    ("ledger=good", '"ledger" names 2 benchmarks, and a profile is of one\n'
                    'hint: say which, as in "ledger@node" or "ledger@bun"\n'),
    ("good", '--profile takes SCENARIO=FILE, not "good"\n'),
])
def test_a_bad_profile_stores_nothing(benchgate, git, db, assignment, message):
    git.commit()
    benchgate.write("good", folded(BEFORE))
    benchgate.write("bad", "hello\n")
    benchgate.write("r.json", results(1, runtime="node") + results(2, runtime="bun"))
    assert f"error: {message}" in benchgate("ingest", "r.json", "--profile", assignment,
                                            status=2).stderr
    assert db.value("SELECT count(*) FROM benchgate.perf_results") == 0


def test_a_huge_profile_is_condensed_and_keeps_its_blame(benchgate, git, db):
    stacks = {f"main;a{n // 200};b{n % 200};audit (m.c:20);qsort;memcpy": 1 for n in range(21000)}
    measure(benchgate, git, results(100), folded(stacks))
    (study,) = benchgate("explain", "--format", "json").json["profiles"]
    assert [(target["line"], target["cost"]) for target in study["targets"]] == [(20, 21000)]
    assert db.value("SELECT length(content::text) FROM benchgate.perf_profiles") < 1000


def test_compare_finds_profiles_beside_the_results(benchgate):
    for side, time, stacks in (("base", 100, BEFORE), ("head", 400, AFTER)):
        benchgate.write(f"{side}/results.json", results(time))
        benchgate.write(f"{side}/ledger.folded", folded(stacks))
    assert leads(benchgate("compare", "base", "head", "--format", "json", status=1))[0] == LEAD


def test_a_go_benchmark_that_ran_for_a_fixed_time(benchgate):
    report = benchgate("explain", PROFILES / "go" / "baseline", PROFILES / "go" / "planted",
                       "--format", "json").json
    assert "example.com/shop.(*Till).Sell at shop.go:28" in report["headline"]
    assert report["profiles"][0]["basis"] == "measured"


def test_profiles_survive_export_and_import(benchgate, git, db):
    for side in ("baseline", "planted"):
        git.commit()
        folder = PROFILES / "go" / side
        benchgate("ingest", folder / "bench.txt", "--profile", f"BenchmarkSell={folder}/cpu.pprof")
    before = leads(benchgate("gate", "--format", "json", status=1))
    assert "Sell at shop.go:28 is new" in before[0]
    benchgate.write("all.jsonl", benchgate("export").stdout)
    db.query("DELETE FROM benchgate.profiles")
    benchgate("import", "all.jsonl")
    assert leads(benchgate("gate", "--format", "json", status=1)) == before


def test_results_that_are_not_stored_meet_a_stored_profile(benchgate, git, db):
    measure(benchgate, git, results(100), folded(BEFORE))
    git.commit()
    benchgate.write("local/results.json", results(400))
    benchgate.write("local/cpu.folded", folded(AFTER))
    assert leads(benchgate("gate", "local", "--format", "json", status=1))[0] == LEAD


def test_benchprof_files_find_their_test_and_engine(benchgate, git, db):
    engines = {"TreeDB": 9e5, "TreeDB (vlog=off)": 8e5, "LevelDB (block=on)": 7e5}
    benchgate.write("run/benchprof_results.json", {"runs": [{
        "keys": 10, "results": {"random_read": engines, "random_read_parallel": engines},
        "checkpoint_durations_seconds": {"post-run": {"TreeDB (vlog=off)": 0.5}}}]})
    waits = pprof({"main;sync.(*Mutex).Unlock": (1, 9)},
                  [("contentions", "count"), ("delay", "nanoseconds")], 1)
    for name in ("cpu_random_read_treedb", "cpu_random_read_parallel_treedb_vlog_off",
                 "deeper/cpu_random_read_leveldb", "cpu_random_read_unheard_of",
                 "checkpoint_cpu_checkpoint_post_run_treedb__vlog_off_"):
        benchgate.write(f"run/{name}.pprof", pprof(BEFORE))
    benchgate.write("run/mutex_random_read_treedb.pprof", waits)
    benchgate.write("run/mutex.pprof", waits)
    benchgate.write("run/block_random_read_treedb.pprof", b"")
    git.commit()
    notes = benchgate("ingest", "run").stderr
    stored = db.query("SELECT name, runtime, kind FROM benchgate.perf_profiles")
    assert sorted(tuple(found.values()) for found in stored) == [
        ("checkpoint/post-run/keys=10", "TreeDB (vlog=off)", "cpu"),
        ("random_read/keys=10", "LevelDB (block=on)", "cpu"),
        ("random_read/keys=10", "TreeDB", "cpu"),
        ("random_read/keys=10", "TreeDB", "mutex"),
        ("random_read_parallel/keys=10", "TreeDB (vlog=off)", "cpu")]
    assert '"run/cpu_random_read_unheard_of.pprof" is named after no one benchmark' in notes
    assert 'could not read profile "run/block_random_read_treedb.pprof": it is empty' in notes
    assert len(benchgate("explain", "--format", "json").json["profiles"]) == 5
