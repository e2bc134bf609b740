"""The REST transport, against a stand-in for PostgREST in front of a real database."""
import hashlib
import json
import random
import re
import urllib.request

import pytest

from support import supabase
from support.archive import add_decisions, contents, fill
from support.courses import history, step
from support.made_up import Project, json_lines, measurement
from support.postgres import Cluster, Database
from support.postgrest import PostgREST, refuse
from support.program import Program
from support.supabase import PUBLISHABLE_KEY, SECRET_KEY, jwt

ROWS = json_lines([measurement(f"bench {number}", number + 0.1, run_id="r1", sha="a" * 40)
                   for number in range(1200)])
PUBLIC = {"SUPABASE_SERVICE_ROLE_KEY": "", "SUPABASE_PUBLISHABLE_KEY": PUBLISHABLE_KEY}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """Roles belong to a whole cluster, so Supabase's get one of their own."""
    with Cluster() as cluster:
        cluster.admin.query(supabase.ROLES)
        project = supabase.new_project(cluster)
        Program(tmp_path_factory.mktemp("migrate"))("db", "migrate", "--db", project.url)
        yield project


def copy_of(template):
    copy = template.cluster.new_database(template.name)
    return Database(copy.cluster, copy.name, supabase.PROJECT_OWNER)


@pytest.fixture
def project(template):
    return copy_of(template)


@pytest.fixture
def api(benchgate, project):
    with PostgREST(project) as stand_in:
        benchgate.env.update(SUPABASE_URL=stand_in.url + "/", SUPABASE_SERVICE_ROLE_KEY=SECRET_KEY)
        yield stand_in


def stored(project):
    return project.value("SELECT count(*) FROM perf_results")


def complaint(outcome, api):
    """The error and its hint, with the server's address as API."""
    assert "only-for-tests" not in outcome.stdout + outcome.stderr
    return [line.replace(api.url, "API") for line in outcome.stderr.splitlines()
            if line.startswith(("error: ", "hint: "))]


def test_the_commands_work_on_a_new_project_and_say_what_they_do_directly(
        benchgate, git, api, project):
    work = Project(benchgate, git)
    work.grow(8)
    work.advance({"parse": 2})
    report = work.gate(status=1)
    assert report == work.gate("--db", project.url)
    assert benchgate("history", "parse").stdout == benchgate(
        "history", "parse", "--db", project.url).stdout
    benchgate("report", "--html", "report.html", status=(0, 1))
    assert "Supabase" in benchgate("doctor", status=(0, 2)).stdout
    benchgate("accept", "--reason", "intended")
    assert work.gate()["verdict"] == "pass"
    benchgate("set-aside", "run-1", "--reason", "swapping")
    benchgate("prune", "--samples", "--pull-requests", "--yes")
    assert benchgate("db", "status").stdout.count("service_role") == 1
    assert not any("Authorization" in request.headers for request in api.requests)


def test_export_and_import_keep_every_bit(benchgate, git, api, project, template):
    fill(benchgate, 4)
    add_decisions(benchgate, git)
    exported = benchgate("export").stdout
    empty = copy_of(template)
    with PostgREST(empty) as other:
        benchgate("import", "-", stdin=exported, env={"SUPABASE_URL": other.url})
    assert contents(empty) == contents(project)


def test_a_kept_report_comes_back_and_is_pruned(benchgate, api, project):
    noise = random.Random(1).randbytes(200_000).hex().encode()
    log = b"goos: linux\r\nBenchmarkSort-4 100 1200 ns/op\r\n" + noise + b"\n"
    checksum = hashlib.sha256(log).hexdigest()
    assert "kept 1 report" in benchgate("ingest", "-", "--repo", "acme/app", "--sha", "a" * 40,
                                        "--keep-report", stdin=log).stdout
    benchgate("export", "--report", checksum, "--output", "back")
    assert (benchgate.folder / "back").read_bytes() == log
    benchgate("prune", "--repo", "acme/app", "--reports", "--older-than", "2999-01-01", "--yes")
    assert "is kept" in benchgate("export", "--report", checksum, status=2).stderr


def test_a_large_upload_is_atomic_and_no_read_stops_at_the_row_cap(benchgate, api, project):
    small_parts = {"BENCHGATE_PART_BYTES": 40000}
    api.inject(refuse(400, {"message": "no"}), after=2)
    benchgate("ingest", "-", stdin=ROWS, env=small_parts, status=3)
    assert stored(project) == 0

    api.inject(api.lose_reply, refuse(503, Retry_After="0"), after=1)
    benchgate("ingest", "-", stdin=ROWS, env=small_parts)
    assert stored(project) == 1200
    assert benchgate("gate", "--sha", "a" * 40, "--format", "json").json["total"] == 1200
    assert len(benchgate("export", "--format", "csv").stdout.splitlines()) == 1201


def test_the_roles_short_timeout_does_not_cut_an_operation(benchgate, api, project):
    project.query("""
        CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(0.4); RETURN NULL; END';
        CREATE TRIGGER slow AFTER INSERT ON benchgate.measurements EXECUTE FUNCTION dawdle()""")
    project.cluster.admin.query(
        f"ALTER ROLE authenticator IN DATABASE {project.name} SET statement_timeout = '300ms'")
    benchgate("ingest", "-", stdin=ROWS)
    assert stored(project) == 1200


def test_an_export_ignores_new_rows_and_notices_lost_ones(benchgate, api, project):
    def meanwhile(*words, **options):
        def fault(request):
            benchgate(*words, "--db", project.url, **options)
            return api.serve(request)
        return fault

    benchgate("ingest", "-", "--pr", 5, stdin=json_lines([measurement("a", 1, run_id="r1")]))
    before = benchgate("export").stdout
    api.inject(meanwhile("ingest", "-", stdin=json_lines([measurement("a", 2)])), after=2)
    assert benchgate("export").stdout == before
    api.inject(meanwhile("prune", "--pull-requests", "--older-than", "0d", "--yes"), after=2)
    outcome = benchgate("export", status=3)
    assert complaint(outcome, api)[0] == (
        "error: rows were pruned or replaced while they were exported")
    assert '"end"' not in outcome.stdout


def test_js2ils_table_is_read_whole_or_not_at_all(benchgate, api, project):
    project.query("""
        DROP VIEW public.perf_results;
        CREATE TABLE public.perf_results AS
        SELECT 1::bigint AS run_id, 1 AS run_attempt, 'mitata' AS source, 's' || n AS scenario,
               'node' AS runtime, 'avg_ns' AS metric, n / 3::float8 AS value, now() AS run_at
        FROM generate_series(1, 1001) n;
        ALTER TABLE public.perf_results ENABLE ROW LEVEL SECURITY""")
    benchgate("db", "grant", "anon", "--as", "reader", "--repo", "*", "--db", project.url)
    hidden = benchgate("import", "--legacy-table", "--dry-run", env=PUBLIC, status=3)
    assert "row-level security" in hidden.stderr
    assert benchgate("import", "--legacy-table").stdout == "imported 1001 rows\n"
    assert project.value("SELECT min(value) FROM benchgate.perf_results") == 1 / 3
    assert project.value("SELECT reltuples FROM pg_class WHERE relname = 'measurements'") == 1001
    renaming = benchgate("import", "--legacy-table", "--rename-table", status=2)
    assert complaint(renaming, api)[1] == (
        "hint: connect as the table's owner, with --db postgres://...")


def test_analysts_can_get_the_view(benchgate, api):
    benchgate("ingest", "-", stdin=json_lines(
        [measurement("a", day, source=source, run_id=f"r{day}", run_at=f"2024-03-0{day}")
         for day, source in ((1, "go"), (2, "jmh"), (3, "go"))]))
    request = urllib.request.Request(
        f"{api.url}/rest/v1/perf_results?source=eq.go&order=run_at.desc",
        headers={"apikey": SECRET_KEY})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        assert [(row["run_id"], row["value"]) for row in json.load(reply)] == [("r3", 3), ("r1", 1)]


def test_the_publishable_key_reads_only_where_it_was_let_and_never_writes(
        benchgate, git, api, project):
    Project(benchgate, git).grow(2, repo="acme/open")
    refused = benchgate("gate", "--repo", "acme/open", env=PUBLIC, status=3)
    assert complaint(refused, api)[1] == (
        "hint: the key in SUPABASE_PUBLISHABLE_KEY is a public one: it never writes, and reads "
        'only after "benchgate db grant anon --as reader --repo OWNER/NAME"')
    benchgate("db", "grant", "anon", "--as", "reader", "--repo", "acme/open", "--db", project.url)
    report = benchgate("gate", "--repo", "acme/open", "--format", "json", env=PUBLIC).json
    assert report["compared"] == 6
    benchgate("gate", "--repo", "acme/closed", env=PUBLIC, status=3)
    benchgate("ingest", "-", "--repo", "acme/open", stdin=ROWS, env=PUBLIC, status=3)
    assert stored(project) == 12
    assert "to mend: as the owner" not in benchgate("doctor", "--repo", "acme/open",
                                                    env=PUBLIC).stdout
    for level in ("writer", "owner"):
        assert "its key is public" in benchgate("db", "grant", "anon", "--as", level, "--repo", "*",
                                                "--db", project.url, status=2).stderr


@pytest.mark.parametrize("reply", ["null", "{}", "[]"])
def test_a_reply_that_confirms_nothing_is_no_upload(benchgate, api, project, reply):
    api.inject(lambda _: reply, after=1)
    outcome = benchgate("ingest", "-", stdin=ROWS, status=3)
    assert "does not confirm the upload" in outcome.stderr and "saved" in outcome.stderr


@pytest.mark.parametrize("words, call, calls_before", [
    (["db", "status"], "status", 0),
    (["set-aside", "r1", "--reason", "noisy"], "set_aside", 1),
    (["prune", "--samples"], "plan_pruning", 1),
    (["prune", "--samples", "--yes"], "prune", 2),
    (["import", "export.jsonl"], "import_records", 1),
    (["export"], "export_bounds", 1)])
def test_no_command_takes_an_empty_reply_for_success(benchgate, api, words, call, calls_before):
    benchgate("ingest", "-", stdin=ROWS.splitlines()[0])
    benchgate("export", "--output", "export.jsonl")
    api.inject(lambda _: "{}", after=calls_before)
    assert re.search(f"does not confirm the {call} call", benchgate(*words, status=3).stderr)


def test_a_legacy_key_with_a_line_break_works(benchgate, api, project):
    benchgate("ingest", "-", stdin=ROWS,
              env={"SUPABASE_SERVICE_ROLE_KEY": jwt("service_role") + "\n"})
    assert stored(project) == 1200


def test_each_refusal_says_what_mends_it(benchgate, api):
    def after(*faults, status=3, **env):
        api.faults.clear()
        api.inject(*faults)
        return complaint(benchgate("gate", "--sha", "a" * 40, env=env, status=status), api)

    assert after(SUPABASE_SERVICE_ROLE_KEY="sb_secret_only-for-tests-wrong") == [
        "error: the API at API answered 401: Invalid API key",
        "hint: check that SUPABASE_SERVICE_ROLE_KEY holds a current key for this server"]
    assert after(refuse(403, {"message": f"{SECRET_KEY} is revoked"}))[0] == (
        "error: the API at API answered 403: *** is revoked")
    assert after(refuse(540))[1] == (
        "hint: the project is paused: restore it in the Supabase dashboard")
    assert after(refuse(301, Location=api.url))[1] == (
        "hint: check the address: it must be the API's own, with no redirect")
    assert after(*[refuse(502, "<html>")] * 20) == ["error: the API at API answered 502"]
    assert after(lambda _: "<html>")[0].startswith("error: could not read the reply of Supabase")
    assert after(SUPABASE_SERVICE_ROLE_KEY="", status=2)[0] == (
        "error: there is no key for Supabase at API")
    assert after(SUPABASE_URL="postgres://u:only-for-tests@127.0.0.1/db", status=2)[0] == (
        "error: SUPABASE_URL is not a project's http or https address")
    assert complaint(benchgate("query", "runs", status=2), api) == [
        'error: could not run query "runs": cannot run SQL through Supabase at API with '
        "SUPABASE_SERVICE_ROLE_KEY",
        'hint: give --db the Postgres connection string (on Supabase, the pooler\'s), or see the '
        'query with --sql']


def test_a_project_without_the_schema_is_told_how_to_get_it(benchgate, template):
    fresh = supabase.new_project(template.cluster)
    with PostgREST(fresh) as api:
        benchgate.env.update(SUPABASE_URL=api.url, SUPABASE_SERVICE_ROLE_KEY=SECRET_KEY)
        error, hint = complaint(benchgate("gate", "--sha", "a" * 40, status=3), api)
        assert error == "error: the API at API does not offer benchgate's functions"
        assert '"benchgate db migrate --print" prints into the SQL editor' in hint
        fresh.query(benchgate("db", "migrate", "--print").stdout)
        benchgate("ingest", "-", stdin=ROWS)


@pytest.mark.parametrize("schema", ["benchgate", "public"])
def test_plain_postgrest_takes_a_token_and_never_supabases_key(benchgate, api, project, schema):
    with PostgREST(project, schemas=(schema,), gateway=False) as plain:
        refused = benchgate("ingest", "-", "--db", plain.url, stdin=ROWS, status=3)
        assert complaint(refused, plain)[1] == (
            "hint: set BENCHGATE_DB_TOKEN to a JWT that names a role with access")
        benchgate("ingest", "-", "--db", plain.url, stdin=ROWS,
                  env={"BENCHGATE_DB_TOKEN": jwt("service_role")})
        assert not any(SECRET_KEY in str(request.headers) for request in plain.requests)
    assert stored(project) == 1200


@pytest.mark.parametrize("schema", ["public", "benchgate"])
def test_either_route_outlasts_the_roles_time_limits(benchgate, project, schema):
    project.query("""
        CREATE TABLE seen AS SELECT '' AS statement WHERE false;
        CREATE FUNCTION note_limit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO public.seen VALUES (current_setting('statement_timeout')); RETURN NULL;
        END $$;
        CREATE TRIGGER noting AFTER INSERT ON benchgate.runs EXECUTE FUNCTION note_limit()""")
    with PostgREST(project, schemas=(schema,)) as api:
        benchgate("ingest", "-", stdin=ROWS,
                  env={"SUPABASE_URL": api.url, "SUPABASE_SERVICE_ROLE_KEY": SECRET_KEY})
    assert project.value("SELECT statement FROM seen") == "55s"
    assert not project.query("""
        SELECT proname FROM pg_proc WHERE pronamespace = 'benchgate'::regnamespace AND prosecdef
           AND oidvectortypes(proargtypes) = 'jsonb' AND 'statement_timeout=55s' <> ALL (proconfig)
        """)


def test_a_later_migration_adds_the_route_that_the_first_had_no_right_to(benchgate, template):
    project = supabase.new_project(template.cluster)
    admin = project.as_user("postgres")
    admin.query(f"ALTER SCHEMA public OWNER TO postgres; "
                f"REVOKE CREATE ON SCHEMA public FROM PUBLIC, {supabase.PROJECT_OWNER}")
    benchgate("db", "migrate", "--db", project.url)
    with PostgREST(project) as api:
        env = {"SUPABASE_URL": api.url, "SUPABASE_SERVICE_ROLE_KEY": SECRET_KEY}
        benchgate("ingest", "-", stdin=ROWS, env=env, status=3)
        admin.query(f"GRANT CREATE ON SCHEMA public TO {supabase.PROJECT_OWNER}")
        benchgate("db", "migrate", "--db", project.url)
        benchgate("ingest", "-", stdin=ROWS, env=env)
    assert stored(project) == 1200


def test_regressions_are_kept_and_decided(benchgate, api):
    benchgate("ingest", "-", stdin=json_lines(history({"parse": step(15, 1.3)}, runs=25)))
    benchgate("regressions", "--update")
    benchgate("regressions", "set", 1, "accepted", "--reason", "intended")
    [kept] = benchgate("regressions", "--update", "--all", "--format", "json").json["regressions"]
    assert (kept["id"], kept["name"], kept["state"]) == (1, "parse", "accepted")
