"""Migrations, and the views that analysts rely on."""
import pytest

ROWS = [{"scenario": "sort", "metric": "median_ns", "unit": "ns", "value": 1000}]
MIGRATE = 'hint: run "benchgate db migrate" as the database\'s owner\n'


@pytest.fixture
def ingest(benchgate):
    return lambda *more, **options: benchgate("ingest", benchgate.write("rows.json", ROWS), "--sha",
                                              "a" * 40, *more, **options)


def version(db):
    return db.value("SELECT count(*) FROM benchgate.migrations")


def test_only_migrate_creates_the_schema(benchgate, empty_db, ingest):
    assert 'version 0, needs "benchgate db migrate"' in benchgate("db", "status").stdout
    assert " has no benchgate schema\n" + MIGRATE in ingest(status=3).stderr
    assert benchgate("db", "migrate").stdout == f"migrated to schema version {version(empty_db)}\n"
    ingest()
    assert benchgate("db", "migrate").stdout == f"already at schema version {version(empty_db)}\n"
    assert empty_db.value("SELECT value FROM perf_results") == 1000


def test_an_older_database_asks_for_a_migration(db, ingest):
    ours = version(db)
    db.query("DELETE FROM benchgate.migrations"
             " WHERE name = (SELECT max(name) FROM benchgate.migrations)")
    assert (f" is older than this program: it has schema version {ours - 1}, and this program "
            f"{ours}\n" + MIGRATE) in ingest(status=3).stderr


def test_a_newer_database_is_refused(benchgate, db, ingest):
    ours = version(db)
    db.query("INSERT INTO benchgate.migrations VALUES ('999_future')")
    refusal = (f" is newer than this program: it has schema version {ours + 1}, and this program "
               f"{ours}\nhint: upgrade benchgate\n")
    assert refusal in ingest(status=3).stderr
    assert refusal in benchgate("db", "status", status=3).stderr
    assert benchgate("db", "migrate", status=3).stderr.endswith(
        "error: could not migrate: the database refused: its schema is newer than this program\n"
        "hint: upgrade benchgate\n")


def test_a_failed_migration_leaves_nothing(benchgate, empty_db):
    empty_db.query("CREATE SCHEMA benchgate; CREATE TABLE benchgate.verdicts ()")
    benchgate("db", "migrate", status=3)
    assert empty_db.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'benchgate'") == 1


def test_the_printed_script_migrates_and_an_existing_table_is_kept(benchgate, empty_db, ingest):
    empty_db.query("CREATE TABLE perf_results (value int); INSERT INTO perf_results VALUES (7);"
                   "GRANT SELECT ON perf_results TO PUBLIC")
    definition = "SELECT c::text FROM pg_class c WHERE oid = 'public.perf_results'::regclass"
    before = empty_db.value(definition)
    empty_db.query(benchgate("db", "migrate", "--print").stdout)
    for outcome in (benchgate("db", "migrate"), ingest()):
        assert "warning: the existing public.perf_results is kept untouched and no longer" in (
            outcome.stderr)
    assert empty_db.value(definition) == before
    assert empty_db.value("SELECT value FROM perf_results") == 7
    assert empty_db.value("SELECT value FROM benchgate.perf_results") == 1000


def test_every_table_view_and_function_has_a_comment(db):
    assert db.query("""
        SELECT oid::regclass::text FROM pg_class
        WHERE relkind IN ('r', 'v') AND obj_description(oid, 'pg_class') IS NULL
          AND relnamespace::regnamespace::text IN ('benchgate', 'public')
        UNION SELECT proname::text FROM pg_proc
        WHERE pronamespace = 'benchgate'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
        """) == []


def test_a_verdict_is_kept_once_with_its_runs_results_and_policy(benchgate, db, git):
    policy = "# the defaults\n"
    base = git.commit(files={"benchgate.ini": policy})
    benchgate("ingest", benchgate.write("rows.json", ROWS), "--run-id", "before")
    head = git.commit()
    benchgate("ingest", benchgate.write("rows.json", [{**ROWS[0], "value": 5000}]),
              "--run-id", "after")
    reports = [benchgate("gate", "--format", "json", status=1).json for _ in range(2)]

    assert db.query("SELECT verdict, sha, base_sha, compared, total, policy, report"
                    " FROM benchgate.perf_verdicts") == [
        {"verdict": "fail", "sha": head, "base_sha": base, "compared": 1, "total": 1,
         "policy": policy, "report": reports[0]}]
    assert db.query("""SELECT side, run_id, row_count FROM benchgate.perf_verdict_runs
                       JOIN benchgate.perf_runs USING (repo, run_id, run_attempt)
                       ORDER BY 1""") == [
        {"side": "base", "run_id": "before", "row_count": 1},
        {"side": "head", "run_id": "after", "row_count": 1}]
    assert db.query("SELECT name, status, base, head FROM benchgate.perf_verdict_results") == [
        {"name": "sort", "status": "regressed", "base": pytest.approx(1000),
         "head": pytest.approx(5000)}]


@pytest.mark.parametrize("words, message", [
    (["migrat"], 'unknown action "migrat"\nhint: did you mean "migrate"?'),
    (["status", "extra"], '"db status" takes no arguments\nhint: see "benchgate db --help"'),
    (["grant", "ci"],
     '"db grant" needs --as and --repo\nhint: --repo \'*\' stands for every repository'),
    (["stop", "--db", "postgres:///x"],
     'only the private database can be stopped\nhint: see "benchgate db --help"')])
def test_bad_usage(benchgate, words, message):
    assert benchgate("db", *words, status=2).stderr == f"error: {message}\n"
