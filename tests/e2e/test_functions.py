"""Each migration applies schema/functions/ anew, under the objects that others built on it."""
import gzip
import re
import subprocess

import pytest

from support.postgres import postgres_program
from support.program import ROOT
from support.stored_history import create_released_schema

ROWS = [{"scenario": "sort", "metric": "median_ns", "unit": "ns", "value": 1000}]
ANALYSTS_VIEWS = """
    CREATE VIEW mine.everything AS SELECT * FROM public.perf_results;
    CREATE VIEW mine.by_run AS SELECT p.* FROM benchgate.perf_runs r,
        benchgate.run_results(r.repo, r.run_id, r.run_attempt) p;
    CREATE VIEW mine.changes AS SELECT benchgate.change('lower', 2, 1);
    CREATE VIEW mine.matched AS SELECT benchgate.matches_metric('p99_ns', 'typical');
    CREATE VIEW mine.branches AS SELECT benchgate.matches_branch('main', 'push', 'm*', false)"""


def ingest(benchgate, **options):
    return benchgate("ingest", benchgate.write("rows.json", ROWS), "--sha", "a" * 40, **options)


def later_release(benchgate, *edits, version=None):
    """The script of a program whose schema/functions/ has these replacements made."""
    script = benchgate("db", "migrate", "--print").stdout
    head, mark, tail = script.partition("new_checksum text := '")
    for pattern, replacement in edits:
        tail, count = re.subn(pattern, replacement, tail, count=1, flags=re.S)
        assert count, pattern
    if version:
        tail = re.sub(r"new_version text := '.*?'", f"new_version text := '{version}'", tail)
    return head + mark + "edited" + tail


def build_on_ours(db):
    """As a role of its own, whose views the schema's owner did not make."""
    role = f"analyst_{db.name}"
    db.query(f"CREATE ROLE {role} LOGIN; CREATE SCHEMA mine AUTHORIZATION {role};"
             f"SELECT benchgate.grant_access('{role}', 'reader')")
    analyst = db.as_user(role)
    analyst.query(ANALYSTS_VIEWS)
    return analyst


def seen_by(analyst):
    return {view: sorted(map(repr, analyst.query(f"TABLE mine.{view}")))
            for view in re.findall(r"VIEW mine\.(\w+)", ANALYSTS_VIEWS)}


def test_migrate_restores_a_function_and_a_policy_and_leaves_other_objects(benchgate, db):
    ingest(benchgate)
    db.query("""CREATE OR REPLACE FUNCTION benchgate.change(
                        better text, before float8, after float8)
                    RETURNS text LANGUAGE sql AS 'SELECT 1::text';
                DROP POLICY reader ON benchgate.runs;
                CREATE VIEW benchgate.ours AS SELECT count(*) FROM benchgate.perf_results;
                GRANT SELECT ON benchgate.ours TO PUBLIC""")
    benchgate("db", "migrate")
    assert db.value("SELECT benchgate.change('lower', 2, 1)") == "better"
    assert db.value("SELECT count(*) FROM pg_policies WHERE tablename = 'runs'") == 2
    assert db.value("TABLE benchgate.ours") == 1
    assert db.value("SELECT has_table_privilege('public', 'benchgate.ours', 'SELECT')")


def test_grants_and_views_of_the_released_database_survive(benchgate, empty_db):
    if int(empty_db.value("SHOW server_version_num")) < 150000:
        pytest.skip("skipped: the dump is from Postgres 15, which an older server cannot restore")
    dump = gzip.decompress((ROOT / "tests/releases/1.0.0/database.sql.gz").read_bytes())
    subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", empty_db.url],
                   input=dump, check=True, stdout=subprocess.DEVNULL)
    analyst = build_on_ours(empty_db)
    before = seen_by(analyst)
    assert before["everything"]
    assert "warning" not in benchgate("db", "migrate").stderr
    assert seen_by(analyst) == before
    assert empty_db.value("SELECT to_regproc('benchgate.tally_pruning')") is None


def test_a_released_grant_does_not_pass_to_a_namesake(benchgate, empty_db):
    role = f"namesake_{empty_db.name}"
    create_released_schema(empty_db)
    empty_db.query(f"""CREATE ROLE {role}; SELECT benchgate.grant_access('{role}', 'owner');
                       DROP OWNED BY {role}; DROP ROLE {role}; CREATE ROLE {role}""")
    benchgate("db", "migrate")
    assert role not in benchgate("db", "grants").stdout


def test_a_view_on_a_table_that_changes_is_named(benchgate, empty_db):
    create_released_schema(empty_db)
    empty_db.query("CREATE VIEW public.mine AS TABLE benchgate.repos")
    assert benchgate("db", "migrate", status=3).stderr.endswith(
        "hint: view public.mine depends on column last_sample_set_id of table benchgate.repos; "
        "drop that, or rebuild it on the perf_ views, which are stable\n")


def test_views_and_grants_survive_a_new_column_and_changed_or_dropped_functions(benchgate, db):
    ingest(benchgate)
    analyst = build_on_ours(db)
    before = seen_by(analyst)
    script = later_release(
        benchgate,
        (r"(\nFROM benchgate.repos repo\n.{,700}COMMENT ON VIEW benchgate.perf_results )",
         r", 7 AS added\1"),
        (r"benchgate.change\(better text, before float8, after float8\) RETURNS text",
         "benchgate.change(better text, before float8, after float8) RETURNS varchar"),
        (r"matches_metric\(metric text, pattern text", r"\g<0>, more int DEFAULT 0"),
        (r"CREATE OR REPLACE FUNCTION benchgate.matches_branch.*?any pattern.';", ""),
        (r"CREATE OR REPLACE FUNCTION benchgate.measured_sha.*?is an error.';", ""))
    db.query(script)

    assert seen_by(analyst) == before
    assert analyst.value("SELECT added FROM perf_results") == 7
    assert analyst.value("SELECT benchgate.matches_metric('median_ns', 'typical', 1)")
    assert db.value("SELECT to_regproc('benchgate.measured_sha')") is None
    retired = "SELECT count(*) FROM benchgate.retired_objects()"
    assert db.value(retired) == 3

    analyst.query("DROP VIEW mine.changes, mine.matched, mine.branches")
    db.query(script)
    assert db.value(retired) == 0


def test_older_functions_ask_for_a_migration(benchgate, db):
    db.query("UPDATE benchgate.definition_versions SET checksum = 'earlier'")
    assert ingest(benchgate, status=3).stderr.count(
        " is older than this program: it has other functions and views, at the same schema version"
        '\nhint: run "benchgate db migrate" as the database\'s owner\n') == 1
    assert 'needs "benchgate db migrate"' in benchgate("db", "status").stdout
    assert benchgate("db", "migrate").stdout.startswith("updated the functions and views of ")
    ingest(benchgate)


@pytest.mark.parametrize("start, version", [("db", None), ("empty_db", "999.0.0")])
def test_newer_functions_are_refused_and_stay(benchgate, request, start, version):
    request.getfixturevalue(start).query(later_release(benchgate, version=version))
    assert " is newer than this program: it has other functions" in (
        ingest(benchgate, status=3).stderr)
    assert benchgate("db", "migrate", status=3).stderr.endswith(
        "its functions are newer than this program\nhint: upgrade benchgate\n")


def test_every_function_compiles(db):
    """A migration does not check their bodies, so that they may come in any order."""
    assert db.query("""
        SELECT CASE lanname WHEN 'sql' THEN fmgr_sql_validator(p.oid)
                            ELSE plpgsql_validator(p.oid) END
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE pronamespace = 'benchgate'::regnamespace""")


def test_every_table_is_protected_and_of_one_repository_or_is_known_not_to_be(db):
    tables = db.query("""
        SELECT relname, relrowsecurity, benchgate.is_guarded(c) FROM pg_class c
        WHERE relkind = 'r' AND relnamespace = 'benchgate'::regnamespace""")
    assert all(table["relrowsecurity"] for table in tables)
    assert {table["relname"] for table in tables if not table["is_guarded"]} == {
        "migrations", "definitions", "definition_versions", "grants", "writer_functions",
        "grantees", "staged_parts", "job_tries"}


def test_every_table_of_a_repository_is_exported_and_every_record_imported(benchgate, db):
    exporting = db.value("""
        SELECT string_agg(prosrc, '') FROM pg_proc
        WHERE pronamespace = 'benchgate'::regnamespace AND proname ^@ 'export'""")
    for table in db.query("SELECT relation::text FROM benchgate.repo_tables()"):
        assert re.search(rf"{table['relation']}\b", exporting), table
    for kind in db.query("""SELECT substr(proname, 8) AS name FROM pg_proc
                            WHERE proname ^@ 'export_' AND proargnames[2] = 'after'"""):
        assert db.value("SELECT to_regproc(%s)", f"benchgate.import_{kind['name']}"), kind
        line = f'{{"record":"{kind["name"]}","repo":"a/b","data":{{}}}}\n'
        benchgate("import", benchgate.write("export.jsonl", line), "--dry-run")


def test_migrations_are_numbered_in_order():
    numbers = sorted(int(path.name[:3]) for path in (ROOT / "schema").glob("*.sql"))
    assert numbers == list(range(1, len(numbers) + 1))
