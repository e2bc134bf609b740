"""Each role logs in and shows what it can and cannot do. The schema's owner is no superuser."""
import json
import subprocess

import psycopg2.errors
import pytest

from support import faults
from support.postgres import Cluster, postgres_program
from support.program import Program

OURS, THEIRS = "acme/ours", "acme/theirs"
BASE, HEAD = "a" * 40, "b" * 40
VIEWS = ("public.perf_results", *(f"benchgate.perf_{name}" for name in (
    "results runs hosts series samples commits verdicts verdict_runs verdict_results acceptances"
    .split())))
ROLES = "keeper reader writer maintainer stranger team member anon authenticated".split()
DENIED = psycopg2.errors.InsufficientPrivilege


class Site:
    """Roles belong to the whole cluster, so these have one of their own."""

    def __init__(self, cluster, folder):
        self.benchgate = Program(folder)
        self.db = cluster.new_database()
        for role in ROLES:
            self.db.query(f"CREATE ROLE {role} LOGIN")
        self.db.query(f"""
            CREATE ROLE service_role LOGIN BYPASSRLS;
            GRANT team TO member;
            ALTER DATABASE {self.db.name} OWNER TO keeper;
            ALTER DEFAULT PRIVILEGES FOR ROLE keeper
                GRANT ALL ON TABLES TO anon, authenticated;
            ALTER DEFAULT PRIVILEGES FOR ROLE keeper
                GRANT ALL ON FUNCTIONS TO anon, authenticated""")
        self.run("keeper", "db", "migrate")
        for role, level in (("reader", "reader"), ("writer", "writer"), ("maintainer", "owner"),
                            ("team", "reader")):
            self.run("keeper", "db", "grant", role, "--as", level, "--repo", OURS)
        for repo in (OURS, THEIRS):
            for sha in (BASE, HEAD):
                self.ingest("keeper", repo, sha)
            self.gate("keeper", repo)
            self.call("keeper", "accept", repo=repo, pr=9, max_ratio=2)

    def run(self, role, *words, **options):
        return self.benchgate(*words, env={"BENCHGATE_DB": self.db.as_user(role).url}, **options)

    def ingest(self, role, repo, sha, **options):
        row = {"scenario": "sort", "metric": "median_ns", "value": 9, "samples": [8, 9, 10]}
        commit = {"commit": sha, "parents": [BASE] if sha == HEAD else []}
        path = self.benchgate.write("rows.jsonl", f"{json.dumps(row)}\n{json.dumps(commit)}\n")
        return self.run(role, "ingest", path, "--repo", repo, "--sha", sha, "--run-id", sha[0],
                        "--branch", "main", **options)

    def gate(self, role, repo, *more, **options):
        return self.run(role, "gate", "--repo", repo, "--sha", HEAD, "--base", BASE,
                        "--format", "json", *more, **options)

    def call(self, role, function, **arguments):
        return self.db.as_user(role).value(f"SELECT benchgate.{function}(%s)",
                                           json.dumps(arguments))

    def refuses(self, role, statement):
        with pytest.raises(DENIED):
            self.db.as_user(role).query(statement)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Cluster() as cluster:
        yield Site(cluster, tmp_path_factory.mktemp("roles"))


@pytest.mark.parametrize("role", ["reader", "member", "maintainer"])
def test_a_reader_sees_its_repositories_and_no_others(site, role):
    db = site.db.as_user(role)
    for view in VIEWS:
        assert db.query(f"SELECT DISTINCT repo FROM {view}") == [{"repo": OURS}], view
    assert db.value("SELECT count(DISTINCT repo_id) FROM benchgate.measurements") == 1
    assert site.gate(role, OURS).json["verdict"] == "pass"
    assert site.gate(role, THEIRS, status=3).stderr.endswith(
        f'error: the database refused: role "{role}" is not a reader of repository "{THEIRS}"\n'
        f'hint: the database\'s owner can run "benchgate db grant {role} --as reader '
        f'--repo {THEIRS}"\n')


def test_no_function_that_lends_rights_serves_another_repository(site):
    functions = [found["proname"] for found in site.db.query("""
        SELECT proname FROM pg_proc WHERE pronamespace = 'benchgate'::regnamespace AND prosecdef
           AND proname !~ '^(status|(granted|visible)_repo(s|_ids))$'""")]
    assert {"upload", "read_baseline", "accept"} <= set(functions)
    for function in functions:
        with pytest.raises(DENIED):
            site.call("maintainer", function, repo=THEIRS, number=1)


def test_a_reader_changes_nothing(site):
    site.ingest("reader", OURS, "c" * 40, status=3)
    for function in ("accept", "revoke_acceptance", "keep_verdict", "stage"):
        site.refuses("reader", f"SELECT benchgate.{function}('{{\"repo\": \"{OURS}\"}}')")
    for statement in ("DELETE FROM benchgate.measurements", "UPDATE benchgate.runs SET pr = 1",
                      "SELECT benchgate.find_or_add_metas(1, '[1]')",
                      "TABLE benchgate.staged_parts",
                      "SELECT benchgate.grant_access('reader', 'owner')"):
        site.refuses("reader", statement)


def test_a_writer_uploads_to_its_repositories_and_reads_nothing(site):
    site.ingest("writer", OURS, "d" * 40)
    site.ingest("writer", THEIRS, "d" * 40, status=3)
    assert site.db.value("SELECT repo FROM perf_results WHERE run_id = 'd'") == OURS
    site.gate("writer", OURS, status=3)
    for relation in (*VIEWS, "benchgate.measurements"):
        site.refuses("writer", f"TABLE {relation}")
    site.refuses("writer", "DELETE FROM benchgate.runs")
    site.refuses("writer", f"SELECT benchgate.accept('{{\"repo\": \"{OURS}\"}}')")


def test_an_owner_changes_its_repositories_only_and_grants_nothing(site):
    accepted = site.call("maintainer", "accept", repo=OURS, pr=10, max_ratio=2)
    site.call("maintainer", "revoke_acceptance", repo=OURS, **accepted)
    applying = site.call("reader", "read_acceptances", repo=OURS)["acceptances"]
    assert [acceptance["pr"] for acceptance in applying] == [9]
    touched = site.db.as_user("maintainer").query(
        "UPDATE benchgate.runs SET pr = pr RETURNING repo_id")
    assert {run["repo_id"] for run in touched} == {1}
    site.refuses("maintainer", "UPDATE benchgate.acceptances SET repo_id = 2, id = id + 10")
    site.run("maintainer", "db", "grant", "maintainer", "--as", "owner", "--repo", "*", status=3)
    assert site.run("maintainer", "db", "migrate", status=3).stderr.endswith(
        "only the schema's owner can migrate\nhint: connect as \"keeper\"\n")


def test_the_upkeep_commands_follow_the_levels(site):
    exported = site.run("reader", "export").stdout
    assert OURS in exported and THEIRS not in exported
    assert "sort" in site.run("reader", "query", "latest", "--repo", OURS).stdout
    for words in (["set-aside", "a", "--reason", "noisy", "--repo", OURS],
                  ["set-aside", "a", "--undo", "--repo", OURS],
                  ["prune", "--pull-requests", "--yes", "--repo", OURS],
                  ["import", site.benchgate.write("export.jsonl", exported)]):
        site.run("reader", *words, status=3)
        site.run("maintainer", *words)
    site.run("maintainer", "set-aside", "a", "--undo", "--repo", THEIRS, status=3)


@pytest.mark.parametrize("role", ["stranger", "anon", "authenticated"])
def test_nothing_is_granted_unasked(site, role):
    assert "permission denied for schema benchgate" in site.gate(role, OURS, status=3).stderr
    assert site.db.query("""
        SELECT relname FROM pg_class
        WHERE relnamespace::regnamespace::text IN ('benchgate', 'public')
           AND has_table_privilege(%s, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE')
        UNION SELECT proname FROM pg_proc WHERE has_function_privilege(%s, oid, 'EXECUTE')
           AND pronamespace::regnamespace::text IN ('benchgate', 'public')""", role, role) == []


def test_the_service_role_works_at_once_and_anonymous_reading_is_a_choice(site):
    site.ingest("service_role", "acme/new", BASE)
    site.run("keeper", "db", "grant", "anon", "--as", "reader", "--repo", "*")
    site.run("postgres", "db", "migrate")
    assert site.db.as_user("anon").value("SELECT count(DISTINCT repo) FROM perf_results") == 3
    assert "anon" not in site.run("keeper", "db", "revoke", "anon").stdout
    site.refuses("anon", "TABLE perf_results")


def test_a_grant_to_an_unknown_role_says_how_to_create_it(site):
    refused = site.run("keeper", "db", "grant", "C I", "--as", "reader", "--repo", "*", status=2)
    assert refused.stderr.endswith(
        'error: role "C I" does not exist\n'
        "hint: create it first: CREATE ROLE \"C I\" LOGIN PASSWORD '...'\n")


def test_a_grant_follows_its_role_and_not_the_name(site):
    site.db.query("CREATE ROLE ci LOGIN")
    site.run("keeper", "db", "grant", "ci", "--as", "owner", "--repo", "*")
    site.db.query("ALTER ROLE ci RENAME TO old_ci; CREATE ROLE ci LOGIN")
    site.gate("old_ci", THEIRS)
    for step in ("SELECT", "DROP OWNED BY old_ci, ci; DROP ROLE old_ci, ci; CREATE ROLE ci LOGIN"):
        site.db.query(step)
        site.run("keeper", "db", "migrate")
        site.run("keeper", "db", "grant", "ci", "--as", "reader", "--repo", OURS)
        site.gate("ci", THEIRS, status=3)
        site.refuses("ci", "DELETE FROM benchgate.runs")
    assert "old_ci" not in site.run("keeper", "db", "revoke", "ci").stdout
    site.db.query("DROP ROLE ci")


def test_grants_survive_a_dump(site):
    copy = site.db.cluster.new_database()
    dump = subprocess.check_output([postgres_program("pg_dump"), site.db.url])
    subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", copy.url],
                   input=dump, check=True, stdout=subprocess.DEVNULL)
    assert copy.as_user("member").query("SELECT DISTINCT repo FROM perf_results") == [
        {"repo": OURS}]


@pytest.mark.parametrize("clause, power", [
    ("BYPASSRLS", "BYPASSRLS"), ("IN ROLE pg_write_all_data", "pg_write_all_data"),
    ("NOINHERIT IN ROLE service_role", "BYPASSRLS"), ("SUPERUSER", "SUPERUSER"),
    ("IN ROLE pg_read_all_data", "pg_read_all_data"),
    ("IN ROLE keeper", "ownership of the database, ownership of the schema")])
def test_a_level_that_a_roles_powers_exceed_is_refused(site, clause, power):
    site.db.query(f"CREATE ROLE mighty LOGIN {clause}")
    try:
        for level in ("reader", "writer", "owner"):
            assert f'role "mighty" cannot be held to {level} of "{OURS}": it has {power}\n' in (
                site.run("keeper", "db", "grant", "mighty", "--as", level, "--repo", OURS,
                         status=2).stderr)
        assert "mighty" not in site.run("keeper", "db", "grants").stdout
        site.run("keeper", "db", "grant", "mighty", "--as", "owner", "--repo", "*")
        status = site.run("mighty", "db", "status")
        assert f" {power}\n" in status.stdout and "warning" not in status.stderr
    finally:
        site.db.query("DROP OWNED BY mighty; DROP ROLE mighty")


def test_a_groups_privileges_on_all_tables_lend_nothing_or_are_refused(site):
    grant = ("keeper", "db", "grant", "app", "--as", "reader", "--repo", OURS)
    site.db.query("""
        CREATE ROLE apps; CREATE ROLE app LOGIN IN ROLE apps;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA benchgate TO apps""")
    try:
        site.run(*grant)
        site.call("keeper", "stage", repo=THEIRS, token="t", number=1)
        app = site.db.as_user("app")
        for statement in ("UPDATE benchgate.grants SET repo = '*' RETURNING 1",
                          "DELETE FROM benchgate.migrations RETURNING 1",
                          "DELETE FROM benchgate.runs RETURNING 1", "TABLE benchgate.staged_parts"):
            assert app.query(statement) == []
        site.refuses("app", "INSERT INTO benchgate.writer_functions VALUES ('accept')")
        site.db.query("GRANT ALL ON benchgate.grants TO apps")
        assert "it has TRIGGER, TRUNCATE\n" in site.run(*grant, status=2).stderr
    finally:
        site.db.query("DROP OWNED BY app, apps; DROP ROLE app, apps")


def test_a_materialized_view_holds_only_its_owners_repositories_whoever_refreshes(site):
    site.db.query("CREATE SCHEMA analysis AUTHORIZATION reader")
    reader = site.db.as_user("reader")
    try:
        reader.query("CREATE MATERIALIZED VIEW analysis.repos AS "
                     "SELECT DISTINCT repo FROM public.perf_results")
        site.db.query("REFRESH MATERIALIZED VIEW analysis.repos")
        assert reader.query("TABLE analysis.repos") == [{"repo": OURS}]
        assert reader.value("SELECT benchgate.visible_repos('keeper', 'reader')") == [OURS]
    finally:
        site.db.query("DROP SCHEMA analysis CASCADE")


def test_a_users_own_functions_keep_their_privileges(site):
    keeper = site.db.as_user("keeper")
    for name in ("benchgate.total", "public.benchgate_total"):
        keeper.query(f"""
            CREATE FUNCTION {name}() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
                AS 'SELECT count(*) FROM benchgate.runs';
            REVOKE ALL ON FUNCTION {name} FROM PUBLIC;
            GRANT EXECUTE ON FUNCTION {name} TO writer""")
        try:
            site.run("keeper", "db", "migrate")
            site.refuses("reader", f"SELECT {name}()")
            assert site.db.as_user("writer").value(f"SELECT {name}()")
        finally:
            keeper.query(f"DROP FUNCTION {name}")


def test_a_pattern_of_repositories_is_refused(site):
    assert 'cannot grant the pattern "acme/*"' in site.run(
        "keeper", "db", "grant", "stranger", "--as", "reader", "--repo", "acme/*", status=2).stderr


def test_powers_that_come_after_the_grant_are_reported(site):
    site.db.query("ALTER ROLE reader BYPASSRLS")
    try:
        warning = 'role "reader" can do more than it was granted, because it has BYPASSRLS'
        for role in ("reader", "keeper"):
            assert warning in site.run(role, "db", "status").stderr
            assert warning in site.run(role, "doctor", "--repo", OURS, status=(0, 2)).stdout
        assert warning in site.run("keeper", "db", "migrate").stderr
        assert "warning" not in site.run("writer", "db", "status").stderr
    finally:
        site.db.query("ALTER ROLE reader NOBYPASSRLS")


def test_the_gate_works_on_a_hot_standby(site):
    class Standby(Cluster):
        def create(self):
            self.run("pg_basebackup", "-d", site.db.url, "-D", self.data, "-R", "-N", "-c", "fast")
            self.configure()

    with Standby() as standby:
        url = site.db.url.replace(str(site.db.cluster.folder), str(standby.folder))
        faults.wait_until(lambda: standby.admin.value("SELECT pg_is_in_recovery()"))
        assert site.gate("postgres", OURS, "--db", url).json["verdict"] == "pass"
        assert ", read-only\n" in site.run("postgres", "db", "status", "--db", url).stdout
