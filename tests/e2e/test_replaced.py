"""What --replace overwrites is kept, shown and restored."""
import pytest

from support.archive import contents
from support.made_up import json_lines

ORIGINAL = [{"scenario": "sort", "metric": "median_ns", "value": 0.1 + 0.2, "stddev": 0.01,
             "samples": [0.3, 0.1, 0.5], "meta": {"size": 10}, "runtime_version": "1.2"},
            {"scenario": "sort", "metric": "drift", "value": -0.0},
            {"scenario": "parse", "metric": "median_ns", "value": 7}]
FAILED = [{"scenario": "parse", "metric": "error", "value": 1}]


@pytest.fixture
def ingest(benchgate, db):
    return lambda rows, *more, **options: benchgate(
        "ingest", "-", "--run-id", "r1", "--sha", "a" * 40, "--branch", "main", *more,
        stdin=json_lines(rows), **options)


def scaled(factor):
    return [{**ORIGINAL[0], "value": factor, "samples": [factor]}, {**ORIGINAL[1], "value": factor}]


def stored(db):
    return {view: rows for view, rows in contents(db).items() if view in ("results", "profiles")}


def test_a_writer_loses_nothing_and_only_an_owner_restores(benchgate, db, ingest):
    writer = f"writer_{db.name}"
    db.query(f"""CREATE ROLE {writer} LOGIN; SELECT benchgate.grant_access('{writer}', 'writer'),
                                                    benchgate.grant_access('{writer}', 'reader')""")
    as_writer = ("--db", db.as_user(writer).url)
    ingest(ORIGINAL, "--profile", f"sort={benchgate.write('a.folded', 'main;sort 30')}")
    before = stored(db)
    ingest(scaled(2), "--replace", "--host", "other", *as_writer,
           "--profile", f"sort={benchgate.write('b.folded', 'main;lex 9')}")
    ingest(scaled(3) + FAILED, "--replace", *as_writer)

    kept = db.as_user(writer).query("""
        SELECT replacement, replaced_by, name, value, samples, current_value
        FROM benchgate.perf_replaced
        WHERE metric = 'median_ns' AND replaced_at > now() - interval '1 hour' ORDER BY 1, 3""")
    assert [tuple(row.values()) for row in kept] == [
        (1, writer, "sort", 0.1 + 0.2, [0.3, 0.1, 0.5], 3), (2, writer, "parse", 7, None, None),
        (2, writer, "sort", 2, [2], 3)]
    assert [(row["replacement"], row["row_count"], row["profile_count"]) for row in
            benchgate("query", "replaced", "--format", "json").json] == [(2, 3, 0), (1, 2, 1)]

    assert "is not an owner" in benchgate("restore", "r1", *as_writer, status=3).stderr
    assert benchgate("restore", "r1").stdout == "restored 3 rows and 1 profile of run r1\n"
    assert stored(db) == before
    assert benchgate("restore", "r1").stdout == "run r1 has those values already\n"
    benchgate("restore", "r1", "--replacement", 2)
    assert db.value("SELECT value FROM perf_results WHERE metric = 'drift'") == 2


def test_a_run_without_replacements_says_so(benchgate, ingest):
    ingest(ORIGINAL)
    ingest(ORIGINAL, "--replace")
    assert 'has nothing that was replaced in run "r1"\nhint: "benchgate query replaced"' in (
        benchgate("restore", "r1", status=2).stderr)


def test_replaced_rows_move_with_an_export(benchgate, db, ingest, cluster, migrated_template):
    for rows in (ORIGINAL, scaled(2), scaled(3)):
        ingest(rows, "--replace")
    benchgate("export", "--output", "all.jsonl", env={"BENCHGATE_PART_BYTES": 1})
    copy = cluster.new_database(migrated_template)
    for _ in range(2):
        benchgate("import", "all.jsonl", "--db", copy.url)
    assert len(contents(copy)["replaced"]) == 4
    assert contents(copy) == contents(db)
    benchgate("restore", "r1", "--db", copy.url)
    assert copy.value("SELECT value::text FROM perf_results WHERE metric = 'drift'") == "-0"


def test_rows_are_not_stored_without_their_profile(benchgate, db, ingest):
    db.query("ALTER TABLE benchgate.profiles ADD CHECK (false)")
    ingest(ORIGINAL, "--profile", f"sort={benchgate.write('a.folded', 'main;sort 30')}", status=3)
    assert db.value("SELECT count(*) FROM perf_results") == 0
