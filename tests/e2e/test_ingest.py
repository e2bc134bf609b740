"""The ingest command, against a real database."""
import json

import pytest

from support.program import FIXTURES

ROWS = "scenario,metric,value,unit\nsort,time,%d,ms\nparse,time,2,ms\n"
RUN = ("--repo", "acme/shop", "--run-id", "7", "--host", "box")


def stored(db, columns="name, value"):
    return [tuple(row.values()) for row in db.query(
        f"SELECT DISTINCT {columns} FROM perf_results ORDER BY {columns}")]


def test_storing_repeating_and_replacing(benchgate, db, git):
    parent = git.commit()
    sha = git.commit()
    place = f"2 rows of 2 benchmarks as run 7 of acme/shop at {sha[:12]} on box"

    def ingest(milliseconds, *flags, status=0):
        return benchgate("ingest", "-", *RUN, *flags, stdin=ROWS % milliseconds, status=status)

    assert ingest(1).stdout == f"stored {place}\n"
    assert ingest(1).stdout == f"already had {place}\n"
    assert "--replace" in ingest(3, status=2).stderr
    assert stored(db) == [("parse", 2e6), ("sort", 1e6)]
    assert ingest(3, "--replace").stdout == f"stored {place}: 0 new, 1 unchanged, 1 replaced\n"
    assert stored(db) == [("parse", 2e6), ("sort", 3e6)]
    assert db.value("SELECT parents FROM benchgate.perf_commits WHERE sha = %s", sha) == [parent]


def test_one_bad_file_stores_nothing_unless_asked(benchgate, db):
    benchgate.write("out/a.csv", ROWS % 1)
    benchgate.write("out/b.csv", "scenario,metric,value\nhalf,time_ns,1\nway,time_ns,soon\n")
    benchgate("ingest", "out", status=2)
    assert stored(db) == []
    assert ('warning: skipped: could not ingest "out/b.csv" as rows in CSV: line 3, column 3: '
            in benchgate("ingest", "out", "--keep-going").stderr)
    assert stored(db) == [("parse", 2e6), ("sort", 1e6)]
    benchgate("ingest", "out/b.csv", "--keep-going", status=2)


@pytest.mark.parametrize("flags_again", [(), ("--variant", "arm", "--repeat", "2")])
def test_an_outage_loses_nothing(benchgate, db, git, tmp_path_factory, flags_again):
    parent = git.commit()
    sha = git.commit()
    arguments = (FIXTURES / "benchmarkdotnet/Shop.Text-report-full.json", "--repo", "acme/shop",
                 "--run-id", "7", "--variant", "arm", "--repeat", "2")
    nowhere = ("--db", f"postgresql:///none?host={benchgate.folder}")
    failed = benchgate("ingest", *arguments, *nowhere, status=3)
    (saved,) = benchgate.folder.glob("benchgate-unsent-*.jsonl")
    assert f'saved the rows to "{saved.name}"' in failed.stderr

    benchgate("ingest", saved, *nowhere, status=3)
    assert list(benchgate.folder.glob("benchgate-unsent-*.jsonl")) == [saved]
    benchgate("ingest", saved, *flags_again, cwd=tmp_path_factory.mktemp("elsewhere"))
    assert stored(db, "repo, run_id, sha, runtime") == [
        ("acme/shop", "7-r2", sha, "net8.0@arm"), ("acme/shop", "7-r2", sha, "net9.0@arm")]
    assert db.value("SELECT parents FROM benchgate.perf_commits WHERE sha = %s", sha) == [parent]
    assert benchgate("ingest", *arguments).stdout.startswith("already had ")


def test_rows_are_saved_whatever_the_database_lacks(benchgate, empty_db):
    benchgate("ingest", "-", "--unsent", "kept.jsonl", stdin=ROWS % 1, status=3)
    lines = (benchgate.folder / "kept.jsonl").read_text().splitlines()
    assert [json.loads(line)["name"] for line in lines] == ["sort", "parse"]


def test_saving_rows_overwrites_nothing(benchgate, empty_db):
    for run in ("1", "2", "2"):
        rows = f"run_id,run_at,scenario,metric,value\n{run},2024-01-01,sort,count,{run}\n"
        benchgate("ingest", "-", "--unsent", "kept.jsonl", stdin=rows, status=3)
    assert [row["value"] for row in benchgate.read("kept.jsonl")] == [1, 2]

    other = benchgate.write("notes.txt", "mine")
    refused = benchgate("ingest", "-", "--unsent", other, stdin=ROWS % 1, status=3)
    assert other.read_text() == "mine" and "benchgate-unsent-" in refused.stderr


def test_a_run_of_limited_use_says_so(benchgate, db, git, tmp_path_factory):
    assert "warning: the run has no commit, so it cannot be gated" in benchgate(
        "ingest", "-", stdin=ROWS % 1, cwd=tmp_path_factory.mktemp("elsewhere")).stderr
    benchgate.write("results.csv", ROWS % 1)
    git("add", "results.csv")
    git.commit()
    assert "edited" not in benchgate("ingest", "results.csv").stderr
    benchgate.write("results.csv", ROWS % 2)
    assert benchgate("ingest", "results.csv").stderr.endswith(
        'note: tracked files such as "results.csv" are edited, so this run is compared with HEAD '
        "and never enters a baseline\n")


def test_a_dry_run_as_text(benchgate):
    outcome = benchgate("ingest", "--dry-run", *RUN, FIXTURES / "prime-script/results.json")
    assert outcome.stdout == """\
source        benchmark         runtime   metric                            value  stddev  n  better
prime-script  prime-javascript  node      passes_per_second     400 count_per_sec             higher
                                          passes                       2000 count             higher
prime-script  prime-javascript  jroc      passes_per_second    99.8 count_per_sec             higher
                                          passes                        500 count             higher
                                          compile_duration_ms              1.25 s             lower
prime-script  prime-javascript  yantrajs  error                            failed
    the runtime failed or is not installed

would store 6 rows of 3 benchmarks (1 failed) as run 7 of acme/shop on box
"""


def test_usage(benchgate):
    assert "no input was given" in benchgate("ingest", status=2).stderr
    assert "--format csv needs --dry-run" in benchgate(
        "ingest", "-", "--format", "csv", status=2).stderr
