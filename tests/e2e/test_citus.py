"""A database spread over a Citus coordinator and two workers."""
import gzip
import json
import subprocess

import psycopg2.errors
import pytest

from support import citus
from support.archive import add_decisions, contents, fill
from support.git import Repository
from support.made_up import Project
from support.postgres import postgres_program
from support.program import ROOT, Program

needs_citus = pytest.mark.skipif(not citus.is_installed(),
                                 reason="skipped: the server has no Citus")


class Site:
    """It was filled and granted on one server, and then distributed."""

    def __init__(self, nodes, folder):
        self.nodes, self.db = nodes, nodes.db
        self.benchgate = benchgate = Program(folder)
        benchgate.env["BENCHGATE_DB"] = self.db.url
        benchgate("db", "migrate")
        self.git = Repository(folder)
        fill(benchgate, 1)
        add_decisions(benchgate, self.git)
        nodes.add_nodes()
        self.db.query("CREATE ROLE early LOGIN; CREATE VIEW mine AS TABLE perf_results")
        benchgate("db", "grant", "early", "--as", "reader", "--repo", folder.name)
        self.before = contents(self.db)
        self.outcome = benchgate("db", "distribute")
        self.after = contents(self.db)

    def project(self, folder, repo):
        benchgate = Program(folder)
        benchgate.env["BENCHGATE_DB"] = self.db.url
        git = Repository(folder)
        git("remote", "add", "origin", f"https://example.invalid/{repo}.git")
        return benchgate, Project(benchgate, git)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with citus.Citus() as nodes:
        yield Site(nodes, tmp_path_factory.mktemp("citus"))


def test_a_server_without_citus_says_so(benchgate, db):
    assert benchgate("db", "distribute", status=2).stderr.endswith(
        'error: could not distribute the database: it does not have the extension "citus"\n'
        "hint: run CREATE EXTENSION citus in it on every node, and add the workers\n")


@needs_citus
def test_all_the_data_moves_to_the_workers(site):
    assert site.outcome.stdout == "distributed by repository over 2 workers\n"
    assert site.after == site.before
    assert site.db.value("SELECT count(*) FROM mine") >= len(site.before["results"]) > 0
    assert site.db.query("""SELECT relation FROM benchgate.repo_tables()
                            WHERE NOT benchgate.is_distributed(relation)""") == []
    assert site.db.value("SELECT pg_relation_size('benchgate.measurements')") == 0
    assert site.benchgate("db", "distribute").stdout == site.outcome.stdout


@needs_citus
def test_export_and_the_ready_queries_agree_with_one_server(site, db):
    site.benchgate("export", "--output", "all.jsonl")
    site.benchgate("import", "all.jsonl", "--db", db.url)
    assert contents(db) == contents(site.db)
    assert site.benchgate("import", "all.jsonl").stdout.startswith("imported nothing\n")
    values = {"scenario": "parse", "base": "HEAD~", "head": "HEAD"}
    for query in site.benchgate("query", "--format", "json").json:
        words = ["query", query["name"], "--format", "json",
                 *(f"{name}={value}" for name, value in values.items()
                   if f"{name}=..." in query["parameters"])]
        assert site.benchgate(*words).json == site.benchgate(*words, "--db", db.url).json, words


@needs_citus
def test_a_repositorys_calls_need_only_its_own_worker(site, tmp_path):
    benchgate, project = site.project(tmp_path, "acme/solo")
    project.grow(1)
    port = site.db.value("""
        SELECT nodeport FROM pg_dist_shard_placement, benchgate.repos WHERE name = 'acme/solo'
           AND shardid = get_shard_id_for_distribution_column('benchgate.runs', id)""")
    (other,) = (worker for worker in site.nodes.workers if worker.port != port)
    other.stop()
    try:
        project.grow(4)
        project.advance({"parse": 2})
        assert project.gate(status=1)["verdict"] == "fail"
        assert "parse" in benchgate("history", "parse").stdout
        benchgate("accept", "--reason", "intended")
        assert project.gate()["verdict"] == "pass"
        benchgate("set-aside", "run-1", "--reason", "swapping")
        for value, more in ((1, []), (2, ["--replace"])):
            row = {"scenario": "once", "metric": "mean_ns", "value": value, "samples": [value]}
            benchgate("ingest", "-", "--run-id", "twice", *more, stdin=json.dumps(row))
        assert benchgate("restore", "twice").stdout.startswith("restored 1 row ")
        assert "swapping" in benchgate("export", "--repo", "acme/solo").stdout
        benchgate("prune", "--samples", "--pull-requests", "--verdicts", "--older-than", 0, "--yes")
    finally:
        other.start()


@needs_citus
def test_roles_see_and_change_only_their_repositories(site, tmp_path):
    benchgate, project = site.project(tmp_path, "acme/later")
    site.db.query("CREATE ROLE late LOGIN")
    for level in ("reader", "writer"):
        benchgate("db", "grant", "late", "--as", level, "--repo", "acme/later")
    benchgate.env["BENCHGATE_DB"] = site.db.as_user("late").url
    project.grow(3)
    assert project.gate()["verdict"] == "pass"
    assert benchgate("query", "latest", "--format", "json").json
    benchgate("gate", "--repo", site.benchgate.folder.name, status=3)
    views = site.db.query("SELECT viewname FROM pg_views WHERE schemaname = 'benchgate'")
    for role, repo in (("early", site.benchgate.folder.name), ("late", "acme/later")):
        db = site.db.as_user(role)
        assert {row["repo"] for view in views for row in db.query(
            f"SELECT DISTINCT repo FROM benchgate.{view['viewname']}")} == {repo}
        assert db.value("SELECT count(DISTINCT repo_id) FROM benchgate.measurements") == 1
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            db.query("DELETE FROM benchgate.measurements")
    site.benchgate("db", "revoke", "late", "--as", "reader")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        site.db.as_user("late").query("TABLE perf_results")


@needs_citus
def test_a_later_migration_is_distributed_and_protected_too(site):
    script = site.benchgate("db", "migrate", "--print").stdout
    head, mark, tail = script.partition("DO $step$ DECLARE")
    site.db.query(head + """
        ALTER TABLE benchgate.runs ADD remark text;
        CREATE TABLE benchgate.notes (
            repo_id int REFERENCES benchgate.repos, run_key int, PRIMARY KEY (repo_id, run_key),
            FOREIGN KEY (repo_id, run_key) REFERENCES benchgate.runs ON DELETE CASCADE);"""
                  + mark + tail.replace("benchgate.change(better text,",
                                        "benchgate.change(better varchar,"))
    assert site.db.value("SELECT benchgate.is_distributed('benchgate.notes')")
    site.db.query("INSERT INTO benchgate.notes SELECT repo_id, id FROM benchgate.runs")
    early = site.db.as_user("early")
    assert early.value("SELECT count(DISTINCT repo_id) FROM benchgate.notes") == 1
    site.benchgate("db", "migrate")
    site.benchgate("gate", status=(0, 1))


@needs_citus
def test_an_owner_that_is_no_superuser_distributes_a_released_database(benchgate):
    dump = gzip.decompress((ROOT / "tests/releases/1.0.0/database.sql.gz").read_bytes())
    with citus.Citus() as nodes:
        nodes.add_nodes()
        nodes.db.query("""CREATE ROLE keeper LOGIN; GRANT CREATE ON DATABASE postgres TO keeper;
                          GRANT CREATE ON SCHEMA public TO keeper""")
        db = nodes.db.as_user("keeper")
        benchgate.env["BENCHGATE_DB"] = db.url
        subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", db.url],
                       input=dump, check=True, capture_output=True)
        before = db.value("SELECT count(*) FROM perf_results")
        benchgate("db", "distribute")
        benchgate("ingest", "-", "--sha", "a" * 40,
                  stdin='{"scenario": "new", "metric": "mean_ns", "value": 1}')
        assert db.value("SELECT count(*) FROM perf_results") == before + 1
